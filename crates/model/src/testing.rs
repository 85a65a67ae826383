//! Fixtures for the tests of this crate and of those that read its model. A line `=== path` starts each file.

use std::rc::Rc;

use remit_manifest::{Edit, Location};
use remit_syntax::{FileId, Node, jsonc};

use crate::{Project, Reading, Workspace};

pub fn workspace(fixture: &str) -> Workspace {
    Workspace::new(remit_manifest::testing::project(fixture))
}

pub fn project(fixture: &str) -> Project {
    Project::new(Rc::new(remit_manifest::testing::project(fixture)), Rc::default(), Reading::Declared)
}

/// A manifest whose one agent, `a`, has this flow-style entry. Version 0 is the current format.
pub fn one_agent(version: u8, entry: &str) -> String {
    match version {
        0 => format!("default_agent: a\nagents:\n  a: {{{entry}}}\n"),
        1 => format!("kortix_version: 1\nagents:\n  - {{name: a, {entry}}}\n"),
        _ => format!("kortix_version: {version}\ndefault_agent: a\nagents:\n  a: {{{entry}}}\n"),
    }
}

/// A version 2 project whose one agent is `scout`. `block` is the inside of its manifest entry's braces.
pub fn scout(block: &str, permission: &str) -> String {
    format!(
        "kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {{ {block} }}\n\
         === agents/scout.md\n---\npermission: {permission}\n---\n"
    )
}

pub fn json(text: &str) -> Node {
    let parsed = jsonc::parse(FileId(0), text);
    assert!(parsed.error.is_none(), "{text}");
    parsed.root
}

/// The text at a place in an ASCII file.
pub fn text_at<'a>(project: &'a Project, place: Option<&Location>) -> Option<&'a str> {
    let place = place?;
    project.documents.files().get(&place.file)?.text()?.get(place.range.start.offset..place.range.end.offset)
}

/// The ASCII manifest, after edits that are in order.
pub fn edited(workspace: &Workspace, edits: &[Edit]) -> String {
    let mut text = workspace.documents().manifest_file().and_then(|file| file.text()).unwrap_or_default().to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.start..edit.end, &edit.text));
    text
}
