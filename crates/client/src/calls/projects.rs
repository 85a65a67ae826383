//! A project, with its flags and people; and who the caller is.

use gloo_net::http::Method;
use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::http::rest::Call;
use crate::js::{Loose, Record, or_null, put};
use crate::options::Options;
use crate::state::{Connection, ProjectRef};

pub(super) const IDENTITY_PATH: &str = "/accounts/me";

#[wasm_bindgen(js_name = getProject)]
pub fn get(project: &ProjectRef, options: &JsValue) -> Outcome {
    Call::get(project.connection(), project.project_path("")?, &Options::common(options)?).promise()
}

#[wasm_bindgen(js_name = updateFeatureFlag)]
pub fn update_feature_flag(project: &ProjectRef, feature: JsValue, enabled: JsValue, options: &JsValue) -> Outcome {
    let body = Record::new().with("feature", feature).with("enabled", enabled).into();
    Call::write(
        project.connection(),
        Method::PATCH,
        project.project_path("/features")?,
        &body,
        &Options::common(options)?,
    )?
    .promise()
}

#[wasm_bindgen(js_name = projectDetail)]
pub async fn detail(project: &ProjectRef, options: &JsValue) -> Outcome {
    let detail = Call::get(project.connection(), project.project_path("/detail")?, &Options::common(options)?)
        .quiet()
        .body()
        .await?;
    let config = detail.at("config");
    let default_agent = config.at("default_agent").present().or_else(|| config.at("open_code_default_agent").present());
    put(&config, "default_agent", &or_null(default_agent));
    Ok(detail)
}

#[wasm_bindgen(js_name = listAccess)]
pub fn list_access(project: &ProjectRef, options: &JsValue) -> Outcome {
    Call::get(project.connection(), project.project_path("/access")?, &Options::common(options)?).promise()
}

/// Fails on a gateway's page with status 200, which says nothing of the token.
#[wasm_bindgen]
pub async fn identity(connection: Connection, options: &JsValue) -> Outcome {
    let identity = Call::get(connection, IDENTITY_PATH.to_owned(), &Options::common(options)?).quiet().body().await?;
    if identity.is_string() { Err(Fault::unexpected("an identity")) } else { Ok(identity) }
}
