//! Keys that name no tool, or that something else overrules.

use remit_manifest::{Code, Format, Scope, Severity, builtin, suggest::Suggester};
use remit_syntax::{Entry, Node};

use super::{Advisor, ranking::RULE_NEVER_WINS, severity_of_failed, spelling::CURLY_QUOTES};
use crate::{
    Action,
    tools::{
        block::{Key, Origin, Rule},
        compile::TERMINAL_TOOLS,
        profile::{MCP_RESOURCE_TOOLS, OUTSIDE},
    },
};

const UNKNOWN_RULE_KEY: Code = Code("unknown-rule-key");
pub(super) const ASK_NEVER_PROMPTS: Code = Code("ask-never-prompts");

/// Keys that a harness reads, or did, although no tool has the name.
const OTHER_KEYS: [&str; 6] = [OUTSIDE, "doom_loop", "plan_enter", "todoread", "codesearch", "patch"];

impl Advisor<'_> {
    pub(super) fn check_keys(&mut self) {
        let Some(permission) = self.permission else { return };
        for entry in permission.entries() {
            if self.is_full() {
                return;
            }
            self.check_name(permission, entry);
        }
        self.check_skill_key(permission);
        self.check_terminal_wildcard();
    }

    fn check_name(&mut self, permission: &Node, entry: &Entry) -> Option<()> {
        let (name, format) = (&*entry.key, self.agent.format);
        let built_in = [
            builtin::HARNESS_TOOLS,
            &OTHER_KEYS,
            builtin::kortix_tools(format),
            builtin::NEWER_HARNESS_TOOLS,
            &TERMINAL_TOOLS,
            &MCP_RESOURCE_TOOLS,
        ];
        if name == "*" || built_in.iter().any(|names| names.contains(&name)) || self.rules.is_project_tool(name) {
            return None;
        }
        let key = Key::read(entry, Origin::Agent, format)?;
        let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-*?".contains(&byte));
        let own_tools = self.rules.project_tools.iter().flat_map(Node::entries).take(200).map(|tool| &*tool.key);
        let known = built_in.into_iter().flatten().copied().chain(own_tools);
        let (message, instead, is_slip) = if name.starts_with(CURLY_QUOTES) {
            (
                "The curly quotes are part of this key, so it names no tool.".into(),
                Some(name.trim_matches(CURLY_QUOTES)),
                true,
            )
        } else if !is_name {
            let message = "A key names a tool, so this one governs nothing. A pattern goes under its tool, as in `bash: { \"git *\": allow }`.";
            (String::from(message), None, true)
        } else if !key.name.is_literal() {
            return None;
        } else if let Some(nearest) = Suggester::default().nearest(name, known).or(synonym(name)) {
            (format!("No tool is named `{name}`, so this rule does nothing."), Some(nearest), true)
        } else {
            // The tools of a server or an extension have longer names, and are declared nowhere that Remit reads.
            (self.project.scope() == Scope::Project && !name.contains(['_', '-'])).then_some(())?;
            (
                format!("The project has no tool `{name}`, so this rule does nothing unless an extension adds one."),
                None,
                false,
            )
        };
        let edit = instead.and_then(|instead| self.project.fixer().rename(permission, name, instead));
        let path = self.agent.field_path(&["permission.", name].concat());
        // Beside the real key, a second spelling is there for another program.
        let is_spare = instead.is_some_and(|instead| permission.has(instead));
        let severity = if is_slip && !is_spare { Severity::Risk } else { Severity::Hint };
        let finding = self.add(severity, UNKNOWN_RULE_KEY, path, Some(entry.key_span), message);
        if let Some(instead) = instead.filter(|_| !is_spare) {
            let title = format!("Write `{instead}`");
            finding.fix(&title, edit).add(&(title + "."));
        }
        Some(())
    }

    fn check_skill_key(&mut self, permission: &Node) -> Option<()> {
        let written = Key::read(permission.entry("skill")?, Origin::Agent, self.agent.format)?;
        if self.agent.format == Format::V2 && self.agent.block.has("skills") {
            let is_lost = |rule: &&Rule| {
                rule.action != Action::Allow && self.decide("skill", &rule.pattern.filled("x")) == Action::Allow
            };
            let severity =
                severity_of_failed(written.rules.iter().find(is_lost).map_or(Action::Allow, |rule| rule.action));
            let message =
                "The agent's `skills` grant replaces this key, so it does nothing. List the skills there.".into();
            let removal = self.project.fixer().remove(permission, "skill");
            self.add_at(severity, RULE_NEVER_WINS, &written, None, message).fix("Remove it", removal);
            return None;
        }
        let key = self.key("skill")?;
        let rule = key.rules.iter().find(|rule| rule.action == Action::Ask)?;
        let path: &[&str] = if key.is_map { &["skill", rule.pattern.text()] } else { &["skill"] };
        let edit = self.set(path, Action::Deny);
        let message = "pi never prompts for a skill, so `ask` here is `allow`. Write `deny` to hide the skill.".into();
        self.add_at(Severity::Risk, ASK_NEVER_PROMPTS, key, Some(rule), message).fix("Deny it", edit);
        Some(())
    }

    fn check_terminal_wildcard(&mut self) -> Option<()> {
        let key = self.key("pty_*").filter(|key| !key.is_only(Action::Deny))?;
        let is_derived = |other: &&Key| other.source.origin == Origin::Derived && other.name.text().starts_with("pty_");
        let derived = self.rules.list.keys.iter().find(is_derived)?;
        let message = format!(
            "`{}` is denied all the same: a closed `bash` denies each terminal tool by name, which outranks `pty_*`. \
             Give each tool its own key.",
            derived.name.text()
        );
        let edit = self.set(&[derived.name.text()], key.rules.first()?.action);
        self.add_at(Severity::Hint, RULE_NEVER_WINS, key, None, message).fix("Give it its own key", edit);
        Some(())
    }
}

/// What other programs call a tool.
fn synonym(name: &str) -> Option<&'static str> {
    match name {
        "shell" | "Shell" => Some("bash"),
        "fetch" => Some("webfetch"),
        _ => None,
    }
}
