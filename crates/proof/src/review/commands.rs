//! Slash commands, whether the manifest declares them or a harness finds them in its folder.

use remit_model::{Name, Names, Role, Setting, Span, last_segment, unread_fields};

use super::{
    change::{Edit, What},
    comparison::{Comparison, Side, same_text},
};

pub(super) struct Command<'a> {
    pub name: Name,
    /// Empty if it is not loaded, which is a change of its own.
    pub text: &'a str,
    pub unread: Vec<Setting>,
}

pub(super) fn of<'a>(side: &Side<'a>) -> Vec<Command<'a>> {
    let declared = side.project.declarations().commands.iter().filter(|command| command.loads).map(|command| {
        let text_of = |key: &str| command.wording.iter().find(|setting| *setting.path == *key)?.value.as_str();
        let in_file = || side.documents.files().find(text_of("prompt_file")?.trim())?.text();
        let text = text_of("prompt").or_else(in_file).unwrap_or_default();
        Command { name: command.name.clone(), text, unread: command.unread.clone() }
    });
    let found = side.loaded.files().filter(|(_, role)| *role == Role::Command).map(|(file, role)| {
        let name = last_segment(&file.path);
        Command {
            name: Name::new(name.rsplit_once('.').map_or(name, |(stem, _)| stem), Span::new(file.id, 0..0)),
            text: file.text().zip(file.markdown()).map_or("", |(text, markdown)| markdown.body.of(text)),
            unread: unread_fields(file, role).unwrap_or_default(),
        }
    });
    declared.chain(found).collect()
}

/// What a harness may run or read while it fills in a command's text: `` !`line` `` and `@file`.
pub(super) fn snippets(text: &str) -> Vec<&str> {
    let lines = text.split("!`").skip(1).map(|rest| rest.split('`').next().unwrap_or(rest));
    lines.chain(text.split_whitespace().filter(|word| word.len() > 1 && word.starts_with('@'))).collect()
}

impl Comparison<'_> {
    pub(super) fn compare_commands(&mut self) {
        let mut before: Vec<Option<Command>> = of(self.base).into_iter().map(Some).collect();
        let mut positions = remit_model::Registry::default();
        for (at, command) in before.iter().flatten().enumerate() {
            positions.add(command.name.text.clone(), at);
        }
        for new in of(self.head) {
            let (name, span) = (new.name.text.clone(), Some(new.name.span));
            // Two folders may each hold a command of one name.
            let from = positions.named(&name).copied().unwrap_or(before.len());
            let is_same = |old: &mut Command| old.name.text == name;
            let Some(old) = before.iter_mut().skip(from).find_map(|old| old.take_if(is_same)) else {
                self.add(None, What::Command { name, edit: Edit::Added }, span);
                continue;
            };
            self.compare_unread(None, Some(format!("the command `{name}`")), &old.unread, &new.unread);
            let known: Names = snippets(old.text).into_iter().collect();
            let snippets: Vec<String> =
                snippets(new.text).into_iter().filter(|text| !known.contains(text)).map(String::from).collect();
            if !snippets.is_empty() {
                self.add(None, What::CommandRuns { name, snippets }, span);
            } else if !same_text(old.text, new.text) {
                self.add(None, What::Command { name, edit: Edit::Changed }, span);
            }
        }
        for old in before.into_iter().flatten() {
            self.add(None, What::Command { name: old.name.text, edit: Edit::Removed }, None);
        }
    }
}
