//! A verdict with its reasons: the evaluator's trace in words, and what else the reader should know.

use std::rc::Rc;

use remit_model::{FileState, Harness, Location, Project, Runs, double_quoted, yaml_string};
use serde::Serialize;
use tsify::Tsify;

use super::{
    AgentTools,
    block::{Key, Origin, Rule},
    call::Call,
    evaluate::{Step, Trace, verdict},
    inventory::{is_offered, supplied_tools},
    profile::{Input, OUTSIDE},
    rules::BUILT_IN_SUBAGENTS,
};
use crate::{Action, Sure, today::Answer};

const MOST_OUTRANKED: usize = 20;

/// What happens to one tool call, and why.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    #[serde(flatten)]
    pub sure: Sure,
    pub action: Action,
    /// The harness that gives this verdict. The current format has only pi.
    pub harness: Harness,
    /// This harness and project supply the tool. The verdict assumes that they do.
    pub available: bool,
    /// Every check that the call makes. The one that decided is first, and the others are in the order of the call.
    pub checks: Vec<Check>,
    /// The other harness's verdict, if it is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_harness: Option<Action>,
}

/// One lookup: a name and a subject, and the rule that answered.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Check {
    /// Whose rules were consulted. On pi, a subagent's call is checked against its parent's too.
    pub agent: Rc<str>,
    /// What keys are matched against: a tool's name, or `external_directory`.
    pub name: String,
    /// What patterns are matched against: one command of a line, a path from the workspace, or a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    pub action: Action,
    pub origin: Origin,
    /// The reason, in a sentence or two.
    pub message: String,
    /// The text that decided: the rule, or a grant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The rule that won.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<ToolRule>,
    /// Up to 20 other rules that match, the highest rank first.
    pub outranked: Vec<ToolRule>,
}

/// One compiled rule.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ToolRule {
    pub key: String,
    /// Absent where the key has a bare action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    pub action: Action,
    pub origin: Origin,
    /// Where it is written, or the text that it was made from. A default has no place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

impl Answer for Explanation {
    fn sure(&mut self) -> &mut Sure {
        &mut self.sure
    }

    fn gist(&self) -> Vec<String> {
        vec![format!("this is `{}`", self.action.word())]
    }
}

fn tool_rule(project: &Project, key: &Key, rule: &Rule) -> ToolRule {
    ToolRule {
        key: key.name.text().into(),
        pattern: key.is_map.then(|| rule.pattern.text().into()),
        action: rule.action,
        origin: rule.source.origin,
        location: rule.source.span.map(|span| project.locate(span)),
    }
}

/// A rule as its author would write it, in backticks.
pub fn quote(key: &Key, rule: &Rule) -> String {
    let (name, action) = (yaml_string(key.name.text()), rule.action.word());
    if key.is_map {
        format!("`{name}: {{ {}: {action} }}`", double_quoted(rule.pattern.text()))
    } else {
        format!("`{name}: {action}`")
    }
}

fn describe(step: &Step) -> String {
    let Some(found) = step.found else { return step.remark.unwrap_or("No rule matches.").into() };
    let rule = quote(found.key, found.rule);
    let lead = match step.source.origin {
        Origin::NoSubject => return format!("The call has no path or command to match against {rule}, so pi asks."),
        Origin::ToolsGrant => "The agent's `tools` gives",
        Origin::SkillsGrant => "The agent's `skills` gives",
        Origin::SubagentsGrant => "The agent's `subagents` gives",
        Origin::Derived => "From the agent's rule for a related tool, Kortix adds",
        Origin::Platform => "Kortix supplies",
        Origin::Project => "The project's OpenCode settings have",
        Origin::Default => "OpenCode's defaults have",
        _ => "The agent has",
    };
    format!("{lead} {rule}. {}", step.remark.unwrap_or_default()).trim_end().into()
}

fn check(project: &Project, step: Step) -> Check {
    let [name, second] = &step.names;
    let mut outranked = Vec::new();
    if let Some(found) = step.found {
        for key in step.rules.list.chain([name, second]) {
            for rule in key.rules.iter().filter(|rule| !std::ptr::eq(*rule, found.rule)) {
                let matches =
                    || step.subject.as_ref().map_or(rule.pattern.is_star(), |text| rule.pattern.matches(text));
                if outranked.len() < MOST_OUTRANKED && matches() {
                    outranked.push(tool_rule(project, key, rule));
                }
            }
        }
    }
    Check {
        agent: step.rules.agent.clone(),
        name: name.clone(),
        action: step.action,
        origin: step.source.origin,
        message: describe(&step),
        location: step.source.span.map(|span| project.locate(span)),
        rule: step.found.map(|found| tool_rule(project, found.key, found.rule)),
        outranked,
        subject: step.subject,
    }
}

impl AgentTools {
    /// The verdict of [`Self::decide_call`], with its reasons. `project` is the one that this came from.
    pub fn explain(&self, project: &Project, call: &Call) -> Explanation {
        self.answer(project, &|tools, project| tools.explain_in(project, call))
    }

    fn explain_in(&self, project: &Project, call: &Call) -> Explanation {
        let mut trace = Trace { steps: Vec::new(), sure: self.standing(project) };
        let action = match self.obstacle() {
            Some(_) => Action::Unknown,
            None => verdict(&self.own, self.parent.as_deref(), call, Some(&mut trace)),
        };
        let Trace { mut steps, mut sure } = trace;
        if let Some(deciding) =
            steps.iter().position(|step| step.action == action && step.source.origin != Origin::NoRule)
        {
            let step = steps.remove(deciding);
            steps.insert(0, step);
        }
        let available = self.note_availability(project, call, &mut sure);
        self.note_unconfirmed(call, &steps, &mut sure);
        let other_harness =
            self.other_verdict(project, call).filter(|other| *other != action && action != Action::Unknown);
        if let Some(other) = other_harness {
            sure.note(&format!(
                "pi and OpenCode disagree: on {} this is `{}`.",
                self.harness().other().label(),
                other.word()
            ));
        }
        let checks = steps.into_iter().map(|step| check(project, step)).collect();
        Explanation { sure, action, harness: self.harness(), available, checks, other_harness }
    }

