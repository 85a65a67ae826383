//! Requests and responses, and the shapes that Kortix gives its errors.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

/// An HTTP request without its body.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct HostRequest {
    pub method: String,
    /// Such as `http://localhost:8008`.
    pub origin: String,
    pub path: String,
    /// Decoded, in order.
    pub query: Vec<(String, String)>,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
}

impl HostRequest {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn params<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.query.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn param<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.params(name).next()
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        matches!(self.param(name), Some("1" | "true"))
    }

    /// A whole number within `range`, or `default` when absent. The `Err` says what is wrong.
    pub(crate) fn count(&self, name: &str, range: RangeInclusive<usize>, default: usize) -> Result<usize, String> {
        let Some(text) = self.param(name) else { return Ok(default) };
        let wrong = || format!("`{name}` must be a whole number from {} to {}.", range.start(), range.end());
        text.parse().ok().filter(|count| range.contains(count)).ok_or_else(wrong)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct HostResponse {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// JSON text.
    #[tsify(type = "string | null")]
    pub body: Option<String>,
}

/// A refusal is the `Err`, so that `?` ends a route at its first failed check.
pub(crate) type Reply<T = HostResponse> = Result<T, HostResponse>;

impl HostResponse {
    pub(crate) fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: None }
    }

    pub(crate) fn json(status: u16, body: &Value) -> Self {
        Self { body: Some(body.to_string()), ..Self::empty(status) }.with_header("content-type", "application/json")
    }

    pub(crate) fn with_header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }
}

pub(crate) fn ok(body: &Value) -> Reply {
    Ok(HostResponse::json(200, body))
}

pub(crate) fn plain(status: u16, text: &str) -> HostResponse {
    HostResponse::json(status, &json!({ "error": text }))
}

pub(crate) fn coded(status: u16, code: &str, text: &str) -> HostResponse {
    HostResponse::json(status, &json!({ "error": text, "code": code }))
}

pub(crate) fn envelope(status: u16, text: &str) -> HostResponse {
    HostResponse::json(status, &json!({ "error": true, "message": text, "status": status }))
}

/// A body or a query that fails its schema at `field`.
pub(crate) fn invalid(field: &str, text: &str) -> HostResponse {
    schema_failure("custom", field, text)
}

/// Refuses a `field` whose value, length or count is outside `range`.
pub(crate) fn check_size(field: &str, size: usize, range: RangeInclusive<usize>, text: &str) -> Reply<()> {
    if range.contains(&size) {
        return Ok(());
    }
    Err(schema_failure(if size < *range.start() { "too_small" } else { "too_big" }, field, text))
}

fn schema_failure(code: &str, field: &str, text: &str) -> HostResponse {
    let issue = json!({ "code": code, "path": [field], "message": text });
    HostResponse::json(400, &json!({ "error": true, "message": text, "status": 400, "issues": [issue] }))
}

/// Official clients match this body to learn that a route is missing, so it never stands for a missing resource.
pub(crate) fn unknown_route() -> HostResponse {
    envelope(404, "Not found")
}
