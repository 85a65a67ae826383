//! What the model is told of a record.
//!
//! Invariant: nothing here holds a confirmation's reference, or the text of an exception.

use serde::Serialize;
use serde_json::value::RawValue;
use tsify::Tsify;

use crate::{
    decision::DELIVERED_STAYS,
    reason::GateReason,
    record::{ActionRecord, ActionState},
};

/// A record as the model may see it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelActionResult {
    pub record_id: String,
    pub action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub state: ActionState,
    pub reason: GateReason,
    /// What has happened, and what the model should do about it.
    pub message: String,
    /// An RFC 3339 time in UTC.
    pub created_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown", optional)]
    pub result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undone_by: Option<String>,
}

impl From<ActionRecord> for ModelActionResult {
    fn from(record: ActionRecord) -> Self {
        let created_at = chrono::DateTime::from_timestamp_millis(record.created_at).unwrap_or_default();
        Self {
            message: explain(&record),
            record_id: record.id,
            action: record.request.action,
            target: record.request.target,
            state: record.state,
            reason: record.decision.reason,
            // chrono's `Debug` is RFC 3339.
            created_at: format!("{created_at:?}"),
            result: record.result,
            undone_by: record.undone_by,
        }
    }
}

fn explain(record: &ActionRecord) -> String {
    let why = &record.decision.message;
    match record.state {
        ActionState::AwaitingEndUser => format!("Not done yet. {why} The app will ask them; do not propose it again."),
        ActionState::Processing => "Under way. Do not propose it again.".into(),
        ActionState::Unknown => "It may or may not have happened. Tell the user, and do not propose it again.".into(),
        ActionState::Completed if record.request.undo_of.is_some() => format!("Undone. {DELIVERED_STAYS}"),
        ActionState::Completed if record.undone_by.is_some() => "Done, and since undone.".into(),
        ActionState::Completed => "Done.".into(),
        ActionState::Failed => {
            let detail = record.history.last().and_then(|change| change.detail.as_deref());
            format!("It failed and had no effect. {}", detail.unwrap_or_default()).trim_end().into()
        }
        ActionState::Refused => format!("Refused. {why}"),
        ActionState::Declined => match record.answer.as_ref().and_then(|answer| answer.reason.as_ref()) {
            Some(reason) => format!("The person said no, so do not propose it again as it is. Their reason: {reason}"),
            None => "The person said no. Do not propose it again unless they ask.".into(),
        },
        ActionState::Expired => "The person did not answer in time, so it was not done.".into(),
    }
}
