//! Path patterns that miss some of the files that they were written for, and lists that leave everything else open.

use remit_manifest::{Code, Severity};
use remit_model::{Grant, GrantKind, KeyValue, last_segment};
use remit_policy::{
    Action::{Allow, Ask},
    pattern::Pattern,
    tools::block::{Key, Rule},
};

use remit_proof::slips::partial_path;

use super::advisor::{Advisor, outcome, severity_of_failed};

/// A path pattern misses some of its files. One `*` crosses folders already.
const PARTIAL_PATH: Code = Code("partial-path");
/// A call that no rule matches runs, so rules that only allow restrict nothing.
const ONLY_ALLOWS: Code = Code("only-allows");

const DOT_FOLDERS: &[&str] =
    &[".git", ".github", ".kortix", ".ssh", ".aws", ".kube", ".gnupg", ".config", ".vscode", ".venv", ".secrets"];
/// Usual files whose names look like a folder's.
const BARE_FILES: &[&str] =
    &["id_rsa", "id_ed25519", "id_ecdsa", "credentials", "gradlew", "justfile", "makefile", "passwd", "token"];

impl<'a> Advisor<'a> {
    /// Gives whether it reported the rule.
    pub(super) fn check_path(&mut self, key: &'a Key, rule: &Rule) -> Option<()> {
        let (problem, also) = partial_path(&rule.pattern, &|path| self.names_folder(path))?;
        let sample = Pattern::of(&also).filled("x").replace("xx", "x");
        let (input, action) = self.try_subject(key, &sample).filter(|(_, action)| *action != rule.action)?;
        // A longer pattern that decides it otherwise is an exception made on purpose.
        key.winner(&sample).is_none_or(|winner| winner.pattern.rank(&Pattern::of(&also)).is_lt()).then_some(())?;
        let is_lost = self.slips_past(key, rule, &sample).is_some();
        let message = format!("{problem}, so this misses `{input}`, where the call {}. Add `{also}`.", outcome(action));
        let edit = self.set(&[key.name.text(), &also], rule.action);
        self.add_at(
            severity_of_failed(if is_lost { rule.action } else { Allow }),
            PARTIAL_PATH,
            key,
            Some(rule),
            message,
        )
        .fix(&format!("Add `{also}`"), edit);
        Some(())
    }

    fn names_folder(&self, path: &str) -> bool {
        let name = last_segment(path);
        let looks_like_one = DOT_FOLDERS.contains(&name)
            || (name.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
                && !BARE_FILES.contains(&name));
        self.project.is_folder(path) || (looks_like_one && self.documents.files().get(path).is_none())
    }

    /// What no rule matches runs, so a list of allows is no allow list.
    pub(super) fn check_only_allows(&mut self) {
        for (tool, other) in [
            ("bash", "rm -rf build"),
            ("edit", "kortix.yaml"),
            ("read", "secrets/key.pem"),
            ("task", "general"),
            ("skill", "kortix-cli"),
        ] {
            let Some(key) = self.key(tool).filter(|key| key.is_map && key.is_only(Allow)) else { continue };
            // OpenCode asks before it reads a `.env` file, unless a rule allows that.
            let lifts_default = key.rules.iter().any(|rule| rule.pattern.text().contains(".env"));
            if !lifts_default && key.winner(other).is_none() && self.decide(tool, other) == Allow {
                let message = format!(
                    "These patterns limit nothing: what none matches runs too, such as `{other}`. Add `\"*\": ask`."
                );
                let edit = self.set(&[tool, "*"], if tool == "skill" { remit_policy::Action::Deny } else { Ask });
                self.add_at(Severity::Risk, ONLY_ALLOWS, key, None, message).fix("Limit the rest", edit);
            }
        }
        let keys = self.written_keys();
        let only_looks = !keys.is_empty()
            && keys.iter().all(|key| {
                matches!(key.value, KeyValue::Bare(Allow))
                    && matches!(&*key.name, "read" | "glob" | "grep" | "list" | "lsp" | "webfetch" | "websearch")
            });
        if let Some(key) = self.key("read").filter(|_| only_looks && *self.agent.grant(GrantKind::Tools) == Grant::All)
        {
            let message =
                "These rules limit nothing: a tool with no rule runs too, even `edit` and `bash`. Add `\"*\": ask`.";
            let edit = self.set(&["*"], Ask);
            self.add_at(Severity::Risk, ONLY_ALLOWS, key, None, message.into()).fix("Limit the rest", edit);
        }
    }
}
