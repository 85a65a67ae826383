//! Sending a prompt to a session, and reading its queue.

use remit_messages::message_text;
use remit_messages::text::{length, trim, truncate_utf16};
use serde_json::{Value, json};
use uuid::Uuid;

use super::call::{Call, Target, no_such_session};
use crate::body::{Fields, Object};
use crate::governance::{AgentChoice, stays_behind};
use crate::host::Host;
use crate::http::{HostResponse, Reply, check_size, invalid, ok, plain};
use crate::permission::{SESSION_READ, SESSION_START};
use crate::session::{Author, Caller, Session};
use crate::settings::Flag;
use crate::thread::{Prompt, PromptKind, part_text, part_type, text_part};
use crate::world::{MessageClock, iso_time};

const MAX_CLIENT_ID: usize = 128;
const MAX_PARTS: usize = 64;
const MAX_PARTS_BYTES: usize = 12 << 20;
const MAX_CLOCK_SKEW_MS: f64 = 600_000.0;
const MAX_LISTED: usize = 200;
const MAX_LISTED_TEXT: usize = 2000;

struct Body {
    client_message_id: String,
    message_id: String,
    parts: Vec<Object>,
    agent: Option<String>,
    remint: bool,
    client_sent_at_ms: Option<f64>,
}

pub(super) fn create(host: &mut Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let caller = call.caller;
    let session = call.find(host, target, SESSION_START)?;
    let (is_visible, may_answer) = (session.is_visible_to(caller), may_answer(host, caller, session));
    if !is_visible && !may_answer {
        return Err(no_such_session());
    }
    if session.deleted.is_some() {
        return Err(plain(409, "That session is deleted."));
    }
    let mut body = read_body(call.body)?;
    let choice = AgentChoice { named: body.agent.as_deref(), created_with: session.agent.as_deref() };
    let agent = match is_visible.then(|| host.runnable_agent(caller, choice)) {
        Some(Ok(agent)) => agent,
        Some(Err(refusal)) if !may_answer => return Err(refusal),
        // An answer is delivered as the target's owner, to the target's own agent.
        _ => None,
    };

    let thread = host.state.thread(session.id);
    if let Some(first) = thread.by_client_id(&body.client_message_id) {
        return Ok(receipt(host, first, state(session, first), true));
    }
    let from_session = caller.session.filter(|sender| *sender != session.id);
    let author = from_session.map_or(Author::Member(caller.user), Author::Session);
    if host.is_on(Flag::HumanMessaging) && (from_session.is_some() || session.is_conversation()) {
        add_header(host, author, &mut body.parts);
    }
    // Authors are found by message id, so reusing one would pass a message off as someone else's.
    if thread.has_message_id(&body.message_id) {
        body.message_id = host.world.message_id(thread.last_message_id());
    }
    let now = host.world.now;
    let is_believable = |sent: &f64| (sent - now as f64).abs() < MAX_CLOCK_SKEW_MS;
    let prompt = Prompt {
        client_message_id: Some(body.client_message_id),
        message_id: body.message_id,
        remint: body.remint,
        agent,
        client_sent_at_ms: body.client_sent_at_ms.filter(is_believable).map(|sent| sent as u64),
        ..from_host(host, PromptKind::Message, body.parts, Some(author))
    };
    let response = receipt(host, &prompt, "queued", false);
    deliver(host, caller, session.id, prompt);
    Ok(response)
}

/// Queues a prompt from `caller`. It answers for a person who was asked, and may leave nobody behind the session.
pub(super) fn deliver(host: &mut Host, caller: Caller, id: Uuid, prompt: Prompt) {
    let now = host.world.now;
    host.state.edit_session(id, |session| {
        if caller.session.is_none_or(|sender| sender == id) {
            session.awaiting.retain(|person| *person != caller.user);
        }
        if caller.session.is_none() && session.behind.is_some_and(|person| !stays_behind(person, caller.user)) {
            (session.behind, session.cleared_at) = (None, Some(now));
        }
    });
    host.enqueue(id, prompt);
}

pub(super) fn list(host: &Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let session = call.open(host, target, SESSION_READ)?;
    let (_, queue) = host.state.thread(session.id).split();
    let rows = queue.iter().take(MAX_LISTED).map(|prompt| {
        json!({
            "prompt_id": prompt.id,
            "client_message_id": prompt.client_message_id.as_ref().unwrap_or(&prompt.message_id),
            "message_id": prompt.message_id,
            "wire_message_id": prompt.message_id,
            "client_sent_at_ms": prompt.client_sent_at_ms,
            "state": state(session, prompt),
            "reason": session.sandbox.held.then_some("held"),
            "text": truncate_utf16(&prompt.text(), MAX_LISTED_TEXT),
            "attempts": 0,
            "last_error": null,
            "attachments": super::transcript::files(prompt),
            "no_reply": prompt.kind == PromptKind::Ask,
            "created_at": iso_time(prompt.created_at),
            "available_at": iso_time(prompt.created_at),
        })
    });
    ok(&json!({ "prompts": rows.collect::<Value>(), "observed_at": iso_time(host.world.now) }))
}

