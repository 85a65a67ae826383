//! The fix that moves a behaviour key from a version 2 manifest into the agent's file, with its comments.

use std::cell::LazyCell;

use remit_syntax::{Entry, Node, Style, TextEdit, edit::Editor, emit::Block, frontmatter::add_field};

use crate::{Behavior, Change, Documents, Finding, Part, names, schema::BEHAVIOR_IN_MANIFEST, suggest::Names};

/// Moving these changes no verdict. The others are ignored where they are, and come into force.
const HARMLESS: &[&str] = &["description", "variant", "temperature", "top_p", "color", "steps", "hidden", "prompt"];

/// These fixes edit agent files, which can change while the manifest's findings are kept, so they are added late.
pub(super) fn offer_fixes(project: &Documents, findings: &mut [Finding]) {
    let shared = LazyCell::new(|| {
        let (mut seen, files) =
            (Names::new(), project.agents().iter().filter_map(|agent| project.files().find(agent.file.as_ref()?)));
        files.map(|file| &*file.path).filter(|path| !seen.insert(path)).collect()
    });
    for finding in findings.iter_mut().filter(|finding| finding.code == BEHAVIOR_IN_MANIFEST) {
        finding.offer(fix(project, finding, &shared));
    }
}

/// `shared` holds the files of more than one agent.
fn fix(project: &Documents, finding: &Finding, shared: &Names) -> Option<Change> {
    let Part::Named { name, .. } = &finding.part else { return None };
    let agent = project.agent(name)?;
    let key = &*agent.block.entries().iter().find(|entry| entry.key_span == finding.span)?.key;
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
            change.safe = HARMLESS.contains(&key) && !shared.contains(&*file.path);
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
    node.style == Style::Alias || node.children().any(holds_alias)
}
