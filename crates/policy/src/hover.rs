//! Hover, with what only the evaluator can add: whether the agent really holds a permission.

use remit_manifest::{Hover, Project, catalog::Permission};

use crate::{
    Workspace,
    authority::{Authority, Ceiling},
};

impl Workspace {
    /// `offset` counts UTF-16 units. Every agent is taken to have this ceiling.
    pub fn hover(&self, path: &str, offset: usize, ceiling: Ceiling) -> Option<Hover> {
        self.project.hover(path, offset, &|project, agent, permission| holding(project, agent, permission, ceiling))
    }
}

fn holding(project: &Project, agent: &str, permission: Permission, ceiling: Ceiling) -> String {
    let name = permission.name();
    match Authority::new(project, agent, ceiling).can(name) {
        Ok(verdict) if !verdict.sure.certain => {
            format!("Whether `{agent}` holds `{name}` is not certain. {}", verdict.sure.notes.join(" "))
        }
        Ok(verdict) if !verdict.allowed => format!("`{agent}` does not hold `{name}`. {}", verdict.message),
        Ok(_) if matches!(ceiling, Ceiling::Default) => {
            format!("`{agent}` holds `{name}`, unless a role bound to it lacks that.")
        }
        Ok(_) => format!("`{agent}` holds `{name}`."),
        Err(invalid) => invalid.message,
    }
}
