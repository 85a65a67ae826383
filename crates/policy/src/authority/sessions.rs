//! Starting a session: which agent runs, and who may run it.

use remit_model::{BUILT_IN_AGENT, Catalog, Names, Project, Runs, ecma};
use serde::Deserialize;
use tsify::Tsify;

use super::{
    Authority, Person, Role, Verdict,
    permissions::{READ, SESSION_START, TRIGGER_FIRE},
    verdict::{NO_AGENT_ACCESS, NOT_ACCESSIBLE, NOT_DECLARED},
};
use crate::InvalidQuery;

/// An unexpired assignment of an agent: to a person, to a group, or to everyone in the project.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct Assignment {
    pub agent: String,
    /// A person's `id`.
    #[serde(default)]
    pub user: Option<String>,
    #[serde(default)]
    pub group: Option<String>,
    #[serde(default)]
    pub everyone: bool,
}

impl Assignment {
    fn covers(&self, person: &Person) -> bool {
        self.everyone
            || self.user.as_ref() == Some(&person.id)
            || self.group.as_ref().is_some_and(|group| person.groups.contains(group))
    }
}

/// Who asks Kortix to do something.
#[derive(Clone, Copy)]
pub enum Caller<'a> {
    Person(&'a Person),
    /// A session, and the person behind it: see [`SessionFacts`](super::SessionFacts).
    Session {
        agent: &'a Authority<'a>,
        behind: Option<&'a Person>,
    },
}

impl Caller<'_> {
    pub fn check(self, action: &str) -> Verdict {
        match self {
            Self::Person(person) => person.holds(action),
            Self::Session { agent, .. } => agent.check(action),
        }
    }
}

/// A project on its default branch, with the account data that decides who may run its agents.
#[derive(Clone, Copy)]
pub struct Sessions<'a> {
    pub project: &'a Project,
    pub assignments: &'a [Assignment],
    /// The project's setting, which is on in every new project. Unless given, it is taken to be on if the manifest
    /// declares an agent.
    pub requires_declared_agents: Option<bool>,
}

/// A request's agent, unless it counts as naming none.
fn naming(name: Option<&str>) -> Option<&str> {
    name.map(ecma::trim).filter(|name| !matches!(*name, "" | "default"))
}

impl<'a> Sessions<'a> {
    pub fn new(project: &'a Project, assignments: &'a [Assignment]) -> Self {
        Self { project, assignments, requires_declared_agents: None }
    }

    /// Which agent runs, in [`Verdict::agent`]: the one that the request names, else the one that an existing session
    /// was created with, else the default. If it is allowed with no agent, see [`Authority::unnamed`].
    pub fn choose_agent(&self, named: Option<&str>, created_with: Option<&str>) -> Verdict {
        let requested = naming(named).or(naming(created_with));
        let name = requested.or(self.project.default_agent());
        let name = name.map(|name| if self.project.is_built_in(name) { BUILT_IN_AGENT } else { name });
        let mut verdict = match self.project.unreadable() {
            Some(reason) => Verdict::unknown(reason),
            None => self.admit(name, requested.is_none()),
        };
        verdict.agent = name.map(String::from);
        verdict
    }

    fn admit(&self, name: Option<&str>, is_default: bool) -> Verdict {
        let agent = name.and_then(|name| self.project.agent(name));
        let stopped = agent
            .and_then(|agent| if let Runs::No(stop, span) = agent.runs { Some((stop.reason(), span)) } else { None });
        let problem = match (name, stopped) {
            (Some(name), _) if self.project.is_built_in(name) || (agent.is_some() && stopped.is_none()) => {
                let default =
                    self.project.declarations().default_agent.as_ref().filter(|_| is_default).map(|value| value.span);
                let how = if is_default { "is the default agent" } else { "is declared and enabled" };
                return Verdict::allow(format!("`{name}` {how}."))
                    .at(self.project, default.or(agent.map(|agent| agent.name.span)));
            }
            (Some(name), Some((reason, _))) => format!("`{name}` cannot run, because {reason}."),
            (Some(name), None) => format!("The manifest does not declare `{name}`."),
            (None, _) => "No agent is named, and the manifest has no default.".into(),
        };
        let older = match name.is_none() || self.project.is_ungoverned() {
            true => "A project that does not require declared agents runs the session as the person who starts it.",
            false => "A project that does not require declared agents runs the session with nothing granted.",
        };
        let mut verdict = match self.requires_declared_agents.unwrap_or(!self.project.is_ungoverned()) {
            true => Verdict::refuse(NOT_DECLARED, problem),
            false => Verdict::allow(problem),
        };
        if self.requires_declared_agents.is_none() {
            verdict.sure.doubt("Whether the project requires declared agents is not known. Every new one does.");
        }
        if name.is_none() && self.project.conventions().agents_are_optional {
            verdict.sure.doubt("In version 1, the project's settings may record a default agent.");
        }
        if self.requires_declared_agents != Some(true) {
            verdict.sure.note(older);
        }
        verdict.at(self.project, stopped.and_then(|(_, span)| span))
    }

