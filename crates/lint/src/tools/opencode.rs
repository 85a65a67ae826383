//! Rules that work on pi and not on OpenCode, and the reverse.

use remit_manifest::{Code, Finding, Severity};
use remit_model::{Harness, Workspace};
use remit_policy::{
    Action::{self, Allow, Ask, Deny},
    tools::{
        Call,
        block::{Key, Origin},
        compile::{Rules, Setup},
        evaluate::verdict,
        explain::quote,
        profile::Input,
    },
};

use super::{
    advisor::{Advisor, MOST_BYTES_REREAD},
    gaps::{CLOSES_RELATED_TOOL, TOOLS_LIST_GAP},
    keys::ASK_NEVER_PROMPTS,
    ranking::RULE_NEVER_WINS,
};

/// pi never reads `opencode.jsonc`. On OpenCode, any matching rule of an agent's beats the project's.
const PROJECT_RULES_UNUSED: Code = Code("project-rules-unused");

/// Patterns under `"*"` do not go with a `tools` list.
const OPENCODE_REJECTS_RULES: Code = Code("opencode-rejects-rules");

fn decide(rules: &Rules, tool: &str, input: &str) -> Action {
    verdict(rules, None, &Call::new(tool, input), None)
}

/// Restrictions in the project's OpenCode settings, which sessions on the default harness never see.
pub(super) fn unread_by_pi(workspace: &Workspace) -> Option<Finding> {
    let settings = workspace.project().declarations().opencode.as_ref()?;
    settings.rules.as_ref().ok()?.actions().into_iter().find(|action| *action != Allow)?;
    let file = workspace.documents().opencode_config()?;
    let entry = file.tree()?.root.entry("permission")?;
    let message =
        "Sessions run on pi by default, and pi never reads these rules. Repeat them in each agent's `permission`.";
    let path = [&file.path, "#permission"].concat();
    Some(Finding::new(Severity::Hint, PROJECT_RULES_UNUSED, path, entry.key_span, message.into()))
}

