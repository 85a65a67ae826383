//! Indirect reach: the ways in which one agent's work can run with another's grants.

use remit_model::{Grant, GrantKind, Harness, Location, Project, Span};
use serde::Serialize;
use tsify::Tsify;

use super::{Authority, Ceiling, Granted, PermissionSet, SERVER_GRANTS, permissions::*};
use crate::{
    Action, Sure,
    tools::{AgentTools, ToolOptions},
};

/// A set of agents, by their positions.
type Agents = u128;
pub const MOST_AGENTS: usize = Agents::BITS as usize;
/// The report names, for each agent, what all the others hold.
const MOST_NAMES: usize = 200_000;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Reach {
    #[serde(flatten)]
    pub sure: Sure,
    /// The agents that have a route or a note, in written order.
    pub agents: Vec<AgentReach>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct AgentReach {
    pub agent: String,
    pub routes: Vec<ReachRoute>,
    /// The agents whose grants its work can run with, by one route or a chain of them.
    pub reaches: Vec<String>,
    /// What those hold that it lacks.
    pub gains: Gains,
    /// Other ways in which it can loosen its own limits.
    pub notes: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReachRoute {
    #[tsify(
        type = "\"child-session\" | \"fire-trigger\" | \"write-trigger\" | \"agent-editor\" | \"merge\" | \"create-skill\" | \"push-branches\" | \"subagent\""
    )]
    pub kind: &'static str,
    /// The agents that it leads to.
    pub agents: Vec<String>,
    /// What they hold that this agent lacks. For `subagent` it is the reverse: their instructions run with its grants.
    pub gains: Gains,
    /// It takes a person behind the session who may run the other agent, so it depends on who starts this one.
    pub needs_person: bool,
    pub message: &'static str,
    /// How to close it.
    pub remedy: &'static str,
    /// The grant that opens it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
    #[serde(skip)]
    pub span: Option<Span>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Gains {
    pub permissions: Vec<&'static str>,
    #[tsify(type = "\"all\" | string[]")]
    pub connectors: Granted,
    #[tsify(type = "\"all\" | string[]")]
    pub secrets: Granted,
    #[tsify(type = "\"all\" | string[]")]
    pub apps: Granted,
}

/// What a route gives over the agent that it leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    /// The moment at which it runs.
    Timing,
    Prompt,
    /// Its instructions, which also run wherever it is a subagent.
    Instructions,
    /// Nothing: it is the other way round.
    Reversed,
}

/// Kind, hold, message and remedy.
type Way = (&'static str, Hold, &'static str, &'static str);

const CHILD_SESSION: Way = (
    "child-session",
    Hold::Prompt,
    "It can start them on a prompt of its own, if the person behind it may run them.",
    "Remove `project.session.start`, or narrow who may run these agents.",
);
const FIRE_TRIGGER: Way = (
    "fire-trigger",
    Hold::Timing,
    "It can fire their triggers, if the person behind it may run them. It picks the moment, not the words.",
    "Remove `project.trigger.fire`.",
);
const WRITE_TRIGGER: Way = (
    "write-trigger",
    Hold::Prompt,
    "It can write a trigger that runs any of them on its prompt, whoever they are assigned to.",
    "Remove `project.trigger.create` and `project.trigger.update`.",
);
const AGENT_EDITOR: Way = (
    "agent-editor",
    Hold::Instructions,
    "It can rewrite their prompts and tool rules.",
    "Remove `project.agent.write`.",
);
const MERGE: Way = (
    "merge",
    Hold::Instructions,
    "It can merge changes to their instruction files, skills and tool modules; with `project.gitops.push`, its own.",
    "Remove `project.gitops.merge`, so that a person reviews.",
);
const CREATE_SKILL: Way = (
    "create-skill",
    Hold::Instructions,
    "It can create a skill that they may load.",
    "Give them a `skills` list of skills that exist.",
);
const PUSH_BRANCHES: Way = (
    "push-branches",
    Hold::Instructions,
    "It can rewrite their instructions on any other branch that their sessions start from.",
    "Remove `project.gitops.ref.any`.",
);
const SUBAGENT: Way = (
    "subagent",
    Hold::Reversed,
    "It can start them as subagents, which then run with its grants and not their own.",
    "Deny them in its `task` rule or `subagents`, or make them `primary`.",
);

struct Graph<'a> {
    project: &'a Project,
    agents: Vec<Authority<'a>>,
    /// For each agent, those that it may start as subagents.
    subagents: Vec<Agents>,
    with_triggers: Agents,
    open_to_skills: Agents,
}

