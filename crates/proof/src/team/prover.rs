//! Proves rules on each harness and reading that a project can run under.

use std::cell::OnceCell;

use remit_model::{
    Action, BUILT_IN_AGENT, Harness, Names, Project,
    team::{Demand, Flaw, Question, TeamRule},
};
use remit_policy::authority::Ceiling;

use super::{
    flaws::Flaws,
    indirect::{Paths, Ways},
    lapse::{Example, Violation, Way},
    own::{Aim, View, tool_calls},
};

/// Kortix's name for the agent of a project that declares none.
const UNNAMED: &str = "default";

#[derive(Clone, Copy)]
pub struct TeamOptions<'a> {
    /// Without it, every harness that the project can run on.
    pub harness: Option<Harness>,
    pub ceiling_of: &'a dyn Fn(&str) -> Ceiling,
}

impl Default for TeamOptions<'_> {
    fn default() -> Self {
        Self { harness: None, ceiling_of: &|_| Ceiling::Default }
    }
}

/// With neither flaws nor violations, and a manifest that can be read, the rule holds.
#[derive(Default)]
pub struct Outcome {
    pub flaws: Vec<Flaw>,
    /// At most one for each agent, in written order.
    pub violations: Vec<Violation>,
    pub notes: Vec<String>,
}

pub struct Prover<'a> {
    pub(super) project: &'a Project,
    views: Vec<(View<'a>, Ways<'a>)>,
    /// Everything that a session can run as, in any view.
    sessions: Vec<&'a str>,
}

/// The name of the sessions that act as the person who starts them, if there are any.
fn starter(project: &Project) -> Option<&'static str> {
    project.has_built_in_agent().then_some(BUILT_IN_AGENT).or(project.is_ungoverned().then_some(UNNAMED))
}

impl<'a> Prover<'a> {
    pub fn new(project: &'a Project, TeamOptions { harness, ceiling_of }: TeamOptions<'a>) -> Self {
        let chosen = harness.map(|harness| project.conventions().harness(harness));
        let is_chosen = |harness: &Harness| chosen.is_none_or(|chosen| chosen == *harness);
        let declared = project.conventions().harnesses.iter().map(|harness| (project, *harness, false));
        let all = declared.chain(project.today().map(|today| (today, Harness::Pi, true)));
        let view =
            |(project, harness, is_converted)| (View { project, harness, is_converted, ceiling_of }, OnceCell::new());
        let views: Vec<(View, Ways)> = all.filter(|(_, harness, _)| is_chosen(harness)).map(view).collect();
        let (mut sessions, mut seen) = (Vec::new(), Names::new());
        for project in [Some(project), project.today()].into_iter().flatten() {
            let names = project.agents().map(|agent| &*agent.name).chain(starter(project));
            sessions.extend(names.filter(|name| seen.insert(name)));
        }
        Self { project, views, sessions }
    }

    pub fn prove(&self, rule: &TeamRule) -> Outcome {
        match &rule.demand {
            Ok(demand) => self.meet(demand),
            Err(flaw) => Outcome { flaws: vec![flaw.clone()], ..Outcome::default() },
        }
    }

    pub(super) fn meet(&self, demand: &Demand) -> Outcome {
        if self.project.unreadable().is_some() {
            return Outcome::default();
        }
        let Flaws { found: flaws, mut notes, .. } = Flaws::of(self.project, demand, &self.sessions);
        if !flaws.is_empty() {
            return Outcome { flaws, ..Outcome::default() };
        }
        let paths = self.paths(demand);
        let bound = self.sessions.iter().filter(|name| demand.binds(name));
        let violations = bound.filter_map(|name| self.worst(&paths, demand, name)).collect();
        notes.extend(tool_calls(&demand.question).and(self.project.conventions().rules_doubt).map(String::from));
        Outcome { flaws, violations, notes }
    }

    /// How one agent breaks a rule that has no flaw.
    pub fn violation(&self, demand: &Demand, agent: &str) -> Option<Violation> {
        self.worst(&self.paths(demand), demand, self.sessions.iter().find(|name| **name == agent)?)
    }

    fn paths<'s>(&'s self, demand: &'s Demand) -> Vec<Paths<'s, 'a>> {
        self.views.iter().map(|(view, ways)| Paths::new(*view, demand, ways)).collect()
    }

    fn worst(&self, paths: &[Paths<'_, 'a>], demand: &Demand, name: &'a str) -> Option<Violation> {
        let rank = |found: &Violation| {
            let severity = demand.bound.offending().iter().position(|action| *action == found.lapse.action);
            (severity.is_none(), found.way != Way::Own, severity)
        };
        let mut worst: Option<Violation> = None;
        for ((view, _), paths) in self.views.iter().zip(paths) {
            let is_bound = match view.project.agent(name) {
                Some(_) => demand.agents.is_some() || self.project.agent(name).is_none_or(|agent| agent.is_enabled()),
                None => starter(view.project) == Some(name),
            };
            let is_wanted = is_bound && !(view.is_converted && worst.is_some());
            let Some(mut found) = is_wanted.then(|| paths.violation(name)).flatten() else { continue };
            let depends = tool_calls(&demand.question).is_some() && view.project.conventions().harnesses.len() > 1;
            found.harness = depends.then_some(view.harness);
            found.is_only_today = view.is_converted;
            found.span = found.span.or(view.project.agent(name).map(|agent| agent.name.span));
            match &mut worst {
                Some(told) if is_alike(told, &found) => told.harness = None,
                Some(told) if rank(told) <= rank(&found) => {}
                _ => worst = Some(found),
            }
        }
        worst
    }

    /// For a rule on commands that holds: a sentence on another way to write one, which runs.
    pub(super) fn other_spelling(&self, demand: &Demand) -> Option<String> {
        let is_on_commands =
            matches!(&*demand.question, Question::Tool { tool, inputs } if **tool == *"bash" && !inputs.is_empty());
        let views =
            self.views.iter().filter(|(view, _)| is_on_commands && demand.bound.is_upper() && !view.is_converted);
        let mut pairs = views.flat_map(|(view, _)| view.project.running().map(move |agent| (view, &agent.name)));
        pairs.find_map(|(view, name)| {
            let lapse = demand.binds(name).then(|| view.lapse(name, &demand.question, Aim::OtherSpelling))??;
            let (Example::Tool { call, rule: _ }, Action::Allow) = (lapse.example, lapse.action) else { return None };
            Some(format!("Patterns see text and not meaning: `{name}` may still run `{}`.", call.input))
        })
    }
}

fn is_alike(one: &Violation, other: &Violation) -> bool {
    let has_same_call = match (&one.lapse.example, &other.lapse.example) {
        (Example::Tool { call, rule: _ }, Example::Tool { call: other, rule: _ }) => call == other,
        _ => true,
    };
    has_same_call && one.lapse.action == other.lapse.action && one.via == other.via
}