    fn other_verdict(&self, project: &Project, call: &Call) -> Option<Action> {
        let other = self.elsewhere(project, self.harness().other());
        let profile = other.own.profile(call.tool);
        let has_tool =
            call.tool == "skill" || supplied_tools(project, &other.own).iter().any(|(name, _)| *name == profile.tool);
        // The input of a search is a folder on one harness and an expression on the other.
        let is_same_call = !matches!(profile.input, Input::Search | Input::Folder) || call.input.is_empty();
        (has_tool && is_same_call).then(|| other.decide_call(call)).filter(|action| *action != Action::Unknown)
    }

    /// What bears on every answer about this agent.
    pub fn standing(&self, project: &Project) -> Sure {
        let mut sure = Sure::default();
        if let Some(obstacle) = self.obstacle() {
            sure.doubt(obstacle.reason());
            return sure;
        }
        let (conventions, agent) = (project.conventions(), project.agent(&self.own.agent));
        if self.harness() != self.asked_for {
            sure.note("In the current format every session runs on pi.");
        }
        if let Some(reason) = conventions.rules_doubt {
            sure.doubt(reason);
        }
        for rules in [Some(&self.own), self.parent.as_ref()].into_iter().flatten() {
            let Some(agent) = project.agent(&rules.agent) else { continue };
            if let FileState::Read { has_bom: true } = agent.file.state {
                sure.doubt("The agent's file starts with a byte order mark, so Kortix may not see its frontmatter.");
            }
            if agent.lists_no_tools() {
                sure.doubt("`tools: []` is taken to mean `none`, which is unconfirmed.");
            }
            if let Runs::No(stop, _) = agent.runs {
                sure.doubt(&format!(
                    "`{}` cannot run, because {}. This is what its rules say.",
                    agent.name,
                    stop.reason()
                ));
            }
        }
        if let Some(path) = project.compile_fault(&self.own.agent) {
            sure.doubt(&format!("`{path}` is not valid. {}", conventions.compile_failure));
        } else if let Some(error) = project.error() {
            sure.note(&format!("The project has an error at `{}`, so Kortix may refuse to merge it.", error.path));
        }
        if let Some(parent) = &self.parent {
            let is_startable = agent.is_none_or(|agent| !self.own.is_pi() || is_offered(project, agent, Harness::Pi));
            if !is_startable || verdict(parent, None, &Call::new("task", &self.own.agent), None) == Action::Deny {
                sure.note(&format!("`{}` cannot start `{}`.", parent.agent, self.own.agent));
            }
            if !self.own.is_pi() {
                sure.note("On OpenCode, a parent's `permission` and `tools` do not bind its subagents.");
            }
        }
        sure
    }

    fn note_availability(&self, project: &Project, call: &Call, sure: &mut Sure) -> bool {
        let (rules, profile) = (&self.own, self.own.profile(call.tool));
        let (tool, harness) = (profile.tool, self.harness().label());
        if profile.names.contains(&"task") && !call.input.is_empty() {
            let exists = match project.agent(call.input) {
                Some(agent) => is_offered(project, agent, self.harness()) || (!rules.is_pi() && agent.is_enabled()),
                None => !rules.conventions.registers && BUILT_IN_SUBAGENTS.contains(&call.input),
            };
            if !exists {
                sure.note(&format!("{harness} has no subagent of this name, so the call would fail."));
            }
        }
        let is_supplied = matches!(profile.input, Input::Skill | Input::Delegate)
            || (!rules.is_pi() && tool == "doom_loop")
            || rules.is_mcp_tool(tool)
            || supplied_tools(project, rules).iter().any(|(name, _)| *name == tool);
        match tool {
            _ if is_supplied => {}
            "websearch" | "lsp" if !rules.is_pi() => sure.doubt("Whether Kortix switches this tool on is unconfirmed."),
            "edit" | "write" | "apply_patch" if !rules.is_pi() => {
                sure.note("OpenCode gives newer GPT models `apply_patch`, and other models `edit` and `write`.");
            }
            _ => sure.note(&format!("On {harness}, this project supplies no tool `{tool}`. The verdict assumes one.")),
        }
        is_supplied
    }

    fn note_unconfirmed(&self, call: &Call, steps: &[Step], sure: &mut Sure) {
        let rules = &self.own;
        let has_agent_key = || rules.list.keys.iter().any(|key| key.name.text() == "agent");
        if rules.profile(call.tool).input == Input::Delegate && has_agent_key() {
            sure.doubt("Whether an `agent` rule applies beside `subagents` is unconfirmed.");
        }
        if rules.is_pi() {
            return;
        }
        for step in steps {
            if rules.conventions.registers && matches!(step.source.origin, Origin::Default | Origin::NoCheck) {
                sure.doubt("In version 3, what the sandbox's own OpenCode settings add here is unconfirmed.");
            }
            let is_at_home = |rule: &Rule| rule.pattern.text().starts_with(rules.setup.home());
            if rules.setup.home.is_none()
                && step.names.iter().any(|name| name == OUTSIDE)
                && step.found.is_some_and(|found| is_at_home(found.rule))
            {
                sure.doubt(super::evaluate::HOME_IS_A_GUESS);
            }
        }
    }
}
