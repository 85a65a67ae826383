//! Ends a wait when time runs out or the caller aborts, even if what is awaited never settles.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal, DomException};

use super::failure::Failure;
use crate::fault::{Fault, Outcome};
use crate::js::{Loose, array, settle};

/// For one attempt: from before `getToken` until the last byte of the reply.
pub(super) const TIMEOUT_MS: f64 = 30_000.0;

#[wasm_bindgen]
extern "C" {
    // Not the bindings of web-sys, which need a window and expect a number; Node's timers are objects.
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, ms: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
}

/// Watches the clock and the caller's signal until it is dropped.
pub(crate) struct Watch {
    controller: AbortController,
    callers_signal: JsValue,
    /// Resolves with `controller`, a value that no awaited work can give, once `interrupt` is called.
    interrupted: JsValue,
    interrupt: JsValue,
    timer: JsValue,
}

impl Watch {
    pub(crate) fn start(limit_ms: Option<f64>, callers_signal: &JsValue) -> Result<Self, Failure> {
        let controller = AbortController::new().map_err(Failure::Broken)?;
        let mut interrupt = JsValue::UNDEFINED;
        let interrupted = Promise::new(&mut |resolve: Function, _| {
            interrupt = resolve.bind1(&JsValue::UNDEFINED, controller.as_ref()).into();
        });
        if callers_signal.is_truthy() {
            let refuse = |_| Failure::Invalid(Fault::invalid("The signal must be an AbortSignal."));
            callers_signal.invoke("addEventListener", &[&"abort".into(), &interrupt]).map_err(refuse)?;
        }
        let timer = limit_ms.map(|ms| set_timeout(&interrupt, ms)).unwrap_or_default();
        let watch = Self {
            controller,
            callers_signal: callers_signal.clone(),
            interrupted: interrupted.into(),
            interrupt,
            timer,
        };
        if watch.caller_aborted() { Err(watch.give_up()) } else { Ok(watch) }
    }

    /// For `fetch`: aborts when a wait is ended.
    pub(crate) fn signal(&self) -> AbortSignal {
        self.controller.signal()
    }

    /// Awaits `work`. Its rejection is [`Failure::Broken`].
    pub(crate) async fn wait(&self, work: JsValue) -> Result<JsValue, Failure> {
        let first = settle(Promise::race(&array([self.interrupted.clone(), work])).into()).await;
        let interrupted = first.as_ref().is_ok_and(|value| value == AsRef::<JsValue>::as_ref(&self.controller));
        if interrupted || self.caller_aborted() { Err(self.give_up()) } else { first.map_err(Failure::Broken) }
    }

    fn caller_aborted(&self) -> bool {
        self.callers_signal.at("aborted").is_truthy()
    }

    fn give_up(&self) -> Failure {
        if self.caller_aborted() {
            let reason = self.callers_signal.at("reason");
            self.controller.abort_with_reason(&reason);
            return Failure::Aborted(reason);
        }
        let reason = DomException::new_with_message_and_name("The request timed out.", "TimeoutError");
        let reason = reason.map(JsValue::from).unwrap_or_default();
        self.controller.abort_with_reason(&reason);
        Failure::Timeout(reason)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        clear_timeout(&self.timer);
        if self.callers_signal.is_truthy() {
            let _ = self.callers_signal.invoke("removeEventListener", &[&"abort".into(), &self.interrupt]);
        }
    }
}

/// Waits for `ms`, or until the caller aborts. Whatever follows the pause notices the abort.
pub(crate) async fn pause(ms: f64, callers_signal: &JsValue) {
    if let Ok(watch) = Watch::start(Some(ms), callers_signal) {
        let _ = settle(watch.interrupted.clone()).await;
    }
}

/// Awaits work of this module's own that other calls may share. An abort ends this wait, and not the work.
pub(crate) async fn shared_result(join: impl FnOnce() -> JsValue, callers_signal: &JsValue) -> Outcome {
    let outcome = match Watch::start(None, callers_signal) {
        Ok(watch) => watch.wait(join()).await,
        Err(failure) => Err(failure),
    };
    outcome.map_err(|failure| match failure {
        Failure::Broken(rejection) => Fault::from_rejection(rejection),
        failure => failure.fault(),
    })
}
