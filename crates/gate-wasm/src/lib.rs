//! Bindings for `remit-gate`.
//!
//! What the model wrote crosses as plain strings, so that nothing it sends can fail a conversion and go unrecorded.

use remit_gate::{
    ActionRecord, Entry, GateDecision, GateDefinition, GateDraft, GateError, GateHookAnswer, GateListFilter,
    GatePerson, GatePolicy, GateReply, ModelActionResult, Platform,
};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use remit_js_json::{from_js_with, refusal, to_js};

type Answer = Result<JsValue, JsValue>;

fn from_js<T: DeserializeOwned>(value: &JsValue, what: &str) -> Result<T, JsValue> {
    from_js_with(value, what, |json| remit_gate::read_json(json))
}

fn refuse(error: GateError) -> JsValue {
    refusal(error.code, error.message)
}

fn read_entry(data: &str) -> Result<Entry, JsValue> {
    Entry::read(data).map_err(refuse)
}

fn read_person(person: &JsValue) -> Result<GatePerson, JsValue> {
    let person: GatePerson = from_js(person, "person")?;
    person.check().map_err(refuse)?;
    Ok(person)
}

#[wasm_bindgen]
extern "C" {
    /// An object whose methods throw for a zone or a pattern that the engine does not know.
    pub type Engine;
    #[wasm_bindgen(method, catch, js_name = zoneOffsetSeconds)]
    fn zone_offset_seconds(this: &Engine, zone: &str, unix_seconds: f64) -> Result<f64, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn finds(this: &Engine, pattern: &str, text: &str) -> Result<bool, JsValue>;
}

impl Platform for Engine {
    fn offset_seconds(&self, zone: &str, unix_seconds: i64) -> Option<i64> {
        self.zone_offset_seconds(zone, unix_seconds as f64).ok().map(|seconds| seconds as i64)
    }

    fn pattern_finds(&self, pattern: &str, text: &str) -> Option<bool> {
        self.finds(pattern, text).ok()
    }
}

fn read_definitions(own: &JsValue) -> Result<Vec<GateDefinition>, JsValue> {
    from_js(own, "actions")
}

fn read_reply(reply: &JsValue) -> Result<Option<GateReply>, JsValue> {
    from_js(reply, "reply")
}

#[wasm_bindgen(js_name = gateActionNames, unchecked_return_type = "string[]")]
pub fn action_names(
    #[wasm_bindgen(unchecked_param_type = "GateDefinition[]")] own: &JsValue,
    engine: &Engine,
) -> Answer {
    to_js(&remit_gate::check_definitions(&read_definitions(own)?, engine).map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateForValidator, unchecked_return_type = "object | null")]
pub fn for_validator(definition: &JsValue, args: Option<String>, earlier: &JsValue) -> Answer {
    let definition: GateDefinition = from_js(definition, "action")?;
    to_js(&definition.for_validator(args.as_deref(), read_reply(earlier)?.as_ref()))
}

#[wasm_bindgen(js_name = gatePolicy, unchecked_return_type = "GatePolicy")]
pub fn policy(modes: &JsValue) -> Answer {
    to_js(&GatePolicy::read(&from_js(modes, "modes")?).map_err(refuse)?)
}

#[wasm_bindgen(js_name = gatePerson, unchecked_return_type = "GatePerson")]
pub fn person(person: &JsValue) -> Answer {
    to_js(&read_person(person)?)
}

#[wasm_bindgen(js_name = gateListFilter, unchecked_return_type = "GateListFilter & { limit: number }")]
pub fn list_filter(filter: &JsValue) -> Answer {
    let filter: GateListFilter = from_js(filter, "filter")?;
    filter.check().map_err(refuse)?;
    to_js(&filter)
}

#[wasm_bindgen(js_name = gateDraft, unchecked_return_type = "GateDraft")]
pub fn draft(
    context: &JsValue,
    action: &str,
    args: Option<String>,
    #[wasm_bindgen(unchecked_param_type = "GateOwnActions")] own: &JsValue,
    engine: &Engine,
) -> Answer {
    let draft =
        GateDraft::read(from_js(context, "proposal")?, action, args.as_deref(), &from_js(own, "actions")?, engine);
    to_js(&draft.map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateUndoDraft, unchecked_return_type = "GateDraft")]
pub fn undo_draft(data: &str, person: &JsValue, attempt: u32) -> Answer {
    to_js(&read_entry(data)?.undo(read_person(person)?, attempt).map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateModelUndoDraft, unchecked_return_type = "GateDraft")]
