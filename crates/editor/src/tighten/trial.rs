//! A copy of the project, which takes a change only if every promise still holds.

use remit_manifest::{CheckOptions, Finding, Severity};
use remit_model::{Action, ToolRules, Workspace};
use remit_policy::tools::{AgentTools, Call, ToolOptions};
use remit_proof::review::{self, Direction, words::describe};
use remit_syntax::{Entry, Map, Node, Style};

use crate::edits::draft::Draft;

pub(super) enum Setting {
    /// A key of `permission`. No value removes it.
    Rule(String, Option<Node>),
    Grant(&'static str, Node),
}

pub(super) struct Trial<'a> {
    original: &'a Workspace,
    accepted: Option<Workspace>,
    agent: &'a str,
    options: &'a ToolOptions,
    calls: Vec<Call<'a>>,
    known_faults: Vec<Finding>,
}

/// Errors, warnings and risks.
fn faults(workspace: &Workspace) -> Vec<Finding> {
    let mut findings = remit_lint::findings(workspace, &CheckOptions::default());
    findings.retain(|finding| finding.severity != Severity::Hint);
    findings
}

impl<'a> Trial<'a> {
    pub(super) fn new(original: &'a Workspace, agent: &'a str, options: &'a ToolOptions, calls: Vec<Call<'a>>) -> Self {
        Self { original, accepted: None, agent, options, calls, known_faults: faults(original) }
    }

    pub(super) fn result(&self) -> &Workspace {
        self.accepted.as_ref().unwrap_or(self.original)
    }

    pub(super) fn accepts(&mut self, settings: &[&Setting]) -> bool {
        let Some(changed) = self.with(settings).filter(|changed| self.keeps_promises(changed)) else { return false };
        self.accepted = Some(changed);
        true
    }

    fn with(&self, settings: &[&Setting]) -> Option<Workspace> {
        let mut draft = Draft::of(self.result().documents()).ok()?;
        let entry = draft.agent(self.agent).ok()?;
        let mut keys = match &self.result().project().agent(self.agent)?.behavior.rules {
            // Kortix may spell a bare action out for some keys only, so `"*": allow` would say more.
            Ok(ToolRules::Bare(Action::Allow, _)) => Map::default(),
            Ok(ToolRules::Bare(action, _)) => [Entry::made("*", Node::string(action.word()))].into_iter().collect(),
            _ => entry.fields().and_then(|fields| fields.get("permission")?.as_map().cloned()).unwrap_or_default(),
        };
        let mut has_rules = false;
        for setting in settings {
            has_rules |= matches!(setting, Setting::Rule(..));
            match setting {
                Setting::Rule(key, Some(value)) => _ = keys.insert(Entry::made(key, value.clone())),
                Setting::Rule(key, None) => _ = keys.remove(key),
                Setting::Grant(name, value) => draft.set_on_agent(self.agent, &[name], Some(value)).ok()?,
            }
        }
        if has_rules {
            let keys = Node::map(keys);
            let (star, others) = (keys.entry("*"), keys.entries().iter().filter(|entry| *entry.key != *"*"));
            let ordered: Map = star.into_iter().chain(others).cloned().collect();
            let wanted = Node::map(ordered);
            self.unfold(&mut draft, entry.fields().and_then(|fields| fields.get("permission")), &wanted)?;
            draft.set_behavior(self.agent, &["permission"], Some(&wanted)).ok()?;
        }
        Some(Workspace::new(draft.project))
    }

    /// Clears each map in braces that is to change, which would otherwise grow into one long line.
    fn unfold(&self, draft: &mut Draft, written: Option<&Node>, wanted: &Node) -> Option<()> {
        let Some(written) = written else { return Some(()) };
        let text = self.result().documents().files().by_id(written.span.file)?.text()?;
        let is_folded = |old: &Node, new: Option<&Node>| {
            old.style == Style::Flow && !old.span.of(text).contains('\n') && new.is_some_and(|new| !old.same_value(new))
        };
        let placeholder = Node::string("deny");
        if is_folded(written, Some(wanted)) {
            return draft.set_behavior(self.agent, &["permission"], Some(&placeholder)).ok();
        }
        let mut folded = written.entries().iter().filter(|key| is_folded(&key.value, wanted.get(&key.key)));
        folded.try_for_each(|key| draft.set_behavior(self.agent, &["permission", &key.key], Some(&placeholder)).ok())
    }

    fn keeps_promises(&self, changed: &Workspace) -> bool {
        let tools = AgentTools::of(changed.project(), self.agent, self.options);
        let is_known =
            |fault: &Finding| self.known_faults.iter().any(|old| old.code == fault.code && old.path == fault.path);
        self.calls.iter().all(|call| tools.decide_call(call) == Action::Allow)
            && faults(changed).iter().all(is_known)
            && review::changes([self.original, changed], None)
                .iter()
                .all(|change| matches!(describe(change).direction, Direction::Narrower | Direction::Neutral))
    }
}