/// A prompt whose ids the host chooses.
pub(super) fn from_host(host: &Host, kind: PromptKind, parts: Vec<Object>, author: Option<Author>) -> Prompt {
    Prompt {
        id: host.world.uuid(),
        kind,
        client_message_id: None,
        message_id: host.world.message_id(None),
        remint: true,
        parts,
        author,
        agent: None,
        client_sent_at_ms: None,
        created_at: host.world.now,
        delivery: None,
        answer: None,
    }
}

pub(super) fn check_parts(parts: Vec<Value>) -> Reply<Vec<Object>> {
    let wrong = |text: &str| invalid("parts", text);
    check_size("parts", parts.len(), 1..=MAX_PARTS, &format!("A prompt has 1 to {MAX_PARTS} parts."))?;
    let parts = Value::Array(parts);
    let bytes = parts.to_string().len();
    check_size("parts", bytes, 0..=MAX_PARTS_BYTES, "The parts of a prompt may be at most 12 MiB of JSON.")?;
    let is_known = |part: &Object| part_text(part).is_some() || matches!(part_type(part), Some("file" | "agent"));
    let parts = serde_json::from_value(parts).ok().filter(|parts: &Vec<Object>| parts.iter().all(is_known));
    let parts = parts.ok_or_else(|| wrong("A part's `type` is `file`, `agent`, or `text` with a string `text`."))?;
    if parts.iter().all(|part| part_text(part).is_some_and(|text| trim(text).is_empty())) {
        return Err(wrong("The prompt is blank."));
    }
    Ok(parts)
}

/// The two rights that let a session write to one that it cannot see: its parent, and one that wrote to it.
fn may_answer(host: &Host, caller: Caller, target: &Session) -> bool {
    let sender = caller.session.and_then(|id| host.state.session(id)).filter(|_| host.is_on(Flag::HumanMessaging));
    sender.is_some_and(|sender| {
        sender.parent == Some(target.id) || host.state.thread(sender.id).has_heard_from(target.id)
    })
}

fn read_body(body: &[u8]) -> Reply<Body> {
    let mut fields = Fields::parse(body)?;
    let client_message_id = trim(&fields.require::<String>("client_message_id")?).to_owned();
    let rule = format!("`client_message_id` has 1 to {MAX_CLIENT_ID} characters.");
    check_size("client_message_id", length(&client_message_id), 1..=MAX_CLIENT_ID, &rule)?;
    let message_id: String = fields.require("message_id")?;
    if MessageClock::of(&message_id).is_none() {
        return Err(invalid("message_id", "`message_id` is `msg_`, 12 hex digits, and 14 letters or digits."));
    }
    if fields.take::<String>("placement")?.is_some_and(|placement| !matches!(&*placement, "transcript" | "composer")) {
        return Err(invalid("placement", "`placement` is `transcript` or `composer`."));
    }
    Ok(Body {
        client_message_id,
        message_id,
        parts: check_parts(fields.require("parts")?)?,
        agent: Fields(fields.take("overrides")?.unwrap_or_default()).take_name(&["agent"])?,
        remint: fields.take("remint_on_delivery")?.unwrap_or_default(),
        client_sent_at_ms: fields.take("client_sent_at_ms")?,
    })
}

fn add_header(host: &Host, author: Author, parts: &mut Vec<Object>) {
    let with_header = |text: &str| host.as_sender(author, |sender| message_text(sender, text));
    match parts.iter_mut().find(|part| part_text(part).is_some()) {
        Some(part) => _ = part.insert("text".to_owned(), with_header(part_text(part).unwrap_or_default()).into()),
        None => parts.insert(0, text_part(with_header(""))),
    }
}

fn state(session: &Session, prompt: &Prompt) -> &'static str {
    match prompt.delivery {
        Some(_) => "delivering",
        None if session.sandbox.held => "waiting",
        None => "queued",
    }
}

fn receipt(host: &Host, prompt: &Prompt, state: &str, deduped: bool) -> HostResponse {
    let body = json!({
        "prompt_id": prompt.id,
        "state": state,
        "message_id": prompt.current_id(),
        "deduped": deduped,
        "observed_at": iso_time(host.world.now),
    });
    HostResponse::json(if deduped { 200 } else { 202 }, &body)
}
