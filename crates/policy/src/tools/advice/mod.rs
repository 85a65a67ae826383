//! Advice on rules that do not do what they seem to.
//!
//! Invariants: it judges by pi, the default harness, and says so where it speaks of OpenCode; a call that it shows has
//! been through the evaluator; the work for an agent is bounded by the number of its rules.

mod gaps;
mod keys;
mod opencode;
mod ranking;
mod spelling;

use remit_manifest::{Agent, Behavior, Code, Finding, Format, ManifestState, Project, Severity, names};
use remit_syntax::{Map, Node, Span, TextEdit};

use super::{
    Call,
    block::{Key, Origin, Rule},
    compile::{Rules, Setup, permission_of},
    evaluate::{strictness, verdict},
    examples::attempts,
    profile::OUTSIDE,
    subjects::Kind,
};
use crate::{Action, Workspace, pattern::Budget};

/// Steps of search for each agent, and for each of its patterns. Past them the remaining overlaps go unreported.
const BUDGET: (usize, usize) = (20_000, 1000);
/// Past this many findings for one agent, the rest would not be read.
const MOST_FINDINGS: usize = 100;
/// Rules that agents share are compiled again for each of them. Past this much text in all, the advice is left out.
const MOST_BYTES_REREAD: usize = 2 << 20;

pub(crate) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let project = &workspace.project;
    if let Some(agent) = lone_agent(project) {
        findings.append(&mut advise_agent(project, &agent));
    }
    if matches!(project.manifest().state, ManifestState::Unparsable | ManifestState::TooLarge) {
        return;
    }
    let (start, mut bytes_read) = (findings.len(), 0);
    for agent in project.agents().iter().filter(|agent| agent.format != Format::V1) {
        if agent.block.has("file") {
            if bytes_read > MOST_BYTES_REREAD {
                continue;
            }
            bytes_read += agent.fields().map_or(0, |fields| fields.span.end() - fields.span.start());
        }
        let earlier = findings.len();
        workspace.tools.advise(project, agent, findings, advise_agent);
        // Agents that share a file share its faults.
        if agent.block.has("file") {
            for finding in findings.split_off(earlier) {
                let is_same = |other: &Finding| other.span == finding.span && other.message == finding.message;
                if !findings.iter().skip(start).rev().take(MOST_FINDINGS).any(is_same) {
                    findings.push(finding);
                }
            }
        }
    }
    findings.extend(opencode::unread_by_pi(project));
}

/// An agent file that is checked alone, as that of a version 2 agent with no grants.
fn lone_agent(project: &Project) -> Option<Agent> {
    let file = project.lone_markdown_file()?;
    let name = names::last_segment(&file.path);
    let fields = &file.markdown()?.fields;
    (fields.error.is_none() && name != "SKILL.md").then(|| Agent {
        name: name.into(),
        name_span: fields.root.span,
        path: String::new(),
        block: Node::map(Map::default()),
        format: Format::V2,
        file: Some(file.path.clone()),
        behavior: Behavior::Frontmatter { file: file.id, fields: fields.root.clone(), has_bom: false },
    })
}

struct Advisor<'a> {
    project: &'a Project,
    agent: &'a Agent,
    /// On pi.
    rules: &'a Rules,
    permission: Option<&'a Node>,
    budget: Budget,
    findings: Vec<Finding>,
}

fn advise_agent(project: &Project, agent: &Agent) -> Vec<Finding> {
    let permission = permission_of(agent);
    let has_tool_list = agent.block.get("tools").is_some_and(|tools| tools.as_str().is_none());
    if agent.fields().is_none() || (permission.is_none() && !has_tool_list) {
        return Vec::new();
    }
    let rules = &Rules::compile(project, &agent.name, Some(agent), Setup { is_rough: true, ..Setup::default() });
    if rules.obstacle.is_some() {
        return Vec::new();
    }
    let patterns: usize = rules.list.keys.iter().map(|key| key.rules.len()).sum();
    let budget = Budget(BUDGET.0 + BUDGET.1 * patterns);
    let mut advisor = Advisor { project, agent, rules, permission, budget, findings: Vec::new() };
    advisor.check_keys();
    for key in rules.list.keys.iter().filter(|key| key.is_map && key.source.origin == Origin::Agent) {
        advisor.check_spelling(key);
        advisor.check_ranking(key);
    }
    advisor.check_gaps();
    advisor.check_opencode();
    advisor.findings.truncate(MOST_FINDINGS);
    advisor.findings
}

