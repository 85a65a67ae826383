//! Reading, building and awaiting JavaScript values of unknown shape, without ever throwing.

use js_sys::{Array, Function, JSON, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = String)]
    fn to_js_string(value: &JsValue) -> Result<String, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Object)]
    pub(crate) fn entries(value: &JsValue) -> Result<JsValue, JsValue>;
}

/// Access to a value that may be anything at all. What is missing or of another type reads as absent.
pub(crate) trait Loose {
    fn at(&self, key: &str) -> JsValue;
    /// Calls a method, which fails if there is none.
    fn invoke(&self, method: &str, arguments: &[&JsValue]) -> Result<JsValue, JsValue>;
    /// The items, if this is an array.
    fn items(&self) -> Option<Vec<JsValue>>;
    /// JavaScript's `String(value)`.
    fn show(&self) -> String;
    /// `None` for `null` and `undefined`.
    fn present(self) -> Option<JsValue>;

    fn text_at(&self, key: &str) -> Option<String> {
        self.at(key).as_string()
    }

    /// The string under `key`, unless it is empty.
    fn filled_at(&self, key: &str) -> Option<String> {
        self.text_at(key).filter(|text| !text.is_empty())
    }

    /// The items of the array under `key`, or none.
    fn items_at(&self, key: &str) -> Vec<JsValue> {
        self.at(key).items().unwrap_or_default()
    }

    /// Whether this is an array that holds `text`.
    fn lists(&self, text: &str) -> bool {
        self.items().is_some_and(|items| items.iter().any(|item| *item == text))
    }
}

impl Loose for JsValue {
    fn at(&self, key: &str) -> JsValue {
        if self.is_object() { Reflect::get(self, &key.into()).unwrap_or_default() } else { JsValue::UNDEFINED }
    }

    fn invoke(&self, method: &str, arguments: &[&JsValue]) -> Result<JsValue, JsValue> {
        Reflect::apply(self.at(method).unchecked_ref::<Function>(), self, &arguments.iter().collect::<Array>())
    }

    fn items(&self) -> Option<Vec<JsValue>> {
        self.dyn_ref::<Array>().map(|array| (0..array.length()).map(|index| array.get(index)).collect())
    }

    fn show(&self) -> String {
        to_js_string(self).unwrap_or_default()
    }

    fn present(self) -> Option<JsValue> {
        (!self.is_null_or_undefined()).then_some(self)
    }
}

/// A plain object being built.
#[derive(Clone)]
pub(crate) struct Record(JsValue);

impl Record {
    pub(crate) fn new() -> Self {
        Self(Object::new().into())
    }

    /// A shallow copy of `source`. Unlike `Object.assign`, this keeps a `__proto__` key as an ordinary one.
    pub(crate) fn copy_of(source: &JsValue) -> Self {
        Self::from_entries(&entries(source).unwrap_or_else(|_| Array::new().into()))
    }

    pub(crate) fn from_entries(entries: &JsValue) -> Self {
        Object::from_entries(entries).map_or_else(|_| Self::new(), |object| Self(object.into()))
    }

    /// Adds a property, unless its value is `undefined`, which is also what `None` becomes.
    pub(crate) fn with(self, key: &str, value: impl Into<JsValue>) -> Self {
        let value = value.into();
        if !value.is_undefined() {
            put(&self.0, key, &value);
        }
        self
    }
}

impl From<Record> for JsValue {
    fn from(record: Record) -> Self {
        record.0
    }
}

/// Sets a property. On what is not an object, it does nothing.
pub(crate) fn put(target: &JsValue, key: &str, value: &JsValue) {
    let _ = Reflect::set(target, &key.into(), value);
}

pub(crate) fn array<T: Into<JsValue>>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(Into::into).collect::<Array>().into()
}

pub(crate) fn or_null(value: Option<impl Into<JsValue>>) -> JsValue {
    value.map_or(JsValue::NULL, Into::into)
}

/// The value of a JSON text, or `null` if it is not one.
pub(crate) fn parse_or_null(text: &str) -> JsValue {
    JSON::parse(text).unwrap_or(JsValue::NULL)
}

/// JavaScript's `await`.
pub(crate) async fn settle(value: JsValue) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::resolve(&value)).await
}
