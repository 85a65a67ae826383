//! One agent's verdicts on each harness.

use fastrand::Rng;
use remit_model::Harness::{OpenCode, Pi};
use remit_policy::tools::AgentTools;
use remit_policy::{
    Action::{self, Allow, Ask, Deny, Unknown},
    tools::{Call, ToolOptions},
};

use crate::{fixture, on, open, pick};

/// Each row is a tool, an input, and the verdicts on pi and on OpenCode.
#[track_caller]
fn check(fixture: &str, rows: &[(&str, &str, Action, Action)]) {
    let workspace = open(fixture);
    for &(tool, input, on_pi, on_opencode) in rows {
        for (harness, expected) in [(Pi, on_pi), (OpenCode, on_opencode)] {
            let tools = on(&workspace, "scout", harness);
            let explained = tools.explain(workspace.project(), &Call::new(tool, input));
            let verdicts = (tools.decide(tool, input), explained.action);
            assert_eq!(verdicts, (expected, expected), "{tool} {input:?} on {harness:?}: {explained:#?}");
        }
    }
}

fn with_settings(fixture: String, settings: &str) -> String {
    format!("{fixture}=== harnesses/opencode/opencode.jsonc\n{settings}\n")
}

#[test]
fn the_longest_pattern_of_the_longest_key_wins() {
    check(
        &fixture(
            "",
            r#"{ "*": { "make install *": deny, "curl *": deny }, bash: { make: allow, "make *": ask, "*--force*": deny, "git push origin *": allow, "2024": deny, "2*": ask } }"#,
        ),
        &[
            ("bash", "make", Ask, Ask),
            ("bash", "make install", Ask, Ask),
            ("bash", "curl x", Deny, Deny),
            ("bash", "git push --force", Deny, Deny),
            ("bash", "git push origin --force", Allow, Allow),
            ("bash", "2024", Deny, Ask),
            ("bash", "ls", Allow, Allow),
        ],
    );
}

