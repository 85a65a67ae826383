//! The host's own agent editor. Each route makes one commit on the default branch.

use serde_json::{Value, json};

use super::call::Call;
use crate::body::{Fields, Object};
use crate::git::DEFAULT_BRANCH;
use crate::governance::AgentEdit;
use crate::host::Host;
use crate::http::{HostResponse, Reply, coded, ok};
use crate::permission::PROJECT_READ;
use crate::views::set;

const AGENT_WRITE: &str = "project.agent.write";
const CONNECTOR_WRITE: &str = "project.connector.write";
const SCHEMA_VERSION: u8 = 3;
const MAX_NAMES: usize = 500;
const MAX_NAME: usize = 200;

/// What a saved block does to a key that it leaves out.
#[derive(Clone, Copy, PartialEq)]
enum LeftOut {
    Removed,
    Kept,
    /// Kept even when it is sent.
    Ignored,
}

/// Each key of a block, whether it is a grant, and what leaving it out does.
const KEYS: &[(&str, bool, LeftOut)] = &[
    ("tools", true, LeftOut::Removed),
    ("skills", true, LeftOut::Removed),
    ("connectors", true, LeftOut::Removed),
    ("secrets", true, LeftOut::Removed),
    ("apps", true, LeftOut::Removed),
    ("kortix_permissions", true, LeftOut::Removed),
    ("connectors_required", false, LeftOut::Removed),
    ("enabled", false, LeftOut::Removed),
    ("sandbox", false, LeftOut::Removed),
    ("subagents", true, LeftOut::Kept),
    ("commands", true, LeftOut::Kept),
    ("extensions", true, LeftOut::Kept),
    ("codemode", false, LeftOut::Kept),
    ("context", false, LeftOut::Kept),
    ("policy_sets", false, LeftOut::Kept),
    ("title", false, LeftOut::Kept),
    ("run", false, LeftOut::Kept),
    ("timeout", false, LeftOut::Kept),
    ("space", false, LeftOut::Kept),
    ("behavior", false, LeftOut::Kept),
    ("file", false, LeftOut::Ignored),
    ("workspace", false, LeftOut::Ignored),
    ("repository_access", false, LeftOut::Ignored),
    ("network_egress", false, LeftOut::Ignored),
    ("harnesses", false, LeftOut::Ignored),
];

pub(super) fn get_config(host: &Host, call: Call<'_>, project: &str, agent: &str) -> Reply {
    call.enter_project(host, project, PROJECT_READ)?;
    let is_built_in = host.governance.is_built_in(agent);
    let mut config = json!({
        "agent": agent,
        "schema_version": SCHEMA_VERSION,
        "editable": !is_built_in,
        "default_agent": host.governance.default_agent(),
        "block": if is_built_in { None } else { Some(block_of(host, agent)?) },
    });
    if is_built_in {
        set(&mut config, "builtin", "my_kortix".into());
    }
    ok(&config)
}

/// The agent's entry as the API spells it.
fn block_of(host: &Host, agent: &str) -> Reply<Object> {
    let mut written = host.governance.agent_block(agent)?;
    for (old, new) in [("prompt_file", "file"), ("kortix_cli", "kortix_permissions")] {
        if let Some(value) = written.shift_remove(old) {
            written.entry(new).or_insert(value);
        }
    }
    let known = written.into_iter().filter_map(|(key, value)| {
        let (_, is_grant, _) = KEYS.iter().find(|(name, ..)| *name == key)?;
        Some((key, if *is_grant && value == "*" { "all".into() } else { value }))
    });
    Ok(known.collect())
}