pub fn model_undo_draft(data: &str, call: &JsValue, attempt: u32) -> Answer {
    to_js(&read_entry(data)?.undo_by_model(from_js(call, "tool call")?, attempt).map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateDecide, unchecked_return_type = "GateDecision")]
pub fn decide(policy: &JsValue, request: &JsValue, can_run: bool, stated: &JsValue) -> Answer {
    let stated = read_reply(stated)?;
    to_js(&GateDecision::new(&from_js(policy, "policy")?, &from_js(request, "request")?, can_run, stated.as_ref()))
}

#[wasm_bindgen(js_name = gatePreview, unchecked_return_type = "GateDecision")]
pub fn preview(decision: &JsValue, policy: &JsValue, has_own_actions: bool) -> Answer {
    to_js(&from_js::<GateDecision>(decision, "decision")?.into_preview(&from_js(policy, "policy")?, has_own_actions))
}

/// `failure` says why the hook gave no `answer`.
#[wasm_bindgen(js_name = gateNarrow, unchecked_return_type = "GateDecision")]
pub fn narrow(decision: &JsValue, answer: &JsValue, failure: Option<String>) -> Answer {
    let mut decision: GateDecision = from_js(decision, "decision")?;
    let read_answer = || GateHookAnswer::read(&from_js(answer, "answer").unwrap_or_default());
    decision.narrow(failure.map_or_else(read_answer, Err));
    to_js(&decision)
}

#[wasm_bindgen(js_name = gateOpen, unchecked_return_type = "GateRow")]
pub fn open(
    draft: &JsValue,
    decision: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "GateOpening")] opening: &JsValue,
) -> Answer {
    let entry = Entry::open(from_js(draft, "draft")?, from_js(decision, "decision")?, from_js(opening, "opening")?);
    to_js(&entry.to_row().map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateAdvance, unchecked_return_type = "GateRow | null")]
pub fn advance(data: &str, #[wasm_bindgen(unchecked_param_type = "GateEvent")] event: &JsValue, now: f64) -> Answer {
    let next = read_entry(data)?.advance(from_js(event, "event")?, now as i64);
    to_js(&next.map(|entry| entry.to_row()).transpose().map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateAnswerable, unchecked_return_type = "ActionRequest")]
pub fn answerable(data: &str, person: &JsValue, digest: &str) -> Answer {
    to_js(&read_entry(data)?.answerable(&read_person(person)?, digest).map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateReason)]
pub fn reason(approved: bool, reason: &str) -> Result<Option<String>, JsValue> {
    Ok(remit_gate::read_reason(approved, reason).map_err(refuse)?.map(Into::into))
}

#[wasm_bindgen(js_name = gateRetried, unchecked_return_type = "ActionRecord")]
pub fn retried(data: &str, draft: &JsValue) -> Answer {
    to_js(&read_entry(data)?.retried(&from_js(draft, "draft")?).map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateAnswersUndo)]
pub fn answers_undo(data: &str, request: &JsValue) -> Result<bool, JsValue> {
    Ok(read_entry(data)?.answers_undo(&from_js(request, "request")?))
}

#[wasm_bindgen(js_name = gateIsIn)]
pub fn is_in(data: &str, conversation: &JsValue) -> Result<bool, JsValue> {
    Entry::is_in(data, &from_js(conversation, "conversation")?).map_err(refuse)
}

#[wasm_bindgen(js_name = gateRecord, unchecked_return_type = "ActionRecord")]
pub fn record(data: &str) -> Answer {
    to_js(&read_entry(data)?.into_record())
}

#[wasm_bindgen(js_name = gateForModel, unchecked_return_type = "ModelActionResult")]
pub fn for_model(record: &JsValue) -> Answer {
    to_js(&ModelActionResult::from(from_js::<ActionRecord>(record, "record")?))
}

#[wasm_bindgen(js_name = gateTools, unchecked_return_type = "GateTool[]")]
pub fn tools(actions: &JsValue, own: &JsValue, allow_undo: bool) -> Answer {
    let actions: Vec<String> = from_js(actions, "actions")?;
    to_js(&remit_gate::tools(&actions, &read_definitions(own)?, allow_undo).map_err(refuse)?)
}

#[wasm_bindgen(js_name = gateToolCall, unchecked_return_type = "GateToolCall")]
pub fn tool_call(name: &str, args: Option<String>, own: &JsValue, allow_undo: bool) -> Answer {
    let own: Vec<String> = from_js(own, "actions")?;
    to_js(&remit_gate::read_tool_call(name, args.as_deref(), &own, allow_undo))
}
