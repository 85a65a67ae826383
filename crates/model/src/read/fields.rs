//! Takes the keys of a map one by one, so that what is left is known.

use std::rc::Rc;

use remit_syntax::{Entry, Node};

use crate::{Harness, Opaque, Setting};

pub(super) struct Fields<'a> {
    entries: &'a [Entry],
    map: Option<&'a Node>,
    is_taken: Vec<bool>,
    /// Its own path, with a dot.
    prefix: String,
    harness: Option<Harness>,
}

/// Text, a number or a switch, or a list of those. Anything deeper could hold a key of its own.
fn is_plain(value: &Node) -> bool {
    !value.is_map() && value.items().iter().all(is_plain)
}

impl<'a> Fields<'a> {
    pub(super) fn of(map: Option<&'a Node>) -> Self {
        let entries = map.map(Node::entries).unwrap_or_default();
        Self { entries, map, is_taken: vec![false; entries.len()], prefix: String::new(), harness: None }
    }

    pub(super) fn at(self, path: &str) -> Self {
        Self { prefix: [path, "."].concat(), ..self }
    }

    pub(super) fn only_for(self, harness: Harness) -> Self {
        Self { harness: Some(harness), ..self }
    }

    /// A key's value, unless it is null. The key is not taken.
    pub(super) fn peek(&self, key: &str) -> Option<&'a Node> {
        self.map?.get_set(key)
    }

    fn take_entry(&mut self, key: &str, accepts: &dyn Fn(&Node) -> bool) -> Option<&'a Entry> {
        let at = self.map?.as_map()?.position(key)?;
        let entry = self.entries.get(at).filter(|entry| entry.value.is_null() || accepts(&entry.value))?;
        *self.is_taken.get_mut(at)? = true;
        Some(entry).filter(|entry| !entry.value.is_null())
    }

    /// Takes a key whose value `accepts` understands. Null is taken too, and counts as absent.
    pub(super) fn take_if(&mut self, key: &str, accepts: &dyn Fn(&Node) -> bool) -> Option<&'a Node> {
        self.take_entry(key, accepts).map(|entry| &entry.value)
    }

    pub(super) fn take(&mut self, key: &str) -> Option<&'a Node> {
        self.take_if(key, &|_| true)
    }

    /// Takes a key whose value is a map, for its own keys to be taken in turn.
    pub(super) fn nested(&mut self, key: &str) -> Self {
        let map = self.take_if(key, &Node::is_map);
        let prefix = if map.is_some() { [&self.prefix, key, "."].concat() } else { String::new() };
        Self { prefix, harness: self.harness, ..Self::of(map) }
    }

    /// Takes keys that are known to open nothing.
    pub(super) fn harmless(&mut self, keys: &[&str]) -> Vec<Setting> {
        let mut settings = Vec::new();
        for entry in self.entries.iter().filter(|entry| keys.contains(&&*entry.key)) {
            settings.extend(self.take_entry(&entry.key, &is_plain).map(|entry| self.setting(entry)));
        }
        settings
    }

    fn setting(&self, entry: &Entry) -> Setting {
        let path: Rc<str> =
            if self.prefix.is_empty() { entry.key.clone() } else { [&self.prefix, &*entry.key].concat().into() };
        Setting { path, span: entry.key_span, value: Opaque::of(Some(&entry.value)), harness: self.harness }
    }

    /// Adds every key that has not been taken.
    pub(super) fn leave(self, unread: &mut Vec<Setting>) {
        let left = self.entries.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken);
        unread.extend(left.map(|(entry, _)| self.setting(entry)));
    }

    /// The same, after taking these harmless ones.
    pub(super) fn leave_all_but(mut self, keys: &[&str], unread: &mut Vec<Setting>) {
        for entry in self.entries.iter().filter(|entry| keys.contains(&&*entry.key)) {
            self.take_entry(&entry.key, &is_plain);
        }
        self.leave(unread);
    }
}

/// Whether a lenient switch, such as a trigger's `enabled`, is off.
pub(super) fn is_off(switch: &Node) -> bool {
    switch.as_bool() == Some(false) || switch.as_number() == Some(0.0) || switch.folds_to(&["false", "0", "no", "off"])
}

pub(super) fn is_bool(value: &Node) -> bool {
    value.as_bool().is_some()
}

pub(super) fn slug_of(entry: &Node) -> &str {
    entry.get("slug").and_then(Node::trimmed).unwrap_or_default()
}
