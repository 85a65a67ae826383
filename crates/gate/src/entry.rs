//! A record as it is stored: how one begins, who may answer or undo it, and the row that a store keeps.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{
    address::AddressSet,
    decision::GateDecision,
    error::GateError,
    json::read_json,
    modes::GateMode,
    record::{ActionChange, ActionRecord, ActionState, PendingConfirmation},
    request::{ActionRequest, GateContext, GateConversation, GateDraft, GatePerson},
};

/// The version of an entry's JSON. Any store may hold it, so it is versioned apart from any one store's layout.
const FORMAT: u32 = 1;

/// A record, with what only the gate needs to know about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    format: u32,
    request_id: String,
    conversation_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_digest: Option<String>,
    /// Kept after the answer, so that a second answer can be told of the first.
    reference: Option<String>,
    /// When the confirmation expires, or the lease runs out.
    pub(crate) due_at: Option<i64>,
    /// How often the executor may have been called.
    pub(crate) calls: u32,
    pub(crate) record: ActionRecord,
}

/// What a new record needs from outside.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateOpening {
    pub id: String,
    pub reference: String,
    pub now: i64,
    pub expires_after_ms: i64,
    pub lease_ms: i64,
    pub executor_can_undo: bool,
}

/// One record, as a store keeps it. Only `revision`, `state`, `dueAt` and `data` ever change.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateRow {
    /// Unique.
    pub id: String,
    /// Unique: a retry has the same one.
    pub request_id: String,
    /// The confirmation's reference, if the action was ever held.
    #[tsify(type = "string | null")]
    pub reference: Option<String>,
    /// Stands for the person and conversation, if outside content had been read there.
    #[tsify(type = "string | null")]
    pub exposure: Option<String>,
    pub person_id: String,
    pub action: String,
    pub created_at: i64,
    /// 1 at first, and one more with each change.
    pub revision: usize,
    pub state: ActionState,
    /// When time alone will change the state.
    #[tsify(type = "number | null")]
    pub due_at: Option<i64>,
    /// The record itself. Keep it exactly as it is.
    pub data: String,
}

impl Entry {
    pub fn open(draft: GateDraft, decision: GateDecision, opening: GateOpening) -> Self {
        let GateOpening { id, reference, now, expires_after_ms, lease_ms, executor_can_undo } = opening;
        let GateDraft { request, request_id, conversation_id, sent_digest } = draft;
        let (state, wait) = match decision.mode {
            GateMode::Allow => (ActionState::Processing, Some(lease_ms)),
            GateMode::Ask => (ActionState::AwaitingEndUser, Some(expires_after_ms)),
            GateMode::Never => (ActionState::Refused, None),
        };
        Self {
            format: FORMAT,
            request_id,
            conversation_id,
            sent_digest,
            reference: (state == ActionState::AwaitingEndUser).then_some(reference),
            due_at: wait.map(|wait| now.saturating_add(wait)),
            calls: u32::from(state == ActionState::Processing),
            record: ActionRecord {
                undoable: executor_can_undo && decision.is_reversible(),
                history: vec![ActionChange { state, at: now, decision: Some(decision.clone()), detail: None }],
                created_at: now,
                pending: None,
                answer: None,
                result: None,
                undone_by: None,
                id,
                state,
                request,
                decision,
            },
        }
    }

