//! What well-known programs can be made to do, and which of a command's words name its operation.
//!
//! Invariant: a program that the table lacks has no [`Operation`], so nothing is assumed to be harmless. The table says
//! nothing of the shell itself: any command can be followed by `> file`.

mod table;
#[cfg(test)]
mod tests;

pub use table::Power;
use table::{HAZARDS, PLAIN};

const MOST_WORDS: usize = 3;
/// Where the well-known programs are, if a command gives a path.
const PROGRAM_FOLDERS: [&str; 5] =
    ["/bin/", "/usr/bin/", "/usr/local/bin/", "node_modules/.bin/", "./node_modules/.bin/"];

/// One way for one program to do harm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub power: Power,
    template: String,
}

impl Hazard {
    /// A single command that uses the power, such as `npm publish` or `find . -exec id \;`.
    pub fn example(&self) -> String {
        self.example_on(if self.power == Power::Runs { "id" } else { ".env" })
    }

    /// The example, made to run this command or to read or write this file, where it takes one. The target is put in as
    /// it is, so give one without quotes.
    pub fn example_on(&self, target: &str) -> String {
        self.template.replace('%', target)
    }
}

/// Every hazard of every program. Of one program's, the most harmful likely call comes first.
pub fn hazards() -> Vec<Hazard> {
    let mut hazards = Vec::new();
    HAZARDS.iter().for_each(|row| add_hazards(&mut hazards, row, &[]));
    hazards
}

/// The hazards that are left to a command with this start, where their usual examples begin otherwise: the program has
/// a path or a version, or takes its options after these words too.
pub fn hazards_after(start: &str) -> Vec<Hazard> {
    let (word, given) = start.split_once(' ').unwrap_or((start, ""));
    let file = word.rsplit('/').next().unwrap_or(word);
    let is_version = |(_, rest): &(&str, &str)| rest.starts_with(|first: char| first.is_ascii_digit());
    let program = file.split_once('.').filter(is_version).map_or(file, |(name, _)| name);
    let is_open = match given {
        "" => program != word,
        _ => matches!((program, given), ("find" | "fd" | "rg", _) | ("git", "-C")),
    };
    let mut hazards = Vec::new();
    if is_open && !start.contains(['%', '*', '?']) {
        HAZARDS.iter().for_each(|row| add_hazards(&mut hazards, row, &[program]));
    }
    let value = if given.rsplit(' ').next().is_some_and(|last| last.starts_with('-')) { " . " } else { " " };
    for Hazard { template, power: _ } in &mut hazards {
        let arguments = template.split_once(' ').unwrap_or_default().1;
        let arguments = arguments.strip_prefix(". ").filter(|_| !given.is_empty()).unwrap_or(arguments);
        *template = [start, value, arguments].concat();
    }
    hazards
}

/// Adds a row's hazard for each spelling of its name that starts with `words`.
fn add_hazards(hazards: &mut Vec<Hazard>, &(name, power, arguments): &(&str, Power, &str), words: &[&str]) {
    let mut starts = vec![String::new()];
    for (at, choices) in name.split(' ').take_while(|choices| *choices != "_").enumerate() {
        let choices = choices.split(',').filter(|choice| words.get(at).is_none_or(|word| is_kind_of(word, choice)));
        starts = choices.flat_map(|choice| starts.iter().map(move |start| [start, choice, " "].concat())).collect();
    }
    hazards.extend(starts.into_iter().map(|start| Hazard { power, template: (start + arguments).trim_end().into() }));
}

/// What a command does, apart from its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation<'a> {
    /// The command's leading words: `git log`, `npm run build`, `gh pr view`, `ls`.
    pub name: &'a str,
    /// What these words can do with any arguments after them, the most harmful likely call first. For a subcommand that
    /// the table lacks these are its program's, whose examples start with other words.
    pub hazards: Vec<Hazard>,
}

impl<'a> Operation<'a> {
    /// The operation of one command, as a scanner gives it. Nothing unless it starts with a well-known program, so
    /// nothing after `NAME=value` either, which can change what any program does.
    pub fn of(command: &'a str) -> Option<Self> {
        let bare = PROGRAM_FOLDERS.iter().find_map(|folder| command.strip_prefix(folder)).unwrap_or(command);
        let words: Vec<&str> = bare.split(' ').take(MOST_WORDS).collect();
        let rows: Vec<_> = HAZARDS.iter().filter(|row| may_name(row.0, bare)).collect();
        let names = PLAIN.iter().copied().filter(|name| may_name(name, bare)).chain(rows.iter().map(|row| row.0));
        let (known, named) = names.filter_map(|name| fit(name, &words)).max()?;
        let words = words.get(..named)?;
        let mut hazards = Vec::new();
        for row in rows {
            // A longer name is within reach of the arguments.
            if fit(row.0, words).is_none_or(|(other, _)| other == known) {
                add_hazards(&mut hazards, row, words);
            }
        }
        let length = command.len() - bare.len() + words.iter().map(|word| word.len() + 1).sum::<usize>() - 1;
        Some(Self { name: command.get(..length)?, hazards })
    }

    pub fn can(&self, power: Power) -> bool {
        self.hazards.iter().any(|hazard| hazard.power == power)
    }

    /// Whether some arguments make it run other commands, destroy or publish, so that `name *` should not be allowed.
    pub fn is_dangerous(&self) -> bool {
        self.hazards.iter().any(|hazard| !matches!(hazard.power, Power::Reads | Power::Writes))
    }
}

/// Whether the command starts like one of a name's programs. It is a quick way past most of the table.
fn may_name(name: &str, command: &str) -> bool {
    let programs = name.as_bytes().split(|byte| *byte == b' ').next().unwrap_or_default();
    programs.split(|byte| *byte == b',').any(|program| program.iter().zip(command.bytes()).all(|(a, b)| *a == b))
}

/// If a name fits these words: how many of them it spells out, and how many name the operation.
fn fit(name: &str, words: &[&str]) -> Option<(usize, usize)> {
    let (mut known, mut named) = (0, 0);
    for choices in name.split(' ') {
        let word = words.get(named).copied().unwrap_or_default();
        if choices != "_" {
            choices.split(',').find(|choice| is_kind_of(word, choice))?;
            known += 1;
        } else if !is_subcommand(word) {
            break;
        }
        named += 1;
    }
    Some((known, named))
}

/// The script `deploy:staging` is a kind of `deploy`.
fn is_kind_of(word: &str, choice: &str) -> bool {
    word.strip_prefix(choice).is_some_and(|rest| rest.is_empty() || rest.strip_prefix(':').is_some_and(is_subcommand))
}

fn is_subcommand(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte))
}
