//! One agent's Kortix permissions: its grant, under its ceiling and the repository switch.

use remit_model::{Agent, Catalog, Grant, GrantKind, Permission, Project, Repository, Runs, Sourced, Span};
use serde::Serialize;
use tsify::Tsify;

use super::{
    Ceiling, PermissionSet, Person, Verdict,
    permissions::{
        ASKED_AFTER_WRITE, CREDENTIALS, FILE_READ, GIT_READ, Holding, NEED_REPOSITORY, READ, REF_ANY, REF_DELETE,
        UNCONFIRMED_ROLE, WRITE, asked_about,
    },
    verdict::{ABOVE_CEILING, HUMAN_ONLY, NO_REPOSITORY, NOT_DECLARED, NOT_GRANTED, OUT_OF_SCOPE, refusal},
};
use crate::{InvalidQuery, Sure, quoted};

pub(super) const API_RULES: &str = "A `kortix.` rule in `policies` may block or hold calls that the permissions allow.";
pub(super) const UNKNOWN_CEILING: &str = "An admin can limit the agent with a role. This assumes that none has.";
pub(super) const ONE_WORKSPACE: &str = "This assumes that the account is a single workspace, and the agent's own.";
pub(super) const AS_STARTER: &str =
    "The session acts as the person who starts it, who is not known. This assumes a manager.";

/// Where a session's authority comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// From its entry in the manifest.
    Governed,
    /// It is declared, but is disabled or fails to load, so it has the empty grant.
    Stopped,
    /// The manifest does not declare it, so it has the empty grant.
    Undeclared,
    /// From the person who starts it, since the manifest declares no agents.
    Ungoverned,
    /// From the person who starts it, since it is My Kortix.
    BuiltIn,
    /// The manifest cannot be read.
    Unknown,
}

/// What a session of one agent may do, if this project is on the default branch. Cheap to make, so make one for each
/// question.
#[derive(Clone)]
pub struct Authority<'a> {
    pub project: &'a Project,
    pub catalog: Catalog,
    pub name: &'a str,
    pub standing: Standing,
    /// Its entry, only if it is governed by it.
    pub agent: Option<&'a Agent>,
    /// The text that stops it.
    pub stopped_at: Option<Span>,
    /// The doubts that every answer shares.
    pub sure: Sure,
    pub ceiling: Ceiling,
    pub starter: Option<&'a Person>,
    pub has_all: bool,
    pub granted: PermissionSet,
}

impl<'a> Authority<'a> {
    /// Any name is accepted: answers about one that is not declared are uncertain. To refuse it, see
    /// [`Authority::require_known`].
    pub fn new(project: &'a Project, name: &'a str, ceiling: Ceiling) -> Self {
        let mut this = Self {
            project,
            catalog: project.conventions().catalog,
            name,
            standing: Standing::Governed,
            agent: None,
            stopped_at: None,
            sure: Sure::default(),
            ceiling,
            starter: None,
            has_all: false,
            granted: PermissionSet::NONE,
        };
        if let Some(reason) = project.unreadable() {
            this.standing = Standing::Unknown;
            this.sure.doubt(reason);
        } else if project.is_built_in(name) {
            this.standing = Standing::BuiltIn;
        } else if project.is_ungoverned() {
            this.standing = Standing::Ungoverned;
            if !project.conventions().agents_are_optional {
                this.sure.doubt("The manifest declares no agents. A project that requires them starts no session.");
            }
        } else if let Some(agent) = project.agent(name) {
            if let Runs::No(stop, span) = agent.runs {
                (this.standing, this.stopped_at) = (Standing::Stopped, span);
                this.sure.note(&format!("`{name}` is granted nothing, because {}.", stop.reason()));
            } else {
                (this.agent, this.has_all) = (Some(agent), *agent.grant(GrantKind::Permissions) == Grant::All);
                this.granted = PermissionSet::granted_to(agent, this.catalog);
            }
        } else {
            this.standing = Standing::Undeclared;
            this.sure.doubt(&format!("The manifest does not declare `{name}`. It may have been renamed or removed."));
        }
        this
    }

    /// Who started the session. It matters to an ungoverned session, to My Kortix, and to repository access in the
    /// current format; never to a declared agent's permissions.
    pub fn started_by(self, person: &'a Person) -> Self {
        Self { starter: Some(person), ..self }
    }

