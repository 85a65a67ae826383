//! The reports that span agents: a change's review, and indirect reach.

use remit_policy::authority;
use remit_proof::review::{self, ReviewOptions};
use wasm_bindgen::prelude::*;

use crate::{
    caller::{Ceilings, JsWho, Who},
    convert::{Answer, from_js, refusal, to_js},
    handles,
};

#[wasm_bindgen(js_name = reviewNeeds, unchecked_return_type = "string[]")]
pub fn review_needs(project: usize) -> Answer {
    handles::read(project, |workspace| to_js(&review::needs(workspace.documents())))
}

#[wasm_bindgen(unchecked_return_type = "Review")]
pub fn review(
    base: usize,
    head: usize,
    #[wasm_bindgen(unchecked_param_type = "Harness | undefined")] harness: JsValue,
    actor: Option<JsWho>,
) -> Answer {
    let (harness, actor) = (from_js(harness)?, actor.map(Who::read).transpose()?);
    let review = handles::read(base, |base| {
        handles::read(head, |head| match &actor {
            Some(who) => who.as_caller(base.project(), &|caller| {
                Ok(review::review(base, head, &ReviewOptions { harness, actor: Some(caller) }))
            }),
            None => Ok(review::review(base, head, &ReviewOptions { harness, actor: None })),
        })
    });
    to_js(&review.map_err(refusal)?)
}

/// `bound` has the agents whose ceiling is not the default.
#[wasm_bindgen(unchecked_return_type = "Reach")]
pub fn reach(
    project: usize,
    #[wasm_bindgen(unchecked_param_type = "Harness")] harness: JsValue,
    bound: Vec<JsWho>,
) -> Answer {
    let harness = from_js(harness)?;
    let ceilings = Ceilings::read(bound)?;
    let ceiling_of = |name: &str| ceilings.of(name);
    handles::read(project, |workspace| to_js(&authority::reach(workspace.project(), harness, &ceiling_of)))
}
