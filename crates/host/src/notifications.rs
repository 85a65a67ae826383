//! What Kortix would push to people's phones. The local host only keeps a list.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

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
