//! What today's Kortix would refuse in a project that is valid by the version that it declares.

use remit_syntax::{Node, Span};

use crate::{
    AgentEntry, Documents, Finding, Format, GrantKind, Mode, Name, Severity, builtin,
    checks::skill_file::SKILL_NAME,
    codes::{INVALID_VALUE, RETIRED_NAME},
    schema::{AGENT_BLOCK, INVALID_CONNECTOR_RULE, SKIPPED_CONNECTOR_RULE, UNKNOWN_TOOL},
    suggest::Names,
};

pub struct Objection {
    pub path: String,
    pub span: Span,
    /// Empty if another finding at that place says why.
    pub why: String,
}

impl Documents {
    /// `findings` are those of [`Documents::findings`].
    pub fn refused_today(&self, findings: &[Finding]) -> Vec<Objection> {
        let mut refused = Vec::new();
        if !self.format().is_inline() {
            predict_conversion(self, findings, &mut refused);
            return refused;
        }
        let is_error = |finding: &&Finding| finding.severity == Severity::Error;
        let known: Names = findings.iter().filter(is_error).map(|error| error.path.as_str()).collect();
        for error in self.as_current().manifest_findings().iter().filter(is_error) {
            if !known.contains(error.path.as_str()) {
                refused.push(Objection { path: error.path.clone(), span: error.span, why: error.message.clone() });
            }
        }
        refused
    }
}

/// The converter was read at one early revision, so this names only what it is known to refuse.
fn predict_conversion(project: &Documents, findings: &[Finding], refused: &mut Vec<Objection>) {
    let mut refuse = |path: String, span, why: &str| refused.push(Objection { path, span, why: why.into() });
    for finding in findings.iter().filter(|finding| becomes_an_error(finding)) {
        refuse(finding.path.clone(), finding.span, "");
    }
    let mut files = Names::new();
    for agent in project.agents() {
        check_agent(project, agent, &mut refuse);
        // Agents that share a file share its faults.
        let is_first = agent.file.as_deref().is_none_or(|file| files.insert(file));
        if let Some(span) = is_first.then(|| unconvertible_task_rule(project, agent)).flatten() {
            refuse(agent.field_path("permission.task"), span, "It is not the name of a declared subagent.");
        }
    }
    if project.format() == Format::V1 && !project.agents().is_empty() {
        let is_undeclared =
            |agent: &&Node| agent.trimmed().is_some_and(|name| name != "default" && project.agent(name).is_none());
        for (at, trigger) in project.manifest().root.items_of("triggers").iter().enumerate() {
            if let Some(agent) = trigger.get("agent").filter(is_undeclared) {
                refuse(format!("triggers[{at}].agent"), agent.span, "It is not declared.");
            }
        }
    }
}

fn becomes_an_error(finding: &Finding) -> bool {
    let path = &finding.path;
    match finding.code {
        _ if finding.severity == Severity::Error => false,
        UNKNOWN_TOOL | SKILL_NAME | SKIPPED_CONNECTOR_RULE => true,
        INVALID_CONNECTOR_RULE => !path.contains(".policy_sets."),
        INVALID_VALUE => finding.is_within("policy"),
        RETIRED_NAME => finding.is_within("agents"),
        _ => finding.is_within("connectors") && (path.ends_with(".credential") || path.ends_with(".agent_scope")),
    }
}

fn check_agent(project: &Documents, agent: &AgentEntry, refuse: &mut dyn FnMut(String, Span, &str)) {
    let (format, path) = (project.format(), |key: &str| format!("{}.{key}", agent.path));
    if builtin::RESERVED_AGENT_NAMES.contains(&&*agent.name) {
        let path = if format == Format::V1 { path("name") } else { agent.path.to_string() };
        refuse(path, agent.name_span, "The name is kept for the built-in agent.");
    }
    // Version 1's checker ignores `file`, but its server reads it.
    for entry in agent.block.entries().iter().filter(|entry| &*entry.key != "file") {
        if AGENT_BLOCK.key(&entry.key, format).is_none()
            && !AGENT_BLOCK.offered(Format::Current).any(|key| key.name == &*entry.key)
        {
            refuse(path(&entry.key), entry.key_span, "It is not a key of an agent.");
        }
    }
    let is_disabled = agent.fields().and_then(|fields| fields.get("disable")?.as_bool()) == Some(true);
    if project.default_agent() == Some(&agent.name) && (is_disabled || agent.mode() == Some(Mode::Subagent)) {
        refuse(
            "default_agent".into(),
            agent.name_span,
            "The default agent's file disables it, or makes it a subagent.",
        );
    }
    for skill in agent.grant_value(GrantKind::Skills).into_iter().flat_map(Name::all_in) {
        if skill.text.starts_with("kortix-") && !builtin::is_managed_skill(skill.text, Format::V3) {
            refuse(path("skills"), skill.span, "It is not one of Kortix's skills.");
        }
    }
}

/// A `task` map becomes a list of subagents, so without an open `*` it can only let declared ones through.
fn unconvertible_task_rule(project: &Documents, agent: &AgentEntry) -> Option<Span> {
    let rules = agent.fields()?.get("permission")?.get("task")?;
    let is_open = |action: &Node| matches!(action.as_str(), Some("allow" | "ask"));
    let is_subagent = |name: &str| project.agent(name).is_some_and(|other| other.mode() != Some(Mode::Primary));
    let stray = rules.entries().iter().find(|rule| is_open(&rule.value) && !is_subagent(&rule.key))?;
    (!rules.get("*").is_some_and(is_open)).then_some(stray.key_span)
}
