//! The edits that a form makes: set a grant, a behaviour field or the default agent, and add an agent.
//!
//! Each writes to the file that declares the entry, and leaves every other byte alone. None is returned unless the
//! result has been parsed again and holds exactly the new value, with no new error other than a name that is yet to be
//! declared. A value of `None` removes the key.

mod assign;
mod commands;
pub(crate) mod draft;
mod fields;
mod granted;
mod keys;
mod refusal;

pub use commands::{ScopeChange, configuration, configure, scope};
pub use fields::{add_agent, set_behavior, set_default_agent, set_grant};
pub use granted::set_granted;
pub use refusal::{Outcome, Refusal};
