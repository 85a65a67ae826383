//! Exported sessions to the tool calls that their agents made: Kortix's log, `opencode export`, pi's session files, and
//! one [`Call`] a line.
//!
//! Invariants: a text of another kind is an error, never a session without calls; an error quotes nothing of the text,
//! which may hold secrets. Knows nothing of projects or rules.

mod call;
mod error;
mod json;
mod kortix;
mod opencode;
mod pi;
mod read;
mod subject;

pub use call::Call;
pub use error::{MAX_BYTES, ReadError};
pub use read::read_calls;