    fn judge(&self, person: &Person, agent: &str) -> (bool, &'static str) {
        let mut assignments = self.assignments.iter().filter(|assignment| assignment.agent == agent).peekable();
        match assignments.peek() {
            _ if person.runs_the_account() => (true, "account owners and admins may run every agent"),
            _ if !person.holding(Catalog::PROJECT).held.has(READ) => (false, "they cannot read the project"),
            Some(_) => match assignments.any(|assignment| assignment.covers(person)) {
                true => (true, "it is assigned to them"),
                false => (false, "it is assigned to others, which shuts out even managers"),
            },
            None => (person.role == Some(Role::Manager), "an agent with no assignment is for managers alone"),
        }
    }

    /// Whether this agent is one that the person may run. Starting it also takes a permission: see [`Sessions::start`].
    pub fn may_run(&self, person: &Person, agent: &str) -> Verdict {
        let (may, reason) = self.judge(person, agent);
        let mut verdict = match may {
            true => Verdict::allow(format!("The person may run `{agent}`: {reason}.")),
            false => not_accessible(format!("The person may not run `{agent}`: {reason}.")),
        };
        if self.project.is_built_in(agent) {
            verdict.sure.doubt("Whether assignments apply to My Kortix is unconfirmed.");
        }
        verdict.agent = Some(agent.into());
        verdict
    }

    /// Whether the caller may create, start or prompt a session, or switch its agent. The arguments are those of
    /// [`Sessions::choose_agent`].
    pub fn start(&self, caller: Caller, named: Option<&str>, created_with: Option<&str>) -> Verdict {
        let mut verdict = self.run(caller, SESSION_START, self.choose_agent(named, created_with));
        if let (Caller::Person(person), Some(accessible)) = (caller, &mut verdict.accessible_agents) {
            // Kortix lists only agents that have an assignment, so a manager's other agents are missing.
            let mut seen = Names::new();
            let assigned = self.assignments.iter().filter(|assignment| assignment.covers(person));
            let assigned = assigned.map(|assignment| assignment.agent.as_str()).filter(|agent| seen.insert(agent));
            accessible.extend(assigned.filter(|agent| self.judge(person, agent).0).map(String::from));
            if accessible.is_empty() {
                (verdict.code, verdict.remedy) = (Some(NO_AGENT_ACCESS.code), Some(NO_AGENT_ACCESS.remedy));
            }
        }
        verdict
    }

    /// Whether the caller may fire the trigger with this slug by hand. One that fires by itself is not checked.
    pub fn fire(&self, caller: Caller, slug: &str) -> Result<Verdict, InvalidQuery> {
        let trigger = self.project.declarations().triggers.named(slug);
        if trigger.is_none() && self.project.unreadable().is_none() {
            return Err(InvalidQuery {
                code: "unknown-trigger",
                message: format!("No trigger has the slug `{slug}`."),
            });
        }
        Ok(self.run(
            caller,
            TRIGGER_FIRE,
            self.choose_agent(trigger.and_then(|trigger| trigger.agent.as_deref()), None),
        ))
    }

    fn run(&self, caller: Caller, action: &str, chosen: Verdict) -> Verdict {
        let permitted = caller.check(action);
        if !permitted.allowed {
            return permitted;
        }
        let (true, Some(target)) = (chosen.allowed, chosen.agent.as_deref()) else {
            return chosen.resting_on(&permitted.sure);
        };
        let mut verdict = match caller {
            Caller::Person(person) | Caller::Session { behind: Some(person), .. } => self.may_run(person, target),
            Caller::Session { agent, .. } if agent.name == target => {
                Verdict::allow(format!("`{target}` may run itself."))
            }
            Caller::Session { agent, .. } => Verdict {
                remedy: Some("Name the session's own agent, or have a person start the session."),
                ..not_accessible(format!("No person started the session, so `{}` may run only itself.", agent.name))
            },
        };
        (verdict.agent, verdict.source) = (chosen.agent, chosen.source);
        verdict.about(action).resting_on(&permitted.sure).resting_on(&chosen.sure)
    }
}

fn not_accessible(message: String) -> Verdict {
    Verdict { accessible_agents: Some(Vec::new()), ..Verdict::refuse(NOT_ACCESSIBLE, message) }
}
