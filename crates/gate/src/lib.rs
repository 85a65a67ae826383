//! Action kinds, decisions and the states of a record.
//!
//! A proposal is read into an [`ActionRequest`], judged into a [`GateDecision`], and kept as an [`Entry`] that moves
//! only through [`Entry::advance`]. Knows nothing of clocks, randomness, stores or executors: callers pass those in.

mod address;
mod arguments;
mod catalog;
mod consequences;
mod decision;
mod definition;
mod digest;
mod entry;
mod error;
mod flat_yaml;
mod json;
mod json_schema;
mod model;
mod modes;
mod outline;
mod platform;
mod query;
mod reason;
mod record;
mod reply;
mod request;
mod schedule;
mod tools;
mod transition;

pub use arguments::GateArgs;
pub use catalog::action_names;
pub use decision::{GateDecision, GateHookAnswer, GateHookVerdict, GateKindMode};
pub use definition::GateDefinition;
pub use entry::{Entry, GateOpening, GateRow};
pub use error::GateError;
pub use json::read_json;
pub use model::ModelActionResult;
pub use modes::{ActionKind, GateMode, GatePolicy};
pub use platform::Platform;
pub use query::GateListFilter;
pub use reason::GateReason;
pub use record::{ActionAnswer, ActionChange, ActionRecord, ActionState, PendingConfirmation};
pub use reply::GateReply;
pub use request::{
    ActionRejection, ActionRequest, GateContext, GateConversation, GateDraft, GateOwnActions, GatePerson, ModelUndo,
};
pub use tools::{GateTool, GateToolCall, check_definitions, read_tool_call, tools};
pub use transition::{GateEvent, read_reason};
