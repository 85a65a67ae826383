//! The tree that every parser yields. Nodes share their contents, so a clone is cheap.

use std::{collections::BTreeMap, rc::Rc};

use crate::Span;

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// The value's own text, without anchor, tag or trailing comment. An omitted value is empty, after its colon.
    pub span: Span,
    pub style: Style,
    /// It carries a YAML anchor, so a change to it may show in other places too.
    pub anchored: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(Rc<str>),
    /// An unquoted TOML date or time, or a YAML 1.1 timestamp, as written.
    Date(Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<Map>),
}

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A scalar under `|` or `>`.
    BlockScalar,
    Block,
    Flow,
    /// The span is the alias. The nodes inside keep the spans of the anchored text.
    Alias,
    /// From TOML or JSONC.
    Foreign,
    /// Made in memory. The span only says where to point.
    Made,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The key as JavaScript would hold it: `007` is `7`, and null is empty.
    pub key: Rc<str>,
    pub key_span: Span,
    pub value: Node,
}

/// Entries in written order, with distinct keys.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Vec<Entry>,
    /// Empty until the map outgrows a linear search.
    index: BTreeMap<Rc<str>, usize>,
}

const LONGEST_LINEAR_SEARCH: usize = 24;

impl Map {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        if self.index.is_empty() {
            self.entries.iter().position(|entry| *entry.key == *key)
        } else {
            self.index.get(key).copied()
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(self.position(key)?)
    }

    /// Adds an entry. If its key is there already, it takes that place, and the old entry is returned.
    pub fn insert(&mut self, entry: Entry) -> Option<Entry> {
        if let Some(old) = self.position(&entry.key).and_then(|at| self.entries.get_mut(at)) {
            return Some(std::mem::replace(old, entry));
        }
        self.entries.push(entry);
        self.extend_index();
        None
    }

    pub fn remove(&mut self, key: &str) -> Option<Entry> {
        let entry = self.entries.remove(self.position(key)?);
        self.index.clear();
        self.extend_index();
        Some(entry)
    }

    fn extend_index(&mut self) {
        if self.entries.len() > LONGEST_LINEAR_SEARCH {
            for (at, entry) in self.entries.iter().enumerate().skip(self.index.len()) {
                self.index.insert(entry.key.clone(), at);
            }
        }
    }
}

impl FromIterator<Entry> for Map {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut map = Self::default();
        for entry in entries {
            map.insert(entry);
        }
        map
    }
}

impl Entry {
    /// An entry made in memory, which points where its value does.
    pub fn made(key: &str, value: Node) -> Self {
        Self { key: key.into(), key_span: value.span, value }
    }
}

impl Node {
    pub fn new(value: Value, span: Span, style: Style) -> Self {
        Self { value, span, style, anchored: false }
    }

    /// A node with no text behind it.
    pub fn made(value: Value) -> Self {
        Self::new(value, Span::default(), Style::Made)
    }

    pub fn bool(value: bool) -> Self {
        Self::made(Value::Bool(value))
    }

    pub fn number(value: f64) -> Self {
        Self::made(Value::Number(value))
    }

    pub fn string(text: &str) -> Self {
        Self::made(Value::String(text.into()))
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::made(Value::List(items.into()))
    }

    pub fn map(map: Map) -> Self {
        Self::made(Value::Map(Rc::new(map)))
    }

    /// A map of one entry.
    pub fn pair(key: &str, value: Self) -> Self {
        let mut map = Map::default();
        map.insert(Entry::made(key, value));
        Self::map(map)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self.value { Some(value) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Value::Number(value) = self.value { Some(value) } else { None }
    }

    /// A finite number with no fractional part, however it is written.
    pub fn as_integer(&self) -> Option<f64> {
        self.as_number().filter(|number| number.fract() == 0.0)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Value::Map(map) = &self.value { Some(map) } else { None }
    }

    pub fn is_list(&self) -> bool {
        self.as_list().is_some()
    }

    pub fn is_map(&self) -> bool {
        self.as_map().is_some()
    }

    /// A string, without the white space that JavaScript's `trim` removes.
    pub fn trimmed(&self) -> Option<&str> {
        self.as_str().map(crate::ecma::trim)
    }

    /// A string that is not empty once trimmed, trimmed.
    pub fn non_blank(&self) -> Option<&str> {
        self.trimmed().filter(|text| !text.is_empty())
    }

    /// Whether it is a string that, trimmed and lower-cased, is one of `words`.
    pub fn folds_to(&self, words: &[&str]) -> bool {
        self.as_str().is_some_and(|text| words.iter().any(|word| crate::ecma::folds_to(text, word)))
    }

    /// A list's items. Any other node has none.
    pub fn items(&self) -> &[Self] {
        self.as_list().unwrap_or_default()
    }

    /// A map's entries. Any other node has none.
    pub fn entries(&self) -> &[Entry] {
        self.as_map().map(Map::entries).unwrap_or_default()
    }

    /// A list's items, or a map's values.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|entry| &entry.value))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.as_map()?.entry(key)
    }

    /// The value of a key that is present, even if it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The value of a key that is present and not null.
    pub fn get_set(&self, key: &str) -> Option<&Self> {
        self.get(key).filter(|value| !value.is_null())
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// The items of the list under `key`, if there is one.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map(Self::items).unwrap_or_default()
    }

    /// The entries of the map under `key`, if there is one.
    pub fn entries_of(&self, key: &str) -> &[Entry] {
        self.get(key).map(Self::entries).unwrap_or_default()
    }

    /// Equality of values: style, place and the order of a map's keys do not count.
    pub fn same_value(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Value::String(a), Value::String(b)) | (Value::Date(a), Value::Date(b)) => a == b,
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.same_value(b))
            }
            (Value::Map(a), Value::Map(b)) => {
                let is_in_b = |entry: &Entry| b.entry(&entry.key).is_some_and(|b| entry.value.same_value(&b.value));
                Rc::ptr_eq(a, b) || (a.entries.len() == b.entries.len() && a.entries.iter().all(is_in_b))
            }
            _ => false,
        }
    }
}
