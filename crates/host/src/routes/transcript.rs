//! Reading what was said in a session, and by whom.

use remit_messages::text::{one_line, shorten};
use serde_json::{Value, json};

use super::call::{Call, Target};
use crate::body::Object;
use crate::host::Host;
use crate::http::{Reply, ok, plain};
use crate::permission::SESSION_READ;
use crate::session::Session;
use crate::thread::{Message, Prompt, PromptKind, ToolCall, part_type};
use crate::views::set;
use crate::world::iso_time;

const MAX_FULL_TEXT: usize = 16_000;
const MAX_RUNTIME_MESSAGES: usize = 200;

pub(super) fn transcript(host: &Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let session = call.open(host, target, SESSION_READ)?;
    let limit = call.request.count("limit", 1..=500, 40).map_err(|text| plain(400, &text))?;
    let chars = call.request.count("chars", 80..=5000, 700).map_err(|text| plain(400, &text))?;
    let is_full = match call.request.param("detail") {
        None | Some("compact") => false,
        Some("full") => true,
        Some(_) => return Err(plain(400, "`detail` is `compact` or `full`.")),
    };
    let fit = |text: &str| if is_full { shorten(text, MAX_FULL_TEXT) } else { shorten(&one_line(text), chars) };

    let (messages, has_more) = newest(host.state.thread(session.id).messages().rev(), limit);
    let available = !messages.is_empty();
    let is_stored_copy = available && session.sandbox.started_at.is_none();
    let runtime_session_id = available.then_some(&session.sandbox.runtime_session_id);
    ok(&json!({
        "available": available,
        "reason": (!available).then_some("Nothing has been said in this session."),
        "source": if is_stored_copy { "mirror" } else if available { "live" } else { "none" },
        "complete": available && !has_more,
        "captured_at": is_stored_copy.then(|| iso_time(session.updated_at)),
        "runtime_session_id": runtime_session_id,
        "opencode_session_id": runtime_session_id,
        "message_count": messages.len(),
        "messages": messages.into_iter().map(|message| entry(message, is_full, fit)).collect::<Value>(),
    }))
}

pub(super) fn authors(host: &Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let thread = host.state.thread(call.open(host, target, SESSION_READ)?.id);
    let author = |prompt: &Prompt| host.author_view(prompt.author?);
    let mut authors = Object::new();
    for prompt in thread.prompts().iter().filter(|prompt| prompt.kind != PromptKind::Initial) {
        let Some(author) = author(prompt) else { continue };
        authors.extend([&prompt.message_id, prompt.current_id()].map(|id| (id.to_owned(), json!(author))));
    }
    ok(&json!({ "authors": authors, "initial_author": thread.initial_prompt().and_then(author) }))
}

/// The transcript as the sandbox's daemon gives it, with each message's parts.
pub(super) fn runtime_messages(host: &Host, call: Call<'_>, session: &Session) -> Reply {
    let limit = call.request.count("limit", 1..=usize::MAX, MAX_RUNTIME_MESSAGES).map_err(|text| plain(400, &text))?;
    let mut older = host.state.thread(session.id).messages().rev();
    if let Some(before) = call.request.param("before") {
        older.find(|message| message.id() == before);
    }
    let (messages, has_more) = newest(older, limit.min(MAX_RUNTIME_MESSAGES));
    let conversation = &session.sandbox.runtime_session_id;
    let messages = messages.into_iter().map(|message| match message {
        Message::User(prompt, delivery) => json!({
            "info": { "id": message.id(), "role": "user", "sessionID": conversation, "time": { "created": delivery.at } },
            "parts": prompt.parts,
        }),
        Message::Assistant(_, delivery, answer) => json!({
            "info": {
                "id": message.id(),
                "role": "assistant",
                "sessionID": conversation,
                "parentID": delivery.message_id,
                "time": { "created": delivery.at, "completed": answer.at },
            },
            "parts": [{ "type": "text", "text": answer.text }],
        }),
    });
    ok(&json!({ "messages": messages.collect::<Value>(), "has_more": has_more }))
}

pub(super) fn files(prompt: &Prompt) -> Value {
    let files = prompt.parts.iter().filter(|part| part_type(part) == Some("file"));
    files.map(|file| json!({ "filename": file.get("filename"), "mime": file.get("mime") })).collect()
}

/// The first `limit` of `newest_first`, oldest first, and whether any are left.
fn newest<'a>(mut newest_first: impl Iterator<Item = Message<'a>>, limit: usize) -> (Vec<Message<'a>>, bool) {
    let mut messages: Vec<_> = newest_first.by_ref().take(limit).collect();
    messages.reverse();
    (messages, newest_first.next().is_some())
}

fn entry(message: Message<'_>, is_full: bool, fit: impl Fn(&str) -> String) -> Value {
    let (role, text, files, delivery, answer) = match message {
        Message::User(prompt, delivery) => ("user", fit(&prompt.text()), files(prompt), delivery, None),
        Message::Assistant(_, delivery, answer) => ("assistant", fit(&answer.text), json!([]), delivery, Some(answer)),
    };
    let tool = |call: &ToolCall| {
        let mut tool = json!({ "tool": call.name, "status": "completed" });
        if is_full {
            set(&mut tool, "input", call.input.to_string().into());
            set(&mut tool, "output", "".into());
        }
        tool
    };
    json!({
        "id": message.id(),
        "parent_id": answer.map(|_| &delivery.message_id),
        "role": role,
        "created": iso_time(delivery.at),
        "completed": answer.map(|answer| iso_time(answer.at)),
        "text": text,
        "tools": answer.iter().flat_map(|answer| &answer.calls).map(tool).collect::<Value>(),
        "files": files,
        "reasoning_omitted": false,
        "error": answer.and_then(|answer| answer.error.as_ref()),
    })
}
