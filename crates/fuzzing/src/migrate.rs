//! Migration: the result is valid and final, and where it is called equal, no verdict has moved.

use remit_editor::migrate::{migrate, migrated};
use remit_manifest::Format;
use remit_model::{Harness, Workspace};
use remit_policy::tools::Call;

use crate::{
    places::apply,
    tools::{CALLS, verdict},
};

pub(crate) fn check_migration(old: &Workspace) {
    let Ok(report) = migrate(old) else { return };
    let mut documents = apply(old.documents(), &report.edits, "Migrating");
    report.deleted.iter().for_each(|path| documents.delete(path));
    assert_eq!(documents.format(), Format::Current);
    assert!(documents.errors().next().is_none(), "the result has an error");
    let new = &Workspace::new(documents);
    let again = migrated(new).expect("the result is refused");
    assert!(again.edits_since(new.documents()).is_empty(), "a second migration changes more");
    for agent in old.project().running().filter(|_| report.equal) {
        for call in CALLS.map(|(tool, input)| Call::new(tool, input)) {
            let [before, after] = [old, new].map(|side| verdict(side, &agent.name, Harness::Pi, &call));
            assert_eq!(before, after, "called equal, and yet {call:?} differs for `{}`", &*agent.name);
        }
    }
}
