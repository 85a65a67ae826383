//! Differences that show only in calls made as a subagent.

use std::rc::Rc;

use remit_model::Harness;
use remit_policy::{
    Action,
    pattern::Pattern,
    tools::{
        Call,
        compile::{BUILT_IN_SUBAGENTS, Rules, Setup},
        evaluate::verdict,
        inventory::is_offered,
        profile::{Input, OUTSIDE},
    },
};

use super::{
    comparison::{Comparison, Role},
    lanes::{ANY_FILE, Lane, Rung, ladder},
};
use crate::{
    Sides,
    examples::{Attempt, checks_outside},
    search::{Query, Spent},
    subjects::{Kind, Subjects},
};

fn may_start(parent: &Rules, child: &str) -> bool {
    verdict(parent, None, &Call::new("task", child), None) != Action::Deny
}

impl Comparison<'_> {
    pub(super) fn compare_subagents(&mut self, own: Role) -> Result<(), Spent> {
        let ([_, head], [_, after]) = (self.projects, own.rules);
        let as_subagent = Setup { is_subagent: true, ..after.setup.clone() };
        if !after.is_pi() {
            // A parent binds nothing there, so the agent stands in for any.
            let [old, new] = self.rules(self.agent, &as_subagent);
            for tool in ["task", "todowrite"].into_iter().filter(|_| !own.is_unchanged()) {
                self.compare_tool(Role { rules: [&old, &new], parent: Some(own.rules) }, tool)?;
            }
            for name in BUILT_IN_SUBAGENTS.into_iter().filter(|name| may_start(after, name)) {
                let [old, new] = self.rules([name; 2], &as_subagent);
                if old.is_built_in && new.is_built_in {
                    self.compare_role(Role { rules: [&old, &new], parent: Some(own.rules) })?;
                }
            }
            return Ok(());
        }
        let is_child = head.agent(self.agent[1]).is_some_and(|agent| is_offered(head, agent, Harness::Pi));
        if !is_child || after.conventions.has_newer_pi || own.is_unchanged() {
            return Ok(());
        }
        let [old, new] = self.rules(self.agent, &as_subagent);
        let mut seen: Vec<Rc<Rules>> = Vec::new();
        let [_, own_name] = self.agent;
        for agent in head.agents().filter(|agent| agent.is_enabled() && *agent.name != *own_name) {
            let [old_parent, new_parent] = self.rules([&agent.name; 2], &after.setup);
            // An agent that cannot be read on one side is a change of its own.
            let is_readable = old_parent.obstacle.is_none() && new_parent.obstacle.is_none();
            let is_repeat = |other: &Rc<Rules>| Role { rules: [other, &new_parent], parent: None }.is_unchanged();
            if is_readable && may_start(&new_parent, self.agent[1]) && !seen.iter().any(is_repeat) {
                self.compare_role(Role { rules: [&old, &new], parent: Some([&old_parent, &new_parent]) })?;
                seen.push(new_parent);
            }
        }
        Ok(())
    }

    /// The subjects of `query` gain or lose an `allow`, which matters in any call that the parent asks about.
    pub(super) fn compare_under_parent(
        &mut self,
        role: Role,
        lane: Lane,
        rungs: Sides<Rung>,
        query: &Query,
        subjects: &[String],
    ) -> Result<(), Spent> {
        let (Some([_, parent]), [_, new]) = (role.parent, rungs) else { return Ok(()) };
        let (profile, star, outside) = (lane.profile, Pattern::star(), Pattern::of("..*"));
        let own_names = if lane.subjects.kind == Kind::Folder { [OUTSIDE; 2] } else { profile.names };
        let asks = |names| ladder(parent, profile, names, &star).iter().any(|rung| rung.action == Action::Ask);
        let (mut tried, mut is_possible) = (lane.attempts(subjects, ANY_FILE), false);
        let parents = ladder(parent, profile, own_names, &star);
        for (at, _) in parents.iter().enumerate().filter(|(_, rung)| rung.action == Action::Ask) {
            // One allowed command lifts the `ask` on every other in its line.
            let alone = Query::default().won_by(&parents, at);
            for (query, is_joint) in [(query.clone().won_by(&parents, at), true), (alone, false)] {
                if !is_joint && profile.input != Input::Shell {
                    continue;
                }
                let Some(found) = lane.subjects.find(&query, &mut self.budget)? else { continue };
                let asked = self.wordings(lane, &query, &found);
                is_possible = true;
                match subjects.first().filter(|_| !is_joint) {
                    Some(own) => tried.extend(asked.iter().map(|other| Attempt::new(&[own, "; ", other].concat()))),
                    None => tried.extend(lane.attempts(&asked, ANY_FILE)),
                }
            }
        }
        // An outside path makes two lookups, and an `allow` from either lifts an `ask` from the other.
        if lane.subjects.kind == Kind::Folder {
            is_possible |= asks(profile.names);
        } else if checks_outside(parent, profile) && asks([OUTSIDE; 2]) {
            let mut query = query.clone();
            query.required.push(&outside);
            if let Some(found) = Subjects::new(Kind::PiPath).find(&query, &mut self.budget)? {
                tried
                    .extend(lane.attempts(&self.wordings(lane, &query, &found.replacen("..", "../etc/", 1)), ANY_FILE));
                is_possible = true;
            }
        }
        if is_possible {
            self.settle(role, profile.tool, rungs.map(|rung| rung.cause), new.cause.is_rule(), &tried);
        }
        Ok(())
    }
}
