//! Places and edits as callers get them, in UTF-16 units.

use remit_manifest::{Documents, Edit, Range};

fn text_of<'a>(project: &'a Documents, file: &str) -> &'a str {
    project.files().get(file).and_then(|file| file.text()).unwrap_or_default()
}

/// The byte offset of a UTF-16 offset, which must be inside the text and between characters.
fn byte_at(text: &str, offset: usize) -> usize {
    let units: Vec<u16> = text.encode_utf16().collect();
    let before = units.get(..offset).expect("an offset is past the end");
    String::from_utf16(before).expect("an offset splits a character").len()
}

pub(crate) fn check_range(project: &Documents, file: &str, start: usize, end: usize) {
    let text = text_of(project, file);
    assert!(byte_at(text, start) <= byte_at(text, end), "a range of {file} runs backwards");
}

pub(crate) fn check_place(project: &Documents, file: &str, Range { start, end }: Range) {
    check_range(project, file, start.offset, end.offset);
}

fn parses(project: &Documents, path: &str) -> bool {
    let Some(file) = project.files().get(path) else { return true };
    let tree = if file.is_markdown() { file.markdown().map(|markdown| &markdown.fields) } else { file.tree() };
    tree.is_none_or(|tree| tree.error.is_none())
}

/// The project after edits, which must not overlap, nor break a file that parsed.
pub(crate) fn apply(project: &Documents, edits: &[Edit], what: &str) -> Documents {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| (edit.file.clone(), edit.start, edit.end));
    assert!(edits.is_sorted_by(|a, b| a.file != b.file || a.end <= b.start), "{what}: edits overlap");
    let mut changed = project.clone();
    for Edit { file, start, end, text: new } in edits.iter().rev() {
        let mut text = text_of(&changed, file).to_owned();
        text.replace_range(byte_at(&text, *start)..byte_at(&text, *end), new);
        changed.set(file, Some(text));
    }
    for Edit { file, .. } in &edits {
        assert!(parses(&changed, file) || !parses(project, file), "{what} breaks {file}:\n{}", text_of(&changed, file));
    }
    changed
}
