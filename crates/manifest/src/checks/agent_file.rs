//! Version 2's agent files: that each exists, that Kortix can read its frontmatter, and that the fields are valid.

use remit_syntax::{BOM, ErrorKind, Node, Span, TextEdit, Value};

use super::references::report_missing;
use crate::{
    AgentEntry, Change, Code, File, Finding, Format, Part, Severity,
    checker::{Checker, Place},
    codes::{DROPPED_FRONTMATTER, syntax_finding},
    names, schema,
    suggest::Names,
};

/// Some Windows editors start a file with an invisible mark. Remit reads past it, and calls its answers uncertain.
const BYTE_ORDER_MARK: Code = Code("byte-order-mark");
/// From version 3 on, an agent's file is only its prompt.
const IGNORED_FRONTMATTER: Code = Code("ignored-frontmatter");

pub(super) fn check_all(checker: &mut Checker, agents: &[AgentEntry]) {
    if checker.format.is_inline() {
        return advise_on_prompt_files(checker, agents);
    }
    if checker.format == Format::V1 {
        return;
    }
    let (files, absent, mut checked) = (&checker.source.files, Node::made(Value::Null), Names::new());
    let root = Place::root(checker.root, "", &absent);
    let entries = root.key("agents");
    for (agent, entry) in agents.iter().zip(entries.entries()).filter(|(agent, _)| agent.block.is_map()) {
        let Some(path) = agent.file.as_deref() else { continue };
        match files.find(path) {
            Some(file) if checked.insert(&file.path) => check(checker, file),
            None if !files.exists(path) => {
                let stub = names::is_markdown_path(path).then(|| {
                    Change::new_file(path, format!("---\npermission:\n  \"*\": ask\n---\nYou are {}.\n", agent.name))
                });
                report_missing(checker, &entry.key("file"), path, "")
                    .add("Create it, with the agent's prompt and tool rules.")
                    .offer(stub);
            }
            _ => {}
        }
    }
    if let Some((file, error)) =
        checker.layout().opencode_config().and_then(|file| Some((file, file.tree()?.error.as_ref()?)))
    {
        checker
            .findings
            .push_mut(syntax_finding(Severity::Risk, file.path.to_string(), error))
            .add("OpenCode cannot read this file.");
    }
}

pub(super) fn check(checker: &mut Checker, file: &File) {
    let Some(markdown) = file.markdown() else { return };
    match &markdown.fields.error {
        Some(error) if error.kind == ErrorKind::Limit => {
            checker.findings.push(syntax_finding(Severity::Error, file.path.to_string(), error))
        }
        Some(error) => {
            let finding = Finding::from_syntax(Severity::Risk, DROPPED_FRONTMATTER, file.path.to_string(), error);
            checker.findings.push_mut(finding).add("Until then Kortix ignores this frontmatter, tool rules included.");
        }
        None if markdown.fields.root.is_map() => {
            checker
                .check(&Place::root(&markdown.fields.root, &file.path, &Node::made(Value::Null)), &schema::AGENT_FILE);
        }
        None => {}
    }
    if let Some(removal) = bom_removal(file).filter(|_| markdown.block.is_some()) {
        let message =
            "The file starts with a byte order mark (BOM), which may hide its frontmatter from Kortix. Remove it.";
        let finding =
            Finding::new(Severity::Risk, BYTE_ORDER_MARK, file.path.to_string(), removal.span, message.into());
        let is_safe = markdown.fields.error.is_none() && opens_nothing(&markdown.fields.root);
        checker.findings.push_mut(finding).offer(Some(Change::new("Remove the BOM", is_safe, vec![removal])));
    }
}

/// Whether an agent gains nothing when these fields come into force.
fn opens_nothing(fields: &Node) -> bool {
    fn only_denies(rules: &Node) -> bool {
        rules.as_str() == Some("deny")
            || (rules.is_map() && rules.entries().iter().all(|rule| only_denies(&rule.value)))
    }
    fields.get_set("mode").is_none_or(|mode| mode.trimmed() == Some("primary"))
        && fields.get_set("permission").is_none_or(only_denies)
}

pub(super) fn bom_removal(file: &File) -> Option<TextEdit> {
    file.text()?.starts_with(BOM).then(|| TextEdit::new(Span::new(file.id, 0..BOM.len_utf8()), ""))
}

/// After a move from version 2, rules left in a prompt file look as if they still held.
fn advise_on_prompt_files(checker: &mut Checker, agents: &[AgentEntry]) {
    let (files, mut checked) = (&checker.source.files, Names::new());
    for agent in agents {
        let file = agent.file.as_deref().and_then(|path| files.find(path)).filter(|file| checked.insert(&file.path));
        let rules = file.and_then(|file| file.markdown()?.fields.root.entry("permission"));
        if let Some((file, rules)) = file
            .zip(rules)
            .filter(|(_, rules)| !agent.block.get("permission").is_some_and(|own| own.same_value(&rules.value)))
        {
            let message = format!(
                "In {} Kortix ignores rules in a prompt file. Move them to `{}.permission` in the manifest.",
                checker.format.label(),
                agent.path,
            );
            checker.findings.push(
                Finding::new(
                    Severity::Risk,
                    IGNORED_FRONTMATTER,
                    format!("{}#permission", file.path),
                    rules.key_span,
                    message,
                )
                .in_part(Part::Frontmatter),
            );
        }
    }
}
