//! Random edits over block and flow styles, comments and CRLF: the value is set, and nothing else changes.

use fastrand::Rng;
use remit_editor::edits;
use remit_manifest::testing;
use remit_syntax::{Node, emit};

use crate::{edited, value};

const GRANTS: [&str; 3] = ["secrets", "connectors", "skills"];
const NAMES: [&str; 9] = ["A", "B", "crm", "true", "12", "a b", "x: y", "é😀", "#1"];

fn grant(rng: &mut Rng) -> Node {
    match rng.u8(..6) {
        0 => Node::string("all"),
        1 => Node::string("none"),
        _ => Node::list(NAMES.iter().filter(|_| rng.u8(..3) == 0).map(|name| Node::string(name)).collect()),
    }
}

/// Each comment names the line's owner, so that the test can tell which of them may go.
fn write_grant(rng: &mut Rng, agent: &str, key: &str) -> String {
    let grant = grant(rng);
    let items = |mark: &str, end: &str| {
        let line =
            |item: &Node| format!("{mark}{}{end} # {agent}.{key}={}\n", emit::flow(item), item.as_str().unwrap());
        grant.items().iter().map(line).collect::<String>()
    };
    match rng.u8(..4) {
        _ if grant.items().is_empty() => format!("    {key}: {} # {agent}.{key}\n", emit::flow(&grant)),
        0 => format!("    {key}: # {agent}.{key}\n{}", items("      - ", "")),
        1 => format!("    {key}:\n{}", items("    - ", "")),
        2 => format!("    {key}: [\n{}    ]\n", items("      ", ",")),
        _ => format!("    {key}:   {}\n", emit::flow(&grant)),
    }
}

fn write_agent(rng: &mut Rng, name: &str) -> String {
    if rng.u8(..4) == 0 {
        return format!("  {name}: {{ tools: all, secrets: {} }} # {name}\n", emit::flow(&grant(rng)));
    }
    let grants: String =
        GRANTS.iter().map(|key| if rng.bool() { write_grant(rng, name, key) } else { String::new() }).collect();
    format!("  {name}:\n    # above\n    tools: 'all'\n{grants}\n")
}

#[test]
fn the_value_is_set_and_nothing_else_changes() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..600 {
        let version = ["kortix_version: 2\n", "kortix_version: 3\n", ""][rng.usize(..3)];
        let (head, entry) = (
            format!("# top\n{version}default_agent: a\nagents:\n{}", write_agent(&mut rng, "a")),
            write_agent(&mut rng, "b"),
        );
        let tail = write_agent(&mut rng, "c") + "project: { name: x }  # end";
        let newline = if rng.bool() { "\r\n" } else { "\n" };
        let [head, entry, tail] = [head, entry, tail].map(|part| part.replace('\n', newline));
        let text = format!("{head}{entry}{tail}");

        let (project, key) = (testing::project(&text), GRANTS[rng.usize(..3)]);
        let wanted = (rng.u8(..6) > 0).then(|| grant(&mut rng));
        let result = edited(
            &project,
            "kortix.yaml",
            &edits::set_grant(&project, "b", key, wanted.as_ref())
                .unwrap_or_else(|refusal| panic!("{refusal:?}\n{text}")),
        );

        let [before, after] = [&text, &result].map(|text| value(text).get("agents").unwrap().get("b").unwrap().clone());
        assert_eq!(after.get(key).map(emit::json), wanted.as_ref().map(emit::json), "{text}\n{result}");
        let others = |agent: &Node| {
            agent
                .entries()
                .iter()
                .filter(|entry| *entry.key != *key)
                .map(|entry| emit::json(&entry.value))
                .collect::<Vec<_>>()
        };
        assert_eq!(others(&before), others(&after));
        assert!(result.starts_with(&head) && result.ends_with(&tail), "{text}\n{result}");
        assert!(!result.replace(newline, "").contains(['\r', '\n']), "{result:?}");
        for comment in entry.lines().filter_map(|line| Some(line.split_once(" # ")?.1)) {
            let is_gone = match comment.strip_prefix(&format!("b.{key}")).map(|rest| rest.strip_prefix('=')) {
                Some(Some(item)) => !wanted.iter().flat_map(Node::items).any(|kept| kept.as_str() == Some(item)),
                Some(None) => wanted.is_none(),
                None => false,
            };
            assert!(
                is_gone || result.contains(&format!("# {comment}{newline}")),
                "{comment} is lost\n{text}\n{result}"
            );
        }
    }
}
