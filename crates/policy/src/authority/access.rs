//! Everything that an agent is granted, in one answer.

use remit_model::{Grant, GrantKind, Location, Name, Names, SetChoice};
use serde::Serialize;
use tsify::Tsify;

use super::{
    Authority, Ceiling, PermissionSet, Standing,
    agent::{API_RULES, AS_STARTER, ONE_WORKSPACE, UNKNOWN_CEILING},
    permissions::{NEED_REPOSITORY, UNCONFIRMED_ROLE},
};
use crate::{Sure, quoted, today::Answer};

/// Everything, everything but some names, or just some names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
#[tsify(type = "\"all\" | string[] | { exclude: string[] }")]
pub enum Granted {
    All,
    Exclude(Vec<String>),
    #[serde(untagged)]
    Only(Vec<String>),
}

/// What an agent holds. Lists of permissions are in the catalog's order, and other lists in the manifest's.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Access {
    #[serde(flatten)]
    pub sure: Sure,
    pub standing: Standing,
    /// Its `kortix_permissions`, with old names replaced and unknown ones left out.
    #[tsify(type = "\"all\" | string[]")]
    pub declared: Granted,
    pub ceiling: Vec<&'static str>,
    /// The permissions that no agent holds.
    pub human_only: Vec<&'static str>,
    pub effective: Vec<&'static str>,
    /// Effective, but refused because it has no repository access.
    pub blocked: Vec<&'static str>,
    /// Each permission that it is granted or holds, and cannot use.
    pub unusable: Vec<Unusable>,
    pub repository_access: bool,
    #[tsify(type = "\"all\" | string[]")]
    pub connectors: Granted,
    #[tsify(type = "\"all\" | string[]")]
    pub secrets: Granted,
    #[tsify(type = "\"all\" | string[]")]
    pub apps: Granted,
    pub tools: Granted,
    /// Absent where the agent's own `permission` rules decide, as are the next three in versions 1 and 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skills: Option<Granted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagents: Option<Granted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<Granted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Granted>,
    pub policy_sets: Vec<PolicySetChoice>,
    /// Shell commands that it runs outside any tool call: its `workspace.setup`, then a program agent's `run`.
    pub shell_commands: Vec<String>,
    /// Where each grant is written.
    pub sources: Vec<GrantSource>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Unusable {
    pub permission: &'static str,
    pub reason: UnusableReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum UnusableReason {
    /// No agent holds it.
    HumanOnly,
    /// Its role lacks it, or that of the person it acts as.
    AboveCeiling,
    /// Kortix gives it only to a declared agent.
    NotDeclared,
    NoRepository,
}

/// The set of rules that an agent's calls to one connector follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct PolicySetChoice {
    pub connector: String,
    pub set: String,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GrantSource {
    /// The agent's key, such as `secrets`.
    pub key: &'static str,
    #[serde(flatten)]
    pub location: Location,
}

/// The grants of names that Kortix's server enforces. A harness enforces the others.
pub const SERVER_GRANTS: [GrantKind; 3] = [GrantKind::Connectors, GrantKind::Secrets, GrantKind::Apps];

fn distinct(names: &[Name]) -> Vec<String> {
    let mut seen = Names::new();
    names.iter().filter(|name| seen.insert(name)).map(|name| name.to_string()).collect()
}

impl Granted {
    pub fn of(grant: &Grant) -> Self {
        match grant {
            Grant::All | Grant::Open => Self::All,
            Grant::Only(names) => Self::Only(distinct(names)),
            Grant::Except(names) => Self::Exclude(distinct(names)),
        }
    }

    fn words(&self, noun: &str) -> String {
        let list = |names: &[String]| quoted(&names.iter().map(String::as_str).collect::<Vec<_>>());
        match self {
            Self::All => format!("it has all {noun}"),
            Self::Exclude(names) => format!("it has all {noun} but {}", list(names)),
            Self::Only(names) if names.is_empty() => format!("it has no {noun}"),
            Self::Only(names) => format!("its {noun} are {}", list(names)),
        }
    }
}

impl Answer for Access {
    fn sure(&mut self) -> &mut Sure {
        &mut self.sure
    }

    fn gist(&self) -> Vec<String> {
        let permissions = match self.effective.len() {
            count @ 9.. => format!("it holds {count} permissions"),
            _ => format!("it holds {}", quoted(&self.effective)),
        };
        let repository = format!("it has {}repository access", if self.repository_access { "" } else { "no " });
        let skills = self.skills.as_ref().unwrap_or(&Granted::All);
        let grants = [
            (&self.connectors, "connectors"),
            (&self.secrets, "secrets"),
            (&self.apps, "Apps"),
            (&self.tools, "tools"),
            (skills, "skills"),
        ];
        [permissions, repository].into_iter().chain(grants.map(|(granted, noun)| granted.words(noun))).collect()
    }
}

impl Authority<'_> {
    pub fn access(&self) -> Access {
        let effective = self.effective();
        let has_repository = self.repository().value && self.standing != Standing::Unknown;
        let gated = effective.and(PermissionSet::of(NEED_REPOSITORY));
        let blocked = if has_repository { PermissionSet::NONE } else { gated };
        let grant = |kind| Granted::of(self.grant(kind));
        let registered = |kind| Some(self.agent?.grant(kind)).filter(|grant| **grant != Grant::Open).map(Granted::of);
        let source = |(key, span)| GrantSource { key, location: self.project.locate(span) };
        let choose = |choice: &SetChoice| PolicySetChoice {
            connector: choice.connector.to_string(),
            set: choice.set.to_string(),
        };
        let is_program = self.agent.is_some_and(|agent| agent.is_program);
        let mut access = Access {
            sure: self.sure.clone(),
            standing: self.standing,
            declared: match self.has_all || self.acts_as_starter() {
                true => Granted::All,
                false => Granted::Only(self.granted.names().into_iter().map(String::from).collect()),
            },
            ceiling: self.limit().held.names(),
            human_only: PermissionSet::human_only(self.catalog).names(),
            effective: effective.names(),
            blocked: blocked.names(),
            unusable: self.unusable(effective, blocked),
            repository_access: has_repository,
            connectors: grant(GrantKind::Connectors),
            secrets: grant(GrantKind::Secrets),
            apps: grant(GrantKind::Apps),
            tools: if is_program { Granted::Only(Vec::new()) } else { grant(GrantKind::Tools) },
            skills: registered(GrantKind::Skills),
            subagents: registered(GrantKind::Subagents),
            commands: registered(GrantKind::Commands),
            extensions: registered(GrantKind::Extensions),
            policy_sets: self.agent.iter().flat_map(|agent| agent.policy_sets.choices.iter()).map(choose).collect(),
            shell_commands: self
                .agent
                .iter()
                .flat_map(|agent| &agent.shell_commands)
                .map(|command| command.to_string())
                .collect(),
            sources: self.agent.iter().flat_map(|agent| agent.grant_sources()).map(source).collect(),
        };
        match self.repository_doubt().filter(|_| !gated.is_empty()) {
            Some(reason) if has_repository => access.sure.note(reason),
            Some(reason) => access.sure.doubt(reason),
            None => {}
        }
        self.qualify(&mut access, effective);
        access
    }

    fn unusable(&self, effective: PermissionSet, blocked: PermissionSet) -> Vec<Unusable> {
        let granted = if self.acts_as_starter() { PermissionSet::catalog(self.catalog) } else { self.granted };
        let ceiling = self.limit().held;
        let reason = |permission| match permission {
            _ if self.catalog.keeps_for_people(permission) => UnusableReason::HumanOnly,
            _ if blocked.contains(permission) => UnusableReason::NoRepository,
            _ if ceiling.contains(permission) => UnusableReason::NotDeclared,
            _ => UnusableReason::AboveCeiling,
        };
        let unusable = granted.without(effective).or(blocked).iter();
        unusable.map(|permission| Unusable { permission: permission.name(), reason: reason(permission) }).collect()
    }

    fn qualify(&self, access: &mut Access, effective: PermissionSet) {
        let sure = &mut access.sure;
        if self.acts_as_starter() && self.starter.is_none() {
            sure.doubt(AS_STARTER);
        }
        if self.standing == Standing::BuiltIn {
            sure.doubt(
                "My Kortix has the connectors and secrets of whoever starts it. Its Apps and tools are unconfirmed.",
            );
        }
        if self.ceiling == Ceiling::Unknown && !self.acts_as_starter() {
            sure.doubt(UNKNOWN_CEILING);
        } else if self.acts_as_starter() && !self.limit().unsure.is_empty()
            || !self.limit().unsure.and(self.granted).is_empty()
        {
            sure.doubt(UNCONFIRMED_ROLE);
        }
        if self.agent.is_some_and(|agent| agent.malformed.is_some()) {
            sure.doubt("Its entry has a fault, so which tools, skills and subagents it gets is not known.");
        }
        if !effective.and(PermissionSet::of_the_account()).is_empty() {
            sure.note(ONE_WORKSPACE);
        }
        if !access.shell_commands.is_empty() {
            sure.note("Tool rules do not bind `run`, and whether they bind `workspace.setup` is unconfirmed.");
        }
        if self.has_api_rules() {
            sure.note(API_RULES);
        }
    }
}
