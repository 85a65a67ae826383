//! `SKILL.md`. Kortix checks only a registered skill's `name`; the rest is advice, since a harness may skip the skill.

use remit_syntax::{BOM, Node, Span, TextEdit, Value, ecma};

use super::{agent_file::bom_removal, references::report_missing};
use crate::{
    Code, File, Finding, Severity, Skill, SkillSource, builtin,
    checker::{Checker, Place},
    names,
    suggest::Names,
};

/// A skill's `name` must be its folder's. Kortix matches it as text, so indenting it or adding a comment fails too.
pub(crate) const SKILL_NAME: Code = Code("skill-name");
/// Kortix accepts a skill with broken frontmatter or no `description`, but agents may never see it.
const INCOMPLETE_SKILL: Code = Code("incomplete-skill");
/// Kortix's own skills come first, then `skills/`, then the folders of pi and OpenCode.
const SHADOWED_SKILL: Code = Code("shadowed-skill");

const LONGEST_DESCRIPTION: usize = 1024;

pub(super) fn check_all(checker: &mut Checker) {
    let (absent, mut seen) = (Node::made(Value::Null), Names::new());
    let root = Place::root(checker.root, "", &absent);
    let registry = root.key("skills");
    for skill in checker.layout().skills() {
        let (is_repeat, before) = (!seen.insert(skill.name), checker.findings.len());
        if skill.source == SkillSource::Registry {
            check_registered(checker, &skill, &registry.key(skill.name));
        }
        let Some(file) = skill.file.filter(|file| file.text().is_some() && checker.findings.len() == before) else {
            continue;
        };
        let winner = match skill.source {
            SkillSource::Registry => None,
            _ if builtin::MANAGED_SKILLS.contains(&skill.name) => Some("Kortix's own skill"),
            _ => is_repeat.then_some("another of the project's skills"),
        };
        match winner {
            Some(winner) => {
                let message = format!(
                    "Sessions never load this copy of `{}`: {winner} of that name comes first. Rename or delete it.",
                    skill.name
                );
                // A comment can silence it beside a field, and not beside the opening fence.
                let name = file.tree().and_then(|fields| fields.root.get("name"));
                checker.findings.push(Finding::new(
                    Severity::Hint,
                    SHADOWED_SKILL,
                    file.path.to_string(),
                    name.map_or(Span::new(file.id, 0..0), |name| name.span),
                    message,
                ));
            }
            None => advise(checker, file),
        }
    }
}

/// The `name` as Kortix finds it, by matching text and not by parsing, and the line that it is on.
fn matched_name(file: &File) -> Option<(&str, Span)> {
    let (text, block) = (file.text().filter(|text| !text.starts_with(BOM))?, file.markdown()?.block?);
    let mut start = block.start();
    block.of(text).split(['\r', '\n']).find_map(|line| {
        let span = block.with(start..start + line.len());
        start = span.end() + 1;
        let value = line.strip_prefix("name:")?.trim_matches([' ', '\t']);
        let opened = value.strip_prefix(['"', '\'']).unwrap_or(value);
        let name = opened.strip_suffix(['"', '\'']).unwrap_or(opened);
        (!name.contains(['"', '\''])).then_some((name, span))
    })
}

fn check_registered(checker: &mut Checker, skill: &Skill, entry: &Place) {
    let Some(file) = skill.file else {
        report_missing(checker, entry, &format!("{}/SKILL.md", skill.folder), "/SKILL.md")
            .add("Create it, or correct the path.");
        return;
    };
    let found = matched_name(file);
    if file.text().is_none() || found.is_some_and(|(name, _)| name == skill.name) {
        return;
    }
    let line = format!("name: {}", remit_syntax::emit::string(skill.name));
    let (span, problem, title, edit) = match (bom_removal(file), found) {
        (Some(removal), _) => (
            removal.span,
            "The file starts with a byte order mark (BOM), which hides its name.",
            "Remove the BOM",
            Some(removal),
        ),
        (None, Some((name, span))) => {
            // Kortix takes a comment for part of the name, so it moves to a line of its own.
            let newline =
                checker.fixer.text(span).map_or("\n", |text| remit_syntax::edit::Editor::new(text).block().newline);
            let comment = name.split_once(" #").map(|(_, comment)| format!("#{comment}{newline}")).unwrap_or_default();
            (
                span,
                "This is not the name that the skill is registered under.",
                "Write the name",
                Some(TextEdit::new(span, comment + &line)),
            )
        }
        (None, None) => (Span::new(file.id, 0..0), "Kortix finds no `name` between `---` lines at the top.", "", None),
    };
    let message = format!("{problem} The frontmatter needs a line that is exactly `{line}`.");
    checker
        .error(SKILL_NAME, &entry.pointing_at(span), message)
        .see(entry.on_key().span(), "It is registered here.")
        .fix(title, edit);
}

pub(super) fn advise(checker: &mut Checker, file: &File) {
    let Some(fields) = file.markdown().map(|markdown| &markdown.fields) else { return };
    let consequence = "Agents may not see this skill.";
    if let Some(error) = &fields.error {
        checker
            .findings
            .push_mut(Finding::from_syntax(Severity::Risk, INCOMPLETE_SKILL, file.path.to_string(), error))
            .add(consequence);
        return;
    }
    let absent = Node::made(Value::Null);
    let root = Place::root(&fields.root, &file.path, &absent);
    if fields.root.is_null() {
        let message = "Start the file with `name` and `description`, between two `---` lines.";
        checker.risk(INCOMPLETE_SKILL, &root, message.into()).add(consequence);
        return;
    }
    let (name, description) = (root.key("name"), root.key("description"));
    let folder = Some(names::last_segment(names::parent_folder(&file.path))).filter(|folder| !folder.is_empty());
    let is_well_named = name
        .node
        .as_str()
        .is_some_and(|name| names::is_registry_name(name) && folder.is_none_or(|folder| folder == name));
    if !is_well_named {
        let edit = folder
            .filter(|folder| names::is_registry_name(folder))
            .and_then(|folder| checker.fixer.set(&fields.root, &["name"], &Node::string(folder)));
        let message = "A skill's `name` must be its folder's: lower-case letters and digits, with `-` between words.";
        checker.risk(SKILL_NAME, &name, message.into()).add(consequence).fix("Use the folder's name", edit);
    }
    if description.node.non_blank().is_none_or(|text| ecma::length(text) > LONGEST_DESCRIPTION) {
        let message = "Add a `description` of at most 1024 characters, which says when to use it.";
        checker.risk(INCOMPLETE_SKILL, &description, message.into()).add(consequence);
    }
}
