//! One slip gives one finding. What Kortix itself reports stays, each at its own path.

use crate::{Finding, Severity, codes::IGNORED_KEY, schema::INVALID_VERSION};

/// Each is set against every finding.
const MOST_SLIPS: usize = 32;

/// Drops the advice that only follows from a wrong version or a misspelt key.
pub fn drop_follow_ons(findings: &mut Vec<Finding>) {
    if findings.iter().any(|finding| finding.code == INVALID_VERSION) {
        findings.retain(|finding| finding.code != IGNORED_KEY);
    }
    for _ in 0..MOST_SLIPS {
        let Some((at, meant)) = findings.iter_mut().enumerate().find_map(|(at, slip)| Some((at, slip.meant.take()?)))
        else {
            return;
        };
        let mut slip = findings.remove(at);
        findings.retain_mut(|absence| {
            if absence.path != meant {
                return true;
            }
            // Adding the key would leave the slip, and all that is written below it, unread.
            absence.fixes.clear();
            let is_same_fault = slip.severity.is_advice() && absence.severity == Severity::Error;
            if is_same_fault {
                (slip.code, slip.severity, slip.path) = (absence.code, absence.severity, meant.clone());
            }
            !is_same_fault && !absence.severity.is_advice()
        });
        findings.insert(at.min(findings.len()), slip);
    }
}
