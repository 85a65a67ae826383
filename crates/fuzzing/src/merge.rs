//! The line merge that the client and the host share: one that is clean loses no new line, and invents none.

use crate::parts;

/// The input is an ancestor and its two descendants, with `===` between them.
pub fn merge(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    let [ancestor, ours, theirs] = parts(text, "===");
    for [left, right] in [[ancestor, theirs], [theirs, ancestor], [theirs, theirs]] {
        assert_eq!(diffy::merge(ancestor, left, right).as_deref(), Ok(theirs), "there is only one change");
    }
    let Ok(merged) = diffy::merge(ancestor, ours, theirs) else { return };
    let has = |text: &str, line: &str| text.split_inclusive('\n').any(|other| other == line);
    for line in [ours, theirs].iter().flat_map(|side| side.split_inclusive('\n')) {
        assert!(has(&merged, line) || has(ancestor, line), "{merged:?} lacks {line:?}");
    }
    for line in merged.split_inclusive('\n') {
        assert!(has(ours, line) || has(theirs, line), "neither side has {line:?}");
    }
}
