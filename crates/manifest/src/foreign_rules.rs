//! Tool rules in another program's layout, as the `permission` that says the same.

use remit_syntax::{Entry, Map, Node};

/// From the most lenient, so that of two entries for one pattern the stricter stays.
pub(crate) const ACTIONS: [&str; 3] = ["allow", "ask", "deny"];
const MOST_RULES: usize = 1000;
/// These take an action and no patterns.
const WHOLE_TOOLS: [&str; 4] = ["webfetch", "websearch", "question", "todowrite"];

/// Another program's name for a tool, a pattern, and an action.
type Rule<'a> = (&'a str, &'a str, &'a str);

/// Claude Code's lists of `Tool(pattern)` under `allow`, `ask` and `deny`.
fn by_action(lists: &Node) -> Option<Vec<Rule<'_>>> {
    lists.entries().iter().all(|entry| ACTIONS.contains(&&*entry.key) && entry.value.is_list()).then_some(())?;
    let entries = ACTIONS.into_iter().flat_map(|action| lists.items_of(action).iter().map(move |item| (item, action)));
    let rules = entries.map(|(item, action)| {
        let text = item.non_blank()?;
        let (tool, pattern) = text.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((text, "*"));
        Some((tool, pattern, action))
    });
    rules.collect()
}

/// A list of maps such as `{ action: shell, resource: "*", effect: deny }`.
fn by_rule(list: &Node) -> Option<Vec<Rule<'_>>> {
    let rules = list.items().iter().map(|rule| {
        let first = |keys: &[&str]| keys.iter().find_map(|key| rule.get(key)?.non_blank());
        let action = first(&["effect", "action"]).filter(|action| ACTIONS.contains(action))?;
        let tool = first(&["tool", "permission", "action"]).filter(|tool| *tool != action)?;
        Some((tool, first(&["resource", "pattern"]).unwrap_or("*"), action))
    });
    rules.collect()
}

fn tool_name(name: &str) -> Option<String> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        return Some(if rest.contains("__") { rest.replacen("__", "_", 1) } else { [rest, "_*"].concat() });
    }
    let name = name.to_ascii_lowercase();
    Some(match &*name {
        "shell" => "bash".into(),
        "write" | "multiedit" | "notebookedit" => "edit".into(),
        "askuserquestion" => "question".into(),
        "*" | "bash" | "read" | "edit" | "glob" | "grep" | "external_directory" => name,
        _ => WHOLE_TOOLS.contains(&&*name).then_some(name)?,
    })
}

fn pattern(tool: &str, written: &str) -> String {
    match (tool, written.strip_suffix(":*")) {
        ("bash", Some(command)) => [command, " *"].concat(),
        ("bash", None) => written.into(),
        _ => written.strip_prefix("./").unwrap_or(written).replace("**/*", "*").replace("**/", "*").replace("**", "*"),
    }
}

/// Nothing if the value is in no known layout, or has a rule that `permission` cannot say.
pub(crate) fn as_permission(value: &Node) -> Option<Node> {
    let rules = if value.is_map() { by_action(value) } else { by_rule(value) }?;
    (1..=MOST_RULES).contains(&rules.len()).then_some(())?;
    let mut keys = Map::default();
    for (tool, written, action) in rules {
        let tool = tool_name(tool)?;
        let mut patterns = keys.entry(&tool).and_then(|key| key.value.as_map()).cloned().unwrap_or_default();
        // Where the other program allows some calls, it asks about the rest.
        if action == "allow" && patterns.entry("*").is_none() {
            patterns.insert(Entry::made("*", Node::string("ask")));
        }
        match WHOLE_TOOLS.contains(&&*tool) && written != "*" {
            true if action == "allow" => {}
            true => _ = patterns.insert(Entry::made("*", Node::string(action))),
            false => _ = patterns.insert(Entry::made(&pattern(&tool, written), Node::string(action))),
        }
        keys.insert(Entry::made(&tool, Node::map(patterns)));
    }
    let shortest = |key: &Entry| match key.value.entries() {
        [only] if &*only.key == "*" => Entry::made(&key.key, only.value.clone()),
        _ => key.clone(),
    };
    Some(Node::map(keys.entries().iter().map(shortest).collect()))
}
