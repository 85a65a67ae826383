//! What an agent or a person may do.

use remit_model::{Argument, Catalog, Project, Reading};
use remit_policy::{
    InvalidQuery,
    authority::{self, Caller, ConnectorCall, SessionFacts, Verdict},
    today,
};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{
    caller::{JsWho, Who},
    convert::{Answer, from_js, refusal, to_js, tree},
    handles,
};

/// A question whose answer is one reading's alone.
fn about<T>(project: usize, who: JsWho, ask: &dyn Fn(&Project, &Who) -> Result<T, InvalidQuery>) -> Answer<T> {
    let who = Who::read(who)?;
    handles::read(project, |workspace| ask(workspace.project().under(who.kortix.unwrap_or(Reading::Declared)), &who))
        .map_err(refusal)
}

/// One whose answer, for an agent, is held against today's unless a reading is named.
fn compared<T: today::Answer + Serialize>(
    project: usize,
    who: JsWho,
    ask: &dyn Fn(&Project, &Who) -> Result<T, InvalidQuery>,
) -> Answer {
    let who = Who::read(who)?;
    let reading = who.kortix.or(who.agent().is_none().then_some(Reading::Declared));
    to_js(
        &handles::read(project, |workspace| today::under(workspace.project(), reading, &|project| ask(project, &who)))
            .map_err(refusal)?,
    )
}

fn verdict(project: usize, who: JsWho, ask: &dyn Fn(&Project, &Who) -> Result<Verdict, InvalidQuery>) -> Answer {
    compared(project, who, ask)
}

#[wasm_bindgen(unchecked_return_type = "PermissionInfo[]")]
pub fn permissions(is_current: bool) -> Answer {
    to_js(&authority::permissions(if is_current { Catalog::WORKSPACE } else { Catalog::PROJECT }))
}

#[wasm_bindgen(unchecked_return_type = "AgentSummary[]")]
pub fn agents(project: usize) -> Answer {
    handles::read(project, |workspace| to_js(&authority::agents(workspace.project())))
}

#[wasm_bindgen(unchecked_return_type = "Resources")]
pub fn resources(project: usize) -> Answer {
    handles::read(project, |workspace| to_js(&authority::resources(workspace.project())))
}

/// Refuses an agent, a ceiling or a custom role that names what does not exist.
#[wasm_bindgen(js_name = requireKnown)]
pub fn require_known(project: usize, who: JsWho) -> Answer<()> {
    about(project, who, &|project, who| {
        who.person().map_or(Ok(()), |person| person.require_known())?;
        who.as_caller(project, &|caller| match caller {
            Caller::Person(_) => Ok(()),
            Caller::Session { agent, .. } => agent.require_known(),
        })
    })
}

#[wasm_bindgen(unchecked_return_type = "Access")]
pub fn access(project: usize, who: JsWho) -> Answer {
    compared(project, who, &|project, who| Ok(who.authority(project)?.access()))
}

#[wasm_bindgen(unchecked_return_type = "Verdict")]
pub fn can(project: usize, who: JsWho, action: &str) -> Answer {
    verdict(project, who, &|project, who| {
        who.as_caller(project, &|caller| match caller {
            Caller::Person(person) => person.can(action),
            Caller::Session { agent, .. } => agent.can(action),
        })
    })
}

#[wasm_bindgen(js_name = canStart, unchecked_return_type = "Verdict")]
pub fn can_start(project: usize, who: JsWho, agent: Option<String>, created_with: Option<String>) -> Answer {
    verdict(project, who, &|project, who| {
        let sessions = who.sessions(project);
        who.as_caller(project, &|caller| Ok(sessions.start(caller, agent.as_deref(), created_with.as_deref())))
    })
}

#[wasm_bindgen(js_name = canFire, unchecked_return_type = "Verdict")]
pub fn can_fire(project: usize, who: JsWho, trigger: &str) -> Answer {
    verdict(project, who, &|project, who| who.as_caller(project, &|caller| who.sessions(project).fire(caller, trigger)))
}

#[wasm_bindgen(js_name = mayRun, unchecked_return_type = "Verdict")]
pub fn may_run(project: usize, who: JsWho, agent: &str) -> Answer {
    verdict(project, who, &|project, who| {
        Ok(who.sessions(project).may_run(&who.person().cloned().unwrap_or_default(), agent))
    })
}

#[wasm_bindgen(js_name = chooseAgent, unchecked_return_type = "Verdict")]
pub fn choose_agent(project: usize, who: JsWho, agent: Option<String>, created_with: Option<String>) -> Answer {
    verdict(project, who, &|project, who| {
        Ok(who.sessions(project).choose_agent(agent.as_deref(), created_with.as_deref()))
    })
}

#[wasm_bindgen(js_name = personalAccess, unchecked_return_type = "Verdict")]
pub fn personal_access(#[wasm_bindgen(unchecked_param_type = "SessionFacts")] session: JsValue, owner: &str) -> Answer {
    to_js(&from_js::<SessionFacts>(session)?.reaches_resources_of(owner))
}

#[wasm_bindgen(js_name = canPush, unchecked_return_type = "Verdict")]
pub fn can_push(
    project: usize,
    who: JsWho,
    #[wasm_bindgen(unchecked_param_type = "PushTarget")] target: JsValue,
    deletes: bool,
) -> Answer {
    let target = from_js(target)?;
    verdict(project, who, &|project, who| who.as_caller(project, &|caller| Ok(caller.may_push(target, deletes))))
}

#[wasm_bindgen(js_name = receivesSecret, unchecked_return_type = "Verdict")]
pub fn receives_secret(project: usize, who: JsWho, secret: &str, egress_enforced: Option<bool>) -> Answer {
    verdict(project, who, &|project, who| Ok(who.authority(project)?.receives_secret(secret, egress_enforced)))
}

#[wasm_bindgen(js_name = opensApp, unchecked_return_type = "Verdict")]
pub fn opens_app(
    project: usize,
    who: JsWho,
    app: &str,
    #[wasm_bindgen(unchecked_param_type = "AppAccess | undefined")] access: JsValue,
) -> Answer {
    let access = from_js(access)?;
    verdict(project, who, &|project, who| Ok(who.authority(project)?.opens_app(app, access)))
}

#[wasm_bindgen(unchecked_return_type = "ModelChoice")]
pub fn model(
    project: usize,
    who: JsWho,
    #[wasm_bindgen(unchecked_param_type = "ModelSettings")] settings: JsValue,
) -> Answer {
    let settings = from_js(settings)?;
    to_js(&about(project, who, &|project, who| Ok(who.authority(project)?.model(&settings)))?)
}

#[wasm_bindgen(js_name = explainConnector, unchecked_return_type = "ConnectorDecision")]
pub fn explain_connector(project: usize, who: JsWho, call: &str) -> Answer {
    let call = Argument::from(&tree(call, "The call")?);
    let call = ConnectorCall::read(&call).map_err(refusal)?;
    compared(project, who, &|project, who| Ok(who.authority(project)?.explain_connector(&call)))
}

#[wasm_bindgen(js_name = explainDenial, unchecked_return_type = "Verdict")]
pub fn explain_denial(project: usize, who: JsWho, body: &str) -> Answer {
    let body = tree(body, "The response's body")?;
    let who = Who::read(who)?;
    let ceiling = who.ceiling().map_err(refusal)?;
    to_js(
        &handles::read(project, |workspace| remit_editor::explain_denial(workspace, &body, who.agent(), ceiling))
            .map_err(refusal)?,
    )
}
