//! Tool rules: whether one call runs, waits for a person, or is refused.

use remit_manifest::Finding;

use crate::Workspace;

#[derive(Clone, Default)]
pub(crate) struct Cache {}

pub(crate) fn advise(_workspace: &Workspace, _findings: &mut Vec<Finding>) {}
