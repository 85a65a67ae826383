//! Where Kortix looks for a project's other files, and which of them must be read.

use std::rc::Rc;

use remit_syntax::Node;

use crate::{Documents, File, Format, Scope, names, suggest::Names};

pub(crate) const LEGACY_FOLDER: &str = ".kortix/opencode";
const TEAM_RULES: &str = "remit.yaml";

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
        if let Some(file) = block.get("file").filter(|_| self.format() == Format::V2) {
            return Some(names::clean_path(file.as_str()?).into());
        }
        let usual = ["agents/", name, ".md"].concat();
        let found = self.files().get(&usual).or_else(|| self.files().get(&format!("{}/{usual}", self.legacy_folder())));
        Some(found.map_or_else(|| usual.into(), |file| file.path.clone()))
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
