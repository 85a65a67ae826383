//! The permissions that routes ask for, and those that settings may name.

use remit_policy::authority::Ceiling;

pub(crate) const PROJECT_READ: &str = "project.read";
pub(crate) const SESSION_READ: &str = "project.session.read";
pub(crate) const SESSION_START: &str = "project.session.start";
pub(crate) const GITOPS_READ: &str = "project.gitops.read";
pub(crate) const GITOPS_PUSH: &str = "project.gitops.push";
pub(crate) const FILE_READ: &str = "project.file.read";

/// Refuses a name that no role can hold.
pub(crate) fn check_permission(name: &str) -> Result<(), String> {
    Ceiling::custom(&[name.to_owned()]).map(drop).map_err(|invalid| invalid.message)
}
