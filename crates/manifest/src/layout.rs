//! Where Kortix looks for a project's other files, and which of them must be read.

use std::rc::Rc;

use remit_syntax::Node;
use serde::Serialize;
use tsify::Tsify;

use crate::{Documents, File, Format, Scope, documents::MANIFEST_NAMES, names, suggest::Names};

pub(crate) const LEGACY_FOLDER: &str = ".kortix/opencode";
const USUAL_FOLDERS: [&str; 4] = [".kortix", "agents", "harnesses", "skills"];
const TEAM_RULES: &str = "remit.yaml";

/// Where to look for a project's files, for a caller that cannot list them all.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ProjectLayout {
    /// The names that a manifest may have. The first that exists counts.
    pub manifests: Vec<&'static str>,
    /// The folders that hold what Kortix loads: the usual ones, and those that the manifest names. None is inside another.
    pub folders: Vec<String>,
    /// Every path at which a declared agent's file may lie, whether or not it exists. Of an agent's, the first counts.
    pub agent_files: Vec<String>,
}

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

impl Documents {
    fn config_dir(&self, harness: &str) -> Option<&str> {
        self.manifest().root.get(harness)?.get("config_dir")?.as_str()
    }

    /// Where agents and skills lived before they moved to the root.
    pub fn legacy_folder(&self) -> &str {
        self.config_dir("opencode").and_then(names::safe_path).unwrap_or(LEGACY_FOLDER)
    }

    /// The path of a version 1 or 2 agent's file: the one that exists, or else the one that should.
    pub(crate) fn agent_file_path(&self, name: &str, block: &Node) -> Option<Rc<str>> {
        let paths = self.agent_file_paths(name, block);
        let found = paths.iter().find_map(|path| self.files().get(path));
        found.map(|file| file.path.clone()).or_else(|| Some(paths.first()?.as_str().into()))
    }

    fn agent_file_paths(&self, name: &str, block: &Node) -> Vec<String> {
        let written = match self.format() {
            Format::V1 => None,
            Format::V2 => block.get("file"),
            Format::V3 | Format::Current => block.get("prompt_file"),
        };
        if written.is_some() || self.format().is_inline() {
            return written.and_then(Node::as_str).map(|path| names::clean_path(path).into()).into_iter().collect();
        }
        let usual = ["agents/", name, ".md"].concat();
        let legacy = [self.legacy_folder(), "/", &usual].concat();
        vec![usual, legacy]
    }

    pub fn layout(&self) -> ProjectLayout {
        let root = &self.manifest().root;
        let imports =
            root.items_of("imports").iter().filter_map(Node::as_str).filter(|path| !names::is_yaml_path(path));
        let packages = root.entries_of("extensions").iter().filter_map(|extension| {
            let package = extension.value.get("pi")?;
            let source = package.get("source").unwrap_or(package).as_str()?;
            (!source.starts_with("npm:") && !names::is_module_path(source)).then_some(source)
        });
        let named = (["opencode", "pi"].into_iter().filter_map(|harness| self.config_dir(harness)))
            .chain(root.entries_of("skills").iter().filter_map(|skill| skill.value.as_str()))
            .chain(imports)
            .chain(packages);
        let inside = |path: &str| names::normalize_path(names::clean_path(path)).filter(|path| !path.is_empty());
        let folders: Vec<String> = USUAL_FOLDERS.into_iter().chain(named).filter_map(inside).collect();
        let folders: Names = folders.iter().map(String::as_str).collect();
        let is_outermost = |folder: &&&str| {
            !folder.match_indices('/').any(|(end, _)| folder.get(..end).is_some_and(|outer| folders.contains(outer)))
        };
        let agent_files = self.agents().iter().flat_map(|agent| self.agent_file_paths(&agent.name, &agent.block));
        let (agent_files, mut seen): (Vec<String>, _) =
            (agent_files.filter_map(|path| inside(&path)).collect(), Names::new());
        ProjectLayout {
            manifests: MANIFEST_NAMES.into(),
            folders: folders.iter().filter(is_outermost).map(|folder| folder.to_string()).collect(),
            agent_files: agent_files.iter().filter(|path| seen.insert(path)).cloned().collect(),
        }
    }

    /// The project-wide OpenCode settings, which only versions 1 and 2 read.
    pub fn opencode_config(&self) -> Option<&File> {
        let chosen = self.config_dir("opencode").map(names::clean_path);
        let folders = chosen.as_ref().map_or(&["harnesses/opencode", LEGACY_FOLDER][..], std::slice::from_ref);
        let in_folder = |folder: &&str| {
            ["jsonc", "json"].iter().find_map(|extension| self.files().find(&format!("{folder}/opencode.{extension}")))
        };
        folders.iter().find_map(in_folder).filter(|_| !self.format().is_inline())
    }

    /// The project's skills, in the order in which they win a name. Managed skills win over all of them.
    pub fn skills(&self) -> Vec<Skill<'_>> {
        if self.format().is_inline() {
            let registered = self.manifest().root.entries_of("skills").iter().filter_map(|entry| {
                let folder = entry.value.as_str()?;
                let file = self.files().find(&format!("{folder}/SKILL.md"));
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
            for file in self.files().below(&root) {
                if let Some(folder) =
                    file.path.strip_suffix("/SKILL.md").filter(|folder| names::parent_folder(folder) == root)
                {
                    skills.push(Skill { name: names::last_segment(folder), folder, source, file: Some(file) });
                }
            }
        }
        skills
    }

    /// Each sandbox template's `dockerfile` that exists, with the node that names it.
    pub fn dockerfiles(&self) -> impl Iterator<Item = (&Node, &File)> {
        let templates =
            self.manifest().root.get("sandbox").map(|sandbox| sandbox.items_of("templates")).unwrap_or_default();
        templates.iter().filter_map(|template| {
            let written = template.get("dockerfile")?;
            Some((written, self.files().find(written.non_blank()?)?))
        })
    }

    /// The team's rules: `remit.yaml` beside the manifest.
    pub fn team_rules_file(&self) -> Option<&File> {
        let folder = self.manifest_path().strip_suffix(names::last_segment(self.manifest_path()))?;
        self.files().get(&[folder, TEAM_RULES].concat()).filter(|_| self.scope() == Scope::Project)
    }

    /// The files that must be read and are not loaded, in the order of their paths. Loading them may bring up more.
    pub fn needs(&self) -> Vec<&str> {
        let imported = self.manifest().files.iter().filter_map(|id| self.files().by_id(*id));
        let mut read: Vec<&File> = imported.collect();
        read.extend(self.team_rules_file());
        if self.manifest_file().is_some_and(|file| file.text().is_some()) {
            read.extend(self.agents().iter().filter_map(|agent| self.files().find(agent.file.as_ref()?)));
            read.extend(self.skills().iter().filter_map(|skill| skill.file));
            read.extend(self.dockerfiles().map(|(_, file)| file));
            read.extend(self.opencode_config());
        }
        let needed: Names = read.into_iter().filter(|file| file.text().is_none()).map(|file| &*file.path).collect();
        needed.into_iter().collect()
    }
}
