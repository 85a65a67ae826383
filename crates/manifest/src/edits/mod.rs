//! The edits that a form makes: set a grant, a behaviour field or the default agent, and add an agent.
//!
//! Each writes to the file that declares the entry, and leaves every other byte alone. None is returned unless the
//! result has been parsed again and holds exactly the new value, with no new error other than a name that is yet to be
//! declared. A value of `None` removes the key.

mod assign;
mod commands;
mod draft;

pub use commands::{ScopeChange, configuration, configure, scope};
use draft::Draft;
use remit_syntax::Node;
use serde::Serialize;

use crate::{Documents, Edit, schema::AGENT_BLOCK};

/// Why an edit cannot be made. JavaScript throws it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refusal {
    /// `unknown-agent`, `agent-exists`, `invalid-argument`, `invalid-edit`, `edit-through-alias`, `unreadable-file`,
    /// `unsupported-format` or `unsupported-layout`.
    pub code: &'static str,
    pub message: String,
}

pub type Outcome = Result<Vec<Edit>, Refusal>;

fn refuse<T>(code: &'static str, message: String) -> Result<T, Refusal> {
    Err(Refusal { code, message })
}

const GRANTS: &[&str] = &[
    "kortix_permissions",
    "connectors",
    "connectors_required",
    "secrets",
    "apps",
    "skills",
    "tools",
    "subagents",
    "commands",
    "extensions",
    "policy_sets",
];

/// Sets one of an agent's grants, by its key in the manifest.
pub fn set_grant(project: &Documents, agent: &str, grant: &str, value: Option<&Node>) -> Outcome {
    let mut draft = Draft::of(project)?;
    if !GRANTS.contains(&grant) || AGENT_BLOCK.key(grant, project.format()).is_none() {
        return refuse("invalid-argument", format!("`{grant}` is not a grant in {}.", project.format().label()));
    }
    draft.set_on_agent(agent, &[grant], value)?;
    draft.finish()
}

/// Sets a behaviour field, or a value below one such as `["permission", "bash", "git *"]`. `prompt` is the prompt's text.
pub fn set_behavior(project: &Documents, agent: &str, route: &[&str], value: Option<&Node>) -> Outcome {
    let mut draft = Draft::of(project)?;
    draft.set_behavior(agent, route, value)?;
    draft.finish()
}

/// The agent must be declared and enabled.
pub fn set_default_agent(project: &Documents, agent: &str) -> Outcome {
    let mut draft = Draft::of(project)?;
    draft.set_in_root(&["default_agent"], Some(&Node::string(agent)))?;
    draft.finish()
}

/// Adds an agent to the root file. `block` holds manifest keys and, under `behavior`, behaviour fields and `prompt`.
/// In version 2 this also makes the agent's file.
pub fn add_agent(project: &Documents, name: &str, block: &Node) -> Outcome {
    let mut draft = Draft::of(project)?;
    if project.agent(name).is_some() {
        return refuse("agent-exists", format!("There is already an agent named `{name}`."));
    }
    commands::write_block(&mut draft, name, block)?;
    draft.finish()
}
