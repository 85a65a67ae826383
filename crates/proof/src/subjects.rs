//! Which texts a harness can ever match patterns against, and how to make a call that yields one.
//!
//! Invariant: a kind of subject is described too widely, if anything. So finding none is a proof, and one that is found
//! must still be confirmed by the evaluator.

use remit_model::ecma;
use remit_policy::pattern::Pattern;

use crate::search::{ANY, Budget, FREE, Query, Shape, Spent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    PiCommand,
    OpenCodeCommand,
    PiPath,
    OpenCodePath,
    /// An absolute folder followed by `/*`.
    Folder,
    Url,
    Name,
}

const START: u128 = 1;
const PLAIN: u128 = 1 << 1;
const AFTER_ANGLE: u128 = 1 << 2;
/// After an `&` that only a `>` can keep from ending the command.
const AMPERSAND: u128 = 1 << 3;
const ESCAPED: u128 = 1 << 4;
const SINGLE: u128 = 1 << 5;
const DOUBLE: u128 = 1 << 6;
const DOUBLE_ESCAPED: u128 = 1 << 7;
/// In a substitution, which any closing character may or may not end.
const NESTED: u128 = 1 << 8;
/// The first of the states that stand for positions in [`NON_COMMANDS`].
const WORDS: usize = 9;
const NON_COMMANDS: &[u8] = b"if then elif else do while until time ! { fi done esac } ";

/// One command on pi: its quotes are closed, and it has no separator outside them.
static COMMAND: Shape = Shape { step: step_command, accepting: PLAIN | AFTER_ANGLE | ESCAPED, letters: "\"'\\><()`" };
/// A line in which pi finds no command, and so matches whole.
static EMPTY_LINE: Shape =
    Shape { step: step_empty_line, accepting: START | COMMAND.accepting | word_states(false), letters: " ;\"'\\><()`" };
const AFTER_SLASH: u128 = 1 << 2;
const AFTER_SLASH_STAR: u128 = 1 << 3;
/// It starts with `/` and ends with `/*`.
static FOLDER: Shape = Shape { step: step_folder, accepting: AFTER_SLASH_STAR, letters: "/*" };

fn step_command(states: u128, unit: u32) -> u128 {
    let letter = char::from_u32(unit).unwrap_or(ANY);
    let when = |from: u128, to: u128| if states & from == 0 { 0 } else { to };
    let kept = if matches!(letter, '<' | '>') { AFTER_ANGLE } else { PLAIN };
    let unquoted = match letter {
        '\\' => ESCAPED,
        '\'' => SINGLE,
        '"' => DOUBLE,
        '(' | '`' => NESTED,
        '&' => AMPERSAND | when(AFTER_ANGLE, PLAIN),
        '|' => when(AFTER_ANGLE, PLAIN),
        ')' | ';' | '\n' => 0,
        _ => kept,
    };
    let in_double = match letter {
        '\\' => DOUBLE_ESCAPED,
        '"' => PLAIN,
        '(' | '`' => DOUBLE | NESTED,
        _ => DOUBLE,
    };
    when(START | PLAIN | AFTER_ANGLE, unquoted)
        | when(AMPERSAND, if letter == '>' { AFTER_ANGLE } else { 0 })
        | when(ESCAPED, kept)
        | when(SINGLE, if letter == '\'' { PLAIN } else { SINGLE })
        | when(DOUBLE, in_double)
        | when(DOUBLE_ESCAPED, DOUBLE)
        | when(NESTED, if matches!(letter, ')' | '`') { NESTED | PLAIN | DOUBLE } else { NESTED })
}

/// The states at the start of each of [`NON_COMMANDS`], or those at the end.
const fn word_states(at_start: bool) -> u128 {
    let (mut rest, mut state, mut ends) = (NON_COMMANDS, 1 << WORDS, 0);
    while let [letter, after @ ..] = rest {
        ends |= if *letter == b' ' { state } else { 0 };
        (rest, state) = (after, state << 1);
    }
    if at_start { ends << 1 | 1 << WORDS } else { ends }
}

/// Each piece of the line is blank, a word that pi drops, or starts with a bracket. A free unit may be any of those.
fn step_empty_line(states: u128, unit: u32) -> u128 {
    let letter = char::from_u32(unit).unwrap_or(ANY);
    let is_separator = unit == FREE || matches!(letter, ';' | '&' | '|' | '\n');
    let mut next = step_command(states & !START, unit);
    let words = if states & START == 0 { states } else { states | const { word_states(true) } };
    for (at, wanted) in NON_COMMANDS.iter().enumerate().filter(|(at, _)| words >> (WORDS + at) & 1 == 1) {
        next |= if *wanted != b' ' && (unit == FREE || unit == u32::from(*wanted)) { 2 << (WORDS + at) } else { 0 };
    }
    let is_between = states & (START | const { word_states(false) }) != 0;
    if (is_between && (is_separator || ecma::is_space(letter))) || (is_separator && states & (PLAIN | AFTER_ANGLE) != 0)
    {
        next |= START;
    }
    next | if states & START != 0 && letter == '(' { NESTED } else { 0 }
}

fn step_folder(states: u128, unit: u32) -> u128 {
    match char::from_u32(unit) {
        Some('/') => AFTER_SLASH,
        _ if states == START => 0,
        Some('*') if states == AFTER_SLASH => AFTER_SLASH_STAR,
        _ => PLAIN,
    }
}

/// The texts that patterns under one key can meet.
pub struct Subjects {
    pub kind: Kind,
    /// No subject matches one of these.
    impossible: Vec<Pattern>,
    /// A subject that matches one of these takes a backslash or the like to make, so it is a poor example.
    unusual: Vec<Pattern>,
}

