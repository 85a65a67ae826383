//! What Kortix would push to people's phones. The local host only keeps a list.

use remit_messages::text::truncate_utf16;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use uuid::Uuid;

use crate::Host;
use crate::views::one_line;
use crate::world::iso_time;

const MAX_BODY: usize = 140;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum HostNotificationType {
    Question,
    Completion,
    Error,
    Permission,
}

/// A push to one of the people in a conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HostNotification {
    #[serde(rename = "type")]
    pub kind: HostNotificationType,
    pub project_id: String,
    pub session_id: String,
    pub user_id: String,
    pub email: String,
    /// The conversation's title.
    pub title: String,
    /// One line of at most 140 characters.
    pub body: String,
    pub created_at: String,
}

impl Host {
    /// Tells the people asked into `session`, if it is a conversation. Its owner hears only as one of them.
    pub(crate) fn notify(&mut self, session: Uuid, kind: HostNotificationType, text: &str) {
        let Some(session) = self.state.session(session).filter(|session| session.is_conversation()) else { return };
        let body = one_line(text);
        let people = session.participants.iter().filter_map(|person| self.member(*person));
        let notifications: Vec<_> = people
            .map(|member| HostNotification {
                kind,
                project_id: self.project_id(),
                session_id: session.id.to_string(),
                user_id: member.identity.id.to_string(),
                email: member.email().to_owned(),
                title: session.title().to_owned(),
                body: truncate_utf16(&body, MAX_BODY).to_owned(),
                created_at: iso_time(self.world.now),
            })
            .collect();
        for notification in notifications {
            self.state.add_notification(notification);
        }
    }
}
