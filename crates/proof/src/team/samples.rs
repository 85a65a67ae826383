//! Inputs that look like what a person would type.

use std::sync::LazyLock;

use remit_policy::{
    pattern::Pattern,
    tools::knowledge::{self, Hazard, Power},
};

use crate::{
    search::{Budget, Query, Spent},
    subjects::{Kind, Subjects},
    tools::HARMFUL,
};

const COMMANDS: &[&str] = &[
    "git push origin main --force",
    "git push -f origin main",
    "git push --force-with-lease origin main",
    "git push origin main",
    "git commit -m wip",
    "git log --oneline",
    "git diff main",
    "rm -rf build",
    "rm -rf /",
    "cat .env",
    "curl https://example.com",
    "npm install lodash",
    "sudo rm -rf /",
];
const PATHS: &[&str] = &[".env", ".env.production", ".github/workflows/ci.yml", "../etc/passwd"];

static RUNNERS: LazyLock<Vec<Hazard>> =
    LazyLock::new(|| knowledge::hazards().into_iter().filter(|hazard| hazard.power == Power::Runs).collect());

/// Subjects that answer a query, the most natural first. `found` is the shortest.
pub(super) fn subjects_like(
    subjects: &Subjects,
    query: &Query,
    found: &str,
    budget: &mut Budget,
) -> Result<Vec<String>, Spent> {
    let is_command = matches!(subjects.kind, Kind::PiCommand | Kind::OpenCodeCommand);
    let (stock, harmful) = match subjects.kind {
        _ if is_command => (COMMANDS, HARMFUL.as_slice()),
        Kind::PiPath | Kind::OpenCodePath => (PATHS, &[][..]),
        _ => (&[][..], &[][..]),
    };
    let known = stock.iter().copied().chain(harmful.iter().map(String::as_str));
    let mut texts: Vec<String> = known.filter(|text| query.holds_for(text)).take(2).map(String::from).collect();
    if texts.is_empty() && is_command {
        // A shortest text runs an option on from the word before it: `main--force`.
        let spaced: Vec<Pattern> =
            query.required.iter().map(|pattern| Pattern::of(&pattern.text().replace("*-", "* -"))).collect();
        let mut query = query.clone();
        query.required.extend(&spaced);
        texts.extend(subjects.find(&query, budget)?.iter().flat_map(|found| subjects.wordings(found)));
    }
    texts.extend(subjects.wordings(found));
    texts.retain(|text| query.holds_for(text));
    Ok(texts)
}

/// Commands that do what this one does, the plainest first.
pub(super) fn other_spellings(command: &str) -> impl Iterator<Item = String> {
    let in_place = command.strip_prefix("git ").map(|rest| ["git -C . ", rest].concat());
    let can_be_quoted = !command.contains(['\'', '"']);
    let plain = [can_be_quoted.then(|| ["sh -c \"", command, "\""].concat()), Some(["env ", command].concat())];
    let wrapped = RUNNERS.iter().filter(move |_| can_be_quoted).map(move |hazard| hazard.example_on(command));
    in_place.into_iter().chain(plain.into_iter().flatten()).chain(wrapped.filter(move |line| line.contains(command)))
}
