//! What becomes of an agent's denies when it starts a subagent: OpenCode drops them, and pi keeps them.
//!
//! This reads two agents at once, so it is worked out anew each time, within a bound.

use remit_manifest::{AgentEntry, Code, Finding, Severity};
use remit_model::{Agent, Grant, GrantKind, Harness, KeyValue, Project, Span, ToolRules, Workspace};
use remit_policy::{
    Action::{self, Allow, Deny},
    pattern::Pattern,
    tools::{AgentTools, ToolOptions, compile::BUILT_IN_SUBAGENTS, inventory::is_offered},
};
use remit_syntax::Node;

/// On OpenCode a subagent has only its own rules. One that the agent is given by name is not reported.
const SUBAGENT_ESCAPES: Code = Code("subagent-escapes");
/// On pi a subagent's call must pass its parent's rules too.
const BOUND_BY_PARENT: Code = Code("bound-by-parent");

/// How many pairs of a parent and a subagent are tried in all, and how many rules of each.
const MOST_PAIRS: usize = 100;
const MOST_RULES: usize = 8;
/// Each pair compiles the OpenCode settings again.
const MOST_SETTINGS_BYTES: usize = 64 << 10;

/// A call that one written rule matches.
struct Sample<'a> {
    tool: &'a str,
    input: String,
    span: Span,
}

/// A call for each of an agent's first rules with this action, for the shell and for files.
fn samples(agent: &Agent, action: Action) -> Vec<Sample<'_>> {
    let Ok(ToolRules::Keys(keys)) = &agent.behavior.rules else { return Vec::new() };
    let mut samples = Vec::new();
    for key in keys.iter().filter(|key| matches!(&*key.name, "bash" | "edit" | "read")) {
        let (open_end, usual): (&[char], _) =
            if &*key.name == "bash" { (&[' ', '*'], "make") } else { (&[], "README.md") };
        let mut add = |pattern: &str, span| {
            let input = match pattern.trim_start_matches(['*', '/']).trim_end_matches(open_end) {
                "" => usual.into(),
                rest => Pattern::of(rest).filled("x"),
            };
            samples.push(Sample { tool: &key.name, input, span });
        };
        match &key.value {
            KeyValue::Bare(own) if *own == action => add("*", key.span),
            KeyValue::Bare(_) => {}
            KeyValue::Patterns(rules) => rules
                .iter()
                .filter(|rule| rule.action == action)
                .take(MOST_RULES)
                .for_each(|rule| add(&rule.pattern, rule.span)),
        }
    }
    samples
}

fn tools(project: &Project, agent: &str, parent: Option<&str>, harness: Harness) -> AgentTools {
    AgentTools::of(project, agent, &ToolOptions { harness, parent: parent.map(String::from), ..ToolOptions::default() })
}

pub(super) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let (project, mut pairs_left) = (workspace.project(), MOST_PAIRS);
    let declared = project.declarations();
    let settings_bytes =
        declared.opencode.as_ref().and_then(|settings| settings.text.as_ref()).map_or(0, |text| text.len());
    // Without any sign of OpenCode, that half would be noise.
    let uses_opencode = (declared.names_opencode || declared.opencode.is_some())
        && project.conventions().harnesses.contains(&Harness::OpenCode)
        && settings_bytes <= MOST_SETTINGS_BYTES;
    for (entry, parent) in workspace.documents().agents().iter().zip(project.agents()).take(MOST_PAIRS) {
        if uses_opencode && parent.is_running() && parent.mode() != Some(remit_model::Mode::Subagent) {
            findings.extend(escape(workspace, entry, parent, &mut pairs_left));
        }
        for child in named_subagents(parent).into_iter().filter_map(|name| project.agent(name)) {
            pairs_left = pairs_left.saturating_sub(1);
            let path = || workspace.documents().agent(&child.name).map(|entry| entry.field_path("permission"));
            if let Some((span, message)) = (pairs_left > 0).then(|| binding(project, parent, child)).flatten() {
                findings.push(Finding::new(Severity::Hint, BOUND_BY_PARENT, path().unwrap_or_default(), span, message));
            }
        }
    }
}

/// The subagents that an agent is given by name.
fn named_subagents(agent: &Agent) -> Vec<&str> {
    if let Grant::Only(names) = agent.grant(GrantKind::Subagents) {
        return names.iter().take(MOST_RULES).map(|name| &**name).collect();
    }
    let Ok(ToolRules::Keys(keys)) = &agent.behavior.rules else { return Vec::new() };
    let Some(KeyValue::Patterns(rules)) = keys.iter().find(|key| &*key.name == "task").map(|key| &key.value) else {
        return Vec::new();
    };
    rules.iter().filter(|rule| rule.action != Deny).take(MOST_RULES).map(|rule| &*rule.pattern).collect()
}

fn escape(workspace: &Workspace, entry: &AgentEntry, parent: &Agent, pairs_left: &mut usize) -> Option<Finding> {
    let (project, mut denied) = (workspace.project(), samples(parent, Deny));
    *pairs_left = pairs_left.checked_sub(1).filter(|_| !denied.is_empty())?;
    let own = tools(project, &parent.name, None, Harness::OpenCode);
    denied.retain(|sample| own.decide(sample.tool, &sample.input) == Deny);
    // A subagent that is given by name is meant to do what its parent may not.
    let chosen = named_subagents(parent);
    let declared =
        project.agents().filter(|child| is_offered(project, child, Harness::OpenCode)).map(|child| &*child.name);
    let built_in = BUILT_IN_SUBAGENTS.into_iter().filter(|_| !project.conventions().registers);
    let children =
        built_in.chain(declared).take(MOST_RULES).filter(|child| *child != &*parent.name && !chosen.contains(child));
    let (child, sample) = children.filter(|child| own.decide("task", child) == Allow).find_map(|child| {
        let started = tools(project, child, Some(&parent.name), Harness::OpenCode);
        Some((child, denied.iter().find(|sample| started.decide(sample.tool, &sample.input) == Allow)?))
    })?;
    let message = format!(
        "On OpenCode a subagent does not inherit this `deny`: the agent may start `{child}`, which may call `{}` with `{}`. Restrict `task` too.",
        sample.tool, sample.input
    );
    let permission = entry.fields()?.get("permission").filter(|_| !project.conventions().registers);
    let edit = permission.and_then(|rules| {
        let route: &[&str] = if rules.get("task").is_some_and(Node::is_map) { &["task", "*"] } else { &["task"] };
        workspace.documents().fixer().set(rules, route, &Node::string("deny"))
    });
    let path = entry.field_path(&["permission.", sample.tool].concat());
    let mut finding = Finding::new(Severity::Risk, SUBAGENT_ESCAPES, path, sample.span, message);
    finding.fix("Deny `task`", edit);
    Some(finding)
}

fn binding(project: &Project, parent: &Agent, child: &Agent) -> Option<(Span, String)> {
    let allowed =
        Some(samples(child, Allow)).filter(|allowed| !allowed.is_empty() && is_offered(project, child, Harness::Pi))?;
    let [above, own] = [parent, child].map(|agent| tools(project, &agent.name, None, Harness::Pi));
    let is_bound =
        |sample: &Sample| [&above, &own].map(|rules| rules.decide(sample.tool, &sample.input)) == [Deny, Allow];
    let Sample { tool, input, span } = allowed.into_iter().find(is_bound)?;
    let parent = &parent.name;
    Some((
        span,
        format!(
            "On pi a subagent is bound by its parent's rules, so when `{parent}` starts this agent, `{tool}` with `{input}` is denied all the same. Allow it for `{parent}` too."
        ),
    ))
}
