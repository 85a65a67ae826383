//! The schema as an editor reads it: what may be written at a place, and what that names.

use remit_syntax::yaml::cursor::Step;

pub use crate::checker::shape::Vocabulary;
use crate::{
    Format,
    checker::shape::{Key, Object, Others, Shape},
    load,
    schema::{AGENT_FILE, BEHAVIOR_FIELDS, ROOT, TEAM_RULES},
};

/// What the schema says of one place.
pub struct Meaning {
    /// One line about the key of the last step, if the schema has it. It is empty for a key that is not offered.
    pub doc: Option<&'static str>,
    /// What the value, or each entry of it, names.
    pub names: Option<Vocabulary>,
    /// The shapes that a value there may take.
    shapes: Vec<Shape>,
    format: Format,
}

impl Meaning {
    pub fn in_manifest(route: &[Step], format: Format) -> Self {
        Self::below(&ROOT, route, format)
    }

    pub fn in_agent_file(route: &[Step], format: Format) -> Self {
        Self::below(&AGENT_FILE, route, format)
    }

    pub fn in_team_rules(route: &[Step], format: Format) -> Self {
        Self::below(&TEAM_RULES, route, format)
    }

    fn below(root: &Shape, route: &[Step], format: Format) -> Self {
        let mut top = Self { doc: None, names: None, shapes: Vec::new(), format };
        top.add(root);
        route.iter().fold(top, |meaning, step| meaning.after(*step))
    }

    fn after(&self, step: Step) -> Self {
        let mut next = Self { doc: None, shapes: Vec::new(), ..*self };
        for shape in &self.shapes {
            match (shape, step) {
                (Shape::List(item), Step::Item(_)) => next.add(item),
                (Shape::Dict(dict), Step::Key(_)) => next.add(&dict.value),
                (Shape::Object(object), Step::Key(name)) => match (object.key(name, self.format), object.others) {
                    (Some(key), _) => {
                        next.add(&key.shape);
                        next.doc = Some(key.doc);
                        next.names = key.names.or(next.names.filter(|_| matches!(name, "exclude" | "source")));
                    }
                    (None, Others::Checked(shape)) => next.add(shape),
                    (None, _) => next.names = None,
                },
                _ => {}
            }
        }
        next
    }

    fn add(&mut self, shape: &Shape) {
        match shape {
            Shape::Then(inner, _) | Shape::Custom(inner, _) => self.add(inner),
            Shape::OrMap(other, map) => [other, map].into_iter().for_each(|shape| self.add(shape)),
            _ => self.shapes.push(*shape),
        }
    }

    fn objects(&self) -> impl Iterator<Item = &'static Object> {
        self.shapes.iter().filter_map(|shape| if let Shape::Object(object) = shape { Some(*object) } else { None })
    }

    /// The keys worth writing in the map there, each with a line about it.
    pub fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let has_grants = self.takes_tools() && self.format.is_inline();
        let is_replaced = |key: &Key| has_grants && matches!(key.name, "task" | "skill");
        let offered = self.objects().flat_map(|object| object.offered(self.format));
        offered.filter(|key| !is_replaced(key)).map(|key| (key.name, key.doc)).collect()
    }

    /// Whether the map there has a key of this name, offered or not.
    pub fn has_key(&self, name: &str) -> bool {
        self.objects().any(|object| object.key(name, self.format).is_some())
    }

    /// Whether any tool's name is a key there too.
    pub fn takes_tools(&self) -> bool {
        self.objects().any(|object| matches!(object.others, Others::Checked(_)))
    }

    pub fn takes_list(&self) -> bool {
        self.shapes.iter().any(|shape| matches!(shape, Shape::List(_) | Shape::Choice(["all", "none"], _)))
    }

    /// Whether it is a map whose keys the author names.
    pub fn is_dictionary(&self) -> bool {
        self.shapes.iter().any(|shape| matches!(shape, Shape::Dict(_)))
    }

    /// The fixed words that the value may be.
    pub fn words(&self) -> Vec<&'static str> {
        let words = self.shapes.iter().flat_map(|shape| match shape {
            Shape::Bool => &["true", "false"],
            Shape::Choice(words, _) => *words,
            _ => &[],
        });
        words.copied().collect()
    }
}

/// Whether an imported file may have this top-level key.
pub fn is_importable(key: &str, format: Format) -> bool {
    key == "imports" || load::is_collection(key, format)
}

/// Whether a key is in an agent's file in version 2, and in its entry after that.
pub fn is_behavior_field(key: &str) -> bool {
    BEHAVIOR_FIELDS.iter().any(|field| field.name == key)
}
