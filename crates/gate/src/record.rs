//! The record of one action, as the host sees it. Times are milliseconds since the Unix epoch.

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::value::RawValue;
use tsify::Tsify;

use crate::{
    arguments::GateArgs, decision::GateDecision, json::read_json, modes::ActionKind, reason::GateReason,
    request::ActionRequest,
};

/// `failed` means that it certainly did not happen; `unknown`, that it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ActionState {
    AwaitingEndUser,
    Processing,
    Unknown,
    Completed,
    Failed,
    Refused,
    Declined,
    Expired,
}

impl ActionState {
    /// Whether the action is over and certainly did not happen.
    pub(crate) fn came_to_nothing(self) -> bool {
        matches!(self, Self::Failed | Self::Refused | Self::Declined | Self::Expired)
    }
}

/// Everything known about one action. It is for your app; give the model `forModel(record)`.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ActionRecord {
    /// Also the executor's idempotency key.
    pub id: String,
    pub state: ActionState,
    #[serde(flatten)]
    pub request: ActionRequest,
    /// The latest decision. Earlier ones are in `history`.
    pub decision: GateDecision,
    /// Whether it can be undone once it has completed.
    pub undoable: bool,
    pub created_at: i64,
    /// Only while the action waits for the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending: Option<PendingConfirmation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<ActionAnswer>,
    /// What the executor returned, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown", optional)]
    pub result: Option<Box<RawValue>>,
    /// The id of the undo that took it back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undone_by: Option<String>,
    /// Oldest first. Only ever appended to.
    pub history: Vec<ActionChange>,
}

/// Reads the text twice, since deriving this for a flattened field would compile a second reader of every type in it.
/// `pending` follows from the rest, and is never read.
impl<'de> Deserialize<'de> for ActionRecord {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Course {
            id: String,
            state: ActionState,
            decision: GateDecision,
            undoable: bool,
            created_at: i64,
            answer: Option<ActionAnswer>,
            result: Option<Box<RawValue>>,
            undone_by: Option<String>,
            history: Vec<ActionChange>,
        }
        let json = <&RawValue>::deserialize(deserializer)?.get();
        let request = read_json(json).map_err(D::Error::custom)?;
        let Course { id, state, decision, undoable, created_at, answer, result, undone_by, history } =
            read_json(json).map_err(D::Error::custom)?;
        Ok(Self {
            id,
            state,
            request,
            decision,
            undoable,
            created_at,
            pending: None,
            answer,
            result,
            undone_by,
            history,
        })
    }
}

/// Who answered a confirmation, how and when.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct ActionAnswer {
    pub by: String,
    pub approved: bool,
    pub at: i64,
    /// Why the person said no, in their words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// One step in a record's life.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct ActionChange {
    /// The state after this step.
    pub state: ActionState,
    pub at: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<GateDecision>,
    /// What happened, such as the executor's error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// What to show the person. Keep it from the model.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PendingConfirmation {
    pub reference: String,
    pub record_id: String,
    pub action: String,
    /// Exactly what will run.
    #[tsify(type = "Record<string, unknown>")]
    pub args: GateArgs,
    pub digest: String,
    pub kinds: Vec<ActionKind>,
    /// Why it waits.
    pub reason: GateReason,
    pub message: String,
    /// Recipients that the person did not give, once outside content has been read.
    pub untrusted_addresses: Vec<String>,
    pub undoable: bool,
    /// From this moment on it is `expired`.
    pub expires_at: i64,
}
