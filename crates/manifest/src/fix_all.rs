//! Applies fixes until none is left.

use std::collections::BTreeSet;

use remit_syntax::{Span, TextEdit};
use serde::Serialize;
use tsify::Tsify;

use crate::{Change, Documents, Edit, Finding, checks, fixer::disjoint};

/// Fixes that touch wait for a later pass. Real projects need a handful.
const MOST_PASSES: usize = 100;
/// Each try parses the files that it changes again, so a huge file gets only a few.
const MOST_BYTES_PARSED: usize = 4 * remit_syntax::MAX_FILE_BYTES;

/// What applying fixes comes to.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Fixed {
    /// How many fixes were applied.
    pub count: usize,
    /// One for each changed file.
    pub edits: Vec<Edit>,
}

/// Applies each finding's first fix, or with `safe_only` its first safe one, to a copy of the project. `find` gives the
/// findings of a project, and may add advice to this crate's own.
pub fn fix_all(project: &Documents, safe_only: bool, find: &dyn Fn(&Documents) -> Vec<Finding>) -> Fixed {
    let (mut fixed, mut count) = (project.clone(), 0);
    let mut budget = MOST_BYTES_PARSED;
    for _ in 0..MOST_PASSES {
        let mut findings = find(&fixed);
        checks::drop_silenced(fixed.files(), &mut findings);
        let chosen =
            findings.into_iter().filter_map(|finding| finding.fixes.into_iter().find(|fix| fix.safe || !safe_only));
        let changes = apart(chosen);
        // Two fixes can each be sound and together write one key twice. Then they go one at a time.
        let one_by_one = changes.chunks(1).take(MOST_PASSES);
        let Some((next, applied)) = [changes.as_slice()]
            .into_iter()
            .chain(one_by_one)
            .find_map(|batch| Some((apply(&fixed, batch, &mut budget)?, batch.len())))
        else {
            break;
        };
        (fixed, count) = (next, count + applied);
    }
    Fixed { count, edits: fixed.edits_since(project) }
}

/// The changes that do not touch an earlier one.
fn apart(changes: impl Iterator<Item = Change>) -> Vec<Change> {
    let (mut kept, mut taken) = (Vec::<Change>::new(), Vec::<Span>::new());
    let mut made = BTreeSet::new();
    for change in changes {
        let touches = |edit: &TextEdit| {
            let next = taken
                .get(taken.partition_point(|other| (other.file, other.end()) < (edit.span.file, edit.span.start())));
            next.is_some_and(|other| other.file == edit.span.file && other.start() <= edit.span.end())
        };
        let is_first_to_make = |(path, _): &(String, String)| made.insert(path.clone());
        if !change.edits.iter().any(touches) && change.new_file.as_ref().is_none_or(is_first_to_make) {
            for edit in &change.edits {
                taken.insert(taken.partition_point(|other| *other < edit.span), edit.span);
            }
            kept.push(change);
        }
    }
    kept
}

/// The project after these changes, unless there are none, they break a file that parsed, or `budget` is spent.
fn apply(project: &Documents, changes: &[Change], budget: &mut usize) -> Option<Documents> {
    if *budget == 0 {
        return None;
    }
    let mut next = project.clone();
    let edits = disjoint(changes.iter().flat_map(|change| change.edits.clone()).collect())?;
    for edits in edits.chunk_by(|a, b| a.span.file == b.span.file) {
        let file = project.files().by_id(edits.first()?.span.file)?;
        *budget = budget.saturating_sub(file.text()?.len());
        next.set(&file.path, Some(TextEdit::apply(file.text()?, edits)));
        let parses = |project: &Documents| {
            project.files().get(&file.path).and_then(|file| file.tree()).is_some_and(|tree| tree.error.is_none())
        };
        if parses(project) && !parses(&next) {
            return None;
        }
    }
    for (path, text) in changes.iter().filter_map(|change| change.new_file.as_ref()) {
        next.set(path, Some(text.clone()));
    }
    (!changes.is_empty()).then_some(next)
}
