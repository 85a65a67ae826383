//! Kortix's session log: a page of `GET /sessions/{id}/log`, or what `kortix sessions log --json` prints.

use crate::{call::Call, json::Json, subject::Caller};

pub(crate) fn is_message(record: Json) -> bool {
    record.get("blocks").is_list() && record.has("role")
}

pub(crate) fn is_log(record: Json) -> bool {
    let is_marked = record.text("schema").is_some_and(|schema| schema.starts_with("kortix.session/"));
    let is_page = record.get("messages").is_list() && record.has("thread_id") && record.has("has_more");
    is_page || (is_marked && record.get("threads").is_list()) || record.get("messages").items().any(is_message)
}

pub(crate) fn read_log(calls: &mut Vec<Call>, log: Json) {
    // A page holds the session's record, and the command prints that record itself.
    let session = if log.has("session") { log.get("session") } else { log };
    let is_opencode = session.get("harness").text("current") == Some("opencode");
    let selected = session.get("selection").text("agent");
    let threads = log.get("threads");
    let paged = threads.items().find(|thread| thread.text("thread_id") == log.text("thread_id"));
    for (messages, thread) in [(log, paged)].into_iter().chain(threads.items().map(|thread| (thread, Some(thread)))) {
        let agent = thread.and_then(|thread| thread.text("agent")).or(selected);
        for message in messages.get("messages").items() {
            read_message(calls, message, Caller { agent, is_opencode, folder: None });
        }
    }
}

/// `thread` answers for what the message does not say.
pub(crate) fn read_message(calls: &mut Vec<Call>, message: Json, thread: Caller) {
    let is_opencode = match message.get("producer").text("harness") {
        Some("opencode") => true,
        Some("pi") => false,
        _ => thread.is_opencode,
    };
    let caller = Caller { agent: message.text("agent").or(thread.agent), is_opencode, ..thread };
    let is_from_person = message.text("role") == Some("user");
    for block in message.get("blocks").items() {
        match block.text("type") {
            Some("text") if is_from_person => caller.add_skill(calls, block.text("text")),
            Some("tool_call") => {
                caller.add(calls, block.text("name"), block.get("input"));
                if block.text("name") == Some("codemode") {
                    for scripted in block.get("result").get("details").get("calls").items() {
                        caller.add(calls, scripted.text("name"), scripted.get("input"));
                    }
                }
            }
            _ => {}
        }
    }
}
