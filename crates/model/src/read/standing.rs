//! Whether a declared agent runs.

use remit_manifest::{AgentEntry, Format, Grant, GrantKind, Name, Scope, names, suggest::Names};
use remit_syntax::{Entry, Node};

use super::{fields::is_off, source::Source};
use crate::{Behavior, Runs, Stop};

pub(super) fn runs(source: &Source, agent: &AgentEntry, behavior: &Behavior) -> Runs {
    let at = |key| agent.block.get(key).map(|value| value.span);
    let is_disabled =
        |enabled: &Node| enabled.as_bool() == Some(false) || (agent.format == Format::V1 && is_off(enabled));
    if agent.block.get("enabled").is_some_and(is_disabled) || (source.is_converted && behavior.roles.is_off) {
        return Runs::No(Stop::Disabled, at("enabled"));
    }
    if source.format == Format::Current {
        let documents = source.documents;
        let is_missing = |file: &str| documents.scope() == Scope::Project && !documents.files().exists(file);
        return match source.halted_at {
            Some(span) => Runs::No(Stop::Halted, Some(span)),
            None if !source.keeps("agents", &agent.name) => Runs::No(Stop::Dropped, Some(agent.name_span)),
            None if agent.file.as_deref().is_some_and(is_missing) => Runs::No(Stop::MissingPrompt, at("prompt_file")),
            None => Runs::Yes,
        };
    }
    if !names::is_slug(&agent.name) || !agent.block.is_map() {
        return Runs::No(Stop::Malformed, Some(agent.name_span));
    }
    malformed_key(agent).map_or(Runs::Yes, |key| Runs::No(Stop::Malformed, at(key)))
}

/// The key that keeps an agent of versions 1 to 3 from loading.
fn malformed_key(agent: &AgentEntry) -> Option<&'static str> {
    let block = &agent.block;
    if let (Some(old), Some(new)) = (block.get_set("kortix_cli"), block.get_set("kortix_permissions"))
        && !Grant::are_spelled_alike(old, new)
    {
        return Some("kortix_cli");
    }
    if agent.format == Format::V1 {
        let is_malformed = |key: &&str| block.get(key).is_some_and(|value| !Grant::is_well_formed(value));
        return ["kortix_permissions", "kortix_cli", "connectors", "env", "apps"].into_iter().find(is_malformed);
    }
    if block.get_set("file").is_some_and(|file| !file.as_str().is_some_and(names::is_markdown_path)) {
        return Some("file");
    }
    if block.get_set("workspace").is_some_and(|workspace| !is_workspace(workspace, agent.format)) {
        return Some("workspace");
    }
    let key =
        if block.get_set("connectors_required").is_some() { "connectors_required" } else { "connectors_personal" };
    let required = block.get_set(key)?;
    let Grant::Names(granted) = Grant::read(agent.grant_value(GrantKind::Connectors)) else { return None };
    let granted: Names = granted.iter().map(|name| name.text).collect();
    Name::all_in(required).any(|name| !granted.contains(name.text)).then_some(key)
}

fn is_workspace(value: &Node, format: Format) -> bool {
    let is_known = |entry: &Entry| match &*entry.key {
        "project_repository" => entry.value.as_bool().is_some(),
        "sandbox" | "repos" | "setup" => format == Format::V3,
        _ => false,
    };
    matches!(value.trimmed(), Some("runtime" | "read" | "branch"))
        || (value.is_map() && value.entries().iter().all(is_known))
}
