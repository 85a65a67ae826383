//! Everything that an agent is granted, in one answer.

use remit_manifest::{Agent, Format, Grant, GrantKind, Location, Name, builtin, suggest::Names};
use remit_syntax::Node;
use serde::Serialize;
use tsify::Tsify;

use super::{
    Authority, Ceiling, PermissionSet, Standing,
    agent::{AS_STARTER, LATER_NAME, ONE_WORKSPACE, UNCONFIRMED_ROLE, UNKNOWN_CEILING},
    permissions::NEED_REPOSITORY,
};
use crate::Sure;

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
pub(crate) const SERVER_GRANTS: [GrantKind; 3] = [GrantKind::Connectors, GrantKind::Secrets, GrantKind::Apps];

const GRANT_KEYS: &[&str] = &[
    "kortix_permissions",
    "kortix_cli",
    "connectors",
    "secrets",
    "env",
    "apps",
    "tools",
    "skills",
    "subagents",
    "commands",
    "extensions",
    "policy_sets",
    "workspace",
    "repository_access",
];

/// The form in which two names of a grant are compared.
pub(crate) fn comparable(kind: GrantKind, name: &str) -> String {
    match kind {
        GrantKind::Connectors => builtin::canonical_connector(name).into(),
        GrantKind::Secrets => name.to_ascii_uppercase(),
        GrantKind::Apps => name.to_ascii_lowercase(),
        _ => name.into(),
    }
}

/// The entry of a grant that names this, if it is a list that does.
pub(crate) fn entry_naming<'a>(grant: &Grant<'a>, kind: GrantKind, name: &str) -> Option<Name<'a>> {
    let Grant::Names(names) = grant else { return None };
    let name = comparable(kind, name);
    names.iter().find(|other| comparable(kind, other.text) == name).copied()
}

/// What a grant covers that another does not.
pub(crate) fn beyond<'a>(kind: GrantKind, grant: &Grant<'a>, other: &Grant) -> Grant<'a> {
    let (Grant::Names(names), Grant::Names(others)) = (grant, other) else {
        return if *other == Grant::All { Grant::read(None) } else { Grant::All };
    };
    let keys: Vec<String> = names.iter().chain(others).map(|name| comparable(kind, name.text)).collect();
    let mut seen: Names = keys.iter().skip(names.len()).map(String::as_str).collect();
    Grant::Names(names.iter().zip(&keys).filter(|(_, key)| seen.insert(key)).map(|(name, _)| *name).collect())
}

fn distinct(names: &mut dyn Iterator<Item = &str>) -> Vec<String> {
    let mut seen = Names::new();
    names.filter(|name| seen.insert(name)).map(String::from).collect()
}

impl Granted {
    pub(crate) fn of(grant: &Grant) -> Self {
        match grant {
            Grant::All => Self::All,
            Grant::Names(names) => Self::Only(distinct(&mut names.iter().map(|name| name.text))),
        }
    }

    /// A grant that may also be `{exclude: [...]}` or, for tools, a map of switches.
    fn of_names_or_map(value: &Node) -> Self {
        if let Some(excluded) = value.get("exclude").filter(|excluded| excluded.is_list()) {
            return Self::Exclude(distinct(&mut Name::all_in(excluded).map(|name| name.text)));
        }
        if !value.is_map() {
            return Self::of(&Grant::read(Some(value)));
        }
        let is_closed = value.get("*").and_then(Node::as_bool) == Some(false);
        let exceptions = value.entries().iter().filter(|entry| entry.value.as_bool() == Some(is_closed));
        let names = distinct(&mut exceptions.map(|entry| &*entry.key));
        if is_closed { Self::Only(names) } else { Self::Exclude(names) }
    }

    pub(crate) fn tools(agent: &Agent) -> Self {
        match agent.block.get("tools") {
            _ if is_program(agent) => Self::Only(Vec::new()),
            Some(tools) if agent.format != Format::V1 => Self::of_names_or_map(tools),
            _ => Self::All,
        }
    }

    /// `skills`, `subagents`, `commands` or `extensions`, if the agent's format lets that grant decide.
    pub(crate) fn registered(agent: &Agent, kind: GrantKind) -> Option<Self> {
        let written = agent.grant_value(kind).map(Self::of_names_or_map);
        match agent.format {
            Format::V3 | Format::Current => written.or(Some(Self::Only(Vec::new()))),
            format => written.filter(|_| format == Format::V2 && kind == GrantKind::Skills),
        }
    }
}

pub(crate) fn is_program(agent: &Agent) -> bool {
    agent.format == Format::Current && agent.block.has("run")
}

