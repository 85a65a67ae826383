//! One agent under advice, and the ways to try a call and to report.

use std::rc::Rc;

use remit_manifest::{AgentEntry, Code, Documents, Finding, Severity};
use remit_model::{Agent, Project, ToolKey, ToolRules};
use remit_policy::{
    Action,
    tools::{
        Call,
        block::{Key, Origin, Rule},
        compile::Rules,
        evaluate::{strictness, verdict},
        profile::OUTSIDE,
    },
};
use remit_proof::{
    examples::{attempts, subject_kind},
    search::Budget,
    subjects::Kind,
};
use remit_syntax::{Node, Span, TextEdit};

/// Past this many findings for one agent, the rest would not be read.
pub(super) const MOST_FINDINGS: usize = 100;
/// Rules that agents share are compiled again for each of them. Past this much text in all, the advice is left out.
pub(super) const MOST_BYTES_REREAD: usize = 2 << 20;

pub(super) struct Advisor<'a> {
    pub documents: &'a Documents,
    pub project: &'a Project,
    pub entry: &'a AgentEntry,
    pub agent: &'a Agent,
    /// On pi.
    pub rules: &'a Rules,
    pub permission: Option<&'a Node>,
    pub budget: Budget,
    pub findings: Vec<Finding>,
}

/// A restriction that fails is a risk. A permission that fails only gets in the way.
pub(super) fn severity_of_failed(action: Action) -> Severity {
    if action == Action::Allow { Severity::Hint } else { Severity::Risk }
}

/// What happens to a call, to follow it in a sentence.
pub(super) fn outcome(action: Action) -> &'static str {
    match action {
        Action::Allow => "runs",
        Action::Ask => "asks",
        Action::Deny | Action::Unknown => "is denied",
    }
}

impl<'a> Advisor<'a> {
    pub(super) fn is_full(&self) -> bool {
        self.findings.len() >= MOST_FINDINGS
    }

    pub(super) fn decide(&self, tool: &str, input: &str) -> Action {
        verdict(self.rules, None, &Call::new(tool, input), None)
    }

    /// A key that the author wrote, and that is in force.
    pub(super) fn key(&self, name: &str) -> Option<&'a Key> {
        self.rules.list.keys.iter().find(|key| key.name.text() == name && key.source.origin == Origin::Agent)
    }

    /// The keys of its `permission`, whether or not they are in force.
    pub(super) fn written_keys(&self) -> &'a [Rc<ToolKey>] {
        if let Ok(ToolRules::Keys(keys)) = &self.agent.behavior.rules { keys } else { &[] }
    }

    /// The tool whose calls a key governs, and what its patterns meet.
    pub(super) fn tool_of(&self, key: &'a Key) -> (&'a str, Kind) {
        let tool = match key.name.text() {
            OUTSIDE => return ("read", Kind::Folder),
            _ if !key.name.is_literal() => "bash",
            name => name,
        };
        (tool, subject_kind(self.rules, self.rules.profile(tool)).unwrap_or(Kind::Name))
    }

    /// The input of a call with this subject under this key, and its verdict.
    pub(super) fn try_subject(&self, key: &'a Key, subject: &str) -> Option<(String, Action)> {
        let (tool, kind) = self.tool_of(key);
        let input = attempts(self.rules.profile(tool), kind, subject, "notes.txt").into_iter().next()?.input;
        let action = self.decide(tool, &input);
        Some((input, action))
    }

    /// The same, if the verdict is more lenient than the rule's.
    pub(super) fn slips_past(&self, key: &'a Key, rule: &Rule, subject: &str) -> Option<(String, Action)> {
        self.try_subject(key, subject).filter(|(_, action)| strictness(*action) < strictness(rule.action))
    }

    pub(super) fn add(
        &mut self,
        severity: Severity,
        code: Code,
        path: String,
        span: Option<Span>,
        message: String,
    ) -> &mut Finding {
        self.findings.push_mut(Finding::new(severity, code, path, span.unwrap_or(self.entry.name_span), message))
    }

    /// A finding at a key of `permission`, or at one of its patterns.
    pub(super) fn add_at(
        &mut self,
        severity: Severity,
        code: Code,
        key: &Key,
        rule: Option<&Rule>,
        message: String,
    ) -> &mut Finding {
        let mut field = ["permission.", key.name.text()].concat();
        if let Some(rule) = rule.filter(|_| key.is_map) {
            field.extend([".", rule.pattern.text()]);
        }
        self.add(
            severity,
            code,
            self.entry.field_path(&field),
            rule.map_or(key.source, |rule| rule.source).span,
            message,
        )
    }

    /// A finding at one of the agent's grants.
    pub(super) fn add_at_grant(
        &mut self,
        severity: Severity,
        code: Code,
        grant: &str,
        message: String,
    ) -> &mut Finding {
        let span = self.entry.block.entry(grant).map(|entry| entry.key_span);
        self.add(severity, code, [&self.entry.path, ".", grant].concat(), span, message)
    }

    /// Sets an action below `permission`.
    pub(super) fn set(&self, path: &[&str], action: Action) -> Option<TextEdit> {
        self.documents.fixer().set(self.permission?, path, &Node::string(action.word()))
    }

    pub(super) fn rewrite_pattern(&self, key: &Key, rule: &Rule, pattern: &str) -> Option<TextEdit> {
        self.documents.fixer().rename(self.permission?.get(key.name.text())?, rule.pattern.text(), pattern)
    }
}
