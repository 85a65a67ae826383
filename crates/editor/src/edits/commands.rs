//! The edits behind `agents scope` and `agents config`, which read their arguments as Kortix's commands do.

use remit_manifest::{Documents, Format, Grant, GrantKind, names};
use remit_syntax::{Entry, FileId, Map, Node, ecma, emit, jsonc};

use super::{
    draft::Draft,
    keys::{self, GRANTS, is_behavior},
    refusal::{Outcome, Refusal, refuse},
};

const BEHAVIOR: &str = "behavior";
const MOST_ENTRIES: usize = 500;
const LONGEST_ENTRY: usize = 200;
/// Keys that a whole new block leaves as they are, unless it names them.
const SURVIVORS: &[&str] = &["file", "prompt_file", "harnesses", "network_egress", "policy_sets"];

/// One flag of `agents scope`.
#[derive(Clone, Copy, Debug)]
pub enum ScopeChange<'a> {
    /// `all`, `none`, or names between commas.
    Secrets(&'a str),
    Connectors(&'a str),
    Apps(&'a str),
    /// `<slug>=<name>`, where the name `base` removes the entry.
    PolicySet(&'a str),
}

pub fn scope(project: &Documents, agent: &str, changes: &[ScopeChange]) -> Outcome {
    let mut draft = Draft::of(project)?;
    draft.agent(agent)?;
    for change in changes {
        match *change {
            ScopeChange::Secrets(value) => draft.set_on_agent(agent, &["secrets"], read_scope(value)?.as_ref())?,
            ScopeChange::Apps(value) => draft.set_on_agent(agent, &["apps"], read_scope(value)?.as_ref())?,
            ScopeChange::Connectors(value) => set_connectors(&mut draft, agent, read_scope(value)?.as_ref())?,
            ScopeChange::PolicySet(choice) => choose_policy_set(&mut draft, agent, choice)?,
        }
    }
    draft.finish()
}

fn read_scope(value: &str) -> Result<Option<Node>, Refusal> {
    let names: Vec<&str> = value.split(',').map(ecma::trim).filter(|name| !name.is_empty()).collect();
    match ecma::trim(value) {
        "all" | "*" => Ok(Some(Node::string("all"))),
        word if word == "none" || names.is_empty() => Ok(None),
        _ if names.len() > MOST_ENTRIES || names.iter().any(|name| ecma::length(name) > LONGEST_ENTRY) => {
            refuse("invalid-argument", "A list has at most 500 names, of at most 200 characters each.".into())
        }
        _ => Ok(Some(Node::list(names.into_iter().map(Node::string).collect()))),
    }
}

fn set_connectors(draft: &mut Draft, name: &str, value: Option<&Node>) -> Result<(), Refusal> {
    draft.set_on_agent(name, &["connectors"], value)?;
    let (agent, grant) = (draft.agent(name)?, Grant::read(value));
    let required = ["connectors_required", "connectors_personal"]
        .into_iter()
        .find_map(|key| agent.block.get(key)?.as_list())
        .unwrap_or_default();
    let kept: Vec<Node> =
        required.iter().filter(|slug| slug.trimmed().is_some_and(|slug| grant.covers(slug))).cloned().collect();
    if kept.len() == required.len() {
        return Ok(());
    }
    draft.set_on_agent(name, &["connectors_required"], (!kept.is_empty()).then(|| Node::list(kept)).as_ref())
}

fn choose_policy_set(draft: &mut Draft, name: &str, choice: &str) -> Result<(), Refusal> {
    let Some((slug, set)) = choice.split_once('=').map(|(slug, set)| (ecma::trim(slug), ecma::trim(set))) else {
        return refuse("invalid-argument", format!("`{choice}` must be `<slug>=<name>`."));
    };
    let agent = draft.agent(name)?;
    if set == "base" {
        let is_last = agent.block.entries_of("policy_sets").iter().all(|entry| *entry.key == *slug);
        return draft.set_on_agent(name, &if is_last { vec!["policy_sets"] } else { vec!["policy_sets", slug] }, None);
    }
    let is_declared = draft
        .project
        .manifest()
        .root
        .items_of("connectors")
        .iter()
        .any(|connector| connector.get("slug").and_then(Node::trimmed) == Some(slug));
    if !is_declared || !Grant::read(agent.grant_value(GrantKind::Connectors)).covers(slug) {
        return refuse("invalid-edit", format!("`{slug}` must be a declared connector that `{name}` is granted."));
    }
    draft.set_on_agent(name, &["policy_sets", slug], Some(&Node::string(set)))
}

/// An agent's block as JSON, with its behaviour and prompt under `behavior`.
pub fn configuration(project: &Documents, agent: &str) -> Result<String, Refusal> {
    Ok(emit::json(&read_block(&mut Draft::of(project)?, agent)?))
}

fn read_block(draft: &mut Draft, name: &str) -> Result<Node, Refusal> {
    let agent = draft.agent(name)?;
    let fields = agent.fields().map(Node::entries).unwrap_or_default().iter();
    let mut behavior: Map = fields
        .filter(|entry| is_behavior(&entry.key) && (agent.format.is_inline() || *entry.key != *"prompt"))
        .cloned()
        .collect();
    if agent.file.is_some() {
        let (file, text) = draft.agent_file(&agent)?;
        let prompt =
            if agent.format.is_inline() { &text } else { remit_syntax::frontmatter::parse(file, &text).body.of(&text) };
        behavior.insert(Entry::made("prompt", Node::string(prompt)));
    }
    let own = agent.block.entries().iter().filter(|entry| !is_behavior(&entry.key)).cloned();
    Ok(Node::map(own.chain([Entry::made(BEHAVIOR, Node::map(behavior))]).collect()))
}

/// Replaces an agent's block with the JSON `block`, if given, which may create it; then applies each `key=value`.
pub fn configure(project: &Documents, agent: &str, block: Option<&str>, settings: &[&str]) -> Outcome {
    let mut draft = Draft::of(project)?;
    if let Some(parsed) = block.map(|json| jsonc::parse(FileId::default(), json)) {
        if let Some(error) = parsed.error {
            return refuse("invalid-argument", error.message);
        }
        write_block(&mut draft, agent, &parsed.root)?;
    }
    draft.agent(agent)?;
    for setting in settings {
        let Some((key, text)) = setting.split_once('=') else {
            return refuse("invalid-argument", format!("`{setting}` must be `<key>=<value>`."));
        };
        let route: Vec<&str> = key.split('.').filter(|part| !part.is_empty()).take(remit_syntax::MAX_DEPTH).collect();
        let parsed = jsonc::parse(FileId::default(), text);
        // Text that is only a comment, or has one after it, is JSONC and not JSON.
        let is_json = parsed.error.is_none() && !text.trim().is_empty() && parsed.root.span.of(text) == text.trim();
        set(&mut draft, agent, &route, Some(&if is_json { parsed.root } else { Node::string(text) }))?;
    }
    draft.finish()
}

fn set(draft: &mut Draft, name: &str, route: &[&str], value: Option<&Node>) -> Result<(), Refusal> {
    let (agent, format) = (draft.agent(name)?, draft.project.format());
    let is_offered = |key: &str| {
        keys::of_agent(format).keys().iter().any(|(offered, _)| *offered == key)
            || (key, format) == ("repository_access", Format::V2)
    };
    match route {
        [BEHAVIOR] => {
            let Some(wanted) = value.filter(|value| value.is_map()) else {
                return refuse("invalid-argument", "`behavior` must be a map.".into());
            };
            let old = read_block(draft, name)?;
            let dropped =
                old.entries_of(BEHAVIOR).iter().filter(|field| !wanted.has(&field.key) && *field.key != *"prompt");
            let mut changes = wanted
                .entries()
                .iter()
                .map(|field| (&field.key, Some(&field.value)))
                .chain(dropped.map(|field| (&field.key, None)));
            changes.try_for_each(|(key, value)| draft.set_behavior(name, &[key], value))
        }
        [BEHAVIOR, field @ ..] => draft.set_behavior(name, field, value),
        ["file"] if value.and_then(Node::as_str) == agent.file.as_deref() => Ok(()),
        ["file", ..] if format == Format::V2 => {
            refuse("invalid-edit", "An agent's `file` cannot be changed this way.".into())
        }
        [key, ..] if is_offered(key) || value.is_none() => draft.set_on_agent(name, route, value),
        [key, ..] if is_behavior(key) => refuse("invalid-argument", format!("Write `behavior.{key}`.")),
        _ => {
            refuse("invalid-argument", format!("`{}` is not a key of an agent in {}.", route.join("."), format.label()))
        }
    }
}

/// Makes an agent's entry say what `block` does. Behaviour is left alone unless the block has `behavior`.
pub(super) fn write_block(draft: &mut Draft, name: &str, block: &Node) -> Result<(), Refusal> {
    if !block.is_map() {
        return refuse("invalid-argument", "An agent's block must be a map.".into());
    }
    if draft.project.agent(name).is_none() {
        // Writing the first entry with its keys gives a block, where `{}` would grow into one long line.
        let is_plain =
            |entry: &&Entry| GRANTS.contains(&&*entry.key) || *entry.key == *"file" || *entry.key == *"prompt_file";
        let inline = block
            .entries_of(BEHAVIOR)
            .iter()
            .filter(|field| draft.project.format().is_inline() && *field.key != *"prompt");
        let first: Map = inline.chain(block.entries().iter().filter(is_plain)).cloned().collect();
        draft.set_in_root(&["agents", name], Some(&Node::map(first)))?;
        if let Some(agent) =
            draft.project.agent(name).filter(|agent| agent.format == Format::V2 && names::is_slug(name)).cloned()
        {
            draft.agent_file(&agent)?;
        }
    }
    for entry in block.entries() {
        set(draft, name, &[&entry.key], Some(&entry.value))?;
    }
    let is_kept = |key: &str| block.has(key) || SURVIVORS.contains(&key) || is_behavior(key);
    let written = draft.project.fixer().written(&draft.agent(name)?.block).map(|(_, written)| written.clone());
    let mut dropped = written.iter().flat_map(Node::entries).filter(|entry| !is_kept(&entry.key));
    dropped.try_for_each(|entry| draft.set_on_agent(name, &[&entry.key], None))
}
