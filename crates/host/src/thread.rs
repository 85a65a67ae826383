//! One session's prompts: its queue, its transcript and its author records are all views of this list.
//!
//! Invariant: prompts are delivered in order, one turn at a time, so the delivered ones are a prefix of the list.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::body::Object;
use crate::session::Author;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Prompt {
    pub id: Uuid,
    pub kind: PromptKind,
    pub client_message_id: Option<String>,
    /// The id that it was accepted under. No other message of the session has it.
    pub message_id: String,
    pub remint: bool,
    /// With the header, where one was due.
    pub parts: Vec<Object>,
    pub author: Option<Author>,
    /// The agent that it switches to.
    pub agent: Option<String>,
    pub client_sent_at_ms: Option<u64>,
    pub created_at: u64,
    pub delivery: Option<Delivery>,
    pub answer: Option<Answer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PromptKind {
    /// A session's `initial_prompt`, which has no entry among the authors.
    Initial,
    /// The question that opens a conversation. It starts no turn.
    Ask,
    Message,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Delivery {
    pub message_id: String,
    pub at: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub message_id: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    pub error: Option<Failure>,
    pub at: u64,
}

/// A call that the agent's player says it made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ToolCall {
    pub id: String,
    pub name: String,
    pub input: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub name: String,
    pub message: String,
}

pub(crate) fn text_part(text: String) -> Object {
    Object::from_iter([("type".to_owned(), "text".into()), ("text".to_owned(), text.into())])
}

pub(crate) fn part_type(part: &Object) -> Option<&str> {
    part.get("type")?.as_str()
}

/// The text of a text part.
pub(crate) fn part_text(part: &Object) -> Option<&str> {
    part.get("text").and_then(Value::as_str).filter(|_| part_type(part) == Some("text"))
}

impl Prompt {
    pub(crate) fn text(&self) -> String {
        self.parts.iter().filter_map(part_text).collect::<Vec<_>>().join("\n")
    }

    /// The id that it has now.
    pub(crate) fn current_id(&self) -> &str {
        self.delivery.as_ref().map_or(&self.message_id, |delivery| &delivery.message_id)
    }
}

/// An entry of the transcript.
#[derive(Clone, Copy)]
pub(crate) enum Message<'a> {
    User(&'a Prompt, &'a Delivery),
    Assistant(&'a Prompt, &'a Delivery, &'a Answer),
}

impl<'a> Message<'a> {
    pub(crate) fn id(self) -> &'a str {
        match self {
            Self::User(_, delivery) => &delivery.message_id,
            Self::Assistant(_, _, answer) => &answer.message_id,
        }
    }
}

#[derive(Default)]
pub(crate) struct Thread {
    prompts: Vec<Prompt>,
    by_client_id: BTreeMap<String, usize>,
    message_ids: BTreeSet<String>,
    /// The sessions that have written here, which may therefore be answered.
    writers: BTreeSet<Uuid>,
}

impl Thread {
    pub(crate) const fn new() -> Self {
        Self {
            prompts: Vec::new(),
            by_client_id: BTreeMap::new(),
            message_ids: BTreeSet::new(),
            writers: BTreeSet::new(),
        }
    }

    /// Adds a prompt at the end, and gives its position.
    pub(crate) fn push(&mut self, prompt: Prompt) -> usize {
        let position = self.prompts.len();
        self.prompts.push(prompt);
        self.edit(position, |_| {});
        position
    }

    pub(crate) fn edit(&mut self, position: usize, change: impl FnOnce(&mut Prompt)) {
        let Some(prompt) = self.prompts.get_mut(position) else { return };
        change(prompt);
        self.by_client_id.extend(prompt.client_message_id.clone().map(|id| (id, position)));
        self.message_ids.extend([prompt.message_id.clone(), prompt.current_id().to_owned()]);
        self.message_ids.extend(prompt.answer.as_ref().map(|answer| answer.message_id.clone()));
        if let Some(Author::Session(writer)) = prompt.author {
            self.writers.insert(writer);
        }
    }

    pub(crate) fn prompts(&self) -> &[Prompt] {
        &self.prompts
    }

    /// The prompts that are in the transcript, and those still in the queue.
    pub(crate) fn split(&self) -> (&[Prompt], &[Prompt]) {
        self.prompts.split_at(self.prompts.partition_point(|prompt| prompt.delivery.is_some()))
    }

    /// The transcript, oldest first.
    pub(crate) fn messages(&self) -> impl DoubleEndedIterator<Item = Message<'_>> {
        let delivered = self.split().0.iter().filter_map(|prompt| Some((prompt, prompt.delivery.as_ref()?)));
        delivered.flat_map(|(prompt, delivery)| {
            let answer = prompt.answer.as_ref().map(|answer| Message::Assistant(prompt, delivery, answer));
            [Message::User(prompt, delivery)].into_iter().chain(answer)
        })
    }

    pub(crate) fn last_message_id(&self) -> Option<&str> {
        self.messages().next_back().map(Message::id)
    }

    pub(crate) fn initial_prompt(&self) -> Option<&Prompt> {
        self.prompts.first().filter(|prompt| prompt.kind == PromptKind::Initial)
    }

    pub(crate) fn by_client_id(&self, id: &str) -> Option<&Prompt> {
        self.prompts.get(*self.by_client_id.get(id)?)
    }

    pub(crate) fn has_message_id(&self, id: &str) -> bool {
        self.message_ids.contains(id)
    }

    pub(crate) fn has_heard_from(&self, session: Uuid) -> bool {
        self.writers.contains(&session)
    }
}