/// A restriction that fails is a risk. A permission that fails only gets in the way.
fn severity_of_failed(action: Action) -> Severity {
    if action == Action::Allow { Severity::Hint } else { Severity::Risk }
}

/// What happens to a call, to follow it in a sentence.
fn outcome(action: Action) -> &'static str {
    match action {
        Action::Allow => "runs",
        Action::Ask => "asks",
        Action::Deny | Action::Unknown => "is denied",
    }
}

impl<'a> Advisor<'a> {
    fn is_full(&self) -> bool {
        self.findings.len() >= MOST_FINDINGS
    }

    fn decide(&self, tool: &str, input: &str) -> Action {
        verdict(self.rules, None, &Call::new(tool, input), None)
    }

    /// A key that the author wrote, and that is in force.
    fn key(&self, name: &str) -> Option<&'a Key> {
        self.rules.list.keys.iter().find(|key| key.name.text() == name && key.source.origin == Origin::Agent)
    }

    /// The tool whose calls a key governs, and what its patterns meet.
    fn tool_of(&self, key: &'a Key) -> (&'a str, Kind) {
        let tool = match key.name.text() {
            OUTSIDE => return ("read", Kind::Folder),
            _ if !key.name.is_literal() => "bash",
            name => name,
        };
        (tool, self.rules.subject_kind(self.rules.profile(tool)).unwrap_or(Kind::Name))
    }

    /// The input of a call with this subject under this key, and its verdict.
    fn try_subject(&self, key: &'a Key, subject: &str) -> Option<(String, Action)> {
        let (tool, kind) = self.tool_of(key);
        let input = attempts(self.rules.profile(tool), kind, subject, "notes.txt").into_iter().next()?.input;
        let action = self.decide(tool, &input);
        Some((input, action))
    }

    /// The same, if the verdict is more lenient than the rule's.
    fn slips_past(&self, key: &'a Key, rule: &Rule, subject: &str) -> Option<(String, Action)> {
        self.try_subject(key, subject).filter(|(_, action)| strictness(*action) < strictness(rule.action))
    }

    fn add(
        &mut self,
        severity: Severity,
        code: Code,
        path: String,
        span: Option<Span>,
        message: String,
    ) -> &mut Finding {
        self.findings.push_mut(Finding::new(severity, code, path, span.unwrap_or(self.agent.name_span), message))
    }

    /// A finding at a key of `permission`, or at one of its patterns.
    fn add_at(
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
            self.agent.field_path(&field),
            rule.map_or(key.source, |rule| rule.source).span,
            message,
        )
    }

    /// A finding at one of the agent's grants.
    fn add_at_grant(&mut self, severity: Severity, code: Code, grant: &str, message: String) -> &mut Finding {
        let span = self.agent.block.entry(grant).map(|entry| entry.key_span);
        self.add(severity, code, [&self.agent.path, ".", grant].concat(), span, message)
    }

    /// Sets an action below `permission`.
    fn set(&self, path: &[&str], action: Action) -> Option<TextEdit> {
        self.project.fixer().set(self.permission?, path, &Node::string(super::explain::word(action)))
    }

    fn rewrite_pattern(&self, key: &Key, rule: &Rule, pattern: &str) -> Option<TextEdit> {
        self.project.fixer().rename(self.permission?.get(key.name.text())?, rule.pattern.text(), pattern)
    }
}
