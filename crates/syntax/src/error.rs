//! A fault in a text, in its author's words.

use crate::{Span, TextEdit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text is not of its language.
    Invalid,
    /// The text is past one of Remit's own limits, so other parsers may well read it.
    Limit,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub kind: ErrorKind,
    pub span: Span,
    /// One or two sentences: what is wrong, and what to write.
    pub message: String,
    /// For a repeated key, the first one.
    pub first: Option<Span>,
    pub repair: Option<Repair>,
}

/// Edits, in order, that give what the author evidently meant.
#[derive(Clone, Debug)]
pub struct Repair {
    pub title: &'static str,
    pub edits: Vec<TextEdit>,
}

impl SyntaxError {
    pub(crate) fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Self {
        Self { kind, span, message: message.into(), first: None, repair: None }
    }

    pub(crate) fn invalid(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, span, message)
    }

    pub(crate) fn too_deep(span: Span) -> Self {
        Self::new(
            ErrorKind::Limit,
            span,
            "Lists and maps nest more than 128 levels deep here, the most that Remit reads.",
        )
    }

    pub(crate) fn repaired_by(self, title: &'static str, edit: TextEdit) -> Self {
        Self { repair: Some(Repair { title, edits: vec![edit] }), ..self }
    }
}
