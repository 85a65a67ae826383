//! The project's files and the account's settings, put to the crates that hold the rules.

mod config;
mod editing;
mod inspection;
mod writing;

use std::collections::BTreeMap;
use std::rc::Rc;

use remit_manifest::Documents;
use remit_model::{Catalog, Harness, ManifestState, Permission, Platform, Project, Workspace};
use remit_policy::authority::permissions::NEED_REPOSITORY;
use remit_policy::authority::{
    self, Assignment, Authority, Caller, Ceiling, Person, Role, SessionFacts, Sessions, Verdict,
};
use serde_json::json;
use uuid::Uuid;

use crate::git::Files;
use crate::http::{HostResponse, Reply, coded, envelope};
use crate::session::Session;
use crate::settings::{AssignedAgents, BoundRole, HostMember, HostMemberRole, HostSettings, PermissionName};

pub(crate) use editing::AgentEdit;
pub use inspection::HostInspection;
pub(crate) use writing::Writer;

pub(crate) struct Governance {
    platform: Rc<dyn Platform>,
    settings: HostSettings,
    workspace: Workspace,
    stand_in: Option<StandIn>,
    assignments: Vec<Assignment>,
}

/// A preview answers "unknown" without a manifest, but a host must decide. It judges by one that has the same effect.
struct StandIn {
    workspace: Workspace,
    reason: &'static str,
}

impl Governance {
    pub(crate) fn new(platform: Rc<dyn Platform>, files: Files, settings: HostSettings) -> Self {
        let workspace = Workspace::new(Documents::new(Rc::clone(&platform)));
        let mut governance = Self { platform, settings, workspace, stand_in: None, assignments: Vec::new() };
        governance.set_files(files);
        governance
    }

    pub(crate) fn set_files(&mut self, files: Files) {
        self.workspace = Workspace::new(editing::documents(&self.platform, files));
        self.stand_in = self.stand_in();

        let declared = self.agent_names();
        let assignments = self.settings.members.iter().flat_map(|member| {
            let agents = match &member.agents {
                AssignedAgents::All => &declared,
                AssignedAgents::Named(agents) => agents,
            };
            let user = Some(member.email.clone());
            agents.iter().map(move |agent| Assignment {
                agent: agent.clone(),
                user: user.clone(),
                ..Default::default()
            })
        });
        self.assignments = assignments.collect();
    }

    fn stand_in(&self) -> Option<StandIn> {
        const NO_AGENTS: &str = "kortix_version: 1";
        const NO_GRANTS: &str = "{ kortix_version: 2, agents: { none: { enabled: false } } }";
        let (manifest, reason) = match self.workspace.project().state() {
            ManifestState::Missing => (NO_AGENTS, "There is no kortix.yaml, so a session acts as whoever starts it."),
            ManifestState::Unparsable => (NO_GRANTS, "The manifest does not parse, so it grants nothing."),
            ManifestState::ImportsFailed => (NO_GRANTS, "The manifest's imports fail, so it grants nothing."),
            _ => return None,
        };
        let mut documents = Documents::new(Rc::clone(&self.platform));
        documents.set("kortix.yaml", Some(manifest.to_owned()));
        Some(StandIn { workspace: Workspace::new(documents), reason })
    }

    fn judged(&self) -> &Project {
        self.stand_in.as_ref().map_or(&self.workspace, |stand_in| &stand_in.workspace).project()
    }

