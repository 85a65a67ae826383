//! The tools that the model is offered, and their names.

use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use crate::{
    arguments::{self, GateArgs, Parameter, Shape, optional, required},
    catalog::{CATALOG, action_names},
    decision::DELIVERED_STAYS,
    definition::GateDefinition,
    error::{GateError, quote},
    platform::Platform,
    request::UNDO,
};

/// The longest that model APIs take.
const MAX_NAME_LENGTH: usize = 64;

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
        type = "{ type: 'object'; properties: Record<string, object>; required: string[]; additionalProperties: boolean | object }"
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
pub fn tools(actions: &[String], own: &[GateDefinition], allow_undo: bool) -> Result<Vec<GateTool>, GateError> {
    let tool = |name: &str, description: &str, parameters| GateTool {
        name: tool_name(name),
        description: description.into(),
        input_schema: arguments::schema(parameters),
    };
    let offered = CATALOG.iter().filter(|action| actions.iter().any(|name| name == action.name));
    let mut tools: Vec<_> = offered.map(|action| tool(action.name, action.description, action.parameters)).collect();
    for definition in own.iter().filter(|definition| actions.contains(&definition.name)) {
        let GateDefinition { name, description, .. } = definition;
        let input_schema = definition.tool_schema().ok_or_else(|| {
            GateError::invalid_argument(format!(
                "The input of {name} gives no JSON Schema, so a model cannot be told its arguments. Wrap a Valibot \
                 schema in toStandardJsonSchema from @valibot/to-json-schema, or give the action a jsonSchema."
            ))
        })?;
        tools.push(GateTool { name: tool_name(name), description: description.clone(), input_schema });
    }
    tools.push(tool(LIST_TOOL, "List the actions proposed for the user, newest first.", LIST_PARAMETERS));
    if allow_undo {
        let description = format!(
            "Take back a completed action, if it can be undone. The user may be asked first. {DELIVERED_STAYS}"
        );
        tools.push(tool(UNDO_TOOL, &description, UNDO_PARAMETERS));
    }
    Ok(tools)
}

/// A name that is no tool's is passed on as an action, to be refused and recorded.
pub fn read_tool_call(name: &str, json: Option<&str>, own: &[String], allow_undo: bool) -> GateToolCall {
    let read = |parameters| arguments::check(parameters, &arguments::parse(json)?);
    let call = match name {
        LIST_TOOL => read(LIST_PARAMETERS).map(|args| GateToolCall::List { args }),
        UNDO_TOOL if allow_undo => read(UNDO_PARAMETERS).map(|args| GateToolCall::Undo { args }),
        _ => {
            let action = action_names(own).into_iter().find(|action| tool_name(action) == name);
            Ok(GateToolCall::Act { action: action.unwrap_or(name).into() })
        }
    };
    call.unwrap_or_else(|message| GateToolCall::Invalid { message })
}

/// Checks the app's own actions, each of which must make a tool with a name of its own. Gives every action's name.
pub fn check_definitions(own: &[GateDefinition], platform: &dyn Platform) -> Result<Vec<String>, GateError> {
    let mut names: Vec<String> = action_names(&[]).into_iter().map(Into::into).collect();
    for definition in own {
        let name = &definition.name;
        let fault = |problem: &str| GateError::invalid_argument(format!("The action {} {problem}.", quote(name)));
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        if !(1..=MAX_NAME_LENGTH).contains(&name.len()) || !name.bytes().all(is_allowed) {
            return Err(fault(&format!("needs a name of up to {MAX_NAME_LENGTH} letters, digits, dots, _ or -")));
        }
        let is_alike = |other: &&str| tool_name(other).eq_ignore_ascii_case(&tool_name(name));
        if let Some(rival) = names.iter().map(String::as_str).chain([UNDO, LIST_TOOL, UNDO_TOOL]).find(is_alike) {
            return Err(fault(&format!("would be taken for {rival}, which cannot be redefined. Give it another name")));
        }
        definition.check(platform).map_err(|problem| fault(&problem))?;
        names.push(name.clone());
    }
    Ok(names)
}

fn tool_name(action: &str) -> String {
    action.replace('.', "_")
}
