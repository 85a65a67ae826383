//! Keys that name no tool, or that something else overrules.

use remit_manifest::{Change, Code, Scope, Severity, disjoint};
use remit_model::{Grant, GrantKind, HARNESS_TOOLS, NEWER_HARNESS_TOOLS, Suggester, ToolKey, double_quoted};
use remit_policy::{
    Action,
    tools::{
        block::{Key, Origin, Rule},
        compile::TERMINAL_TOOLS,
        knowledge::Operation,
        profile::{MCP_RESOURCE_TOOLS, OUTSIDE},
    },
};
use remit_proof::slips::{CURLY_QUOTES, retyped};
use remit_syntax::{Entry, Node};

use super::{
    advisor::{Advisor, severity_of_failed},
    ranking::RULE_NEVER_WINS,
};

/// Kortix accepts any key under `permission`. A name with `_` or `-` that an MCP server may supply is left alone.
const UNKNOWN_RULE_KEY: Code = Code("unknown-rule-key");
/// pi cannot ask about a skill. OpenCode cannot ask about Kortix's tools, the project's tools or the terminal.
pub(super) const ASK_NEVER_PROMPTS: Code = Code("ask-never-prompts");

/// Keys that a harness reads, or did, although no tool has the name.
const OTHER_KEYS: [&str; 7] = [OUTSIDE, "workflow", "doom_loop", "plan_enter", "todoread", "codesearch", "patch"];