/// As in Kortix, a block that leaves out `tools` grants every tool, and one that leaves out `enabled` enables.
pub(super) fn put_config(host: &mut Host, call: Call<'_>, project: &str, agent: &str) -> Reply {
    enter(host, call, project, agent)?;
    let mut sent = Fields::parse(call.body)?.0;
    let is_declared = host.governance.agent_names().iter().any(|name| name == agent);
    let present = if is_declared { block_of(host, agent)? } else { Object::new() };
    if sent.get("file").is_some_and(|file| Some(file) != present.get("file")) {
        return Err(coded(400, "invalid_config", "An agent's `file` cannot be changed here."));
    }
    let mut block = Object::new();
    for &(key, is_grant, left_out) in KEYS {
        let value = sent.shift_remove(key).filter(|_| left_out != LeftOut::Ignored);
        if is_grant && value.as_ref().is_some_and(|grant| !is_a_grant(grant.get("exclude").unwrap_or(grant))) {
            return Err(not_a_grant(key));
        }
        let value = value.or_else(|| present.get(key).filter(|_| left_out != LeftOut::Removed).cloned());
        let clears = |value: &Value| match key {
            "tools" => false,
            "policy_sets" => *value == json!({}),
            "space" => *value == "",
            _ => is_grant && *value == "none",
        };
        block.extend(value.filter(|value| key != "file" && !clears(value)).map(|value| (key.to_owned(), value)));
    }
    if let Some(key) = sent.keys().next() {
        return Err(coded(400, "invalid_body", &format!("`{key}` is not a key of an agent.")));
    }
    // A prompt in the manifest cannot be empty, so emptying one is a step of its own.
    let behavior = block.get_mut("behavior").and_then(Value::as_object_mut);
    let behavior = behavior.filter(|behavior| behavior.get("prompt").is_none_or(|prompt| prompt == ""));
    let empties_prompt = behavior.map(|behavior| behavior.shift_remove("prompt")).is_some();
    if let Some(required) = block.shift_remove("connectors_required") {
        block
            .extend(still_granted(&required, block.get("connectors")).map(|kept| ("connectors_required".into(), kept)));
    }
    let sets = block.get("policy_sets").cloned();
    if sets.as_ref() != present.get("policy_sets") {
        host.authorize(call.caller, CONNECTOR_WRITE)?;
    }
    let mut edits = vec![AgentEdit::Block(agent, block), AgentEdit::Grant(agent, "policy_sets", sets)];
    edits.extend(empties_prompt.then_some(AgentEdit::EmptyPrompt(agent)));
    commit(host, call, &edits, "invalid_config")?;
    ok(&json!({ "ok": true, "agent": agent, "schema_version": SCHEMA_VERSION, "block": block_of(host, agent)? }))
}

pub(super) fn put_scope(host: &mut Host, call: Call<'_>, project: &str, agent: &str) -> Reply {
    const GRANTS: [(&str, &str); 3] = [("env", "secrets"), ("connectors", "connectors"), ("apps", "apps")];
    enter(host, call, project, agent)?;
    let (sent, present) = (Fields::parse(call.body)?.0, block_of(host, agent)?);
    let mut edits = Vec::new();
    for (field, key) in GRANTS {
        match sent.get(field) {
            None => {}
            Some(grant) if !is_a_grant(grant) || *grant == "none" => return Err(not_a_grant(field)),
            Some(grant) => edits.push(AgentEdit::Grant(agent, key, Some(grant.clone()).filter(|it| *it != json!([])))),
        }
    }
    let latest = |key: &str| sent.get(key).or(present.get(key));
    if sent.contains_key("connectors") || sent.contains_key("connectors_required") {
        let kept = latest("connectors_required").and_then(|required| still_granted(required, latest("connectors")));
        // Emptied first, since each edit must leave a manifest that is valid.
        edits.insert(0, AgentEdit::Grant(agent, "connectors_required", None));
        edits.push(AgentEdit::Grant(agent, "connectors_required", kept));
    }
    if let Some(chosen) = sent.get("policy_sets") {
        host.authorize(call.caller, CONNECTOR_WRITE)?;
        edits.push(AgentEdit::Grant(agent, "policy_sets", merged_sets(present.get("policy_sets"), chosen)?));
    }
    if edits.is_empty() {
        return Err(coded(400, "nothing_to_update", "Send env, connectors, apps, connectors_required or policy_sets."));
    }
    commit(host, call, &edits, "invalid_scope")?;

    let saved = block_of(host, agent)?;
    let mut shown =
        json!({ "ok": true, "agent": agent, "policy_sets": saved.get("policy_sets").unwrap_or(&json!({})) });
    for (field, key) in GRANTS.into_iter().chain([("connectors_required", "connectors_required")]) {
        set(&mut shown, field, saved.get(key).filter(|grant| *grant != "none").cloned().unwrap_or(json!([])));
    }
    ok(&shown)
}

