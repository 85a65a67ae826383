//! The names that a project offers for one kind of value.

use remit_manifest::{Documents, Format, builtin, catalog::Permission, names, outline::Vocabulary};
use remit_syntax::{Entry, Node};

use crate::site::Site;

/// A list longer than this is no help in a menu.
const MOST_FILES: usize = 500;

/// Each name, with a line about it.
pub(crate) fn names_in(site: &Site, vocabulary: Vocabulary, prefers_workspace: bool) -> Vec<(String, String)> {
    let project = &site.healed;
    let (root, format) = (&project.manifest().root, project.format());
    let mut found = Vec::new();
    let mut add = |name: &str, detail: &str| found.push((name.to_string(), detail.to_string()));
    let text_of = |node: Option<&'_ Node>, key| {
        node.and_then(|node| node.get(key)).and_then(Node::trimmed).unwrap_or_default().to_string()
    };
    for entry in declaring_entries(site, vocabulary) {
        add(&entry.key, &entry.value.as_str().map_or_else(|| text_of(Some(&entry.value), "description"), String::from));
    }
    match vocabulary {
        Vocabulary::Agents => {
            project.agents().iter().for_each(|agent| add(&agent.name, &text_of(agent.fields(), "description")))
        }
        Vocabulary::Permissions => {
            for permission in Permission::catalog(format).filter(|permission| !permission.is_human_only(format)) {
                let is_workspace = prefers_workspace && format == Format::Current;
                add(
                    &if is_workspace { permission.workspace_name() } else { permission.name().into() },
                    permission.meaning(),
                );
            }
        }
        Vocabulary::Connectors | Vocabulary::Templates => {
            let (items, detail, supplied) = match vocabulary {
                Vocabulary::Connectors => (root.items_of("connectors"), "provider", builtin::PLATFORM_CONNECTORS),
                _ => (templates(project), "image", &["default"][..]),
            };
            items.iter().for_each(|item| add(&text_of(Some(item), "slug"), &text_of(Some(item), detail)));
            supplied.iter().for_each(|name| add(name, "Supplied by Kortix."));
        }
        Vocabulary::Secrets => {
            for list in root.entries_of("env") {
                list.value
                    .items()
                    .iter()
                    .filter_map(Node::as_str)
                    .for_each(|name| add(name, &format!("In `env.{}`.", list.key)));
            }
        }
        Vocabulary::Skills => {
            for skill in project.skills() {
                add(
                    skill.name,
                    &text_of(skill.file.and_then(|file| file.tree()).map(|tree| &tree.root), "description"),
                );
            }
            builtin::managed_skills(format).for_each(|name| add(name, "A Kortix skill."));
        }
        Vocabulary::Tools => {
            let harness = builtin::HARNESS_TOOLS.iter().chain(builtin::NEWER_HARNESS_TOOLS);
            harness
                .filter(|name| !matches!(**name, "invalid" | "list" | "execute" | "plan_exit"))
                .for_each(|name| add(name, "A built-in tool."));
            let are_loaded = format.is_inline() || !root.has("tools");
            builtin::kortix_tools(format).iter().filter(|_| are_loaded).for_each(|name| add(name, "A Kortix tool."));
        }
        Vocabulary::SkillFolders => {
            project
                .files()
                .iter()
                .filter_map(|file| file.path.strip_suffix("/SKILL.md"))
                .take(MOST_FILES)
                .for_each(|folder| add(folder, ""));
        }
        Vocabulary::Files(endings) => {
            let fits = |path: &&str| {
                *path != project.manifest_path() && endings.iter().any(|ending| names::has_extension(path, ending))
            };
            project.files().iter().map(|file| &*file.path).filter(fits).take(MOST_FILES).for_each(|path| add(path, ""));
        }
        _ => {}
    }
    found.retain(|(name, _)| !name.is_empty());
    found
}

/// The entries of the map that declares the names of this kind, if one does.
pub(crate) fn declaring_entries<'a>(site: &'a Site, vocabulary: Vocabulary) -> &'a [Entry] {
    let root = &site.healed.manifest().root;
    match vocabulary {
        Vocabulary::Apps => root.entries_of("apps"),
        Vocabulary::Tools => root.entries_of("tools"),
        Vocabulary::Commands => root.entries_of("commands"),
        Vocabulary::Extensions => root.entries_of("extensions"),
        Vocabulary::Spaces => root.entries_of("spaces"),
        Vocabulary::PolicySets => {
            let connector = with_slug(root.items_of("connectors"), site.key());
            connector.map(|connector| connector.entries_of("policy_sets")).unwrap_or_default()
        }
        _ => &[],
    }
}

pub(crate) fn templates(project: &Documents) -> &[Node] {
    project.manifest().root.get("sandbox").map(|sandbox| sandbox.items_of("templates")).unwrap_or_default()
}

pub(crate) fn with_slug<'a>(items: &'a [Node], slug: &str) -> Option<&'a Node> {
    items.iter().find(|item| item.get("slug").and_then(Node::trimmed) == Some(slug))
}
