//! pi's session files: a header, and then one entry a line. Calls on abandoned branches did run, so every line counts.

use crate::{call::Call, json::Json, subject::Caller};

pub(crate) fn is_header(record: Json) -> bool {
    record.text("type") == Some("session") && (record.has("cwd") || record.has("version") || record.has("id"))
}

/// An entry that is pi's even without the header before it.
pub(crate) fn is_message(record: Json) -> bool {
    record.text("type") == Some("message") && record.get("message").has("role")
}

pub(crate) fn read_entry(calls: &mut Vec<Call>, entry: Json, folder: Option<&str>) {
    if !is_message(entry) {
        return;
    }
    let (message, caller) = (entry.get("message"), Caller { folder, ..Caller::default() });
    let content = message.get("content");
    let add = |call: Json| {
        // Where pi itself has these two, Kortix has `glob`.
        let tool = call.text("name").map(|name| if matches!(name, "find" | "ls") { "glob" } else { name });
        caller.add(calls, tool, call.get("arguments"));
    };
    match message.text("role") {
        Some("assistant") => content.items().filter(|part| part.text("type") == Some("toolCall")).for_each(add),
        Some("toolResult") => message.get("nestedCalls").get("calls").items().for_each(add),
        Some("user") => caller.add_skill(calls, content.as_text().or_else(|| content.items().next()?.text("text"))),
        _ => {}
    }
}
