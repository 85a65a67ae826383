//! The top level of a manifest, and the project's OpenCode settings.

use std::rc::Rc;

use remit_manifest::{File, Format, SkillSource};
use remit_syntax::{Node, Span};

use super::{
    agent, behavior, connectors,
    fields::{Fields, is_bool, slug_of},
    grants,
    source::Source,
    triggers,
};
use crate::{
    Declarations, Declared, Harness, Name, Opaque, OpenCodeSettings, Registry, Setting, Skill, Sourced, Tool,
    Unreadable,
};

/// At the top of a version 1 or 2 manifest Kortix ignores every key but those that are read here, and perhaps these.
const MAY_COUNT_IN_OLD_VERSIONS: &[&str] = &[
    "runtime",
    "opencode",
    "pi",
    "harnesses",
    "channels",
    "sandbox",
    "sandboxes",
    "env",
    "policy",
    "connectors",
    "triggers",
    "tools",
    "commands",
    "extensions",
    "builtin_agents",
    "evals",
    "trigger_session_readers",
];
const APP_SIZING: &[&str] = &["labels", "idle_timeout_seconds", "always_on", "kind", "monthly_budget_usd"];
const MACHINE: &[&str] = &["cpu", "memory_gb", "disk_gb"];

/// `has_undeclared_agents`: today's Kortix declares some that the manifest does not.
pub(crate) fn read(source: &Source, has_undeclared_agents: bool) -> Declarations {
    let (root, format) = (source.root, source.format);
    let (mut fields, mut unread) = (Fields::of(Some(root)), Vec::new());
    let is_empty = |agents: &Node| match format {
        Format::V1 => agents.as_list().is_some_and(<[Node]>::is_empty),
        _ => agents.is_map() && agents.entries().is_empty(),
    };
    let key_span = |key| root.entry(key).map(|entry| entry.key_span);
    let default_agent = (format != Format::V1).then(|| fields.take("default_agent")).flatten();
    let mut declarations = Declarations {
        is_ungoverned: Sourced {
            value: fields.take("agents").is_none_or(is_empty) && !has_undeclared_agents,
            span: key_span("agents"),
        },
        halted_at: source.halted_at,
        default_agent: default_agent
            .filter(|_| source.keeps("default_agent", ""))
            .and_then(|value| Some(Name::new(value.non_blank()?, value.span))),
        has_built_in_agent: Sourced {
            value: format == Format::Current && take_built_in_agent(&mut fields, &mut unread),
            span: key_span("builtin_agents"),
        },
        connectors: connectors::take(source, &mut fields),
        policies: connectors::take_policies(source, &mut fields, &mut unread),
        triggers: triggers::take(source, &mut fields),
        secrets: take_secrets(&mut fields, &mut unread),
        tools: Rc::new(take_tools(source, &mut fields)),
        skills: take_skills(source, &mut fields),
        commands: take_section(source, &mut fields, "commands", format.is_inline()),
        extensions: take_section(source, &mut fields, "extensions", format.is_inline()),
        apps: take_section(source, &mut fields, "apps", format != Format::V1),
        opencode: source.documents.opencode_config().map(opencode_settings),
        names_opencode: root.get("runtime").and_then(Node::trimmed) == Some("opencode"),
        unread: Vec::new(),
        written: Opaque::of(Some(root)),
    };
    take_sandboxes(&mut fields, &mut unread);
    take_presentation(&mut fields, &mut unread);
    if !format.is_inline() {
        agent::take_harnesses(&mut fields, &mut unread);
        for harness in [Harness::Pi, Harness::OpenCode] {
            fields.nested(harness.id()).only_for(harness).leave(&mut unread);
        }
    }
    // Only `pi` ever chose anything, and only where there is another harness.
    fields.take_if("runtime", &|value| value.trimmed() == Some("opencode") || format == Format::Current);
    fields.harmless(&["kortix_version", "imports"]);
    let mut left = Vec::new();
    fields.leave(&mut left);
    left.retain(|setting| format.is_inline() || MAY_COUNT_IN_OLD_VERSIONS.contains(&&*setting.path));
    for setting in left.iter_mut().filter(|setting| &*setting.path == "runtime") {
        setting.harness = Some(Harness::OpenCode);
    }
    unread.append(&mut left);
    declarations.unread = unread;
    declarations
}

fn take_built_in_agent(root: &mut Fields, unread: &mut Vec<Setting>) -> bool {
    let mut agents = root.nested("builtin_agents");
    let switch = agents.take_if("my_kortix", &is_bool);
    agents.leave(unread);
    switch.and_then(Node::as_bool) == Some(true)
}

fn take_secrets(root: &mut Fields, unread: &mut Vec<Setting>) -> Vec<Name> {
    let mut env = root.nested("env");
    let lists = ["required", "optional"].map(|key| env.take_if(key, &Node::is_list));
    env.leave(unread);
    lists.into_iter().flatten().flat_map(grants::names).collect()
}

fn take_tools(source: &Source, root: &mut Fields) -> Registry<Tool> {
    let declared = source.root.get("tools").filter(|_| source.format != Format::V1);
    if declared.is_some() {
        root.take_if("tools", &Node::is_map);
    }
    let mut tools = Registry::default();
    // In version 2, a `tools` section limits sessions to the Kortix tools that it lists.
    for name in source.conventions.kortix_tools().iter().filter(|_| declared.is_none() || source.conventions.registers)
    {
        if !declared.is_some_and(|declared| declared.has(name)) {
            tools.add((*name).into(), Tool { name: (*name).into(), declared_at: None, module: None, loads: true });
        }
    }
    for entry in declared.map(Node::entries).unwrap_or_default() {
        let is_kortix = entry.value.as_str().and_then(|module| module.strip_prefix("kortix:")) == Some(&entry.key);
        let tool = Tool {
            name: entry.key.clone(),
            declared_at: Some(entry.key_span),
            module: (!is_kortix).then(|| Opaque::of(Some(&entry.value))),
            loads: source.keeps("tools", &entry.key),
        };
        tools.add(entry.key.clone(), tool);
    }
    tools
}

