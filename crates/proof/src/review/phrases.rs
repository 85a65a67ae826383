//! The parts that a review's sentences are made of.

use std::rc::Rc;

use remit_model::{Grant, GrantKind, Name};

use super::{
    change::{Edit, Holdings, SettingChange},
    direction::{ChangeKind as Kind, Direction},
};

pub(super) type Words = (Kind, Direction, String);

/// Whoever reviews a grant must see every name in it.
pub(super) fn in_full<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    names.into_iter().map(|name| ["`", name.as_ref(), "`"].concat()).collect::<Vec<_>>().join(", ")
}

pub(super) fn listed(names: &[Name]) -> String {
    in_full(names.iter().map(|name| &**name))
}

pub(super) fn texts(names: &[Rc<str>]) -> Vec<&str> {
    names.iter().map(|name| &**name).collect()
}

pub(super) fn keys(settings: &[SettingChange]) -> String {
    in_full(settings.iter().map(|setting| &*setting.path))
}

pub(super) fn verb(edit: Edit) -> &'static str {
    match edit {
        Edit::Added => "is added",
        Edit::Changed => "changes",
        Edit::Removed => "is removed",
    }
}

pub(super) fn either(condition: bool, yes: &'static str, no: &'static str) -> &'static str {
    if condition { yes } else { no }
}

/// A grant's kind of change, and its name in a sentence.
pub(super) fn label(kind: GrantKind) -> (Kind, &'static str) {
    match kind {
        GrantKind::Permissions => (Kind::Permissions, "permissions"),
        GrantKind::Connectors => (Kind::Connectors, "connectors"),
        GrantKind::Secrets => (Kind::Secrets, "secrets"),
        GrantKind::Apps => (Kind::Apps, "Apps"),
        GrantKind::Skills => (Kind::Skills, "skills"),
        GrantKind::Subagents => (Kind::Subagents, "subagents"),
        GrantKind::Commands => (Kind::Commands, "commands"),
        GrantKind::Extensions => (Kind::Extensions, "extensions"),
        GrantKind::Tools => (Kind::Tools, "tools"),
    }
}

pub(super) fn grant(kind: GrantKind, grant: &Grant) -> String {
    match grant {
        Grant::Only(names) => format!("{} in its {}", listed(names), label(kind).1),
        Grant::All | Grant::Open | Grant::Except(_) => format!("all {}", label(kind).1),
    }
}

pub(super) fn holdings(Holdings { permissions, grants, has_repository }: &Holdings) -> String {
    let mut parts = vec![permissions.map_or("all permissions".into(), |permissions| in_full(permissions.names()))];
    parts.extend(grants.iter().map(|(kind, names)| grant(*kind, names)));
    parts.extend(has_repository.then(|| "repository access".into()));
    parts.join("; ")
}
