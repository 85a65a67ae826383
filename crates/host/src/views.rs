//! Sessions and authors as the API shows them. Names are looked up at each read.

use serde_json::{Value, json};
use uuid::Uuid;

use crate::body::Object;
use crate::events::HostAuthor;
use crate::host::{Host, Member};
use crate::session::{Author, Caller, Session, Sharing};
use crate::settings::HostMemberRole;
use crate::world::iso_time;

/// `metadata.source` of every session, since the local host has no triggers and no channels.
pub(crate) const SOURCE: &str = "ui";
pub(crate) const PROVIDER: &str = "local";
pub(crate) const DAEMON_PORT: u16 = 8000;

/// Each route fills in a different part of a session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    /// The reply to a create, sent before the sandbox is up.
    Created,
    /// The reply to a create that repeats an earlier one.
    Repeated,
    Row,
    Updated,
    Read,
}

impl Host {
    pub(crate) fn session_view(&self, session: &Session, caller: Caller, view: View, origin: &str) -> Value {
        let is_create = matches!(view, View::Created | View::Repeated);
        let owner = self.member(session.owner).filter(|_| !is_create);
        let sandbox = Some(&session.sandbox).filter(|_| view != View::Created);
        let runtime_session_id = sandbox.map(|sandbox| &sandbox.runtime_session_id);
        let (status, runtime_status) = match session.sandbox.started_at {
            _ if view == View::Created => ("provisioning", "provisioning"),
            Some(_) => ("running", "active"),
            None => ("stopped", "stopped"),
        };
        let (visibility, sharing) = match &session.sharing {
            Sharing::Private => ("private", json!({ "mode": "private", "ownerId": "" })),
            Sharing::Project => ("project", json!({ "mode": "project" })),
            Sharing::Members(members) => {
                let members = if is_create { &[] } else { members.as_slice() };
                ("restricted", json!({ "mode": "members", "memberIds": members, "groupIds": [] }))
            }
        };
        let mut shown = json!({
            "session_id": session.id,
            "account_id": self.state.project().account_id,
            "project_id": self.state.project().id,
            "branch_name": session.id,
            "base_ref": session.base_ref,
            "sandbox_provider": PROVIDER,
            "sandbox_id": session.id,
            "sandbox_url": sandbox.map(|sandbox| format!("{origin}/v1{}", runtime_path(&sandbox.external_id))),
            "runtime_session_id": runtime_session_id,
            "opencode_session_id": runtime_session_id,
            "name": session.display_name(),
            "custom_name": session.custom_name,
            "labels": session.labels,
            "agent_name": session.agent_name(),
            "status": status,
            "error": null,
            "metadata": self.metadata_view(session, view),
            "runtime_sessions": [],
            "opencode_sessions": [],
            "created_by": session.owner,
            "owner_email": owner.map(Member::email),
            "owner_name": owner.and_then(Member::name),
            "owner_type": if owner.is_some() { "user" } else { "unknown" },
            "parent_session_id": session.parent,
            "initiator": { "type": "member", "id": session.owner, "label": self.member(session.owner).map(Member::label) },
            "visibility": visibility,
            "sharing": sharing,
            "origin": "user",
            "secrets_allowlist": session.launch.get("secrets"),
            "is_owner": session.owner == caller.user,
            "can_access": true,
            "can_manage_sharing": can_manage_sharing(session, caller),
            "can_manage_lifecycle": self.can_manage_lifecycle(session, caller),
            "runtime_status": (view == View::Row).then_some(runtime_status),
            "deleted_at": session.deleted.map(|deletion| iso_time(deletion.at)),
            "deleted_by": session.deleted.map(|deletion| deletion.by),
            "created_at": iso_time(session.created_at),
            "updated_at": iso_time(session.updated_at),
        });
        if view == View::Read && session.is_conversation() {
            let people = session.participants.iter().map(|id| {
                let member = self.member(*id);
                json!({ "user_id": id, "name": member.map(Member::label), "email": member.map(Member::email) })
            });
            set(&mut shown, "participant_people", people.collect());
        }
        shown
    }

