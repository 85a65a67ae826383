//! Allowed commands that undo what the agent's other rules forbid.

use std::sync::LazyLock;

use remit_manifest::{Change, Code, Severity, disjoint};
use remit_policy::{
    Action::{self, Allow, Ask, Deny},
    pattern::Pattern,
    tools::{
        block::{Key, Rule},
        knowledge::{self, Hazard, Power},
    },
};

use super::advisor::{Advisor, outcome};

/// An allowed command runs others (`find *`, `git *`), reads what `read` denies (`cat *`), or writes what `edit` denies
/// (`> file`).
pub(super) const LEAKING_ALLOW: Code = Code("leaking-allow");

/// Each is tried against every hazard.
const MOST_ALLOWS: usize = 200;
const MOST_FILES: usize = 3;
/// No rule is likely to name this.
const UNLISTED_COMMAND: &str = "unlisted-program --flag";

/// Each hazard that takes a command or a file, with its example.
static HAZARDS: LazyLock<Vec<(Hazard, String)>> = LazyLock::new(|| {
    let takes_target = |hazard: &Hazard| matches!(hazard.power, Power::Runs | Power::Reads | Power::Writes);
    knowledge::hazards().into_iter().filter(takes_target).map(|hazard| (hazard.clone(), hazard.example())).collect()
});

impl<'a> Advisor<'a> {
    /// Whether a command that no rule names is asked about or refused.
    pub(super) fn limits_shell(&self) -> bool {
        self.decide("bash", UNLISTED_COMMAND) != Allow
    }

    /// Says nothing where the shell is open anyway.
    pub(super) fn check_leaks(&mut self) -> Option<()> {
        let key = self.key("bash").filter(|key| key.is_map && self.limits_shell())?;
        let (secrets, guarded) = (self.denied_files("read"), self.denied_files("edit"));
        let has_deny = self.agent.behavior.rules.as_ref().is_ok_and(|rules| rules.actions().contains(&Deny));
        let mut redirecting = Vec::new();
        for rule in key.rules.iter().filter(|rule| rule.action == Allow && !rule.pattern.is_literal()).take(MOST_ALLOWS)
        {
            let start = rule.pattern.text().trim_end_matches([' ', '*']);
            let usual = HAZARDS.iter().filter(|(_, example)| rule.pattern.matches(example)).map(|(hazard, _)| hazard);
            let respelt = knowledge::hazards_after(start);
            let hazards: Vec<&Hazard> = usual.chain(&respelt).collect();
            let through = |power, targets: &[String]| {
                let mut tries = hazards
                    .iter()
                    .filter(|hazard| hazard.power == power)
                    .flat_map(|hazard| targets.iter().map(|target| hazard.example_on(target)));
                tries.find(|line| rule.pattern.matches(line) && self.decide("bash", line) == Allow)
            };
            let runs = hazards
                .iter()
                .any(|hazard| hazard.power == Power::Runs)
                .then(|| through(Power::Runs, &self.closed_commands(key)))
                .flatten();
            // A way out by a subcommand or a long option is obscure, and matters to an author who refuses something outright.

            let is_plain = !start.contains(' ') && runs.as_ref().is_some_and(|line| !line.contains(" --"));
            let (severity, line, power) =
                match (runs, through(Power::Reads, &secrets), through(Power::Writes, &guarded)) {
                    (Some(line), ..) if has_deny || is_plain => (Severity::Risk, line, "run any command"),
                    (_, Some(line), _) => (Severity::Risk, line, "read the files that `read` denies"),
                    (.., Some(line)) => (Severity::Risk, line, "write the files that `edit` denies"),
                    (Some(line), ..) => (Severity::Hint, line, "run any command"),
                    (None, None, None) => {
                        redirecting.extend(self.redirected(rule, &guarded).map(|line| (rule, line)));
                        continue;
                    }
                };
            let pattern = rule.pattern.text();
            let (title, edit) = match self.permission.and_then(|permission| permission.get("bash")) {
                Some(shell) if self.decide("bash", UNLISTED_COMMAND) == Deny => {
                    ("Remove it", self.documents.fixer().remove(shell, pattern))
                }
                _ => ("Ask about it", self.set(&["bash", pattern], Ask)),
            };
            let message = format!(
                "`{pattern}` lets the agent {power}: `{line}` {}. Allow only the forms that it needs, or ask.",
                outcome(Allow)
            );
            self.add_at(severity, LEAKING_ALLOW, key, Some(rule), message).fix(title, edit);
        }
        self.report_redirection(key, &redirecting)
    }

    /// Commands that do not run by themselves, one that a rule denies first.
    fn closed_commands(&self, key: &Key) -> Vec<String> {
        let is_plain = |text: &&str| {
            !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -".contains(&byte))
        };
        let denied = key
            .rules
            .iter()
            .filter(|rule| rule.action == Deny)
            .filter_map(|rule| Some(rule.pattern.text().trim_end_matches([' ', '*'])).filter(is_plain));
        denied
            .take(1)
            .chain(["id", "whoami"])
            .filter(|command| self.decide("bash", command) != Allow)
            .map(String::from)
            .collect()
    }

    /// Files that the agent's own rules keep a tool from.
    pub(super) fn denied_files(&self, tool: &str) -> Vec<String> {
        let rules =
            self.key(tool).into_iter().flat_map(|key| key.rules.iter().rev()).filter(|rule| rule.action == Deny);
        let sample = |rule: &Rule| match rule.pattern.text().trim_start_matches(['*', '/']) {
            "" => "README.md".into(),
            rest => Pattern::of(rest).filled("x").replace("xx", "x"),
        };
        let is_plain = |file: &String| file.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-_".contains(&byte));
        rules.take(MOST_FILES).map(sample).filter(|file| is_plain(file) && self.decide(tool, file) == Deny).collect()
    }

    /// A line by which an allowed command writes one of these files.
    fn redirected(&self, rule: &Rule, files: &[String]) -> Option<String> {
        let command = Pattern::of(rule.pattern.text().strip_suffix('*')?.trim_end()).filled("x");
        let line = [&command, " > ", files.first()?].concat();
        (rule.pattern.matches(&line) && self.decide("bash", &line) == Allow).then_some(line)
    }

    /// One finding stands for every rule that admits a redirection.
    fn report_redirection(&mut self, key: &'a Key, rules: &[(&'a Rule, String)]) -> Option<()> {
        let (first, line) = rules.iter().min_by_key(|(rule, _)| rule.source.span)?;
        let others = match rules.len() - 1 {
            0 => String::new(),
            count => format!(" The same goes for {count} more."),
        };
        let message = format!(
            "The `*` of `{}` also admits `>`, so `{line}` writes a file that `edit` denies.{others}",
            first.pattern.text()
        );
        let action: Action = self.decide("bash", UNLISTED_COMMAND);
        let edits = rules.iter().map(|(rule, _)| self.set(&["bash", &[rule.pattern.text(), ">*"].concat()], action));
        let edits = edits.collect::<Option<Vec<_>>>().and_then(disjoint);
        self.add_at(Severity::Risk, LEAKING_ALLOW, key, Some(first), message)
            .offer(edits.map(|edits| Change::needs_review("Keep `>` out of those commands", edits)));
        Some(())
    }
}
