//! Action kinds, decisions and the states of a record.
//!
//! A proposal is read into an [`ActionRequest`], judged into a [`GateDecision`], and kept as an [`Entry`] that moves
//! only through [`Entry::advance`]. Knows nothing of clocks, randomness, stores or executors: callers pass those in.

mod address;
mod arguments;
mod catalog;
mod decision;
mod digest;
mod entry;
mod error;
mod model;
mod modes;
mod query;
mod reason;
mod record;
mod request;
mod schedule;
mod transition;

pub use arguments::GateArgs;
pub use catalog::action_names;
pub use decision::{GateDecision, GateHookAnswer, GateHookVerdict, GateKindMode};
pub use entry::{Entry, GateOpening, GateRow};
pub use error::GateError;
pub use model::{GateTool, GateToolCall, ModelActionResult, read_tool_call, tools};
pub use modes::{ActionKind, GateMode, GatePolicy};
pub use query::GateListFilter;
pub use reason::GateReason;
pub use record::{ActionAnswer, ActionChange, ActionRecord, ActionState, PendingConfirmation};
pub use request::{ActionRejection, ActionRequest, GateContext, GateConversation, GateDraft, GatePerson, ModelUndo};
pub use schedule::TimeZones;
pub use transition::GateEvent;
