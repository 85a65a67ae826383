//! A change request as it is stored.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::git::{CommitRef, Comparison, Repository};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ChangeRequest {
    pub id: Uuid,
    /// From 1, in the order of opening.
    pub number: usize,
    pub title: String,
    pub description: String,
    pub base_ref: String,
    pub head_ref: String,
    pub origin_session: Option<Uuid>,
    pub created_by: Uuid,
    pub outcome: Option<Outcome>,
    pub created_at: u64,
    pub updated_at: u64,
}

/// How it stopped being open.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub at: u64,
    pub by: Uuid,
    /// Where the two branches stood.
    pub base: CommitRef,
    pub head: CommitRef,
    /// The base's new tip. `None` if it was closed.
    pub merged: Option<CommitRef>,
}

impl ChangeRequest {
    pub(crate) fn status(&self) -> &'static str {
        match self.outcome {
            None => "open",
            Some(Outcome { merged: Some(_), .. }) => "merged",
            Some(Outcome { merged: None, .. }) => "closed",
        }
    }

    /// The branches as they are or, once it is over, as they were. No branch is ever deleted.
    pub(crate) fn sides(&self, repository: &Repository) -> Comparison {
        let tip = |branch: &str| repository.branch(branch).unwrap_or_default();
        match self.outcome {
            Some(Outcome { base, head, .. }) => repository.compare(base, head),
            None => repository.compare(tip(&self.base_ref), tip(&self.head_ref)),
        }
    }
}
