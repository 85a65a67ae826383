//! What a loader must know: where to look for a project's files, and which of them to read.

use remit_syntax::Node;
use serde::Serialize;
use tsify::Tsify;

use crate::{Documents, File, Scope, layout::local_packages, names, source::MANIFEST_NAMES, suggest::Names};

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

impl Documents {
    pub fn layout(&self) -> ProjectLayout {
        let root = &self.manifest().root;
        let imports =
            root.items_of("imports").iter().filter_map(Node::as_str).filter(|path| !names::is_yaml_path(path));
        let packages = local_packages(root).filter(|source| !names::is_module_path(source));
        let named = (["opencode", "pi"].into_iter().filter_map(|harness| self.places().config_dir(harness)))
            .chain(root.entries_of("skills").iter().filter_map(|skill| skill.value.as_str()))
            .chain(imports)
            .chain(packages);
        let inside = |path: &str| names::normalize_path(names::clean_path(path)).filter(|path| !path.is_empty());
        let folders: Vec<String> = USUAL_FOLDERS.into_iter().chain(named).filter_map(inside).collect();
        let folders: Names = folders.iter().map(String::as_str).collect();
        let is_outermost = |folder: &&&str| {
            !folder.match_indices('/').any(|(end, _)| folder.get(..end).is_some_and(|outer| folders.contains(outer)))
        };
        let agent_files =
            self.agents().iter().flat_map(|agent| self.places().agent_file_paths(&agent.name, &agent.block));
        let (agent_files, mut seen): (Vec<String>, _) =
            (agent_files.filter_map(|path| inside(&path)).collect(), Names::new());
        ProjectLayout {
            manifests: MANIFEST_NAMES.into(),
            folders: folders.iter().filter(is_outermost).map(|folder| folder.to_string()).collect(),
            agent_files: agent_files.iter().filter(|path| seen.insert(path)).cloned().collect(),
        }
    }

    /// The team's rules: `remit.yaml` beside the manifest.
    pub fn team_rules_file(&self) -> Option<&File> {
        let folder = self.manifest_path().strip_suffix(names::last_segment(self.manifest_path()))?;
        self.files().get(&[folder, TEAM_RULES].concat()).filter(|_| self.scope() == Scope::Project)
    }

    /// The files that must be read and are not loaded, in the order of their paths. Loading them may bring up more.
    pub fn needs(&self) -> Vec<&str> {
        let mut read: Vec<&File> = self.manifest_files().collect();
        read.extend(self.team_rules_file());
        if self.manifest_file().is_some_and(|file| file.text().is_some()) {
            read.extend(self.agents().iter().filter_map(|agent| self.files().find(agent.file.as_ref()?)));
            read.extend(self.skills().iter().filter_map(|skill| skill.file));
            read.extend(self.dockerfiles().map(|(_, file)| file));
            read.extend(self.opencode_config());
            // Team rules also bind the agents that today's Kortix makes of files which no entry declares.
            if self.team_rules_file().is_some() && !self.format().is_inline() {
                read.extend(
                    self.files().below(&[self.legacy_folder(), "/agents"].concat()).filter(|file| file.is_markdown()),
                );
            }
        }
        let needed: Names = read.into_iter().filter(|file| file.text().is_none()).map(|file| &*file.path).collect();
        needed.into_iter().collect()
    }
}
