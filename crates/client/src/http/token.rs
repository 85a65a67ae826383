//! Gets the bearer token, gets another after a 401, and keeps both out of errors.

use js_sys::Map;
use remit_messages::text::trim;
use wasm_bindgen::{JsCast, JsValue};

use super::attempt::{Failure, TIMEOUT_MS};
use super::headers::is_header_value;
use super::watch::{Watch, pause};
use crate::js::{Loose, Record, promise};
use crate::state::Connection;

const SECOND_ASK_MS: f64 = 200.0;
/// Anything shorter is a placeholder, and hiding it would garble ordinary words.
const SHORTEST_SECRET: usize = 8;

/// A token that can go in a header, as `getToken` gave it.
#[derive(Clone)]
pub(crate) struct Token(String);

impl Token {
    pub(crate) async fn get(connection: &Connection, watch: &Watch) -> Result<Self, Failure> {
        match watch.wait(connection.get_token()).await {
            Ok(given) => Self::check(given),
            Err(Failure::Broken(cause)) => Err(Failure::TokenGetter(cause)),
            Err(failure) => Err(failure),
        }
    }

    fn check(given: JsValue) -> Result<Self, Failure> {
        match given.present().map_or(Some(String::new()), |given| given.as_string()) {
            Some(token) if trim(&token).is_empty() => Err(Failure::NoToken("Not signed in: getToken gave no token.")),
            Some(token) if is_header_value(trim(&token)) => Ok(Self(token)),
            Some(_) => Err(Failure::NoToken("The token has a character that cannot be sent in a header.")),
            None => Err(Failure::NoToken("getToken must give a string or null.")),
        }
    }

    /// Without the line break that a token read from a file ends in.
    pub(crate) fn value(&self) -> &str {
        trim(&self.0)
    }

    /// A different token to try after this one got a 401. `refreshes` is the connection's map from when the attempt
    /// began, so all attempts that began before a refresh ended share it, however late their own 401 comes.
    pub(crate) async fn replacement(
        &self,
        connection: &Connection,
        refreshes: &Map,
        watch: &Watch,
    ) -> Result<Option<Self>, Failure> {
        let (owner, rejected, key) = (connection.clone(), self.clone(), JsValue::from(&self.0));
        let refresh = async move {
            let fresh = rejected.refresh(&owner).await;
            owner.set_refreshes(Map::new());
            Ok(fresh.ok().map(|token| token.0).into())
        };
        let shared = refreshes.get(&key).present().unwrap_or_else(|| promise(refresh));
        refreshes.set(&key, &shared);
        let fresh = watch.wait(shared).await?;
        Ok(fresh.as_string().map(Self).filter(|fresh| fresh.value() != self.value()))
    }

    async fn refresh(&self, connection: &Connection) -> Result<Self, Failure> {
        // It has a limit of its own: a refresh that hung would hold up every later 401 on this token.
        let watch = Watch::start(Some(TIMEOUT_MS), &JsValue::UNDEFINED)?;
        let _ = watch.wait(connection.invalidate(&self.0)).await;
        match Self::get(connection, &watch).await {
            Err(Failure::NoToken(_)) => {
                pause(SECOND_ASK_MS, &JsValue::UNDEFINED).await;
                Self::get(connection, &watch).await
            }
            outcome => outcome,
        }
    }
}

/// The tokens that an attempt has sent, which a host or a `fetch` may quote back.
#[derive(Default)]
pub(crate) struct Secrets(Vec<Token>);

impl Secrets {
    pub(crate) fn add(&mut self, token: &Token) {
        if token.value().len() >= SHORTEST_SECRET {
            self.0.push(token.clone());
        }
    }

    /// `text` without the tokens. What is not a string is left alone.
    pub(crate) fn hide(&self, text: JsValue) -> JsValue {
        let Some(mut hidden) = text.dyn_ref::<js_sys::JsString>().cloned() else { return text };
        for token in &self.0 {
            hidden = hidden.replace_all(token.value(), "[token]");
        }
        hidden.into()
    }

    /// The name, message and code of what was thrown and of its cause. Its other properties may hold the request.
    pub(crate) fn describe(&self, thrown: &JsValue) -> JsValue {
        let describe = |error: &JsValue| {
            let message = error.text_at("message").unwrap_or_else(|| error.show());
            Record::new()
                .with("name", self.hide(error.text_at("name").into()))
                .with("message", self.hide(message.into()))
                .with("code", self.hide(error.text_at("code").into()))
        };
        describe(thrown).with("cause", thrown.at("cause").present().as_ref().map(describe)).into()
    }

    /// Whether what was thrown, or its cause, quotes a token.
    pub(crate) fn quoted_by(&self, thrown: &JsValue) -> bool {
        [thrown.show(), thrown.at("cause").show()]
            .into_iter()
            .map(JsValue::from)
            .any(|text| self.hide(text.clone()) != text)
    }
}