    fn sessions(&self) -> Sessions<'_> {
        Sessions::new(self.judged(), &self.assignments)
    }

    fn authority<'a>(&'a self, agent: Option<&'a str>, starter: &'a Person) -> Authority<'a> {
        // A session that runs no agent gets the empty grant once the project is governed, as any undeclared name does.
        let agent = agent.unwrap_or("default");
        Authority::new(self.judged(), agent, self.ceiling(agent)).started_by(starter)
    }

    fn ceiling(&self, agent: &str) -> Ceiling {
        match self.settings.ceilings.get(agent) {
            None => Ceiling::Default,
            Some(BoundRole::Manager) => Ceiling::Manager,
            Some(BoundRole::Member) => Ceiling::Member,
            // The names were checked when the settings were read. If that ever slips, the role is empty.
            Some(BoundRole::Custom(permissions)) => {
                Ceiling::custom(&names(permissions)).unwrap_or(Ceiling::Custom(Default::default()))
            }
        }
    }

    pub(crate) fn ceilings(&self) -> &BTreeMap<String, BoundRole> {
        &self.settings.ceilings
    }

    pub(crate) fn agent_names(&self) -> Vec<String> {
        authority::agents(self.workspace.project()).iter().map(|agent| agent.name.to_string()).collect()
    }

    pub(crate) fn person_can(&self, member: &HostMember, permission: &str) -> Reply<()> {
        self.enforce(person(member).can(permission).unwrap_or_default()).map(drop)
    }

    pub(crate) fn session_can(&self, session: &Session, owner: &HostMember, permission: &str) -> Reply<()> {
        let owner = person(owner);
        let agent = self.authority(session.acting_agent.as_deref(), &owner);
        let verdict = || self.enforce(agent.can(permission).unwrap_or_default()).map(drop);
        // The session keeps the repository access that it started with, whatever the manifest says now.
        match (NEED_REPOSITORY.contains(&permission), session.sandbox.repository_access) {
            (true, false) => verdict().and(Err(envelope(403, "This session was started without repository access."))),
            (true, true) if agent.effective().has(permission) => Ok(()),
            _ => verdict(),
        }
    }

    /// The agent that runs when `member` creates, starts or prompts a session, provided that they may run it.
    pub(crate) fn person_runs(&self, member: &HostMember, choice: AgentChoice<'_>) -> Reply<Option<String>> {
        self.runs(Caller::Person(&person(member)), choice)
    }

    /// The same when a session does it.
    pub(crate) fn session_runs(
        &self,
        session: &Session,
        owner: &HostMember,
        behind: Option<&HostMember>,
        choice: AgentChoice<'_>,
    ) -> Reply<Option<String>> {
        let (owner, behind) = (person(owner), behind.map(person));
        let agent = self.authority(session.acting_agent.as_deref(), &owner);
        self.runs(Caller::Session { agent: &agent, behind: behind.as_ref() }, choice)
    }

    fn runs(&self, caller: Caller<'_>, choice: AgentChoice<'_>) -> Reply<Option<String>> {
        self.enforce(self.sessions().start(caller, choice.named, choice.created_with)).map(|verdict| verdict.agent)
    }

    pub(crate) fn repository_access(&self, agent: Option<&str>, starter: &HostMember) -> bool {
        self.authority(agent, &person(starter)).access().repository_access
    }

    /// A refusal as Kortix sends it.
    fn enforce(&self, mut verdict: Verdict) -> Reply<Verdict> {
        if verdict.allowed {
            return Ok(verdict);
        }
        let is_about_agents = matches!(verdict.code, Some("agent_scope_insufficient" | "AGENT_NOT_DECLARED"));
        if let Some(stand_in) = self.stand_in.as_ref().filter(|_| is_about_agents) {
            verdict.message = stand_in.reason.to_owned();
        }
        Err(match verdict.status {
            Some(status) => HostResponse::json(status, &json!(verdict.body())),
            None => coded(503, "manifest_unreadable", &verdict.message),
        })
    }
}

/// What decides the agent of a request, ahead of the project's default.
#[derive(Clone, Copy)]
pub(crate) struct AgentChoice<'a> {
    pub named: Option<&'a str>,
    /// The agent of the session that the request is about.
    pub created_with: Option<&'a str>,
}

fn person(member: &HostMember) -> Person {
    let role = match member.role {
        HostMemberRole::Owner => Some(Role::Owner),
        HostMemberRole::Manager => Some(Role::Manager),
        HostMemberRole::Member => Some(Role::Member),
        HostMemberRole::None => None,
    };
    Person { id: member.email.clone(), role, permissions: names(&member.permissions), groups: Vec::new() }
}

fn names(permissions: &[PermissionName]) -> Vec<String> {
    permissions.iter().map(|permission| permission.0.clone()).collect()
}

/// Whether `behind` is still behind a session once `prompter`, a person, has prompted it.
pub(crate) fn stays_behind(behind: Uuid, prompter: Uuid) -> bool {
    let facts = SessionFacts {
        person: Some(behind.to_string()),
        prompted_by: vec![prompter.to_string()],
        ..Default::default()
    };
    facts.person_behind().is_some()
}

pub(crate) fn role_permissions(role: &BoundRole) -> Vec<&str> {
    let built_in = Permission::all().filter(|permission| Catalog::PROJECT.has(*permission));
    match role {
        BoundRole::Manager => built_in.map(Permission::name).collect(),
        BoundRole::Member => built_in.filter(|it| it.is_held_by_members()).map(Permission::name).collect(),
        BoundRole::Custom(permissions) => permissions.iter().map(|permission| permission.0.as_str()).collect(),
    }
}

pub(crate) fn capabilities(pi: bool) -> &'static [&'static str] {
    if pi { Harness::Pi } else { Harness::OpenCode }.capabilities()
}
