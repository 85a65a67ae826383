//! One tool's lookups on both sides: which pairs of rules can win the same subject with different actions.

use remit_model::{MANAGED_SKILLS, last_segment};
use remit_policy::{
    Action,
    pattern::Pattern,
    tools::{
        block::{Found, Names, Origin},
        compile::Rules,
        evaluate::strictness,
        profile::{Input, OUTSIDE, Profile},
    },
};

use super::{
    comparison::{Comparison, Role},
    difference::HARMFUL,
    record::Cause,
};
use crate::{
    Sides,
    examples::{Attempt, attempts, checks_outside, subject_kind, subjectless_input},
    search::{ANY, Query, Spent},
    subjects::{Kind, Subjects},
};

pub(super) const ANY_FILE: &str = "notes.txt";

/// A pattern, and what a lookup gives if it is the first to match.
#[derive(Clone, Copy)]
pub(crate) struct Rung<'a> {
    pub pattern: &'a Pattern,
    pub action: Action,
    pub cause: Cause<'a>,
}

/// One lookup of one tool.
#[derive(Clone, Copy)]
pub(super) struct Lane<'a> {
    pub profile: Profile<'a>,
    pub subjects: &'a Subjects,
}

/// A lookup's rules in the order in which they are tried. The last matches everything.
pub(crate) fn ladder<'a>(rules: &'a Rules, profile: Profile, names: Names, star: &'a Pattern) -> Vec<Rung<'a>> {
    if let Some(closed) = rules.closure(profile) {
        return vec![Rung {
            pattern: star,
            action: Action::Deny,
            cause: Cause { source: closed.source, found: closed.found },
        }];
    }
    let rung = |found: Found<'a>| {
        let action =
            if profile.input == Input::Skill && found.action == Action::Ask { Action::Allow } else { found.action };
        Rung { pattern: &found.rule.pattern, action, cause: Cause { source: found.rule.source, found: Some(found) } }
    };
    let mut rungs: Vec<Rung> = rules.list.reachable(names).into_iter().map(rung).collect();
    if rungs.last().is_none_or(|last| !last.pattern.is_star()) {
        let cause = Cause { source: Origin::NoRule.unwritten(), found: None };
        rungs.push(Rung { pattern: star, action: Action::Allow, cause });
    }
    rungs
}

impl<'a> Query<'a> {
    /// Narrows it to the subjects that this rung of a ladder wins.
    pub(crate) fn won_by(mut self, ladder: &[Rung<'a>], at: usize) -> Self {
        self.required.extend(ladder.get(at).map(|rung| rung.pattern));
        self.forbidden.extend(ladder.iter().take(at).map(|rung| rung.pattern));
        self
    }
}

impl Rung<'_> {
    fn acts_as(&self, other: &Self) -> bool {
        self.pattern == other.pattern && self.action == other.action && self.cause.is_rule() == other.cause.is_rule()
    }
}

/// On pi a subagent's `allow` lifts its parent's `ask`, and having no rule does not.
fn lifts_differently([old, new]: Sides<Rung>) -> bool {
    old.action == Action::Allow && new.action == Action::Allow && old.cause.is_rule() != new.cause.is_rule()
}

