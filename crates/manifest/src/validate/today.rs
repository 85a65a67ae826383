//! One hint that sums up what today's Kortix, which has one format, would do with a file that declares a version.

use remit_syntax::{Node, Span};

use crate::{
    AgentEntry, Code, Documents, Finding, Format, GrantKind, Mode, Name, Part, Severity, builtin,
    checks::{delivery::UNDELIVERED_FILE, skill_file::SKILL_NAME},
    codes::{INVALID_VALUE, RETIRED_NAME},
    schema::{AGENT_BLOCK, INVALID_CONNECTOR_RULE, SKIPPED_CONNECTOR_RULE, UNKNOWN_TOOL},
    suggest::Names,
};

const VERSIONED_FORMAT: Code = Code("versioned-format");

/// How many objections of each kind the message names, and how many the hint points at.
const MOST_NAMED: usize = 3;
const MOST_PLACES: usize = 8;

/// Something that today's Kortix would refuse or warn about.
struct Objection {
    path: String,
    span: Span,
    why: String,
}

impl From<&Finding> for Objection {
    fn from(finding: &Finding) -> Self {
        Self { path: finding.path.clone(), span: finding.span, why: finding.message.clone() }
    }
}

pub(super) fn sum_up(project: &Documents, findings: &mut Vec<Finding>) {
    let is_valid = |version: &&Node| matches!(version.as_integer(), Some(1.0 | 2.0 | 3.0));
    let Some(version) = project.manifest().root.get("kortix_version").filter(is_valid) else { return };
    let (mut refused, mut warned) = (Vec::new(), Vec::new());
    let message = match project.format() {
        Format::V1 => {
            predict_conversion(project, findings, &mut refused);
            "Today's Kortix warns about version 1 and converts it in memory. An agent with no `kortix_permissions`, \
             `connectors` or `skills` then gets all of them, and `channels` is dropped."
        }
        Format::V2 => {
            predict_conversion(project, findings, &mut refused);
            "Today's Kortix warns about version 2 and converts it in memory. An agent with no `skills` then has none, and \
             `permission.skill`, the pi folder, and OpenCode's plugins and settings are dropped."
        }
        _ => {
            compare_with_current(project, findings, &mut refused, &mut warned);
            "Today's Kortix has one format, with no `kortix_version`. It warns about this line, and judges the file by that format."
        }
    };
    let mut hint =
        Finding::new(Severity::Hint, VERSIONED_FORMAT, "kortix_version".into(), version.span, message.into());
    hint.part = Part::section("kortix_version");
    for (objections, verb) in [(refused, "refuse"), (warned, "warn about")] {
        let paths: Names = objections.iter().map(|objection| objection.path.as_str()).collect();
        let named: Vec<&str> = paths.iter().copied().take(MOST_NAMED).collect();
        match paths.len() - named.len() {
            _ if named.is_empty() => continue,
            0 => hint.add(&format!("It would {verb} `{}`.", named.join("`, `"))),
            more => hint.add(&format!("It would {verb} `{}` and {more} more.", named.join("`, `"))),
        };
        for Objection { span, why, .. } in objections.iter().take(MOST_PLACES) {
            hint.see(*span, format!("Today's Kortix would {verb} this. {why}").trim_end());
        }
    }
    findings.push(hint);
}

fn compare_with_current(
    project: &Documents,
    findings: &mut Vec<Finding>,
    refused: &mut Vec<Objection>,
    warned: &mut Vec<Objection>,
) {
    warned.extend(findings.extract_if(.., |finding| finding.code == UNDELIVERED_FILE).map(|finding| (&finding).into()));
    let current = project.as_current();
    for (severity, objections) in [(Severity::Error, refused), (Severity::Warning, warned)] {
        let known: Names = findings
            .iter()
            .filter(|finding| finding.severity <= severity)
            .map(|finding| finding.path.as_str())
            .collect();
        let is_new = |finding: &&Finding| finding.severity == severity && !known.contains(finding.path.as_str());
        objections.extend(current.manifest_findings().iter().filter(is_new).map(Objection::from));
    }
}

/// The converter was read at one early revision, so this names only what it is known to refuse.
fn predict_conversion(project: &Documents, findings: &[Finding], refused: &mut Vec<Objection>) {
    let mut refuse = |path: String, span, why: &str| refused.push(Objection { path, span, why: why.into() });
    for finding in findings.iter().filter(|finding| becomes_an_error(finding)) {
        refuse(finding.path.clone(), finding.span, "");
    }
    for agent in project.agents() {
        check_agent(project, agent, &mut refuse);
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
            refuse(path("skills"), skill.span, "It is not a managed skill.");
        }
    }
    if let Some(span) = unconvertible_task_rule(project, agent) {
        refuse(agent.field_path("permission.task"), span, "It is not the name of a declared subagent.");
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
