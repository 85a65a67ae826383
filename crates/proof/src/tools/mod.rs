//! What a change does to one agent's tool calls, over all inputs.
//!
//! A verdict is the strictest of some lookups, and which lookups a call makes does not depend on the rules. So if no
//! lookup answers differently for any subject, no verdict does. Where one does, a call is made from the subject and put
//! to the evaluator on both sides.

mod agent;
mod comparison;
mod difference;
mod generations;
mod lanes;
mod record;
mod regions;
mod subagent;
mod tool_names;

pub use agent::compare;
pub(crate) use agent::widened;
pub(crate) use difference::HARMFUL;
pub use difference::{CallExample, CauseId, Difference, Moved};
pub(crate) use lanes::{Rung, ladder};
