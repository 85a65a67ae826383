//! What a branch has changed, as the API shows it.

use diffy::{DiffOptions, Line};
use serde::Serialize;

use super::merge::Comparison;
use super::repository::{Content, Repository};

/// Past this much changed text, lines are not compared: that takes time in the square of their number.
const MAX_COMPARED_BYTES: usize = 256 << 10;

#[derive(Default, Serialize)]
pub(crate) struct Diff {
    files: Vec<FileDiff>,
    files_changed: usize,
    additions: usize,
    deletions: usize,
    patch: String,
    patch_truncated: bool,
}

#[derive(Serialize)]
struct FileDiff {
    path: String,
    /// A rename shows as a deletion and an addition.
    old_path: (),
    status: &'static str,
    additions: usize,
    deletions: usize,
}

impl Repository {
    pub(crate) fn diff(&self, sides: Comparison) -> Diff {
        let text = |content: Option<Content>| content.and_then(|content| self.text(content)).unwrap_or_default();
        let changed = self.changed(sides);
        let bytes: usize = changed.iter().map(|(_, before, after)| text(*before).len() + text(*after).len()).sum();
        let mut diff =
            Diff { files_changed: changed.len(), patch_truncated: bytes > MAX_COMPARED_BYTES, ..Diff::default() };
        for (path, before, after) in changed {
            let status = match (before, after) {
                (None, _) => "added",
                (_, None) => "deleted",
                _ => "modified",
            };
            let mut file = FileDiff { path: path.to_owned(), old_path: (), status, additions: 0, deletions: 0 };
            if !diff.patch_truncated {
                let name = |side: &str, content: Option<Content>| {
                    content.map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"))
                };
                let mut options = DiffOptions::new();
                options.set_original_filename(name("a", before)).set_modified_filename(name("b", after));
                let patch = options.create_patch(text(before), text(after));
                let lines = || patch.hunks().iter().flat_map(|hunk| hunk.lines());
                file.additions = lines().filter(|line| matches!(line, Line::Insert(_))).count();
                file.deletions = lines().filter(|line| matches!(line, Line::Delete(_))).count();
                diff.patch.push_str(&format!("diff --git a/{path} b/{path}\n{patch}"));
            }
            diff.additions += file.additions;
            diff.deletions += file.deletions;
            diff.files.push(file);
        }
        diff
    }
}
