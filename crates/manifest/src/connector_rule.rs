//! Reading one rule of `policies`. Validation reports what is malformed here, and previews evaluate the rest.

use std::rc::Rc;

use remit_syntax::{Node, Span};

use crate::{Platform, names};

const MOST_CONDITIONS: usize = 10;

pub struct Rule {
    pub pattern: Pattern,
    pub action: RuleAction,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleAction {
    AlwaysRun,
    RequireApproval,
    Block,
}

/// Both kinds ignore case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Covers the whole text, and only `*` is special.
    Glob(Rc<str>),
    /// JavaScript's syntax, not anchored. `flags` includes `i`. It may not compile.
    Regex { body: Rc<str>, flags: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Identifiers joined by dots.
    pub arg: Rc<str>,
    pub pattern: Pattern,
    pub negate: bool,
}

/// Why a rule cannot be read: where, and a sentence.
pub struct Malformed {
    pub span: Span,
    pub reason: &'static str,
}

impl Pattern {
    pub fn read(text: &str) -> Self {
        let is_regex = |(_, flags): &(&str, &str)| {
            text.len() > 2
                && flags.bytes().all(|flag| flag.is_ascii_lowercase())
                && !text.contains(['\n', '\r', '\u{2028}', '\u{2029}'])
        };
        match text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')).filter(is_regex) {
            Some((body, flags)) => {
                Self::Regex { body: body.into(), flags: [flags, if flags.contains('i') { "" } else { "i" }].concat() }
            }
            None => Self::Glob(text.into()),
        }
    }

    /// Why Kortix refuses this expression where it checks them.
    pub fn fault(&self, platform: &dyn Platform) -> Option<&'static str> {
        match self {
            Self::Regex { body, flags } if !platform.regex_compiles(body, flags) => {
                Some("Text between slashes is a regular expression, and this one does not compile.")
            }
            Self::Regex { body, .. } if has_nested_repetition(body) => {
                Some("This regular expression repeats a group that itself repeats, which can take too long to match.")
            }
            _ => None,
        }
    }
}

/// A group followed by `*`, `+` or `{`, whose inside holds `*`, `+` or `{m,n}`.
fn has_nested_repetition(body: &str) -> bool {
    let mut groups_repeat = Vec::new();
    let mut rest = body.chars();
    while let Some(character) = rest.next() {
        let repeats = match character {
            '\\' => {
                rest.next();
                false
            }
            '(' => {
                groups_repeat.push(false);
                false
            }
            ')' => match groups_repeat.pop() {
                Some(true) if rest.as_str().starts_with(['*', '+', '{']) => return true,
                inside => inside == Some(true),
            },
            '{' => {
                let past_digits = |text| str::trim_start_matches(text, |digit: char| digit.is_ascii_digit());
                past_digits(rest.as_str()).strip_prefix(',').is_some_and(|rest| past_digits(rest).starts_with('}'))
            }
            _ => matches!(character, '*' | '+'),
        };
        if let Some(innermost) = groups_repeat.last_mut() {
            *innermost |= repeats;
        }
    }
    false
}

impl RuleAction {
    pub(crate) const WORDS: &'static [&'static str] = &["always_run", "require_approval", "block"];

    fn read(value: &Node) -> Option<Self> {
        let mut actions = Self::WORDS.iter().zip([Self::AlwaysRun, Self::RequireApproval, Self::Block]);
        actions.find(|(word, _)| value.folds_to(&[word])).map(|(_, action)| action)
    }
}

impl Rule {
    pub fn read(rule: &Node, platform: &dyn Platform) -> Result<Self, Malformed> {
        let malformed = |key, reason| Malformed { span: rule.get(key).unwrap_or(rule).span, reason };
        let pattern = rule.get("match").and_then(Node::non_blank).map(Pattern::read);
        let action = rule.get("action").and_then(RuleAction::read);
        Ok(Self {
            pattern: pattern.ok_or_else(|| malformed("match", "A rule needs a `match`, such as `gmail.send_*`."))?,
            action: action
                .ok_or_else(|| malformed("action", "`action` must be `always_run`, `require_approval` or `block`."))?,
            conditions: read_conditions(rule, platform)?,
        })
    }
}

pub(crate) fn read_conditions(rule: &Node, platform: &dyn Platform) -> Result<Vec<Condition>, Malformed> {
    let malformed = |node: &Node, reason| Malformed { span: node.span, reason };
    let Some(conditions) = rule.get_set("conditions") else { return Ok(Vec::new()) };
    let items = conditions.as_list().filter(|items| items.len() <= MOST_CONDITIONS);
    let items = items
        .ok_or_else(|| malformed(conditions, "`conditions` must be a list of at most 10 `{ arg, match }` maps."))?;
    let read = |item: &Node| {
        let at = |key, reason| malformed(item.get(key).unwrap_or(item), reason);
        let is_step =
            |step: &str| names::is_identifier(step) && !matches!(step, "__proto__" | "constructor" | "prototype");
        let arg = item.get("arg").and_then(Node::as_str).filter(|arg| arg.split('.').all(is_step));
        let arg =
            arg.ok_or_else(|| at("arg", "A condition needs an `arg`: an argument's name, or names joined by dots."))?;
        let text = item.get("match").and_then(Node::as_str).filter(|text| !text.is_empty());
        let pattern = Pattern::read(
            text.ok_or_else(|| at("match", "A condition needs a `match` that is text. Quote a number."))?,
        );
        let negate = item
            .get("negate")
            .map_or(Some(false), Node::as_bool)
            .ok_or_else(|| at("negate", "`negate` must be `true` or `false`."))?;
        pattern
            .fault(platform)
            .map_or(Ok(Condition { arg: arg.into(), pattern, negate }), |reason| Err(at("match", reason)))
    };
    items.iter().map(read).collect()
}
