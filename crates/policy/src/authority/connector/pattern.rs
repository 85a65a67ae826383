//! Matching a connector rule's patterns and conditions, within a bounded amount of work.

use remit_model::{Argument, Condition, ConnectorPattern as Pattern, ConnectorRule, Platform, ecma};

use super::regex_cost;

/// The steps that one answer may take, over all of its rules.
const MOST_STEPS: f64 = 2e7;
/// What one trip to the engine is counted as.
const STEPS_PER_SEARCH: f64 = 500.0;
const LINE_BREAKS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// Each test gives nothing if it could take more work than is left.
pub struct Matcher<'a> {
    platform: &'a dyn Platform,
    steps_left: f64,
}

impl<'a> Matcher<'a> {
    pub fn new(platform: &'a dyn Platform) -> Self {
        Self { platform, steps_left: MOST_STEPS }
    }

    fn spend(&mut self, steps: f64) -> Option<()> {
        (steps <= self.steps_left).then(|| self.steps_left -= steps)
    }

    pub fn applies(&mut self, rule: &ConnectorRule, text: &str, args: Option<&Argument>) -> Option<bool> {
        let mut applies = self.matches(&rule.pattern, text);
        for condition in &rule.conditions {
            if applies != Some(false) {
                applies = both(applies, self.holds(condition, args));
            }
        }
        applies
    }

    fn holds(&mut self, condition: &Condition, args: Option<&Argument>) -> Option<bool> {
        let (path, last) = condition.arg.rsplit_once('.').unwrap_or(("", &condition.arg));
        let holder = args.and_then(|args| path.split_terminator('.').try_fold(args, Argument::get));
        let passes = match holder {
            Some(Argument::List(items)) if last == "length" => {
                self.matches(&condition.pattern, &items.len().to_string())?
            }
            _ => holder
                .and_then(|holder| holder.get(last))
                .map_or(Some(false), |value| self.passes(&condition.pattern, value))?,
        };
        Some(passes != condition.negate)
    }

    fn passes(&mut self, pattern: &Pattern, value: &Argument) -> Option<bool> {
        match value {
            Argument::Text(text) => self.matches(pattern, text),
            Argument::List(items) => {
                let mut every = Some(!items.is_empty());
                for item in items {
                    self.spend(1.0)?;
                    every = both(every, self.passes(pattern, item));
                    if every == Some(false) {
                        break;
                    }
                }
                every
            }
            Argument::Null | Argument::Map(_) => Some(false),
        }
    }

    fn matches(&mut self, pattern: &Pattern, text: &str) -> Option<bool> {
        match pattern {
            Pattern::Glob(glob) if &**glob == "*" => Some(true),
            Pattern::Glob(glob) if glob.is_ascii() => {
                self.spend((glob.len() + text.len()) as f64)?;
                Some(glob_matches(&glob.to_ascii_lowercase(), &text.to_ascii_lowercase()))
            }
            // JavaScript knows which letters beyond ASCII it takes for the same.
            Pattern::Glob(glob) => self.search(&glob_to_regex(glob), "i", text),
            Pattern::Regex { body, flags } => self.search(body, flags, text),
        }
    }

    fn search(&mut self, body: &str, flags: &str, text: &str) -> Option<bool> {
        self.spend(STEPS_PER_SEARCH + (body.len() * 16 + text.len()) as f64)?;
        if !self.platform.regex_compiles(body, flags) {
            return Some(false);
        }
        self.spend(regex_cost::most_steps(body, flags, ecma::length(text))?)?;
        self.platform.regex_finds(body, flags, text)
    }
}

fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

fn glob_to_regex(glob: &str) -> String {
    let mut body = String::from("^");
    for character in glob.chars() {
        match character {
            '*' => body.push('.'),
            _ if character.is_ascii_punctuation() => body.push('\\'),
            _ => {}
        }
        body.push(character);
    }
    body + "$"
}

/// Whether a glob covers a text, both in one case. Takes linear time.
///
/// A glob has no way to spell a star, so a glob also covers another glob's text exactly when it covers all that the
/// other one does.
pub fn glob_matches(glob: &str, text: &str) -> bool {
    // A star crosses no line break, so the breaks of the two must pair up.
    let (mut globs, mut lines) = (glob.split_inclusive(LINE_BREAKS), text.split_inclusive(LINE_BREAKS));
    loop {
        let (glob, line) = match (globs.next(), lines.next()) {
            (None, None) => return true,
            (glob, line) => (glob.unwrap_or_default(), line.unwrap_or_default()),
        };
        if glob.ends_with(LINE_BREAKS) != line.ends_with(LINE_BREAKS) || covers_line(glob, line).is_none() {
            return false;
        }
    }
}

fn covers_line(glob: &str, line: &str) -> Option<()> {
    let Some((start, rest)) = glob.split_once('*') else { return (glob == line).then_some(()) };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = line.strip_prefix(start)?.strip_suffix(end)?;
    middle.split('*').try_fold(between, |left, piece| Some(left.split_once(piece)?.1)).map(drop)
}

/// A glob that is plain enough to reason about, in lower case: short, and of printable ASCII.
pub fn plain_glob(pattern: &Pattern) -> Option<String> {
    let is_plain = |glob: &str| glob.len() <= 200 && glob.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    match pattern {
        Pattern::Glob(glob) if is_plain(glob) => Some(glob.to_ascii_lowercase()),
        _ => None,
    }
}

/// The globs on a tool's path that a plain top-level glob amounts to for one connector. None, if it matches no tool.
pub fn for_connector<'g>(glob: &'g str, slug: &str) -> Vec<&'g str> {
    let prefix = slug.to_ascii_lowercase() + ".";
    let mut rests = Vec::new();
    for at in 0..glob.len() {
        let Some((head, rest)) = glob.split_at_checked(at) else { continue };
        // A star may take the end of the prefix and the start of the path.
        let head = if rest.starts_with('*') { glob.get(..=at).unwrap_or(head) } else { head };
        if (rest.starts_with('*') || head.ends_with('.')) && glob_matches(head, &prefix) {
            rests.push(rest);
        }
    }
    rests
}
