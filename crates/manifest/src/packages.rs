//! What pi loads beside its own tools, spelt as the `pi` of an extension, whichever format names it.

use remit_syntax::{Entry, Node};

use crate::{AgentEntry, Documents, Format, names, suggest::Names};

/// What a version 2 manifest, or an agent's entry, lists under `harnesses.pi.<key>`.
fn listed<'a>(holder: &'a Node, key: &str) -> &'a [Node] {
    holder.get("harnesses").and_then(|harnesses| harnesses.get("pi")).map(|pi| pi.items_of(key)).unwrap_or_default()
}

fn source_of(package: &Node) -> &str {
    let source = package.get("source").unwrap_or(package).as_str().unwrap_or_default();
    source.strip_prefix("./").unwrap_or(source).trim_end_matches('/')
}

/// A package's path, or its name on npm.
pub fn package_name(package: &Node) -> &str {
    let source = source_of(package);
    source.strip_prefix("npm:").and_then(|pin| pin.rsplit_once('@')).map_or(source, |(name, _)| name)
}

fn respelt(package: &Node) -> Node {
    let source = Node::string(source_of(package));
    let Some(mut filters) = package.as_map().cloned() else { return source };
    filters.insert(Entry::made("source", source));
    Node::map(filters)
}

impl Documents {
    /// The packages of a version 1 or 2 agent: each module or folder in pi's `extensions/`, then the project's that it
    /// neither excludes nor lists itself, then its own.
    pub fn pi_packages(&self, agent: &AgentEntry) -> Vec<Node> {
        let (mut packages, mut seen) = (Vec::new(), Names::new());
        let chosen = self.places().config_dir("pi").and_then(names::normalize_path);
        for home in chosen.as_deref().map_or(vec!["harnesses/pi", ".kortix/pi"], |folder| vec![folder]) {
            let folder = [home, "/extensions"].concat();
            for file in self.files().below(&folder).filter(|file| names::is_module_path(&file.path)) {
                let end = file.path.match_indices('/').map(|(at, _)| at).find(|at| *at > folder.len());
                let path = end.and_then(|end| file.path.get(..end)).unwrap_or(&file.path);
                packages.extend(seen.insert(path).then(|| Node::string(path)));
            }
        }
        if self.format() == Format::V2 {
            let own = listed(&agent.block, "packages");
            let left_out: Names = listed(&agent.block, "exclude").iter().chain(own).map(package_name).collect();
            let shared = listed(&self.manifest().root, "packages").iter();
            let all = shared.filter(|package| !left_out.contains(package_name(package))).chain(own);
            packages.extend(all.filter(|package| seen.insert(package_name(package))).map(respelt));
        }
        packages
    }
}
