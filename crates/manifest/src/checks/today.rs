//! One hint that sums up what today's Kortix, which has one format, would do with a file that declares a version.

use remit_syntax::{Node, Span};

use super::{delivery::UNDELIVERED_FILE, skill_file::SKILL_NAME, walk::IGNORED_KEY};
use crate::{Agent, Code, Finding, Format, GrantKind, Mode, Name, Project, Severity, builtin, schema::UNKNOWN_TOOL};

const VERSIONED_FORMAT: Code = Code("versioned-format");

/// How many places of each kind the hint lists.
const MOST_PLACES: usize = 8;

/// Places that today's Kortix would object to, and why.
type Objections = Vec<(Span, String)>;

pub(super) fn sum_up(project: &Project, findings: &mut Vec<Finding>) {
    let format = project.format();
    let version = project.manifest().root.get("kortix_version");
    let is_valid = |version: &&Node| matches!(version.as_integer(), Some(1.0 | 2.0 | 3.0));
    let Some(version) = version.filter(is_valid).filter(|_| format != Format::Current) else { return };
    let (mut refused, mut warned) = (Objections::new(), Objections::new());
    let message = match format {
        Format::V3 => {
            compare_with_current(project, findings, &mut refused, &mut warned);
            "Today's Kortix has one format, with no `kortix_version`. It warns about this line, and judges the file by that format."
        }
        Format::V2 => {
            predict_conversion(project, findings, &mut refused);
            "Today's Kortix warns about version 2 and converts it in memory. An agent with no `skills` then has none, and \
             OpenCode's plugins and settings are dropped."
        }
        _ => {
            predict_conversion(project, findings, &mut refused);
            "Today's Kortix warns about version 1 and converts it in memory. An agent with no `kortix_permissions` or \
             `connectors` then gets all of them, and `channels` is dropped."
        }
    };
    let mut hint =
        Finding::new(Severity::Hint, VERSIONED_FORMAT, "kortix_version".into(), version.span, message.into());
    for (objections, verb) in [(refused, "refuse"), (warned, "warn about")] {
        if !objections.is_empty() {
            hint.add(&format!(
                "It would {verb} {} more {}.",
                objections.len(),
                if objections.len() == 1 { "thing" } else { "things" }
            ));
        }
        hint.related.extend(
            objections
                .into_iter()
                .take(MOST_PLACES)
                .map(|(span, why)| (span, format!("Today's Kortix would {verb} this. {why}"))),
        );
    }
    findings.push(hint);
}

fn compare_with_current(
    project: &Project,
    findings: &mut Vec<Finding>,
    refused: &mut Objections,
    warned: &mut Objections,
) {
    warned.extend(
        findings
            .extract_if(.., |finding| finding.code == UNDELIVERED_FILE)
            .map(|finding| (finding.span, finding.message)),
    );
    let paths = |least| {
        findings.iter().filter(|finding| finding.severity <= least).map(|finding| finding.path.as_str()).collect()
    };
    let (errors, warnings): (crate::suggest::Names, crate::suggest::Names) =
        (paths(Severity::Error), paths(Severity::Warning));
    for finding in project.findings_as_current() {
        match finding.severity {
            Severity::Error if !errors.contains(finding.path.as_str()) => {
                refused.push((finding.span, finding.message.clone()))
            }
            Severity::Warning if !warnings.contains(finding.path.as_str()) => {
                warned.push((finding.span, finding.message.clone()))
            }
            _ => {}
        }
    }
}

/// The converter was read at one early revision, so this names only what it is known to refuse.
fn predict_conversion(project: &Project, findings: &[Finding], refused: &mut Objections) {
    for finding in findings.iter().filter(|finding| finding.severity != Severity::Error) {
        let is_in_agent = finding.is_within("agents") && (finding.code == IGNORED_KEY || finding.code == UNKNOWN_TOOL);
        let is_in_rules =
            (finding.is_within("policies") || finding.is_within("policy")) && finding.message.contains("Kortix");
        let is_only_v1 =
            project.format() == Format::V1 && finding.severity == Severity::Warning && is_refused_after_v1(finding);
        if is_in_agent || is_in_rules || is_only_v1 || finding.code == SKILL_NAME {
            refused.push((finding.span, String::new()));
        }
    }
    for agent in project.agents() {
        let mut refuse = |span, why: &str| refused.push((span, why.into()));
        if builtin::RESERVED_AGENT_NAMES.contains(&&*agent.name) {
            refuse(agent.name_span, "The name is kept for the built-in agent.");
        }
        let is_disabled = agent.fields().and_then(|fields| fields.get("disable")?.as_bool()) == Some(true);
        if project.default_agent() == Some(&agent.name) && (is_disabled || agent.mode() == Some(Mode::Subagent)) {
            refuse(agent.name_span, "The default agent's file disables it, or makes it a subagent.");
        }
        for skill in agent.grant_value(GrantKind::Skills).into_iter().flat_map(Name::all_in) {
            if skill.text.starts_with("kortix-") && !builtin::is_managed_skill(skill.text, Format::V3) {
                refuse(skill.span, "It is not a managed skill.");
            }
        }
        if let Some(span) = unconvertible_task_rule(project, agent) {
            refuse(span, "It is not the name of a declared agent.");
        }
    }
    for trigger in project.manifest().root.items_of("triggers").iter().filter(|_| project.format() == Format::V1) {
        let is_undeclared =
            |agent: &&Node| agent.trimmed().is_some_and(|name| name != "default" && project.agent(name).is_none());
        refused.extend(
            trigger
                .get("agent")
                .filter(|_| !project.agents().is_empty())
                .filter(is_undeclared)
                .map(|agent| (agent.span, "It is not declared.".into())),
        );
    }
}

fn is_refused_after_v1(finding: &Finding) -> bool {
    finding.code == super::RETIRED_NAME
        || finding.path.ends_with(".credential")
        || finding.path.ends_with(".agent_scope")
}

/// A `task` map becomes a list of subagents, so without an open `*` it can only let declared ones through.
fn unconvertible_task_rule(project: &Project, agent: &Agent) -> Option<Span> {
    let rules = agent.fields()?.get("permission")?.get("task")?;
    let is_open = |action: &Node| matches!(action.as_str(), Some("allow" | "ask"));
    let stray = rules.entries().iter().find(|rule| is_open(&rule.value) && project.agent(&rule.key).is_none())?;
    (!rules.get("*").is_some_and(is_open)).then_some(stray.key_span)
}
