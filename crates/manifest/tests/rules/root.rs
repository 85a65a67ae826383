//! Finding the manifest, its version, its top-level keys and `default_agent`.

use crate::table::{BARE, Frame, PROJECT, ROOT};

#[test]
fn the_first_manifest_that_exists_is_the_only_one_read() {
    PROJECT.check(
        r#"
        c | === kortix.yaml↵=== kortix.yml↵bad: 1↵=== kortix.toml↵[ | ok
        c | === kortix.yml↵bad: 1↵=== kortix.toml↵[ | E bad
        c | === kortix.toml↵[ | E <toml> (syntax-error)
        c | === KORTIX.YAML↵bad: 1 | E ∅ (missing-manifest)
    "#,
    );
    BARE.check(
        r#"
        c | === other.YML↵bad: 1 | E bad
        c | === other.txt↵kortix_version = 1 | ok
    "#,
    );
}

#[test]
fn a_syntax_error_is_the_only_diagnostic() {
    BARE.check(r#"
        123c | bad: 1↵bad: 2 ;; a: {1: x, 0x1: y} ;; a: *missing ;; a: [*] ;; a: b: c ;; a: @b ;; a: "\q" ;; a: 1↵--- ;; a:↵␉b: 1 | E <yaml> (syntax-error)
        c | project: {name: &n x, all: [⟨*n,×99⟩]} | ok
        c | project: {name: &n x, all: [⟨*n,×100⟩]} ;; evals: ⟨[×200⟩⟨]×200⟩ | E <yaml>
        c | === kortix.toml↵kortix_version = 1↵kortix_version = 1 ;; === kortix.toml↵␂kortix_version = 1 ;; === kortix.toml↵a = 9007199254740993 | E <toml>
    "#);
}

#[test]
fn the_version_picks_the_rules_even_when_it_is_wrong() {
    BARE.check(r#"
        c | kortix_version: 1 ;; kortix_version: 1.0 ;; kortix_version: ;; kortix_version: ~ ;; project: {}↵kortix_version: 1 | ok
        c | ␠ ;; # only a comment | H ∅ (empty-manifest)
        c | text ;; - a | R ∅ (empty-manifest)
        c | kortix_version: 2.0 ;; kortix_version: 3e0 ;; kortix_version: 0x2 | E agents, E default_agent
        c | kortix_version: 4↵unknown: 1 | E kortix_version (invalid-version) «4», E agents, E default_agent
        c | kortix_version: "2" ;; kortix_version: 2.5 ;; kortix_version: 0 ;; kortix_version: -1 ;; kortix_version: true ;; kortix_version: .inf ;; kortix_version: [] | E kortix_version
        c | kortix_version: "2"↵apps: {} | E kortix_version, E apps
        c | version: 2 | E version (unknown-key) «version»
        c | === kortix.toml↵kortix_version = 1 ;; === kortix.toml↵kortix_version = 1.0 | ok
        c | === kortix.toml↵∅ | E kortix_version
        c | === kortix.toml↵kortix_version = 2 ;; === kortix.toml↵kortix_version = 3 | E kortix_version, E agents, E default_agent
    "#);
}

#[test]
fn each_format_reads_its_own_top_level_keys() {
    ROOT.check(r#"
        123c | project: ;; env: ;; sandbox: ;; triggers: ;; connectors: ;; imports: ;; runtime: ;; tools: {show: a.ts} ;; skills: ;; commands: ;; extensions: ;; spaces: ;; builtin_agents: ;; evals: | ok
        123c | project: [] | E project (invalid-value) «project»
        123c | triggers: {} | E triggers
        123c | connectors: x | E connectors
        1 | apps: ;; apps: {} | E apps
        1 | default_agent: 5 ;; runtime: 5 ;; pi: 5 ;; harnesses: 5 ;; tools: 5 ;; channels: ;; agents: | ok
        12 | skills: 5 ;; commands: 5 ;; extensions: 5 ;; spaces: 5 ;; builtin_agents: 5 ;; other: 1 ;; x-notes: 1 | ok
        3c | opencode: ;; opencode: {} | E opencode
        3c | pi: | E pi
        3c | harnesses: | E harnesses
        3c | permission: allow | E permission
        3c | $schema: x | E $schema (removed-key)
        3c | x-notes: 1 | E x-notes
        3c | <<: {project: {}} | E <<
        3c | conectors: [] | E conectors «conectors» | review connectors: []
        12 | conectors: [] | R conectors (misspelt-key) «conectors» | review connectors: []
        23c | channels: ;; channels: [] | E channels
        123 | sandboxes: ;; sandboxes: [] | E sandboxes
        3 | trigger_session_readers: {} | E trigger_session_readers
        c | trigger_session_readers: {humans: none, agents: [main]} | ok
        c | trigger_session_readers: {humans: ~, agents: ["*"], x: 1} | E trigger_session_readers.humans, E trigger_session_readers.agents[0], E trigger_session_readers.x
        c | trigger_session_readers: members | E trigger_session_readers
    "#);
}

#[test]
fn the_default_agent_is_declared_enabled_and_not_a_subagent() {
    Frame::manifest("default_agent", "<head>agents:\n  main: {tools: all}\n  idle: {tools: all, enabled: false}\n§\n").check(r#"
        23c | default_agent: main ;; default_agent: " main " | ok
        23 | ∅ ;; default_agent: | E .
        c | ∅ ;; default_agent: | ok
        23c | default_agent: "" ;; default_agent: 5 ;; default_agent: [main] ;; default_agent: Main ;; default_agent: idle ;; default_agent: meta ;; default_agent: mykortix | E .
        23c | default_agent: mian | E . «mian» | review default_agent: main
        c | default_agent: mykortix↵builtin_agents: {my_kortix: true} | ok
        3 | default_agent: mykortix↵builtin_agents: {my_kortix: true} | E .
        c | default_agent: meta↵builtin_agents: {my_kortix: true} ;; default_agent: mykortix↵builtin_agents: {my_kortix: false} | E .
    "#);
    BARE.check(r#"
        3c | default_agent: a↵agents: {a: {tools: all, mode: subagent}} | E default_agent
        3c | default_agent: a↵agents: {a: {tools: all, mode: " subagent"}} | ok
        2 | default_agent: a↵agents: {a: {mode: subagent}} | E agents.a.mode
        23c | default_agent: A↵agents: {A: {tools: all}} | E default_agent, E agents.A
        23 | default_agent: a ;; default_agent: a↵agents: {} ;; default_agent: a↵agents: [{name: a}] ;; default_agent: a↵agents: | E agents, E default_agent
        c | agents: {} ;; agents: | ok
    "#);
}

#[test]
fn what_kortix_would_refuse_today_is_foreseen() {
    let refused = |fixture: &str| {
        let project = remit_manifest::testing::project(fixture);
        let findings = project.findings(&remit_manifest::CheckOptions::default());
        project.refused_today(&findings).into_iter().map(|objection| objection.path).collect::<Vec<_>>()
    };
    let v3 = "kortix_version: 3\ndefault_agent: a\nagents: {a: {}, b: {}}\n";
    let v2 = "kortix_version: 2\ndefault_agent: a\nagents: {a: {}}\n";
    let cases = [
        (format!("{v3}policy: {{default_mode: x}}\n"), "policy.default_mode"),
        (format!("{v3}tools: {{agent: t.ts}}\n=== t.ts\n"), "tools.agent"),
        (format!("{v3}imports: [more.yaml]\n=== more.yaml\nnotes: x\n"), "imports"),
        (format!("{v2}policy: {{default_mode: x}}\n=== agents/a.md\n"), "policy.default_mode"),
        (format!("{v2}=== agents/a.md\n---\nmode: subagent\n---\n"), "default_agent"),
        (format!("{}=== agents/a.md\n", v2.replace("{}", "{notes: x}")), "agents.a.notes"),
        (format!("{}=== agents/a.md\n", v2.replace("{}", "{tools: [nope]}")), "agents.a.tools"),
        ("kortix_version: 1\nagents: [{name: meta}]\n".into(), "agents[0].name"),
        ("kortix_version: 1\nagents: [{name: a, notes: x}]\n".into(), "agents[0].notes"),
        (
            "kortix_version: 1\nagents: [{name: a, kortix_permissions: [channel.send]}]\n".into(),
            "kortix_permissions[0]",
        ),
        (format!("{}=== agents/a.md\n", v2.replace("{}", "{conectors: all}")), "agents.a.conectors"),
        (format!("{v2}connectors: [{{policies: [{{conditions: 1}}]}}]\n=== agents/a.md\n"), "policies[0].conditions"),
    ];
    for (fixture, mention) in cases {
        let paths = refused(&fixture);
        assert!(paths.iter().any(|path| path.ends_with(mention)), "{fixture}gives {paths:?}");
    }
    assert!(refused(&format!("{}=== agents/a.md\n", v2.replace("{}", "{codemode: on}"))).is_empty());
}
