//! Telling the people in a conversation that something has happened in it.

use remit_messages::text::{one_line, truncate_utf16};
use uuid::Uuid;

use crate::host::Host;
use crate::notifications::{HostNotification, HostNotificationType};
use crate::world::iso_time;

const MAX_BODY: usize = 140;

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
