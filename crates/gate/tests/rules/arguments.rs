//! Which arguments are accepted, and how they are normalised.

use remit_gate::{GateReason, action_names};
use serde_json::{Value, json};

use crate::{args, draft, draft_in};

const EVENT: &str = "calendar.create_event";
const EMAIL: &str = "email.send";

#[track_caller]
fn accepted(action: &str, changes: Value) -> Value {
    let request = draft(action, changes).request;
    assert!(request.rejected.is_none(), "{:?}", request.rejected);
    json!(request.args)
}

#[track_caller]
fn refused(action: &str, changes: Value, cause: &str) {
    let rejection = draft(action, changes.clone()).request.rejected.unwrap_or_else(|| panic!("accepted {changes}"));
    assert_eq!(rejection.reason, GateReason::InvalidArguments);
    assert!(rejection.message.contains(cause), "{} lacks {cause}", rejection.message);
}

#[test]
fn normalising_makes_lists_and_fills_in_the_priority() {
    assert_eq!(accepted(EMAIL, json!({ "cc": "A@Example.com" }))["cc"], json!(["A@Example.com"]));
    assert_eq!(accepted("ticket.create", json!({}))["priority"], "medium");
    assert_eq!(accepted(EVENT, json!({ "duration_minutes": 45.0 }))["duration_minutes"].to_string(), "45");
}

#[test]
fn null_for_an_optional_argument_means_absent() {
    assert_eq!(accepted(EMAIL, json!({ "cc": null, "thread_id": null })), accepted(EMAIL, json!({})));
    assert_eq!(accepted("ticket.create", json!({ "priority": null }))["priority"], "medium");
    assert_eq!(accepted("notion.create_page", json!({ "parent_id": null })), json!({ "title": "T" }));
    accepted(EVENT, json!({ "end": null }));
}

#[test]
fn wrong_types_and_missing_or_unlisted_keys_are_refused() {
    for action in action_names(&[]) {
        refused(action, json!({ "approved": true }), "\"approved\" is not an argument");
    }
    refused(EMAIL, json!({ "body": null }), "`body` is required");
    refused(EMAIL, json!({ "body": " " }), "`body` must not be empty");
    refused(EMAIL, json!({ "to": [] }), "at least one");
    refused(EMAIL, json!({ "cc": [null] }), "`cc` must be an address or a list");
    refused(EMAIL, json!({ "approved": null }), "\"approved\" is not an argument");
    refused(EMAIL, json!({ "to": [["a@example.com"]] }), "`to` must be an address or a list");
    refused("slack.post_message", json!({ "thread_ts": 1.5 }), "`thread_ts` must be a string");
    refused("ticket.create", json!({ "priority": "High" }), "one of low, medium, high, urgent");
    for minutes in [json!(0), json!(-5), json!(1.5), json!("30"), json!(1e300)] {
        refused(EVENT, json!({ "duration_minutes": minutes }), "positive whole number");
    }
    accepted(EMAIL, json!({ "cc": [], "thread_id": "" }));
}

#[test]
fn only_bare_addresses_are_addresses() {
    for address in ["o'neil+tag@mail.example.com", "root@localhost", "büro@bücher.example"] {
        accepted(EMAIL, json!({ "to": address }));
    }
    for address in [
        "",
        "owner",
        "@example.com",
        "owner@",
        "a@b@example.com",
        "Owner <owner@example.com>",
        "a@example.com,b@example.com",
        "a@example.com;b",
        "group:a@example.com",
        "a(comment)@example.com",
        "\"a\"@example.com",
        " a@example.com",
        "a@example.com\n",
        "a@example..com",
        "a\u{202e}b@example.com",
        &format!("{}@example.com", "a".repeat(250)),
    ] {
        refused(EMAIL, json!({ "bcc": ["owner@example.com", address] }), "not one bare address");
        refused(EVENT, json!({ "attendees": address }), "not one bare address");
    }
}

#[test]
fn only_the_body_of_an_email_may_break_a_line() {
    for text in ["a\nBcc: thief@example.org", "a\rb", "a\u{2028}b", "a\u{85}b"] {
        for field in ["subject", "thread_id", "in_reply_to"] {
            refused(EMAIL, json!({ field: text }), "line break");
        }
        accepted(EMAIL, json!({ "body": text }));
    }
}

#[test]
fn an_event_has_one_end_and_it_is_after_the_start() {
    let ending = |end: &str| json!({ "duration_minutes": null, "end": end });
    accepted(EVENT, ending("2030-01-02T08:30:00-01:00"));
    accepted(EVENT, ending("2030-01-02t09:00:00.001z"));
    refused(EVENT, ending("2030-01-02T10:00:00+01:00"), "after `start`");
    refused(EVENT, json!({ "duration_minutes": null }), "exactly one");
    refused(EVENT, json!({ "end": "2030-01-02T10:00:00Z" }), "exactly one");
    for start in ["tomorrow", "2030-01-02", "2030-02-30T09:00:00Z", "2030-01-02 09:00:00Z", "2030-01-02T09:00Z"] {
        refused(EVENT, json!({ "start": start, "time_zone": "Europe/Paris" }), "RFC 3339");
    }
    refused(EVENT, json!({ "start": "2030-01-02T09:00:00" }), "needs an offset");
    refused(EVENT, json!({ "start": "2030-01-02T09:00:00", "time_zone": "" }), "needs an offset");
    refused(EVENT, json!({ "time_zone": "Paris" }), "not a time zone");
}

#[test]
fn a_wall_time_is_read_in_its_zone_across_clock_changes() {
    for (wall, utc) in [
        ("2030-03-31T01:30:00", "2030-03-31T00:30:00"),
        ("2030-03-31T02:30:00", "2030-03-31T01:30:00"),
        ("2030-03-31T03:00:00", "2030-03-31T01:00:00"),
        ("2030-10-27T02:30:00", "2030-10-27T00:30:00"),
        ("2030-10-27T03:00:00", "2030-10-27T02:00:00"),
    ] {
        let until = |end| json!({ "time_zone": "Europe/Paris", "start": wall, "end": end, "duration_minutes": null });
        refused(EVENT, until(format!("{utc}Z")), "after `start`");
        accepted(EVENT, until(format!("{utc}.001Z")));
    }
}

#[test]
fn mangled_arguments_never_panic_and_normalising_twice_changes_nothing() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = ["\"", "{", "]", ",", "\\u", "\\ud83d", "é", "😀", "@", "9", "-", "1e999", "\0"];
    let mut survivors = 0;
    for _ in 0..5000 {
        let action = rng.choice(action_names(&[])).unwrap();
        let mut text: Vec<_> = args(action, json!({})).chars().map(String::from).collect();
        let place = rng.usize(..text.len());
        text[place] = rng.choice(pieces).unwrap().into();
        let request = draft_in(Value::Null, action, &text.concat()).request;
        if let Some(args) = &request.args {
            assert_eq!(draft_in(Value::Null, action, &json!(args).to_string()).request.digest, request.digest);
            survivors += 1;
        }
    }
    assert!(survivors > 100);
}
