//! What `opencode export` prints, whose messages Kortix's runtime also serves.

use crate::{call::Call, json::Json, subject::Caller};

pub(crate) fn is_message(record: Json) -> bool {
    record.has("info") && record.get("parts").is_list()
}

pub(crate) fn is_export(record: Json) -> bool {
    let messages = record.get("messages");
    messages.is_list() && messages.items().next().map_or(record.has("info") || record.has("has_more"), is_message)
}

pub(crate) fn read_export(calls: &mut Vec<Call>, export: Json) {
    let folder = export.get("info").text("directory");
    export.get("messages").items().for_each(|message| read_message(calls, message, folder));
}

pub(crate) fn read_message(calls: &mut Vec<Call>, message: Json, folder: Option<&str>) {
    let info = message.get("info");
    // Older versions name the agent in `mode`.
    let caller = Caller { agent: info.text("agent").or(info.text("mode")), is_opencode: true, folder };
    for part in message.get("parts").items().filter(|part| part.text("type") == Some("tool")) {
        caller.add(calls, part.text("tool"), part.get("state").get("input"));
    }
}
