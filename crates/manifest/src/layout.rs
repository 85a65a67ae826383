//! Where Kortix looks for a project's other files.

use std::rc::Rc;

use remit_syntax::Node;

use crate::{File, Format, Manifest, names, source::Source};

const LEGACY_FOLDER: &str = ".kortix/opencode";

/// A skill of the project's own.
#[derive(Clone)]
pub struct Skill<'a> {
    pub name: &'a str,
    pub folder: &'a str,
    pub source: SkillSource,
    /// Its `SKILL.md`, which only a registered skill can lack.
    pub file: Option<&'a File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillSource {
    /// The manifest's `skills` map, in version 3 and the current format.
    Registry,
    /// `skills/`.
    Project,
    /// `.kortix/opencode/skills/`.
    Legacy,
    /// `skills/` in another `opencode.config_dir`.
    OpenCode,
    /// `harnesses/pi/skills/`, which only pi reads.
    Pi,
}

/// A manifest, and the files that its paths lead to.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub(crate) source: &'a Source,
    pub(crate) manifest: &'a Manifest,
}

impl<'a> Layout<'a> {
    pub(crate) fn config_dir(self, harness: &str) -> Option<&'a str> {
        self.manifest.root.get(harness)?.get("config_dir")?.as_str()
    }

    pub(crate) fn legacy_folder(self) -> &'a str {
        self.config_dir("opencode").and_then(names::safe_path).unwrap_or(LEGACY_FOLDER)
    }

    /// The path of a version 1 or 2 agent's file: the one that exists, or else the one that should.
    pub(crate) fn agent_file_path(self, name: &str, block: &Node) -> Option<Rc<str>> {
        let paths = self.agent_file_paths(name, block);
        let found = paths.iter().find_map(|path| self.source.files.get(path));
        found.map(|file| file.path.clone()).or_else(|| Some(paths.first()?.as_str().into()))
    }

    pub(crate) fn agent_file_paths(self, name: &str, block: &Node) -> Vec<String> {
        let written = match self.manifest.format {
            Format::V1 => None,
            Format::V2 => block.get("file"),
            Format::V3 | Format::Current => block.get("prompt_file"),
        };
        if written.is_some() || self.manifest.format.is_inline() {
            return written.and_then(Node::as_str).map(|path| names::clean_path(path).into()).into_iter().collect();
        }
        let usual = ["agents/", name, ".md"].concat();
        let legacy = [self.legacy_folder(), "/", &usual].concat();
        vec![usual, legacy]
    }

    pub(crate) fn opencode_config(self) -> Option<&'a File> {
        let chosen = self.config_dir("opencode").map(names::clean_path);
        let folders = chosen.as_ref().map_or(&["harnesses/opencode", LEGACY_FOLDER][..], std::slice::from_ref);
        let in_folder = |folder: &&str| {
            ["jsonc", "json"]
                .iter()
                .find_map(|extension| self.source.files.find(&[folder, "/opencode.", extension].concat()))
        };
        if self.manifest.format.is_inline() { None } else { folders.iter().find_map(in_folder) }
    }

    pub(crate) fn skills(self) -> Vec<Skill<'a>> {
        if self.manifest.format.is_inline() {
            let registered = self.manifest.root.entries_of("skills").iter().filter_map(|entry| {
                let folder = entry.value.as_str()?;
                let file = self.source.files.find(&format!("{folder}/SKILL.md"));
                Some(Skill { name: &entry.key, folder, source: SkillSource::Registry, file })
            });
            return registered.collect();
        }
        let moved = Some(self.legacy_folder()).filter(|folder| !matches!(*folder, LEGACY_FOLDER | "harnesses/pi"));
        let roots = [
            Some(("skills".into(), SkillSource::Project)),
            Some((format!("{LEGACY_FOLDER}/skills"), SkillSource::Legacy)),
            moved.map(|folder| (format!("{folder}/skills"), SkillSource::OpenCode)),
            Some(("harnesses/pi/skills".into(), SkillSource::Pi)),
        ];
        let mut skills = Vec::new();
        for (root, source) in roots.into_iter().flatten() {
            for file in self.source.files.below(&root) {
                if let Some(folder) =
                    file.path.strip_suffix("/SKILL.md").filter(|folder| names::parent_folder(folder) == root)
                {
                    skills.push(Skill { name: names::last_segment(folder), folder, source, file: Some(file) });
                }
            }
        }
        skills
    }

    pub(crate) fn dockerfiles(self) -> impl Iterator<Item = (&'a Node, &'a File)> {
        let templates =
            self.manifest.root.get("sandbox").map(|sandbox| sandbox.items_of("templates")).unwrap_or_default();
        templates.iter().filter_map(move |template| {
            let written = template.get("dockerfile")?;
            Some((written, self.source.files.find(written.non_blank()?)?))
        })
    }
}

/// The `pi` of each extension that is in the project and not on npm, as it is written.
pub(crate) fn local_packages(root: &Node) -> impl Iterator<Item = &str> {
    let packages = root.entries_of("extensions").iter().filter_map(|extension| extension.value.get("pi"));
    let sources = packages.filter_map(|package| package.get("source").unwrap_or(package).as_str());
    sources.filter(|source| !source.starts_with("npm:"))
}