    /// Refuses a name that a readable, governed manifest does not declare.
    pub fn require_known(&self) -> Result<(), InvalidQuery> {
        if self.standing != Standing::Undeclared {
            return Ok(());
        }
        let declared: Vec<&str> = self.project.agents().map(|agent| &*agent.name).collect();
        let message = format!("No agent is named `{}`. The manifest declares {}.", self.name, quoted(&declared));
        Err(InvalidQuery { code: "unknown-agent", message })
    }

    pub fn acts_as_starter(&self) -> bool {
        matches!(self.standing, Standing::Ungoverned | Standing::BuiltIn)
    }

    /// One of the four grants that a Kortix server enforces.
    pub fn grant(&self, kind: GrantKind) -> &'a Grant {
        const NOTHING: &Grant = &Grant::NONE;
        match self.agent {
            Some(agent) => agent.grant(kind),
            None if self.acts_as_starter() => &Grant::All,
            None => NOTHING,
        }
    }

    /// Where a grant is written, or else the text that leaves the agent without it.
    pub fn grant_span(&self, kind: GrantKind) -> Option<Span> {
        self.agent.map(|agent| agent.grant_span(kind)).or(self.stopped_at)
    }

    pub fn has_api_rules(&self) -> bool {
        self.project.declarations().policies.rules.rules.iter().any(|rule| rule.binds_api)
    }

    /// The agent's ceiling, or the roles of the person it acts as.
    pub fn limit(&self) -> Holding {
        match self.starter {
            _ if !self.acts_as_starter() => self.ceiling.holding(self.catalog),
            Some(person) => person.holding(self.catalog),
            None => Ceiling::Manager.holding(self.catalog),
        }
    }

    /// What it is refused even if the person it acts as holds it.
    pub fn withheld(&self) -> PermissionSet {
        match self.standing {
            Standing::Ungoverned => PermissionSet::of(&[REF_ANY, REF_DELETE, CREDENTIALS]),
            _ => PermissionSet::human_only(self.catalog),
        }
    }

    /// What it holds, before the repository switch. Nothing, if the manifest cannot be read.
    pub fn effective(&self) -> PermissionSet {
        let held = self.limit().held.without(self.withheld());
        match self.standing {
            Standing::Unknown => PermissionSet::NONE,
            _ if self.acts_as_starter() => held,
            _ => held.and(self.granted.or(PermissionSet::of(&[WRITE]))).or(PermissionSet::of(&[READ])),
        }
    }

    pub fn repository(&self) -> Sourced<bool> {
        match self.agent.map(|agent| agent.repository) {
            Some(Repository::ByPermission) => {
                let starter_reads = self.starter.is_none_or(|person| person.holding(self.catalog).held.has(FILE_READ));
                Sourced { value: self.granted.has(GIT_READ) && starter_reads, span: self.entry_for(GIT_READ) }
            }
            Some(Repository::Switch(switch)) => switch,
            None => Sourced::by_default(self.acts_as_starter() || self.project.conventions().repository_by_default),
        }
    }

    /// Why the repository switch may not do what [`Authority::repository`] says.
    pub fn repository_doubt(&self) -> Option<&'static str> {
        match self.agent?.repository {
            Repository::Switch(Sourced { value: false, span: None }) => {
                Some("Repository access is off by default in version 3, though that is unconfirmed for early servers.")
            }
            Repository::ByPermission if !self.repository().value => Some(
                "Repository access needs `project.gitops.read`, and `project.file.read` for whoever starts the session. That file and Git permissions depend on it is unconfirmed.",
            ),
            Repository::ByPermission if self.starter.is_none() => {
                Some("Repository access also needs the person who starts the session to have `project.file.read`.")
            }
            Repository::Switch(_) | Repository::ByPermission => None,
        }
    }

    /// The entry that grants a permission, or else the grant as a whole.
    pub fn entry_for(&self, permission: &str) -> Option<Span> {
        let entry = self.agent.and_then(|agent| agent.permissions.iter().find(|(other, _)| other.name() == permission));
        entry.map(|(_, span)| *span).or_else(|| self.grant_span(GrantKind::Permissions))
    }

    /// Whether it may do `action` on its own project. A name that is no permission, old or new, is an invalid query.
    pub fn can(&self, action: &str) -> Result<Verdict, InvalidQuery> {
        let mut verdict = Verdict::refuse(
            refusal(if self.has_all { ABOVE_CEILING.code } else { NOT_GRANTED.code }, 403, ""),
            format!("`{action}` is no longer a permission, so nothing grants it."),
        );
        for permission in asked_about(action)? {
            verdict = self.check(permission.name());
            if !verdict.allowed {
                return Ok(verdict);
            }
            if ASKED_AFTER_WRITE.contains(&permission.name()) && !self.effective().has(WRITE) {
                verdict.sure.note("Kortix first asks for `project.write`, which the agent's role lacks.");
            }
            if self.has_api_rules() {
                verdict.sure.note(API_RULES);
            }
        }
        Ok(if verdict.action.is_some() { verdict } else { verdict.about(action) })
    }

    /// The same, for a permission of the catalog in its first spelling.
    pub fn check(&self, action: &str) -> Verdict {
        let mut verdict = self.holds(action);
        if !NEED_REPOSITORY.contains(&action) || self.standing == Standing::Unknown {
            return verdict;
        }
        let would_pass = verdict.allowed;
        // With no switch to name, the missing permission is the more useful refusal.
        if !self.repository().value
            && self.agent.is_some_and(|agent| would_pass || agent.repository != Repository::ByPermission)
        {
            verdict = self.without_repository().about(action);
            if !would_pass {
                verdict.sure.note("With repository access, it would still lack the permission.");
            }
        }
        match self.repository_doubt() {
            Some(reason) if would_pass => verdict.doubting(reason),
            _ => verdict,
        }
    }

    pub fn without_repository(&self) -> Verdict {
        Verdict::refuse(NO_REPOSITORY, format!("`{}` has no repository access.", self.name))
            .at(self.project, self.repository().span.or(self.agent.map(|agent| agent.name.span)))
            .resting_on(&self.sure)
    }

    /// Whether the permission is effective, which leaves the repository switch aside.
    pub fn holds(&self, action: &str) -> Verdict {
        let verdict = match Permission::named(action) {
            Some(permission) if self.acts_as_starter() => self.judge_as_starter(permission),
            Some(permission) if self.standing != Standing::Unknown => self.judge(permission),
            _ => self.unknown(),
        };
        verdict.about(action).resting_on(&self.sure)
    }

    pub fn unknown(&self) -> Verdict {
        Verdict::unknown(self.sure.notes.first().map_or("", String::as_str))
    }

    fn judge_as_starter(&self, permission: Permission) -> Verdict {
        let action = permission.name();
        if self.withheld().contains(permission) {
            return match action {
                REF_ANY | REF_DELETE => Verdict::refuse(
                    refusal("", 403, "Declare an agent, and grant it the permission."),
                    format!("A session with no declared agent never has `{action}`."),
                ),
                _ => human_only(action),
            };
        }
        match self.starter {
            Some(person) => person.check(permission),
            None => Person::manager().check(permission).doubting(AS_STARTER),
        }
    }

    fn judge(&self, permission: Permission) -> Verdict {
        let (name, action, limit) = (self.name, permission.name(), self.limit());
        if permission.is_account() && !self.catalog.has(permission) {
            return Verdict::refuse(OUT_OF_SCOPE, format!("`{action}` concerns the account, not this project."));
        }
        if self.catalog.keeps_for_people(permission) {
            return human_only(action);
        }
        if action == READ {
            return Verdict::allow(format!("Every agent holds `{action}`."));
        }
        let is_newer = !self.catalog.has(permission);
        if action != WRITE && !self.has_all && !self.granted.contains(permission) {
            let mut verdict = Verdict::refuse(NOT_GRANTED, format!("`{name}` is not granted `{action}`."));
            if self.agent.is_none() {
                verdict.remedy = Some(NOT_DECLARED.remedy);
            } else if !is_newer && !limit.held.contains(permission) {
                verdict.sure.note("Its role lacks the permission too, so listing it would not be enough.");
            }
            return verdict.at(self.project, self.grant_span(GrantKind::Permissions));
        }
        let mut verdict = match limit.held.contains(permission) {
            false => Verdict::refuse(ABOVE_CEILING, format!("The role of `{name}` lacks `{action}`.")),
            true if action == WRITE => Verdict::allow(format!("`{name}` gets `{action}` from its role alone.")),
            true => Verdict::allow(format!("`{name}` is granted `{action}`.")).at(self.project, self.entry_for(action)),
        };
        if limit.unsure.contains(permission) {
            verdict.sure.doubt(if self.ceiling == Ceiling::Unknown { UNKNOWN_CEILING } else { UNCONFIRMED_ROLE });
        }
        if permission.is_account() {
            verdict.sure.note(ONE_WORKSPACE);
        }
        verdict
    }
}

fn human_only(action: &str) -> Verdict {
    Verdict::refuse(HUMAN_ONLY, format!("No agent may hold `{action}`."))
}
