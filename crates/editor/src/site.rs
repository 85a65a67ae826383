//! A cursor in a file that has a schema, which may be half typed.

use remit_manifest::{
    Documents, File, Location, names,
    outline::{Meaning, Vocabulary},
};
use remit_syntax::{
    Node, Span, TextEdit, frontmatter,
    yaml::cursor::{self, Cursor, Step},
};

pub(crate) struct Site<'a> {
    project: &'a Documents,
    pub(crate) file: &'a File,
    pub(crate) text: &'a str,
    pub(crate) cursor: Cursor<'a>,
    /// The project, with what is being typed left out if the file does not parse with it.
    pub(crate) healed: Documents,
    /// The edit that left it out.
    healing: Option<TextEdit>,
}

impl<'a> Site<'a> {
    /// `offset` is in UTF-16 units.
    pub(crate) fn find(project: &'a Documents, path: &str, offset: usize) -> Option<Self> {
        let file = project.files().get(path)?;
        let text = file.text()?;
        let whole = Span::whole(file.id, text);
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
            Some(whole).filter(|_| {
                (file.is_yaml() && project.manifest().files.contains(&file.id)) || is_team_rules(project, file)
            })?
        };
        let cursor = cursor::at(text, part, file.lines().byte(offset))?;
        let (healed, healing) = heal(project, file, text, cursor.word).unzip();
        Some(Self { project, file, text, cursor, healed: healed.unwrap_or_else(|| project.clone()), healing })
    }

    pub(crate) fn meaning(&self, route: &[Step]) -> Meaning {
        let read = match self.file.is_markdown() {
            true => Meaning::in_agent_file,
            false if self.is_in_team_rules() => Meaning::in_team_rules,
            false => Meaning::in_manifest,
        };
        let mut meaning = read(route, self.healed.format());
        // Only Kortix knows a connector's tools.
        if let ([rule @ .., Step::Key("tool")], true) = (route, self.is_in_team_rules()) {
            meaning.names = meaning.names.filter(|_| !self.written(rule).is_some_and(|rule| rule.has("connector")));
        }
        meaning
    }

    pub(crate) fn is_in_team_rules(&self) -> bool {
        is_team_rules(self.project, self.file)
    }

    /// What the keys of the map at the cursor name, beyond those that the schema lists.
    pub(crate) fn key_vocabulary(&self) -> Option<Vocabulary> {
        match self.cursor.route.as_slice() {
            [Step::Key("agents"), _, Step::Key("policy_sets")] => Some(Vocabulary::Connectors),
            [.., Step::Key("permission"), Step::Key("task")] => Some(Vocabulary::Agents),
            [.., Step::Key("permission"), Step::Key("skill")] => Some(Vocabulary::Skills),
            route => self.meaning(route).takes_tools().then_some(Vocabulary::Tools),
        }
    }

    /// The key that the cursor's value is written under.
    pub(crate) fn key(&self) -> &'a str {
        if let Some(Step::Key(key)) = self.cursor.route.last() { key } else { "" }
    }

    /// Where a span of the healed project is in the real one.
    pub(crate) fn locate(&self, span: Span) -> Location {
        let is_ahead = |edit: &&TextEdit| edit.span.file == span.file && edit.span.start() < span.start();
        let moved = self.healing.as_ref().filter(is_ahead).map(|edit| {
            let back = |offset: usize| (offset + edit.span.end()).saturating_sub(edit.span.start() + edit.text.len());
            span.with(back(span.start())..back(span.end()))
        });
        self.project.locate(moved.unwrap_or(span))
    }

    /// What is already written at the end of a route.
    pub(crate) fn written(&self, route: &[Step]) -> Option<&Node> {
        route.iter().try_fold(&self.healed.files().by_id(self.file.id)?.tree()?.root, |node, step| match step {
            Step::Key(key) => node.get(key),
            Step::Item(at) => node.items().get(*at),
        })
    }

    pub(crate) fn word(&self) -> &'a str {
        cursor::unquoted(self.cursor.word.of(self.text))
    }

    /// The name of the agent whose entry the cursor is in.
    pub(crate) fn agent(&self) -> Option<&str> {
        match self.cursor.route.as_slice() {
            [Step::Key("agents"), Step::Key(name), ..] => Some(name),
            [agents @ Step::Key("agents"), item, ..] => self.written(&[*agents, *item])?.get("name")?.trimmed(),
            _ => None,
        }
    }
}

fn is_team_rules(project: &Documents, file: &File) -> bool {
    project.team_rules_file().is_some_and(|rules| rules.id == file.id)
}

/// A half-typed word hides everything after it from the parser, and with that the names that are declared there.
fn heal(project: &Documents, file: &File, text: &str, word: Span) -> Option<(Documents, TextEdit)> {
    let parses = |project: &Documents| {
        project.files().by_id(file.id).and_then(File::tree).is_some_and(|tree| tree.error.is_none())
    };
    let (before, after) = text.split_at_checked(word.start()).unwrap_or_default();
    let line_end = word.start() + after.find(['\r', '\n']).unwrap_or(after.len());
    let attempts =
        [(word.start(), ""), (word.start(), "]"), (word.start(), "}"), (before.rfind('\n').map_or(0, |at| at + 1), "")];
    let mut healed = attempts.into_iter().filter(|_| !parses(project)).map(|(start, closing)| {
        let (mut healed, edit) = (project.clone(), TextEdit::new(word.with(start..line_end), closing));
        healed.set(&file.path, Some(TextEdit::apply(text, std::slice::from_ref(&edit))));
        (healed, edit)
    });
    healed.find(|(healed, _)| parses(healed))
}