/// The routes of every agent that runs. `ceiling_of` gives an agent's ceiling by its name.
pub fn reach(project: &Project, harness: Harness, ceiling_of: &dyn Fn(&str) -> Ceiling) -> Reach {
    let mut report = Reach { sure: Sure::default(), agents: Vec::new() };
    let running: Vec<_> = project.running().collect();
    let listed = |kind| running.iter().map(|agent| agent.grant(kind).names().len()).sum::<usize>();
    let names = SERVER_GRANTS.into_iter().map(listed).sum::<usize>();
    let is_too_large = running.len() > MOST_AGENTS || names * running.len() > MOST_NAMES;
    let too_large =
        is_too_large.then_some("The project is past the report's limit of 128 agents, or their grants are.");
    if let Some(reason) = project.unreadable().or(too_large).or_else(|| project.too_many_shared_rules()) {
        report.sure.doubt(reason);
        return report;
    }
    if project.is_ungoverned() || project.has_built_in_agent() {
        report
            .sure
            .doubt("Sessions that act as the person who starts them are left out. They reach what that person does.");
    }
    let graph = Graph::of(project, harness, ceiling_of, &mut report.sure);
    let ways: Vec<_> = (0..graph.agents.len()).map(|at| graph.ways(at).unwrap_or_default()).collect();
    for (at, agent) in graph.agents.iter().enumerate() {
        let reached = graph.closure(at, &ways);
        let routes = ways.get(at).into_iter().flatten().map(|route| graph.describe(at, route)).collect();
        let (reaches, gains) = (graph.names(reached), graph.gains(reached, 1 << at));
        let entry = AgentReach { agent: agent.name.into(), routes, reaches, gains, notes: loosenings(agent) };
        if !entry.routes.is_empty() || !entry.notes.is_empty() || reached != 0 {
            report.agents.push(entry);
        }
    }
    report
}

/// A way from one agent to others that takes no person.
pub struct Unattended<'a> {
    pub from: &'a str,
    pub to: Vec<&'a str>,
    /// The permission that opens it.
    pub permission: &'static str,
}

/// Whether an agent holds anything that could open such a way.
pub fn may_reach_unattended(agent: &Authority) -> bool {
    let opening = PermissionSet::of(&[TRIGGER_CREATE, TRIGGER_UPDATE, AGENT_WRITE, GIT_MERGE, SKILL_WRITE, REF_ANY]);
    !agent.effective().and(opening).is_empty()
}

/// Every such way between the agents that run. Nothing if there are more than [`MOST_AGENTS`].
pub fn unattended<'a>(
    project: &'a Project,
    harness: Harness,
    ceiling_of: &dyn Fn(&str) -> Ceiling,
) -> Option<Vec<Unattended<'a>>> {
    (project.running().count() <= MOST_AGENTS).then_some(())?;
    let graph = Graph::of(project, harness, ceiling_of, &mut Sure::default());
    let mut found = Vec::new();
    for (at, agent) in graph.agents.iter().enumerate() {
        for ((_, hold, ..), permission, targets) in graph.ways(at).unwrap_or_default() {
            let reached = match hold {
                _ if needs_person(permission) => continue,
                Hold::Reversed => continue,
                Hold::Timing | Hold::Prompt => targets,
                Hold::Instructions => targets | graph.callers(targets),
            };
            found.push(Unattended {
                from: agent.name,
                to: graph.among(reached).map(|other| other.name).collect(),
                permission,
            });
        }
    }
    Some(found)
}

fn needs_person(permission: &str) -> bool {
    matches!(permission, SESSION_START | TRIGGER_FIRE)
}

