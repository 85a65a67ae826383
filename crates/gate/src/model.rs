//! What the model is offered, and what it is told.
//!
//! Invariant: nothing here holds a confirmation's reference, or the text of an exception.

use serde::Serialize;
use serde_json::{Value, value::RawValue};
use tsify::Tsify;

use crate::{
    arguments::{self, GateArgs, Parameter, Shape, optional, required},
    catalog::CATALOG,
    decision::DELIVERED_STAYS,
    reason::GateReason,
    record::{ActionRecord, ActionState},
};

const LIST_TOOL: &str = "list_actions";
const LIST_PARAMETERS: &[Parameter] = &[
    optional("state", Shape::Choice { among: STATES, default: None }, "Only actions in this state."),
    optional("cursor", Shape::Text, "The cursor of the page before."),
];
const STATES: &[&str] =
    &["awaiting_end_user", "processing", "unknown", "completed", "failed", "refused", "declined", "expired"];

const UNDO_TOOL: &str = "undo_action";
const UNDO_PARAMETERS: &[Parameter] = &[required("record_id", Shape::Text, "The recordId of a completed action.")];

/// A tool definition for a model.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateTool {
    /// An action's name with `_` for the dot, which model APIs do not allow.
    pub name: String,
    pub description: String,
    /// JSON Schema.
    #[tsify(
        type = "{ type: 'object'; properties: Record<string, object>; required: string[]; additionalProperties: false }"
    )]
    pub input_schema: Value,
}

/// What a call of one of the tools asks for.
#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "tool", rename_all = "camelCase")]
pub enum GateToolCall {
    Act {
        action: String,
    },
    List {
        #[tsify(type = "GateListFilter")]
        args: GateArgs,
    },
    Undo {
        #[tsify(type = "{ record_id: string }")]
        args: GateArgs,
    },
    Invalid {
        message: String,
    },
}

/// The tools for `actions`, then the one that lists them, and the one that undoes them if that is allowed.
pub fn tools(actions: &[String], allow_undo: bool) -> Vec<GateTool> {
    let tool = |name: &str, description: &str, parameters| GateTool {
        name: tool_name(name),
        description: description.into(),
        input_schema: arguments::schema(parameters),
    };
    let offered = CATALOG.iter().filter(|action| actions.iter().any(|name| name == action.name));
    let mut tools: Vec<_> = offered.map(|action| tool(action.name, action.description, action.parameters)).collect();
    tools.push(tool(LIST_TOOL, "List the actions proposed for the user, newest first.", LIST_PARAMETERS));
    if allow_undo {
        let description = format!(
            "Take back a completed action, if it can be undone. The user may be asked first. {DELIVERED_STAYS}"
        );
        tools.push(tool(UNDO_TOOL, &description, UNDO_PARAMETERS));
    }
    tools
}

/// A name that is no tool's is passed on as an action, to be refused and recorded.
pub fn read_tool_call(name: &str, json: Option<&str>, allow_undo: bool) -> GateToolCall {
    let read = |parameters| arguments::check(parameters, &arguments::parse(json)?);
    let call = match name {
        LIST_TOOL => read(LIST_PARAMETERS).map(|args| GateToolCall::List { args }),
        UNDO_TOOL if allow_undo => read(UNDO_PARAMETERS).map(|args| GateToolCall::Undo { args }),
        _ => {
            let action = CATALOG.iter().map(|action| action.name).find(|action| tool_name(action) == name);
            Ok(GateToolCall::Act { action: action.unwrap_or(name).into() })
        }
    };
    call.unwrap_or_else(|message| GateToolCall::Invalid { message })
}

fn tool_name(action: &str) -> String {
    action.replace('.', "_")
}

/// A record as the model may see it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelActionResult {
    pub record_id: String,
    pub action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub state: ActionState,
    pub reason: GateReason,
    /// What has happened, and what the model should do about it.
    pub message: String,
    /// An RFC 3339 time in UTC.
    pub created_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown", optional)]
    pub result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undone_by: Option<String>,
}

impl From<ActionRecord> for ModelActionResult {
    fn from(record: ActionRecord) -> Self {
        let created_at = chrono::DateTime::from_timestamp_millis(record.created_at).unwrap_or_default();
        Self {
            message: explain(&record),
            record_id: record.id,
            action: record.request.action,
            target: record.request.target,
            state: record.state,
            reason: record.decision.reason,
            // chrono's `Debug` is RFC 3339.
            created_at: format!("{created_at:?}"),
            result: record.result,
            undone_by: record.undone_by,
        }
    }
}

fn explain(record: &ActionRecord) -> String {
    let why = &record.decision.message;
    match record.state {
        ActionState::AwaitingEndUser => format!("Not done yet. {why} The app will ask them; do not propose it again."),
        ActionState::Processing => "Under way. Do not propose it again.".into(),
        ActionState::Unknown => "It may or may not have happened. Tell the user, and do not propose it again.".into(),
        ActionState::Completed if record.request.undo_of.is_some() => format!("Undone. {DELIVERED_STAYS}"),
        ActionState::Completed if record.undone_by.is_some() => "Done, and since undone.".into(),
        ActionState::Completed => "Done.".into(),
        ActionState::Failed => {
            let detail = record.history.last().and_then(|change| change.detail.as_deref());
            format!("It failed and had no effect. {}", detail.unwrap_or_default()).trim_end().into()
        }
        ActionState::Refused => format!("Refused. {why}"),
        ActionState::Declined => "The person said no. Do not propose it again unless they ask.".into(),
        ActionState::Expired => "The person did not answer in time, so it was not done.".into(),
    }
}
