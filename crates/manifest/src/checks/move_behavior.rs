//! The fix that moves a behaviour key from a version 2 manifest into the agent's file, with its comments.

use remit_syntax::{Entry, Node, Style, TextEdit, edit::Editor, emit::Block, frontmatter::add_field};

use crate::{Behavior, Change, Documents, names};

/// Moving these changes no verdict. The others are ignored where they are, and come into force.
const HARMLESS: &[&str] =
    &["description", "variant", "temperature", "top_p", "options", "color", "steps", "hidden", "prompt"];

/// `path` is `agents.<name>.<key>`.
pub(super) fn fix(project: &Documents, path: &str) -> Option<Change> {
    let (name, key) = path.strip_prefix("agents.")?.rsplit_once('.')?;
    let agent = project.agent(name)?;
    let (entry, target) =
        (agent.block.entry(key)?, agent.file.as_deref().filter(|path| names::is_markdown_path(path))?);
    let removal = project.fixer().remove(&agent.block, key)?;
    let mut change = Change::needs_review(format!("Move it to `{target}`"), vec![removal]);
    let field = |block: Block| field_text(project, &agent.block, entry, block);
    match &agent.behavior {
        Behavior::Missing => {
            let text = if key == "prompt" {
                entry.value.as_str()?.into()
            } else {
                format!("---\n{}\n---\n", field(Block { newline: "\n" })?)
            };
            change.new_file = Some((target.into(), text));
        }
        Behavior::Frontmatter { file, fields, .. } if !fields.has(key) => {
            let file = project.files().by_id(*file)?;
            let (text, markdown) = (file.text()?, file.markdown()?);
            let block = Editor::new(text).block();
            let edit = if key == "prompt" {
                let gap = if markdown.block.is_some() && !text.ends_with('\n') { block.newline } else { "" };
                let prompt = entry.value.as_str()?.replace('\n', block.newline);
                markdown.body.is_empty().then(|| TextEdit::new(markdown.body, format!("{gap}{prompt}")))?
            } else {
                add_field(file.id, text, markdown.block, fields, &field(block)?)?
            };
            change.edits.push(edit);
            let is_shared = project.agents().iter().take(1024).filter(|other| other.file == agent.file).count() > 1;
            change.safe = HARMLESS.contains(&key) && !is_shared;
        }
        _ => return None,
    }
    Some(change)
}

/// An entry's own lines, moved to the margin. One that cannot be lifted out is written anew.
fn field_text(project: &Documents, agent: &Node, entry: &Entry, block: Block) -> Option<String> {
    let text = project.fixer().text(entry.key_span)?;
    if agent.style != Style::Block || holds_alias(&entry.value) {
        return Some(block.entry(&entry.key, &entry.value, 0));
    }
    let margin = text.get(..entry.key_span.start())?.rsplit('\n').next()?;
    let end = entry.value.span.end() + text.get(entry.value.span.end()..)?.lines().next().map_or(0, str::len);
    let lines = text.get(entry.key_span.start()..end)?.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
    Some(lines.collect::<Vec<_>>().join(block.newline))
}

fn holds_alias(node: &Node) -> bool {
    node.style == Style::Alias
        || node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)).any(holds_alias)
}
