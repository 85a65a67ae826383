//! What can be written at a cursor.

use remit_manifest::{
    Documents,
    outline::{self, Meaning, Vocabulary},
    suggest::Names,
};
use remit_syntax::{
    Node, emit,
    yaml::cursor::{Role, Step},
};
use serde::Serialize;
use tsify::Tsify;

use crate::{site::Site, vocabulary::names_in};

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// One line of plain text about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// What to write in place of `start` to `end`, which count UTF-16 units. It is quoted if it needs to be.
    pub text: String,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    Key,
    /// One of a fixed set of words.
    Value,
    /// A permission, or something that the project declares.
    Name,
    File,
}

/// Everything that fits at `offset`, which counts UTF-16 units. Filtering by what is typed is the editor's job.
pub fn complete(project: &Documents, path: &str, offset: usize) -> Vec<Completion> {
    let Some(site) = Site::find(project, path, offset) else { return Vec::new() };
    let mut menu = Menu { meaning: site.meaning(&site.cursor.route), site: &site, found: Vec::new() };
    let (role, is_item) = (site.cursor.role, matches!(site.cursor.route.last(), Some(Step::Item(_))));
    if role != Role::Value {
        menu.add_keys();
    }
    match role {
        Role::Value if !is_item && menu.meaning.takes_list() => {
            menu.add_values();
            menu.add_names("[", "]");
        }
        Role::Open if !is_item && menu.meaning.takes_list() && !menu.is_in_braces() => menu.add_names("- ", ""),
        _ if role == Role::Value || (role == Role::Open && is_item) => {
            menu.add_values();
            menu.add_names("", "");
        }
        _ => {}
    }
    menu.found
}

struct Menu<'a> {
    site: &'a Site<'a>,
    meaning: Meaning,
    found: Vec<Completion>,
}

impl Menu<'_> {
    fn ahead(&self) -> &str {
        self.site.text.get(..self.site.cursor.word.start()).unwrap_or_default()
    }

    fn is_in_braces(&self) -> bool {
        self.ahead().trim_end().ends_with(['{', ','])
    }

    fn add(&mut self, kind: CompletionKind, label: &str, detail: &str, text: String) {
        let (word, lines) = (self.site.cursor.word, self.site.file.lines());
        let gap = if word.is_empty() && self.ahead().ends_with([':', '-']) { " " } else { "" };
        let detail = (!detail.is_empty()).then(|| detail.into());
        self.found.push(Completion {
            label: label.into(),
            kind,
            detail,
            text: gap.to_string() + &text,
            start: lines.units(word.start()),
            end: lines.units(word.end()),
        });
    }

    fn add_keys(&mut self) {
        let (site, format) = (self.site, self.site.healed.format());
        let written = site.written(&site.cursor.route);
        let is_imported = site.cursor.route.is_empty()
            && site.file.is_yaml()
            && !site.is_in_team_rules()
            && Some(site.file.id) != site.healed.manifest().file;
        let listed =
            self.meaning.keys().into_iter().filter(|(name, _)| !is_imported || outline::is_importable(name, format));
        let named = site.key_vocabulary().map(|vocabulary| names_in(site, vocabulary, false)).unwrap_or_default();
        let named = named.into_iter().filter(|(name, _)| !self.meaning.has_key(name));
        let keys: Vec<(String, String)> = listed.map(|(name, doc)| (name.into(), doc.into())).chain(named).collect();
        for (name, detail) in
            keys.iter().filter(|(name, _)| name == site.word() || !written.is_some_and(|map| map.has(name)))
        {
            // `on` is an ordinary key in YAML 1.2, and quoting it would only puzzle.
            let key = if name == "on" { name.clone() } else { emit::string(name) };
            self.add(CompletionKind::Key, name, detail, key + if site.cursor.role == Role::Key { "" } else { ": " });
        }
    }

    fn add_values(&mut self) {
        let words =
            if self.site.cursor.route == [Step::Key("kortix_version")] { vec!["2", "3"] } else { self.meaning.words() };
        words.into_iter().for_each(|word| self.add(CompletionKind::Value, word, "", word.into()));
    }

    fn add_names(&mut self, before: &str, after: &str) {
        let site = self.site;
        let Some(vocabulary) = self.meaning.names.filter(|_| !self.meaning.is_dictionary()) else { return };
        let list = match site.cursor.route.split_last() {
            Some((Step::Item(_), list)) => site.written(list),
            _ => site.written(&site.cursor.route),
        };
        let listed: Names = list
            .map(Node::items)
            .unwrap_or_default()
            .iter()
            .filter_map(Node::as_str)
            .filter(|name| *name != site.word())
            .collect();
        let uses_first_spelling = site.word().starts_with('p')
            || (!site.word().starts_with('w') && listed.iter().any(|name| name.starts_with("project.")));
        let kind = if matches!(vocabulary, Vocabulary::Files(_) | Vocabulary::SkillFolders) {
            CompletionKind::File
        } else {
            CompletionKind::Name
        };
        let is_itself = |name: &str| vocabulary == Vocabulary::Agents && site.agent() == Some(name);
        for (name, detail) in names_in(site, vocabulary, !uses_first_spelling) {
            if !listed.contains(name.as_str()) && !is_itself(&name) {
                self.add(kind, &name, &detail, [before, &emit::string(&name), after].concat());
            }
        }
    }
}
