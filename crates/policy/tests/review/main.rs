//! What a change newly allows, and whether it may merge.

mod changes;
mod connector_rules;
mod merge;

use remit_manifest::testing::project;
use remit_policy::{
    Workspace,
    review::{Direction, Review, ReviewOptions, review},
    tools::Harness,
};

fn review_on(harness: Harness, base: &str, head: &str) -> Review {
    let [base, head] = [base, head].map(|fixture| Workspace::new(project(fixture)));
    let review = review(&base, &head, &ReviewOptions { harness, actor: None });
    let counts = |direction| matches!(direction, Direction::Wider | Direction::Unknown);
    assert_eq!(review.wider, review.changes.iter().any(|change| counts(change.direction)));
    review
}

/// Each change as its agent, direction and kind, with repeats left out.
fn summary(review: &Review) -> String {
    let describe = |change: &remit_policy::review::ReviewChange| {
        let agent = change.agent.as_ref().map(|agent| format!("{agent} ")).unwrap_or_default();
        format!("{agent}{:?} {:?}", change.direction, change.kind).to_lowercase()
    };
    let mut lines: Vec<String> = review.changes.iter().map(describe).collect();
    lines.dedup();
    lines.join("; ")
}
