//! Why a request was run, held or refused.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What settled a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum GateReason {
    UnknownAction,
    InvalidArguments,
    KindMode,
    KindUnset,
    NoExecutor,
    UntrustedRecipient,
    Hook,
    HookFailed,
    Undo,
}
