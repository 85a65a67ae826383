//! The gate: an app's action takes only what its schema allows, and a record reads back as it was written.

use remit_gate::{
    Entry, GateDecision, GateDefinition, GateDraft, GateOpening, GateOwnActions, GatePolicy, Platform,
    check_definitions, read_json, tools,
};
use serde_json::{Value, json};

use crate::fields;

const OWN: &str = "order.refund";

/// Has one time zone, and reads a pattern as plain text.
struct Plain;

impl Platform for Plain {
    fn offset_seconds(&self, zone: &str, _: i64) -> Option<i64> {
        (zone == "UTC").then_some(0)
    }

    fn pattern_finds(&self, pattern: &str, text: &str) -> Option<bool> {
        Some(text.contains(pattern))
    }
}

/// The input is a JSON Schema or the name of a built-in action, then arguments, on a line each, and then the modes.
pub fn gate(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    let [action, args, modes] = fields(text);
    let policy = GatePolicy::read(&json!(modes)).unwrap_or_else(|_| GatePolicy::new([].into()));
    assert_eq!(GatePolicy::read(&json!(policy.modes)).ok().as_ref(), Some(&policy));
    let Ok(schema) = serde_json::from_str::<Value>(action) else {
        return check_record(propose(action, args, &GateOwnActions::default()), &policy);
    };
    assert_eq!(read_json::<Value>(action).ok().as_ref(), Some(&schema));
    let Some(own) = define(&schema) else { return };
    let draft = propose(OWN, args, &own);
    if let Some(taken) = &draft.request.args {
        check_fit(&schema, &json!(taken));
    }
    check_record(draft, &policy);
}

fn define(schema: &Value) -> Option<GateOwnActions> {
    let own = [GateDefinition {
        name: OWN.into(),
        description: "Refunds an order.".into(),
        schema: Some(schema.clone()),
        has_validator: false,
        kinds: None,
        target: None,
    }];
    let names = check_definitions(&own, &Plain).ok()?;
    tools(&names, &own, true).expect("a sound definition makes no tool");
    Some(GateOwnActions { names: vec![OWN.into()], definition: own.into_iter().next(), verdict: None })
}

/// The draft, once its arguments have been seen to pass a second time unchanged.
fn propose(action: &str, args: &str, own: &GateOwnActions) -> GateDraft {
    let read = |args: &str| {
        let context = read_json(r#"{"person":{"id":"ada"},"key":"call"}"#).expect("the context is valid");
        GateDraft::read(context, action, Some(args), own, &Plain).expect("the model's mistake is taken for the app's")
    };
    let draft = read(args);
    assert_ne!(draft.request.args.is_some(), draft.request.rejected.is_some());
    if let Some(taken) = &draft.request.args {
        assert_eq!(read(&json!(taken).to_string()).request.digest, draft.request.digest);
    }
    draft
}

/// The commonest keywords, read in the obvious way.
fn check_fit(schema: &Value, value: &Value) {
    assert_ne!(schema, false);
    let fits = match schema["type"].as_str() {
        Some("string") => value.is_string(),
        Some("integer") => value.is_i64(),
        Some("object") => value.is_object(),
        _ => true,
    };
    assert!(fits, "{value} has the wrong type");
    let within = |keyword: &str, holds: fn(&f64, &f64) -> bool| {
        value.as_f64().zip(schema[keyword].as_f64()).is_none_or(|(number, limit)| holds(&number, &limit))
    };
    assert!(within("minimum", f64::ge) && within("maximum", f64::le), "{value} is out of bounds");
    for item in value.as_array().into_iter().flatten() {
        check_fit(&schema["items"], item);
    }
    let Some(fields) = value.as_object() else { return };
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    assert!(required.all(|key| fields.contains_key(key)), "{value} lacks a key");
    for (key, field) in fields {
        check_fit(schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]), field);
    }
}

fn check_record(draft: GateDraft, policy: &GatePolicy) {
    let decision = GateDecision::new(policy, &draft.request, true, None);
    let (id, reference) = ("record".into(), "reference".into());
    let opening = GateOpening { id, reference, now: 1, expires_after_ms: 2, lease_ms: 3, executor_can_undo: true };
    let stored = |entry: Entry| entry.to_row().expect("the record cannot be written").data;
    let data = stored(Entry::open(draft, decision, opening));
    assert_eq!(stored(Entry::read(&data).expect("the record cannot be read")), data);
}
