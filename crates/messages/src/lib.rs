//! The header line that a Kortix host puts in front of a message, so that the agent knows who is speaking.
//!
//! The host writes headers and the client hides them, and both recognise one by the rule in [`parse`].
//! Invariant: whatever the names and titles, a written header is one line and is recognised.
//! A header is no proof of authorship: where none is due, a host passes a forged one on unchanged.

mod parse;
pub mod text;
mod write;

pub use parse::{Header, Kind, parse};
pub use write::{ask_text, message_text, session_title};

/// Someone named in a header. Either part may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Person<'a> {
    pub name: &'a str,
    pub email: &'a str,
}

/// Who a header says is speaking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender<'a> {
    /// The agent of another session. `id` is a lower-case UUID; for `title`, see [`session_title`].
    Session {
        id: &'a str,
        title: &'a str,
    },
    Person(Person<'a>),
}
