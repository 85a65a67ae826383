//! Team rules: checking them, and asking who can do something.

use remit_model::{Span, team::Question};
use remit_proof::team::{self, TeamOptions};
use wasm_bindgen::prelude::*;

use crate::{
    caller::{Ceilings, JsWho},
    convert::{Answer, from_js, refusal, to_js, tree},
    handles,
};

#[wasm_bindgen(js_name = checkRules, unchecked_return_type = "TeamCheck")]
pub fn check_rules(
    project: usize,
    #[wasm_bindgen(unchecked_param_type = "Harness | undefined")] harness: JsValue,
    bound: Vec<JsWho>,
) -> Answer {
    let ceilings = Ceilings::read(bound)?;
    let options = TeamOptions { harness: from_js(harness)?, ceiling_of: &|name| ceilings.of(name) };
    handles::read(project, |workspace| to_js(&remit_lint::team::check(workspace, options)))
}

/// `query` is JSON, whose keys have the right types.
#[wasm_bindgen(unchecked_return_type = "Holder[]")]
pub fn who(
    project: usize,
    query: &str,
    #[wasm_bindgen(unchecked_param_type = "Harness | undefined")] harness: JsValue,
    bound: Vec<JsWho>,
) -> Answer {
    let (ceilings, question) = (Ceilings::read(bound)?, Question::read(&tree(query, "The query")?, Span::default()));
    let options = TeamOptions { harness: from_js(harness)?, ceiling_of: &|name| ceilings.of(name) };
    handles::read(project, |workspace| to_js(&team::who(workspace.project(), question, options).map_err(refusal)?))
}
