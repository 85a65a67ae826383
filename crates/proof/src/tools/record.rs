//! Confirming a difference with the evaluator, and merging those that have one cause.

use remit_model::Span;
use remit_policy::{
    Action,
    tools::{
        block::{Found, Origin, Source},
        compile::Rules,
        evaluate::{Trace, verdict},
        explain::quote,
        inventory::supplied_tools,
        profile::Input,
    },
};

use super::{
    comparison::{Comparison, Role},
    difference::{CallExample, CauseId, Difference, Moved},
};
use crate::{Sides, examples::Attempt};

/// What decides a lookup.
#[derive(Clone, Copy)]
pub(crate) struct Cause<'a> {
    pub source: Source,
    pub found: Option<Found<'a>>,
}

impl Cause<'_> {
    pub(crate) fn is_rule(&self) -> bool {
        self.source.origin != Origin::NoRule
    }

    /// Whether these rules have it too.
    fn is_in(&self, rules: &Rules) -> bool {
        let Some(Found { key, rule, action: _ }) = self.found else { return self.source.origin != Origin::ToolsGrant };
        let mut same_keys = rules.list.keys.iter().filter(|other| other.name == key.name);
        same_keys.any(|other| other.rules.iter().any(|other| other.acts_as(rule)))
    }

    /// Where the head has the same key and pattern with another action. A derived rule stands for the one it comes from.
    fn successor(&self, [before, rules]: Sides<&Rules>) -> Option<Span> {
        let Found { key, rule, action: _ } = self.found?;
        let mut written = before.list.keys.iter().filter(|key| key.source.origin != Origin::Derived);
        let (key, rule) = match self.source.origin {
            Origin::Derived => written
                .find_map(|key| Some((key, key.rules.iter().find(|other| other.source.span == rule.source.span)?)))?,
            _ => (key, rule),
        };
        let same_keys =
            rules.list.keys.iter().filter(|other| other.name == key.name && other.source.origin == key.source.origin);
        same_keys
            .flat_map(|other| &other.rules)
            .find(|other| other.pattern == rule.pattern && other.action != rule.action)?
            .source
            .span
    }

    fn words(&self) -> String {
        match (self.source.origin, self.found) {
            (Origin::NoSubject, _) => "pi's rule for a call with no input".into(),
            (Origin::ToolsGrant, _) => "its `tools`".into(),
            (Origin::SkillsGrant, _) => "its `skills`".into(),
            (Origin::SubagentsGrant, _) => "its `subagents`".into(),
            (Origin::Project, Some(found)) => ["the project's ", &quote(found.key, found.rule)].concat(),
            (Origin::Derived, Some(found)) => ["the implied ", &quote(found.key, found.rule)].concat(),
            (Origin::Default | Origin::Platform, Some(found)) => {
                ["the default ", &quote(found.key, found.rule)].concat()
            }
            (_, Some(found)) => quote(found.key, found.rule),
            (_, None) => "no rule".into(),
        }
    }
}

impl<'a> Role<'a> {
    fn parents(self) -> Sides<Option<&'a Rules>> {
        self.parent.map_or([None; 2], |parents| parents.map(Some))
    }

    fn example(self, tool: &str, attempt: &Attempt) -> CallExample {
        let ([old, new], [old_parent, parent]) = (self.rules, self.parents());
        let call = attempt.call(tool);
        CallExample {
            tool: tool.into(),
            input: attempt.input.clone(),
            before: verdict(old, old_parent, &call, None),
            after: verdict(new, parent, &call, None),
            directory: attempt.directory.clone(),
            parent: parent.map(|parent| String::from(&*parent.agent)),
            subagent: new.is_built_in.then(|| String::from(&*new.agent)),
        }
    }

    /// What decides a call on each side.
    fn trace(self, tool: &str, attempt: &Attempt) -> Sides<Cause<'a>> {
        let ([old, new], [old_parent, parent]) = (self.rules, self.parents());
        [(old, old_parent), (new, parent)].map(|(rules, parent)| {
            let mut trace = Trace::default();
            let action = verdict(rules, parent, &attempt.call(tool), Some(&mut trace));
            let own = trace.steps.iter().filter(|step| std::ptr::eq(step.rules, rules));
            let step = own.clone().find(|step| step.action == action).or(own.clone().next());
            step.map_or(Cause { source: Origin::NoRule.unwritten(), found: None }, |step| Cause {
                source: step.source,
                found: step.found,
            })
        })
    }
}

