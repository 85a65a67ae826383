//! Who said what in a session.
//!
//! Invariant: an author comes from the host's records and never from a header, which anyone can type.

use remit_messages::{Header, Kind, Person, Sender};
use wasm_bindgen::prelude::*;

use super::log::LARGEST_PAGE;
use super::transcript::{self, Shape};
use crate::fault::{Fault, Outcome};
use crate::http::rest::Call;
use crate::js::{Loose, Record, array, or_null};
use crate::options::Options;
use crate::state::SessionRef;
use crate::task::result;

#[wasm_bindgen(js_name = messageAuthors)]
pub fn message_authors(session: &SessionRef, options: &JsValue) -> Outcome {
    Call::get(session.connection(), session.path("/message-authors")?, &Options::common(options)?).promise()
}

/// The full transcript, joined with its authors.
#[wasm_bindgen]
pub async fn conversation(session: &SessionRef, options: &JsValue) -> Outcome {
    let options = Options::take(options, &["limit"])?;
    let limit = options.at("limit").present().unwrap_or_else(|| LARGEST_PAGE.into());
    let shape = Shape { limit, chars: JsValue::UNDEFINED, detail: "full".into() };
    let full = match transcript::from_log(session, &shape, &options).await? {
        Ok(full) => full,
        Err(_) => shape.call(session, &options)?.body().await?,
    };
    // Read second: a record exists before its message does, so none can be missing.
    let records = result(message_authors(session, &options.passed_on().into())?).await?;
    let messages = join_authors(&full, &records).map_err(|_| Fault::unexpected("a transcript"))?;
    Ok(Record::copy_of(&full).with("messages", messages).into())
}

#[wasm_bindgen(js_name = joinAuthors)]
pub fn join_authors(transcript: &JsValue, records: &JsValue) -> Outcome {
    let refuse = || Fault::invalid("The transcript must be what session.transcript() resolves with.");
    let messages = transcript.at("messages").items().ok_or_else(refuse)?;
    let authors = records.at("authors");
    // A transcript that is not complete may lack the first message, and its author must not pass to another.
    let mut initial_author =
        records.at("initial_author").present().filter(|_| transcript.at("complete") != JsValue::FALSE);
    Ok(array(messages.iter().map(|message| {
        let is_prompt = message.at("role") == "user";
        // Asking for a kind also rules out what every object inherits, such as `constructor`.
        let recorded = message.text_at("id").map(|id| authors.at(&id)).filter(|author| author.at("kind").is_string());
        let author = recorded.or_else(|| initial_author.take_if(|_| is_prompt));
        let header = if is_prompt { parse_message_header(&message.at("text")) } else { JsValue::NULL };
        let body = header.at("body").present().unwrap_or_else(|| message.at("text"));
        Record::copy_of(message).with("author", or_null(author)).with("header", header).with("body", body)
    })))
}

#[wasm_bindgen(js_name = parseMessageHeader)]
pub fn parse_message_header(text: &JsValue) -> JsValue {
    let text = text.as_string().unwrap_or_default();
    let Some(Header { kind, sender, to, body }) = remit_messages::parse(&text) else { return JsValue::NULL };
    let person = |Person { name, email }| Record::new().with("name", name).with("email", email);
    let sender = match sender {
        Sender::Session { id, title } => {
            Record::new().with("kind", "session").with("session_id", id).with("title", title)
        }
        Sender::Person(sender) => person(sender).with("kind", "person"),
    };
    Record::new()
        .with("kind", if kind == Kind::Ask { "ask" } else { "message" })
        .with("sender", sender)
        .with("to", array(to.into_iter().map(person)))
        .with("body", body)
        .into()
}
