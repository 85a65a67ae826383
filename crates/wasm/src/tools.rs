//! Tool calls. Rules are compiled once, for a ticket that later questions show.

use std::cell::RefCell;

use remit_model::Project;
use remit_policy::{
    Action,
    tools::{AgentTools, Call},
};
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Answer, from_js, to_js},
    handles,
};

const INBOX_BYTES: usize = 1024;

thread_local! {
    /// JavaScript writes a short call here, which spares it two allocations.
    static INBOX: RefCell<[u8; INBOX_BYTES]> = const { RefCell::new([0; INBOX_BYTES]) };
}

/// Nothing, if the ticket has expired.
fn redeem<T>(project: usize, ticket: usize, ask: impl FnOnce(&Project, &AgentTools) -> T) -> Option<T> {
    handles::with(project, |open| Some(ask(open.workspace.project(), open.compiled.get(ticket)?)))
}

/// A place in `['allow', 'ask', 'deny', 'unknown']`, or past its end if the ticket has expired.
fn numbered(action: Option<Action>) -> u8 {
    match action {
        Some(Action::Allow) => 0,
        Some(Action::Ask) => 1,
        Some(Action::Deny) => 2,
        Some(Action::Unknown) => 3,
        None => 4,
    }
}

/// A ticket for an agent's rules. It expires when the project changes, if not before.
#[wasm_bindgen]
pub fn compile(
    project: usize,
    agent: &str,
    #[wasm_bindgen(unchecked_param_type = "ToolOptions")] options: JsValue,
) -> Answer<usize> {
    let options = from_js(options)?;
    Ok(handles::with_mut(project, |open| {
        open.compiled.issue(AgentTools::of(open.workspace.project(), agent, &options))
    }))
}

/// The module's memory, and the inbox's address and length in it.
#[wasm_bindgen(unchecked_return_type = "[{ buffer: ArrayBuffer }, number, number]")]
pub fn inbox() -> JsValue {
    let address = INBOX.with(|inbox| inbox.as_ptr().expose_provenance() as u32);
    js_sys::Array::of3(&wasm_bindgen::memory(), &address.into(), &(INBOX_BYTES as u32).into()).into()
}

/// Decides the call in the inbox: the tool's name up to `split`, and then the input up to `end`.
#[wasm_bindgen(js_name = decideInbox)]
pub fn decide_inbox(project: usize, ticket: usize, split: usize, end: usize) -> u8 {
    INBOX.with_borrow(|inbox| {
        let call = inbox.get(..end).and_then(|bytes| str::from_utf8(bytes).ok()?.split_at_checked(split));
        let decide = |rules: &AgentTools| call.map_or(Action::Unknown, |(tool, input)| rules.decide(tool, input));
        numbered(redeem(project, ticket, |_, rules| decide(rules)))
    })
}

#[wasm_bindgen]
pub fn decide(
    project: usize,
    ticket: usize,
    tool: &str,
    input: &str,
    directory: Option<String>,
    from_script: bool,
) -> u8 {
    let call = Call { tool, input, directory: directory.as_deref(), from_script };
    numbered(redeem(project, ticket, |_, rules| rules.decide_call(&call)))
}

#[wasm_bindgen(unchecked_return_type = "Explanation | null")]
pub fn explain(
    project: usize,
    ticket: usize,
    tool: &str,
    input: &str,
    directory: Option<String>,
    from_script: bool,
) -> Answer {
    let call = Call { tool, input, directory: directory.as_deref(), from_script };
    to_js(&redeem(project, ticket, |project, rules| rules.explain(project, &call)))
}

#[wasm_bindgen(unchecked_return_type = "Toolbox | null")]
pub fn toolbox(project: usize, ticket: usize) -> Answer {
    to_js(&redeem(project, ticket, |project, rules| rules.toolbox(project)))
}
