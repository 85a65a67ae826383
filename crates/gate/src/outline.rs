//! Which keys a JSON Schema lists, and which of them may be left out. It checks no value, so it reads any schema.

use serde_json::Value;

/// Every part of a schema that may describe one value: each side of a choice, and what a `$ref` names.
pub(crate) struct Outline<'a> {
    root: &'a Value,
    parts: Vec<&'a Value>,
}

impl<'a> Outline<'a> {
    pub(crate) fn of(root: &'a Value) -> Self {
        Self::gather(root, vec![root])
    }

    fn gather(root: &'a Value, mut waiting: Vec<&'a Value>) -> Self {
        let mut parts: Vec<&Value> = Vec::new();
        while let Some(part) = waiting.pop() {
            if parts.iter().any(|seen| std::ptr::eq(*seen, part)) {
                continue;
            }
            parts.push(part);
            waiting.extend(part.get("$ref").and_then(|name| root.pointer(name.as_str()?.strip_prefix('#')?)));
            for keyword in ["allOf", "anyOf", "oneOf"] {
                waiting.extend(part.get(keyword).and_then(Value::as_array).into_iter().flatten().rev());
            }
        }
        Self { root, parts }
    }

    fn inner(&self, pick: &dyn Fn(&'a Value) -> Option<&'a Value>) -> Self {
        Self::gather(self.root, self.parts.iter().copied().filter_map(pick).collect())
    }

    /// The listed keys, in order. `None` if the schema does not say what they are.
    pub(crate) fn keys(&self) -> Option<Vec<&'a str>> {
        let mut keys = None;
        for properties in self.parts.iter().filter_map(|part| part.get("properties")?.as_object()) {
            let keys: &mut Vec<_> = keys.get_or_insert_default();
            let new: Vec<_> = properties.keys().map(String::as_str).filter(|key| !keys.contains(key)).collect();
            keys.extend(new);
        }
        keys
    }

    /// Whether the schema says outright that it takes keys that it does not list.
    pub(crate) fn is_open(&self) -> bool {
        let opens = |part: &Value, keyword| part.get(keyword).is_some_and(|others| others != false);
        self.parts.iter().any(|part| opens(part, "additionalProperties") || opens(part, "patternProperties"))
    }

    /// Strict tool calling sends every key, with `null` for those that the model means to leave out.
    pub(crate) fn drop_optional_nulls(&self, value: &mut Value) {
        match value {
            _ if self.parts.is_empty() => {}
            Value::Array(items) => {
                let outline = self.inner(&|part| part.get("items"));
                items.iter_mut().for_each(|item| outline.drop_optional_nulls(item));
            }
            Value::Object(fields) => {
                fields.retain(|key, field| !(field.is_null() && self.is_optional(key)));
                for (key, field) in fields {
                    let outline = self.inner(&|part| property(part, key).or_else(|| part.get("additionalProperties")));
                    outline.drop_optional_nulls(field);
                }
            }
            _ => {}
        }
    }

    fn is_optional(&self, key: &str) -> bool {
        let requires = |part: &Value| {
            part.get("required").and_then(Value::as_array).is_some_and(|names| names.iter().any(|name| name == key))
        };
        self.parts.iter().any(|part| property(part, key).is_some() && !requires(part))
    }
}

fn property<'a>(schema: &'a Value, key: &str) -> Option<&'a Value> {
    schema.get("properties")?.get(key)
}