#[test]
fn a_line_gets_the_strictest_verdict_of_its_commands() {
    check(
        &fixture("", r#"{ bash: { "*": ask, "ls *": allow, "echo *": allow, "sort": allow, "rm *": deny } }"#),
        &[
            ("bash", "ls && rm -r dist", Deny, Deny),
            ("bash", "echo \"$(rm a)\"", Deny, Deny),
            ("bash", "echo '$(rm a)'", Allow, Allow),
            ("bash", "echo `id`", Ask, Ask),
            ("bash", "ls 2>&1 | sort", Allow, Allow),
            ("bash", "ls | sort > out", Ask, Allow),
            ("bash", "ls; sort > out", Ask, Ask),
            ("bash", "cd web && ls", Ask, Allow),
            ("bash", "export A=1", Ask, Allow),
            ("bash", "time ls", Allow, Ask),
            ("bash", "if ls; then echo; fi", Allow, Allow),
            ("bash", "ls # x; rm y", Deny, Allow),
            ("bash", "echo $((1+2))", Ask, Allow),
            ("bash", "case $x in y) rm a;; esac", Ask, Deny),
            ("bash", "echo it's", Ask, Unknown),
            ("bash", "echo \"a; rm b", Ask, Allow),
            ("bash", "\u{a0}ls\u{feff}", Allow, Unknown),
            ("bash", "", Ask, Allow),
        ],
    );
}

#[test]
fn paths_are_matched_from_the_workspace() {
    check(
        &fixture(
            "",
            r#"{ read: { "vault/*": deny }, edit: { "*": ask, "docs/*": allow }, external_directory: { "/srv/*": deny, "/home/kortix/*": deny } }"#,
        ),
        &[
            ("read", "/workspace/docs/../vault//key", Deny, Deny),
            ("read", " @vault/key", Deny, Allow),
            ("read", "file:///workspace/v%61ult/key", Deny, Allow),
            ("read", "file://server/key", Ask, Allow),
            ("read", "~/notes", Deny, Allow),
            ("read", "../srv/a.csv", Deny, Deny),
            ("read", "/workspace2/a", Allow, Ask),
            ("read", "api/.env", Allow, Ask),
            ("write", "docs/a/b.md", Allow, Allow),
            ("write", "docs", Ask, Ask),
            ("grep", "/srv", Deny, Allow),
            ("memory", "docs/plan.md", Allow, Allow),
            ("memory", "", Ask, Allow),
            ("memory:view", "vault/key", Deny, Allow),
            ("bash", "cat '/srv/a.csv'", Allow, Deny),
            ("bash", "cat /srv/$name > /srv/b", Allow, Allow),
        ],
    );
}

#[test]
fn grants_and_related_tools_change_the_rules() {
    check(
        &fixture("skills: [triage]", "deny"),
        &[
            ("bash", "ls", Deny, Deny),
            ("show", "", Allow, Allow),
            ("skill", "triage", Allow, Allow),
            ("skill", "kortix-cli", Deny, Deny),
        ],
    );
    check(&fixture("skills: ALL", ""), &[("skill", "triage", Deny, Deny)]);
    check(
        &fixture("", "{ skill: ask }"),
        &[("skill", "triage", Allow, Ask), ("skill", "customize-opencode", Allow, Deny)],
    );
    check(
        &fixture("", r#"{ edit: { "*.pem": deny }, bash: { "*": allow }, websearch: ask, lookup: ask }"#),
        &[
            ("memory", "a.md", Deny, Deny),
            ("pty_spawn", "", Allow, Deny),
            ("web_search", "", Ask, Deny),
            ("lookup", "", Ask, Allow),
        ],
    );
    check(&fixture("tools: { exclude: [edit] }", ""), &[("edit", "a", Deny, Deny), ("write", "a", Allow, Deny)]);
    check(
        &fixture("tools: [bash, read]", r#"{ bash: { "git push *": ask } }"#),
        &[
            ("bash", "make", Allow, Deny),
            ("read", "/srv/a", Allow, Ask),
            ("read", ".env", Allow, Allow),
            ("glob", "", Deny, Deny),
        ],
    );
    check(&fixture("tools: [bash]", r#"{ "*": { a: deny } }"#), &[("bash", "ls", Allow, Unknown)]);
}

#[test]
fn only_opencode_reads_the_project_settings() {
    let settings = r#"{ "permission": { "*": "allow", "bash": "ask", "read": { "*.log": "deny" }, "crm_*": "ask" }, "mcp": { "crm": {} } }"#;
    check(
        &with_settings(fixture("", r#"{ bash: { "ls *": allow }, pty_spawn: allow }"#), settings),
        &[
            ("bash", "ls", Allow, Allow),
            ("bash", "make", Allow, Ask),
            ("read", "a.log", Allow, Deny),
            ("read", ".env", Allow, Allow),
            ("crm_export", "", Allow, Ask),
            ("pty_spawn", "", Allow, Deny),
        ],
    );
    check(&with_settings(fixture("", "allow"), settings), &[("read", "a.log", Allow, Allow)]);
    check(&with_settings(fixture("", "allow"), "{ oops"), &[("read", "a", Allow, Unknown)]);
}

#[test]
fn version_3_and_the_current_format_grant_nothing_unasked() {
    let agents = "agents:\n  scout: { tools: all, permission: { edit: deny }, subagents: [aide] }\n  aide: { mode: subagent, tools: all }\n";
    check(
        &format!("kortix_version: 3\ndefault_agent: scout\n{agents}"),
        &[
            ("skill", "kortix-cli", Deny, Deny),
            ("task", "aide", Allow, Allow),
            ("task", "general", Deny, Deny),
            ("image_gen", "", Allow, Allow),
        ],
    );
    check(
        agents,
        &[
            ("agent", "aide", Allow, Allow),
            ("agent", "other", Deny, Deny),
            ("agent", "", Allow, Allow),
            ("image_gen", "", Deny, Deny),
        ],
    );
    check(
        "agents:\n  scout: { tools: [read, bash], permission: { '*': deny, read: ALL }, skills: { exclude: [kortix-cli] } }",
        &[
            ("read", "a", Allow, Allow),
            ("agent", "", Deny, Deny),
            ("skill", "kortix-cli", Deny, Deny),
            ("skill", "kortix-ui", Allow, Allow),
        ],
    );
}

#[test]
fn options_describe_the_session() {
    let settings = r#"{ "permission": "allow" }"#;
    let workspace = open(&with_settings(fixture("", r#"{ external_directory: { "~/*": deny } }"#), settings));
    let options = ToolOptions { harness: OpenCode, home: Some("/root/".into()), slack: true, ..ToolOptions::default() };
    let (plain, tools) = (on(&workspace, "scout", OpenCode), AgentTools::of(workspace.project(), "scout", &options));
    assert_eq!((plain.decide("read", "/root/a"), tools.decide("read", "/root/a")), (Allow, Deny));
    assert_eq!((plain.decide("question", ""), tools.decide("question", "")), (Allow, Deny));
    assert_eq!(tools.decide_call(&Call { directory: Some("/root"), ..Call::new("grep", "key") }), Deny);
    assert_eq!(tools.decide_call(&Call { directory: Some("src"), ..Call::new("bash", "cat ../../root/a") }), Deny);
}

#[test]
fn input_past_a_limit_is_unknown() {
    let rules = fixture("", r#"{ bash: { "*": allow, "*a*b*c": deny, "*--force*": deny } }"#);
    let nested = |depth| format!("{}ls{}", "echo $(".repeat(depth), ")".repeat(depth));
    check(&rules, &[("bash", &nested(128), Allow, Allow), ("bash", &nested(129), Unknown, Unknown)]);
    let longest = "ab".repeat(1 << 19);
    check(&rules, &[("bash", &longest, Allow, Allow), ("bash", &format!("{longest}c"), Unknown, Unknown)]);
    let heavy = fixture("", &format!(r#"{{ bash: {{ ? "*{}b": deny }} }}"#, "a".repeat(5000)));
    check(&heavy, &[("bash", "a", Allow, Allow), ("bash", &"a".repeat(1 << 20), Unknown, Unknown)]);
}

#[test]
fn the_order_of_keys_never_changes_a_verdict() {
    let mut random = Rng::with_seed(3);
    let actions = ["allow", "ask", "deny"];
    for _ in 0..60 {
        let mut keys: Vec<(&str, Vec<String>)> = Vec::new();
        for key in ["*", "bash", "b*", "ba?h", "edit", "write", "external_directory"] {
            let patterns = ["*", "a", "a*", "*a", "a *", "?", "??", "7", "/*", "* b"].into_iter();
            let chosen: Vec<_> = patterns.filter(|_| random.u8(..3) == 0).collect();
            let rules = chosen.iter().map(|pattern| format!("'{pattern}': {}", pick(&mut random, &actions)));
            keys.push((key, rules.collect()));
        }
        let mut verdicts = || {
            random.shuffle(&mut keys);
            keys.iter_mut().for_each(|(_, rules)| random.shuffle(rules));
            let written: Vec<_> =
                keys.iter().map(|(key, rules)| format!("'{key}': {{ {} }}", rules.join(", "))).collect();
            let workspace = open(&fixture("", &format!("{{ {} }}", written.join(", "))));
            let mut verdicts = Vec::new();
            for tools in [Pi, OpenCode].map(|harness| on(&workspace, "scout", harness)) {
                for input in ["a", "aa", "a b", "7", "/a", "b; a", ""] {
                    verdicts.extend(["bash", "write", "read"].map(|tool| tools.decide(tool, input)));
                }
            }
            verdicts
        };
        let first = verdicts();
        assert!(!first.contains(&Unknown));
        assert_eq!(first, verdicts());
    }
}
