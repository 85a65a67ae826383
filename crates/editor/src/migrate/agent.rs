//! One agent's entry in the current format.

use remit_manifest::{AgentEntry, Documents, Format, GrantKind, outline::is_behavior_field, suggest::Names};
use remit_model::{Agent, Codemode, Mode, Project};
use remit_syntax::{Entry, Node};

use super::{
    draft::Draft,
    grants::Before,
    permissions,
    registries::Registries,
    rules,
    table::{Table, list_of, relisted},
};

/// The keys that each version reads. Any other did nothing, and must not come into force.
const READ_IN_V1: &[&str] =
    &["enabled", "connectors", "apps", "env", "kortix_permissions", "kortix_cli", "description", "model"];
const READ_IN_V2: &[&str] = &[
    "enabled",
    "file",
    "sandbox",
    "connectors",
    "secrets",
    "apps",
    "kortix_permissions",
    "kortix_cli",
    "skills",
    "tools",
    "connectors_required",
    "connectors_personal",
    "workspace",
    "repository_access",
    "network_egress",
    "policy_sets",
];

pub(super) struct Converter<'a> {
    pub old: &'a Documents,
    pub project: &'a Project,
    pub registries: &'a Registries,
    /// The agents that a `subagents` grant names.
    pub subagents: Names<'a>,
}

impl Converter<'_> {
    pub(super) fn convert(&self, written: &AgentEntry, draft: &mut Draft) -> Node {
        let Some(agent) = self.project.agent(&written.name) else { return written.block.clone() };
        let mut entry = Table::of(&written.block);
        if written.format.is_inline() {
            self.drop_opencode_extensions(agent, &mut entry);
        } else {
            self.absorb_file(written, agent, &mut entry, draft);
            self.write_what_folders_gave(written, agent, &mut entry);
        }
        // On pi an agent with no `mode` was no subagent, and now it would be one.
        if agent.mode().is_none() && !self.subagents.contains(&*written.name) {
            entry.set("mode", Node::string("primary"));
        }
        let shared = self.old.opencode_config().and_then(|settings| settings.tree()?.root.get("permission"));
        rules::convert(agent, shared.filter(|_| rules::inherits(self.project, agent)), &mut entry);

        let switches =
            written.fields().filter(|_| written.format == Format::V1).map(|fields| fields.entries_of("tools"));
        let is_off = |switch: &&Entry| switch.value.as_bool() == Some(false);
        let switched_off: Vec<&str> =
            switches.unwrap_or_default().iter().filter(is_off).map(|switch| &*switch.key).collect();
        let before = Before::of(self.project, agent);
        before.write_skills(self.registries, &mut entry);
        let has_subagents = before.write_subagents(&mut entry);
        before.write_tools(has_subagents, &switched_off, &mut entry);
        // pi gave no subagent this tool.
        if agent.mode() == Some(Mode::Subagent) && agent.grant(GrantKind::Tools).covers(GrantKind::Tools, "codemode") {
            entry.set("codemode", Node::string("off"));
        }
        permissions::convert(agent, &mut entry);
        entry.finish()
    }

    /// Moves the frontmatter into the entry, and leaves the file as its prompt.
    fn absorb_file(&self, written: &AgentEntry, agent: &Agent, entry: &mut Table, draft: &mut Draft) {
        let is_v1 = written.format == Format::V1;
        entry.retain(&mut |entry| if is_v1 { READ_IN_V1 } else { READ_IN_V2 }.contains(&&*entry.key));
        entry.rename("connectors_personal", "connectors_required");
        entry.rename("env", "secrets");
        if is_v1 && entry.get("secrets").is_none_or(Node::is_null) {
            entry.set("secrets", Node::string("all"));
        }
        let is_enabled = agent.is_enabled() && !agent.behavior.roles.is_off;
        if !is_enabled || entry.get("enabled").is_some() {
            entry.set("enabled", Node::bool(is_enabled));
        }

        let file = written.file.as_ref().and_then(|path| self.old.files().find(path));
        entry.rename("file", "prompt_file");
        match file.filter(|file| draft.strip_frontmatter(file)) {
            Some(file) if entry.get("prompt_file").is_some() => entry.set("prompt_file", Node::string(&file.path)),
            Some(file) => {
                let first =
                    written.block.entries().iter().map(|entry| &*entry.key).find(|key| entry.get(key).is_some());
                entry.insert_before(first, vec![Entry::made("prompt_file", Node::string(&file.path))]);
            }
            None => entry.remove("prompt_file"),
        }
        let mut fields = written.fields().map(Node::entries).unwrap_or_default().to_vec();
        let has_steps = fields.iter().any(|field| &*field.key == "steps");
        fields
            .iter_mut()
            .filter(|field| &*field.key == "maxSteps" && !has_steps)
            .for_each(|field| field.key = "steps".into());
        fields.retain(|field| is_behavior_field(&field.key) && !field.value.is_null());
        entry.insert_before(None, fields);
    }

    /// Commands and extensions used to reach every agent without a grant.
    fn write_what_folders_gave(&self, written: &AgentEntry, agent: &Agent, entry: &mut Table) {
        if !self.registries.commands.entries().is_empty() {
            entry.set("commands", Node::string("*"));
        }
        entry.set_filled("extensions", list_of(&self.registries.extensions_for(&self.old.pi_packages(written))));
        match agent.codemode.value {
            Codemode::On => {}
            Codemode::Off => entry.set("codemode", Node::string("off")),
            Codemode::Only => entry.set("codemode", Node::string("only")),
        }
    }

    fn drop_opencode_extensions(&self, agent: &Agent, entry: &mut Table) {
        let root = &self.old.manifest().root;
        let runs_on_pi =
            |name: &&str| root.get("extensions").and_then(|all| all.get(name)).is_none_or(|own| own.has("pi"));
        let named = agent.grant(GrantKind::Extensions).names();
        let kept: Vec<&str> = named.iter().map(|name| &**name).filter(runs_on_pi).collect();
        if let Some(old) = entry.get("extensions").filter(|_| kept.len() < named.len()) {
            let new = old
                .get("exclude")
                .map_or(relisted(Some(old), &kept), |list| Node::pair("exclude", relisted(Some(list), &kept)));
            entry.set("extensions", new);
        }
    }
}
