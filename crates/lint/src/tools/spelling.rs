//! Patterns that are written for a text that they never meet, or in another tool's syntax.

use remit_manifest::{Code, Severity};
use remit_policy::{
    Action,
    tools::{
        block::{Key, Rule},
        evaluate::strictness,
        path::{Place, WORKSPACE},
        shell,
    },
};
use remit_proof::{
    slips::{foreign_syntax, retyped},
    subjects::{Kind, has_shell_syntax},
};

use super::advisor::{Advisor, outcome, severity_of_failed};

/// A final space and `*` match a command with or without arguments.
const BARE_COMMAND: Code = Code("bare-command");
/// A pattern spans `|`, `&&` or `;`.
const SPLIT_PATTERN: Code = Code("split-pattern");
/// A path pattern starts with `/`, `./` or `~`, or ends with `/`; or a pattern holds an invisible character.
const UNMATCHABLE_PATTERN: Code = Code("unmatchable-pattern");
/// Braces, a leading `!` or `^`, Claude Code's `:*` and curly quotes match only themselves.
const FOREIGN_PATTERN: Code = Code("foreign-pattern");

/// What is wrong with a pattern, and the pattern to write instead, if one is evident.
type Fault = (Code, String, Option<String>);

fn stray_character(pattern: &str) -> Option<Fault> {
    let message =
        "This holds a character that is invisible or only looks like a plain one, so it misses what people type.";
    retyped(pattern).map(|instead| (UNMATCHABLE_PATTERN, message.into(), Some(instead)))
}

fn unmatchable_path(pattern: &str) -> Option<Fault> {
    let instead = if pattern.starts_with('/') || pattern.starts_with("./") {
        Some(Place::of(pattern).relative(".").into_owned()).filter(|path| !path.starts_with("../"))
    } else if pattern.starts_with("~/") || pattern.starts_with("$HOME") {
        None
    } else if pattern.ends_with('/') {
        Some(pattern.into())
    } else {
        return None;
    };
    let instead =
        instead.map(|path| if pattern.ends_with('/') { [path.trim_end_matches('/'), "/*"].concat() } else { path });
    let outside = if instead.is_none() { " For a path outside it, use `external_directory`." } else { "" };
    let message =
        format!("This matches no path, since paths are written from `{WORKSPACE}`, as in `src/main.ts`.{outside}");
    Some((UNMATCHABLE_PATTERN, message, instead))
}

fn unmatchable_folder(pattern: &str) -> Option<Fault> {
    let fault = |message: &str, instead| Some((UNMATCHABLE_PATTERN, String::from(message), instead));
    if pattern.starts_with('~') || pattern.starts_with("$HOME") {
        return fault(
            "On pi this matches nothing, since only OpenCode expands it. Spell out the home directory.",
            None,
        );
    }
    if pattern.strip_prefix(WORKSPACE).is_some_and(|rest| rest.starts_with('/')) {
        return fault("This matches nothing, since only paths outside `/workspace` are checked here.", None);
    }
    let is_absolute = pattern.starts_with(['/', '*', '?']);
    let instead =
        is_absolute.then(|| [pattern.trim_end_matches('/'), "/*"].concat()).filter(|_| !pattern.contains('*'));
    let message = "This matches nothing, since patterns here see an absolute folder and `/*`, such as `/srv/data/*`.";
    fault(message, instead).filter(|_| !is_absolute || !pattern.ends_with(['*', '?']))
}

