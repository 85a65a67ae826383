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

/// A file that is not loaded is never rewritten, so it is the same on both sides, and one id says so.
fn identified(workspace: &Workspace) -> Workspace {
    let mut copy = workspace.clone();
    let files = workspace.documents().files().iter();
    for file in files.filter(|file| file.text().is_none() && file.content_id().is_none()) {
        copy.documents_mut().set_identified(&file.path, None, Some(String::new()));
    }
    copy
}

pub(super) fn prove(old: &Workspace, new: &Workspace, notes: &mut Vec<String>) -> Proof {
    let [mut differences, mut unmigrated] =
        [review::as_declared([old, new].map(identified).each_ref()), review::by_todays_kortix(old)];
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
