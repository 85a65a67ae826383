//! Reads a JSON request body field by field, and checks the fields that several routes share.

use remit_messages::text::{length, trim};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::http::{Reply, check_size, envelope, invalid, plain};

pub(crate) type Object = Map<String, Value>;

/// Well under the parser's own limit, so that whatever is accepted can be read back from inside a stored record.
const MAX_DEPTH: usize = 64;
/// A parsed value takes some forty times the room of `0,`.
const MAX_VALUES: usize = 100_000;
const MAX_SMALL_FIELD: usize = 16_384;
/// Names are repeated in every row of a list.
const MAX_NAME: usize = 4096;
const MAX_LABELS: usize = 20;
const MAX_LABEL: usize = 64;

const SERVER_KEYS: &[&str] = &[
    "participants",
    "awaiting_reply",
    "awaiting_reply_from",
    "name",
    "title_source",
    "source",
    "spawned_by_session",
    "on_behalf_of_cleared_at",
    "deletedAt",
    "deletedBy",
    "opencode_model",
    "opencode_model_source",
    "trigger_kind",
    "trigger_slug",
    "trigger_source",
    "trigger_type",
    "trigger_session_key",
    "slack",
    "teams",
    "email",
    "telegram",
    "legacy_migration",
    "last_activity_at",
    "opencode_sessions",
];
pub(crate) const FIXED_AT_CREATION: &[&str] =
    &["workspace_mode", "repository_access", "repository_generation", "sandbox_slug", "audit_v2"];

/// The fields of a body that have not been taken yet.
pub(crate) struct Fields(pub Object);

impl Fields {
    /// No body at all reads as `{}`.
    pub(crate) fn parse(body: &[u8]) -> Reply<Self> {
        if body.is_empty() {
            return Ok(Self(Object::new()));
        }
        match parse_json(body).map_err(|problem| envelope(400, &problem))? {
            Value::Object(fields) => Ok(Self(fields)),
            _ => Err(envelope(400, "The body must be a JSON object.")),
        }
    }

    /// The field as it was sent, `null` included.
    pub(crate) fn take_raw(&mut self, key: &str) -> Option<Value> {
        self.0.swap_remove(key)
    }

    /// `null` counts as absent.
    pub(crate) fn take<T: DeserializeOwned>(&mut self, key: &str) -> Reply<Option<T>> {
        serde_json::from_value(self.take_raw(key).unwrap_or_default())
            .map_err(|error| invalid(key, &format!("`{key}` is not valid: {error}.")))
    }

    pub(crate) fn require<T: DeserializeOwned>(&mut self, key: &str) -> Reply<T> {
        self.take(key)?.ok_or_else(|| invalid(key, &format!("`{key}` is required.")))
    }

    /// The first of a field's spellings that is not blank, as it was sent.
    pub(crate) fn take_text(&mut self, spellings: &[&str]) -> Reply<Option<String>> {
        let texts: Vec<Option<String>> = spellings.iter().map(|key| self.take(key)).collect::<Reply<_>>()?;
        Ok(texts.into_iter().flatten().find(|text| !trim(text).is_empty()))
    }

    /// As [`Self::take_text`], but short and trimmed.
    pub(crate) fn take_name(&mut self, spellings: &[&str]) -> Reply<Option<String>> {
        let name = self.take_text(spellings)?.map(|name| trim(&name).to_owned());
        if let (Some(key), Some(name)) = (spellings.first(), &name) {
            check_size(key, length(name), 0..=MAX_NAME, &format!("`{key}` may have at most {MAX_NAME} characters."))?;
        }
        Ok(name)
    }

    pub(crate) fn take_labels(&mut self) -> Reply<Option<Vec<String>>> {
        let labels: Option<Vec<String>> = self.take("labels")?;
        labels.map(|labels| check_labels("labels", labels.iter().map(String::as_str))).transpose()
    }

    /// A field that is kept in the session's own record, which every prompt writes again.
    pub(crate) fn take_small<T: DeserializeOwned>(&mut self, key: &str) -> Reply<Option<T>> {
        let size = self.0.get(key).map_or(0, |value| length(&value.to_string()));
        let rule = format!("`{key}` may be at most {MAX_SMALL_FIELD} characters of JSON.");
        check_size(key, size, 0..=MAX_SMALL_FIELD, &rule)?;
        self.take(key)
    }

    pub(crate) fn take_metadata(&mut self) -> Reply<Object> {
        Ok(self.take_small("metadata")?.unwrap_or_default())
    }

    /// Refuses whatever is left.
    pub(crate) fn finish(self) -> Reply<()> {
        self.0
            .keys()
            .next()
            .map_or(Ok(()), |key| Err(invalid(key, &format!("`{key}` is not a field of this request."))))
    }
}

pub(crate) fn parse_json(body: &[u8]) -> Result<Value, String> {
    check_shape(body)?;
    serde_json::from_slice(body).map_err(|error| format!("The body is not JSON: {error}."))
}

/// Measures JSON before any memory is spent on it.
fn check_shape(body: &[u8]) -> Result<(), String> {
    let (mut depth, mut values, mut in_string) = (0_usize, 0, false);
    let mut bytes = body.iter();
    while let Some(byte) = bytes.next() {
        match (in_string, byte) {
            (true, b'\\') => _ = bytes.next(),
            (_, b'"') => in_string = !in_string,
            (false, b'[' | b'{') => (depth, values) = (depth + 1, values + 1),
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            (false, b',') => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH || values > MAX_VALUES {
            return Err(format!("The body may nest {MAX_DEPTH} levels deep and hold {MAX_VALUES} values."));
        }
    }
    Ok(())
}

/// The labels, trimmed and without repeats.
pub(crate) fn check_labels<'a>(field: &str, labels: impl Iterator<Item = &'a str>) -> Reply<Vec<String>> {
    let labels: Vec<&str> = labels.map(trim).collect();
    let rule = format!("Give at most {MAX_LABELS} labels, each of 1 to {MAX_LABEL} characters.");
    check_size(field, labels.len(), 0..=MAX_LABELS, &rule)?;
    labels.iter().try_for_each(|label| check_size(field, length(label), 1..=MAX_LABEL, &rule))?;
    Ok(without_repeats(labels.into_iter().map(str::to_owned)))
}

/// For short lists. Keeps the order of first appearance.
pub(crate) fn without_repeats<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// Refuses a key that only the host may write, or one of `also`, whatever its value.
pub(crate) fn refuse_server_keys(metadata: &Object, also: &[&str]) -> Reply<()> {
    match SERVER_KEYS.iter().chain(also).find(|key| metadata.contains_key(**key)) {
        Some(key) => Err(plain(400, &format!("The metadata key `{key}` is managed by the host."))),
        None => Ok(()),
    }
}
