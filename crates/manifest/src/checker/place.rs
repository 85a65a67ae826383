//! A value, and the way to it. The issue path is only spelt out when there is something to report.

use std::fmt::Write;

use remit_syntax::{Node, Span, Style, TextEdit};

use crate::{Fixer, Part, names};

const NAMED_SECTIONS: [&str; 7] = ["agents", "apps", "skills", "tools", "commands", "extensions", "spaces"];
const LISTED_SECTIONS: [&str; 3] = ["triggers", "connectors", "agents"];

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    /// Null, for a key that is absent.
    pub(crate) node: &'a Node,
    /// The map or list that it is written in.
    holder: &'a Node,
    /// The key that it is written under. For a list item or an absent key, the nearest thing to one.
    head: Span,
    /// Where a finding points, if not at the value.
    pointer: Option<Span>,
    is_key: bool,
    step: Step<'a>,
    parent: Option<&'a Place<'a>>,
    absent: &'a Node,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    /// The file whose fields these are, or nothing for the manifest.
    Root(&'a str),
    Key(&'a str),
    Index(usize),
}

/// The first line of a collection says where it is, without underlining all of it.
fn opening(node: &Node) -> Span {
    match node.entries().first().filter(|_| node.style != Style::Alias) {
        Some(first) if first.value.is_map() || first.value.is_list() || first.value.span < first.key_span => {
            first.key_span
        }
        Some(first) => first.key_span.with(first.key_span.start()..first.value.span.end()),
        None => node.span,
    }
}

impl<'a> Place<'a> {
    /// `absent` is a null node to stand for absent keys, since a node cannot be a constant.
    pub(crate) fn root(node: &'a Node, file: &'a str, absent: &'a Node) -> Self {
        let head = node.entries().first().map_or(node.span, |first| first.key_span);
        Self { node, holder: node, head, pointer: None, is_key: false, step: Step::Root(file), parent: None, absent }
    }

    fn child(&'a self, node: &'a Node, head: Span, step: Step<'a>) -> Self {
        Self {
            node,
            holder: self.node,
            head,
            pointer: None,
            is_key: false,
            step,
            parent: Some(self),
            absent: self.absent,
        }
    }

    /// A key that is present.
    pub(crate) fn get(&'a self, key: &str) -> Option<Self> {
        self.node.entry(key).map(|entry| self.child(&entry.value, entry.key_span, Step::Key(&entry.key)))
    }

    /// A key, present or not.
    pub(crate) fn key(&'a self, key: &'a str) -> Self {
        self.get(key).unwrap_or_else(|| self.child(self.absent, self.head, Step::Key(key)))
    }

    pub(crate) fn entries(&'a self) -> impl Iterator<Item = Self> {
        self.node.entries().iter().map(|entry| self.child(&entry.value, entry.key_span, Step::Key(&entry.key)))
    }

    pub(crate) fn items(&'a self) -> impl Iterator<Item = Self> {
        self.node.items().iter().enumerate().map(|(at, item)| self.child(item, opening(item), Step::Index(at)))
    }

    pub(crate) fn parent(&self) -> Option<&'a Place<'a>> {
        self.parent
    }

    pub(crate) fn holder(&self) -> &'a Node {
        self.holder
    }

    /// The key that it is under. A list item has its list's.
    pub(crate) fn name(&self) -> &'a str {
        match self.step {
            Step::Key(key) => key,
            Step::Index(_) => self.parent.map_or("", Self::name),
            Step::Root(_) => "",
        }
    }

    pub(crate) fn is_item(&self) -> bool {
        matches!(self.step, Step::Index(_))
    }

    /// The same place, for a finding about its key.
    pub(crate) fn on_key(self) -> Self {
        Self { is_key: true, ..self.pointing_at(self.head) }
    }

    pub(crate) fn pointing_at(self, span: Span) -> Self {
        Self { pointer: Some(span), ..self }
    }

    /// The same text, under the issue path of another place.
    pub(crate) fn reported_as(self, other: &Place<'a>) -> Self {
        Self { step: other.step, parent: other.parent, ..self }
    }

    /// The same text, under another key's issue path.
    pub(crate) fn named(self, key: &'a str) -> Self {
        Self { step: Step::Key(key), ..self }
    }

    /// The same text, as an item of `list`.
    pub(crate) fn numbered(self, at: usize, list: &'a Place<'a>) -> Self {
        Self { step: Step::Index(at), parent: Some(list), ..self }
    }

    /// The same place, with a rewritten value.
    pub(crate) fn holding(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub(crate) fn span(&self) -> Span {
        let is_spread_out = self.node.span.is_empty()
            || self.node.style == Style::BlockScalar
            || self.node.is_map()
            || self.node.is_list();
        self.pointer.unwrap_or(if is_spread_out && self.node.style != Style::Alias {
            self.head
        } else {
            self.node.span
        })
    }

    pub(crate) fn path(&self) -> String {
        let mut path = self.parent.map(Self::path).unwrap_or_default();
        match (self.step, self.parent.map(|parent| parent.step)) {
            (Step::Root(file), _) => path.push_str(file),
            (Step::Index(at), _) => _ = write!(path, "[{at}]"),
            (Step::Key(key), Some(Step::Root(""))) => path.push_str(key),
            (Step::Key(key), Some(Step::Root(_))) => path.extend(["#", key]),
            (Step::Key(key), _) => path.extend([".", key]),
        }
        path
    }

    pub(crate) fn part(&self) -> Part {
        let mut steps: Vec<Step> =
            std::iter::successors(Some(self), |place| place.parent).map(|place| place.step).collect();
        steps.reverse();
        let among = |sections: &[&'static str], key| sections.iter().copied().find(|section| *section == key);
        let (key, below) = match steps.as_slice() {
            [Step::Root(""), Step::Key(key), below @ ..] => (*key, below),
            [Step::Root(""), ..] => return Part::section(""),
            [Step::Root(file), Step::Key("rules"), Step::Key(name), ..] if names::is_yaml_path(file) => {
                return Part::TeamRule((*name).into());
            }
            _ => return Part::Frontmatter,
        };
        let entry = match *below {
            [Step::Key("templates"), Step::Index(at), ..] if key == "sandbox" => {
                Some(Part::Listed { section: "templates", at })
            }
            [Step::Key(name), ..] => {
                among(&NAMED_SECTIONS, key).map(|section| Part::Named { section, name: name.into() })
            }
            [Step::Index(at), ..] => among(&LISTED_SECTIONS, key).map(|section| Part::Listed { section, at }),
            _ => None,
        };
        entry.unwrap_or_else(|| Part::section(key))
    }

    /// How many keys and positions lead to it.
    pub(crate) fn depth(&self) -> usize {
        std::iter::successors(self.parent, |place| place.parent).count()
    }

    /// Removes the entry.
    pub(crate) fn removal(&self, fixer: Fixer) -> Option<TextEdit> {
        fixer.remove(self.holder, self.name())
    }

    /// Writes `name` in place of its key, or of its value.
    pub(crate) fn rewording(&self, fixer: Fixer, name: &str) -> Option<TextEdit> {
        if !self.is_key {
            return fixer.replace_text(self.node, name);
        }
        let entries = self.holder.entries();
        let own = self.holder.entry(self.name()).filter(|entry| entry.key_span == self.head);
        let own =
            own.or_else(|| entries.get(entries.binary_search_by_key(&self.head, |entry| entry.key_span).ok()?))?;
        fixer.rename(self.holder, &own.key, name)
    }
}
