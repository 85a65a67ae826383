//! A session as it is stored, and who may see it.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::body::Object;

/// Whoever holds the token of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Caller {
    /// For a session's token, the session's owner.
    pub user: Uuid,
    pub session: Option<Uuid>,
}

impl Caller {
    /// The sender of whatever the caller sends: the session, or else the person.
    pub(crate) fn sender(self) -> Author {
        self.session.map_or(Author::Member(self.user), Author::Session)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Author {
    Member(Uuid),
    Session(Uuid),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Session {
    pub id: Uuid,
    pub token: String,
    /// A child has its parent's owner, who is therefore also its initiator.
    pub owner: Uuid,
    pub parent: Option<Uuid>,
    /// The person whom the agent acts for.
    pub behind: Option<Uuid>,
    /// When someone else's prompt left nobody behind it.
    pub cleared_at: Option<u64>,
    /// The agent that it was created with. `None` in a project that names none.
    pub agent: Option<String>,
    /// The agent whose grants its token has now, since a prompt can switch agent.
    pub acting_agent: Option<String>,
    pub name: Option<String>,
    pub custom_name: Option<String>,
    pub labels: Vec<String>,
    /// The client's keys alone. The host's own are derived when the session is shown.
    pub metadata: Object,
    pub base_ref: String,
    pub model: Option<String>,
    pub sharing: Sharing,
    /// The people asked, if this is a conversation.
    pub participants: Vec<Uuid>,
    /// Those of them who have not answered.
    pub awaiting: Vec<Uuid>,
    pub sandbox: Sandbox,
    /// What makes a later create a repeat of this one.
    pub request_key: Option<RequestKey>,
    /// `secrets`, `runtime_context` and `connector_bindings` as they were given.
    pub launch: Object,
    pub deleted: Option<Deletion>,
    pub created_at: u64,
    pub updated_at: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sharing {
    Private,
    Project,
    Members(Vec<Uuid>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RequestKey {
    /// The caller's `Idempotency-Key`.
    Header(String),
    /// A digest of an ask's sender, people and question.
    Ask(Uuid),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Deletion {
    pub at: u64,
    pub by: Uuid,
}

/// What a real host would run. The harness and the repository switch are fixed when the session is created.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sandbox {
    pub external_id: String,
    pub runtime_session_id: String,
    pub pi: bool,
    pub repository_access: bool,
    /// `None` while it is stopped.
    pub started_at: Option<u64>,
    /// Stop has put the queue on hold.
    pub held: bool,
    pub turn: Option<Turn>,
    /// What a person has answered `always` to: a permission and a pattern.
    pub approved: Vec<(String, String)>,
}

impl Sandbox {
    pub(crate) fn harness(&self) -> &'static str {
        if self.pi { "pi" } else { "opencode" }
    }
}

/// The agent is answering the last prompt that was delivered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// The id of that prompt.
    pub id: Uuid,
    pub approvals: Vec<Approval>,
}

/// A tool call that waits for a person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Approval {
    pub id: String,
    pub permission: String,
    pub patterns: Vec<String>,
    pub always: Vec<String>,
    pub asked_at: u64,
}

/// Someone who can see sessions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Audience {
    Project,
    Person(Uuid),
    Session(Uuid),
}

impl Audience {
    /// A session's token gets nothing from the person whom it carries.
    pub(crate) fn of(caller: Caller) -> [Self; 2] {
        [Self::Project, caller.session.map_or(Self::Person(caller.user), Self::Session)]
    }
}

impl Session {
    /// Everyone who may see it. Single reads and the index of lists both go by this.
    pub(crate) fn audiences(&self) -> Vec<Audience> {
        let granted = match &self.sharing {
            Sharing::Project => return vec![Audience::Project],
            Sharing::Private => [].iter(),
            Sharing::Members(members) => members.iter(),
        };
        let people = granted.copied().chain([self.owner]).map(Audience::Person);
        people.chain(self.parent.into_iter().chain([self.id]).map(Audience::Session)).collect()
    }

    pub(crate) fn is_visible_to(&self, caller: Caller) -> bool {
        self.audiences().iter().any(|audience| Audience::of(caller).contains(audience))
    }

    pub(crate) fn is_conversation(&self) -> bool {
        !self.participants.is_empty()
    }

    pub(crate) fn display_name(&self) -> Option<&str> {
        self.custom_name.as_deref().or(self.name.as_deref())
    }

    /// What headers, author records and notifications call it.
    pub(crate) fn title(&self) -> &str {
        // Kortix keeps a rename in `metadata.custom_name`, which a client may also write itself.
        let custom_name = self.custom_name.as_deref().or_else(|| self.metadata.get("custom_name")?.as_str());
        remit_messages::session_title(custom_name, self.name.as_deref())
    }

    pub(crate) fn agent_name(&self) -> &str {
        self.agent.as_deref().unwrap_or("default")
    }

    pub(crate) fn wake(&mut self, now: u64) {
        self.sandbox.started_at.get_or_insert(now);
    }
}
