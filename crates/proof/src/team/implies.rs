//! Whether one rule demands all that another does.

use remit_model::{
    Name,
    team::{Demand, Question},
};
use remit_policy::{authority::connector::pattern::glob_matches, pattern::Pattern};

use super::own::BUDGET;
use crate::search::{Budget, Query};

fn includes(many: &[Name], few: &[Name]) -> bool {
    few.iter().all(|name| many.iter().any(|other| other.text == name.text))
}

/// Whether the patterns of `many` match every text that those of `few` do. No patterns stand for every call.
fn covers(many: &[Name], few: &[Name]) -> bool {
    // A path that does not start from the workspace is rewritten before it is matched.
    let is_as_written = |name: &&Name| !name.starts_with(['/', '~']) && !name.starts_with("./");
    let forbidden: Vec<Pattern> = many.iter().filter(is_as_written).map(|name| Pattern::of(name)).collect();
    let budget = &mut Budget(BUDGET);
    let mut is_covered = |name: &Name| {
        let pattern = Pattern::of(name);
        let query = Query { required: vec![&pattern], forbidden: forbidden.iter().collect(), shape: None };
        many.iter().any(|other| other.text == name.text) || (is_as_written(&name) && query.find(budget) == Ok(None))
    };
    many.is_empty() || (!few.is_empty() && few.iter().all(&mut is_covered))
}

/// True only if `old` holds in every project in which `new` does.
pub fn implies(new: &Demand, old: &Demand) -> bool {
    let Demand { question, bound, agents, except, is_indirect } = new;
    let asks_as_much = match (&**question, &*old.question) {
        (Question::Tool { tool, inputs }, Question::Tool { tool: old_tool, inputs: old_inputs }) => {
            tool.text == old_tool.text && covers(inputs, old_inputs)
        }
        (Question::Connector { slug, tool }, Question::Connector { slug: old_slug, tool: old_tool }) => {
            let [glob, old_glob] = [tool, old_tool].map(|tool| tool.as_deref().unwrap_or("*").to_ascii_lowercase());
            slug.text == old_slug.text && glob_matches(&glob, &old_glob)
        }
        (Question::Holds(holding, names), Question::Holds(old_holding, old_names)) => {
            holding == old_holding && includes(names, old_names)
        }
        _ => false,
    };
    let binds_as_many = match &old.agents {
        Some(listed) => listed.iter().all(|name| !old.binds(name) || new.binds(name)),
        None => agents.is_none() && includes(&old.except, except),
    };
    let is_as_strict =
        bound.is_upper() == old.bound.is_upper() && bound.offending().len() >= old.bound.offending().len();
    asks_as_much && binds_as_many && is_as_strict && (*is_indirect || !old.is_indirect)
}
