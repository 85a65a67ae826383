//! Bindings for `remit-host`.

use js_sys::{Array, Object, Reflect};
use remit_host::{Files, Host, HostRecord, HostSettings, HostToolCall, HostTurnEnd};
use wasm_bindgen::prelude::*;

use remit_js_json::{from_js, refusal, to_js};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &mut [u8]);
}

/// A host's state in memory. After each call, `takeEffects` has what must be stored and acted on.
#[wasm_bindgen]
pub struct HostCore(Host);

#[wasm_bindgen]
impl HostCore {
    /// The stored records come as two lists, since together they may be too long for one JavaScript string.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Record<string, string | null>")] files: &Object,
        #[wasm_bindgen(unchecked_param_type = "HostSettings")] settings: &JsValue,
        keys: Vec<String>,
        values: Vec<String>,
        now: f64,
    ) -> Result<HostCore, JsValue> {
        let records = keys.into_iter().zip(values).map(|(key, value)| HostRecord { key, value }).collect();
        let settings = from_js(settings, "host options")?;
        Host::open(read_files(files), settings, records, now as u64, Box::new(fill_random), remit_js_platform::engine())
            .map(Self)
            .map_err(|error| refusal(error.code(), error))
    }

    pub fn resume(&mut self, has_agents: bool, running: Vec<String>) {
        self.0.resume(has_agents, &running);
    }

    #[wasm_bindgen(unchecked_return_type = "HostResponse")]
    pub fn handle(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "HostRequest")] request: &JsValue,
        body: &[u8],
        now: f64,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.0.handle(&from_js(request, "request")?, body, now as u64))
    }

    /// Its strings cross one by one, because an agent's text may hold half a character, which JSON would refuse.
    /// `calls` is JSON text.
    #[wasm_bindgen(js_name = finishTurn)]
    pub fn finish_turn(
        &mut self,
        session_id: &str,
        turn_id: &str,
        #[wasm_bindgen(unchecked_param_type = "{ text?: string; calls?: string; question?: boolean; error?: string }")]
        end: &Object,
        now: f64,
    ) {
        let field = |key: &str| Reflect::get(end, &key.into()).unwrap_or_default();
        let (text, question) = (field("text").as_string(), field("question").is_truthy());
        let end = match field("calls").as_string().map_or(Ok(Vec::new()), |json| HostToolCall::read_list(&json)) {
            Ok(calls) => HostTurnEnd { text, calls, question, error: field("error").as_string() },
            Err(problem) => HostTurnEnd { error: Some(problem), ..HostTurnEnd::default() },
        };
        self.0.finish_turn(session_id, turn_id, end, now as u64);
    }

    #[wasm_bindgen(js_name = askPermission)]
    pub fn ask_permission(
        &mut self,
        session_id: &str,
        turn_id: &str,
        #[wasm_bindgen(unchecked_param_type = "HostPermissionRequest")] request: &JsValue,
        now: f64,
    ) -> Result<Option<String>, JsValue> {
        Ok(self.0.ask_permission(session_id, turn_id, from_js(request, "permission request")?, now as u64))
    }

    #[wasm_bindgen(js_name = takeEffects, unchecked_return_type = "HostEffects")]
    pub fn take_effects(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.0.take_effects().map_err(|error| JsError::new(&error.to_string()))?)
    }

    #[wasm_bindgen(js_name = setFiles)]
    pub fn set_files(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Record<string, string | null>")] files: &Object,
    ) {
        self.0.set_files(&read_files(files));
    }

    #[wasm_bindgen(js_name = followFiles)]
    pub fn follow_files(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Record<string, string | null>")] files: &Object,
    ) {
        self.0.follow_files(&read_files(files));
    }

    pub fn push(
        &mut self,
        branch: &str,
        #[wasm_bindgen(unchecked_param_type = "Record<string, string | null>")] files: &Object,
    ) -> Result<String, JsValue> {
        self.0.push(branch, read_files(files)).map_err(|problem| refusal("invalid-argument", problem))
    }

    #[wasm_bindgen(unchecked_return_type = "HostInspection")]
    pub fn inspect(&self) -> Result<JsValue, JsValue> {
        to_js(&self.0.inspect())
    }

    #[wasm_bindgen(js_name = projectId)]
    pub fn project_id(&self) -> String {
        self.0.project_id()
    }

    #[wasm_bindgen(js_name = memberToken)]
    pub fn member_token(&self, email: &str) -> Option<String> {
        self.0.member_token(email).map(str::to_owned)
    }

    #[wasm_bindgen(js_name = sessionToken)]
    pub fn session_token(&self, session_id: &str) -> Option<String> {
        self.0.session_token(session_id).map(str::to_owned)
    }

    #[wasm_bindgen(unchecked_return_type = "HostNotification[]")]
    pub fn notifications(&self) -> Result<JsValue, JsValue> {
        to_js(self.0.notifications())
    }
}

/// Reads the YAML of a settings file.
#[wasm_bindgen(js_name = readHostSettings, unchecked_return_type = "HostSettings")]
pub fn read_host_settings(text: &str) -> Result<JsValue, JsValue> {
    to_js(&HostSettings::from_yaml(text).map_err(|problem| refusal("invalid-settings", problem))?)
}

/// Not through JSON, which would refuse a text that holds half a character.
fn read_files(files: &Object) -> Files {
    let entries = Object::entries(files).into_iter().map(JsValue::unchecked_into::<Array>);
    entries.filter_map(|entry| Some((entry.get(0).as_string()?, entry.get(1).as_string()))).collect()
}
