//! What passes between the host and whoever plays its agents.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::body::parse_json;

/// Something for whoever plays the agents to act on.
#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HostEvent {
    SessionCreated {
        id: String,
        title: String,
        agent: String,
        token: String,
    },
    TurnStarted {
        turn: HostTurnStart,
    },
    /// The session was stopped or deleted during the turn.
    TurnAborted {
        id: String,
    },
    PermissionAnswered {
        id: String,
        answer: HostPermissionAnswer,
    },
}

/// Who sent a message.
#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum HostAuthor {
    Member {
        user_id: String,
        name: String,
        email: String,
        #[tsify(type = "null")]
        avatar_url: (),
    },
    Session {
        session_id: String,
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[tsify(optional)]
        agent: Option<String>,
    },
}

/// An agent has something to answer.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HostTurnStart {
    pub id: String,
    pub session_id: String,
    #[tsify(type = "string | null")]
    pub parent_session_id: Option<String>,
    pub agent: String,
    pub token: String,
    /// The prompt, with its header.
    pub text: String,
    pub messages: Vec<HostMessage>,
}

/// A message as it reaches an agent.
#[derive(Debug, Serialize, Tsify)]
pub struct HostMessage {
    pub id: String,
    /// The text parts joined, with any header.
    pub text: String,
    #[tsify(type = "Record<string, unknown>[]")]
    pub parts: Vec<Value>,
    /// From the host's records, so it holds even when the header is forged.
    #[tsify(type = "HostAuthor | null")]
    pub author: Option<HostAuthor>,
}

/// How a turn ended. With no `text`, `calls` or `error`, the transcript gains nothing.
#[derive(Debug, Default)]
pub struct HostTurnEnd {
    pub text: Option<String>,
    pub calls: Vec<HostToolCall>,
    /// The text asks the people something.
    pub question: bool,
    pub error: Option<String>,
}

/// A tool call that the agent made, for the session's log.
#[derive(Debug, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct HostToolCall {
    /// The tool, such as `bash`.
    pub name: String,
    /// Its arguments as the harness spells them, such as `{ command: 'make test' }`.
    #[tsify(type = "unknown")]
    pub input: Value,
}

impl HostToolCall {
    /// Reads a JSON list, within the limits of a request's body, so that it can be stored.
    pub fn read_list(json: &str) -> Result<Vec<Self>, String> {
        let calls =
            parse_json(json.as_bytes()).and_then(|calls| serde_json::from_value(calls).map_err(|it| it.to_string()));
        calls.map_err(|problem| format!("`calls` must be a list of {{ name, input }}. {problem}"))
    }
}

/// A tool call that needs a person's yes.
#[derive(Debug, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct HostPermissionRequest {
    /// The tool, such as `bash`.
    pub permission: String,
    /// What it would be called with, such as `make deploy`.
    pub patterns: Vec<String>,
    /// What an answer of `always` allows, such as `make *`. A later request that offers the same is not put to anyone.
    #[serde(default)]
    pub always: Vec<String>,
}

#[derive(Debug, Deserialize, Serialize, Tsify)]
pub struct HostPermissionAnswer {
    pub reply: HostPermissionReply,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum HostPermissionReply {
    Once,
    Always,
    Reject,
}
