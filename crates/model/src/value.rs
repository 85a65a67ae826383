//! The small values that a model is made of.

use std::{collections::BTreeMap, fmt, ops::Deref, rc::Rc};

use remit_syntax::{Node, Span, emit};

use crate::{Harness, Names};

/// A name, and where it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

impl Name {
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// A value, and the text that set it. Without a span it is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sourced<T> {
    pub value: T,
    pub span: Option<Span>,
}

impl<T> Sourced<T> {
    pub const fn by_default(value: T) -> Self {
        Self { value, span: None }
    }

    pub const fn at(value: T, span: Span) -> Self {
        Self { value, span: Some(span) }
    }
}

/// A written value that can be compared and shown, and not looked into. Layout and the order of keys do not count.
#[derive(Clone, Debug, Default)]
pub struct Opaque(pub(crate) Option<Node>);

impl Opaque {
    pub(crate) fn of(node: Option<&Node>) -> Self {
        Self(node.cloned())
    }

    pub fn as_str(&self) -> Option<&str> {
        self.0.as_ref()?.as_str()
    }

    /// A text that two values share exactly when they are equal.
    pub fn canonical(&self) -> String {
        self.0.as_ref().map(canonical).unwrap_or_default()
    }
}

fn canonical(node: &Node) -> String {
    let entries: Vec<String> = node
        .entries()
        .iter()
        .map(|entry| [&emit::double_quoted(&entry.key), ":", &canonical(&entry.value), ","].concat())
        .collect();
    match node.as_list() {
        Some(items) => items.iter().fold(String::from("["), |text, item| text + &canonical(item) + ",") + "]",
        None if node.is_map() => {
            entries
                .iter()
                .map(String::as_str)
                .collect::<Names>()
                .into_iter()
                .fold(String::from("{"), |text, entry| text + entry)
                + "}"
        }
        None => emit::flow(node),
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => a.same_value(b),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

/// A key whose value the model keeps as it is written.
#[derive(Clone, Debug)]
pub struct Setting {
    /// From whatever holds it, such as `workspace.setup`. Distinct within one list.
    pub path: Rc<str>,
    /// Its key.
    pub span: Span,
    pub value: Opaque,
    /// Only this harness reads it.
    pub harness: Option<Harness>,
}

/// Things in written order, which can also be found by name. Of two with one name, the first is found.
#[derive(Clone, Debug)]
pub struct Registry<T> {
    items: Vec<T>,
    positions: BTreeMap<Rc<str>, usize>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: BTreeMap::new() }
    }
}

impl<T> Registry<T> {
    pub fn add(&mut self, name: Rc<str>, item: T) {
        self.positions.entry(name).or_insert(self.items.len());
        self.items.push(item);
    }

    pub fn named(&self, name: &str) -> Option<&T> {
        self.items.get(*self.positions.get(name)?)
    }

    pub fn has(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }
}

impl<T> Deref for Registry<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
