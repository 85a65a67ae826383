//! Advice on rules that do not do what they seem to.

use remit_manifest::Finding;

use crate::Workspace;

pub(crate) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    for agent in workspace.project.agents() {
        workspace.tools.advise(&workspace.project, agent, findings, |_, _| Vec::new());
    }
}
