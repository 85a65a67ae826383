//! What the schema is written in: the shapes of values, and the rows that give each key one.

use remit_syntax::Node;

use super::{Checker, Place};
use crate::Format;

pub(crate) type Check = fn(&mut Checker, &Place);

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Any,
    Bool,
    /// Any string.
    Text,
    /// What a value must be, in words that follow "must be", and the test of it.
    Rule(&'static str, fn(&Node) -> bool),
    Choice(&'static [&'static str], Compare),
    /// An integer, or a string that reads as one. Below the first bound is an error, and above the second a warning.
    Bounded(u32, u32),
    List(&'static Shape),
    Object(&'static Object),
    Dict(&'static Dict),
    /// The second shape for a map, and the first for anything else.
    OrMap(&'static Shape, &'static Shape),
    /// A shape, and a rule that runs if the value is of its type.
    Then(&'static Shape, Check),
    /// A rule, and a shape that only tells editors what to offer.
    Custom(&'static Shape, Check),
    /// Being present is an error. The text says what to do, and the key to rename it to, if any, follows.
    Gone(&'static str, Option<&'static str>),
    /// Being present is a warning.
    Unused,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compare {
    Exact,
    Trimmed,
    /// Trimmed and lower-cased.
    Folded,
}

/// A map with known keys.
pub(crate) struct Object {
    /// What it is, as in "not a key of an agent".
    pub(crate) noun: &'static str,
    pub(crate) keys: &'static [&'static [Key]],
    pub(crate) others: Others,
}

/// What becomes of a key that is not listed.
#[derive(Clone, Copy)]
pub(crate) enum Others {
    Refused,
    /// Refused from version 3 on. Before that it is known to do nothing.
    RefusedFromV3,
    Warned,
    /// Kortix's checker passes over it. Something else may read it, so only a likely slip is reported.
    Ignored,
    Checked(&'static Shape),
}

/// A map whose keys the author names.
pub(crate) struct Dict {
    /// What a name must be, in words that follow "must be", and the test of it.
    pub(crate) name: (&'static str, fn(&str) -> bool),
    pub(crate) value: Shape,
    /// The formats in which the value of a bad name goes unchecked.
    pub(crate) skips_bad_names: Formats,
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    /// Empty for a key that is not offered, such as an alias or an old spelling.
    pub(crate) doc: &'static str,
    pub(crate) formats: Formats,
    /// Null is allowed, and means absent.
    pub(crate) is_nullable: bool,
    pub(crate) is_required: bool,
    /// What its value, or each entry of it, names.
    pub(crate) names: Option<Vocabulary>,
}

/// A set of names that depends on the project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vocabulary {
    Agents,
    Permissions,
    Connectors,
    Secrets,
    Apps,
    Skills,
    Tools,
    Commands,
    Extensions,
    Templates,
    Spaces,
    /// The sets of the connector that the value is written under.
    PolicySets,
    SkillFolders,
    /// Files with one of these endings.
    Files(&'static &'static [&'static str]),
}

#[derive(Clone, Copy)]
pub(crate) struct Formats(u8);

pub(crate) const NO_FORMAT: Formats = Formats(0);
pub(crate) const V1: Formats = Formats(0b0001);
pub(crate) const V2: Formats = Formats(0b0010);
pub(crate) const V3: Formats = Formats(0b0100);
pub(crate) const CURRENT: Formats = Formats(0b1000);
pub(crate) const UP_TO_V2: Formats = Formats(0b0011);
pub(crate) const V2_AND_V3: Formats = Formats(0b0110);
pub(crate) const VERSIONED: Formats = Formats(0b0111);
pub(crate) const FROM_V2: Formats = Formats(0b1110);
pub(crate) const FROM_V3: Formats = Formats(0b1100);
pub(crate) const EVERY_FORMAT: Formats = Formats(0b1111);

impl Formats {
    pub(crate) fn has(self, format: Format) -> bool {
        self.0 & (1 << format as u8) != 0
    }
}

pub(crate) const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc, formats: EVERY_FORMAT, is_nullable: false, is_required: false, names: None }
}

impl Key {
    pub(crate) const fn only(self, formats: Formats) -> Self {
        Self { formats, ..self }
    }

    pub(crate) const fn nullable(self) -> Self {
        Self { is_nullable: true, ..self }
    }

    pub(crate) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub(crate) const fn naming(self, vocabulary: Vocabulary) -> Self {
        Self { names: Some(vocabulary), ..self }
    }
}

impl Object {
    pub(crate) fn all_keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.keys.iter().copied().flatten()
    }

    pub(crate) fn key(&self, name: &str, format: Format) -> Option<&'static Key> {
        self.keys.iter().find_map(|keys| keys.iter().find(|key| key.name == name && key.formats.has(format)))
    }

    /// The keys worth writing in a format.
    pub(crate) fn offered(&self, format: Format) -> impl Iterator<Item = &'static Key> + use<> {
        self.all_keys().filter(move |key| key.formats.has(format) && !key.doc.is_empty())
    }
}

/// A shape that the rule of the map around it checks, if it applies there.
pub(crate) const fn described(shape: &'static Shape) -> Shape {
    Shape::Custom(shape, |_, _| {})
}
