//! The skills, commands and extensions that older versions find in folders, and the current format must register.

use remit_manifest::{Documents, File, Format, GrantKind, builtin, names, package_name};
use remit_model::{Harness, Loaded, Project, Role};
use remit_syntax::{BOM, Entry, Map, Node, Span, TextEdit, edit::Editor, emit, frontmatter};

use super::{
    draft::Draft,
    refusal::{Refusal, require_loaded},
};

/// The entries to add to each section.
#[derive(Default)]
pub(super) struct Registries {
    pub skills: Map,
    pub commands: Map,
    pub extensions: Map,
}

fn stem(path: &str) -> &str {
    let name = names::last_segment(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The nearest name that a registry takes, and that `taken` does not have.
fn free_name(wanted: &str, taken: &Map) -> String {
    let words = wanted.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    let numbered = (2..=taken.entries().len() + 2).map(|count| format!("{name}-{count}"));
    [name.clone()].into_iter().chain(numbered).find(|name| taken.entry(name).is_none()).unwrap_or(name)
}

/// The current format refuses a skill whose file does not give its folder's name, on a line with nothing else.
fn named_skill(file: &File, name: &str) -> Option<String> {
    let (text, markdown) = (file.text()?, file.markdown()?);
    let line = ["name: ", &emit::string(name)].concat();
    let edit = match markdown.fields.root.entry("name") {
        Some(Entry { key_span, value, .. }) => {
            let rest = text.get(value.span.end()..)?.lines().next().unwrap_or_default();
            let is_right = value.span.of(text).trim_matches(['"', '\'']) == name && rest.trim().is_empty();
            let comment = Some(rest.trim()).filter(|rest| !rest.is_empty());
            let above = comment.map(|comment| [comment, Editor::new(text).block().newline].concat());
            let whole: Span = key_span.with(key_span.start()..value.span.end() + rest.len());
            (!is_right).then(|| TextEdit::new(whole, above.unwrap_or_default() + &line))
        }
        None if markdown.fields.error.is_some() => None,
        None => frontmatter::add_field(file.id, text, markdown.block, &markdown.fields.root, &line),
    };
    Some(TextEdit::apply(text, edit.as_slice()).trim_start_matches(BOM).into()).filter(|new| new != text)
}

impl Registries {
    pub(super) fn gather(old: &Documents, project: &Project, draft: &mut Draft) -> Result<Self, Refusal> {
        let mut this = Self::default();
        if old.format().is_inline() {
            // Kortix's documentation let a version 3 grant name a folder of `skills/` that is not registered.
            let granted = project.agents().flat_map(|agent| agent.grant(GrantKind::Skills).names());
            for name in granted.filter(|name| !project.declarations().skills.has(name)) {
                let folder = ["skills/", name].concat();
                old.files()
                    .get(&[&folder, "/SKILL.md"].concat())
                    .into_iter()
                    .for_each(|file| this.add_skill(file, draft));
            }
            return Ok(this);
        }
        old.skills().iter().filter_map(|skill| skill.file).for_each(|file| this.add_skill(file, draft));
        let loaded = Loaded::read(old, &[Harness::Pi]);
        let commands = || loaded.files().filter(move |(_, role)| *role == Role::Command).map(|(file, _)| file);
        require_loaded(&mut commands())?;
        commands().for_each(|file| this.add_command(file, draft));
        old.agents().iter().flat_map(|agent| old.pi_packages(agent)).for_each(|package| this.add_extension(package));
        Ok(this)
    }

    fn add_skill(&mut self, file: &File, draft: &mut Draft) {
        let folder = names::parent_folder(&file.path);
        let name = names::last_segment(folder);
        if self.skills.entry(name).is_some() || builtin::is_managed_skill(name, Format::V3) {
            return;
        }
        if !names::is_registry_name(name) || name.starts_with("kortix-") || names::safe_path(folder).is_none() {
            return draft.note(format!(
                "`{folder}` is left out: a skill's name must be lower-case words with `-` between, and not start with \
                 `kortix-`. To keep it, rename it and add it under `skills`."
            ));
        }
        named_skill(file, name).into_iter().for_each(|text| draft.documents.set(&file.path, Some(text)));
        self.skills.insert(Entry::made(name, Node::string(folder)));
    }

    fn add_command(&mut self, file: &File, draft: &mut Draft) {
        let Some(markdown) = file.markdown().filter(|markdown| !markdown.body.is_empty()) else { return };
        if !names::is_markdown_path(&file.path) || markdown.fields.error.is_some() {
            return draft.note(format!(
                "The command `{}` is left out, since its path or its frontmatter is not valid.",
                file.path
            ));
        }
        let description = markdown.fields.root.entry("description").filter(|entry| entry.value.as_str().is_some());
        let keys = description.cloned().into_iter().chain([Entry::made("prompt_file", Node::string(&file.path))]);
        self.commands.insert(Entry::made(&free_name(stem(&file.path), &self.commands), Node::map(keys.collect())));
        draft.strip_frontmatter(file);
    }

    fn name_of(&self, package: &Node) -> Option<&str> {
        let is_same = |entry: &&Entry| entry.value.get("pi").is_some_and(|other| other.same_value(package));
        self.extensions.entries().iter().find(is_same).map(|entry| &*entry.key)
    }

    fn add_extension(&mut self, package: Node) {
        if self.name_of(&package).is_none() {
            let name = free_name(stem(package_name(&package)), &self.extensions);
            self.extensions.insert(Entry::made(&name, Node::pair("pi", package)));
        }
    }

    /// The extensions that stand for these packages.
    pub(super) fn extensions_for(&self, packages: &[Node]) -> Vec<&str> {
        packages.iter().filter_map(|package| self.name_of(package)).collect()
    }
}