impl Comparison<'_> {
    /// Records a difference between two lookups, with a call that shows it if any of those tried does.
    pub(super) fn settle(&mut self, role: Role, tool: &str, causes: Sides<Cause>, is_wider: bool, tried: &[Attempt]) {
        let words = causes.map(|cause| cause.words());
        let mut example = None;
        for attempt in tried {
            let candidate = role.example(tool, attempt);
            if candidate.shows(is_wider) {
                // A call can differ for another reason than this one, and then serves only if no other does.
                let is_apt = role.trace(tool, attempt).map(|cause| cause.words()) == words;
                if is_apt || example.is_none() {
                    example = Some(candidate);
                }
                if is_apt {
                    break;
                }
            }
        }
        self.record(role, tool, causes, is_wider, example);
    }

    /// Compares the one call that stands for all those without a subject.
    pub(super) fn compare_call(&mut self, role: Role, tool: &str, attempt: &Attempt) {
        let example = role.example(tool, attempt);
        let (before, after) = (example.before, example.after);
        let is_same = before == after && (after != Action::Unknown || role.has_no_looser_guard());
        // Under a parent on pi, anything else is the agent's own difference or its parent's.
        let is_elsewhere = || {
            let alone = Role { parent: None, ..role }.example(tool, attempt);
            role.parent.is_some() && role.rules.iter().all(|rules| rules.is_pi()) && {
                let [old, new] = role.trace(tool, attempt);
                alone.before != alone.after || old.is_rule() == new.is_rule()
            }
        };
        if !is_same && !is_elsewhere() {
            let is_wider =
                after != Action::Deny && before != Action::Allow && (before, after) != (Action::Ask, Action::Deny);
            if is_wider {
                self.add_region(role, tool, [before, after], &[]);
            }
            let example = Some(example).filter(|example| example.shows(is_wider));
            self.record(role, tool, role.trace(tool, attempt), is_wider, example);
        }
    }

    fn record(&mut self, role: Role, tool: &str, causes: Sides<Cause>, is_wider: bool, example: Option<CallExample>) {
        let ([_, head], [before, after], [old, new]) = (self.projects, role.rules, causes);
        if self.is_moot(role, tool, example.as_ref().map_or("", |call| &call.input), is_wider) {
            return;
        }
        let profile = after.profile(tool);
        let is_supplied = profile.input == Input::Skill
            || (tool == "doom_loop" && !after.is_pi())
            || tool == "task"
            || after.is_mcp_tool(tool)
            || supplied_tools(head, after).iter().any(|(name, _)| *name == profile.tool);
        let rules = causes.map(|cause| cause.words());
        let (come, gone) = (new.source.span.map(CauseId::New), old.source.span.map(CauseId::Gone));
        // Where a grant lists names, the entry that comes or goes is part of one change to it.
        let grant = [(new.source, after, CauseId::New as fn(_) -> _), (old.source, before, CauseId::Gone)]
            .into_iter()
            .find_map(|(source, rules, id)| {
                let is_grant = matches!(source.origin, Origin::SkillsGrant | Origin::SubagentsGrant);
                let key = rules.list.keys.iter().find(|key| is_grant && key.source.origin == source.origin)?;
                Some(id(key.source.span?))
            });
        let cause = if new.is_in(before) || come.is_none() {
            old.successor(role.rules).map(CauseId::New).or(gone).or(come)
        } else {
            come
        };
        let moved = Moved {
            is_wider,
            cause: grant.or(cause).unwrap_or_else(|| CauseId::Unwritten(rules.clone())),
            others: Vec::new(),
            tools: vec![profile.tool.into()],
            example,
            is_remote: !is_supplied || after.is_built_in,
            obstacle: None,
            span: new.source.span,
            rules,
        };
        match self.moved.iter_mut().find(|other| other.is_wider == is_wider && other.cause == moved.cause) {
            Some(other) => other.merge(moved),
            None => self.moved.push(moved),
        }
    }

    /// What was recorded, the widenings first.
    pub(super) fn differences(&mut self, own: Role) -> Vec<Difference> {
        let obstacle =
            own.rules.iter().rev().find_map(|rules| rules.obstacle.as_ref()).map(|obstacle| obstacle.reason());
        let (wider, narrower): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.moved).into_iter().partition(|moved| moved.is_wider);
        let told = |moved| Difference::Moved(Moved { obstacle: obstacle.map(String::from), ..moved });
        wider.into_iter().chain(narrower).map(told).collect()
    }
}
