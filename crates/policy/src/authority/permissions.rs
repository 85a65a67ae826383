//! Sets of permissions, the roles that hold them, and the catalog as a form shows it.

use remit_manifest::{
    Format,
    catalog::{self, Class, Permission},
};
use remit_syntax::Node;
use serde::Serialize;
use tsify::Tsify;

use crate::InvalidQuery;

pub(crate) const READ: &str = "project.read";
pub(crate) const WRITE: &str = "project.write";
pub(crate) const SESSION_START: &str = "project.session.start";
pub(crate) const TRIGGER_FIRE: &str = "project.trigger.fire";
pub(crate) const FILE_READ: &str = "project.file.read";
pub(crate) const GIT_READ: &str = "project.gitops.read";
pub(crate) const GIT_PUSH: &str = "project.gitops.push";
pub(crate) const GIT_MERGE: &str = "project.gitops.merge";
pub(crate) const REF_ANY: &str = "project.gitops.ref.any";
pub(crate) const REF_DELETE: &str = "project.gitops.ref.delete";
pub(crate) const APP_READ: &str = "project.app.read";
pub(crate) const AGENT_WRITE: &str = "project.agent.write";
pub(crate) const TRIGGER_CREATE: &str = "project.trigger.create";
pub(crate) const TRIGGER_UPDATE: &str = "project.trigger.update";
pub(crate) const TRIGGER_DELETE: &str = "project.trigger.delete";
pub(crate) const CONNECTOR_WRITE: &str = "project.connector.write";
pub(crate) const SKILL_WRITE: &str = "project.skill.write";
pub(crate) const CREDENTIALS: &str = "project.credentials.issue";

/// Refused to an agent without repository access, whatever it holds.
pub(crate) const NEED_REPOSITORY: &[&str] = &[FILE_READ, "project.file.write", GIT_READ, GIT_PUSH, GIT_MERGE];

/// Their routes ask for `project.write` first.
pub(crate) const ASKED_AFTER_WRITE: &[&str] = &[TRIGGER_CREATE, TRIGGER_UPDATE, TRIGGER_DELETE, "project.secret.write"];

/// The permissions that a change to the manifest can need, in the order in which Kortix asks for them.
pub(crate) fn governing(is_current: bool) -> &'static [&'static str] {
    const ALL: &[&str] = &[
        AGENT_WRITE,
        TRIGGER_CREATE,
        TRIGGER_UPDATE,
        TRIGGER_DELETE,
        CONNECTOR_WRITE,
        "project.app.write",
        SKILL_WRITE,
        "project.command.write",
        "project.sandbox.write",
        "project.secret.write",
        "project.settings.write",
    ];
    ALL.get(..4).filter(|_| !is_current).unwrap_or(ALL)
}

/// It iterates in the catalog's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PermissionSet(u128);

impl PermissionSet {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn one(permission: Permission) -> Self {
        Self(1 << permission.index())
    }

    pub(crate) fn of(names: &[&str]) -> Self {
        names.iter().filter_map(|name| Permission::named(name)).map(Self::one).fold(Self::NONE, Self::or)
    }

    fn such_that(format: Format, test: fn(Permission, Format) -> bool) -> Self {
        Permission::all().filter(|&permission| test(permission, format)).map(Self::one).fold(Self::NONE, Self::or)
    }

    pub(crate) fn catalog(format: Format) -> Self {
        Self::such_that(format, Permission::is_in)
    }

    pub(crate) fn human_only(format: Format) -> Self {
        Self::such_that(format, Permission::is_human_only)
    }

    pub(crate) fn of_the_account() -> Self {
        Self::such_that(Format::Current, |permission, _| permission.is_account())
    }

    /// The default ceiling.
    pub(crate) fn grantable(format: Format) -> Self {
        Self::catalog(format).without(Self::human_only(format))
    }

    /// The permissions of a custom role, in either spelling.
    pub(crate) fn of_role(names: &mut dyn Iterator<Item = &str>) -> Result<Self, InvalidQuery> {
        let mut set = Self::NONE;
        for name in names {
            set = set.or(Self::one(Permission::spelled(name).ok_or_else(|| unknown_permission(name))?));
        }
        Ok(set)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn contains(self, permission: Permission) -> bool {
        !self.and(Self::one(permission)).is_empty()
    }

    /// By its first spelling.
    pub fn has(self, name: &str) -> bool {
        Permission::named(name).is_some_and(|permission| self.contains(permission))
    }

    pub fn iter(self) -> impl Iterator<Item = Permission> {
        Permission::all().filter(move |&permission| self.contains(permission))
    }

    pub fn names(self) -> Vec<&'static str> {
        self.iter().map(Permission::name).collect()
    }
}

