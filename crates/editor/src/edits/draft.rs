//! A copy of a project under edit, which checks each step by parsing its result.

use remit_manifest::{
    AgentEntry, Behavior, Documents, Finding, Format, ManifestState, names, names_something_undeclared, outline,
    suggest::Names,
};
use remit_syntax::{BOM, FileId, MAX_FILE_BYTES, Map, Node, Span, Style, TextEdit, edit::Editor, frontmatter};

use super::{
    assign,
    refusal::{Outcome, Refusal, refuse},
};

/// Each step parses the file again. After this many, the rest of the value is written in one.
const MOST_SMALL_STEPS: usize = 64;
/// Keys that an agent may hold under an old name.
const OLD_KEYS: &[(&str, &str)] =
    &[("kortix_cli", "kortix_permissions"), ("env", "secrets"), ("connectors_personal", "connectors_required")];

pub(crate) struct Draft<'a> {
    original: &'a Documents,
    pub(crate) project: Documents,
}

impl<'a> Draft<'a> {
    pub(crate) fn of(original: &'a Documents) -> Result<Self, Refusal> {
        if original.manifest().state != ManifestState::Complete {
            return refuse(
                "unreadable-file",
                "The manifest or one of its imports is missing, not loaded or broken. Mend that first.".into(),
            );
        }
        if original.format() == Format::V1 || !original.manifest_file().is_some_and(|file| file.is_yaml()) {
            return refuse("unsupported-format", "Only a YAML manifest of version 2 or later can be edited.".into());
        }
        Ok(Self { original, project: original.clone() })
    }

    pub(crate) fn agent(&self, name: &str) -> Result<AgentEntry, Refusal> {
        self.project
            .agent(name)
            .cloned()
            .map_or_else(|| refuse("unknown-agent", format!("No agent named `{name}` is declared.")), Ok)
    }

    pub(super) fn set_in_root(&mut self, route: &[&str], value: Option<&Node>) -> Result<(), Refusal> {
        self.assign(self.project.manifest().root.span.file, route, value)
    }

    pub(crate) fn set_on_agent(&mut self, name: &str, route: &[&str], value: Option<&Node>) -> Result<(), Refusal> {
        let agent = self.agent(name)?;
        let file = agent.name_span.file;
        for (old, new) in OLD_KEYS.iter().filter(|(_, new)| route.first() == Some(new)) {
            match self.project.fixer().rename(&agent.block, old, new) {
                Some(rename) if !agent.block.anchored => self.apply(rename),
                _ => self.assign(file, &["agents", name, old], None)?,
            }
        }
        self.assign(file, &[&["agents", name], route].concat(), value)
    }

    pub(crate) fn set_behavior(&mut self, name: &str, route: &[&str], value: Option<&Node>) -> Result<(), Refusal> {
        let (agent, field) = (self.agent(name)?, route.first().copied().unwrap_or_default());
        let is_prompt = route == ["prompt"];
        if !is_prompt && !outline::is_behavior_field(field) {
            return refuse("invalid-argument", format!("`{field}` is not a behaviour field."));
        }
        if agent.format.is_inline() && !(is_prompt && agent.file.is_some()) {
            return self.set_on_agent(name, route, value);
        }
        let (file, text) = self.agent_file(&agent)?;
        if !is_prompt {
            return self.assign(file, route, value);
        }
        let Some(prompt) = value.map_or(Some(""), Node::as_str) else {
            return refuse("invalid-argument", "A prompt is text.".into());
        };
        let markdown = frontmatter::parse(file, &text);
        let newline = Editor::new(&text).block().newline;
        let top = text.len() - text.trim_start_matches(BOM).len();
        let body = if agent.format.is_inline() { markdown.body.with(top..text.len()) } else { markdown.body };
        let lead = match markdown.block {
            Some(_) if body.is_empty() && !text.ends_with('\n') => newline.into(),
            // Without frontmatter of its own, the file would take the prompt's first lines for that.
            None if !agent.format.is_inline() && prompt.trim_start().starts_with("---") => {
                ["---", "", "---", ""].join(newline)
            }
            _ => String::new(),
        };
        self.apply(TextEdit::new(body, lead + &prompt.replace("\r\n", "\n").replace('\n', newline)));
        Ok(())
    }

