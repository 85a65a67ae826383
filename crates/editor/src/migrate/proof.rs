//! What a migration keeps and what it does not, as the review finds it.

use remit_model::{Grant, GrantKind, Harness, Project, Workspace};
use remit_proof::review::{
    self, Direction, ReviewChange,
    change::{Change, Edit, What},
    words::worst_first,
};

pub(super) struct Proof {
    pub equal: bool,
    pub differences: Vec<ReviewChange>,
    pub unmigrated: Vec<ReviewChange>,
}

fn is_on_pi(change: &Change) -> bool {
    change.harness != Some(Harness::OpenCode)
}

/// Kortix took its `memory` tool from every project. That is a loss to this one's own grants only if one names it.
fn is_retirement(change: &Change, old: &Project) -> bool {
    let names_it = |grant: &Grant| matches!(grant, Grant::Only(_)) && grant.covers(GrantKind::Tools, "memory");
    matches!(&change.what, What::Tool { name, edit: Edit::Removed } if &**name == "memory")
        && old.declarations().tools.named("memory").is_some_and(|tool| tool.declared_at.is_none())
        && !old.agents().any(|agent| names_it(agent.grant(GrantKind::Tools)))
}

pub(super) fn prove(old: &Workspace, new: &Workspace, notes: &mut Vec<String>) -> Proof {
    let [mut differences, mut unmigrated] = [review::as_declared([old, new]), review::by_todays_kortix(old)];
    if differences.iter().any(|change| is_retirement(change, old.project())) {
        notes.push("Kortix has retired its `memory` tool for every project, migrated or not.".into());
    }
    for changes in [&mut differences, &mut unmigrated] {
        changes.retain(|change| {
            review::words::describe(change).direction != Direction::Neutral && !is_retirement(change, old.project())
        });
    }
    let in_words = |changes, head: &Workspace| {
        worst_first(changes).into_iter().map(|change| ReviewChange::of(change, head.project())).collect()
    };
    Proof {
        equal: !differences.iter().any(is_on_pi),
        differences: in_words(differences, new),
        unmigrated: in_words(unmigrated, old),
    }
}
