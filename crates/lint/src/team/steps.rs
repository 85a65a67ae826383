//! The one edit that does most against a violation. Whether it is enough is for the prover to say.

use remit_manifest::{AgentEntry, Documents};
use remit_model::{
    ACTION_ONLY, Action, GrantKind, Permission, Span, Workspace,
    team::{Bound, Demand, Holding, Question},
};
use remit_policy::{
    authority::{Authority, Ceiling},
    pattern::Pattern,
    tools::{AgentTools, ToolOptions, profile::Input},
};
use remit_proof::{
    search::{Budget, Query},
    team::{Example, Violation, Way, subject_patterns},
};
use remit_syntax::{Entry, Map, Node, TextEdit};

use crate::grant_edits::{add_to_grant, is_shared, spelling};

/// What it does, starting in lower case, and the edit.
type Step = (String, TextEdit);

struct Steps<'a> {
    workspace: &'a Workspace,
    documents: &'a Documents,
    entry: &'a AgentEntry,
    bound: Bound,
    /// The verdict to write.
    action: Action,
}

pub(super) fn next(workspace: &Workspace, demand: &Demand, violation: &Violation, action: Action) -> Option<Step> {
    let (documents, bound) = (workspace.documents(), demand.bound);
    let entry = documents.agent(&violation.agent).filter(|entry| !is_shared(documents, &entry.block, &[]))?;
    let (steps, project) = (Steps { workspace, documents, entry, bound, action }, workspace.project());
    let registers = project.conventions().registers;
    match (violation.way, &violation.lapse.example, &*demand.question) {
        (Way::Reach(permission), ..) => steps.revoke(
            GrantKind::Permissions,
            Authority::new(project, &entry.name, Ceiling::Default).entry_for(permission)?,
        ),
        (Way::Subagent, ..) if registers => steps.regrant(GrantKind::Subagents, violation.via.first()?),
        (Way::Subagent, ..) => steps.deny_subagent(violation.via.first()?),
        (Way::Own, Example::Name(name), Question::Holds(Holding::Permission, _)) if !bound.is_upper() => {
            steps.regrant(GrantKind::Permissions, &spelling(entry, Permission::spelled(name)?))
        }
        (Way::Own, Example::Name(_), Question::Holds(Holding::Permission, _)) => {
            steps.revoke(GrantKind::Permissions, violation.lapse.span?)
        }
        (Way::Own, Example::Name(name), Question::Holds(Holding::Secret, _)) => steps.regrant(GrantKind::Secrets, name),
        (Way::Own, Example::Name(name), _) => steps.regrant(GrantKind::Apps, name),
        (Way::Own, Example::Tool { call, rule: _ }, _)
            if call.tool == "skill" && entry.grant_value(GrantKind::Skills).is_some() =>
        {
            steps.regrant(GrantKind::Skills, &call.input)
        }
        (Way::Own, Example::Tool { call, rule }, Question::Tool { tool: _, inputs } | Question::Holds(_, inputs)) => {
            let options = ToolOptions { harness: violation.harness.unwrap_or_default(), ..ToolOptions::default() };
            let (key, input) = AgentTools::of(project, &entry.name, &options).governing(&call.tool);
            let patterns = subject_patterns(inputs, input);
            let deciding = rule.as_ref().map(|[key, pattern]| (&**key, &**pattern));
            match ACTION_ONLY.contains(&key) || input == Input::Ignored || inputs.is_empty() {
                true => steps.restrict_tool(key, deciding),
                false => steps.restrict_inputs(key, &patterns, deciding),
            }
        }
        (Way::Own, Example::Connector(_), Question::Connector { slug, tool }) => match (tool, bound) {
            (None, Bound::AtMost(Action::Deny)) | (_, Bound::AtLeast(_)) => steps.regrant(GrantKind::Connectors, slug),
            _ => steps.add_policy(slug, tool.as_deref().unwrap_or("*")),
        },
        (Way::Own, ..) => None,
    }
}

