//! Patterns that miss what their author meant. An agent's rules and a team's are written with the same slips.

use remit_model::last_segment;
use remit_policy::pattern::Pattern;

use crate::subjects::Kind;

pub const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];
/// The names of their scripts and tasks have colons.
const TASK_RUNNERS: [&str; 9] = ["run", "yarn", "pnpm", "bun", "rake", "rails", "artisan", "task", "composer"];

/// What is wrong with a pattern in another program's syntax, and the one to write instead, if that is evident.
pub fn foreign_syntax(pattern: &str, kind: Kind) -> Option<(String, Option<String>)> {
    let fault = |problem: &str, instead: Option<String>| {
        Some((format!("Only `*` and `?` are special in a pattern, so {problem}."), instead))
    };
    if !pattern.is_ascii() && pattern.starts_with(CURLY_QUOTES) {
        return fault("these curly quotes are part of it", Some(pattern.trim_matches(CURLY_QUOTES).into()));
    }
    if pattern.starts_with('!') {
        return fault("`!` negates nothing. Give the pattern without it the opposite action", None);
    }
    let is_anchored_at_end = pattern.ends_with('$') && (pattern.contains(".*") || pattern.contains("\\."));
    if pattern.starts_with('^') || is_anchored_at_end {
        let instead = pattern.trim_start_matches('^').trim_end_matches('$').replace(".*", "*").replace("\\.", ".");
        return fault("this is not a regular expression", Some(instead));
    }
    let wrapped = pattern.strip_suffix(')').and_then(|call| call.split_once('('));
    if let Some((tool, inside)) = wrapped.filter(|(tool, _)| matches!(*tool, "Bash" | "Read" | "Edit" | "Write")) {
        let instead = inside.strip_suffix(":*").map_or(inside.into(), |command| [command, " *"].concat());
        return fault(&["`", tool, "(…)` is part of it"].concat(), Some(instead));
    }
    if pattern
        .split_once('{')
        .and_then(|(_, rest)| rest.split_once('}'))
        .is_some_and(|(inside, _)| inside.contains(','))
    {
        return fault("the braces match only themselves. Write one pattern for each choice", None);
    }
    let (command, rest) = pattern.split_once(":*").filter(|_| kind == Kind::PiCommand)?;
    let mut words = command.rsplit(' ');
    let is_word =
        words.next().filter(|word| !word.is_empty())?.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
    let is_script = words.any(|word| TASK_RUNNERS.contains(&word));
    // In `git push origin main:*` and `docker run app:*` the colon is an argument's.
    let is_argument = !rest.is_empty() && (command.contains('*') || command.split(' ').count() > 2);
    fault("`:*` asks for a colon after the command", Some([command, " *", rest].concat()))
        .filter(|_| is_word && !is_script && !is_argument)
}

/// A text without the characters that a web page or a word processor slips in, if it has any.
pub fn retyped(text: &str) -> Option<String> {
    let plain = |letter: char| match letter {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => Some(""),
        '\u{2010}' | '\u{2011}' | '\u{2212}' => Some("-"),
        '\u{2013}' | '\u{2014}' if text.contains(" \u{2013}") || text.contains(" \u{2014}") || text.contains(['*']) => {
            Some("--")
        }
        '\u{ff0a}' | '\u{2217}' => Some("*"),
        _ => (letter.is_whitespace() && !matches!(letter, ' ' | '\n')).then_some(" "),
    };
    let retype = |letter: char| plain(letter).map_or_else(|| letter.to_string(), String::from);
    text.chars().any(|letter| plain(letter).is_some()).then(|| text.chars().map(retype).collect())
}

/// Why a path pattern misses some of its files, and a second pattern that covers those.
pub fn partial_path(pattern: &Pattern, is_folder: &dyn Fn(&str) -> bool) -> Option<(&'static str, String)> {
    let text = pattern.text();
    let direct = text.strip_prefix("**/").map(String::from);
    match direct.or_else(|| text.contains("/**/").then(|| text.replacen("/**/", "/", 1))) {
        Some(direct) => Some(("`**/` needs one more folder in the path", direct)),
        None => (pattern.is_literal() && !last_segment(text).is_empty() && is_folder(text))
            .then(|| ("A folder's name does not cover the files in it", [text, "/*"].concat())),
    }
}
