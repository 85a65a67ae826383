//! The app's settings: a mode for each kind of action.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::{
    digest::digest,
    error::{GateError, quote},
    flat_yaml,
};

/// What the gate does with an action, from loosest to strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum GateMode {
    Allow,
    Ask,
    Never,
}

/// What an action does to the world. It is one of the first two, and may be either of the others as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    NobodyElse,
    OthersAffected,
    Money,
    Irreversible,
}

impl ActionKind {
    pub const ALL: [Self; 4] = [Self::NobodyElse, Self::OthersAffected, Self::Money, Self::Irreversible];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NobodyElse => "nobody_else",
            Self::OthersAffected => "others_affected",
            Self::Money => "money",
            Self::Irreversible => "irreversible",
        }
    }

    /// Words that follow "actions that", for the person who is asked.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::NobodyElse => "affect nobody else",
            Self::OthersAffected => "affect other people",
            Self::Money => "involve money",
            Self::Irreversible => "cannot be undone",
        }
    }
}

/// The modes in force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct GatePolicy {
    /// An action of a kind that is missing here does not run.
    #[tsify(type = "Partial<Record<ActionKind, GateMode>>")]
    pub modes: BTreeMap<ActionKind, GateMode>,
    /// Follows from the modes alone, so it is the same in every process and after a restart.
    pub version: String,
}

impl GatePolicy {
    pub fn new(modes: BTreeMap<ActionKind, GateMode>) -> Self {
        let version = digest(serde_json::json!(modes)).chars().take(16).collect();
        Self { modes, version }
    }

    /// Reads a mapping of kinds to modes, or YAML text that holds one. Any fault rejects all of it.
    pub fn read(settings: &Value) -> Result<Self, GateError> {
        let entries = match settings {
            Value::String(text) => flat_yaml::entries(text).map_err(|problem| invalid(&problem))?,
            Value::Object(fields) => {
                Some(fields.iter().map(|(kind, mode)| (kind.as_str().into(), mode.clone())).collect())
            }
            _ => None,
        };
        let entries =
            entries.ok_or_else(|| invalid("give each kind of action a mode, as in `others_affected: ask`"))?;
        let mut modes = BTreeMap::new();
        for (kind, mode) in &entries {
            let (kind, mode) = read_setting(kind, mode)?;
            if modes.insert(kind, mode).is_some() {
                return Err(invalid(&format!("{} has a duplicate; give it one mode", kind.name())));
            }
        }
        Ok(Self::new(modes))
    }
}

fn read_setting(kind: &Value, mode: &Value) -> Result<(ActionKind, GateMode), GateError> {
    let Some(kind) = ActionKind::ALL.into_iter().find(|known| kind.as_str() == Some(known.name())) else {
        let known = ActionKind::ALL.map(ActionKind::name).join(", ");
        return Err(invalid(&format!("{} is not a kind of action; the kinds are {known}", describe(kind))));
    };
    match mode.as_str() {
        Some("allow" | "act") => Ok((kind, GateMode::Allow)),
        Some("ask" | "ask_first") => Ok((kind, GateMode::Ask)),
        Some("never" | "off") => Ok((kind, GateMode::Never)),
        _ => Err(invalid(&format!("{} must be allow, ask or never, not {}", kind.name(), describe(mode)))),
    }
}

fn describe(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Null => "an empty value".into(),
        Value::Array(_) | Value::Object(_) => "a nested value".into(),
    }
}

fn invalid(problem: &str) -> GateError {
    GateError::new("invalid_modes", format!("Invalid modes: {problem}."))
}
