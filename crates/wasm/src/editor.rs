//! What an editor asks at the cursor, and the edits that a form or a command makes.

use remit_editor::edits::{self, Outcome, Refusal, ScopeChange};
use remit_manifest::Documents;
use remit_syntax::Node;
use wasm_bindgen::prelude::*;

use crate::{
    caller::{JsWho, Who},
    convert::{Answer, refusal, refuse, to_js, tree},
    handles,
};

#[wasm_bindgen(unchecked_return_type = "Completion[]")]
pub fn complete(project: usize, path: &str, offset: usize) -> Answer {
    handles::read(project, |workspace| to_js(&remit_editor::complete(workspace.documents(), path, offset)))
}

#[wasm_bindgen(unchecked_return_type = "Hover | null")]
pub fn hover(project: usize, who: JsWho, path: &str, offset: usize) -> Answer {
    let ceiling = Who::read(who)?.ceiling().map_err(refusal)?;
    handles::read(project, |workspace| to_js(&remit_editor::hover(workspace, path, offset, ceiling)))
}

#[wasm_bindgen(unchecked_return_type = "Location | null")]
pub fn definition(project: usize, path: &str, offset: usize) -> Answer {
    handles::read(project, |workspace| to_js(&remit_editor::definition(workspace.documents(), path, offset)))
}

#[wasm_bindgen(unchecked_return_type = "ProjectLayout")]
pub fn layout(project: usize) -> Answer {
    handles::read(project, |workspace| to_js(&workspace.documents().layout()))
}

#[wasm_bindgen(js_name = grantTable, unchecked_return_type = "GrantTable")]
pub fn grant_table(project: usize, who: JsWho) -> Answer {
    let ceiling = Who::read(who)?.ceiling().map_err(refusal)?;
    handles::read(project, |workspace| to_js(&remit_editor::grant_table(workspace.project(), ceiling)))
}

pub(crate) fn refused(Refusal { code, message }: Refusal) -> JsValue {
    refuse(code, message)
}

fn edit(project: usize, make: &dyn Fn(&Documents) -> Outcome) -> Answer {
    to_js(&handles::read(project, |workspace| make(workspace.documents())).map_err(refused)?)
}

fn value_of(json: Option<String>) -> Answer<Option<Node>> {
    json.map(|json| tree(&json, "The value")).transpose()
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

#[wasm_bindgen(js_name = setGrant, unchecked_return_type = "Edit[]")]
pub fn set_grant(project: usize, agent: &str, grant: &str, json: Option<String>) -> Answer {
    let value = value_of(json)?;
    edit(project, &|project| edits::set_grant(project, agent, grant, value.as_ref()))
}

#[wasm_bindgen(js_name = setGranted, unchecked_return_type = "Edit[]")]
pub fn set_granted(project: usize, agent: &str, grant: &str, name: &str, is_granted: bool) -> Answer {
    let edits = handles::read(project, |workspace| edits::set_granted(workspace, agent, grant, name, is_granted));
    to_js(&edits.map_err(refused)?)
}

#[wasm_bindgen(js_name = setBehavior, unchecked_return_type = "Edit[]")]
pub fn set_behavior(project: usize, agent: &str, route: Vec<String>, json: Option<String>) -> Answer {
    let value = value_of(json)?;
    edit(project, &|project| edits::set_behavior(project, agent, &borrowed(&route), value.as_ref()))
}

#[wasm_bindgen(js_name = setDefaultAgent, unchecked_return_type = "Edit[]")]
pub fn set_default_agent(project: usize, agent: &str) -> Answer {
    edit(project, &|project| edits::set_default_agent(project, agent))
}

#[wasm_bindgen(js_name = addAgent, unchecked_return_type = "Edit[]")]
pub fn add_agent(project: usize, name: &str, json: &str) -> Answer {
    let block = tree(json, "The block")?;
    edit(project, &|project| edits::add_agent(project, name, &block))
}

#[wasm_bindgen(unchecked_return_type = "Edit[]")]
pub fn scope(
    project: usize,
    agent: &str,
    secrets: Option<String>,
    connectors: Option<String>,
    apps: Option<String>,
    policy_sets: Vec<String>,
) -> Answer {
    let mut changes = Vec::new();
    changes.extend(secrets.as_deref().map(ScopeChange::Secrets));
    changes.extend(connectors.as_deref().map(ScopeChange::Connectors));
    changes.extend(apps.as_deref().map(ScopeChange::Apps));
    changes.extend(policy_sets.iter().map(|choice| ScopeChange::PolicySet(choice)));
    edit(project, &|project| edits::scope(project, agent, &changes))
}

#[wasm_bindgen(unchecked_return_type = "Edit[]")]
pub fn configure(project: usize, agent: &str, block: Option<String>, settings: Vec<String>) -> Answer {
    edit(project, &|project| edits::configure(project, agent, block.as_deref(), &borrowed(&settings)))
}

/// An agent's block, as JSON.
#[wasm_bindgen]
pub fn configuration(project: usize, agent: &str) -> Answer<String> {
    handles::read(project, |workspace| edits::configuration(workspace.documents(), agent)).map_err(refused)
}
