//! Findings as callers see them: with paths for files, and positions in UTF-16 units.

use std::rc::Rc;

use remit_syntax::{Span, TextEdit, sorted_by};
use serde::Serialize;
use tsify::Tsify;

use crate::{Change, Documents, Finding, Severity, silence};

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Report {
    /// There is no error.
    pub valid: bool,
    /// In the order of their files, the manifest first, and then of their places.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Diagnostic {
    /// Stable and kebab-case.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// Kortix's issue path, such as `agents.scout.secrets[0]`.
    pub path: String,
    pub file: Rc<str>,
    pub range: Range,
    /// For `missing-file`: the path of the file that does not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub missing: Option<String>,
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
}

/// Another place that bears on a diagnostic.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Related {
    pub file: Rc<str>,
    pub range: Range,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Fix {
    pub title: String,
    /// No agent's access changes.
    pub safe: bool,
    pub edits: Vec<Edit>,
}

/// Replaces a range of a file, counted in UTF-16 units. An edit at 0 to a file that does not exist makes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Edit {
    pub file: Rc<str>,
    pub start: usize,
    pub end: usize,
    pub text: String,
}

/// A place in a project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Location {
    pub file: Rc<str>,
    pub range: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// Counted in UTF-16 units. Lines and columns start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Position {
    pub offset: usize,
    pub line: usize,
    pub column: usize,
}

impl Documents {
    pub fn locate(&self, span: Span) -> Location {
        let Some(file) = self.files().by_id(span.file) else {
            let start = Position { offset: 0, line: 1, column: 1 };
            return Location { file: self.manifest_path().into(), range: Range { start, end: start } };
        };
        let position = |byte| {
            let remit_syntax::Position { offset, line, column } = file.lines().position(byte);
            Position { offset, line, column }
        };
        Location { file: file.path.clone(), range: Range { start: position(span.start()), end: position(span.end()) } }
    }

    pub fn edit(&self, edit: TextEdit) -> Edit {
        let Location { file, range } = self.locate(edit.span);
        Edit { file, start: range.start.offset, end: range.end.offset, text: edit.text }
    }

    /// For a changed copy of `original`: one edit for each file that differs, from its first change to its last.
    pub fn edits_since(&self, original: &Self) -> Vec<Edit> {
        let changed = self.files().iter().filter(|file| file.revision > original.revision());
        let edits = changed.filter_map(|file| {
            let new = file.text()?;
            let Some((old_file, old)) = original.files().get(&file.path).and_then(|old| Some((old, old.text()?)))
            else {
                return Some(Edit { file: file.path.clone(), start: 0, end: 0, text: new.into() });
            };
            let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
                pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
            };
            let start = shared(&mut old.chars().zip(new.chars()));
            let tail = shared(&mut old.get(start..)?.chars().rev().zip(new.get(start..)?.chars().rev()));
            let edit =
                TextEdit::new(Span::new(old_file.id, start..old.len() - tail), new.get(start..new.len() - tail)?);
            (old != new).then(|| original.edit(edit))
        });
        edits.collect()
    }

    pub fn fix(&self, change: Change) -> Fix {
        let created = change.new_file.map(|(path, text)| Edit { file: path.into(), start: 0, end: 0, text });
        let edits = change.edits.into_iter().map(|edit| self.edit(edit)).chain(created).collect();
        Fix { title: change.title, safe: change.safe, edits }
    }

    /// The report of these findings, less the advice that a comment silences.
    pub fn report(&self, mut findings: Vec<Finding>) -> Report {
        silence::drop_silenced(self.files(), &mut findings);
        let manifest = self.manifest().file;
        let place = |finding: &Finding| {
            let file = self.files().by_id(finding.span.file).filter(|file| Some(file.id) != manifest);
            (file.map(|file| &file.path), finding.span.start())
        };
        let findings = sorted_by(findings, |a, b| place(a).cmp(&place(b)));
        let valid = findings.iter().all(|finding| finding.severity != Severity::Error);
        Report { valid, diagnostics: findings.into_iter().map(|finding| self.diagnostic(finding)).collect() }
    }

    fn diagnostic(&self, finding: Finding) -> Diagnostic {
        let Finding { code, severity, message, path, span, missing, related, fixes, .. } = finding;
        let Location { file, range } = self.locate(span);
        let related = related.into_iter().map(|(span, message)| {
            let Location { file, range } = self.locate(span);
            Related { file, range, message }
        });
        let fixes = fixes.into_iter().map(|change| self.fix(change)).collect();
        Diagnostic { code: code.0, severity, message, path, file, range, missing, related: related.collect(), fixes }
    }
}
