//! Authority: Kortix permissions, grants, connector calls, and who may run an agent.

use remit_manifest::{Finding, Project};

pub(crate) fn advise(_project: &Project, _findings: &mut Vec<Finding>) {}
