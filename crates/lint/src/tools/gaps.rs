//! Restrictions that leave another way open, and ones that close more than was meant.

use remit_manifest::{Code, Severity};
use remit_model::{Codemode, ToolRules, parent_folder};
use remit_policy::{
    Action::{Allow, Ask, Deny},
    pattern::Pattern,
    tools::{
        block::{Key, Origin, Rule},
        profile::OUTSIDE,
    },
};
use remit_syntax::Node;

use super::{
    advisor::{Advisor, outcome},
    leaks::LEAKING_ALLOW,
};

/// With a `skills` list, and from version 3 on, `permission: deny` misses the project's tools, `show` and `codemode`.
const BARE_ACTION_GAP: Code = Code("bare-action-gap");
/// Where other commands are allowed, `CI=1 git push` and `git -C . push` get past `git push *`.
const DENY_LIST: Code = Code("deny-list");
/// An open shell writes any file, whatever `edit` says.
const SHELL_WRITES_FILES: Code = Code("shell-writes-files");
/// The shell and `grep` still reach a file that `read` denies.
const UNGUARDED_SECRET: Code = Code("unguarded-secret");
/// A path outside the workspace must pass both its tool's rules and `external_directory`.
const OUTSIDE_CHECK: Code = Code("outside-check");
/// On pi, `edit` and `write` are two tools.
const HALF_OF_EDITING: Code = Code("half-of-editing");
/// Patterns under `edit` can deny `memory`, and on OpenCode those under `bash` deny the terminal tools.
pub(super) const CLOSES_RELATED_TOOL: Code = Code("closes-related-tool");
/// A `tools` list removes a tool that the agent's other settings count on.
pub(super) const TOOLS_LIST_GAP: Code = Code("tools-list-gap");

