//! Files that a prompt or a skill names, and that a session does not receive now that nothing is cloned at its start.

use remit_syntax::{Node, Span};

use crate::{
    AgentEntry, Code, File, Finding, Format, Part, Severity, checker::Checker, layout::local_packages, names,
    suggest::Names,
};

/// In the current format a session receives only `AGENTS.md`, `CLAUDE.md` and the registered tools, skills and
/// extensions.
const UNDELIVERED_FILE: Code = Code("undelivered-file");

/// What Kortix copies into every session.
struct Delivered<'a> {
    files: Names<'a>,
    folders: Names<'a>,
}

pub(super) fn check_all(checker: &mut Checker, agents: &[AgentEntry]) {
    if checker.format != Format::Current {
        return;
    }
    let (files, delivered) = (&checker.source.files, Delivered::read(checker.root));
    let prompts = agents
        .iter()
        .filter_map(|agent| Some((files.find(agent.file.as_ref()?)?, "agents", &*agent.name, ".prompt_file")));
    let skills =
        checker.layout().skills().into_iter().filter_map(|skill| Some((skill.file?, "skills", skill.name, "")));
    // Agents may share a prompt, which is searched once.
    let mut first_mentions: Vec<(&File, Option<(Span, &File)>)> = Vec::new();
    for (file, section, name, key) in prompts.chain(skills) {
        let at = first_mentions.binary_search_by_key(&file.id, |(other, _)| other.id).unwrap_or_else(|at| {
            let is_undelivered =
                |(span, path)| Some((span, files.find(path).filter(|named| !delivered.has(&named.path))?));
            first_mentions.insert(at, (file, mentioned_paths(file).find_map(is_undelivered)));
            at
        });
        if let Some((_, Some((span, named)))) = first_mentions.get(at) {
            let message = format!(
                "Sessions do not receive `{}`. Move it into a skill's folder, or clone the repository with `workspace.repos`.",
                named.path
            );
            let finding =
                Finding::new(Severity::Warning, UNDELIVERED_FILE, format!("{section}.{name}{key}"), *span, message);
            checker.findings.push(finding.in_part(Part::Named { section, name: name.into() }));
        }
    }
}

impl<'a> Delivered<'a> {
    fn read(root: &'a Node) -> Self {
        let paths =
            |section| root.entries_of(section).iter().filter_map(|entry| entry.value.as_str()).map(names::clean_path);
        let sources = local_packages(root)
            .map(|source| if names::is_module_path(source) { names::parent_folder(source) } else { source });
        Self {
            files: paths("tools").chain(["AGENTS.md", "CLAUDE.md"]).collect(),
            folders: paths("skills").chain(sources).collect(),
        }
    }

    fn has(&self, path: &str) -> bool {
        let mut folders =
            std::iter::successors(Some(path), |below| (!below.is_empty()).then(|| names::parent_folder(below)));
        self.files.contains(path) || folders.any(|folder| self.folders.contains(folder))
    }
}

/// Each relative path with a folder in it, also when it is written below `/workspace/`.
fn mentioned_paths(file: &File) -> impl Iterator<Item = (Span, &str)> {
    let is_in_path = |next: char| names::is_word_character(next) || matches!(next, '.' | '/' | '-');
    file.text()
        .unwrap_or_default()
        .split_inclusive(move |next| !is_in_path(next))
        .scan(0, move |next, piece| {
            let start = std::mem::replace(next, *next + piece.len());
            let word = piece.trim_end_matches(|last| !is_in_path(last));
            let relative = word.strip_prefix("/workspace/").unwrap_or(word);
            let path = relative.split("//").next().unwrap_or_default().trim_end_matches(['.', '/']);
            let span = Span::new(file.id, start..start + (word.len() - relative.len()) + path.len());
            Some((path.contains('/') && !path.starts_with('/')).then_some((span, path)))
        })
        .flatten()
}
