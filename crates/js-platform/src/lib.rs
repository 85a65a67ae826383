//! Regular expressions and time zones, from the JavaScript engine.

use std::{cell::RefCell, rc::Rc};

use js_sys::{Object, Reflect};
use remit_manifest::Platform;
use wasm_bindgen::prelude::*;

// js-sys declares these constructors without `catch`.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = RegExp)]
    type Pattern;
    #[wasm_bindgen(constructor, catch, js_class = RegExp)]
    fn new(body: &str, flags: &str) -> Result<Pattern, JsValue>;
    #[wasm_bindgen(method, catch, js_class = RegExp)]
    fn test(this: &Pattern, text: &str) -> Result<bool, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Intl, js_name = DateTimeFormat)]
    fn date_time_format(locale: &str, options: &Object) -> Result<JsValue, JsValue>;
}

/// Bounds the memory that typing zone names can take.
const REMEMBERED_ZONES: usize = 1024;

#[derive(Default)]
struct Engine {
    /// Making a formatter takes longer than validating a whole manifest.
    zones: RefCell<Vec<(String, bool)>>,
}

/// The platform that all of a module's projects share.
pub fn engine() -> Rc<dyn Platform> {
    thread_local! {
        static ENGINE: Rc<Engine> = Rc::default();
    }
    ENGINE.with(Rc::clone)
}

impl Platform for Engine {
    fn regex_compiles(&self, body: &str, flags: &str) -> bool {
        Pattern::new(body, flags).is_ok()
    }

    fn regex_finds(&self, body: &str, flags: &str, text: &str) -> Option<bool> {
        Pattern::new(body, flags).ok()?.test(text).ok()
    }

    fn is_time_zone(&self, name: &str) -> bool {
        // The first use of `Intl` loads its data, and most projects name no other zone.
        if name == "UTC" {
            return true;
        }
        let mut zones = self.zones.borrow_mut();
        if let Some((_, is_known)) = zones.iter().find(|(zone, _)| zone == name) {
            return *is_known;
        }
        let options = Object::new();
        let is_known = Reflect::set(&options, &"timeZone".into(), &name.into())
            .and_then(|_| date_time_format("en-US", &options))
            .is_ok();
        if zones.len() == REMEMBERED_ZONES {
            zones.clear();
        }
        zones.push((name.into(), is_known));
        is_known
    }
}