    /// Reads a row's `data`.
    pub fn read(data: &str) -> Result<Self, GateError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged = |error| GateError::new("store-unavailable", format!("A stored record is damaged: {error}."));
        let Header { format } = read_json(data).map_err(damaged)?;
        if format > FORMAT {
            let message = format!("A stored record is in format {format}. Upgrade agent-remit to read it.");
            return Err(GateError::new("store-too-new", message));
        }
        read_json(data).map_err(damaged)
    }

    pub fn to_row(&self) -> Result<GateRow, GateError> {
        let ActionRecord { id, request, state, created_at, history, .. } = &self.record;
        let is_exposed = request.conversation.read_outside_content == Some(true);
        Ok(GateRow {
            id: id.clone(),
            request_id: self.request_id.clone(),
            reference: self.reference.clone(),
            exposure: is_exposed.then(|| self.conversation_id.clone()),
            person_id: request.person.id.clone(),
            // Some databases cannot keep a NUL in text, and the model chose this name.
            action: request.action.replace('\0', "\u{fffd}"),
            created_at: *created_at,
            revision: history.len(),
            state: *state,
            due_at: self.due_at,
            data: serde_json::to_string(self).map_err(|error| GateError::new("internal-error", error.to_string()))?,
        })
    }

    pub fn into_record(self) -> ActionRecord {
        ActionRecord { pending: self.pending(), ..self.record }
    }

    /// The record, for a proposal that came with this one's key.
    pub fn retried(self, draft: &GateDraft) -> Result<ActionRecord, GateError> {
        let digest = &self.record.request.digest;
        let was_sent_alike = draft.sent_digest.as_ref() == Some(self.sent_digest.as_ref().unwrap_or(digest));
        if was_sent_alike || *digest == draft.request.digest {
            return Ok(self.into_record());
        }
        Err(GateError::new("key_reused", "This key was already used for another action in this conversation."))
    }

    fn pending(&self) -> Option<PendingConfirmation> {
        let ActionRecord { id, state, request, decision, undoable, .. } = &self.record;
        Some(PendingConfirmation {
            reference: self.reference.clone().filter(|_| *state == ActionState::AwaitingEndUser)?,
            record_id: id.clone(),
            action: request.action.clone(),
            args: request.args.clone()?,
            digest: request.digest.clone(),
            kinds: decision.kinds.iter().map(|each| each.kind).collect(),
            reason: decision.reason,
            message: decision.message.clone(),
            untrusted_addresses: decision.untrusted_addresses.clone(),
            undoable: *undoable,
            expires_at: self.due_at?,
        })
    }

    /// The request to check again when its `person` answers, having been shown `digest`.
    pub fn answerable(self, person: &GatePerson, digest: &str) -> Result<ActionRequest, GateError> {
        let mut request = self.record.request;
        if request.digest != digest || !request.is_intact() {
            return Err(GateError::new("digest_mismatch", "What was shown is not the action that is stored."));
        }
        // An address that the person has since given up is someone else's.
        if let (Some(then), Some(now)) = (&mut request.person.addresses, &person.addresses) {
            let now = AddressSet::of(now);
            then.retain(|address| now.contains(address));
        }
        Ok(request)
    }

    /// The draft of an undo that this record's `person` asks for.
    pub fn undo(&self, person: GatePerson, attempt: u32) -> Result<GateDraft, GateError> {
        let ActionRecord { id, state, request, decision, .. } = &self.record;
        if *state != ActionState::Completed {
            return Err(GateError::new("not_completed", "Only a completed action can be undone."));
        }
        if !decision.is_reversible() {
            return Err(GateError::new("not_undoable", format!("{} cannot be undone.", request.action)));
        }
        Ok(GateDraft::undo(id, request, person, attempt))
    }

    /// The draft of an undo that the model asks for in `call`.
    pub fn undo_by_model(&self, call: GateContext, attempt: u32) -> Result<GateDraft, GateError> {
        self.undo(call.person.clone(), attempt)?.asked_by_model(call, self.record.answer.is_some())
    }

    /// Whether this earlier undo is the answer to `asked`: it still stands, or the model's very call is sent again.
    pub fn answers_undo(&self, asked: &ActionRequest) -> bool {
        let ActionRecord { state, request, .. } = &self.record;
        let is_same_call = request.key == asked.key && request.conversation.id == asked.conversation.id;
        !state.came_to_nothing() || (asked.model_undo.is_some() && is_same_call)
    }

    /// Whether the entry stored as `data` belongs to `conversation`.
    pub fn is_in(data: &str, conversation: &GateConversation) -> Result<bool, GateError> {
        // Most of a person's records are of other conversations, and a search rules those out far sooner than reading.
        let may_be = data.contains(&serde_json::json!(conversation.id).to_string());
        Ok(may_be && Self::read(data)?.record.request.conversation.is(conversation))
    }
}
