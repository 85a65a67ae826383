//! What an editor or a form calls: completion, hover and edits.
#![cfg(test)]

mod assist;
mod definition;
mod edits;
mod migrate;
mod random_edits;

use remit_manifest::{Documents, Edit, testing};
use remit_syntax::{FileId, Node, yaml};

/// The project, and the file and the offset of the `¦` in it.
fn marked(fixture: &str) -> (Documents, &str, usize) {
    let (path, text) = testing::files(fixture)
        .into_iter()
        .find_map(|(path, text)| Some((path, text.filter(|text| text.contains('¦'))?)))
        .unwrap();
    (testing::project(&fixture.replace('¦', "")), path, text.split('¦').next().unwrap().encode_utf16().count())
}

fn value(text: &str) -> Node {
    yaml::parse(FileId(0), text).root
}

/// A file's text after the edits to it.
fn edited(project: &Documents, path: &str, edits: &[Edit]) -> String {
    let mut units: Vec<u16> =
        project.files().get(path).and_then(|file| file.text()).unwrap_or_default().encode_utf16().collect();
    for edit in edits.iter().rev().filter(|edit| &*edit.file == path) {
        units.splice(edit.start..edit.end, edit.text.encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
