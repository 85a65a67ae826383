//! The permissions that routes ask for.

pub(crate) const PROJECT_READ: &str = "project.read";
pub(crate) const SESSION_READ: &str = "project.session.read";
pub(crate) const SESSION_START: &str = "project.session.start";
