//! Reading a grant: everything, or a list of names.

use remit_syntax::{Node, Span};

use crate::Format;

/// The keys of an agent that take a grant. `tools` may also be a map with `exclude`, which [`Grant`] does not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrantKind {
    Permissions,
    Connectors,
    Secrets,
    Apps,
    Skills,
    Subagents,
    Commands,
    Extensions,
    Tools,
}

impl GrantKind {
    pub fn key(self, format: Format) -> &'static str {
        match self {
            Self::Permissions => "kortix_permissions",
            Self::Connectors => "connectors",
            Self::Secrets if format == Format::V1 => "env",
            Self::Secrets => "secrets",
            Self::Apps => "apps",
            Self::Skills => "skills",
            Self::Subagents => "subagents",
            Self::Commands => "commands",
            Self::Extensions => "extensions",
            Self::Tools => "tools",
        }
    }
}

/// A trimmed entry of a list, and where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Name<'a> {
    /// The entries of a list that are non-blank strings.
    pub fn all_in(list: &'a Node) -> impl Iterator<Item = Self> {
        list.items().iter().filter_map(|item| Some(Self { text: item.non_blank()?, span: item.span }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant<'a> {
    All,
    /// These names, in written order and with any repeats. `none`, and any malformed value, is the empty list.
    Names(Vec<Name<'a>>),
}

impl<'a> Grant<'a> {
    /// Reads the value of a grant's key. Absent and null are the empty list, so a caller with another default tests
    /// for them first.
    pub fn read(value: Option<&'a Node>) -> Self {
        match value {
            Some(value) if Self::is_all(value) => Self::All,
            Some(value) => Self::Names(Name::all_in(value).collect()),
            None => Self::Names(Vec::new()),
        }
    }

    /// `all` or `*`, or a list that holds `*`.
    pub fn is_all(value: &Node) -> bool {
        value.folds_to(&["all", "*"]) || Name::all_in(value).any(|name| name.text == "*")
    }

    pub fn is_well_formed(value: &Node) -> bool {
        match value.as_list() {
            Some(items) => items.iter().all(|item| item.non_blank().is_some()),
            None => value.is_null() || value.folds_to(&["all", "*", "none", ""]),
        }
    }

    /// Whether two spellings of one grant agree, as Kortix compares an old key with its new one: `all` is not `*`.
    pub fn are_spelled_alike(a: &Node, b: &Node) -> bool {
        let fold = |text: &str| if text.is_empty() { "none".into() } else { text.to_ascii_lowercase() };
        fn names(list: &Node) -> crate::suggest::Names<'_> {
            list.items().iter().filter_map(Node::trimmed).collect()
        }
        match (a.trimmed(), b.trimmed()) {
            (Some(a), Some(b)) => fold(a) == fold(b),
            _ => a.is_list() && b.is_list() && names(a) == names(b),
        }
    }

    /// Whether it covers a name, compared exactly.
    pub fn covers(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Names(names) => names.iter().any(|other| other.text == name),
        }
    }
}
