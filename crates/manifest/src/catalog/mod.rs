//! Kortix's permissions, and what each name in `kortix_permissions` stands for.

mod table;

use table::{ACCOUNT, HUMAN_ONLY, HUMAN_ONLY_NOW, MEMBER, NEWER, Row, TABLE};

use crate::Format;

/// One permission. Their order is the catalog's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Permission(u8);

impl Permission {
    /// Every permission of any format. There are fewer than 128.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).take(TABLE.len()).map(Self)
    }

    /// The catalog of one format: the 49 project permissions, or all 85 in the current format.
    pub fn catalog(format: Format) -> impl Iterator<Item = Self> {
        Self::all().filter(move |permission| permission.is_in(format))
    }

    /// By its first spelling, exactly.
    pub fn named(name: &str) -> Option<Self> {
        (0..).zip(&TABLE).find(|(_, row)| row.0 == name).map(|(index, _)| Self(index))
    }

    /// By either spelling: `workspace.X` stands for `project.X` or, if that is none, for `X`.
    pub fn spelled(name: &str) -> Option<Self> {
        match name.strip_prefix("workspace.") {
            Some(rest) => {
                Self::all().find(|other| other.name().strip_prefix("project.").unwrap_or(other.name()) == rest)
            }
            None => Self::named(if name == "session.list" { "project.session.list" } else { name }),
        }
    }

    pub fn index(self) -> u8 {
        self.0
    }

    fn row(self) -> &'static Row {
        TABLE.get(usize::from(self.0)).unwrap_or(&TABLE[0])
    }

    fn has(self, flags: u8) -> bool {
        self.row().2 & flags != 0
    }

    /// Its first spelling.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// The spelling that the current format recommends.
    pub fn workspace_name(self) -> String {
        format!("workspace.{}", self.name().strip_prefix("project.").unwrap_or(self.name()))
    }

    pub fn area(self) -> &'static str {
        self.row().1
    }

    pub fn meaning(self) -> &'static str {
        self.row().3
    }

    pub fn is_in(self, format: Format) -> bool {
        format == Format::Current || !self.has(ACCOUNT | NEWER)
    }

    pub fn is_account(self) -> bool {
        self.has(ACCOUNT)
    }

    /// Whether the built-in `member` role is known to hold it.
    pub fn is_held_by_members(self) -> bool {
        self.has(MEMBER)
    }

    pub fn is_human_only(self, format: Format) -> bool {
        self.has(if format == Format::Current { HUMAN_ONLY | HUMAN_ONLY_NOW } else { HUMAN_ONLY })
    }
}

/// What an entry of `kortix_permissions` is, in one format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// `*`.
    Everything,
    /// In the format's catalog. It may be human-only.
    Known(Permission),
    /// An old name, which stands for these.
    Renamed(&'static [&'static str]),
    /// Accepted in a file with a version, where it grants nothing. Today's server reads it as this permission, if any.
    Later(Option<Permission>),
    /// Accepted in the current format, where it grants nothing.
    Retired,
    /// No longer a permission. Only version 1 accepts it.
    Removed,
    /// An account action in a file with a version, where no agent may hold one.
    Account(Permission),
    Unknown,
}

/// Classes a trimmed entry.
pub fn classify(name: &str, format: Format) -> Class {
    let is_current = format == Format::Current;
    match Permission::spelled(name) {
        Some(permission) if is_current || (permission.is_in(format) && permission.name() == name) => {
            Class::Known(permission)
        }
        Some(permission) if permission.is_account() => Class::Account(permission),
        Some(permission) if permission.name() != "project.session.list" => Class::Later(Some(permission)),
        _ => match name {
            "*" => Class::Everything,
            "project.cr.open" => Class::Renamed(&["project.gitops.push"]),
            "project.cr.merge" => Class::Renamed(&["project.gitops.merge"]),
            "project.customize.read" => Class::Renamed(&["project.model.read"]),
            "project.customize.write" => Class::Renamed(&[
                "project.settings.write",
                "project.sandbox.write",
                "project.model.read",
                "project.model.write",
                "project.agent.write",
            ]),
            "project.room.read" | "project.room.write" | "project.artifact.comment" | "workspace.artifact.comment" => {
                if is_current {
                    Class::Retired
                } else {
                    Class::Later(None)
                }
            }
            "project.session.exec"
            | "project.gateway.routing.edit"
            | "project.schedule.read"
            | "project.schedule.write"
            | "project.webhook.read"
            | "project.webhook.write"
            | "channel.read"
            | "channel.connect"
            | "channel.send"
            | "channel.disconnect" => Class::Removed,
            _ => Class::Unknown,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogs_have_their_sizes() {
        let count = |format, test: fn(Permission, Format) -> bool| {
            Permission::catalog(format).filter(|&p| test(p, format)).count()
        };
        assert_eq!(count(Format::V2, |_, _| true), 49);
        assert_eq!(count(Format::V2, |p, _| p.is_held_by_members()), 15);
        assert_eq!(count(Format::V2, Permission::is_human_only), 1);
        assert_eq!(count(Format::Current, |_, _| true), 85);
        assert_eq!(count(Format::Current, |p, _| p.is_account()), 31);
        assert_eq!(count(Format::Current, Permission::is_human_only), 7);
    }

    #[test]
    fn both_spellings_name_one_permission() {
        for permission in Permission::all() {
            assert_eq!(Permission::spelled(&permission.workspace_name()), Some(permission));
        }
        assert_eq!(Permission::spelled("workspace.project.read"), None);
    }
}
