//! The host itself: opening it, who is calling, and what the caller of this crate must do next.

use std::mem;
use std::rc::Rc;

use remit_manifest::Platform;
use remit_messages::text::trim;
use serde::Serialize;
use tsify::Tsify;
use uuid::Uuid;

use crate::events::HostEvent;
use crate::git::{Change, Files, Repository, is_branch_name, is_path};
use crate::governance::{AgentChoice, Governance, HostInspection, Writer};
use crate::http::{HostRequest, HostResponse, Reply, envelope};
use crate::notifications::HostNotification;
use crate::records::{HostRecord, StoreError};
use crate::session::Caller;
use crate::settings::{Flag, HostMember, HostSettings, normalise_address};
use crate::state::{Identity, State};
use crate::world::{Random, World, parse_uuid};

/// What calls have left to do. Store `writes` in one transaction before acting on `events` or sending a response.
#[derive(Debug, Serialize, Tsify)]
pub struct HostEffects {
    pub writes: Vec<HostRecord>,
    pub events: Vec<HostEvent>,
}

/// A person in the settings, with the id and the token that were made for them.
pub(crate) struct Member {
    pub settings: HostMember,
    pub identity: Identity,
}

impl Member {
    pub(crate) fn email(&self) -> &str {
        &self.settings.email
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.settings.name.as_deref().map(trim).filter(|name| !name.is_empty())
    }

    pub(crate) fn label(&self) -> &str {
        self.name().unwrap_or(self.email())
    }

    pub(crate) fn in_header(&self) -> remit_messages::Person<'_> {
        remit_messages::Person { name: self.label(), email: self.email() }
    }
}

pub struct Host {
    pub(crate) state: State,
    pub(crate) members: Vec<Member>,
    pub(crate) governance: Governance,
    pub(crate) world: World,
    /// Whether anyone plays the agents. If not, a prompt is delivered and starts no turn.
    pub(crate) has_agents: bool,
    pub(crate) events: Vec<HostEvent>,
}

impl Host {
    /// Opens a host on everything that was stored, in any order, or a new one on nothing. Call [`Host::resume`] next.
    pub fn open(
        files: Files,
        settings: HostSettings,
        records: Vec<HostRecord>,
        now: u64,
        random: Random,
        platform: Rc<dyn Platform>,
    ) -> Result<Self, StoreError> {
        let world = World { now, random };
        let mut state = State::load(records, &world)?;
        for flag in Flag::ALL {
            let choice = settings.features.choice(flag);
            if choice != state.project().configured.choice(flag) {
                let project = state.project_mut();
                *project.features.choice_mut(flag) = choice;
                *project.configured.choice_mut(flag) = choice;
            }
        }
        let members = settings.members.iter().map(|member| {
            let identity = state.project().identities.get(&member.email).cloned().unwrap_or_else(|| {
                let identity = Identity { id: world.uuid(), token: world.token("kortix_pat_"), joined_at: now };
                state.project_mut().identities.insert(member.email.clone(), identity.clone());
                identity
            });
            Member { settings: member.clone(), identity }
        });
        let members = members.collect();
        state.repository_mut().follow(&files);
        let governance = Governance::new(platform, state.repository().files(state.repository().main()), settings);
        Ok(Self { state, members, governance, world, has_agents: false, events: Vec::new() })
    }

    pub fn take_effects(&mut self) -> serde_json::Result<HostEffects> {
        Ok(HostEffects { writes: self.state.take_writes()?, events: mem::take(&mut self.events) })
    }

    /// Replaces the default branch's files. Grants are read from them at each request.
    pub fn set_files(&mut self, files: &Files) {
        self.edit_repository(|repository| repository.replace(files));
    }

    /// Takes the files that differ from when they were last given, and keeps what was saved to the others since.
    pub fn follow_files(&mut self, files: &Files) {
        self.edit_repository(|repository| repository.follow(files));
    }