impl<'a> Advisor<'a> {
    pub(super) fn check_spelling(&mut self, key: &'a Key) {
        // Trying one pattern can take a pass over all the others.
        const MOST_TRIED: usize = 1000;
        let (tool, kind) = self.tool_of(key);
        for rule in key.rules.iter().filter(|rule| !rule.pattern.is_star()).take(MOST_TRIED) {
            if self.is_full() {
                return;
            }
            let pattern = rule.pattern.text();
            let foreign =
                || foreign_syntax(pattern, kind).map(|(message, instead)| (FOREIGN_PATTERN, message, instead));
            let fault = stray_character(pattern).or_else(foreign).or_else(|| match kind {
                _ if !key.name.is_literal() => None,
                Kind::Folder => unmatchable_folder(pattern),
                Kind::PiCommand => self.split_command(key, rule).or_else(|| self.bare_command(key, rule)),
                // On OpenCode the patterns of `glob` and `grep` see the search text, which may be anything.
                _ if matches!(tool, "read" | "edit" | "write") => unmatchable_path(pattern),
                _ => None,
            });
            let Some((code, message, instead)) = fault else {
                if matches!(key.name.text(), "read" | "edit" | "write") {
                    self.check_path(key, rule);
                }
                continue;
            };
            // A call that still asks is not lost.
            let is_mild =
                matches!(code, BARE_COMMAND | SPLIT_PATTERN) && self.decide(tool, &sample(code, rule)) != Action::Allow;
            let severity = if is_mild { Severity::Hint } else { severity_of_failed(rule.action) };
            let edit = instead.as_ref().and_then(|instead| self.rewrite_pattern(key, rule, instead));
            let finding = self.add_at(severity, code, key, Some(rule), message);
            if let Some(instead) = instead {
                let title = format!("Write `{instead}`");
                finding.fix(&title, edit).add(&(title + "."));
            }
        }
    }

    fn bare_command(&self, key: &'a Key, rule: &Rule) -> Option<Fault> {
        let pattern = rule.pattern.text();
        let is_words = pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_".contains(&byte));
        (is_words && rule.action != Action::Allow && self.decide("bash", pattern) == rule.action).then_some(())?;
        let (input, action) = self.slips_past(key, rule, &sample(BARE_COMMAND, rule))?;
        let message = format!("`{pattern}` matches only with nothing after it, so `{input}` {}.", outcome(action));
        Some((BARE_COMMAND, message, Some([pattern, " *"].concat())))
    }

    fn split_command(&self, key: &'a Key, rule: &Rule) -> Option<Fault> {
        let pattern = rule.pattern.text();
        if pattern.starts_with(' ') || pattern.ends_with(' ') {
            let message = "This matches no command, since commands are trimmed first.".into();
            return Some((UNMATCHABLE_PATTERN, message, Some(pattern.trim().into())));
        }
        if pattern.contains("  ") && !pattern.contains(['"', '\'']) && rule.action != Action::Allow {
            let message = "This matches only a command that is typed with the same extra space.".into();
            return Some((UNMATCHABLE_PATTERN, message, Some(Vec::from_iter(pattern.split_whitespace()).join(" "))));
        }
        has_shell_syntax(&rule.pattern).then_some(())?;
        let (line, mut pieces, mut is_met) = (sample(SPLIT_PATTERN, rule), Vec::new(), false);
        let mut visit = |command: &str| {
            is_met |= rule.pattern.matches(command);
            pieces.push(command.to_owned());
        };
        shell::pi::commands(&line, &mut visit).ok()?;
        let (_, action) = self.try_subject(key, &line).filter(|_| !is_met && pieces.len() > 1)?;
        let is_harmless =
            action == rule.action || (rule.action == Action::Ask && strictness(action) > strictness(rule.action));
        let message = format!(
            "This misses `{line}`, which {}: rules see `{}` one at a time. Write a pattern for one of those.",
            outcome(action),
            pieces.join("` and `"),
        );
        (!is_harmless).then_some((SPLIT_PATTERN, message, None))
    }
}

/// A line that the author of a pattern with this fault evidently meant it to match.
fn sample(code: Code, rule: &Rule) -> String {
    if code == BARE_COMMAND {
        return [rule.pattern.text(), " --verbose"].concat();
    }
    let pattern = rule.pattern.text();
    let after_word = |start: &&str| start.ends_with(|last: char| last.is_ascii_alphabetic() || last == ' ');
    let whole = pattern
        .strip_suffix('*')
        .filter(after_word)
        .map(str::trim_end)
        .filter(|start| !start.ends_with(['|', '&', ';']));
    whole.unwrap_or(pattern).replace(['*', '?'], "x")
}
