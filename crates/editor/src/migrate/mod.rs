//! Takes a project to the current format, and proves what that does to each agent's access.
//!
//! Invariants: the result has no error, and migrating it changes nothing; the proof is the review's, and takes nothing
//! on trust from the rewriting.

mod advice;
mod agent;
mod comments;
mod draft;
mod grants;
mod permissions;
mod print;
mod proof;
mod refusal;
mod registries;
mod respell;
mod rules;
mod sections;
mod table;
mod undeclared;

use std::rc::Rc;

use draft::Draft;
use refusal::Refusal;
use remit_manifest::{Documents, Edit, Format};
use remit_model::Workspace;
use remit_proof::review::ReviewChange;
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MigrationReport {
    /// One for each file that is changed or made.
    pub edits: Vec<Edit>,
    pub deleted: Vec<Rc<str>>,
    /// Where the manifest is afterwards.
    pub manifest: String,
    /// Proved: on pi, every agent has just the access that the declared version gave it.
    pub equal: bool,
    /// Each thing that could not be kept, the worst first. Places are in the migrated files.
    pub differences: Vec<ReviewChange>,
    /// What today's Kortix changes by itself if nobody migrates. Places are in the files as they are.
    pub unmigrated: Vec<ReviewChange>,
    /// Why the result is as it is, and what is left to do by hand.
    pub notes: Vec<String>,
}

fn rewrite(workspace: &Workspace) -> Result<Draft, Refusal> {
    let old = workspace.documents();
    refusal::require_clear(old)?;
    let mut draft = Draft { documents: old.clone(), notes: Vec::new() };
    if old.format() == Format::V1 && workspace.project().is_ungoverned() {
        undeclared::declare_agents(old, &mut draft)?;
        let declared = Workspace::new(draft.documents.clone());
        refusal::require_clear(declared.documents())?;
        sections::convert(declared.documents(), declared.project(), &mut draft)?;
    } else if old.format() != Format::Current {
        sections::convert(old, workspace.project(), &mut draft)?;
    }
    respell::save_rewrites(&draft.documents.clone(), &mut draft)?;
    refusal::require_valid(&draft.documents)?;
    Ok(draft)
}

/// Whether it is at hand and its meaning is clear. This costs little, and the result can still be refused.
pub fn may_migrate(documents: &Documents) -> bool {
    refusal::require_clear(documents).is_ok()
}

/// The project in the current format, without the proof.
pub fn migrated(workspace: &Workspace) -> Result<Documents, Refusal> {
    rewrite(workspace).map(|draft| draft.documents)
}

pub fn migrate(workspace: &Workspace) -> Result<MigrationReport, Refusal> {
    let Draft { documents, mut notes } = rewrite(workspace)?;
    let (old, new) = (workspace.documents(), Workspace::new(documents));
    if old.format() != Format::Current {
        advice::add_notes(workspace, &new, &mut notes);
    }
    let proof::Proof { equal, differences, unmigrated } = proof::prove(workspace, &new, &mut notes);
    let new = new.documents();
    let deleted = old.files().iter().filter(|file| new.files().get(&file.path).is_none());
    Ok(MigrationReport {
        edits: new.edits_since(old),
        deleted: deleted.map(|file| file.path.clone()).collect(),
        manifest: new.manifest_path().into(),
        equal,
        differences,
        unmigrated,
        notes,
    })
}
