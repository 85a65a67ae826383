//! The manifest as one document, and how far it could be read.

use remit_syntax::{ErrorKind, FileId, Node, SyntaxError};

use crate::{Finding, Format, Part, Severity, codes::syntax_finding};

pub struct Manifest {
    /// The root file, if there is one.
    pub file: Option<FileId>,
    /// The root file and those it imports, as far as they were found.
    pub files: Vec<FileId>,
    pub format: Format,
    pub state: ManifestState,
    /// The document that every rule reads. Always a map. Unless the state is `Complete`, it is only what could be read.
    pub root: Node,
    pub(crate) findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManifestState {
    Complete,
    Missing,
    NotLoaded,
    /// The root file does not parse.
    Unparsable,
    /// The root file or an import is past one of Remit's limits, so what Kortix makes of it is not known.
    TooLarge,
    /// An import cannot be resolved. The document is the root file alone.
    ImportsFailed,
    /// There are imports whose text is not at hand. The document is the root file alone.
    ImportsNotLoaded,
}

impl Manifest {
    /// Whether there is a document to check. A file that does not parse gets that one error and no other.
    pub fn is_checkable(&self) -> bool {
        matches!(self.state, ManifestState::Complete | ManifestState::ImportsFailed | ManifestState::ImportsNotLoaded)
    }

    pub(crate) fn stop_at(&mut self, error: &SyntaxError, path: &str, section: &str, state: ManifestState) {
        self.state = if error.kind == ErrorKind::Limit { ManifestState::TooLarge } else { state };
        self.findings.push(syntax_finding(Severity::Error, path.into(), error).in_part(Part::section(section)));
    }
}
