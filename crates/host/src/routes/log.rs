//! A session's log. It has one thread.

use serde_json::{Value, json};

use super::call::{Call, Target};
use super::sandbox::pending_permissions;
use crate::body::Object;
use crate::host::Host;
use crate::http::{Reply, coded, ok, plain};
use crate::permission::SESSION_READ;
use crate::session::Session;
use crate::thread::{Message, ToolCall, part_text, part_type};
use crate::views::set;
use crate::world::iso_time;

pub(super) fn page(host: &Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let (session, request) = (call.open(host, target, SESSION_READ)?, call.request);
    let limit = request.count("limit", 1..=500, 40).map_err(|text| plain(400, &text))?;
    let before = request.count("before_seq", 0..=usize::MAX, usize::MAX).map_err(|text| plain(400, &text))?;
    let thread_id = &session.sandbox.runtime_session_id;
    let all: Vec<_> = (1..).zip(host.state.thread(session.id).messages()).collect();
    if all.is_empty() {
        return Err(coded(404, "session_log_missing", "Nothing has been said in this session."));
    }
    if request.param("thread").is_some_and(|thread| thread != thread_id) {
        return Err(plain(404, "The session has no such thread."));
    }
    let (older, _) = all.split_at(all.partition_point(|(seq, _)| *seq < before));
    let (rest, shown) = older.split_at(older.len().saturating_sub(limit));
    let is_live =
        request.is_on("live") && request.param("before_seq").is_none() && session.sandbox.started_at.is_some();
    ok(&json!({
        "source": if is_live { "box" } else { "store" },
        "generation": 1,
        "thread_id": thread_id,
        "has_more": !rest.is_empty(),
        "session": {
            "session_id": session.id,
            "selection": { "agent": session.acting_agent, "model": session.model },
            "harness": { "current": session.sandbox.harness(), "history": [] },
            "pending": { "questions": [], "permissions": pending_permissions(session) },
        },
        "threads": [
            { "thread_id": thread_id, "parent_thread_id": null, "spawned_by": null, "agent": session.agent, "title": null },
        ],
        "messages": shown.iter().map(|(seq, message)| entry(session, *seq, *message)).collect::<Value>(),
    }))
}

fn entry(session: &Session, seq: usize, message: Message<'_>) -> Value {
    let (role, prompt, delivery, answer) = match message {
        Message::User(prompt, delivery) => ("user", prompt, delivery, None),
        Message::Assistant(prompt, delivery, answer) => ("assistant", prompt, delivery, Some(answer)),
    };
    let mut blocks: Vec<Value> = match answer {
        None => prompt.parts.iter().filter_map(block).collect(),
        Some(answer) => {
            answer.calls.iter().map(tool_call).chain([json!({ "type": "text", "text": answer.text })]).collect()
        }
    };
    for (position, block) in blocks.iter_mut().enumerate() {
        set(block, "id", format!("{}-p{position}", message.id()).into());
    }
    let error = answer.and_then(|answer| answer.error.as_ref());
    json!({
        "schema": "kortix.session/2",
        "v": 1,
        "message_id": message.id(),
        "thread_id": session.sandbox.runtime_session_id,
        "seq": seq,
        "role": role,
        "kind": "turn",
        "status": if error.is_some() { "error" } else { "complete" },
        "in_context": true,
        "agent": prompt.agent.as_deref().unwrap_or(session.agent_name()),
        "reply_to": answer.map(|_| &delivery.message_id),
        "model": null,
        "usage": null,
        "error": error.map(|error| json!({ "code": error.name, "message": error.message })),
        "created_at": iso_time(delivery.at),
        "completed_at": answer.map(|answer| iso_time(answer.at)),
        "producer": { "harness": session.sandbox.harness() },
        "blocks": blocks,
    })
}

fn block(part: &Object) -> Option<Value> {
    if part_type(part) == Some("file") {
        return Some(json!({ "type": "attachment", "name": part.get("filename"), "mime": part.get("mime") }));
    }
    Some(json!({ "type": "text", "text": part_text(part)? }))
}

fn tool_call(call: &ToolCall) -> Value {
    json!({
        "type": "tool_call",
        "call_id": call.id,
        "name": call.name,
        "kind": "other",
        "input": call.input,
        "status": "complete",
        "result": { "content": [], "is_error": false },
    })
}
