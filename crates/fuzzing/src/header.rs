//! Message headers: whatever the names, a written header is one line, and reads back with its sender and its body.

use remit_messages::{Kind, Person, Sender, ask_text, message_text, parse, text::trim};

use crate::fields;

const SESSION: &str = "0a1b2c3d-0000-4000-8000-000000000000";

/// The input is a name, an address and a title on a line each, and then a message.
pub fn header(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    let [name, email, title, body] = fields(text);
    // The last has line breaks in its name.
    let people = [Person { name, email }, Person { name: text, email: title }];
    let sessions = [title, text].map(|title| Sender::Session { id: SESSION, title });
    for sender in people.map(Sender::Person).into_iter().chain(sessions) {
        check(&ask_text(sender, &people, body), Kind::Ask, sender, body);
        let unforged = parse(body).map_or(body, |forged| forged.body);
        check(&message_text(sender, body), Kind::Message, sender, unforged);
    }
}

fn check(written: &str, kind: Kind, sender: Sender, body: &str) {
    let header = parse(written).unwrap_or_else(|| panic!("{written:?} is not recognised"));
    assert_eq!((header.kind, header.body), (kind, trim(body)));
    match (sender, header.sender) {
        (Sender::Person(_), Sender::Person(_)) | (Sender::Session { .. }, Sender::Session { id: SESSION, .. }) => {}
        _ => panic!("{written:?} names another sender"),
    }
}