impl Advisor<'_> {
    pub(super) fn check_keys(&mut self) {
        let Some(permission) = self.permission else { return };
        for (entry, key) in permission.entries().iter().zip(self.written_keys()) {
            if self.is_full() {
                return;
            }
            self.check_name(permission, entry, key);
        }
        self.check_skill_key(permission);
        self.check_terminal_wildcard();
    }

    fn check_name(&mut self, permission: &Node, entry: &Entry, key: &ToolKey) -> Option<()> {
        let name = &*entry.key;
        let built_in = [
            HARNESS_TOOLS,
            &OTHER_KEYS,
            self.rules.conventions.kortix_tools(),
            NEWER_HARNESS_TOOLS,
            &TERMINAL_TOOLS,
            &MCP_RESOURCE_TOOLS,
        ];
        if name == "*" || built_in.iter().any(|names| names.contains(&name)) || self.rules.is_project_tool(name) {
            return None;
        }
        let key = Key::of(key, Origin::Agent);
        let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-*?".contains(&byte));
        let own_tools = self.rules.project_tool_names().take(200);
        let known = built_in.into_iter().flatten().copied().chain(own_tools);
        let respelt = retyped(name).map(|plain| plain.trim().to_owned()).or_else(|| self.mcp_spelling(name));
        let is_command = Operation::of(name.trim_end_matches([' ', '*'])).is_some()
            && !known.clone().any(|tool| key.name.matches(tool));
        let (message, instead, is_slip) = if let Some(respelt) = &respelt {
            let problem = if name.is_ascii() {
                "The tools of an MCP server are named `<server>_<tool>`"
            } else {
                "This holds an invisible character"
            };
            (format!("{problem}, so this key names no tool and its rule does nothing."), Some(respelt.as_str()), true)
        } else if is_command && !key.is_map {
            return self.report_command(permission, entry, &key);
        } else if name.starts_with(CURLY_QUOTES) {
            (
                "The curly quotes are part of this key, so it names no tool.".into(),
                Some(name.trim_matches(CURLY_QUOTES)),
                true,
            )
        } else if name == "mcp" {
            let message =
                "No tool is named `mcp`, so this rule does nothing. Write a key `<server>_*` for each server.";
            (String::from(message), None, true)
        } else if !is_name {
            let message = "This key names no tool, so it does nothing. A pattern goes under its tool, as in `bash: { \"git *\": allow }`.";
            (String::from(message), None, true)
        } else if !key.name.is_literal() {
            return None;
        } else if let Some(nearest) = Suggester::default().nearest(name, known).or(synonym(name)) {
            (format!("No tool is named `{name}`, so this rule does nothing."), Some(nearest), true)
        } else {
            // The tools of a server or an extension have longer names, and are declared nowhere that Remit reads.
            (self.documents.scope() == Scope::Project && !name.contains(['_', '-'])).then_some(())?;
            (
                format!("The project has no tool `{name}`, so this rule does nothing unless an extension adds one."),
                None,
                false,
            )
        };
        let edit = instead.and_then(|instead| self.documents.fixer().rename(permission, name, instead));
        let path = self.entry.field_path(&["permission.", name].concat());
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

    /// The key for the tools of an MCP server that this one was meant as, in another program's spelling.
    fn mcp_spelling(&self, name: &str) -> Option<String> {
        let servers = self.project.declarations().opencode.iter().flat_map(|settings| &settings.mcp_servers).take(50);
        let bare = ["mcp__", "mcp_", "mcp.", "mcp:"].iter().find_map(|start| name.strip_prefix(start));
        let of_server = |server: &std::rc::Rc<str>| {
            let is_server = |start: &str| start.replace('-', "_").eq_ignore_ascii_case(&server.replace('-', "_"));
            let parts = [name].into_iter().chain(bare).filter_map(|text| text.split_at_checked(server.len()));
            let (_, rest) = parts.into_iter().find(|(start, _)| is_server(start))?;
            let tool = ["__", "_", ".", "/", ":"]
                .iter()
                .find_map(|mark| rest.strip_prefix(mark))
                .or(rest.is_empty().then_some("*"))?;
            Some([&*server.replace(['.', ' '], "_"), "_", tool].concat())
        };
        let of_any = || {
            name.strip_prefix("mcp__").map(|rest| {
                if rest.contains("__") || rest.contains('*') {
                    rest.replacen("__", "_", 1)
                } else {
                    [rest, "_*"].concat()
                }
            })
        };
        let spellings: Vec<String> = servers.filter_map(of_server).collect();
        (!spellings.iter().any(|spelling| spelling == name))
            .then(|| spellings.into_iter().next().or_else(of_any))?
            .filter(|spelling| spelling != "*")
    }

    /// A command that is written where a tool's name belongs.
    fn report_command(&mut self, permission: &Node, entry: &Entry, key: &Key) -> Option<()> {
        let (name, action, fixer) = (&*entry.key, key.rules.first()?.action, self.documents.fixer());
        let pattern = if key.name.is_literal() { [name, " *"].concat() } else { name.into() };
        let edits = match permission.get("bash") {
            None => fixer.nest(permission, name, "bash", &double_quoted(&pattern)).map(|edit| vec![edit]),
            Some(shell) if shell.is_map() => [fixer.remove(permission, name), self.set(&["bash", &pattern], action)]
                .into_iter()
                .collect::<Option<_>>()
                .and_then(disjoint),
            Some(_) => None,
        };
        let message = format!(
            "`{name}` is a command, and a key here names a tool, so this rule does nothing. Put `\"{pattern}\"` under `bash`."
        );
        let path = self.entry.field_path(&["permission.", name].concat());
        self.add(severity_of_failed(action), UNKNOWN_RULE_KEY, path, Some(entry.key_span), message)
            .offer(edits.map(|edits| Change::needs_review("Put it under `bash`", edits)));
        Some(())
    }

    fn check_skill_key(&mut self, permission: &Node) -> Option<()> {
        let written = Key::of(self.written_keys().iter().find(|key| &*key.name == "skill")?, Origin::Agent);
        if !self.rules.conventions.registers && *self.agent.grant(GrantKind::Skills) != Grant::Open {
            let is_lost = |rule: &&Rule| {
                rule.action != Action::Allow && self.decide("skill", &rule.pattern.filled("x")) == Action::Allow
            };
            let severity =
                severity_of_failed(written.rules.iter().find(is_lost).map_or(Action::Allow, |rule| rule.action));
            let message =
                "The agent's `skills` list replaces this key, so it does nothing. List the skills there.".into();
            let removal = self.documents.fixer().remove(permission, "skill");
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
