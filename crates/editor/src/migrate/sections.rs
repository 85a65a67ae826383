//! The top level of an older manifest, and of each file that it imports, in the current format.

use remit_manifest::{AgentEntry, Documents, File, Format, GrantKind, outline::is_importable};
use remit_model::Project;
use remit_policy::quoted;
use remit_syntax::{Entry, Map, Node};

use super::{agent::Converter, draft::Draft, refusal::Refusal, registries::Registries, table::Table};

/// What the current format keeps of the top of a version 1 manifest. Version 2 adds `apps` and `tools`.
const KEPT: &[&str] = &[
    "project",
    "default_agent",
    "agents",
    "imports",
    "env",
    "connectors",
    "triggers",
    "sandbox",
    "sandboxes",
    "policy",
    "policies",
    "approvals",
];
/// Keys that go without a word: they say nothing any more, or what they said is written elsewhere.
const SPENT: &[&str] = &["kortix_version", "runtime", "opencode", "pi", "harnesses", "$schema"];

pub(super) fn convert(old: &Documents, project: &Project, draft: &mut Draft) -> Result<(), Refusal> {
    if let Some(reason) = project.too_many_shared_rules() {
        return Err(Refusal::because(reason.into()));
    }
    let registries = Registries::gather(old, project, draft)?;
    let subagents = project.agents().flat_map(|agent| agent.grant(GrantKind::Subagents).names()).map(|name| &**name);
    let converter = Converter { old, project, registries: &registries, subagents: subagents.collect() };
    let manifest = old.manifest();
    for file in old.manifest_files() {
        let Some(written) = file.tree().map(|parsed| &parsed.root).filter(|root| root.is_map()) else { continue };
        let mut root = Table::of(written);
        drop_unread_keys(old, file, &mut root, draft);
        convert_agents(&converter, &mut root, draft);
        convert_tools_and_extensions(&mut root);
        root.rewrite_each("connectors", &mut |_, connector| convert_connector(connector));
        if manifest.file == Some(file.id) {
            for (key, added) in [
                ("skills", &registries.skills),
                ("commands", &registries.commands),
                ("extensions", &registries.extensions),
            ] {
                register(&mut root, key, added);
            }
        }
        let absorbed = |entry: &Entry| {
            let agent =
                old.agent(&entry.key).filter(|agent| agent.name_span == entry.key_span && !agent.format.is_inline());
            let path = agent.map_or_else(|| entry.value.get("prompt_file")?.as_str(), |agent| agent.file.as_deref())?;
            old.files().find(path).filter(|_| !old.format().is_inline()).map(|file| file.id)
        };
        draft.write(old, file, &root.finish(), &absorbed)?;
    }
    Ok(())
}

fn drop_unread_keys(old: &Documents, file: &File, root: &mut Table, draft: &mut Draft) {
    let (format, mut dropped) = (old.format(), Vec::new());
    root.retain(&mut |Entry { key, value, .. }| {
        let is_kept = match &**key {
            _ if old.manifest().file != Some(file.id) => is_importable(key, format),
            "runtime" => format != Format::V1 && value.trimmed() == Some("pi"),
            key if format.is_inline() => key != "kortix_version",
            "apps" | "tools" => format == Format::V2,
            "imports" => file.is_yaml(),
            "default_agent" => value.trimmed().is_some_and(|name| old.agent(name).is_some()),
            key => KEPT.contains(&key),
        };
        dropped.extend((!is_kept && !SPENT.contains(&&**key)).then(|| key.clone()));
        is_kept
    });
    if !dropped.is_empty() {
        let keys: Vec<&str> = dropped.iter().map(|key| &**key).collect();
        let place =
            if old.manifest().file == Some(file.id) { "the manifest".into() } else { format!("`{}`", file.path) };
        draft.note(format!("Left out of {place}, where today's Kortix reads no such key: {}.", quoted(&keys)));
    }
}

fn convert_agents(converter: &Converter, root: &mut Table, draft: &mut Draft) {
    let old = converter.old;
    if old.format() != Format::V1 {
        let mut convert =
            |name: &str, block: &Node| old.agent(name).map_or(block.clone(), |agent| converter.convert(agent, draft));
        return root.rewrite_each("agents", &mut convert);
    }
    if root.get("agents").is_some() {
        let entry = |agent: &AgentEntry| Entry {
            key: agent.name.clone(),
            key_span: agent.name_span,
            value: converter.convert(agent, draft),
        };
        root.set_filled("agents", Node::map(old.agents().iter().map(entry).collect()));
    }
}

/// Kortix's own tools need no entry, and nothing loads an OpenCode plugin.
fn convert_tools_and_extensions(root: &mut Table) {
    root.rewrite_each("extensions", &mut |_, extension| {
        let mut extension = Table::of(extension);
        extension.remove("opencode");
        extension.finish()
    });
    for key in ["tools", "extensions"] {
        let Some(written) = root.get(key).cloned() else { continue };
        let mut section = Table::of(&written);
        section.retain(&mut |entry| {
            entry.value.has("pi") || entry.value.as_str().is_some_and(|module| !module.starts_with("kortix:"))
        });
        root.set_filled(key, section.finish());
    }
}

/// Only version 1 takes these keys.
fn convert_connector(written: &Node) -> Node {
    let mut connector = Table::of(written);
    connector.remove("agent_scope");
    if written.get("credential").is_some_and(|credential| !credential.folds_to(&["shared"])) {
        connector.rename("credential", "authorization_strategy");
        connector.set("authorization_strategy", Node::string("user"));
    }
    connector.finish()
}

fn register(root: &mut Table, key: &str, added: &Map) {
    if !added.entries().is_empty() {
        let written = root.get(key).map(Node::entries).unwrap_or_default();
        root.set(key, Node::map(written.iter().chain(added.entries()).cloned().collect()));
    }
}
