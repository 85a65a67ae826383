//! What the app's own code gave back when the gate called it. Nothing about it is taken on trust.

use serde::{Deserialize, de::DeserializeOwned};
use tsify::Tsify;

use crate::{
    json::read_json,
    reason::{GateReason, Refusal},
};

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum GateReply {
    /// As JSON.
    Returned(String),
    Failed(String),
}

impl GateReply {
    /// `expected` is a sentence that says what the code should have returned.
    pub(crate) fn read<T: DeserializeOwned>(&self, expected: &str) -> Result<T, Refusal> {
        match self {
            Self::Returned(json) => read_json(json).map_err(|_| definition_failed(expected)),
            Self::Failed(problem) => Err(definition_failed(problem)),
        }
    }
}

/// The model reads the message, and an exception's text may hold anything, so that goes in the detail.
pub(crate) fn definition_failed(detail: &str) -> Refusal {
    let message = "This app failed while it checked the action.".into();
    Refusal { reason: GateReason::DefinitionFailed, message, detail: Some(detail.into()) }
}