impl Advisor<'_> {
    pub(super) fn check_gaps(&mut self) {
        self.check_bare_action();
        self.check_deny_list();
        self.check_shell_writes();
        self.check_secrets();
        self.check_outside();
        self.check_memory();
        self.check_editing();
        self.check_tools_list();
    }

    fn check_bare_action(&mut self) -> Option<()> {
        let permission = self.permission?;
        let Ok(ToolRules::Bare(action @ (Ask | Deny), _)) = self.agent.behavior.rules else { return None };
        let own_tools = self.rules.project_tool_names();
        let open = own_tools.chain(["show", "codemode"]).find(|tool| self.decide(tool, "") == Allow)?;
        let instead = format!("`{{ \"*\": {} }}`", action.word());
        let message = format!(
            "`{open}` still runs: {} one word for `permission` covers only the standard tools. Write {instead}.",
            if self.rules.conventions.registers { "in this format" } else { "with a `skills` list," },
        );
        let edit = self.documents.fixer().replace(permission, &Node::pair("*", Node::string(action.word())));
        let path = self.entry.field_path("permission");
        // `show` and `codemode` do nothing that a person would want to be asked about.
        let severity = if action == Deny || self.rules.is_project_tool(open) { Severity::Risk } else { Severity::Hint };
        self.add(severity, BARE_ACTION_GAP, path, Some(permission.span), message)
            .fix(&["Write ", &instead].concat(), edit);
        Some(())
    }

    fn check_deny_list(&mut self) -> Option<()> {
        let key = self.key("bash").filter(|key| key.is_map)?;
        let is_command = |rule: &&Rule| rule.action == Deny && rule.pattern.text().starts_with(char::is_alphabetic);
        // A rule that misses its target has a finding already.
        let is_sound = |rule: &&Rule| self.findings.iter().all(|found| Some(found.span) != rule.source.span);
        let rule = key
            .rules
            .iter()
            .rev()
            .filter(is_command)
            .find(is_sound)
            .filter(|_| self.decide("bash", "CI=1") == Allow)?;
        let command = Pattern::of(rule.pattern.text().trim_end_matches([' ', '*'])).filled("x");
        let disguised = ["CI=1 ", &command].concat();
        (self.decide("bash", &command) == Deny && self.decide("bash", &disguised) == Allow).then_some(())?;
        let message = format!(
            "A pattern only matches text, so `{disguised}` runs although `{command}` is denied. To be sure, write \
             `\"*\": ask` and list what is allowed."
        );
        let edit = self.set(&["bash", "*"], Ask);
        self.add_at(Severity::Hint, DENY_LIST, key, None, message).fix("Ask about other commands", edit);
        Some(())
    }

    fn check_shell_writes(&mut self) -> Option<()> {
        let key = self.key("edit").filter(|_| self.key("bash").is_some() && !self.limits_shell())?;
        let line = ["echo x > ", self.denied_files("edit").first()?].concat();
        (self.decide("bash", &line) == Allow).then_some(())?;
        let message = format!("`edit` does not limit the shell, so `{line}` still writes that file. Limit `bash` too.");
        self.add_at(Severity::Hint, SHELL_WRITES_FILES, key, None, message);
        Some(())
    }

    fn check_secrets(&mut self) -> Option<()> {
        let has_leak = self.findings.iter().any(|finding| finding.code == LEAKING_ALLOW);
        let key = self.key("read").filter(|key| key.is_map && !has_leak)?;
        let is_secret = |rule: &&Rule| {
            rule.action == Deny
                && [".env", "secret", "credential", ".pem", ".key"]
                    .iter()
                    .any(|mark| rule.pattern.text().contains(mark))
        };
        let rule = key.rules.iter().rev().find(is_secret)?;
        let file = Pattern::of(rule.pattern.text().trim_start_matches(['*', '/'])).filled("x");
        (self.decide("read", &file) == Deny).then_some(())?;
        let line = ["cat ", &file].concat();
        let way = if self.decide("bash", &line) == Allow {
            format!("`{line}` still runs")
        } else {
            (self.decide("grep", ".") == Allow)
                .then(|| format!("`grep` on the workspace still prints lines of `{file}`"))?
        };
        let message = format!("This limits only the `read` tool: {way}. Keep secrets out of the files.");
        self.add_at(Severity::Hint, UNGUARDED_SECRET, key, Some(rule), message);
        Some(())
    }

    /// An `allow` for a path outside the workspace, which the outside check then overrules.
    fn check_outside(&mut self) -> Option<()> {
        self.key(OUTSIDE).is_none().then_some(())?;
        let mut keys = ["read", "edit"].into_iter().filter_map(|name| self.key(name));
        let is_outside = |rule: &&Rule| rule.action == Allow && rule.pattern.text().starts_with("../");
        let (key, rule) = keys.find_map(|key| Some((key, key.rules.iter().find(is_outside)?)))?;
        let (path, action) = self.try_subject(key, &rule.pattern.filled("x")).filter(|(_, action)| *action != Allow)?;
        let message = format!(
            "`{path}` {} all the same: a path outside the workspace is also looked up under `external_directory`, where `\"*\"` applies.",
            outcome(action),
        );
        let folder = [parent_folder(&path), "/*"].concat();
        let edit = self.set(&[OUTSIDE, &folder], Allow);
        self.add_at(Severity::Hint, OUTSIDE_CHECK, key, Some(rule), message).fix("Allow the folder", edit);
        Some(())
    }

    fn check_memory(&mut self) -> Option<()> {
        let key = self.key("edit").filter(|key| key.is_map && !self.rules.conventions.has_newer_pi)?;
        self.rules.list.keys.iter().find(|key| key.source.origin == Origin::Derived && key.name.text() == "memory")?;
        (self.decide("edit", "notes.txt") != Deny && self.rules.access.grants("memory")).then_some(())?;
        let message =
            "Since these patterns only deny, Kortix denies `memory` altogether. Give `memory` its own key.".into();
        let edit = self.set(&["memory"], Allow);
        self.add_at(Severity::Hint, CLOSES_RELATED_TOOL, key, None, message).fix("Allow `memory`", edit);
        Some(())
    }

    fn check_editing(&mut self) -> Option<()> {
        let access = &self.rules.access;
        (!access.is_list() && !access.grants("edit") && self.decide("write", "notes.txt") != Deny).then_some(())?;
        let edit = self.documents.fixer().append_at(&self.entry.block, &["tools", "exclude"], Node::string("write"));
        let edit = edit.filter(|_| self.entry.block.get("tools").is_some_and(|tools| tools.has("exclude")));
        let message = "On pi, leaving out `edit` leaves `write`, which can replace any file. Leave out both.".into();
        self.add_at_grant(Severity::Risk, HALF_OF_EDITING, "tools", message).fix("Exclude `write` too", edit);
        Some(())
    }

    /// A list that leaves out a tool which the agent's other settings count on.
    fn check_tools_list(&mut self) -> Option<()> {
        let access = &self.rules.access;
        self.entry.block.get("tools")?.as_list()?;
        let opens = |name: &str| {
            let is_written = |key: &&Key| key.name.text() == name && key.source.origin != Origin::Derived;
            self.rules.list.keys.iter().find(is_written).is_some_and(|key| !key.is_only(Deny))
        };
        let task = if self.rules.conventions.has_newer_pi { "agent" } else { "task" };
        let is_keyed = self.permission.is_some_and(Node::is_map);
        let (tool, loss) = if !access.grants("codemode") && self.agent.codemode.value == Codemode::Only {
            ("codemode", "with `codemode: only` the model sees no tool at all")
        } else if !access.grants(task)
            && !access.grants("task")
            && (is_keyed || self.rules.conventions.registers)
            && opens("task")
        {
            (task, "the agent cannot start the subagents that it is allowed")
        } else {
            let mut tools = ["bash", "question"].into_iter();
            (
                tools.find(|tool| is_keyed && !access.grants(tool) && opens(tool))?,
                "its rules in `permission` do nothing",
            )
        };
        self.report_gap(tool, loss);
        Some(())
    }

    pub(super) fn report_gap(&mut self, tool: &str, loss: &str) {
        let edit = self.documents.fixer().append_at(&self.entry.block, &["tools"], Node::string(tool));
        let message = format!("This list leaves out `{tool}`, so {loss}.");
        self.add_at_grant(Severity::Hint, TOOLS_LIST_GAP, "tools", message).fix(&format!("Add `{tool}`"), edit);
    }
}
