//! Finds the slip behind a syntax error, in its author's words, and mends it.
//!
//! A scanner stops some way after the slip, and speaks of tokens. So each nearby line is tested for the slips that
//! people make, and a guess is believed only if mending it lets the parse get further.

use super::{builder, fault::Fault, slips::guesses};
use crate::{Repair, Span, SyntaxError, TextEdit, lines};

/// How many bytes may be parsed again, in all, to test guesses.
const REPARSE_BUDGET: usize = 512 * 1024;
/// How many slips one repair mends.
const MOST_SLIPS: usize = 32;

/// A text under repair, with the first fault left in it.
struct Draft {
    text: String,
    fault: Option<Fault>,
}

pub(super) fn explain(text: &str, part: Span, fault: &Fault) -> SyntaxError {
    if let Some(error) = lone_returns(text, part) {
        return error;
    }
    // The size of a file does not decide whether its one slip is explained.
    let mut budget = REPARSE_BUDGET.max(2 * part.of(text).len());
    let Some((mut error, mut draft)) = mend_one(text, part, fault, &mut budget) else { return fault.describe(text) };
    let mut slips = 1;
    while let Some(fault) = draft.fault.as_ref().filter(|_| slips < MOST_SLIPS) {
        let part = part.with(part.start()..draft.text.len());
        let Some((_, next)) = mend_one(&draft.text, part, fault, &mut budget) else { break };
        (draft, slips) = (next, slips + 1);
    }
    if slips > 1 {
        let edits = changed_lines(lines::slice(text, 0, part.end()), &draft.text, part);
        error.repair = Some(Repair { title: "Mend this and the slips after it", edits });
    }
    error
}

/// Line endings of the classic Mac, which YAML readers in JavaScript take for text.
pub(crate) fn lone_returns(text: &str, part: Span) -> Option<SyntaxError> {
    let written = Some(part.of(text)).filter(|written| !written.trim_end().contains('\n'))?;
    let first = part.start() + written.trim_end().find('\r')?;
    let error = SyntaxError::invalid(
        part.with(first..first + 1),
        "These lines end in CR alone. Save the file with LF or CRLF.",
    );
    Some(error.repaired_by("End the lines with LF", TextEdit::new(part, written.replace('\r', "\n"))))
}

fn mend_one(text: &str, part: Span, fault: &Fault, budget: &mut usize) -> Option<(SyntaxError, Draft)> {
    if !fault.may_be_a_slip() {
        return None;
    }
    let text = lines::slice(text, 0, part.end());
    let line_number = |text: &str, offset: usize| lines::slice(text, 0, offset).matches('\n').count();
    let fault_line = line_number(text, fault.span.start());
    for guess in guesses(text, part, fault) {
        *budget = budget.checked_sub(part.of(text).len())?;
        let edits = &guess.repair.as_ref()?.edits;
        let mended = TextEdit::apply(text, edits);
        let (_, next) = builder::build(&mended, part.with(part.start()..mended.len()));
        // A line can hold two slips, so getting past the edit on the same line is progress too.
        let edit_end = edits.first().map_or(0, |edit| edit.span.start() + edit.text.len());
        let is_further = |next: &Fault| match line_number(&mended, next.span.start()).cmp(&fault_line) {
            std::cmp::Ordering::Equal => {
                // A fault that the edit has only pushed along is the same one.
                let is_another = mended.len() - next.span.start() != text.len() - fault.span.start();
                is_another && guess.span.touches(fault.span.start()) && next.span.start() > edit_end
            }
            order => order.is_gt(),
        };
        if next.as_ref().is_none_or(is_further) {
            return Some((guess, Draft { text: mended, fault: next }));
        }
    }
    None
}

/// The edits from `old` to `new`. Repairs never add or remove a line.
fn changed_lines(old: &str, new: &str, part: Span) -> Vec<TextEdit> {
    let pairs = lines::lines_from(old, part.start()).zip(lines::lines_from(new, part.start()));
    let changed = pairs.filter(|((_, old), (_, new))| old != new);
    changed.map(|((start, old), (_, new))| TextEdit::new(part.with(start..start + old.len()), new)).collect()
}