/// What one entry of `kortix_permissions` grants, in order.
pub(crate) fn granted_by(entry: &str, format: Format) -> Vec<Permission> {
    match catalog::classify(entry, format) {
        Class::Known(permission) => vec![permission],
        Class::Renamed(names) => names.iter().filter_map(|name| Permission::named(name)).collect(),
        _ => Vec::new(),
    }
}

/// The permissions that a question is about: several for one alias, and none for a name that no longer means anything.
pub(crate) fn asked_about(action: &str) -> Result<Vec<Permission>, InvalidQuery> {
    match catalog::classify(action, Format::Current) {
        Class::Unknown | Class::Everything => Err(unknown_permission(action)),
        _ => Ok(granted_by(action, Format::Current)),
    }
}

fn unknown_permission(name: &str) -> InvalidQuery {
    let suggester = remit_manifest::suggest::Suggester::default();
    let nearest =
        suggester.nearest_within(name, 3, &mut Permission::all().map(|permission| -> &str { permission.name() }));
    let hint = nearest.map(|nearest| format!(" Did you mean `{nearest}`?")).unwrap_or_default();
    InvalidQuery { code: "unknown-permission", message: format!("`{name}` is not a Kortix permission.{hint}") }
}

/// What the roles bound to an agent's service account allow it at most. It is in Kortix's account settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ceiling {
    /// No role is bound.
    #[default]
    Default,
    Manager,
    Member,
    /// The union of the bound roles.
    Custom(PermissionSet),
    /// The viewer may not read it. Answers assume the default, and are uncertain where a ceiling could change them.
    Unknown,
}

impl Ceiling {
    /// `manager`, `member` (or its other names, `viewer` and `user`), or `unknown`.
    pub fn named(name: &str) -> Result<Self, InvalidQuery> {
        match name {
            "manager" => Ok(Self::Manager),
            "member" | "viewer" | "user" => Ok(Self::Member),
            "unknown" => Ok(Self::Unknown),
            _ => Err(InvalidQuery {
                code: "invalid-ceiling",
                message: "A ceiling is `manager`, `member`, `unknown` or a list of permissions.".into(),
            }),
        }
    }

    pub fn custom(names: &[String]) -> Result<Self, InvalidQuery> {
        PermissionSet::of_role(&mut names.iter().map(String::as_str)).map(Self::Custom)
    }

    /// From JSON: null for the default, a name, or a list of permissions.
    pub fn read(value: &Node) -> Result<Self, InvalidQuery> {
        match value.as_list() {
            Some(names) => PermissionSet::of_role(&mut names.iter().map(|name| name.as_str().unwrap_or_default()))
                .map(Self::Custom),
            None if value.is_null() => Ok(Self::Default),
            None => Self::named(value.as_str().unwrap_or_default()),
        }
    }

    pub(crate) fn holding(self, format: Format) -> Holding {
        let (catalog, grantable) = (PermissionSet::catalog(format), PermissionSet::grantable(format));
        let added = catalog.without(PermissionSet::catalog(Format::V2));
        let (held, unsure) = match self {
            Self::Default => (grantable, PermissionSet::NONE),
            Self::Unknown => (grantable, grantable),
            Self::Manager => (catalog.without(PermissionSet::of_the_account()), added),
            Self::Member => (PermissionSet::such_that(format, |permission, _| permission.is_held_by_members()), added),
            Self::Custom(set) => (set.and(catalog), PermissionSet::NONE),
        };
        Holding { held, unsure }
    }
}

/// The permissions that some roles are taken to hold, and those for which that may be wrong either way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Holding {
    pub(crate) held: PermissionSet,
    pub(crate) unsure: PermissionSet,
}

/// One permission, for a form.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PermissionInfo {
    /// The spelling that every format accepts, and that answers use.
    pub name: &'static str,
    pub area: &'static str,
    pub meaning: &'static str,
    /// No agent ever holds it.
    pub human_only: bool,
    /// The built-in `member` role is known to hold it.
    pub member: bool,
}

/// The catalog in Kortix's order: 49 permissions in versions 1 to 3, and 85 in the current format.
pub fn permissions(format: Format) -> Vec<PermissionInfo> {
    let describe = |permission: Permission| PermissionInfo {
        name: permission.name(),
        area: permission.area(),
        meaning: permission.meaning(),
        human_only: permission.is_human_only(format),
        member: permission.is_held_by_members(),
    };
    Permission::catalog(format).map(describe).collect()
}
