//! Recognises a header at the start of a message.

use crate::text::trim;
use crate::{Person, Sender};

const SESSION_ID_LENGTH: usize = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The question that opened a conversation.
    Ask,
    Message,
}

/// A recognised header, and the message under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header<'a> {
    pub kind: Kind,
    pub sender: Sender<'a>,
    /// The people addressed. A name with a comma in it has lost its first half; one that ends in a comma is missing.
    pub to: Vec<Person<'a>>,
    /// Everything after the header's line, trimmed.
    pub body: &'a str,
}

/// The header that `text` begins with at its very first character, if it has one.
pub fn parse(text: &str) -> Option<Header<'_>> {
    let (line, body) = text.split_once('\n').unwrap_or((text, ""));
    let line = line.strip_suffix(']')?;
    let (kind, rest) = match line.strip_prefix("[ASK from ") {
        Some(rest) => (Kind::Ask, rest),
        None => (Kind::Message, line.strip_prefix("[MESSAGE from ")?),
    };
    let parties = rest.split_once(" — ").map_or(rest, |(parties, _advice)| parties);
    let (sender, rest) =
        session(parties).or_else(|| person(parties).map(|(person, rest)| (Sender::Person(person), rest)))?;
    let to = match rest.strip_prefix(" to ") {
        Some(people) => people.split(", ").filter_map(person).map(|(person, _)| person).collect(),
        None => Vec::new(),
    };
    Some(Header { kind, sender, to, body: trim(body) })
}

/// Reads `session ID "TITLE"`, and gives what follows it.
fn session(text: &str) -> Option<(Sender<'_>, &str)> {
    let (id, rest) = text.strip_prefix("session ")?.split_at_checked(SESSION_ID_LENGTH)?;
    let (title, rest) = rest.strip_prefix(" \"")?.split_once('"')?;
    let is_id = id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'-'));
    is_id.then_some((Sender::Session { id, title }, rest))
}

/// Reads `NAME <ADDRESS>`, and gives what follows it.
fn person(text: &str) -> Option<(Person<'_>, &str)> {
    let (name, rest) = text.split_once('<')?;
    let name = name.strip_suffix(' ')?;
    let (email, rest) = rest.split_once('>')?;
    let closes_header = name.contains(']') || email.contains(']');
    (!closes_header).then(|| (Person { name: trim(name), email: trim(email) }, rest))
}
