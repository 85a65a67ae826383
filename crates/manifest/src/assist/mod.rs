//! Completion and hover, from the schema that validation walks. They work on text that does not parse.

mod complete;
mod hover;
mod vocabulary;

pub use complete::{Completion, CompletionKind};
pub use hover::Hover;
use remit_syntax::{
    BOM, Node, Span, TextEdit, frontmatter,
    yaml::cursor::{self, Cursor, Step},
};

use crate::{
    Documents, File, names,
    schema::{self, Key, Others, Shape, Vocabulary},
};

/// A cursor in a file that has a schema.
struct Site<'a> {
    file: &'a File,
    text: &'a str,
    cursor: Cursor<'a>,
    /// The project, with what is being typed left out if the file does not parse with it.
    healed: Documents,
}

/// What the schema says of one place.
#[derive(Default)]
struct Meaning {
    /// The shapes that a value there may take.
    shapes: Vec<Shape>,
    /// The key of the last step, if the schema has it.
    key: Option<&'static Key>,
    names: Option<Vocabulary>,
}

impl<'a> Site<'a> {
    /// `offset` is in UTF-16 units.
    fn find(project: &'a Documents, path: &str, offset: usize) -> Option<Self> {
        let file = project.files().get(path)?;
        let text = file.text()?;
        let whole = Span::new(file.id, text.len() - text.trim_start_matches(BOM).len()..text.len());
        let part = if file.is_markdown() {
            let is_agent_file = project.agents().iter().any(|agent| agent.file.as_deref() == Some(path))
                || names::last_segment(names::parent_folder(path)) == "agents";
            // Frontmatter that is not closed yet runs to the end.
            let unclosed = || {
                whole
                    .of(text)
                    .strip_prefix("---")?
                    .split_once('\n')
                    .map(|(_, rest)| whole.with(text.len() - rest.len()..text.len()))
            };
            let block = frontmatter::split(text, whole).map(|(block, _)| block).or_else(unclosed);
            block.filter(|_| is_agent_file && !(project.format().is_inline() && project.manifest().file.is_some()))?
        } else {
            Some(whole).filter(|_| file.is_yaml() && project.manifest().files.contains(&file.id))?
        };
        let cursor = cursor::at(text, part, file.lines().byte(offset))?;
        Some(Self { file, text, healed: heal(project, file, text, cursor.word), cursor })
    }

    fn meaning(&self, route: &[Step]) -> Meaning {
        let mut meaning = Meaning::default();
        meaning.add(if self.file.is_markdown() { &schema::AGENT_FILE } else { &schema::ROOT });
        for step in route {
            let mut next = Meaning { names: meaning.names, ..Meaning::default() };
            for shape in meaning.shapes {
                match (shape, step) {
                    (Shape::List(item), Step::Item(_)) => next.add(item),
                    (Shape::Dict(dict), Step::Key(_)) => next.add(&dict.value),
                    (Shape::Object(object), Step::Key(name)) => {
                        match (object.key(name, self.healed.format()), object.others) {
                            (Some(key), _) => {
                                next.add(&key.shape);
                                (next.key, next.names) = (
                                    Some(key),
                                    key.names.or(next.names.filter(|_| *name == "exclude" || *name == "source")),
                                );
                            }
                            (None, Others::Checked(shape)) => next.add(shape),
                            (None, _) => next.names = None,
                        }
                    }
                    _ => {}
                }
            }
            meaning = next;
        }
        meaning
    }

    /// What is already written at the end of a route.
    fn written(&self, route: &[Step]) -> Option<&Node> {
        route.iter().try_fold(&self.healed.files().by_id(self.file.id)?.tree()?.root, |node, step| match step {
            Step::Key(key) => node.get(key),
            Step::Item(at) => node.items().get(*at),
        })
    }

    fn word(&self) -> &'a str {
        cursor::unquoted(self.cursor.word.of(self.text))
    }

    /// The name of the agent whose entry the cursor is in.
    fn agent(&self) -> Option<&str> {
        match self.cursor.route.as_slice() {
            [Step::Key("agents"), Step::Key(name), ..] => Some(name),
            [agents @ Step::Key("agents"), item, ..] => self.written(&[*agents, *item])?.get("name")?.trimmed(),
            _ => None,
        }
    }
}

impl Meaning {
    fn add(&mut self, shape: &Shape) {
        match shape {
            Shape::Then(inner, _) | Shape::Custom(inner, _) => self.add(inner),
            Shape::OrMap(other, map) => [other, map].into_iter().for_each(|shape| self.add(shape)),
            _ => self.shapes.push(*shape),
        }
    }
}

/// A half-typed word hides everything after it from the parser, and with that the names that are declared there.
fn heal(project: &Documents, file: &File, text: &str, word: Span) -> Documents {
    let parses = |project: &Documents| {
        project.files().by_id(file.id).and_then(File::tree).is_some_and(|tree| tree.error.is_none())
    };
    let (before, after) = text.split_at_checked(word.start()).unwrap_or_default();
    let line_end = word.start() + after.find(['\r', '\n']).unwrap_or(after.len());
    let attempts =
        [(word.start(), ""), (word.start(), "]"), (word.start(), "}"), (before.rfind('\n').map_or(0, |at| at + 1), "")];
    let mut healed = attempts.into_iter().filter(|_| !parses(project)).map(|(start, closing)| {
        let mut healed = project.clone();
        healed.set(&file.path, Some(TextEdit::apply(text, &[TextEdit::new(word.with(start..line_end), closing)])));
        healed
    });
    healed.find(parses).unwrap_or_else(|| project.clone())
}
