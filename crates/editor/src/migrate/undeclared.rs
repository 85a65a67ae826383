//! Declares the agents of a version 1 project that has only their files, since the current format loads no others.

use remit_manifest::{Documents, File, builtin, catalog::Permission, names};
use remit_syntax::{Entry, Node};

use super::{
    draft::Draft,
    refusal::{Refusal, require_loaded},
    table::{Table, list_of},
};

fn name_of(file: &File) -> &str {
    names::last_segment(&file.path).trim_end_matches(".md")
}

pub(super) fn declare_agents(old: &Documents, draft: &mut Draft) -> Result<(), Refusal> {
    let folder = [old.legacy_folder(), "/agents"].concat();
    let is_agent = |file: &&File| {
        file.is_markdown() && names::parent_folder(&file.path) == folder && names::is_slug(name_of(file))
    };
    let files: Vec<&File> = old.files().below(&folder).filter(is_agent).collect();
    require_loaded(&mut files.iter().copied())?;
    let Some((manifest, written)) = old.manifest_file().and_then(|file| Some((file, &file.tree()?.root))) else {
        return Ok(());
    };
    if files.is_empty() {
        return Ok(());
    }

    // Its sessions acted as whoever started them, and the least that anyone holds is a member's role.
    let held = Permission::catalog(old.format()).filter(|permission| permission.is_held_by_members());
    let held: Vec<&str> = held.map(Permission::name).collect();
    let entry = |file: &&File| {
        let grants = [
            ("name", Node::string(name_of(file))),
            ("connectors", Node::string("all")),
            ("kortix_permissions", list_of(&held)),
        ];
        Node::map(grants.into_iter().map(|(key, value)| Entry::made(key, value)).collect())
    };
    let mut root = Table::of(written);
    let chosen = old.opencode_config().and_then(|settings| settings.tree()?.root.get("default_agent")?.trimmed());
    let declared: Vec<&str> = files.iter().map(|file| name_of(file)).collect();
    let usual = if let [only] = declared.as_slice() { only } else { "kortix" };
    let default = [chosen, Some(usual)].into_iter().flatten().find(|name| declared.contains(name));
    if let Some(name) = default.filter(|name| !builtin::RESERVED_AGENT_NAMES.contains(name)) {
        root.set("default_agent", Node::string(name));
    }
    root.set("agents", Node::list(files.iter().map(entry).collect()));
    draft.note(format!(
        "The agents in `{folder}/` are now declared. They acted as whoever started them, so each gets every connector and \
         secret, and a member's permissions. Grant more where one needs it, such as `workspace.gitops.push`."
    ));
    draft.write(old, manifest, &root.finish(), &|_| None)
}
