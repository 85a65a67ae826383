//! How a record moves from state to state.
//!
//! Invariants: `processing` is entered at most once, a final state is never left, and each move appends one change.

use serde::Deserialize;
use serde_json::value::RawValue;
use tsify::Tsify;

use crate::{
    decision::GateDecision,
    entry::Entry,
    error::GateError,
    modes::GateMode,
    record::{
        ActionAnswer, ActionChange,
        ActionState::{self, AwaitingEndUser, Completed, Declined, Expired, Failed, Processing, Refused, Unknown},
    },
};

const MAX_REASON_CHARACTERS: usize = 2000;

/// Something that happens to a record.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum GateEvent {
    /// Time has passed.
    Tick,
    Decline {
        #[tsify(optional)]
        reason: Option<String>,
    },
    /// The person said yes, and `decision` is the check made since.
    Approve {
        decision: GateDecision,
        lease_ms: i64,
    },
    /// The effect is known to have happened.
    Complete {
        #[tsify(type = "unknown", optional)]
        result: Option<Box<RawValue>>,
        #[tsify(optional)]
        detail: Option<String>,
    },
    /// One call certainly had no effect.
    CallFailed {
        detail: String,
    },
    /// One call threw, or gave no answer in time.
    CallLost {
        detail: String,
    },
    /// Recovery wants to call again with the same key, and `decision` is the check made for that.
    Repeat {
        decision: GateDecision,
    },
    /// No call has had an effect, and none still can.
    RuleOut {
        detail: String,
    },
    Undone {
        by: String,
    },
}

/// The reason that came with a person's answer. A blank one, as a form sends it, is none.
pub fn read_reason(approved: bool, reason: &str) -> Result<Option<&str>, GateError> {
    let problem = match reason.trim() {
        "" => return Ok(None),
        // "Yes, but only half" would otherwise run in full.
        _ if approved => "A reason goes only with a no. A yes covers the action exactly as it was shown.".into(),
        reason if reason.chars().count() <= MAX_REASON_CHARACTERS => return Ok(Some(reason)),
        _ => format!("The reason is longer than {MAX_REASON_CHARACTERS} characters. Shorten it and answer again."),
    };
    Err(GateError::invalid_argument(problem))
}

impl Entry {
    /// The entry after `event`, or `None` if the event does not apply to it at the time `now`.
    pub fn advance(mut self, event: GateEvent, now: i64) -> Option<Self> {
        let is_due = self.due_at.is_some_and(|due_at| now >= due_at);
        let is_approved = self.record.answer.as_ref().is_some_and(|answer| answer.approved);
        self.due_at = None;
        let (state, decision, detail): (ActionState, _, _) = match (self.record.state, event) {
            (AwaitingEndUser, GateEvent::Tick) if is_due => (Expired, None, None),
            (AwaitingEndUser, GateEvent::Decline { reason }) if !is_due => {
                self.answer(false, reason, now);
                (Declined, None, None)
            }
            (AwaitingEndUser, GateEvent::Approve { decision, lease_ms }) if !is_due => {
                self.answer(true, None, now);
                if decision.mode == GateMode::Never {
                    (Refused, Some(decision), None)
                } else {
                    (self.calls, self.due_at) = (1, Some(now.saturating_add(lease_ms)));
                    (Processing, Some(decision), None)
                }
            }
            (Processing, GateEvent::Tick) if is_due => (Unknown, None, Some("The lease ran out.".into())),
            (Processing | Unknown, GateEvent::Complete { result, detail }) => {
                self.record.result = result;
                (Completed, None, detail)
            }
            // After a repeat, one call's failure says nothing of the other.
            (Processing | Unknown, GateEvent::CallFailed { detail }) if self.calls == 1 => (Failed, None, Some(detail)),
            (Processing | Unknown, GateEvent::CallFailed { detail } | GateEvent::CallLost { detail }) => {
                (Unknown, None, Some(detail))
            }
            // Only a yes satisfies `ask`, and an action that ran unasked has none.
            (Unknown, GateEvent::Repeat { decision })
                if decision.mode == GateMode::Allow || (decision.mode == GateMode::Ask && is_approved) =>
            {
                self.calls = self.calls.saturating_add(1);
                (Unknown, Some(decision), Some("Called again with the same key.".into()))
            }
            (Unknown, GateEvent::RuleOut { detail }) => (Failed, None, Some(detail)),
            (Completed, GateEvent::Undone { by }) if self.record.undone_by.is_none() => {
                self.record.undone_by = Some(by);
                (Completed, None, Some("Undone.".into()))
            }
            _ => return None,
        };
        if let Some(decision) = &decision {
            self.record.undoable &= decision.is_reversible();
            self.record.decision = decision.clone();
        }
        self.record.state = state;
        self.record.history.push(ActionChange { state, at: now, decision, detail });
        Some(self)
    }

    fn answer(&mut self, approved: bool, reason: Option<String>, at: i64) {
        self.record.answer = Some(ActionAnswer { by: self.record.request.person.id.clone(), approved, at, reason });
    }
}
