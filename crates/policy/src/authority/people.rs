//! People: their permissions, and when one is behind a session.

use remit_model::{Catalog, Permission};
use serde::Deserialize;
use tsify::Tsify;

use super::{
    Ceiling, PermissionSet, Verdict,
    permissions::{Holding, UNCONFIRMED_ROLE, asked_about},
    verdict::{ACCOUNT_ROLE_TOO_LOW, NOT_A_MEMBER, ROLE_TOO_LOW, refusal},
};
use crate::InvalidQuery;

/// A built-in role. An account's owners and admins, super-admins included, are managers of all its projects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Owner,
    Admin,
    Manager,
    #[serde(alias = "viewer", alias = "user")]
    Member,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Person {
    /// What assignments know them by.
    pub id: String,
    /// Their highest built-in role, if they have one.
    pub role: Option<Role>,
    /// The permissions of their unexpired custom roles, and of their groups' roles.
    pub permissions: Vec<String>,
    pub groups: Vec<String>,
}

impl Person {
    pub(crate) fn manager() -> Self {
        Self { role: Some(Role::Manager), ..Self::default() }
    }

    /// Refuses a custom role that holds an unknown name. Other questions pass over such a name.
    pub fn require_known(&self) -> Result<(), InvalidQuery> {
        Ceiling::custom(&self.permissions).map(drop)
    }

    pub(crate) fn runs_the_account(&self) -> bool {
        matches!(self.role, Some(Role::Owner | Role::Admin))
    }

    pub(crate) fn holding(&self, catalog: Catalog) -> Holding {
        let custom = self.permissions.iter().filter_map(|name| Permission::spelled(name));
        let custom = custom.map(PermissionSet::one).fold(PermissionSet::NONE, PermissionSet::or);
        let role = match self.role {
            Some(Role::Member) => Ceiling::Member.holding(catalog),
            Some(_) => Ceiling::Manager.holding(catalog),
            None => Holding::default(),
        };
        let account = if self.runs_the_account() { PermissionSet::of_the_account() } else { PermissionSet::NONE };
        Holding {
            held: role.held.or(custom).or(account).and(PermissionSet::catalog(catalog)),
            unsure: role.unsure.without(custom),
        }
    }

    /// Whether their roles hold `action`. A name that is no permission, old or new, is an invalid query.
    pub fn can(&self, action: &str) -> Result<Verdict, InvalidQuery> {
        self.require_known()?;
        let mut verdict = self.lacks(action);
        for permission in asked_about(action)? {
            verdict = self.check(permission);
            if !verdict.allowed {
                break;
            }
        }
        Ok(verdict)
    }

    /// The same, for a permission of the catalog in its first spelling.
    pub(crate) fn holds(&self, action: &str) -> Verdict {
        Permission::named(action).map_or_else(|| self.lacks(action), |known| self.check(known))
    }

    pub(crate) fn check(&self, permission: Permission) -> Verdict {
        let (action, holding) = (permission.name(), self.holding(Catalog::WORKSPACE));
        let verdict = match holding.held.contains(permission) {
            true => Verdict::allow(format!("The person's roles hold `{action}`.")).about(action),
            false if permission.is_account() => {
                Verdict::refuse(ACCOUNT_ROLE_TOO_LOW, format!("`{action}` needs an account role.")).about(action)
            }
            false => self.lacks(action),
        };
        match holding.unsure.contains(permission) {
            true if permission.is_account() => verdict.doubting("Remit does not model account roles."),
            true => verdict.doubting(UNCONFIRMED_ROLE),
            false => verdict,
        }
    }

    fn lacks(&self, action: &str) -> Verdict {
        let refusal = if self.role.is_some() { ROLE_TOO_LOW } else { NOT_A_MEMBER };
        Verdict::refuse(refusal, format!("The person's roles lack `{action}`.")).about(action)
    }
}

/// How a session began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SessionOrigin {
    /// A member of the account started it, in the app or with a personal key.
    #[default]
    Person,
    /// Another session started it.
    Child,
    Slack,
    Teams,
    Email,
    Telegram,
    /// A trigger started it, even one that a person fired.
    Trigger,
    Schedule,
    System,
    ServiceAccount,
}

/// What has happened to a session so far. People are named by any id.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct SessionFacts {
    pub origin: SessionOrigin,
    /// Who started it. From Slack or Teams, the linked person; for a child, whoever was then behind its parent.
    pub person: Option<String>,
    /// The people who have prompted it. Prompts from agents do not count.
    pub prompted_by: Vec<String>,
    /// Others can see it. A direct message to the bot is not shared.
    pub shared: bool,
}

impl SessionFacts {
    /// The person on whose behalf it acts, if there is one.
    pub fn person_behind(&self) -> Option<&str> {
        self.behind().ok()
    }

    fn behind(&self) -> Result<&str, &'static str> {
        use SessionOrigin::{Child, Person, Slack, Teams};
        match self.person.as_deref() {
            Some(person) if self.prompted_by.iter().any(|other| other != person) => {
                Err("The session acts for no person, since a second one prompted it.")
            }
            Some(person) if matches!(self.origin, Person | Child | Slack | Teams) => Ok(person),
            _ => Err("A session that began this way acts for no person."),
        }
    }

    /// Whether the connector accounts, secrets, provider keys and computer of `owner` are available to it.
    pub fn reaches_resources_of(&self, owner: &str) -> Verdict {
        let reason = match self.behind() {
            Err(reason) => reason,
            Ok(person) if person != owner => "The session acts for another person.",
            Ok(_) if self.shared => "The session is shared.",
            Ok(_) => {
                let mut verdict = Verdict::allow("The session acts for the owner, and is private.".into());
                verdict.sure.note("The agent's `connectors` or `secrets` must still cover the resource.");
                return verdict;
            }
        };
        Verdict::refuse(refusal("", 0, "The owner can start a private session, or share the resource."), reason.into())
    }
}
