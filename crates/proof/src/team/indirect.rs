//! One rule on one harness: what an agent does itself, through a subagent, or through an agent that it puts to work.

use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
};

use remit_model::{
    Action, Harness, Name, Names,
    team::{Bound, Demand},
};
use remit_policy::{
    authority::reach::{Unattended, may_reach_unattended, unattended},
    tools::{
        Call,
        compile::{BUILT_IN_SUBAGENTS, Rules},
        evaluate::{Trace, verdict},
        inventory::is_offered,
    },
};

use super::{
    calls::Calls,
    lapse::{Lapse, Violation, Way, clearest},
    own::{Aim, BUDGET, View, tool_calls},
};
use crate::search::Budget;

/// What one agent costs a rule besides its search, and what it costs to ask whether it can start another.
const STEPS_PER_AGENT: usize = 1000;
const STEPS_PER_START: usize = 20;

/// What every rule shares in one view.
#[derive(Default)]
pub(super) struct Shared<'a> {
    /// The agents that may have a way to others, and then the ways.
    reaching: OnceCell<Names<'a>>,
    ways: OnceCell<Option<Vec<Unattended<'a>>>>,
    unread: OnceCell<Vec<Name>>,
}

pub(super) struct Paths<'a, 'p> {
    view: View<'p>,
    demand: &'a Demand,
    shared: &'a Shared<'p>,
    /// Each subagent that breaks the bound, or starts one that does, with its rules.
    subagents: OnceCell<Vec<(Violation, Rc<Rules>)>>,
    /// For all rules together. Once it is spent, nothing that is found here counts.
    steps_left: &'a Cell<usize>,
}

fn may_start(parent: &Rules, child: &str) -> bool {
    let is_other = *parent.agent != *child && parent.obstacle.is_none();
    is_other && verdict(parent, None, &Call::new("task", child), None) != Action::Deny
}

/// The violation of an agent that starts this one.
fn started(parent: &Rules, child: &Violation) -> Violation {
    let mut trace = Trace::default();
    verdict(parent, None, &Call::new("task", &child.agent), Some(&mut trace));
    let unreadable = child.span.filter(|_| !child.lapse.is_shown());
    child.behind(&parent.agent, Way::Subagent, unreadable.or(trace.steps.first().and_then(|step| step.source.span)))
}

impl<'a, 'p> Paths<'a, 'p> {
    pub(super) fn new(view: View<'p>, demand: &'a Demand, shared: &'a Shared<'p>, steps_left: &'a Cell<usize>) -> Self {
        Self { view, demand, shared, subagents: OnceCell::new(), steps_left }
    }

    fn spend(&self, steps: usize) -> Option<()> {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
        (self.steps_left.get() > 0).then_some(())
    }

