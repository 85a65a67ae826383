//! What every parser gives.

use crate::{ErrorKind, FileId, MAX_FILE_BYTES, Node, Span, SyntaxError, Value};

/// A tree, and the first fault in its text. After a fault, the tree holds what could be read.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub root: Node,
    pub error: Option<SyntaxError>,
}

impl Parsed {
    pub(crate) fn failed(error: SyntaxError) -> Self {
        Self { root: Node::made(Value::Null).at(Span::new(error.span.file, 0..0)), error: Some(error) }
    }

    pub(crate) fn refuse_if_too_large(file: FileId, bytes: usize) -> Option<Self> {
        (bytes > MAX_FILE_BYTES).then(|| {
            let message = "This text is larger than 2 MiB, the most that Remit parses.";
            Self::failed(SyntaxError::new(ErrorKind::Limit, Span::new(file, 0..0), message))
        })
    }
}
