//! Sets of permissions, the roles that hold them, and the catalog as a form shows it.

use remit_model::{Agent, Catalog, Class, Grant, GrantKind, Permission, Suggester};
use serde::Serialize;
use tsify::Tsify;

use crate::InvalidQuery;

pub const READ: &str = "project.read";
pub const WRITE: &str = "project.write";
pub const SESSION_START: &str = "project.session.start";
pub const TRIGGER_FIRE: &str = "project.trigger.fire";
pub const FILE_READ: &str = "project.file.read";
pub const GIT_READ: &str = "project.gitops.read";
pub const GIT_PUSH: &str = "project.gitops.push";
pub const GIT_MERGE: &str = "project.gitops.merge";
pub const REF_ANY: &str = "project.gitops.ref.any";
pub const REF_DELETE: &str = "project.gitops.ref.delete";
pub const APP_READ: &str = "project.app.read";
pub const AGENT_WRITE: &str = "project.agent.write";
pub const TRIGGER_CREATE: &str = "project.trigger.create";
pub const TRIGGER_UPDATE: &str = "project.trigger.update";
pub const TRIGGER_DELETE: &str = "project.trigger.delete";
pub const CONNECTOR_WRITE: &str = "project.connector.write";
pub const SKILL_WRITE: &str = "project.skill.write";
pub const CREDENTIALS: &str = "project.credentials.issue";

pub const UNCONFIRMED_ROLE: &str = "Which of the newer permissions a built-in role holds is unconfirmed.";

/// Refused to an agent without repository access, whatever it holds.
pub const NEED_REPOSITORY: &[&str] = &[FILE_READ, "project.file.write", GIT_READ, GIT_PUSH, GIT_MERGE];

/// Their routes ask for `project.write` first.
pub const ASKED_AFTER_WRITE: &[&str] = &[TRIGGER_CREATE, TRIGGER_UPDATE, TRIGGER_DELETE, "project.secret.write"];

/// The permissions that a change to the manifest can need, in the order in which Kortix asks for them.
pub fn governing(guards_every_section: bool) -> &'static [&'static str] {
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
    ALL.get(..4).filter(|_| !guards_every_section).unwrap_or(ALL)
}

/// It iterates in the catalog's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PermissionSet(u128);

impl PermissionSet {
    pub const NONE: Self = Self(0);

    pub fn from_permissions(permissions: &mut dyn Iterator<Item = Permission>) -> Self {
        permissions.map(Self::one).fold(Self::NONE, Self::or)
    }

    pub fn one(permission: Permission) -> Self {
        Self(1 << permission.index())
    }

    pub fn of(names: &[&str]) -> Self {
        Self::from_permissions(&mut names.iter().filter_map(|name| Permission::named(name)))
    }

    fn such_that(catalog: Catalog, test: fn(Catalog, Permission) -> bool) -> Self {
        Self::from_permissions(&mut Permission::all().filter(|&permission| test(catalog, permission)))
    }

    pub fn catalog(catalog: Catalog) -> Self {
        Self::such_that(catalog, Catalog::has)
    }

    pub fn human_only(catalog: Catalog) -> Self {
        Self::such_that(catalog, Catalog::keeps_for_people)
    }

    pub fn of_the_account() -> Self {
        Self::such_that(Catalog::WORKSPACE, |_, permission| permission.is_account())
    }

    /// The default ceiling.
    pub fn grantable(catalog: Catalog) -> Self {
        Self::catalog(catalog).without(Self::human_only(catalog))
    }

    /// What an agent's `kortix_permissions` names, whether or not it runs.
    pub fn granted_to(agent: &Agent, catalog: Catalog) -> Self {
        match agent.grant(GrantKind::Permissions) {
            Grant::All => Self::catalog(catalog),
            _ => Self::from_permissions(&mut agent.permissions.iter().map(|(permission, _)| *permission)),
        }
    }

    /// The permissions of a custom role, in either spelling.
    pub fn of_role(names: &mut dyn Iterator<Item = &str>) -> Result<Self, InvalidQuery> {
        let mut set = Self::NONE;
        for name in names {
            set = set.or(Self::one(Permission::spelled(name).ok_or_else(|| unknown_permission(name))?));
        }
        Ok(set)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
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

/// The permissions that a question is about: several for one alias, and none for a name that no longer means anything.
pub fn asked_about(action: &str) -> Result<Vec<Permission>, InvalidQuery> {
    match Catalog::WORKSPACE.classify(action) {
        Class::Unknown | Class::Everything => Err(unknown_permission(action)),
        _ => Ok(Catalog::WORKSPACE.granted_by(action)),
    }
}

fn unknown_permission(name: &str) -> InvalidQuery {
    let suggester = Suggester::default();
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

    pub fn holding(self, catalog: Catalog) -> Holding {
        let (known, grantable) = (PermissionSet::catalog(catalog), PermissionSet::grantable(catalog));
        let added = known.without(PermissionSet::catalog(Catalog::PROJECT));
        let (held, unsure) = match self {
            Self::Default => (grantable, PermissionSet::NONE),
            Self::Unknown => (grantable, grantable),
            Self::Manager => (known.without(PermissionSet::of_the_account()), added),
            Self::Member => (PermissionSet::such_that(catalog, |_, permission| permission.is_held_by_members()), added),
            Self::Custom(set) => (set.and(known), PermissionSet::NONE),
        };
        Holding { held, unsure }
    }
}

/// The permissions that some roles are taken to hold, and those for which that may be wrong either way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    pub held: PermissionSet,
    pub unsure: PermissionSet,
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

/// A catalog in Kortix's order.
pub fn permissions(catalog: Catalog) -> Vec<PermissionInfo> {
    let describe = |permission: Permission| PermissionInfo {
        name: permission.name(),
        area: permission.area(),
        meaning: permission.meaning(),
        human_only: catalog.keeps_for_people(permission),
        member: permission.is_held_by_members(),
    };
    PermissionSet::catalog(catalog).iter().map(describe).collect()
}