fn loosenings(agent: &Authority) -> Vec<&'static str> {
    let mut notes = Vec::new();
    if agent.check(CONNECTOR_WRITE).allowed
        || (!agent.project.conventions().guards_every_section && agent.check(GIT_MERGE).allowed)
    {
        notes.push("It can rewrite the connector rules that bind it.");
    }
    if agent.check("project.members.manage").allowed {
        notes.push("It can assign agents to people, which widens the routes that need a person.");
    }
    notes
}

/// A way, the permission that opens it, and where it leads.
type Open = (Way, &'static str, Agents);

impl<'a> Graph<'a> {
    fn of(project: &'a Project, harness: Harness, ceiling_of: &dyn Fn(&str) -> Ceiling, sure: &mut Sure) -> Self {
        let agents = project.running().map(|agent| Authority::new(project, &agent.name, ceiling_of(&agent.name)));
        let mut graph =
            Self { project, agents: agents.collect(), subagents: Vec::new(), with_triggers: 0, open_to_skills: 0 };
        graph.read(harness, sure);
        graph
    }

    fn named(&self, name: &str) -> Agents {
        self.agents.iter().position(|agent| agent.name == name).map_or(0, |at| 1 << at)
    }

    fn among(&self, set: Agents) -> impl Iterator<Item = &Authority<'a>> {
        self.agents.iter().enumerate().filter(move |(at, _)| set >> at & 1 == 1).map(|(_, agent)| agent)
    }

    fn names(&self, set: Agents) -> Vec<String> {
        self.among(set).map(|agent| agent.name.into()).collect()
    }

    fn read(&mut self, harness: Harness, sure: &mut Sure) {
        let (project, options) = (self.project, ToolOptions { harness, ..ToolOptions::default() });
        let (declared, conventions) = (project.declarations(), project.conventions());
        for trigger in declared.triggers.iter().filter(|trigger| trigger.is_on) {
            self.with_triggers |= self.named(project.agent_run_by(trigger).unwrap_or_default());
        }
        let exists = |name: &str| conventions.is_managed_skill(name) || declared.skills.has(name);
        for (at, authority) in self.agents.iter().enumerate() {
            let mut subagents = 0;
            if let Some(agent) = authority.agent.filter(|agent| !agent.is_program) {
                let tools = AgentTools::of(project, authority.name, &options);
                let toolbox = tools.toolbox(project);
                for subagent in toolbox.subagents.iter().filter(|subagent| subagent.action != Action::Deny) {
                    subagents |= self.named(&subagent.name) & !(1 << at);
                }
                let new_skill = tools.decide("skill", "new-skill");
                if new_skill == Action::Unknown {
                    sure.doubt(&format!("The tool rules of `{}` cannot be read, so they count as open.", agent.name));
                }
                let is_open = match agent.grant(GrantKind::Skills) {
                    Grant::Only(names) => names.iter().take(MOST_AGENTS).any(|name| !exists(name)),
                    Grant::All | Grant::Except(_) => true,
                    Grant::Open => new_skill != Action::Deny,
                };
                self.open_to_skills |= Agents::from(is_open) << at;
            }
            self.subagents.push(subagents);
            if subagents != 0 && (harness == Harness::OpenCode || conventions.has_newer_pi) {
                sure.doubt("That a subagent has its caller's grants is confirmed only on pi, in versions 1 to 3.");
            }
            if authority.ceiling == Ceiling::Unknown {
                sure.doubt(super::agent::UNKNOWN_CEILING);
            }
            let gated = PermissionSet::of(&[AGENT_WRITE, GIT_MERGE, SKILL_WRITE, REF_ANY]).and(authority.effective());
            if let Some(reason) = authority.repository_doubt().filter(|_| !gated.is_empty()) {
                sure.doubt(reason);
            }

            if !conventions.has_agent_editor && authority.check(AGENT_WRITE).allowed {
                sure.note("On today's Kortix, `project.agent.write` also opens the agent editor in this version.");
            }
        }
    }

    fn ways(&self, at: usize) -> Option<Vec<Open>> {
        let agent = self.agents.get(at)?;
        let (effective, has_repository) = (agent.effective(), agent.repository().value);
        let others = Agents::MAX >> (MOST_AGENTS - self.agents.len()) & !(1 << at);
        let if_so = |condition: bool, targets: Agents| if condition { targets & others } else { 0 };
        let saves_triggers = effective.has(WRITE) || (has_repository && effective.has(GIT_MERGE));
        let updates_only = !effective.has(TRIGGER_CREATE) && !self.project.declarations().triggers.is_empty();
        let has_editor = self.project.conventions().has_agent_editor;
        let mut ways = vec![
            (CHILD_SESSION, SESSION_START, others),
            (FIRE_TRIGGER, TRIGGER_FIRE, self.with_triggers & others),
            (WRITE_TRIGGER, if updates_only { TRIGGER_UPDATE } else { TRIGGER_CREATE }, if_so(saves_triggers, others)),
            (AGENT_EDITOR, AGENT_WRITE, if_so(has_repository && has_editor, others)),
            (MERGE, GIT_MERGE, if_so(has_repository, others)),
            (CREATE_SKILL, SKILL_WRITE, if_so(has_repository, self.open_to_skills)),
            (PUSH_BRANCHES, REF_ANY, if_so(has_repository, others)),
            (SUBAGENT, READ, *self.subagents.get(at)?),
        ];
        ways.retain(|(_, permission, targets)| *targets != 0 && effective.has(permission));
        Some(ways)
    }

    /// The agents that start any of these as a subagent.
    fn callers(&self, set: Agents) -> Agents {
        self.subagents.iter().enumerate().fold(0, |all, (at, started)| all | Agents::from(started & set != 0) << at)
    }

    fn closure(&self, start: usize, ways: &[Vec<Open>]) -> Agents {
        // Those that act on its words, those whose instructions it writes, and those that it can only set off.
        let (mut steered, mut written, mut timed, mut visited): (Agents, Agents, Agents, Agents) =
            (1 << start, 0, 0, 0);
        while steered != visited {
            let at = (steered & !visited).trailing_zeros() as usize;
            visited |= 1 << at;
            for ((_, hold, ..), _, targets) in ways.get(at).into_iter().flatten() {
                match hold {
                    Hold::Timing => timed |= targets,
                    Hold::Prompt => steered |= targets,
                    Hold::Instructions => written |= targets,
                    Hold::Reversed => {}
                }
            }
            steered |= written | self.callers(written);
        }
        (steered | timed) & !(1 << start)
    }

    /// What any of `holders` has that some of `lackers` does not.
    fn gains(&self, holders: Agents, lackers: Agents) -> Gains {
        let usable = |agent: &Authority| {
            let blocked = if agent.repository().value { &[] } else { NEED_REPOSITORY };
            agent.effective().without(PermissionSet::of(blocked))
        };
        let held = self.among(holders).map(usable).fold(PermissionSet::NONE, PermissionSet::or);
        let common = self.among(lackers).map(usable).fold(held, PermissionSet::and);
        let gained = |kind| {
            let mut names = Vec::new();
            for holder in self.among(holders) {
                for lacker in self.among(lackers) {
                    match holder.grant(kind).beyond(kind, lacker.grant(kind)) {
                        Grant::Only(more) => names.extend(more),
                        Grant::All | Grant::Open | Grant::Except(_) => return Granted::All,
                    }
                }
            }
            Granted::of(&Grant::Only(names))
        };
        Gains {
            permissions: held.without(common).names(),
            connectors: gained(GrantKind::Connectors),
            secrets: gained(GrantKind::Secrets),
            apps: gained(GrantKind::Apps),
        }
    }

    fn describe(&self, at: usize, &((kind, hold, message, remedy), permission, targets): &Open) -> ReachRoute {
        let is_reversed = hold == Hold::Reversed;
        let span = self.agents.get(at).and_then(|agent| match is_reversed {
            true => agent.grant_span(GrantKind::Subagents),
            false => agent.entry_for(permission),
        });
        ReachRoute {
            kind,
            agents: self.names(targets),
            gains: if is_reversed { self.gains(1 << at, targets) } else { self.gains(targets, 1 << at) },
            needs_person: needs_person(permission),
            message,
            remedy,
            source: span.map(|span| self.project.locate(span)),
            span,
        }
    }
}
