//! Taking a project to the current format.

use remit_editor::migrate;
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Answer, to_js},
    editor::refused,
    handles,
};

#[wasm_bindgen(unchecked_return_type = "MigrationReport")]
pub fn migrate(project: usize) -> Answer {
    to_js(&handles::read(project, migrate::migrate).map_err(refused)?)
}

#[wasm_bindgen(js_name = mayMigrate)]
pub fn may_migrate(project: usize) -> bool {
    handles::read(project, |workspace| migrate::may_migrate(workspace.documents()))
}

/// The edits alone, without the work of the proof. There are none for a project that is refused.
#[wasm_bindgen(js_name = migrationEdits, unchecked_return_type = "Edit[]")]
pub fn migration_edits(project: usize) -> Answer {
    handles::read(project, |workspace| {
        to_js(&migrate::migrated(workspace).map(|new| new.edits_since(workspace.documents())).unwrap_or_default())
    })
}
