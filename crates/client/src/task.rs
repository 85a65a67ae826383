//! Work that runs behind a promise, and that several calls may share.

use std::pin::Pin;

use js_sys::Map;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;

use crate::fault::{Fault, Outcome};
use crate::js::{Loose, settle};

/// Starts `work`. It is boxed so that the module holds one copy of the code that drives it.
pub(crate) fn promise(work: impl Future<Output = Outcome> + 'static) -> JsValue {
    fn drive(work: Pin<Box<dyn Future<Output = Outcome>>>) -> JsValue {
        future_to_promise(async { Ok(work.await?) }).into()
    }
    drive(Box::pin(work))
}

/// Awaits what [`promise`] gave.
pub(crate) async fn result(promise: JsValue) -> Outcome {
    settle(promise).await.map_err(Fault::from_rejection)
}

/// The promise of `work`, which is started only if `running` has no work under `key` yet.
pub(crate) fn share(running: Map, key: &str, work: impl Future<Output = Outcome> + 'static) -> JsValue {
    let key = JsValue::from(key);
    running.get(&key).present().unwrap_or_else(|| {
        let (entries, own_key) = (running.clone(), key.clone());
        let shared = promise(async move {
            let outcome = work.await;
            entries.delete(&own_key);
            outcome
        });
        running.set(&key, &shared);
        shared
    })
}
