//! Two commits side by side, and what merging them gives.

use std::collections::BTreeSet;

use super::repository::{Change, Changes, CommitRef, Content, Repository};

#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub base: CommitRef,
    pub head: CommitRef,
    /// The newest commit that both descend from.
    pub merge_base: CommitRef,
}

impl Comparison {
    /// Whether the head adds no commit.
    pub(crate) fn is_up_to_date(self) -> bool {
        self.merge_base == self.head
    }

    pub(crate) fn can_fast_forward(self) -> bool {
        self.merge_base == self.base
    }
}

impl Repository {
    pub(crate) fn compare(&self, base: CommitRef, head: CommitRef) -> Comparison {
        let shared = self.ancestors(base).intersection(&self.ancestors(head)).max().copied();
        Comparison { base, head, merge_base: shared.unwrap_or_default() }
    }

    /// With `commit` itself.
    fn ancestors(&self, commit: CommitRef) -> BTreeSet<CommitRef> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![commit]);
        while let Some(commit) = pending.pop() {
            if seen.insert(commit) {
                pending.extend(self.parents(commit));
            }
        }
        seen
    }

    /// Each path that the head has changed since the merge base, with what was there and what is.
    pub(super) fn changed(&self, sides: Comparison) -> Vec<(&str, Option<Content>, Option<Content>)> {
        let (before, after) = (self.tree(sides.merge_base), self.tree(sides.head));
        let paths: BTreeSet<&str> = before.keys().chain(after.keys()).copied().collect();
        let both = paths.into_iter().map(|path| (path, before.get(path).copied(), after.get(path).copied()));
        both.filter(|(_, before, after)| before != after).collect()
    }

    /// What merging changes on the base, or the paths that conflict.
    pub(crate) fn merged(&self, sides: Comparison) -> Result<Changes, Vec<String>> {
        let base = self.tree(sides.base);
        let (mut changes, mut conflicts) = (Changes::new(), Vec::new());
        for (path, ancestor, theirs) in self.changed(sides) {
            let ours = base.get(path).copied();
            let change = if ours == ancestor || ours == theirs {
                Some(theirs.map_or(Change::Delete, |content| Change::Write(self.text(content).map(str::to_owned))))
            } else {
                self.merged_lines([ancestor, ours, theirs]).map(|text| Change::Write(Some(text)))
            };
            match change {
                Some(change) => _ = changes.insert(path.to_owned(), change),
                None => conflicts.push(path.to_owned()),
            }
        }
        if conflicts.is_empty() { Ok(changes) } else { Err(conflicts) }
    }

    fn merged_lines(&self, versions: [Option<Content>; 3]) -> Option<String> {
        let [ancestor, ours, theirs] = versions.map(|content| self.text(content?));
        diffy::merge(ancestor?, ours?, theirs?).ok()
    }
}
