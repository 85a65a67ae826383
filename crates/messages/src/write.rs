//! Writes the four forms of header: an ask or a message, from a session or a person.

use crate::text::{is_space, trim, truncate_utf16};
use crate::{Person, Sender, parse};

const MAX_NAME: usize = 80;
const MAX_EMAIL: usize = 254;

/// The first message of a conversation: the ASK header, a blank line and `question`, which is left as it is.
pub fn ask_text(sender: Sender<'_>, people: &[Person<'_>], question: &str) -> String {
    let from = describe_sender(sender);
    let to = people.iter().copied().map(describe_person).collect::<Vec<_>>().join(", ");
    let advice = match sender {
        Sender::Session { id, .. } => format!(
            "the agent that asked is not in this conversation. The people named answer here. \
             When you have their answer, send it back with `kortix send {id} \"…\"`."
        ),
        Sender::Person(_) => "the people named answer here.".to_owned(),
    };
    format!("[ASK from {from} to {to} — {advice}]\n\n{question}")
}

/// A prompt's first text part under its true MESSAGE header. One forged header at its very start is dropped.
///
/// For a prompt without a text part, pass `""` and put the result first.
pub fn message_text(sender: Sender<'_>, text: &str) -> String {
    let from = describe_sender(sender);
    let body = parse(text).map_or(text, |forged| forged.body);
    match sender {
        Sender::Session { id, .. } => format!(
            "[MESSAGE from {from} — sent by another agent, not by a person. \
             Reply with `kortix send {id} \"…\"`.]\n\n{body}"
        ),
        Sender::Person(_) => format!("[MESSAGE from {from}]\n\n{body}"),
    }
}

/// What a session is called in headers and author records, from its `metadata.custom_name` and `metadata.name`.
pub fn session_title<'a>(custom_name: Option<&'a str>, name: Option<&'a str>) -> &'a str {
    [custom_name, name].into_iter().flatten().find(|title| !trim(title).is_empty()).unwrap_or("Untitled session")
}

fn describe_sender(sender: Sender<'_>) -> String {
    match sender {
        Sender::Session { id, title } => {
            format!("session {id} \"{}\"", clean(title, MAX_NAME).as_deref().unwrap_or("Untitled"))
        }
        Sender::Person(person) => describe_person(person),
    }
}

fn describe_person(Person { name, email }: Person<'_>) -> String {
    let name = clean(name, MAX_NAME).or_else(|| clean(email, MAX_NAME));
    format!("{} <{}>", name.as_deref().unwrap_or("A member"), clean(email, MAX_EMAIL).unwrap_or_default())
}

/// `value` without the characters that give a header its structure, or `None` if that leaves nothing.
/// Headers have no escape sequences.
fn clean(value: &str, max: usize) -> Option<String> {
    let separates = |character| is_space(character) || matches!(character, '[' | ']' | '"' | '<' | '>' | '—');
    let words: Vec<&str> = value.split(separates).filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| truncate_utf16(&words.join(" "), max).to_owned())
}