fn take_skills(source: &Source, root: &mut Fields) -> Registry<Skill> {
    let registry = source.format.is_inline().then(|| root.take_if("skills", &Node::is_map)).flatten();
    let mut skills = Registry::default();
    for skill in source.documents.skills() {
        let harness = (skill.source == SkillSource::Pi).then_some(Harness::Pi);
        let registered = registry.and_then(|registry| registry.entry(skill.name)).map(|entry| entry.key_span);
        let span = registered.or(skill.file.map(|file| Span::new(file.id, 0..0))).unwrap_or_default();
        let loads =
            skill.file.is_some() && source.keeps("skills", skill.name) && !(source.is_converted && harness.is_some());
        let name = Name::new(skill.name, span);
        skills.add(name.text.clone(), Skill { name, folder: skill.folder.into(), loads, harness });
    }
    skills
}

fn take_section(source: &Source, root: &mut Fields, section: &'static str, is_read: bool) -> Registry<Declared> {
    let mut declared = Registry::default();
    let map = is_read.then(|| root.take_if(section, &Node::is_map)).flatten();
    for entry in map.map(Node::entries).unwrap_or_default() {
        let (mut fields, mut unread) = (Fields::of(Some(&entry.value)), Vec::new());
        let wording = match section {
            "commands" => fields.harmless(&["description", "prompt", "prompt_file"]),
            "apps" => {
                fields.nested("resources").leave_all_but(MACHINE, &mut unread);
                fields.nested("vm").leave_all_but(MACHINE, &mut unread);
                fields.nested("display").leave_all_but(&["listed", "preview", "parent"], &mut unread);
                fields.harmless(APP_SIZING)
            }
            _ => Vec::new(),
        };
        fields.leave(&mut unread);
        for setting in unread.iter_mut().filter(|_| section == "extensions") {
            setting.harness =
                [Harness::Pi, Harness::OpenCode].into_iter().find(|harness| *setting.path == *harness.id());
        }
        let name = Name { text: entry.key.clone(), span: entry.key_span };
        declared.add(entry.key.clone(), Declared { name, loads: source.keeps(section, &entry.key), wording, unread });
    }
    declared
}

/// Nothing tells what an image or an entrypoint does, so all but a template's size is left unread.
fn take_sandboxes(root: &mut Fields, unread: &mut Vec<Setting>) {
    let mut sandbox = root.nested("sandbox");
    for template in sandbox.take_if("templates", &Node::is_list).map(Node::items).unwrap_or_default() {
        let path = format!("sandbox.templates[{}]", slug_of(template));
        Fields::of(Some(template)).at(&path).leave_all_but(&["slug", "name", "cpu", "memory", "disk", "gpu"], unread);
    }
    sandbox.leave(unread);
}

/// Takes what only people see.
fn take_presentation(root: &mut Fields, unread: &mut Vec<Setting>) {
    root.nested("project").leave_all_but(&["name", "description"], unread);
    root.nested("approvals").leave_all_but(&["ttl"], unread);
    for space in root.take_if("spaces", &Node::is_map).map(Node::entries).unwrap_or_default() {
        let path = ["spaces.", &space.key].concat();
        let mut fields = Fields::of(Some(&space.value)).at(&path);
        for tab in fields.take_if("tabs", &Node::is_list).map(Node::items).unwrap_or_default() {
            let mut tab = Fields::of(Some(tab)).at(&[&path, ".tabs"].concat());
            for block in tab.take_if("blocks", &Node::is_list).map(Node::items).unwrap_or_default() {
                let keys = ["type", "label", "room", "path", "app", "url", "text"];
                Fields::of(Some(block)).at(&[&path, ".tabs.blocks"].concat()).leave_all_but(&keys, unread);
            }
            tab.leave_all_but(&["type", "label", "path", "app", "artifact", "url", "embed"], unread);
        }
        fields.leave_all_but(&["label", "description", "order", "header"], unread);
    }
}

fn opencode_settings(file: &File) -> OpenCodeSettings {
    let path = file.path.clone();
    let root = match file.tree() {
        None => Err(Unreadable::NotLoaded(path.clone())),
        Some(parsed) if parsed.error.is_some() => Err(Unreadable::Unparsable(path.clone())),
        Some(parsed) => Ok(&parsed.root),
    };
    let (mut fields, mut unread) = (Fields::of(root.as_ref().ok().copied()).only_for(Harness::OpenCode), Vec::new());
    let permission = fields.take("permission");
    let written_rules = permission.map(|rules| Setting {
        path: "permission".into(),
        span: rules.span,
        value: Opaque::of(permission),
        harness: Some(Harness::OpenCode),
    });
    let servers = fields.peek("mcp").map(Node::entries).unwrap_or_default();
    fields.leave_all_but(&["$schema", "theme", "model", "small_model"], &mut unread);
    OpenCodeSettings {
        path,
        rules: root.and_then(|_| behavior::tool_rules(permission, Format::V2)),
        mcp_servers: servers.iter().map(|server| server.key.clone()).collect(),
        unread,
        written_rules,
        text: file.shared_text(),
    }
}
