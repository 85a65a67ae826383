//! Puts ids and options into a URL so that they stay data.

use gloo_net::http::QueryParams;
use wasm_bindgen::JsValue;

use crate::fault::{Fault, Outcome};
use crate::js::Loose;
use crate::options::{Options, snake_case};

/// An id as one segment of a REST path. It goes as given, `builtin:user` included, unless that would change the path.
pub(crate) fn segment(what: &str, id: &JsValue) -> Outcome<String> {
    Ok(component(what, id)?.replace("%3A", ":"))
}

/// An id as one segment of a path, encoded by `encodeURIComponent`.
pub(crate) fn component(what: &str, id: &JsValue) -> Outcome<String> {
    match id.as_string() {
        // URL parsers resolve dot segments even when they are percent-encoded.
        Some(id) if !matches!(id.as_str(), "" | "." | "..") => Ok(js_sys::encode_uri_component(&id).into()),
        _ => Err(Fault::invalid(&format!("The {what} must be a string, and not \"\", \".\" or \"..\"."))),
    }
}

/// A query string being built.
pub(crate) struct Query(QueryParams);

impl Query {
    pub(crate) fn new() -> Self {
        Self(QueryParams::new())
    }

    /// Adds a parameter, once for each item of an array. `undefined`, `null` and `""` add nothing.
    pub(crate) fn with(self, name: &str, value: JsValue) -> Self {
        if let Some(value) = value.present().filter(|value| *value != "") {
            for item in value.items().unwrap_or_else(|| vec![value]) {
                // A `Date` goes as ISO 8601.
                let item = item.invoke("toISOString", &[]).unwrap_or(item);
                self.0.append(name, &item.show());
            }
        }
        self
    }

    /// Adds the options whose parameters are their own names, in snake case.
    pub(crate) fn with_options(self, options: &Options, names: &[&str]) -> Self {
        names.iter().fold(self, |query, name| query.with(&snake_case(name), options.at(name)))
    }

    /// Adds `name=1` for a switch that is on.
    pub(crate) fn with_switch(self, name: &str, switch: &JsValue) -> Self {
        self.with(name, switch.is_truthy().then_some(1).into())
    }

    pub(crate) fn after(self, path: &str) -> String {
        let query = self.0.to_string();
        if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
    }
}
