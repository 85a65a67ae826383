//! A map under rewriting. Whatever keeps its value keeps its node, and so its text.

use remit_syntax::{Entry, Node};

pub(super) struct Table<'a> {
    written: &'a Node,
    entries: Vec<Entry>,
}

pub(super) fn list_of(names: &[&str]) -> Node {
    Node::list(names.iter().map(|name| Node::string(name)).collect())
}

/// A list of these names, with the item of `written` for each that is there.
pub(super) fn relisted(written: Option<&Node>, names: &[&str]) -> Node {
    let mut items = written.map(Node::items).unwrap_or_default().iter();
    let mut item_for = |name: &str| {
        let at = items.clone().position(|item| item.trimmed() == Some(name))?;
        items.nth(at).cloned()
    };
    Node::list(names.iter().map(|name| item_for(name).unwrap_or_else(|| Node::string(name))).collect())
}

impl<'a> Table<'a> {
    pub(super) fn of(written: &'a Node) -> Self {
        Self { written, entries: written.entries().to_vec() }
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.entries.iter().position(|entry| *entry.key == *key)
    }

    fn entry_mut(&mut self, key: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| *entry.key == *key)
    }

    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.entries.get(self.position(key)?)?.value)
    }

    pub(super) fn set(&mut self, key: &str, value: Node) {
        match self.entry_mut(key) {
            Some(entry) if entry.value.same_value(&value) => {}
            Some(entry) => entry.value = value,
            None => self.entries.push(Entry { key: key.into(), key_span: Default::default(), value }),
        }
    }

    /// Sets a map or a list or, if it is empty, leaves the key out.
    pub(super) fn set_filled(&mut self, key: &str, value: Node) {
        if value.entries().is_empty() && value.items().is_empty() { self.remove(key) } else { self.set(key, value) }
    }

    /// Adds entries ahead of `key`, or last. Keys that it has stay as they are.
    pub(super) fn insert_before(&mut self, key: Option<&str>, mut entries: Vec<Entry>) {
        entries.retain(|entry| self.position(&entry.key).is_none());
        let rest = self.entries.split_off(key.and_then(|key| self.position(key)).unwrap_or(self.entries.len()));
        self.entries.extend(entries);
        self.entries.extend(rest);
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.retain(&mut |entry| *entry.key != *key);
    }

    pub(super) fn retain(&mut self, keeps: &mut dyn FnMut(&Entry) -> bool) {
        self.entries.retain(keeps);
    }

    /// Where both keys have a value, the new one's stays.
    pub(super) fn rename(&mut self, old: &str, new: &str) {
        if self.get(new).is_some_and(|value| !value.is_null()) {
            self.remove(old);
        } else if self.get(old).is_some() {
            self.remove(new);
            self.entry_mut(old).into_iter().for_each(|entry| entry.key = new.into());
        }
    }

    /// Rewrites each value of the map, or each item of the list, under `key`.
    pub(super) fn rewrite_each(&mut self, key: &str, rewrite: &mut dyn FnMut(&str, &Node) -> Node) {
        let Some(old) = self.get(key).filter(|old| old.is_list() || old.is_map()) else { return };
        let new = match old.as_list() {
            Some(items) => Node::list(items.iter().map(|item| rewrite("", item)).collect()),
            None => {
                let rewritten = |entry: &Entry| Entry { value: rewrite(&entry.key, &entry.value), ..entry.clone() };
                Node::map(old.entries().iter().map(rewritten).collect())
            }
        };
        self.set(key, new);
    }

    pub(super) fn finish(self) -> Node {
        let made = Node::map(self.entries.into_iter().collect());
        if made.same_value(self.written) { self.written.clone() } else { made }
    }
}
