//! Proves rules on each harness and reading that a project can run under.

use std::cell::Cell;

use remit_model::{
    Action, BUILT_IN_AGENT, Harness, Names, Project, Span,
    team::{Demand, Flaw, Question, TeamRule},
};
use remit_policy::authority::Ceiling;

use super::{
    flaws::Flaws,
    indirect::{Paths, Shared},
    lapse::{Example, Lapse, Violation, Way},
    own::{Aim, View, tool_calls},
};

/// Kortix's name for the agent of a project that declares none.
const UNNAMED: &str = "default";
/// The most steps for all the rules of one check.
const MOST_STEPS: usize = 400_000_000;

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
    views: Vec<(View<'a>, Shared<'a>)>,
    /// Everything that a session can run as, in any view.
    sessions: Vec<&'a str>,
    steps_left: Cell<usize>,
    too_large: Option<&'static str>,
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
            |(project, harness, is_converted)| (View { project, harness, is_converted, ceiling_of }, Shared::default());
        let views: Vec<(View, Shared)> = all.filter(|(_, harness, _)| is_chosen(harness)).map(view).collect();
        let (mut sessions, mut seen) = (Vec::new(), Names::new());
        for project in [Some(project), project.today()].into_iter().flatten() {
            let names = project.agents().map(|agent| &*agent.name).chain(starter(project));
            sessions.extend(names.filter(|name| seen.insert(name)));
        }
        Self { project, views, sessions, steps_left: Cell::new(MOST_STEPS), too_large: project.too_many_shared_rules() }
    }

    pub fn prove(&self, rule: &TeamRule) -> Outcome {
        match &rule.demand {
            Ok(demand) => self.meet(demand, rule.name.span),
            Err(flaw) => Outcome { flaws: vec![flaw.clone()], ..Outcome::default() },
        }
    }

    /// `place` is the demand's.
    pub(super) fn meet(&self, demand: &Demand, place: Span) -> Outcome {
        if self.project.unreadable().is_some() {
            return Outcome::default();
        }
        if let Some(reason) = self.too_large {
            return Outcome { flaws: vec![Flaw::at(place, reason)], ..Outcome::default() };
        }
        let Flaws { found: flaws, slips, mut notes, .. } = Flaws::of(self.project, demand, &self.sessions);
        if !flaws.is_empty() {
            return Outcome { flaws, ..Outcome::default() };
        }
        let paths = self.paths(demand);
        let bound = self.sessions.iter().take_while(|_| !self.is_spent()).filter(|name| demand.binds(name));
        let violations: Vec<Violation> = bound.filter_map(|name| self.worst(&paths, demand, name)).collect();
        if self.is_spent() {
            let flaw = Flaw::at(place, "The rules and the agents are together more than Remit proves in one check.");
            return Outcome { flaws: vec![flaw], ..Outcome::default() };
        }
        if violations.is_empty() && !slips.is_empty() {
            return Outcome { flaws: slips, ..Outcome::default() };
        }
        if tool_calls(&demand.question).is_some() {
            let lists_none = self.project.running().any(|agent| agent.lists_no_tools() && demand.binds(&agent.name));
            let unconfirmed = lists_none.then_some("`tools: []` is taken to mean `none`, which is unconfirmed.");
            notes.extend(self.project.conventions().rules_doubt.into_iter().chain(unconfirmed).map(String::from));
        }
        Outcome { flaws, violations, notes }
    }

    fn is_spent(&self) -> bool {
        self.steps_left.get() == 0
    }

    /// How one agent breaks a rule that has no flaw.
    pub fn violation(&self, demand: &Demand, agent: &str) -> Option<Violation> {
        let found = self.worst(&self.paths(demand), demand, self.sessions.iter().find(|name| **name == agent)?);
        found.or_else(|| self.is_spent().then(|| Violation::own(agent, Lapse::too_intricate())))
    }

    fn paths<'s>(&'s self, demand: &'s Demand) -> Vec<Paths<'s, 'a>> {
        self.views.iter().map(|(view, shared)| Paths::new(*view, demand, shared, &self.steps_left)).collect()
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
        (is_on_commands && demand.bound.is_upper()).then_some(())?;
        // A note must not use up what later rules need.
        let steps_left = Cell::new(MOST_STEPS / 100);
        let views = self.views.iter().filter(|(view, _)| !view.is_converted);
        let mut pairs = views.flat_map(|pair| self.project.running().map(move |agent| (pair, &agent.name)));
        pairs.find_map(|((view, shared), name)| {
            let lapse = demand
                .binds(name)
                .then(|| Paths::new(*view, demand, shared, &steps_left).lapse(name, Aim::OtherSpelling))??;
            let (Example::Tool { call, rule: _ }, Action::Allow) = (lapse.example, lapse.action) else { return None };
            Some(format!("A pattern only matches text: `{name}` may still run `{}`.", call.input))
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
