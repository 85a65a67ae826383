//! OpenCode's rule list: its defaults, then the project's block, then the agent's, the later winning.

use std::cmp::Ordering;

use remit_model::{ACTION_ONLY, Project};

use super::{
    block::{Block, Key, Origin, Rule, Source},
    grants::Access,
    profile::OUTSIDE,
    rules::{Permission, Rules, Setup, TERMINAL_TOOLS, unreadable},
};
use crate::{
    Action::{self, Allow, Ask, Deny},
    pattern::Pattern,
};

const OWN_SKILL: &str = "customize-opencode";
const TOOL_OUTPUT: &str = "~/.local/share/opencode/tool-output/*";

/// A key, a pattern and an action. Each table has its winning row first.
type Row = (&'static str, &'static str, Action);

const OUTSIDE_DEFAULTS: [Row; 3] =
    [(OUTSIDE, "/tmp/opencode/*", Allow), (OUTSIDE, TOOL_OUTPUT, Allow), (OUTSIDE, "*", Ask)];
const DEFAULTS: [Row; 7] = [
    ("read", "*.env.example", Allow),
    ("read", "*.env.*", Ask),
    ("read", "*.env", Ask),
    ("plan_exit", "*", Deny),
    ("plan_enter", "*", Deny),
    ("question", "*", Deny),
    ("doom_loop", "*", Ask),
];
const EXPLORE_TOOLS: [&str; 7] = ["read", "websearch", "webfetch", "bash", "list", "glob", "grep"];

fn add_defaults(keys: &mut Vec<Key>, rows: &[Row]) {
    let source = Origin::Default.unwritten();
    for (name, pattern, action) in rows {
        keys.push(match *pattern {
            "*" => Key::bare(name, *action, source),
            _ => Key::map(name, vec![Rule::new(pattern, *action, source)], source),
        });
    }
}

/// A JavaScript object lists the keys that are array indices first, whatever order they were added in.
fn rank(a: &Pattern, b: &Pattern) -> Ordering {
    let is_index = |text: &str| {
        (text == "0" || text.starts_with(|first| matches!(first, '1'..='9')))
            && text.parse::<u32>().is_ok_and(|number| number < u32::MAX)
    };
    is_index(b.text()).cmp(&is_index(a.text())).then_with(|| a.rank(b))
}

fn own_skill_rule() -> Rule {
    Rule::new(OWN_SKILL, Deny, Origin::Platform.unwritten())
}

fn platform_block(setup: &Setup) -> Block {
    let source = Origin::Platform.unwritten();
    let mut keys = vec![Key::map("skill", vec![own_skill_rule()], source)];
    keys.extend(setup.is_slack.then(|| Key::bare("question", Deny, source)));
    Block { keys }
}

/// The project's `permission` over the platform's. Also notes the MCP servers.
fn project_block(project: &Project, rules: &mut Rules) -> Result<Block, String> {
    let mut block = platform_block(&rules.setup);
    let Some(settings) = &project.declarations().opencode else { return Ok(block) };
    let outcome = "OpenCode's rules are not known until it is mended.";
    let written = settings.rules.as_ref().map_err(|problem| unreadable(problem, &settings.path, outcome))?;
    for mut key in Permission::of(written, Origin::Project).into_block().keys {
        if key.name.text() == "skill" && key.is_map && key.rules.iter().all(|rule| rule.pattern.text() != OWN_SKILL) {
            key.set(own_skill_rule());
        }
        block.set(key);
    }
    for server in &settings.mcp_servers {
        let is_kept = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let name: String = server.chars().map(|letter| if is_kept(letter) { letter } else { '_' }).collect();
        rules.mcp_tools.push(Pattern::of(&(name + "_*")));
    }
    rules.terminal_guard = block.get("bash").filter(|key| key.rules.iter().any(|rule| rule.action != Allow)).cloned();
    Ok(block)
}

/// The agent's block before its `tools` grant is applied.
fn own_block(mut permission: Permission) -> Block {
    match &mut permission {
        Permission::Absent => return Block::default(),
        Permission::Bare(..) => {}
        // These tools cannot prompt, so anything short of a plain `allow` closes them.
        Permission::Keys(block) => {
            let relatives: [(_, &[&str]); 3] = [
                ("bash", &TERMINAL_TOOLS),
                ("websearch", &["web_search", "image_search"]),
                ("webfetch", &["scrape_webpage"]),
            ];
            for (name, tools) in relatives {
                if let Some((is_open, source)) = block.get(name).map(|key| (key.is_bare(Allow), key.source)) {
                    block.derive(tools, if is_open { Allow } else { Deny }, source);
                }
            }
        }
    }
    let mut block = permission.into_block();
    if !block.get("skill").or(block.get("*")).is_some_and(|key| key.is_bare(Deny)) {
        let empty = || Key::map("skill", Vec::new(), Origin::Platform.unwritten());
        let mut skill = block.get("skill").cloned().unwrap_or_else(empty);
        skill.set(own_skill_rule());
        block.set(skill);
    }
    block
}

