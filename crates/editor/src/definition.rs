//! Where the name or the path under a cursor is declared.

use remit_manifest::{Documents, File, Location, names, outline::Vocabulary};
use remit_syntax::{
    Node, Span,
    yaml::cursor::{Role, Step},
};

use crate::{
    site::Site,
    vocabulary::{declaring_entries, templates, with_slug},
};

/// `offset` counts UTF-16 units. What Kortix supplies is declared nowhere, and a file is declared at its start.
pub fn definition(project: &Documents, path: &str, offset: usize) -> Option<Location> {
    let site = Site::find(project, path, offset).filter(|site| !site.cursor.word.is_empty())?;
    let route = site.cursor.route.as_slice();
    let span = match (site.cursor.role, route) {
        (Role::Key, [Step::Key("agents")]) => {
            start(site.healed.files().find(site.healed.agent(site.word())?.file.as_ref()?)?)
        }
        (Role::Key, [Step::Key("agents"), _, Step::Key("tools")]) => declaration(&site, Vocabulary::Tools)?,
        (Role::Key, _) => declaration(&site, site.key_vocabulary()?)?,
        _ => declaration(&site, site.meaning(route).names?)?,
    };
    Some(site.locate(span))
}

fn start(file: &File) -> Span {
    Span::new(file.id, 0..0)
}

fn declaration(site: &Site, vocabulary: Vocabulary) -> Option<Span> {
    let (project, name) = (&site.healed, site.word().trim());
    let (root, files) = (&project.manifest().root, project.files());
    let slug_in = |items: &[Node]| Some(with_slug(items, name)?.get("slug")?.span);
    match vocabulary {
        Vocabulary::Permissions => None,
        Vocabulary::Agents => Some(project.agent(name)?.name_span),
        Vocabulary::Connectors => slug_in(root.items_of("connectors")),
        Vocabulary::Templates => slug_in(templates(project)),
        Vocabulary::Secrets => {
            let mut declared = root.entries_of("env").iter().flat_map(|list| list.value.items());
            Some(declared.find(|secret| secret.trimmed() == Some(name))?.span)
        }
        Vocabulary::Skills if project.format().is_inline() => Some(root.get("skills")?.entry(name)?.key_span),
        Vocabulary::Skills => project.skills().into_iter().find(|skill| skill.name == name)?.file.map(start),
        Vocabulary::SkillFolders => files.find(&format!("{name}/SKILL.md")).map(start),
        Vocabulary::Files(endings) => {
            let fits = |file: &&File| endings.iter().any(|ending| names::has_extension(&file.path, ending));
            files.find(name).or_else(|| files.below(&names::normalize_path(name)?).find(fits)).map(start)
        }
        Vocabulary::Apps
        | Vocabulary::Tools
        | Vocabulary::Commands
        | Vocabulary::Extensions
        | Vocabulary::Spaces
        | Vocabulary::PolicySets => {
            Some(declaring_entries(site, vocabulary).iter().find(|entry| *entry.key == *name)?.key_span)
        }
    }
}
