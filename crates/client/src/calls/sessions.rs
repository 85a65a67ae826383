//! Creating, reading and changing one session.

use gloo_net::http::Method;
use wasm_bindgen::prelude::*;

use crate::fault::Outcome;
use crate::http::rest::Call;
use crate::js::Loose;
use crate::options::Options;
use crate::state::{ProjectRef, SessionRef};

#[wasm_bindgen(js_name = createSession)]
pub async fn create(project: &ProjectRef, input: &JsValue, options: &JsValue) -> Outcome {
    let prompted = input.at("initial_prompt").is_truthy() || input.at("initialPrompt").is_truthy();
    let call = Call::write(
        project.connection(),
        Method::POST,
        project.project_path("/sessions")?,
        input,
        &Options::common(options)?,
    )?;
    let session = call.body().await?;
    if !prompted && let Some(id) = session.at("session_id").present() {
        project.connection().unprompted().add(&id);
    }
    Ok(session)
}

#[wasm_bindgen(js_name = getSession)]
pub fn get(session: &SessionRef, options: &JsValue) -> Outcome {
    Call::get(session.connection(), session.path("")?, &Options::common(options)?).promise()
}

#[wasm_bindgen(js_name = updateSession)]
pub fn update(session: &SessionRef, input: &JsValue, options: &JsValue) -> Outcome {
    Call::write(session.connection(), Method::PATCH, session.path("")?, input, &Options::common(options)?)?.promise()
}
