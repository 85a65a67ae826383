//! Gets the bearer token, and another after a 401.

use js_sys::Map;
use remit_messages::text::trim;
use wasm_bindgen::prelude::*;

use super::failure::Failure;
use super::headers::can_be_sent;
use super::watch::{TIMEOUT_MS, Watch, pause};
use crate::js::{Loose, parse_or_null};
use crate::state::Connection;
use crate::task::promise;

const SECOND_ASK_MS: f64 = 200.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    fn atob(base64: &str) -> Result<String, JsValue>;
}

/// A token that can go in a header, as `getToken` gave it.
#[derive(Clone)]
pub(crate) struct Token(String);

/// Whose a second token is.
#[derive(PartialEq)]
pub(crate) enum Holder {
    Same,
    Other,
    Unknown,
}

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
            Some(token) if can_be_sent(trim(&token)) => Ok(Self(token)),
            Some(_) => Err(Failure::NoToken("The token has a character that cannot be sent in a header.")),
            None => Err(Failure::NoToken("getToken must give a string or null.")),
        }
    }

    /// Without the line break that a token read from a file ends in.
    pub(crate) fn value(&self) -> &str {
        trim(&self.0)
    }

    /// Whether both tokens are one person's, as far as they show it. A sign-in token is a JWT, which names its
    /// holder. Kortix's own keys name nobody, and cannot be told from another person's.
    pub(crate) fn shares_holder(&self, other: &Self) -> Holder {
        let is_key = |token: &Self| token.value().starts_with("kortix_");
        match (self.subject(), other.subject()) {
            (Some(first), Some(second)) if first == second => Holder::Same,
            (Some(_), Some(_)) => Holder::Other,
            (None, None) if !is_key(self) && !is_key(other) => Holder::Same,
            _ => Holder::Unknown,
        }
    }

    fn subject(&self) -> Option<String> {
        let base64 = self.value().split('.').nth(1)?.chars().map(|digit| match digit {
            '-' => '+',
            '_' => '/',
            digit => digit,
        });
        parse_or_null(&atob(&base64.collect::<String>()).ok()?).text_at("sub")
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
