//! What an editor asks at the cursor, and the edits that a form makes.
//!
//! Invariants: questions are answered on text that does not parse; an edit changes no byte that it need not, and is
//! returned only after its result has been read again. Has no clock, I/O or JavaScript.

mod complete;
mod definition;
mod denial;
pub mod edits;
mod grant_table;
mod hover;
pub mod migrate;
mod site;
pub mod tighten;
mod vocabulary;

pub use complete::{Completion, CompletionKind, complete};
pub use definition::definition;
pub use denial::explain_denial;
pub use grant_table::{GrantCell, GrantRemark, GrantRow, GrantTable, grant_table};
pub use hover::{Hover, hover};
