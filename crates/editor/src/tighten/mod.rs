//! From the calls that an agent made to short rules that allow them and little else.
//!
//! Invariants: nothing is proposed until, on a copy, the calls still run, the review finds nothing wider, and the advice
//! finds no new risk; no text of a call that shows a secret reaches a rule or a note.

mod patterns;
mod plan;
mod present;
mod trial;
mod usage;

use std::rc::Rc;

use remit_manifest::Edit;
use remit_model::{Action, FileState, Workspace};
use remit_policy::tools::{Call, ToolOptions};
use serde::Serialize;
use tsify::Tsify;

use crate::edits::{Refusal, draft::Draft};
use plan::Plan;
use present::Present;
use trial::Trial;
use usage::Usage;

/// Narrower rules for one agent.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Tightening {
    /// None, if nothing can be narrowed.
    pub edits: Vec<Edit>,
    /// Which calls no rule was made from, and what was left as it is.
    pub notes: Vec<String>,
}

/// `otherwise` is what happens to a new kind of call of a tool that the agent used: `ask` or `deny`.
pub fn tighten(
    workspace: &Workspace,
    name: &str,
    options: &ToolOptions,
    calls: &[Call],
    otherwise: Action,
) -> Result<Tightening, Refusal> {
    Draft::of(workspace.documents())?.agent(name)?;
    let project = workspace.project();
    let present =
        project.agent(name).and_then(|agent| Present::of(project, agent, options)).ok_or_else(|| Refusal {
            code: "unreadable-file",
            message: format!("The tool rules of `{name}` cannot be read. Mend them first."),
        })?;
    let unchanged = |note| Ok(Tightening { edits: Vec::new(), notes: vec![note] });
    let agent = present.agent;
    let mut sharing = project.agents().filter(|other| Rc::ptr_eq(&other.behavior, &agent.behavior));
    if let Some(other) = sharing.find(|other| *other.name != *name && agent.file.state != FileState::Unused) {
        return unchanged(format!(
            "`{name}` shares its file with `{}`, which would lose access too. Give it a file of its own first.",
            &*other.name
        ));
    }
    let mut usage = Usage::of(&present, calls);
    if usage.keys.is_empty() {
        return unchanged(format!("There is no call here that `{name}` may make, so there is nothing to learn from."));
    }
    usage.limit(&present);

    let plan = Plan::new(&present, &usage, otherwise);
    let mut trial = Trial::new(workspace, name, options, usage.kept.iter().map(|(call, _)| *call).collect());
    let mut notes = usage.notes(otherwise);
    let steps = plan.steps();
    let best: Vec<_> = steps.iter().filter_map(|step| step.choices.first()).flatten().collect();
    if !trial.accepts(&plan.as_list().iter().collect::<Vec<_>>()) && !trial.accepts(&best) {
        for step in &steps {
            if !step.choices.iter().any(|choice| trial.accepts(&choice.iter().collect::<Vec<_>>())) {
                notes.push(format!(
                    "{} left as before: narrower rules would stop one of these calls, undo another rule or raise a risk.",
                    step.subject
                ));
            }
        }
    }
    let leftovers = plan.leftovers(trial.result().project(), options);
    if !leftovers.is_empty() && !trial.accepts(&leftovers.iter().collect::<Vec<_>>()) {
        leftovers.iter().for_each(|setting| _ = trial.accepts(&[setting]));
    }
    let edits = trial.result().documents().edits_since(workspace.documents());
    notes.extend(plan.note().filter(|_| !edits.is_empty()));
    Ok(Tightening { edits, notes })
}