fn merged_sets(present: Option<&Value>, chosen: &Value) -> Reply<Option<Value>> {
    let mut sets = present.and_then(Value::as_object).cloned().unwrap_or_default();
    let wrong = || coded(400, "invalid_policy_set_name", "`policy_sets` gives each connector a set's name, or null.");
    for (connector, name) in chosen.as_object().ok_or_else(wrong)? {
        match name {
            _ if name.is_null() || name == "base" => sets.shift_remove(connector),
            Value::String(_) => sets.insert(connector.clone(), name.clone()),
            _ => return Err(wrong()),
        };
    }
    Ok((!sets.is_empty()).then_some(sets.into()))
}

pub(super) fn put_default(host: &mut Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, AGENT_WRITE)?;
    let agent = named_agent(call)?;
    commit(host, call, &[AgentEdit::Default(&agent)], "invalid_config")?;
    ok(&json!({ "ok": true, "default_agent": agent }))
}

pub(super) fn grant_secret(host: &mut Host, call: Call<'_>, project: &str, secret: &str) -> Reply {
    let agent = named_agent(call)?;
    enter(host, call, project, &agent)?;
    host.authorize(call.caller, "project.secret.read")?;
    let agents = host.governance.agent_names();
    let mut secrets = host.governance.secrets_of(&agent);
    let already_granted = secrets.iter().any(|held| held.eq_ignore_ascii_case(secret));
    secrets.extend((!already_granted).then(|| secret.to_owned()));
    let edit = if agents.contains(&agent) {
        AgentEdit::Grant(&agent, "secrets", Some(secrets.into()))
    } else {
        AgentEdit::Block(&agent, Object::from_iter([("secrets".to_owned(), secrets.into())]))
    };
    commit(host, call, &[edit], "invalid_config")?;
    ok(
        &json!({ "identifier": secret, "agent": agent, "already_granted": already_granted, "adopted_governance": agents.is_empty() }),
    )
}

fn enter(host: &Host, call: Call<'_>, project: &str, agent: &str) -> Reply<()> {
    call.enter_project(host, project, AGENT_WRITE)?;
    if host.governance.is_built_in(agent) {
        return Err(coded(409, "builtin_agent_managed", "My Kortix is built in, and cannot be changed."));
    }
    Ok(())
}

fn named_agent(call: Call<'_>) -> Reply<String> {
    Fields::parse(call.body)?.take_name(&["agent"])?.ok_or_else(|| coded(400, "invalid_body", "`agent` is required."))
}

fn commit(host: &mut Host, call: Call<'_>, edits: &[AgentEdit<'_>], invalid_code: &str) -> Reply<()> {
    let changes = host.governance.edit(host.writer(call.caller)?, edits, invalid_code)?;
    if !changes.is_empty() {
        host.edit_repository(|repository| repository.push(DEFAULT_BRANCH, changes));
    }
    Ok(())
}

fn is_a_grant(value: &Value) -> bool {
    let is_name = |name: &Value| name.as_str().is_some_and(|name| (1..=MAX_NAME).contains(&name.chars().count()));
    match value {
        Value::Array(names) => names.len() <= MAX_NAMES && names.iter().all(is_name),
        word => matches!(word.as_str(), Some("all" | "*" | "none")),
    }
}

fn not_a_grant(key: &str) -> HostResponse {
    let text = format!("`{key}` is \"all\", or a list of at most {MAX_NAMES} names of 1 to {MAX_NAME} characters.");
    coded(400, "invalid_body", &text)
}

/// Those of the `required` connectors that `granted` covers, unless there is none.
fn still_granted(required: &Value, granted: Option<&Value>) -> Option<Value> {
    let covers = |slug: &&Value| match granted {
        Some(Value::Array(slugs)) => slugs.contains(slug) || slugs.contains(&"*".into()),
        word => word.is_some_and(|word| word == "all" || word == "*"),
    };
    Some(required.as_array()?.iter().filter(covers).cloned().collect()).filter(|kept| *kept != json!([]))
}
