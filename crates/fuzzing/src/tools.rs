//! Tool calls: `decide` agrees with `explain` and with an obvious matcher, and a review misses no call that widens.

use remit_manifest::testing;
use remit_model::{Harness, Workspace};
use remit_policy::{
    Action,
    tools::{AgentTools, Call, ToolOptions, holds_secret},
};
use remit_proof::review::{ReviewOptions, review};
use remit_syntax::emit::double_quoted;

use crate::fields;

pub(crate) const HARNESSES: [Harness; 2] = [Harness::Pi, Harness::OpenCode];
/// Calls that the seeds' rules tell apart.
pub(crate) const CALLS: [(&str, &str); 6] = [
    ("bash", "git push origin && ls"),
    ("bash", "git log"),
    ("bash", "rm -r src"),
    ("edit", "../.env"),
    ("read", "README.md"),
    ("skill", "triage"),
];

fn with_rules(permission: &str) -> Workspace {
    let mut project = testing::project("kortix_version: 2\ndefault_agent: a\nagents:\n  a: {}\n");
    project.set("agents/a.md", Some(format!("---\npermission: {permission}\n---\nYou help.\n")));
    Workspace::new(project)
}

/// The verdict on a call, once `decide` and `explain` have agreed on it.
pub(crate) fn verdict(workspace: &Workspace, agent: &str, harness: Harness, call: &Call) -> Action {
    let tools = AgentTools::of(workspace.project(), agent, &ToolOptions { harness, ..ToolOptions::default() });
    let explanation = tools.explain(workspace.project(), call);
    assert_eq!(tools.decide_call(call), explanation.action, "{call:?} on {harness:?}");
    assert!(explanation.action != Action::Unknown || !explanation.sure.notes.is_empty(), "unknown, with no reason");
    explanation.action
}

/// The input is a shell line. It also serves as a path.
pub fn shell(data: &[u8]) {
    thread_local! {
        static LENIENT: Workspace = with_rules(r#"{ bash: { "*": ask, "git *": allow, "echo *": allow } }"#);
        static STRICT: Workspace = with_rules(
            r#"{ bash: { "*": ask, "git *": allow, "echo *": allow, "git push *": deny }, edit: { "*.env": deny } }"#,
        );
    }
    let line = &*String::from_utf8_lossy(data);
    holds_secret(line);
    for harness in HARNESSES {
        for call in ["bash", "edit"].map(|tool| Call::new(tool, line)) {
            let [lenient, strict] = [&LENIENT, &STRICT].map(|rules| rules.with(|it| verdict(it, "a", harness, &call)));
            assert!(strict != Action::Allow || lenient == Action::Allow, "more denials lifted {lenient:?}");
        }
    }
}

/// The input is two patterns on a line each, and then a text. OpenCode's `grep` matches its text as it is.
pub fn pattern(data: &[u8]) {
    let input = &*String::from_utf8_lossy(data);
    let [before, after, text] = fields(input);
    // A pattern that starts with the home directory is rewritten, and YAML limits a key's length.
    if [before, after].iter().any(|pattern| pattern.starts_with(['~', '$']) || pattern.len() > 100) || text.is_empty() {
        return;
    }
    let harness = Harness::OpenCode;
    let [(base, was_denied), (head, is_denied)] = [before, after].map(|pattern| {
        let workspace = with_rules(&format!("{{ grep: {{ {}: deny }} }}", double_quoted(pattern)));
        let denied = verdict(&workspace, "a", harness, &Call::new("grep", text)) == Action::Deny;
        let expected = matches(pattern, text) || pattern.strip_suffix(" *").is_some_and(|short| matches(short, text));
        assert_eq!(denied, expected, "{pattern:?} against {text:?}");
        (workspace, denied)
    });
    let review = review(&base, &head, &ReviewOptions { harness: Some(harness), actor: None });
    assert!(review.wider || is_denied || !was_denied, "the review misses {text:?}");
}

/// The textbook table, over UTF-16 units, with `\` read as `/`.
fn matches(pattern: &str, text: &str) -> bool {
    let units = |text: &str| text.replace('\\', "/").encode_utf16().collect::<Vec<_>>();
    let text = units(text);
    let mut reached: Vec<bool> = (0..=text.len()).map(|length| length == 0).collect();
    for unit in units(pattern) {
        let mut next = vec![false; reached.len()];
        for length in 0..reached.len() {
            next[length] = if unit == u16::from(b'*') {
                reached[length] || (length > 0 && next[length - 1])
            } else {
                length > 0 && reached[length - 1] && (unit == u16::from(b'?') || unit == text[length - 1])
            };
        }
        reached = next;
    }
    reached[text.len()]
}