fn patterns(list: &str) -> Vec<Pattern> {
    list.split_terminator(',').map(Pattern::of).collect()
}

pub fn has_shell_syntax(pattern: &Pattern) -> bool {
    pattern.text().bytes().any(|byte| matches!(byte, b';' | b'&' | b'|' | b'\n' | b'\'' | b'"' | b'(' | b')' | b'`'))
}

fn find_empty_line(query: &Query, budget: &mut Budget) -> Result<Option<String>, Spent> {
    let mut query = Query { shape: Some(&EMPTY_LINE), ..query.clone() };
    let Some(text) = query.find(budget)? else { return Ok(None) };
    // The shape does not look inside brackets, where any text would be a command.
    let filled = patterns("*(?*)*,*`*,");
    query.forbidden.extend(&filled);
    Ok(query.find(budget)?.or(Some(text)))
}

impl Subjects {
    pub fn new(kind: Kind) -> Self {
        const ODD_PATHS: &str = " *,* ,/*,*/,*//*,.,./*,*/.,*/./*,*/..,*/../*,../workspace,../workspace/*,";
        let (impossible, unusual) = match kind {
            Kind::PiCommand => {
                (" *,* ,(*,if ?*,then ?*,elif ?*,else ?*,do ?*,while ?*,until ?*,time ?*,! ?*,{ ?*,", "")
            }
            Kind::OpenCodeCommand => (
                " *,* ,;*,|*,cd *,chdir *,pushd *,popd *,push-location *,set-location *,",
                "export *,declare *,typeset *,local *,readonly *,unset *,-*,",
            ),
            Kind::PiPath => (",", ODD_PATHS),
            Kind::OpenCodePath => (".,", ODD_PATHS),
            Kind::Folder => ("", "/workspace/*,*//*,*/./*,*/../*,"),
            Kind::Url | Kind::Name => ("", " *,"),
        };
        Self { kind, impossible: patterns(impossible), unusual: patterns(unusual) }
    }

    /// A subject that answers the query, an ordinary one if there is any.
    pub fn find(&self, query: &Query, budget: &mut Budget) -> Result<Option<String>, Spent> {
        let Some(text) = self.search(query, false, budget)? else {
            return if self.kind == Kind::PiCommand { find_empty_line(query, budget) } else { Ok(None) };
        };
        if self.kind == Kind::PiCommand {
            Ok(Some(text))
        } else {
            Ok(self.find_ordinary(query, budget)?.or(Some(text)))
        }
    }

    /// A subject that answers the query, of the sort that real calls have.
    pub fn find_ordinary(&self, query: &Query, budget: &mut Budget) -> Result<Option<String>, Spent> {
        self.search(query, true, budget)
    }

    fn search(&self, query: &Query, is_ordinary: bool, budget: &mut Budget) -> Result<Option<String>, Spent> {
        let mut query = query.clone();
        query.forbidden.extend(&self.impossible);
        query.forbidden.extend(self.unusual.iter().filter(|_| is_ordinary));
        // Without such characters in a required pattern, a shortest text has none either.
        let needs_quotes = query.required.iter().any(|pattern| has_shell_syntax(pattern));
        query.shape = match self.kind {
            Kind::Folder => Some(&FOLDER),
            Kind::PiCommand if needs_quotes => Some(&COMMAND),
            // A here-document can put any text in one of OpenCode's subjects.
            Kind::OpenCodeCommand if needs_quotes && is_ordinary => Some(&COMMAND),
            _ => None,
        };
        query.find(budget)
    }

    /// Texts like a found one, the most natural first. The caller must check that the one it takes still answers.
    pub fn wordings(&self, found: &str) -> Vec<String> {
        let (stock, words): (&[&str], &[&str]) = match self.kind {
            Kind::PiCommand | Kind::OpenCodeCommand => {
                (&["git status", "git push", "npm test", "rm -rf build", "ls", "make", "whoami"], &["main", "ls"])
            }
            Kind::PiPath | Kind::OpenCodePath => {
                (&["README.md", "src/main.ts", ".env", "../etc/hosts"], &["notes.txt", "app"])
            }
            Kind::Folder => (&["/etc/*", "/srv/data/*"], &["data"]),
            Kind::Url => (&["https://example.com/"], &["example.com"]),
            Kind::Name => (&["example"], &["example"]),
        };
        let mut texts: Vec<String> = Vec::new();
        let mut add = |text: String| texts.push(text);
        stock.iter().for_each(|text| add((*text).into()));
        // A shortest text leaves a wildcard empty wherever it can: `src/.ts`, `--force`, `rm`.
        let ends_open = found.ends_with(['-', '_', '=', ':', '/', '.']);
        let bare = found.trim_start_matches(ANY);
        for word in words {
            let filled = found.replace(ANY, word);
            match self.kind {
                Kind::PiCommand | Kind::OpenCodeCommand if bare.starts_with(['-', '.', '/']) => {
                    add([if bare.starts_with('-') { "git push " } else { "cat " }, &bare.replace(ANY, word)].concat());
                }
                Kind::PiCommand | Kind::OpenCodeCommand if !found.contains([' ', ANY]) => {
                    add([&filled, " --help"].concat())
                }
                Kind::PiPath | Kind::OpenCodePath if !found.ends_with(".env") => {
                    add(["/", &filled].concat().replace("/.", "/notes.").chars().skip(1).collect());
                }
                _ => {}
            }
            add(if ends_open { filled + word } else { filled });
        }
        for filler in ["x", "z", "7", "_", ";", " ", "\t"] {
            add(found.replace(ANY, filler));
        }
        add(found.into());
        texts
    }
}