impl Advisor<'_> {
    pub(super) fn check_opencode(&mut self) {
        if !self.rules.conventions.harnesses.contains(&Harness::OpenCode) {
            return;
        }
        self.check_unprompted();
        // Without any sign of OpenCode, the rest would be noise.
        let declared = self.project.declarations();
        if !declared.names_opencode && declared.opencode.is_none() {
            return;
        }
        let settings = self.documents.opencode_config().and_then(|file| file.text()).unwrap_or_default();
        if settings.len().saturating_mul(self.project.agents().len()) > MOST_BYTES_REREAD {
            return;
        }
        let setup = Setup { harness: Harness::OpenCode, ..self.rules.setup.clone() };
        let rules = &Rules::compile(self.project, &self.agent.name, Some(self.agent), setup);
        if rules.obstacle.is_some() {
            self.check_rejection();
            return;
        }
        self.check_cancelled_project_rule(rules);

        self.check_write_key(rules);
        self.check_terminal(rules);
        self.check_list(rules);
    }

    fn check_unprompted(&mut self) {
        let rules = self.rules;
        for key in rules.list.keys.iter().filter(|key| key.source.origin == Origin::Agent) {
            let name = key.name.text();
            let is_unchecked = || {
                rules.is_project_tool(name)
                    || rules.conventions.kortix_tools().contains(&name)
                    || name.starts_with("pty_")
            };
            if key.rules.iter().any(|rule| rule.action == Ask) && is_unchecked() {
                let message =
                    format!("On OpenCode `{name}` cannot prompt, so `ask` lets it run. Write `deny` to stop it.");
                self.add_at(Severity::Hint, ASK_NEVER_PROMPTS, key, None, message);
            }
        }
    }

    fn check_rejection(&mut self) -> Option<()> {
        let key =
            self.key("*").filter(|key| key.is_map && self.rules.access.is_list() && self.key("doom_loop").is_none())?;
        let edit = self.set(&["doom_loop"], Ask);
        let message = "With a `tools` list, Kortix copies these patterns to `doom_loop`, which takes none. OpenCode then \
                       rejects its whole configuration.";
        self.add_at(Severity::Risk, OPENCODE_REJECTS_RULES, key, None, message.into())
            .fix("Add `doom_loop: ask`", edit);
        Some(())
    }

    fn check_cancelled_project_rule(&mut self, rules: &Rules) -> Option<()> {
        const MOST_TRIED: usize = 20;
        let permission = self.permission?;
        let everything = permission.get("*").unwrap_or(permission);
        (everything.as_str() == Some("allow")).then_some(())?;
        let project_keys =
            rules.list.keys.iter().filter(|key| key.source.origin == Origin::Project && key.name.is_literal());
        let is_open =
            |key: &&Key| !permission.has(key.name.text()) && rules.profile(key.name.text()).input != Input::Unchecked;
        let restrictions = project_keys.filter(is_open).flat_map(|key| key.rules.iter().map(move |rule| (key, rule)));
        let mut restrictions = restrictions.filter(|(_, rule)| rule.action != Allow).take(MOST_TRIED);
        let (key, rule) =
            restrictions.find(|(key, rule)| decide(rules, key.name.text(), &rule.pattern.filled("x")) == Allow)?;
        let message = format!(
            "On OpenCode any rule of the agent's beats the project's, so this `allow` cancels {}.",
            quote(key, rule)
        );
        let path = self.entry.field_path("permission");
        let finding = self.add(Severity::Hint, PROJECT_RULES_UNUSED, path, Some(everything.span), message);
        finding.related.extend(rule.source.span.map(|span| (span, "The project's rule.".into())));
        Some(())
    }

    fn check_write_key(&mut self, rules: &Rules) -> Option<()> {
        let key = self.key("write").filter(|key| key.is_bare(Deny) && decide(rules, "write", "notes.txt") != Deny)?;
        let message = "OpenCode never reads this key: there `edit` decides for `write`, which is not denied.".into();
        self.add_at(Severity::Hint, RULE_NEVER_WINS, key, None, message);
        Some(())
    }

    /// Only where the shell is mostly open, since otherwise closing the terminal is surely wanted.
    fn check_terminal(&mut self, rules: &Rules) -> Option<()> {
        let key = self
            .key("bash")
            .filter(|key| key.is_map && self.key("pty_spawn").is_none() && self.key("pty_*").is_none())?;
        (decide(rules, "bash", "make") == Allow
            && decide(rules, "pty_spawn", "") == Deny
            && rules.access.grants("bash"))
        .then_some(())?;
        let message = "On OpenCode, any patterns under `bash` deny the terminal tools, which cannot prompt. To keep one, give it its own key.";
        self.add_at(Severity::Hint, CLOSES_RELATED_TOOL, key, None, message.into());
        Some(())
    }

    fn check_list(&mut self, rules: &Rules) -> Option<()> {
        let listed = self.entry.block.get("tools")?.as_list().filter(|_| rules.access.is_list())?;
        let has_skills =
            self.rules.list.keys.iter().any(|key| key.source.origin == Origin::SkillsGrant && !key.is_only(Deny));
        if has_skills && !rules.access.grants("skill") {
            self.report_gap("skill", "on OpenCode the agent cannot load the skills that it is granted");
        }
        let falls_through = |key: &&Key| {
            let tool = key.name.text();
            key.is_map && self.decide(tool, "x") == Allow && decide(rules, tool, "x") == Deny
        };
        let key = listed.iter().filter_map(|tool| self.key(tool.as_str()?)).find(falls_through)?;
        let message = "With a `tools` list, OpenCode denies whatever these patterns do not match, and pi allows it. Add a `\"*\"`.";
        let edit = self.set(&[key.name.text(), "*"], Allow);
        self.add_at(Severity::Hint, TOOLS_LIST_GAP, key, None, message.into()).fix("Allow the rest", edit);
        Some(())
    }
}