    /// An agent's file and its text. One that does not exist is made.
    pub(super) fn agent_file(&mut self, agent: &AgentEntry) -> Result<(FileId, String), Refusal> {
        let path = agent.file.as_deref().filter(|path| names::is_markdown_path(path)).unwrap_or_default();
        if !path.is_empty() && !self.project.files().exists(path) {
            self.project.set(path, Some(String::new()));
        }
        let file = self
            .project
            .files()
            .get(path)
            .filter(|_| !matches!(agent.behavior, Behavior::Dropped(_) | Behavior::TooLarge(_)));
        let found =
            file.and_then(|file| Some((file.id, file.text().filter(|text| text.len() <= MAX_FILE_BYTES)?.to_string())));
        found.map_or_else(
            || {
                refuse(
                    "unreadable-file",
                    format!("The file of `{}` is not loaded, or cannot be read. Mend that first.", agent.name),
                )
            },
            Ok,
        )
    }

    fn apply(&mut self, edit: TextEdit) {
        if let Some(file) = self.project.files().by_id(edit.span.file) {
            let (path, text) = (file.path.clone(), TextEdit::apply(file.text().unwrap_or_default(), &[edit]));
            self.project.set(&path, Some(text));
        }
    }

    fn tree(&self, file: FileId) -> Option<Node> {
        let parsed = self.project.files().by_id(file)?.tree().filter(|parsed| parsed.error.is_none())?;
        Some(if parsed.root.is_null() { Node::map(Map::default()).at(parsed.root.span) } else { parsed.root.clone() })
    }

    fn assign(&mut self, file: FileId, route: &[&str], value: Option<&Node>) -> Result<(), Refusal> {
        let name = route.join(".");
        let before = self.tree(file);
        let Some(wanted) = before.as_ref().and_then(|root| assign::with_value(root, route, value)) else {
            return refuse("invalid-argument", format!("`{name}` leads through something that is not a map."));
        };
        for step in 0..=MOST_SMALL_STEPS + 1 {
            let Some(written) = self.tree(file) else { break };
            if written.same_value(&wanted) {
                return Ok(());
            }
            // An edit inside an anchor shows wherever it is used, and a later step must not try to undo that.
            let is_contained = assign::with_value(&written, route, value).is_some_and(|rest| rest.same_value(&wanted));
            let wholesale = (step >= MOST_SMALL_STEPS).then_some(route.len());
            let Some(edit) = is_contained.then(|| self.next_edit(file, &written, &wanted, wholesale)).flatten() else {
                break;
            };
            self.apply(edit);
        }
        let mut on_route = route.iter().scan(before.as_ref(), |node, key| {
            *node = (*node)?.get(key);
            *node
        });
        if on_route.any(|node| node.anchored || node.style == Style::Alias) {
            return refuse(
                "edit-through-alias",
                format!(
                    "`{name}` is shared through a YAML anchor, so changing it could change others. Write it out first."
                ),
            );
        }
        refuse(
            "unsupported-layout",
            format!("`{name}` is written in a way that cannot be edited safely. Change it by hand."),
        )
    }

    fn next_edit(&self, file: FileId, written: &Node, wanted: &Node, wholesale: Option<usize>) -> Option<TextEdit> {
        let file = self.project.files().by_id(file)?;
        let (text, root) = (file.text()?, &file.tree()?.root);
        let editor = Editor::new(text);
        if !root.is_null() {
            return assign::next_edit(editor, written, wanted, wholesale);
        }
        let (lines, newline) = (editor.block().value(wanted, 0), editor.block().newline);
        if file.is_markdown() {
            return frontmatter::add_field(file.id, text, file.markdown()?.block, root, &lines);
        }
        let gap = if text.trim_start_matches(BOM).is_empty() || text.ends_with('\n') { "" } else { newline };
        Some(TextEdit::new(Span::new(file.id, text.len()..text.len()), [gap, &lines, newline].concat()))
    }

    pub(super) fn finish(self) -> Outcome {
        // A message names its subject, and does not change when list positions shift.
        let identify =
            |finding: &Finding| [finding.path.split('[').next().unwrap_or_default(), &finding.message].concat();
        let old: Vec<String> = self.original.errors().map(identify).collect();
        let old: Names = old.iter().map(String::as_str).collect();
        let mut errors = self.project.errors().filter(|error| !names_something_undeclared(error));
        match errors.find(|error| !old.contains(identify(error).as_str())) {
            Some(error) => {
                refuse("invalid-edit", format!("The project would be invalid at `{}`: {}", error.path, error.message))
            }
            None => Ok(self.project.edits_since(self.original)),
        }
    }
}