impl Steps<'_> {
    /// Takes a name out of a grant or, for `at_least`, adds it.
    fn regrant(&self, kind: GrantKind, name: &str) -> Option<Step> {
        let listed = self.workspace.project().agent(&self.entry.name)?.grant(kind).entry(kind, name);
        match (self.bound.is_upper(), listed) {
            (true, listed) => self.revoke(kind, listed?.span),
            (false, None) => Some((format!("grant `{name}`"), add_to_grant(self.documents, self.entry, kind, name)?)),
            (false, Some(_)) => None,
        }
    }

    fn revoke(&self, kind: GrantKind, item: Span) -> Option<Step> {
        let (key, list) = (kind.key(self.entry.format), self.entry.grant_value(kind)?);
        let name = list.items().iter().find(|other| other.span == item)?.trimmed()?;
        let edit = self
            .documents
            .fixer()
            .remove_item(list, item)
            .filter(|_| !is_shared(self.documents, &self.entry.block, &[key]))?;
        Some((format!("remove `{name}` from `{key}`"), edit))
    }

    /// Sets an action below `permission`. A bare action on the way becomes the `*` of a map.
    fn set(&self, path: &[&str], action: Action) -> Option<TextEdit> {
        let (fields, path) = (self.entry.fields()?, [&["permission"], path].concat());
        let mut written = path.iter().scan(fields, |node, key| {
            *node = node.get(key)?;
            Some(*node)
        });
        let (word, fixer) = (Node::string(action.word()), self.documents.fixer());
        if is_shared(self.documents, fields, &path) {
            return None;
        }
        match written.by_ref().take(path.len() - 1).enumerate().find_map(|(at, node)| Some((at, node.as_str()?))) {
            Some((at, bare)) => {
                let (above, below) = path.split_at_checked(at + 1)?;
                let (key, rest) = below.split_first()?;
                let inner = rest.iter().rev().fold(word, |inner, key| Node::pair(key, inner));
                let map: Map = [Entry::made("*", Node::string(bare)), Entry::made(key, inner)].into_iter().collect();
                fixer.set(fields, above, &Node::map(map))
            }
            None => fixer.set(fields, &path, &word),
        }
    }

    fn written(&self, key: &str) -> Option<&Node> {
        self.entry.fields()?.get("permission")?.get(key)
    }

    fn rule(&self, path: &[&str], action: Action) -> Option<Step> {
        let title = match path {
            [key, pattern] => format!("write `\"{pattern}\": {}` under `permission.{key}`", action.word()),
            _ => format!("write `{}: {}` under `permission`", path.first()?, action.word()),
        };
        Some((title, self.set(path, action)?))
    }

    /// On OpenCode a `task` key of any kind lets an agent start others while it is a subagent, so none is begun.
    fn deny_subagent(&self, name: &str) -> Option<Step> {
        match self.written("task") {
            Some(_) => self.rule(&["task", name], Action::Deny),
            None => self.rule(&["task"], Action::Deny),
        }
    }

    fn restrict_tool(&self, key: &str, deciding: Option<(&str, &str)>) -> Option<Step> {
        match deciding.filter(|(own, _)| *own == key && self.written(key).is_some_and(Node::is_map)) {
            Some((_, pattern)) if self.bound == Bound::AtMost(Action::Ask) => self.rule(&[key, pattern], self.action),
            _ => self.rule(&[key], self.action),
        }
    }

    fn restrict_inputs(&self, key: &str, patterns: &[Pattern], deciding: Option<(&str, &str)>) -> Option<Step> {
        let deciding =
            deciding.filter(|(own, pattern)| *own == key && *pattern != "*").map(|(_, pattern)| Pattern::of(pattern));
        let is_within = |rule: &&Pattern| {
            let beyond = Query { required: vec![rule], forbidden: patterns.iter().collect(), shape: None };
            beyond.find(&mut Budget(100_000)) == Ok(None)
        };
        let offends = |word: &str| self.bound.offending().iter().any(|action| action.word() == word);
        let is_missing = |pattern: &&Pattern| {
            self.written(key).and_then(|rules| rules.get(pattern.text())?.as_str()).is_none_or(offends)
        };
        // Where it outranks the rule's own patterns, only a change to it helps.
        let outranks =
            |rule: &&Pattern| patterns.iter().any(|pattern| pattern.may_overlap(rule) && pattern.rank(rule).is_lt());
        let changed = deciding.as_ref().filter(|rule| is_within(rule) || outranks(rule));
        self.rule(&[key, changed.or_else(|| patterns.iter().find(is_missing))?.text()], self.action)
    }

    fn add_policy(&self, slug: &str, glob: &str) -> Option<Step> {
        let span = self.workspace.project().declarations().connectors.named(slug)?.slug.span;
        let connector =
            self.documents.manifest().root.items_of("connectors").iter().find(|entry| entry.span == span)?;
        let action = if self.action == Action::Ask { "require_approval" } else { "block" };
        let rule: Map = [Entry::made("match", Node::string(glob)), Entry::made("action", Node::string(action))]
            .into_iter()
            .collect();
        let edit = self.documents.fixer().append_at(connector, &["policies"], Node::map(rule))?;
        Some((format!("add `{action}` for `{glob}` to the rules of `{slug}`, for every agent"), edit))
    }
}
