//! The edits behind a form's controls.

use remit_manifest::Documents;
use remit_syntax::Node;

use super::{
    commands,
    draft::Draft,
    keys,
    refusal::{Outcome, refuse},
};

/// Sets one of an agent's grants, by its key in the manifest.
pub fn set_grant(project: &Documents, agent: &str, grant: &str, value: Option<&Node>) -> Outcome {
    let mut draft = Draft::of(project)?;
    if !keys::GRANTS.contains(&grant) || !keys::of_agent(project.format()).has_key(grant) {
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
