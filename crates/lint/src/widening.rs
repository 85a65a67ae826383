//! Reviews each fix, so that one which widens access says so.

use remit_manifest::{Change, Finding};
use remit_model::{Span, Workspace};
use remit_proof::{
    review::{self, Direction, change::What, words::describe},
    tools::{CauseId, Difference},
};

/// Each review reads the manifest's bytes again and sets an agent's rules against each other, so a large project has
/// only its first few fixes reviewed.
const MOST_WORK: usize = 512 << 10;
const MOST_FIXES: usize = 64;

/// Adds to the title of each fix after which some agent is shown to have more.
pub fn mark_widening_fixes(workspace: &Workspace, findings: &mut [Finding]) {
    let documents = workspace.documents();
    let manifest = documents.manifest().files.iter().filter_map(|id| documents.files().by_id(*id)?.text());
    let rules = workspace.project().agents().filter_map(|agent| Some(agent.behavior.rules.as_ref().ok()?.size()));
    let cost = 1 + manifest.map(str::len).sum::<usize>() + rules.max().map_or(0, |size| size.saturating_mul(size));
    let most = (MOST_WORK / cost).min(MOST_FIXES);
    let fixes = findings.iter_mut().flat_map(|Finding { fixes, span, .. }| fixes.iter_mut().map(|fix| (fix, *span)));
    for (fix, fault) in fixes.filter(|(fix, _)| !fix.safe).take(most) {
        if widens(workspace, fix, fault) == Some(true) {
            fix.title.push_str(" (widens access)");
        }
    }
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
