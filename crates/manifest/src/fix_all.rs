//! Applies fixes until none is left.

use std::collections::{BTreeMap, BTreeSet};

use remit_syntax::{Span, TextEdit};
use serde::Serialize;
use tsify::Tsify;

use crate::{Change, Documents, Edit, Finding, fixer::disjoint, silence, suggest::Names};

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
        silence::drop_silenced(fixed.files(), &mut findings);
        let chosen =
            findings.into_iter().filter_map(|finding| finding.fixes.into_iter().find(|fix| fix.safe || !safe_only));
        let chosen: Vec<Change> = chosen.collect();
        let changes = apart(&chosen);
        // Two fixes can each be sound and together write one key twice. Such fixes are neighbours, so the batch is
        // thinned to every second one, every fourth and so on. What still fails goes one at a time.
        let strides =
            std::iter::successors(Some(1), |stride| Some(stride * 2)).take_while(|stride| *stride < changes.len());
        let thinned = strides.map(|stride| changes.iter().copied().step_by(stride).collect::<Vec<_>>());
        let one_by_one = changes.iter().take(MOST_PASSES).map(|change| vec![*change]);
        let Some((next, applied)) =
            thinned.chain(one_by_one).find_map(|batch| Some((apply(&fixed, &batch, &mut budget)?, batch.len())))
        else {
            break;
        };
        (fixed, count) = (next, count + applied);
    }
    Fixed { count, edits: fixed.edits_since(project) }
}

/// The changes that do not touch an earlier one. Siblings that are added at one place do not count as touching.
fn apart(changes: &[Change]) -> Vec<&Change> {
    let (mut taken, mut made) = (BTreeMap::<Span, Option<&str>>::new(), Names::new());
    let mut siblings = BTreeSet::new();
    let mut is_apart = |change| {
        let Change { edits, new_file, .. }: &Change = change;
        let touches = |edit: &TextEdit| {
            let (span, sibling) = (edit.span, as_sibling(edit));
            let last = taken.range(..=span.with(span.end()..usize::MAX)).next_back();
            last.is_some_and(|(other, separator)| match sibling {
                Some((own, name)) if (*other, *separator) == (span, Some(own)) => siblings.contains(&(span, name)),
                _ => other.file == span.file && other.end() >= span.start(),
            })
        };
        if edits.iter().any(touches) || new_file.as_ref().is_some_and(|(path, _)| !made.insert(path)) {
            return false;
        }
        for edit in edits {
            let (separator, name) = as_sibling(edit).unzip();
            taken.insert(edit.span, separator);
            siblings.extend(name.map(|name| (edit.span, name)));
        }
        true
    };
    changes.iter().filter(|change| is_apart(change)).collect()
}

/// For an edit that only adds an item or an entry after another: the comma or the line break and indentation ahead of
/// it, and its text up to any colon. Two with the same separator at the same place belong to the same list or map.
fn as_sibling(edit: &TextEdit) -> Option<(&str, &str)> {
    let added = edit.text.trim_start_matches([',', '\r', '\n', ' ', '-']);
    let separator =
        edit.text.strip_suffix(added).filter(|ahead| edit.span.is_empty() && ahead.starts_with([',', '\r', '\n']))?;
    Some((separator, added.split(':').next()?))
}

impl Documents {
    /// A copy with one fix applied, unless that breaks a file that parsed.
    pub fn after(&self, change: &Change) -> Option<Self> {
        apply(self, &[change], &mut 1)
    }
}

/// The project after these changes, unless they break a file that parsed or `budget` is spent.
fn apply(project: &Documents, changes: &[&Change], budget: &mut usize) -> Option<Documents> {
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
    Some(next)
}
