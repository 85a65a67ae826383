//! Message ids: `msg_`, a clock of 12 hex digits and 14 random characters. A transcript is ordered by them.

use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::js::Loose;
use crate::options::Options;

const TICKS_PER_MS: u64 = 4096;
const CLOCK_MASK: u64 = (1 << 48) - 1;
/// Ids are dated back, so that one from a fast clock still sorts before its answer.
const BACKDATE_MS: i64 = 120_000;
/// A host gives a new id to a message whose clock is further ahead than this.
const MAX_LEAD: u64 = 3_600_000 * TICKS_PER_MS;
const ALPHABET: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(values: &mut [u32]) -> Result<(), JsValue>;
}

#[wasm_bindgen(js_name = mintWireMessageId)]
pub fn mint_with(options: &JsValue) -> Outcome<String> {
    let options = Options::take(options, &["nowMs", "after"])?;
    let now_ms = options.at("nowMs").present().map_or(Some(js_sys::Date::now()), |now| now.as_f64());
    let now_ms =
        now_ms.filter(|now| now.is_finite()).ok_or_else(|| Fault::invalid("nowMs must be a finite number."))?;
    let after = options.at("after").present().map_or(Some(Vec::new()), |after| after.items());
    let after = after.ok_or_else(|| Fault::invalid("after must be an array of message ids."))?;
    mint(now_ms, &after.iter().filter_map(JsValue::as_string).collect::<Vec<_>>())
}

pub(super) fn mint(now_ms: f64, after: &[String]) -> Outcome<String> {
    let mut random = [0; 14];
    fill_randomly(&mut random).map_err(|_| Fault::invalid("Message ids need the global crypto.getRandomValues."))?;
    let mut id = format!("msg_{:012x}", clock(now_ms as i64, after));
    id.extend(
        random.iter().filter_map(|value| ALPHABET.get(*value as usize % ALPHABET.len()).copied().map(char::from)),
    );
    Ok(id)
}

/// The clock for `now_ms`, moved past the furthest of the ids that are up to an hour ahead of it.
fn clock(now_ms: i64, after: &[String]) -> u64 {
    let now = now_ms.wrapping_sub(BACKDATE_MS).cast_unsigned().wrapping_mul(TICKS_PER_MS);
    let leads = after.iter().filter_map(|id| clock_of(id)).map(|clock| clock.wrapping_sub(now) & CLOCK_MASK);
    let lead = leads.filter(|lead| *lead <= MAX_LEAD).max();
    now.wrapping_add(lead.map_or(0, |lead| lead + 1)) & CLOCK_MASK
}

fn clock_of(id: &str) -> Option<u64> {
    let digits = id.strip_prefix("msg_")?.get(..12)?;
    digits.chars().try_fold(0, |clock, digit| Some(clock << 4 | u64::from(digit.to_digit(16)?)))
}
