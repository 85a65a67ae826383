//! The gate's rules, through the crate's public interface.
#![cfg(test)]

mod arguments;
mod decisions;
mod modes;
mod states;

use remit_gate::{GateDraft, GatePolicy, Platform};
use serde_json::{Value, json};

/// Knows one zone, where clocks go forward at 01:00 UTC on 31 March 2030 and back at 01:00 UTC on 27 October.
struct Paris;

impl Platform for Paris {
    fn offset_seconds(&self, zone: &str, unix_seconds: i64) -> Option<i64> {
        let is_summer = (1_901_149_200..1_919_293_200).contains(&unix_seconds);
        (zone == "Europe/Paris").then_some(if is_summer { 7200 } else { 3600 })
    }

    fn pattern_finds(&self, _: &str, _: &str) -> Option<bool> {
        None
    }
}

fn draft_in(conversation: Value, action: &str, json: &str) -> GateDraft {
    let person = json!({ "id": "owner", "addresses": ["owner@example.com"] });
    let context = json!({ "person": person, "conversation": conversation, "key": "call" });
    GateDraft::read(serde_json::from_value(context).unwrap(), action, Some(json), &Default::default(), &Paris).unwrap()
}

fn draft(action: &str, changes: Value) -> GateDraft {
    draft_in(json!({ "id": "chat", "readOutsideContent": false }), action, &args(action, changes))
}

/// Valid arguments for `action`, with `changes` made. A `null` removes a required argument.
fn args(action: &str, changes: Value) -> String {
    let mut args = match action {
        "calendar.create_event" => json!({ "title": "T", "start": "2030-01-02T09:00:00Z", "duration_minutes": 30 }),
        "email.send" => json!({ "to": "owner@example.com", "subject": "S", "body": "B" }),
        "ticket.create" => json!({ "subject": "S", "description": "D" }),
        "slack.post_message" => json!({ "text": "T", "channel": "general" }),
        _ => json!({ "title": "T" }),
    };
    let fields = args.as_object_mut().unwrap();
    for (name, value) in changes.as_object().unwrap() {
        if !(value.is_null() && fields.remove(name).is_some()) {
            fields.insert(name.clone(), value.clone());
        }
    }
    args.to_string()
}

fn policy(yaml: &str) -> GatePolicy {
    GatePolicy::read(&json!(yaml)).unwrap()
}
