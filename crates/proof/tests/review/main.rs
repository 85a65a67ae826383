//! What a change newly allows, and whether it may merge.

mod changes;
mod connector_rules;
mod merge;

use remit_model::{Harness, testing::workspace as project};
use remit_proof::review::{Direction, Review, ReviewChange, ReviewOptions, review};

fn review_on(harness: impl Into<Option<Harness>>, base: &str, head: &str) -> Review {
    let [base, head] = [base, head].map(project);
    let review = review(&base, &head, &ReviewOptions { harness: harness.into(), actor: None });
    let counts = |direction| matches!(direction, Direction::Wider | Direction::Unknown);
    assert_eq!(review.wider, review.changes.iter().any(|change| counts(change.direction)));
    review
}

/// Each change as its agent, direction and kind, with repeats left out.
fn summary(review: &Review) -> String {
    let describe = |change: &ReviewChange| {
        let agent = change.agent.as_ref().map(|agent| format!("{agent} ")).unwrap_or_default();
        format!("{agent}{:?} {:?}", change.direction, change.kind).to_lowercase()
    };
    let mut lines: Vec<String> = review.changes.iter().map(describe).collect();
    lines.dedup();
    lines.join("; ")
}
