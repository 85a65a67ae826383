//! Reading and saving an agent through the host's own editor, which rewrites the manifest.

use gloo_net::http::Method;
use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::http::rest::Call;
use crate::js::{Loose, Record, entries, put};
use crate::options::Options;
use crate::state::ProjectRef;
use crate::task::result;
use crate::url::component;

fn agent_path(agent: &JsValue, tail: &str) -> Outcome<String> {
    Ok(format!("/agents/{}/{tail}", component("agent's name", agent)?))
}

fn save(project: &ProjectRef, method: Method, tail: &str, body: &JsValue, options: &JsValue) -> Outcome {
    // An absent body would go as `{}`, which to `config` means an agent with every tool and no grants.
    if !body.is_object() || body.is_array() {
        return Err(Fault::invalid("What is saved must be an object."));
    }
    let options = Options::common(options)?;
    Call::write(project.connection(), method, project.project_path(tail)?, body, &options)?.promise_of_json()
}

#[wasm_bindgen(js_name = getAgentConfig)]
pub fn get_config(project: &ProjectRef, agent: &JsValue, options: &JsValue) -> Outcome {
    let endpoint = project.project_path(&agent_path(agent, "config")?)?;
    Call::get(project.connection(), endpoint, &Options::common(options)?).promise_of_json()
}

#[wasm_bindgen(js_name = updateAgentConfig)]
pub fn update_config(project: &ProjectRef, agent: &JsValue, block: &JsValue, options: &JsValue) -> Outcome {
    save(project, Method::PUT, &agent_path(agent, "config")?, block, options)
}

/// Reads the block and sends it back whole with `changes`, since the host resets what a block leaves out.
#[wasm_bindgen(js_name = patchAgentConfig)]
pub async fn patch_config(project: &ProjectRef, agent: &JsValue, changes: &JsValue, options: &JsValue) -> Outcome {
    if !changes.is_object() || changes.is_array() {
        return Err(Fault::invalid("The changes must be an object."));
    }
    let block = result(get_config(project, agent, options)?).await?.at("block");
    if !block.is_object() {
        return Err(
            Fault::api("The host gives no configuration to change for this agent.").with("code", "NOT_EDITABLE")
        );
    }
    let changed = overlaid(&block, changes);
    if changes.at("behavior").is_object() {
        put(&changed, "behavior", &overlaid(&block.at("behavior"), &changes.at("behavior")));
    }
    result(update_config(project, agent, &changed, options)?).await
}

/// A copy of `base` with `changes`, where `undefined` changes nothing and `null` removes a key.
fn overlaid(base: &JsValue, changes: &JsValue) -> JsValue {
    let copy = Record::copy_of(base).into();
    for entry in entries(changes).ok().and_then(|entries| entries.items()).unwrap_or_default() {
        let value = entry.at("1");
        if !value.is_undefined() {
            put(&copy, &entry.at("0").show(), &value.present().into());
        }
    }
    copy
}

#[wasm_bindgen(js_name = setAgentScope)]
pub fn set_scope(project: &ProjectRef, agent: &JsValue, scope: &JsValue, options: &JsValue) -> Outcome {
    // The host takes these and passes over any other, so `secrets` in place of `env` would seem to be saved.
    Options::take(scope, &["env", "connectors", "apps", "connectors_required", "policy_sets"])?;
    save(project, Method::PUT, &agent_path(agent, "scope")?, scope, options)
}

#[wasm_bindgen(js_name = setDefaultAgent)]
pub fn set_default(project: &ProjectRef, agent: &JsValue, options: &JsValue) -> Outcome {
    save(project, Method::PUT, "/default-agent", &naming(agent)?, options)
}

#[wasm_bindgen(js_name = grantSecretToAgent)]
pub fn grant_secret(project: &ProjectRef, secret: &JsValue, agent: &JsValue, options: &JsValue) -> Outcome {
    let tail = format!("/secrets/{}/grant", component("secret's identifier", secret)?);
    save(project, Method::POST, &tail, &naming(agent)?, options)
}

fn naming(agent: &JsValue) -> Outcome {
    component("agent's name", agent)?;
    Ok(Record::new().with("agent", agent).into())
}
