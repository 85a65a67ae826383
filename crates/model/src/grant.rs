//! What an agent is granted, by kind.

use std::rc::Rc;

use remit_manifest::{GrantKind, builtin, suggest::Names};

use crate::{Name, Sourced};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant {
    All,
    /// In written order, with any repeats.
    Only(Vec<Name>),
    Except(Vec<Name>),
    /// The format has no such grant, or lets it be left out: the agent's tool rules decide.
    Open,
}

/// The form in which two names of a grant are compared.
fn comparable(kind: GrantKind, name: &str) -> String {
    match kind {
        GrantKind::Connectors => builtin::canonical_connector(name).into(),
        GrantKind::Secrets => name.to_ascii_uppercase(),
        GrantKind::Apps => name.to_ascii_lowercase(),
        _ => name.into(),
    }
}

/// The names that are among `others` or, without `is_among`, are not. Repeats are left out.
fn sift(kind: GrantKind, names: &[Name], others: &[Name], is_among: bool) -> Vec<Name> {
    let keys: Vec<String> = names.iter().chain(others).map(|name| comparable(kind, name)).collect();
    let (others, mut seen): (Names, _) = (keys.iter().skip(names.len()).map(String::as_str).collect(), Names::new());
    let is_kept = |(_, key): &(&Name, &'_ String)| others.contains(key.as_str()) == is_among;
    names.iter().zip(&keys).filter(is_kept).filter(|(_, key)| seen.insert(key)).map(|(name, _)| name.clone()).collect()
}

impl Grant {
    pub const NONE: Self = Self::Only(Vec::new());

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// The names that it lists, to grant them or to leave them out.
    pub fn names(&self) -> &[Name] {
        match self {
            Self::Only(names) | Self::Except(names) => names,
            Self::All | Self::Open => &[],
        }
    }

    /// The entry that lists this name.
    pub fn entry(&self, kind: GrantKind, name: &str) -> Option<&Name> {
        let is_same = |other: &&Name| match kind {
            GrantKind::Connectors => builtin::canonical_connector(other) == builtin::canonical_connector(name),
            GrantKind::Secrets | GrantKind::Apps => other.eq_ignore_ascii_case(name),
            _ => *other.text == *name,
        };
        self.names().iter().find(is_same)
    }

    pub fn covers(&self, kind: GrantKind, name: &str) -> bool {
        self.entry(kind, name).is_some() == matches!(self, Self::Only(_))
    }

    /// What it covers that `other` does not. Of everything less a list, this says only `All`.
    pub fn beyond(&self, kind: GrantKind, other: &Self) -> Self {
        match (self, other) {
            (_, Self::All | Self::Open) => Self::NONE,
            (Self::Only(names), Self::Only(others)) => Self::Only(sift(kind, names, others, false)),
            (Self::Only(names), Self::Except(others)) => Self::Only(sift(kind, names, others, true)),
            (Self::All | Self::Open | Self::Except(_), Self::Except(others)) => {
                Self::Only(sift(kind, others, self.names(), false))
            }
            (Self::All | Self::Open | Self::Except(_), Self::Only(_)) => Self::All,
        }
    }
}

/// One grant of each kind.
#[derive(Clone, Debug)]
pub struct Grants([Rc<Sourced<Grant>>; Grants::KINDS.len()]);

impl Grants {
    pub const KINDS: [GrantKind; 9] = [
        GrantKind::Permissions,
        GrantKind::Connectors,
        GrantKind::Secrets,
        GrantKind::Apps,
        GrantKind::Skills,
        GrantKind::Subagents,
        GrantKind::Commands,
        GrantKind::Extensions,
        GrantKind::Tools,
    ];

    pub(crate) fn new(read: impl FnMut(GrantKind) -> Rc<Sourced<Grant>>) -> Self {
        Self(Self::KINDS.map(read))
    }

    pub fn of(&self, kind: GrantKind) -> &Sourced<Grant> {
        const NOTHING: &Sourced<Grant> = &Sourced::by_default(Grant::NONE);
        self.0.get(kind as usize).map_or(NOTHING, Rc::as_ref)
    }
}
