//! What a check finds, in bytes and spans. `report` turns findings into what callers see.

use std::rc::Rc;

use remit_syntax::{Span, SyntaxError, TextEdit};
use serde::Serialize;
use tsify::Tsify;

/// A stable, kebab-case name for one kind of finding. Each is declared once, as a constant beside its rule. The comment
/// above it explains it to users, and `tests/docs/diagnostics.txt` has its example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub &'static str);

/// Kortix itself reports errors and warnings. A `risk` is accepted and does not do what it seems to; a `hint` is other advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Risk,
    Hint,
}

impl Severity {
    pub fn is_advice(self) -> bool {
        self >= Self::Risk
    }
}

/// The part of a project that a finding is in. On the default branch, Kortix drops only the entry that has an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// A top-level key as a whole, or a place below it that is in no entry. Empty for the manifest itself.
    Section(Rc<str>),
    /// One entry of `agents`, `apps`, `skills`, `tools`, `commands`, `extensions` or `spaces`.
    Named {
        section: &'static str,
        name: Rc<str>,
    },
    /// One item of `triggers`, `connectors`, the sandbox's `templates`, or version 1's `agents`.
    Listed {
        section: &'static str,
        at: usize,
    },
    /// A field of a Markdown file.
    Frontmatter,
    /// One rule of `remit.yaml`.
    TeamRule(Rc<str>),
    Other,
}

impl Part {
    pub(crate) fn section(key: &str) -> Self {
        Self::Section(key.into())
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// Says what is wrong and what to write. Text from the project goes in backticks.
    pub message: String,
    /// Kortix's issue path, such as `agents.scout.secrets[0]` or `agents/scout.md#permission`.
    pub path: String,
    pub part: Part,
    pub span: Span,
    /// It is an unknown key that today's Kortix ignores in a manifest that is already on the default branch.
    pub is_overlooked: bool,
    /// Kortix's documentation allows it, and its checker refuses it.
    pub is_disputed: bool,
    /// The path of the file that does not exist.
    pub missing: Option<String>,
    /// For a misspelt key, the issue path of the absent key that it stands for.
    pub meant: Option<String>,
    pub related: Vec<(Span, String)>,
    pub fixes: Vec<Change>,
}

/// One way to mend a finding.
#[derive(Clone, Debug)]
pub struct Change {
    pub title: String,
    /// No agent's access changes.
    pub safe: bool,
    /// They do not overlap.
    pub edits: Vec<TextEdit>,
    /// The path and the text of a file to make.
    pub new_file: Option<(String, String)>,
}

/// The name that a misspelt one likely stands for, and the edits that write it.
pub(crate) struct Guess {
    pub(crate) name: String,
    pub(crate) edits: Option<Vec<TextEdit>>,
}

impl Change {
    pub fn new(title: impl Into<String>, safe: bool, edits: Vec<TextEdit>) -> Self {
        Self { title: title.into(), safe, edits, new_file: None }
    }

    /// A change to access, or one that rests on a guess, so a person must choose it.
    pub fn needs_review(title: impl Into<String>, edits: Vec<TextEdit>) -> Self {
        Self::new(title, false, edits)
    }

    pub fn safe(title: impl Into<String>, edits: Vec<TextEdit>) -> Self {
        Self::new(title, true, edits)
    }

    pub fn new_file(path: &str, text: String) -> Self {
        Self { new_file: Some((path.into(), text)), ..Self::needs_review(format!("Create `{path}`"), Vec::new()) }
    }
}

impl Finding {
    pub fn new(severity: Severity, code: Code, path: String, span: Span, message: String) -> Self {
        Self {
            code,
            severity,
            message,
            path,
            part: Part::Other,
            span,
            is_overlooked: false,
            is_disputed: false,
            missing: None,
            meant: None,
            related: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub(crate) fn in_part(self, part: Part) -> Self {
        Self { part, ..self }
    }

    /// A repair brings text into force that was not read before, so it is never safe.
    pub fn from_syntax(severity: Severity, code: Code, path: String, error: &SyntaxError) -> Self {
        let mut finding = Self::new(severity, code, path, error.span, error.message.clone());
        finding.offer(error.repair.as_ref().map(|repair| Change::needs_review(repair.title, repair.edits.clone())));
        if let Some(first) = error.first {
            finding.see(first, "It is first written here.");
        }
        finding
    }

    pub fn offer(&mut self, change: Option<Change>) -> &mut Self {
        self.fixes.extend(change);
        self
    }

    /// Offers one edit, if it could be made, that a person must choose.
    pub fn fix(&mut self, title: &str, edit: Option<TextEdit>) -> &mut Self {
        self.offer(edit.map(|edit| Change::needs_review(title, vec![edit])))
    }

    /// Offers one edit, if it could be made, that changes no agent's access.
    pub fn safe_fix(&mut self, title: &str, edit: Option<TextEdit>) -> &mut Self {
        self.offer(edit.map(|edit| Change::safe(title, vec![edit])))
    }

    /// Asks whether another name was meant, and offers to write it.
    pub(crate) fn suggest(&mut self, guess: Option<Guess>) -> &mut Self {
        let Some(Guess { name, edits }) = guess else { return self };
        self.add(&format!("Did you mean `{name}`?"))
            .offer(edits.map(|edits| Change::needs_review(format!("Write `{name}`"), edits)))
    }

    pub fn see(&mut self, span: Span, message: &str) -> &mut Self {
        self.related.push((span, message.into()));
        self
    }

    /// Adds a sentence to the message.
    pub fn add(&mut self, sentence: &str) -> &mut Self {
        if !sentence.is_empty() {
            self.message.push(' ');
            self.message.push_str(sentence);
        }
        self
    }

    /// Whether its path is `path`, or lies below it.
    pub fn is_within(&self, path: &str) -> bool {
        self.path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', '#']))
    }
}
