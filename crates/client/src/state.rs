//! The objects in which TypeScript keeps a client's settings and memory. See `npm/src/client/connection.ts`.

use js_sys::{Map, Set};
use wasm_bindgen::prelude::*;

use crate::fault::Outcome;
use crate::js::Loose;
use crate::url::segment;

#[wasm_bindgen]
extern "C" {
    /// One client.
    #[derive(Clone)]
    pub type Connection;

    /// The options that shape a request, as the caller gave them.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn settings(this: &Connection) -> JsValue;
    /// A promise of what the caller's `fetch` gives for `request`, sent to `url` with `init` laid over it.
    #[wasm_bindgen(method)]
    pub(crate) fn fetch(this: &Connection, url: &str, request: &web_sys::Request, init: &JsValue) -> JsValue;
    /// A promise of a string that stands for whoever is signed in, or of `undefined` if the caller does not say.
    #[wasm_bindgen(method, js_name = signedIn)]
    pub(crate) fn signed_in(this: &Connection) -> JsValue;
    /// A promise of what the caller's `getToken` gives.
    #[wasm_bindgen(method, js_name = getToken)]
    pub(crate) fn get_token(this: &Connection) -> JsValue;
    /// A promise that the caller's `getToken.invalidate`, if there is one, has run.
    #[wasm_bindgen(method)]
    pub(crate) fn invalidate(this: &Connection, token: &str) -> JsValue;
    #[wasm_bindgen(method, catch)]
    pub(crate) fn report(this: &Connection, fault: &JsValue, context: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = accessRemedy)]
    pub(crate) fn access_remedy(this: &Connection, code: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = sessionReady)]
    pub(crate) fn session_ready(this: &Connection, session: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = sessionProbed)]
    pub(crate) fn session_probed(this: &Connection, session: &str, capabilities: &JsValue) -> Result<(), JsValue>;

    /// Token refreshes, by the rejected token. The map is replaced when one ends.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn refreshes(this: &Connection) -> Map;
    #[wasm_bindgen(method, setter)]
    pub(crate) fn set_refreshes(this: &Connection, refreshes: Map);
    /// Other work that concurrent calls share, by the path or URL that it requests.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn running(this: &Connection) -> Map;
    /// Sandboxes that were seen ready, by the session's path.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn runtimes(this: &Connection) -> Map;
    /// Which permission route each daemon has, and until when that is believed, by runtime URL.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn daemons(this: &Connection) -> Map;
    /// The ids of the sessions that this process created without a prompt.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn unprompted(this: &Connection) -> Set;

    /// What a project handle stands for.
    #[derive(Clone)]
    pub type ProjectRef;

    #[wasm_bindgen(method, getter)]
    pub(crate) fn connection(this: &ProjectRef) -> Connection;
    #[wasm_bindgen(method, getter, js_name = projectId)]
    pub(crate) fn project_id(this: &ProjectRef) -> JsValue;

    /// What a session handle stands for. It also holds the `model` and `agent` chosen on the handle.
    #[wasm_bindgen(extends = ProjectRef)]
    #[derive(Clone)]
    pub type SessionRef;

    #[wasm_bindgen(method, getter, js_name = sessionId)]
    pub(crate) fn session_id(this: &SessionRef) -> JsValue;
}

impl Connection {
    /// `backendUrl` without its trailing slashes.
    pub(crate) fn base_url(&self) -> String {
        self.settings().text_at("backendUrl").unwrap_or_default().trim_end_matches('/').to_owned()
    }
}

impl ProjectRef {
    pub(crate) fn project_path(&self, tail: &str) -> Outcome<String> {
        Ok(format!("/projects/{}{tail}", segment("project id", &self.project_id())?))
    }
}

impl SessionRef {
    pub(crate) fn path(&self, tail: &str) -> Outcome<String> {
        self.project_path(&format!("/sessions/{}{tail}", segment("session id", &self.session_id())?))
    }
}