/// The keys that stand for the tools which are granted, or for those which are not.
fn keys_of(access: &Access, is_granted: bool) -> Vec<&str> {
    let mut keys = Vec::new();
    for (tool, _) in access.entries.iter().filter(|entry| entry.1 == is_granted) {
        match &**tool {
            "bash" => keys.extend(["bash", "pty_*"]),
            "write" | "apply_patch" | "patch" => keys.push("edit"),
            other => keys.push(other),
        }
    }
    keys
}

fn covers(key: &str, other: &Key) -> bool {
    key == other.name.text() || key.strip_suffix('*').is_some_and(|start| other.name.text().starts_with(start))
}

fn agent_block(mut own: Block, access: &Access, setup: &Setup) -> Result<Block, String> {
    let grant = Source { origin: Origin::ToolsGrant, span: access.span };
    if !access.is_list() {
        for name in keys_of(access, false) {
            own.keys.retain(|key| !covers(name, key));
            own.keys.push(Key::bare(name, Deny, grant));
        }
        return Ok(own);
    }
    let mut kept = keys_of(access, true);
    kept.extend([OUTSIDE, "doom_loop"]);
    let mut block = Block { keys: vec![Key::bare("*", Deny, grant), Key::bare("invalid", Allow, grant)] };
    for key in own.keys.iter().filter(|key| !key.name.is_star() && kept.iter().any(|name| covers(name, key))) {
        block.set(key.clone());
    }
    let platform = platform_block(setup);
    for name in kept {
        if block.get(name).is_some() {
            continue;
        }
        block.keys.push(match own.get("*").or(platform.get(name)) {
            Some(key) if key.is_map && ACTION_ONLY.contains(&name) => {
                return Err(format!(
                    "With a `tools` list, Kortix copies the patterns under `\"*\"` to `{name}`, which takes none. \
                     OpenCode then rejects its whole configuration. Give `{name}` an action of its own."
                ));
            }
            Some(key) => key.renamed(name),
            None => Key::bare(name, if matches!(name, OUTSIDE | "doom_loop") { Ask } else { Allow }, grant),
        });
    }
    Ok(block)
}

fn expand_home(pattern: &str, home: &str) -> Option<Pattern> {
    let after_tilde = pattern.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
    Some(Pattern::of(&[home, after_tilde.or(pattern.strip_prefix("$HOME"))?].concat()))
}

/// Every key, the winning one first.
pub(super) fn rule_list(project: &Project, rules: &mut Rules, permission: Permission) -> Result<Vec<Key>, String> {
    let mut keys = agent_block(own_block(permission), &rules.access, &rules.setup)?.ranked(rank);
    keys.extend(project_block(project, rules)?.ranked(rank));
    match &*rules.agent {
        _ if rules.conventions.registers => {}
        "general" => add_defaults(&mut keys, &[("todowrite", "*", Deny)]),
        "explore" => {
            add_defaults(&mut keys, &OUTSIDE_DEFAULTS);
            add_defaults(&mut keys, &EXPLORE_TOOLS.map(|tool| (tool, "*", Allow)));
            add_defaults(&mut keys, &[("*", "*", Deny)]);
        }
        _ => {}
    }
    add_defaults(&mut keys, &DEFAULTS);
    add_defaults(&mut keys, &OUTSIDE_DEFAULTS);
    add_defaults(&mut keys, &[("*", "*", Allow)]);

    let home = rules.setup.home();
    for rule in keys.iter_mut().flat_map(|key| &mut key.rules) {
        if let Some(pattern) = expand_home(rule.pattern.text(), home) {
            rule.pattern = pattern;
        }
    }
    let mut last = Vec::new();
    for tool in ["task", "todowrite"] {
        if rules.setup.is_subagent && keys.iter().all(|key| key.name.text() != tool) {
            add_defaults(&mut last, &[(tool, "*", Deny)]);
        }
    }
    if let Some(output) = expand_home(TOOL_OUTPUT, home) {
        let mut outside = keys.iter().filter(|key| key.name.text() == OUTSIDE).flat_map(|key| &key.rules);
        if !outside.any(|rule| rule.pattern == output && rule.action == Deny) {
            let source = Origin::Default.unwritten();
            last.push(Key::map(OUTSIDE, vec![Rule { pattern: output, action: Allow, source }], source));
        }
    }
    last.append(&mut keys);
    Ok(last)
}
