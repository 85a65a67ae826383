//! The pattern for one subject: that of its kind where this is harmless, and otherwise the subject itself.

use remit_model::{Action, parent_folder};
use remit_policy::{
    pattern::Pattern,
    tools::{
        knowledge::{Operation, Power},
        profile::OUTSIDE,
    },
};

use super::present::{Present, Rules, has_room};

const LONGEST_PATTERN: usize = 1000;

/// Whether a key gets a rule for each kind of subject. Any other key is kept or dropped whole.
pub(super) fn is_itemised(key: &str) -> bool {
    matches!(key, "bash" | "edit" | "write" | "skill" | "task" | OUTSIDE)
}

/// A pattern for the subject and next to nothing else. No escape exists, so `?` stands for a `*`.
pub(super) fn exact(key: &str, subject: &str) -> Option<String> {
    // `rm -rf ?` would also match `rm -rf /`.
    let is_loose = |word: &str| {
        let start = word.trim_start_matches('/').split('/').next().unwrap_or_default();
        start.contains(['*', '?']) && start.bytes().all(|byte| b"*?.".contains(&byte))
    };
    let is_refused = subject.len() > LONGEST_PATTERN || (key == "bash" && subject.split(' ').any(is_loose));
    (!is_refused).then(|| subject.replace('*', "?"))
}

/// An `allow`, and the longer patterns that keep it from writing what `edit` denies.
pub(super) struct Kind {
    pub pattern: String,
    pub guards: Vec<String>,
}

pub(super) struct Generaliser<'a> {
    key: &'a str,
    pub rules: Rules,
    hides_files: bool,
    guards_files: bool,
}

impl<'a> Generaliser<'a> {
    pub(super) fn new(present: &Present, key: &'a str) -> Self {
        let (hides_files, guards_files) = (present.denies_some("read"), present.denies_some("edit"));
        Self { key, rules: present.rules(key), hides_files, guards_files }
    }

    pub(super) fn kind(&self, subject: &str) -> Option<Kind> {
        let within = |folder: &str| {
            let is_plain = !folder.contains(['*', '?']) && folder.contains(char::is_alphanumeric);
            is_plain.then(|| Kind { pattern: [folder, "/*"].concat(), guards: Vec::new() })
        };
        let kind = match self.key {
            "bash" => self.command(subject),
            OUTSIDE => within(subject.strip_suffix("/*")?),
            "edit" | "write" if subject.starts_with("../") => within(parent_folder(subject)),
            // A folder such as `.github` holds settings, of which each file is a decision.
            "edit" | "write" if !subject.starts_with('.') => within(subject.split_once('/')?.0),
            _ => None,
        }?;
        let pattern = Pattern::of(&kind.pattern);
        let is_held = |(rule, action): &(Pattern, Action)| {
            *action != Action::Allow && rule.rank(&pattern).is_gt() && rule.matches(subject)
        };
        let is_guarded = kind.guards.iter().any(|guard| Pattern::of(guard).matches(subject));
        let fits = pattern.matches(subject) && !is_guarded && !self.rules.iter().any(is_held);
        (fits && has_room(&self.rules, &pattern)).then_some(kind)
    }

    fn command(&self, command: &str) -> Option<Kind> {
        let operation = Operation::of(command).filter(|operation| !operation.is_dangerous())?;
        let name = operation.name;
        if self.hides_files && operation.can(Power::Reads) {
            return None;
        }
        let mut guards = Vec::new();
        for hazard in operation.hazards.iter().filter(|hazard| hazard.power == Power::Writes) {
            // A program whose very job is to write, as `cp` and `tee`, could overwrite anything.
            let example = hazard.example_on("");
            let option = example.split(' ').find(|word| word.starts_with("--"));
            match option.map(|option| option.trim_end_matches('=')) {
                Some(option) if self.guards_files => guards.push([name, " *", option, "*"].concat()),
                None if self.guards_files || name != "uniq" => return None,
                _ => {}
            }
        }
        guards.extend(self.guards_files.then(|| [name, " *>*"].concat()));
        Some(Kind { pattern: [name, " *"].concat(), guards })
    }
}
