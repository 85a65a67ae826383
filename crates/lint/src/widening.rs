//! Reviews each fix, so that one which widens access says so.

use std::cell::RefCell;

use remit_manifest::{Change, Finding};
use remit_model::{Agent, FileState, Span, Workspace};
use remit_proof::{
    review::{self, Direction, change::What, words::describe},
    tools::{CauseId, Difference},
};
use remit_syntax::TextEdit;

/// Each review reads the manifest's bytes again and sets an agent's rules against each other, so a large project has
/// only its first few fixes reviewed.
const MOST_WORK: usize = 256 << 10;
const MOST_FIXES: usize = 64;

/// Adds to the title of each fix after which some agent is shown to have more.
pub fn mark_widening_fixes(workspace: &Workspace, findings: &mut [Finding]) {
    let (documents, project) = (workspace.documents(), workspace.project());
    let manifest: usize = documents.manifest_files().filter_map(|file| file.text()).map(str::len).sum();
    let rules = project.agents().filter_map(|agent| Some(agent.behavior.rules.as_ref().ok()?.size())).max();
    let compared = rules.map_or(0, |size| size.saturating_mul(size)).saturating_add(project.shared_rules());
    let cost = compared.saturating_add(1 + manifest);
    let most = (MOST_WORK / cost).min(MOST_FIXES);
    let fixes = findings.iter_mut().flat_map(|Finding { fixes, span, .. }| fixes.iter_mut().map(|fix| (fix, *span)));
    for (fix, fault) in fixes.filter(|(fix, _)| !fix.safe).take(most) {
        if is_known_to_widen(workspace, fix, fault) {
            fix.title.push_str(" (widens access)");
        }
    }
}

/// The fixes in one agent's file that have been reviewed, and whether each widens.
#[derive(Default)]
struct Reviewed(RefCell<Vec<(Vec<TextEdit>, bool)>>);

fn is_known_to_widen(workspace: &Workspace, fix: &Change, fault: Span) -> bool {
    let review = || widens(workspace, fix, fault) == Some(true);
    let file = workspace.documents().files().by_id(fault.file).map(|file| &file.path);
    let is_own = |agent: &&Agent| agent.file.path.as_ref() == file && agent.file.state != FileState::Unused;
    let Some(agent) = workspace.project().agents().find(is_own) else { return review() };
    let reviewed = agent.memo.slot::<Reviewed>();
    let known = reviewed.0.borrow().iter().find(|(edits, _)| *edits == fix.edits).map(|(_, widens)| *widens);
    known.unwrap_or_else(|| {
        let widens = review();
        reviewed.0.borrow_mut().push((fix.edits.clone(), widens));
        widens
    })
}

fn widens(workspace: &Workspace, fix: &Change, fault: Span) -> Option<bool> {
    let mut fixed = workspace.clone();
    *fixed.documents_mut() = workspace.documents().after(fix)?;
    // Respelling a rule frees what the slip matched, such as a tool named `bsah`, which nobody has.
    let is_respelling = fix.edits.iter().any(|edit| !edit.text.is_empty());
    let is_slip = |change: &&review::change::Change| match &change.what {
        What::Calls(Difference::Moved(moved)) => {
            moved.is_remote
                || (is_respelling
                    && matches!(moved.cause, CauseId::Gone(rule) if rule.file == fault.file && rule.touches(fault.start())))
        }
        _ => false,
    };
    let changes = review::model_changes([workspace, &fixed]);
    Some(changes.iter().filter(|change| !is_slip(change)).any(|change| describe(change).direction == Direction::Wider))
}
