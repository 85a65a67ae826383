//! What comes of asking for an edit.

use remit_manifest::Edit;
use serde::Serialize;

/// Why an edit cannot be made. JavaScript throws it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refusal {
    /// `unknown-agent`, `unknown-permission`, `agent-exists`, `invalid-argument`, `invalid-edit`, `edit-through-alias`, `unreadable-file`,
    /// `unsupported-format` or `unsupported-layout`; and of a migration, `cannot-migrate` or `not-loaded`.
    pub code: &'static str,
    pub message: String,
}

pub type Outcome = Result<Vec<Edit>, Refusal>;

pub(super) fn refuse<T>(code: &'static str, message: String) -> Result<T, Refusal> {
    Err(Refusal { code, message })
}
