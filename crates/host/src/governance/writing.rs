//! Whether someone may change the project: by a merge, or through the agent editor.

use remit_model::{Grant, GrantKind, ManifestState, Workspace};
use remit_policy::authority::Caller;
use remit_proof::review::{escalation_verdict, merge_verdict};

use super::editing::{self, AgentEdit};
use super::{Governance, person};
use crate::body::Object;
use crate::git::{Changes, Files};
use crate::http::Reply;
use crate::session::Session;
use crate::settings::HostMember;

/// A person, or a session and its owner.
#[derive(Clone, Copy)]
pub(crate) struct Writer<'a> {
    pub person: &'a HostMember,
    pub session: Option<&'a Session>,
}

impl Governance {
    /// `is_own` is whether the writer is the session that opened the change request.
    pub(crate) fn check_merge(&self, writer: Writer<'_>, base: Files, head: Files, is_own: bool) -> Reply<()> {
        let [base, head] = [base, head].map(|files| Workspace::new(editing::documents(&self.platform, files)));
        let owner = person(writer.person);
        // Where no grant governs it, a session merges the requests of others as the person who started it.
        let verdict = match writer.session.filter(|_| is_own || !self.judged().is_ungoverned()) {
            Some(session) => {
                let agent = self.authority(session.acting_agent.as_deref(), &owner);
                merge_verdict(&base, &head, Caller::Session { agent: &agent, behind: None })
            }
            None => merge_verdict(&base, &head, Caller::Person(&owner)),
        };
        self.enforce(verdict).map(drop)
    }

    /// The files that `steps` change, unless an agent would grant what it does not hold.
    pub(crate) fn edit(&self, writer: Writer<'_>, steps: &[AgentEdit<'_>], invalid_code: &str) -> Reply<Changes> {
        let mut head = self.workspace.clone();
        let changes = editing::apply(head.documents_mut(), steps, invalid_code)?;
        let owner = person(writer.person);
        let agent = writer.session.map(|session| self.authority(session.acting_agent.as_deref(), &owner));
        match agent.and_then(|agent| escalation_verdict(&agent, self.workspace.project(), head.project())) {
            Some(refusal) => self.enforce(refusal).map(|_| changes),
            None => Ok(changes),
        }
    }

    pub(crate) fn agent_block(&self, agent: &str) -> Reply<Object> {
        editing::agent_block(self.workspace.documents(), agent)
    }

    /// Whether `text` would be the manifest, and not parse.
    pub(crate) fn would_not_parse(&self, path: &str, text: &str) -> bool {
        let alone = || editing::documents(&self.platform, [(path.to_owned(), Some(text.to_owned()))].into());
        path == self.manifest_path() && alone().manifest().state == ManifestState::Unparsable
    }

    pub(crate) fn is_built_in(&self, agent: &str) -> bool {
        self.workspace.project().is_built_in(agent)
    }

    pub(crate) fn default_agent(&self) -> Option<&str> {
        self.workspace.project().default_agent()
    }

    /// A grant of all is every secret that the manifest declares.
    pub(crate) fn secrets_of(&self, agent: &str) -> Vec<String> {
        let project = self.workspace.project();
        let names = match project.agent(agent).map(|agent| agent.grant(GrantKind::Secrets)) {
            Some(Grant::All) => &project.declarations().secrets,
            grant => grant.map(Grant::names).unwrap_or_default(),
        };
        names.iter().map(|name| name.text.to_string()).collect()
    }
}
