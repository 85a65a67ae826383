//! Confirming a difference with the evaluator, merging those that have one cause, and putting them in words.

use remit_syntax::Span;

use super::{CallExample, Comparison, Difference, Role, Shift, Sides};
use crate::{
    Action,
    tools::{
        block::{Found, Origin, Source},
        compile::Rules,
        evaluate::{Trace, strictness, verdict},
        examples::Attempt,
        explain::{quote, word},
        inventory::supplied_tools,
        profile::Input,
    },
};

/// What decides a lookup.
#[derive(Clone, Copy)]
pub(super) struct Cause<'a> {
    pub source: Source,
    pub found: Option<Found<'a>>,
}

impl Cause<'_> {
    pub(super) fn is_rule(&self) -> bool {
        self.source.origin != Origin::NoRule
    }

    fn words(&self) -> String {
        match (self.source.origin, self.found) {
            (Origin::NoSubject, _) => "pi's rule for a call with no subject".into(),
            (Origin::ToolsGrant, _) => "the `tools` grant".into(),
            (Origin::SkillsGrant, _) => "the `skills` grant".into(),
            (Origin::SubagentsGrant, _) => "the `subagents` grant".into(),
            (Origin::Project, Some(found)) => ["the project's ", &quote(found.key, found.rule)].concat(),
            (Origin::Derived, Some(found)) => ["the derived ", &quote(found.key, found.rule)].concat(),
            (Origin::Default | Origin::Platform, Some(found)) => {
                ["the default ", &quote(found.key, found.rule)].concat()
            }
            (_, Some(found)) => quote(found.key, found.rule),
            (_, None) => "no rule".into(),
        }
    }
}

pub(super) struct Record {
    is_wider: bool,
    causes: Sides<String>,
    span: Option<Span>,
    tools: Vec<String>,
    example: Option<CallExample>,
    /// It concerns a tool that the project does not supply, or a built-in subagent, and is left out beside a plainer one.
    is_remote: bool,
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

impl CallExample {
    fn shows(&self, is_wider: bool) -> bool {
        let (strict, lenient) = if is_wider { (self.before, self.after) } else { (self.after, self.before) };
        strictness(lenient) < strictness(strict) && lenient != Action::Unknown && strict != Action::Unknown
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
        let is_same = before == after && (after != Action::Unknown || role.has_same_guard());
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
            let example = Some(example).filter(|example| example.shows(is_wider));
            self.record(role, tool, role.trace(tool, attempt), is_wider, example);
        }
    }

    fn record(&mut self, role: Role, tool: &str, causes: Sides<Cause>, is_wider: bool, example: Option<CallExample>) {
        let ([_, head], [_, after], [_, cause]) = (self.workspaces, role.rules, causes);
        let profile = after.profile(tool);
        let is_supplied = profile.input == Input::Skill
            || (tool == "doom_loop" && !after.is_pi())
            || after.is_mcp_tool(tool)
            || supplied_tools(&head.project, after).iter().any(|(name, _)| *name == profile.tool);
        let is_remote = !is_supplied || after.is_built_in;
        let (causes, span) = (causes.map(|cause| cause.words()), cause.source.span);
        match self.records.iter_mut().find(|other| other.is_wider == is_wider && other.causes == causes) {
            None => self.records.push(Record { is_wider, causes, span, tools: vec![tool.into()], example, is_remote }),
            Some(other) => {
                if other.example.is_none() && example.is_some() {
                    (other.example, other.is_remote) = (example, is_remote);
                    other.tools = vec![tool.into()];
                } else if !is_remote && example.is_some() && !other.tools.iter().any(|name| name == profile.tool) {
                    other.tools.push(tool.into());
                }
            }
        }
    }

    /// The records in words, the widenings first.
    pub(super) fn differences(&self, own: Role) -> Vec<Difference> {
        let is_plain = |record: &Record| !record.is_remote && record.example.is_some();
        let mut differences = Vec::new();
        for is_wider in [true, false] {
            let records = self.records.iter().filter(|record| record.is_wider == is_wider);
            let has_plain = records.clone().any(is_plain);
            for record in records.filter(|record| !has_plain || !record.is_remote) {
                differences.push(self.difference(record, own));
            }
        }
        differences
    }

    fn difference(&self, record: &Record, own: Role) -> Difference {
        let ([_, head], [old, new]) = (self.workspaces, &record.causes);
        let tool = record.tools.first().map_or("", String::as_str);
        let mut message = match &record.example {
            Some(example) if old == new => {
                format!("{} goes from {} to {}, by {new}.", example.words(), word(example.before), word(example.after))
            }
            Some(example) => {
                format!(
                    "{} goes from {} ({old}) to {} ({new}).",
                    example.words(),
                    word(example.before),
                    word(example.after)
                )
            }
            None => {
                let way = if record.is_wider { "leniently" } else { "strictly" };
                format!(
                    "Some `{tool}` calls may be judged more {way}, by {new} in place of {old}. No such call was found."
                )
            }
        };
        if let [_, others @ ..] = record.tools.as_slice()
            && !others.is_empty()
        {
            message += &format!(" The same goes for `{}`.", others.join("`, `"));
        }
        if record.is_remote && record.example.as_ref().is_none_or(|example| example.subagent.is_none()) {
            message += " The project supplies no such tool, but an extension or a server could.";
        }
        // `decide` gives no verdict for an agent whose rules Kortix drops, so no example would replay.
        let obstacle = own.rules.iter().rev().find_map(|rules| rules.obstacle.as_ref());
        if let Some(obstacle) = obstacle {
            message += &[" ", obstacle.reason()].concat();
        }
        Difference {
            shift: match record.example {
                _ if !record.is_wider => Shift::Narrower,
                Some(_) => Shift::Wider,
                None => Shift::Unknown,
            },
            tools: record.tools.clone(),
            message,
            location: record.span.map(|span| head.project.locate(span)),
            example: record.example.clone().filter(|_| obstacle.is_none()),
        }
    }
}

impl CallExample {
    fn words(&self) -> String {
        let part = |lead: &str, text: Option<&str>| {
            text.filter(|text| !text.is_empty()).map(|text| [lead, "`", text, "`"].concat()).unwrap_or_default()
        };
        let caller = match &self.subagent {
            Some(_) => part(", called by the subagent ", self.subagent.as_deref()),
            None => part(", called as a subagent of ", self.parent.as_deref()),
        };
        let (input, directory) = (part(" with ", Some(&self.input)), part(" in ", self.directory.as_deref()));
        format!("`{}`{input}{directory}{caller}{}", self.tool, if caller.is_empty() { "" } else { "," })
    }
}