fn shell_commands(agent: &Agent) -> Vec<String> {
    let setup = agent.block.get("workspace").map(|workspace| workspace.items_of("setup")).unwrap_or_default();
    let steps = setup.iter().map(|step| step.get("run").unwrap_or(step));
    let program = agent.block.get("run").filter(|_| is_program(agent));
    steps.chain(program).filter_map(Node::as_str).map(String::from).collect()
}

impl Authority<'_> {
    pub fn access(&self) -> Access {
        let effective = self.effective();
        let has_repository = self.repository().is_on && self.standing != Standing::Unknown;
        let gated = effective.and(PermissionSet::of(NEED_REPOSITORY));
        let grant = |kind| Granted::of(&self.grant(kind));
        let registered = |kind| Granted::registered(self.agent?, kind);
        let block = self.agent.map(|agent| &agent.block);
        let source =
            |&key: &&'static str| Some(GrantSource { key, location: self.project.locate(block?.get_set(key)?.span) });
        let choose = |entry: &remit_syntax::Entry| PolicySetChoice {
            connector: String::from(&*entry.key),
            set: entry.value.trimmed().unwrap_or_default().into(),
        };
        let mut access = Access {
            sure: self.sure.clone(),
            standing: self.standing,
            declared: match self.has_all || self.acts_as_starter() {
                true => Granted::All,
                false => Granted::Only(distinct(&mut self.granted.names().into_iter())),
            },
            ceiling: self.limit().held.names(),
            human_only: PermissionSet::human_only(self.format).names(),
            effective: effective.names(),
            blocked: if has_repository { Vec::new() } else { gated.names() },
            repository_access: has_repository,
            connectors: grant(GrantKind::Connectors),
            secrets: grant(GrantKind::Secrets),
            apps: grant(GrantKind::Apps),
            tools: self.agent.map_or_else(|| grant(GrantKind::Skills), Granted::tools),
            skills: registered(GrantKind::Skills),
            subagents: registered(GrantKind::Subagents),
            commands: registered(GrantKind::Commands),
            extensions: registered(GrantKind::Extensions),
            policy_sets: block.map_or(&[][..], |block| block.entries_of("policy_sets")).iter().map(choose).collect(),
            shell_commands: self.agent.map(shell_commands).unwrap_or_default(),
            sources: GRANT_KEYS.iter().filter_map(source).collect(),
        };
        match self.repository_doubt().filter(|_| !gated.is_empty()) {
            Some(reason) if has_repository => access.sure.note(reason),
            Some(reason) => access.sure.doubt(reason),
            None => {}
        }
        self.qualify(&mut access, effective);
        access
    }

    fn qualify(&self, access: &mut Access, effective: PermissionSet) {
        let sure = &mut access.sure;
        if self.acts_as_starter() && self.starter.is_none() {
            sure.doubt(AS_STARTER);
        }
        if self.standing == Standing::BuiltIn {
            sure.doubt("My Kortix has the connectors and secrets of its starter. Its Apps and tools are unconfirmed.");
        }
        if self.ceiling == Ceiling::Unknown && !self.acts_as_starter() {
            sure.doubt(UNKNOWN_CEILING);
        } else if self.acts_as_starter() && !self.limit().unsure.is_empty()
            || !self.limit().unsure.and(self.granted).is_empty()
        {
            sure.doubt(UNCONFIRMED_ROLE);
        }
        if !self.later.is_empty() {
            sure.doubt(LATER_NAME);
        }
        if !effective.and(PermissionSet::of_the_account()).is_empty() {
            sure.note(ONE_WORKSPACE);
        }
        if self.has_all && self.format != Format::Current {
            sure.note(
                "On today's Kortix, `all` also covers the account's members, groups and roles, and leaves out \
                 `project.delete` and `project.gateway.keys.manage`.",
            );
        }
        if !access.shell_commands.is_empty() {
            sure.note("Tool rules do not bind `run`, and whether they bind `workspace.setup` is unconfirmed.");
        }
        if self.has_api_rules() {
            sure.note(API_RULES);
        }
    }

    pub(super) fn has_api_rules(&self) -> bool {
        self.format == Format::Current && self.project.manifest().root.items_of("policies").iter().any(binds_api)
    }
}

pub(crate) const API_RULES: &str = "A `kortix.` rule in `policies` may block or hold calls that the permissions allow.";

/// Whether a top-level rule also governs calls to Kortix's own API, in the current format.
pub(crate) fn binds_api(rule: &Node) -> bool {
    let start = rule.get("match").and_then(Node::trimmed).and_then(|pattern| pattern.get(..7));
    start.is_some_and(|start| start.eq_ignore_ascii_case("kortix."))
}
