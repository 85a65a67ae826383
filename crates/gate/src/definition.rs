//! An action that the app adds to the catalog, and how its arguments are read.

use serde::Deserialize;
use serde_json::{Value, json};
use tsify::Tsify;

use crate::{
    arguments::{self, GateArgs},
    consequences::KINDS_EXPECTED,
    error::clip,
    json_schema::Schema,
    modes::ActionKind,
    outline::Outline,
    platform::Platform,
    reason::Refusal,
    reply::{GateReply, definition_failed},
};

const MAX_ISSUES: usize = 5;

/// The part of an app's definition that is data.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateDefinition {
    pub name: String,
    pub description: String,
    /// JSON Schema. With a validator it only describes the arguments, and may be missing.
    #[tsify(type = "unknown", optional)]
    pub schema: Option<Value>,
    /// The app's Standard Schema checks the arguments.
    pub has_validator: bool,
    /// Absent when they depend on the arguments.
    #[tsify(type = "unknown", optional)]
    pub kinds: Option<Value>,
    /// The argument that says best what is acted on.
    #[tsify(optional)]
    pub target: Option<String>,
}

/// What a validator made of the arguments.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Verdict {
    Value(Value),
    /// Each with the keys that lead to it.
    Issues(Vec<(Vec<String>, String)>),
}

const VERDICT_EXPECTED: &str = "The input schema must give one object of plain JSON.";

impl GateDefinition {
    /// The error follows the action's name.
    pub(crate) fn check(&self, platform: &dyn Platform) -> Result<(), String> {
        if self.description.trim().is_empty() {
            return Err("needs a description, which tells the model what it does".into());
        }
        let is_kind = |kind: &Value| ActionKind::ALL.iter().any(|known| kind == known.name());
        if self.kinds.as_ref().is_some_and(|kinds| !kinds.as_array().is_some_and(|kinds| kinds.iter().all(is_kind))) {
            return Err(format!("needs kinds: {KINDS_EXPECTED}, or a function that gives one"));
        }
        let Some(schema) = &self.schema else { return Ok(()) };
        if !self.has_validator {
            let advice = "Take that out, or give a Zod or Valibot schema";
            Schema::read(schema, platform).map_err(|problem| format!("has a JSON Schema that {problem}. {advice}"))?;
        }
        if schema.get("type").map_or(!self.has_validator, |name| name != "object") {
            return Err("needs an input whose type is object".into());
        }
        match (&self.target, Outline::of(schema).keys()) {
            (Some(target), Some(keys)) if !keys.contains(&target.as_str()) && !self.has_validator => {
                Err(format!("has the target {target}, which is not one of its arguments"))
            }
            _ => Ok(()),
        }
    }

    /// The arguments to hand to the validator, or `None` if they will be refused without it. With no schema to say
    /// which are optional, every `null` is dropped; `earlier` is the verdict on that, and shows which were needed.
    pub fn for_validator(&self, json: Option<&str>, earlier: Option<&GateReply>) -> Option<Value> {
        let given = arguments::parse(json).ok()?;
        let Some(earlier) = earlier else { return self.tidy(&given, &[]).ok() };
        let Ok(Verdict::Issues(issues)) = earlier.read(VERDICT_EXPECTED) else { return None };
        let keys = issues.iter().filter_map(|(path, _)| path.first());
        let needed: Vec<_> = keys.filter(|key| given.get(key).is_some_and(Value::is_null)).collect();
        self.tidy(&given, &needed).ok().filter(|_| self.schema.is_none() && !needed.is_empty())
    }

    /// `verdict` is the validator's last, if there is one.
    pub(crate) fn read(
        &self,
        given: &Value,
        verdict: Option<&GateReply>,
        platform: &dyn Platform,
    ) -> Result<GateArgs, Refusal> {
        let sent = self.tidy(given, &[]).map_err(Refusal::invalid_arguments)?;
        let checked = match (verdict, &self.schema) {
            (Some(verdict), _) => match verdict.read(VERDICT_EXPECTED)? {
                Verdict::Value(value) => arguments::storable(value).map_err(|problem| definition_failed(&problem))?,
                Verdict::Issues(issues) => return Err(Refusal::invalid_arguments(describe(&issues))),
            },
            (None, Some(schema)) if !self.has_validator => {
                let schema = Schema::read(schema, platform).map_err(|problem| definition_failed(&problem))?;
                schema.check(&sent, platform).map_err(Refusal::invalid_arguments)?;
                sent.clone()
            }
            (None, _) => return Err(definition_failed("The arguments were not checked.")),
        };
        let Value::Object(args) = checked else { return Err(definition_failed(VERDICT_EXPECTED)) };
        // Validators drop a key that they do not know, and the model would believe that it had counted.
        if self.keys().is_none() {
            arguments::only(&sent, &args.keys().map(String::as_str).collect::<Vec<_>>())
                .map_err(Refusal::invalid_arguments)?;
        }
        Ok(args)
    }

    /// What was sent, without the nulls that mean absent.
    fn tidy(&self, given: &Value, needed: &[&String]) -> Result<Value, String> {
        let mut sent = arguments::storable(given.clone())?;
        let fields = sent.as_object_mut().ok_or(arguments::NOT_AN_OBJECT)?;
        let Some(schema) = &self.schema else {
            fields.retain(|key, field| !field.is_null() || needed.contains(&key));
            return Ok(sent);
        };
        let outline = Outline::of(schema);
        outline.drop_optional_nulls(&mut sent);
        if let Some(keys) = outline.keys().filter(|_| !outline.is_open()) {
            arguments::only(&sent, &keys)?;
        }
        Ok(sent)
    }

    fn keys(&self) -> Option<Vec<&str>> {
        Outline::of(self.schema.as_ref()?).keys()
    }

    pub(crate) fn target(&self, args: &GateArgs) -> Option<String> {
        let first = || self.keys().and_then(|keys| keys.first().copied()).or(args.keys().next().map(String::as_str));
        let words = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        Some(match args.get(self.target.as_deref().or_else(first)?)? {
            Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
            value => words(value),
        })
    }

    /// The schema in the form that model APIs take, saying that unlisted keys are refused where they are.
    pub(crate) fn tool_schema(&self) -> Option<Value> {
        let schema = self.schema.as_ref()?;
        let outline = Outline::of(schema);
        let listed_here = schema.get("properties").and_then(Value::as_object).map(|properties| properties.len());
        let is_closed = !outline.is_open() && outline.keys().is_some_and(|keys| Some(keys.len()) == listed_here);
        let mut offered =
            json!({ "type": "object", "properties": {}, "required": [], "additionalProperties": !is_closed });
        for (keyword, value) in schema.as_object()?.iter().filter(|(keyword, _)| *keyword != "$schema") {
            offered.as_object_mut()?.insert(keyword.clone(), value.clone());
        }
        Some(offered)
    }
}

fn describe(issues: &[(Vec<String>, String)]) -> String {
    let sentence = |(path, message): &(Vec<String>, String)| {
        let message = clip(message.trim_end_matches('.'), 300);
        if path.is_empty() { format!("{message}.") } else { format!("`{}`: {message}.", clip(&path.join("."), 80)) }
    };
    let mut sentences: Vec<_> = issues.iter().take(MAX_ISSUES).map(sentence).collect();
    match issues.len() {
        0 => sentences.push("The arguments are not valid.".into()),
        count if count > MAX_ISSUES => sentences.push(format!("And {} more.", count - MAX_ISSUES)),
        _ => {}
    }
    sentences.join(" ")
}