    /// The agents whose tool rules on this harness are not all in the model.
    fn unread(&self) -> &'a [Name] {
        let View { project, harness, .. } = self.view;
        match harness == Harness::OpenCode
            && tool_calls(&self.demand.question).is_some()
            && !project.conventions().registers
        {
            true => self.shared.unread.get_or_init(|| project.unread_opencode_agents()),
            false => &[],
        }
    }

    pub(super) fn violation(&self, agent: &'p str) -> Option<Violation> {
        let in_session = self.in_session(agent);
        let reaches = std::iter::once_with(|| self.demand.is_indirect.then(|| self.through_reach(agent)).flatten());
        clearest(&mut in_session.into_iter().chain(reaches.flatten()))
    }

    pub(super) fn lapse(&self, agent: &str, aim: Aim) -> Option<Lapse> {
        self.spend(STEPS_PER_AGENT + self.unread().len())?;
        if let Some(name) = self.unread().iter().find(|name| ***name == *agent) {
            let reason = "OpenCode has rules for it that Remit does not read. Declare it in the manifest, with its rules in its own file.";
            return Some(Lapse::unknown(reason, Some(name.span)));
        }
        let (lapse, steps) = self.view.lapse(agent, &self.demand.question, aim);
        self.spend(steps).and(lapse)
    }

    fn in_session(&self, agent: &str) -> Option<Violation> {
        match self.lapse(agent, Aim::Own(self.demand.bound)) {
            Some(lapse) => Some(Violation::own(agent, lapse)),
            None if self.demand.is_indirect => self.through_subagent(agent),
            None => None,
        }
    }

    /// A subagent has its caller's grants, so only its tool rules can give it more.
    fn through_subagent(&self, agent: &str) -> Option<Violation> {
        let (tool, inputs) = tool_calls(&self.demand.question)?;
        self.view.project.agent(agent).filter(|agent| agent.is_running())?;
        let (parent, bound) = (self.view.rules(agent, false), self.demand.bound);
        let is_bound_by_parent = parent.is_pi() && tool != "skill";
        // On pi a subagent gets no further than its parent, except that the older one lifts an `ask`.
        let can_lift = || {
            bound == Bound::AtMost(Action::Ask)
                && !parent.conventions.has_newer_pi
                && self.lapse(agent, Aim::Own(Bound::AtMost(Action::Deny))).is_some()
        };
        if parent.closure(parent.profile("task")).is_some() || (is_bound_by_parent && !can_lift()) {
            return None;
        }
        let children = self.subagents.get_or_init(|| self.offending_subagents());
        self.spend(STEPS_PER_START * children.len())?;
        clearest(&mut children.iter().filter(|(child, _)| may_start(&parent, &child.agent)).filter_map(
            |(child, rules)| {
                if !is_bound_by_parent || !child.lapse.is_shown() {
                    return Some(started(&parent, child));
                }
                self.spend(STEPS_PER_AGENT)?;
                let mut budget = Budget(BUDGET);
                let lapse = Calls { rules, parent: Some(&parent), tool, inputs, bound }.lapse(&mut budget);
                let found = started(&parent, &Violation::own(&child.agent, self.spend(BUDGET - budget.0).and(lapse)?));
                Some(Violation { span: found.lapse.span.or(found.span), ..found })
            },
        ))
    }

    fn offending_subagents(&self) -> Vec<(Violation, Rc<Rules>)> {
        let View { project, harness, .. } = self.view;
        let declared = project.agents().filter(|agent| is_offered(project, agent, harness)).map(|agent| &*agent.name);
        let built_in = BUILT_IN_SUBAGENTS
            .into_iter()
            .filter(|name| !project.conventions().registers && project.agent(name).is_none());
        let mut rest: Vec<(Option<Lapse>, Rc<Rules>)> = Vec::new();
        let (unread, mut seen) = (self.unread().iter().map(|name| &**name), Names::new());
        for name in declared.chain(built_in.map(|name| name as &str)).chain(unread).filter(|name| seen.insert(name)) {
            rest.push((self.lapse(name, Aim::AsSubagent(self.demand.bound)), self.view.rules(name, true)));
        }
        let mut found: Vec<(Violation, Rc<Rules>)> = Vec::new();
        for is_shown in [true, false] {
            let mut at = found.len();
            rest.retain_mut(|(lapse, rules)| {
                let own = lapse.take_if(|lapse| lapse.is_shown() == is_shown);
                own.map(|lapse| found.push((Violation::own(&rules.agent, lapse), rules.clone()))).is_none()
            });
            while let Some((child, _)) = self.spend(STEPS_PER_START * rest.len()).and(found.get(at).cloned()) {
                rest.retain(|(_, rules)| {
                    may_start(rules, &child.agent)
                        .then(|| found.push((started(rules, &child), rules.clone())))
                        .is_none()
                });
                at += 1;
            }
        }
        found
    }

    fn through_reach(&self, agent: &'p str) -> Option<Violation> {
        let View { project, harness, ceiling_of, .. } = self.view;
        let may_reach = |name: &&'p str| may_reach_unattended(&self.view.authority(name));
        self.shared
            .reaching
            .get_or_init(|| project.running().map(|agent| &*agent.name).filter(may_reach).collect())
            .get(agent)?;
        let authority = self.view.authority(agent);
        let Some(ways) = self.shared.ways.get_or_init(|| unattended(project, harness, ceiling_of)) else {
            let reason =
                "It may be able to put other agents to work, which Remit follows only among 128 agents or fewer.";
            return Some(Violation::own(agent, Lapse::unknown(reason, None)));
        };
        // Each agent that it gets to, with the place of the one before and the permission that leads on from there.
        let (mut reached, mut seen, mut at) = (vec![(agent, 0, "")], Names::from([agent]), 0);
        let all = project.running().count();
        while let Some((from, ..)) = reached.get(at).copied().filter(|_| reached.len() < all) {
            for way in ways.iter().filter(|way| way.from == from) {
                reached.extend(way.to.iter().filter(|name| seen.insert(name)).map(|name| (*name, at, way.permission)));
            }
            at += 1;
        }
        clearest(&mut reached.iter().enumerate().skip(1).filter_map(|(mut at, (name, ..))| {
            let mut violation = self.in_session(name)?;
            while let Some(&(_, before, permission)) = reached.get(at).filter(|_| at > 0) {
                violation =
                    violation.behind(reached.get(before)?.0, Way::Reach(permission), authority.entry_for(permission));
                at = before;
            }
            Some(violation)
        }))
    }
}
