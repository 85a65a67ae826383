//! Why a request was run, held or refused.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What settled a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum GateReason {
    UnknownAction,
    InvalidArguments,
    DefinitionFailed,
    KindMode,
    KindUnset,
    NoExecutor,
    UntrustedRecipient,
    Hook,
    HookFailed,
    Undo,
}

/// Why an action is refused before any mode is weighed.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) reason: GateReason,
    pub(crate) message: String,
    /// For the app alone.
    pub(crate) detail: Option<String>,
}

impl Refusal {
    pub(crate) fn unknown_action(message: String) -> Self {
        Self { reason: GateReason::UnknownAction, message, detail: None }
    }

    pub(crate) fn invalid_arguments(message: String) -> Self {
        Self { reason: GateReason::InvalidArguments, message, detail: None }
    }
}