    fn metadata_view(&self, session: &Session, view: View) -> Object {
        const NOT_IN_LISTS: [&str; 5] =
            ["initial_prompt", "payload_summary", "session_start_timeline", "audit_v2", "remote_branch"];
        let initial_prompt = self.state.thread(session.id).initial_prompt().filter(|_| view != View::Row);
        let in_conversation = |value: Value| if session.is_conversation() { value } else { Value::Null };
        let managed = [
            ("name", json!(session.name)),
            ("custom_name", json!(session.custom_name)),
            ("source", json!(SOURCE)),
            ("initial_prompt", json!(initial_prompt.map(|prompt| prompt.text()))),
            ("opencode_model", json!(session.model)),
            ("spawned_by_session", json!(session.parent)),
            ("participants", in_conversation(json!(session.participants))),
            ("awaiting_reply", in_conversation(json!(!session.awaiting.is_empty()))),
            ("awaiting_reply_from", in_conversation(json!(session.awaiting))),
            ("on_behalf_of_cleared_at", json!(session.cleared_at.map(iso_time))),
            ("deletedAt", json!(session.deleted.map(|deletion| iso_time(deletion.at)))),
            ("deletedBy", json!(session.deleted.map(|deletion| deletion.by))),
        ];
        let mut metadata = session.metadata.clone();
        metadata.retain(|key, _| view != View::Row || !NOT_IN_LISTS.contains(&key.as_str()));
        metadata
            .extend(managed.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)));
        metadata
    }

    /// `None` for a person who is no longer a member.
    pub(crate) fn author_view(&self, author: Author) -> Option<HostAuthor> {
        match author {
            Author::Member(id) => self.member(id).map(|member| HostAuthor::Member {
                user_id: id.to_string(),
                name: member.label().to_owned(),
                email: member.email().to_owned(),
                avatar_url: (),
            }),
            Author::Session(id) => self.state.session(id).map(|session| HostAuthor::Session {
                session_id: id.to_string(),
                name: session.title().to_owned(),
                agent: session.agent.clone(),
            }),
        }
    }

    /// Whether the caller is a person who manages the project.
    pub(crate) fn is_manager(&self, caller: Caller) -> bool {
        let manages = |member: &Member| matches!(member.settings.role, HostMemberRole::Owner | HostMemberRole::Manager);
        caller.session.is_none() && self.member(caller.user).is_some_and(manages)
    }

    pub(crate) fn can_manage_lifecycle(&self, session: &Session, caller: Caller) -> bool {
        session.owner == caller.user || self.is_manager(caller)
    }

    /// Runs `write` with the header's view of `sender`.
    pub(crate) fn as_sender<T>(&self, sender: Author, write: impl FnOnce(remit_messages::Sender<'_>) -> T) -> T {
        use remit_messages::{Person, Sender};
        match sender {
            Author::Session(id) => {
                write(Sender::Session { id: &id.to_string(), title: self.state.session(id).map_or("", Session::title) })
            }
            Author::Member(id) => {
                write(Sender::Person(self.member(id).map_or(Person { name: "", email: "" }, Member::in_header)))
            }
        }
    }

    /// An id that stays the same for as long as the project does, for something that has no record of its own.
    pub(crate) fn derived_id(&self, of: &Value) -> Uuid {
        Uuid::new_v5(&self.state.project().id, of.to_string().as_bytes())
    }
}

pub(crate) fn can_manage_sharing(session: &Session, caller: Caller) -> bool {
    caller.session.is_none() && session.owner == caller.user
}

/// Where a sandbox's daemon answers, below `/v1`.
pub(crate) fn runtime_path(external_id: &str) -> String {
    format!("/p/{external_id}/{DAEMON_PORT}")
}

pub(crate) fn set(object: &mut Value, key: &str, value: Value) {
    if let Some(fields) = object.as_object_mut() {
        fields.insert(key.to_owned(), value);
    }
}