    /// What `git push` would do, and gives the commit's id. A file without text is deleted.
    pub fn push(&mut self, branch: &str, files: Files) -> Result<String, String> {
        if !is_branch_name(branch) {
            return Err(format!("`{branch}` is not a branch's name, which has letters, digits and any of ._-/"));
        }
        if let Some(path) = files.keys().find(|path| !is_path(path)) {
            return Err(format!("`{path}` is not a path from the repository's root."));
        }
        let change = |(path, text): (String, Option<String>)| {
            (path, text.map_or(Change::Delete, |text| Change::Write(Some(text))))
        };
        let commit =
            self.edit_repository(|repository| repository.push(branch, files.into_iter().map(change).collect()));
        Ok(self.state.repository().sha(commit).to_owned())
    }

    /// Whatever reaches the default branch governs the next request.
    pub(crate) fn edit_repository<T>(&mut self, edit: impl FnOnce(&mut Repository) -> T) -> T {
        let repository = self.state.repository_mut();
        let before = repository.main();
        let result = edit(repository);
        if repository.main() != before {
            self.governance.set_files(repository.files(repository.main()));
        }
        result
    }

    pub fn inspect(&self) -> HostInspection {
        let mut inspection = self.governance.inspect();
        if !self.is_on(Flag::HumanMessaging) {
            let advice = "Turn it on in the settings, or with `remit projects features enable human_messaging`.";
            inspection.warnings.push(format!("Human messaging is off. {advice}"));
        }
        inspection
    }

    pub fn project_id(&self) -> String {
        self.state.project().id.to_string()
    }

    pub fn member_token(&self, email: &str) -> Option<&str> {
        self.member_by_address(&normalise_address(email)).map(|member| member.identity.token.as_str())
    }

    pub fn session_token(&self, session_id: &str) -> Option<&str> {
        self.state.session(parse_uuid(session_id)?).map(|session| session.token.as_str())
    }

    /// Oldest first.
    pub fn notifications(&self) -> &[HostNotification] {
        self.state.notifications()
    }

    pub(crate) fn member(&self, id: Uuid) -> Option<&Member> {
        self.members.iter().find(|member| member.identity.id == id)
    }

    pub(crate) fn member_by_address(&self, address: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.email() == address)
    }

    /// The person whom the caller's token carries.
    pub(crate) fn user(&self, caller: Caller) -> Reply<&Member> {
        self.member(caller.user).ok_or_else(not_signed_in)
    }

    pub(crate) fn is_on(&self, flag: Flag) -> bool {
        self.state.project().features.is_on(flag)
    }

    /// A session's token ends with the session, and with its owner's membership.
    pub(crate) fn authenticate(&self, request: &HostRequest) -> Reply<Caller> {
        let credentials = request.header("authorization").and_then(|value| value.split_once(' '));
        let (_, token) =
            credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).ok_or_else(not_signed_in)?;
        let token = token.trim();
        if let Some(member) = self.members.iter().find(|member| member.identity.token == token) {
            return Ok(Caller { user: member.identity.id, session: None });
        }
        let session = self.state.session_by_token(token);
        let session = session.filter(|session| session.deleted.is_none() && self.member(session.owner).is_some());
        session.map(|session| Caller { user: session.owner, session: Some(session.id) }).ok_or_else(not_signed_in)
    }

    /// Refuses a caller who lacks `permission`. A session acts as its agent.
    pub(crate) fn authorize(&self, caller: Caller, permission: &str) -> Reply<()> {
        let user = &self.user(caller)?.settings;
        match caller.session.and_then(|id| self.state.session(id)) {
            Some(session) => self.governance.session_can(session, user, permission),
            None => self.governance.person_can(user, permission),
        }
    }

    pub(crate) fn writer(&self, caller: Caller) -> Reply<Writer<'_>> {
        Ok(Writer {
            person: &self.user(caller)?.settings,
            session: caller.session.and_then(|id| self.state.session(id)),
        })
    }

    /// The agent that runs when the caller creates, starts or prompts a session, provided that they may run it.
    pub(crate) fn runnable_agent(&self, caller: Caller, choice: AgentChoice<'_>) -> Reply<Option<String>> {
        let user = &self.user(caller)?.settings;
        match caller.session.and_then(|id| self.state.session(id)) {
            Some(session) => {
                let behind = session.behind.and_then(|person| self.member(person));
                self.governance.session_runs(session, user, behind.map(|member| &member.settings), choice)
            }
            None => self.governance.person_runs(user, choice),
        }
    }
}

fn not_signed_in() -> HostResponse {
    envelope(401, "The bearer token is missing, or this host did not issue it.")
}
