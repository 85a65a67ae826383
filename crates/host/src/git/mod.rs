//! What stands in for the project's git repository: commits, branches, and merges between them.

mod diff;
mod merge;
mod repository;

pub(crate) use merge::Comparison;
pub use repository::Files;
pub(crate) use repository::{Change, Changes, CommitRef, DEFAULT_BRANCH, Repository, is_branch_name, is_path};