impl Comparison<'_> {
    pub(super) fn compare_role(&mut self, role: Role) -> Result<(), Spent> {
        if !role.is_unchanged() {
            for tool in self.tool_names(role)? {
                self.compare_tool(role, &tool)?;
            }
        }
        Ok(())
    }

    pub(super) fn compare_tool(&mut self, role: Role, tool: &str) -> Result<(), Spent> {
        let [before, after] = role.rules;
        let (old, profile) = (before.profile(tool), after.profile(tool));
        self.budget.spend(before.list.keys.len() + after.list.keys.len())?;
        if let Some(names) = self.existing_names(role, tool) {
            self.budget.spend(names.len())?;
            names.into_iter().for_each(|name| self.compare_call(role, tool, &Attempt::new(name)));
            return Ok(());
        }
        let star = Pattern::star();
        // The first call that shows a difference is its example, and most tools are called without a path.
        let (subjectless, is_usual) =
            (subjectless_input(after, profile), profile.input == Input::Path && profile.tool != "memory");
        if let Some(input) = subjectless.filter(|_| is_usual) {
            self.compare_call(role, tool, &Attempt::new(input));
        }
        // Only a change of format changes what a tool's input is, and then only for tools that one side lacks.
        if let Some(kind) = subject_kind(after, profile) {
            let ladders = [ladder(before, old, old.names, &star), ladder(after, profile, profile.names, &star)];
            self.compare_ladders(role, profile, kind, &ladders)?;
        }
        let is_open = |rules: &Rules, profile: Profile| rules.closure(profile).is_none();
        if checks_outside(after, profile) && is_open(before, old) && is_open(after, profile) {
            let ladders = role.rules.map(|rules| ladder(rules, profile, [OUTSIDE; 2], &star));
            self.compare_ladders(role, profile, Kind::Folder, &ladders)?;
        }
        if let Some(input) = subjectless.filter(|_| !is_usual) {
            self.compare_call(role, tool, &Attempt::new(input));
        }
        Ok(())
    }

    fn compare_ladders(
        &mut self,
        role: Role,
        profile: Profile,
        kind: Kind,
        ladders: &Sides<Vec<Rung>>,
    ) -> Result<(), Spent> {
        let [old, new] = ladders;
        self.budget.spend(old.len() + new.len())?;
        // A subject that is won in a shared start is won alike, and so is one that reaches a shared end on both sides.
        let start = old.iter().zip(new).take_while(|(old, new)| old.acts_as(new)).count();
        if start == old.len().max(new.len()) {
            return Ok(());
        }
        let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old.acts_as(new)).count();
        let subjects = Subjects::new(kind);
        let lane = Lane { profile, subjects: &subjects };
        for (old_at, old_rung) in old.iter().enumerate().skip(start) {
            let reach = if old_at + end < old.len() { new.len() } else { new.len() - end };
            self.budget.spend(reach.saturating_sub(start))?;
            for (new_at, new_rung) in new.iter().enumerate().take(reach).skip(start) {
                let rungs = [*old_rung, *new_rung];
                let differs = match role.parent {
                    Some(_) if role.rules.iter().all(|rules| rules.is_pi()) => lifts_differently(rungs),
                    _ => old_rung.action != new_rung.action,
                };
                if differs && old_rung.pattern.may_overlap(new_rung.pattern) {
                    let query = Query::default().won_by(old, old_at).won_by(new, new_at);
                    self.compare_rungs(role, lane, rungs, &query)?;
                }
            }
        }
        Ok(())
    }

    fn compare_rungs(&mut self, role: Role, lane: Lane, rungs: Sides<Rung>, query: &Query) -> Result<(), Spent> {
        let Some(found) = lane.subjects.find(query, &mut self.budget)? else { return Ok(()) };
        let subjects = self.wordings(lane, query, &found);
        let [old, new] = rungs;
        if strictness(new.action) < strictness(old.action) || (old.action == new.action && new.cause.is_rule()) {
            self.add_won_region(role, lane, rungs, query)?;
        }
        if old.action == new.action {
            return self.compare_under_parent(role, lane, rungs, query, &subjects);
        }
        let is_wider = strictness(new.action) < strictness(old.action);
        let mut tried = lane.attempts(&subjects, ANY_FILE);
        if lane.subjects.kind == Kind::Folder && lane.profile.input != Input::Shell {
            let [before, after] = role.rules;
            let (lenient, bar) = if is_wider { (after, old.action) } else { (before, new.action) };
            let Some(paths) = self.unmasked_paths(lenient, lane.profile, bar)? else { return Ok(()) };
            for path in paths {
                tried.extend(lane.attempts(&subjects, last_segment(&path)));
                tried.push(Attempt::new(&path));
            }
        }
        self.settle(role, lane.profile.tool, rungs.map(|rung| rung.cause), is_wider, &tried);
        Ok(())
    }

    /// Subjects that answer the query, the most natural first.
    pub(super) fn wordings(&self, lane: Lane, query: &Query, found: &str) -> Vec<String> {
        let mut wordings =
            if lane.subjects.kind == Kind::Folder { Vec::new() } else { self.real_names(lane.profile, query) };
        wordings.extend(lane.subjects.wordings(found));
        wordings.dedup();
        wordings.retain(|text| query.holds_for(text));
        wordings
    }

    /// The project's own names, or harmful commands, that answer the query.
    fn real_names(&self, profile: Profile, query: &Query) -> Vec<String> {
        const MOST: usize = 50;
        let [_, head] = self.projects;
        let mut names: Vec<&str> = Vec::new();
        if profile.tool == "skill" {
            names.extend(head.declarations().skills.iter().take(MOST).map(|skill| &*skill.name));
            names.extend_from_slice(MANAGED_SKILLS);
        } else if profile.names.contains(&"task") {
            names.extend(head.agents().take(MOST).map(|agent| &*agent.name).filter(|name| *name != self.agent[1]));
            names.push("general");
        } else if profile.input == Input::Shell {
            names.extend(HARMFUL.iter().map(String::as_str));
        }
        names.into_iter().filter(|name| query.holds_for(name)).take(MOST).map(String::from).collect()
    }

    /// Outside paths that the tool's own rules treat more leniently than `bar`, so that a change to the outside check
    /// shows. Nothing is a proof that there are none.
    fn unmasked_paths(&mut self, rules: &Rules, profile: Profile, bar: Action) -> Result<Option<Vec<String>>, Spent> {
        let Some(kind) = subject_kind(rules, profile) else { return Ok(Some(Vec::new())) };
        let (star, subjects) = (Pattern::star(), Subjects::new(kind));
        let outside = Pattern::of(if kind == Kind::Name { "*" } else { "..*" });
        let (rungs, mut paths) = (ladder(rules, profile, profile.names, &star), None);
        for (at, _) in rungs.iter().enumerate().filter(|(_, rung)| strictness(rung.action) < strictness(bar)) {
            let query = Query { required: vec![&outside], ..Query::default() }.won_by(&rungs, at);
            if let Some(found) = subjects.find(&query, &mut self.budget)? {
                let paths: &mut Vec<String> = paths.get_or_insert_default();
                paths.push(found.replace(ANY, "x").replacen("...", "../x.", 1));
            }
        }
        Ok(paths)
    }
}

impl Lane<'_> {
    /// Each subject's plainest call, and only then the contrived ones.
    pub(super) fn attempts(self, subjects: &[String], file: &str) -> Vec<Attempt> {
        let (mut plain, mut contrived) = (Vec::new(), Vec::new());
        for subject in subjects {
            let mut attempts = attempts(self.profile, self.subjects.kind, subject, file).into_iter();
            plain.extend(attempts.next());
            contrived.extend(attempts);
        }
        plain.append(&mut contrived);
        plain
    }
}
