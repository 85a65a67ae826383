//! Names and paths that must lead somewhere.

use crate::table::{Frame, PROJECT};

/// The snippet follows `a:`, and goes on to top-level keys and other files.
const AGENT: Frame =
    Frame::project("agents.a", "=== agents/a.md\n=== kortix.yaml\n<head>default_agent: a\nagents:\n  a: §\n");
const ROOT: Frame = Frame::project("", "=== agents/main.md\n=== kortix.yaml\n<head><agents>§\n");

#[test]
fn a_version_2_agent_has_a_file() {
    PROJECT.check(r#"
        2 | default_agent: a↵agents: {a: {}}↵=== .kortix/opencode/agents/a.md ;; default_agent: a↵agents: {a: {}}↵=== agents/a.md/inside ;; default_agent: a↵agents: {a: {file: " b.md/ "}}↵=== b.md | ok
        2 | default_agent: a↵agents: {a: {}}↵opencode: {config_dir: oc/}↵=== oc/agents/a.md ;; default_agent: a↵agents: {a: {}}↵opencode: {config_dir: ./oc}↵=== .kortix/opencode/agents/a.md | ok
        2 | default_agent: a↵agents: {a: {}}↵=== agents/A.md ;; default_agent: a↵agents: {a: {file: b.md}}↵=== agents/a.md ;; default_agent: a↵agents: {a: {}}↵=== harnesses/opencode/agents/a.md | E agents.a.file (missing-file)
        2 | default_agent: a↵agents: {a: {}}↵opencode: {config_dir: oc}↵=== .kortix/opencode/agents/a.md | E agents.a.file
        2 | default_agent: a↵agents: {a: {}, Bad: {enabled: false}, b: ~}↵=== agents/a.md | E agents.Bad, E agents.Bad.file, E agents.b
        1 | agents: [{name: a, connectors: [c], env: [S]}]↵triggers: [{slug: t, type: webhook, prompt: p, secret_env: S}] | ok
    "#);
}

#[test]
fn what_an_agent_is_granted_is_declared() {
    AGENT.check(r#"
        2 | {skills: [S_1, t, a b, " u", "*"]}↵=== skills/S_1/SKILL.md (not loaded)↵=== .kortix/opencode/skills/t/SKILL.md (not loaded) | ok
        2 | {skills: [s]}↵opencode: {config_dir: harnesses/pi}↵=== harnesses/pi/skills/s/SKILL.md (not loaded) | ok
        2 | {skills: ["*", s]}↵=== skills/s/README.md | E .skills[1] (missing-skill)
        23c | {tools: all, connectors: ["*", c, computer, kortix_slack, kortix_discord]}↵connectors: [{slug: c, provider: mcp, url: u}] | ok
        23c | {tools: all, connectors: ["*", c], connectors_required: [c]} | E .connectors[1] (undeclared-connector) «c», E .connectors_required[0]
        23c | {tools: all, connectors: [c, " d"]}↵connectors: [{slug: " c", provider: mcp, url: u}, {slug: d, provider: mcp, url: u}] | E .connectors[0], E .connectors[1]
        23c | {tools: all, secrets: [A, b, "*"]}↵env: {required: [A], optional: [b]} | ok
        23c | {tools: all, secrets: [B, " A", all]}↵env: {required: [A, b]} | E .secrets[0], E .secrets[1], E .secrets[2]
        23c | {tools: all, secrets: [TOKEN]}↵env: {required: [A]} | E .secrets[0] (undeclared-secret) | safe {tools: all, secrets: [TOKEN]}↵env: {required: [A, TOKEN]}
        2 | {connectors: all, connectors_personal: [c]} | W .connectors_personal
        c | {tools: all, env: [A], connectors: all, connectors_personal: [c]} | W .env, E .secrets[0], W .connectors_personal, E .connectors_required[0]
        23c | {tools: all, apps: [x], sandbox: x} | ok
        3c | {tools: all, prompt_file: b.md} ;; {tools: all, prompt_file: " agents/a.md"} | E .prompt_file
    "#);
}

#[test]
fn what_a_section_names_exists() {
    ROOT.check(r#"
        23c | triggers: [{slug: t, type: webhook, prompt: p, enabled: false, secret_env: S}] ;; triggers: [{slug: t, type: cron, every: 1h, prompt: p, secret_env: S}] | E triggers[0].secret_env
        23c | triggers: [{slug: t, type: webhook, prompt: p, secretEnv: S}] ;; triggers: [{slug: t, prompt: p, on: {webhook: {secret: S}}, run: {}}] | ok
        23c | tools: {show: t.ts} | E tools.show (missing-file) «t.ts»
        23c | tools: {show: t.ts}↵=== t.ts (not loaded) | ok
        2 | tools: {show: "kortix:show"} | ok
        3c | skills: {s: s}↵=== s/README.md | E skills.s
        3c | commands: {c: {prompt_file: c.md}} | E commands.c.prompt_file
        3c | extensions: {a: {pi: a}, b: {pi: {source: b}}, c: {pi: "npm:c@1.0.0"}, d: {pi: d}}↵=== d/index.ts | E extensions.a.pi, E extensions.b.pi
        3 | extensions: {a: {opencode: a.ts}} | E extensions.a.opencode
        2 | skills: {s: s}↵commands: {c: {prompt_file: c.md}}↵sandbox: {templates: [{slug: a, dockerfile: D}]} | ok
    "#);
}

#[test]
fn a_prompt_mentions_only_files_that_a_session_receives() {
    let fixture = "<head>default_agent: a\nagents: {a: {tools: all, prompt_file: p.md}}\ntools: {t: t/t.ts}\nskills: {s: k/s}
extensions: {e: {pi: e/e.mts}, f: {pi: {source: f/g}}}\n=== docs/a.md\n=== t/t.ts\n=== t/u.ts\n=== k/s/a/b.txt\n=== e/e.mts\n=== e/lib/x.ts
=== f/g/h.ts\n=== f/i.ts\n=== AGENTS.md\n=== k/s/SKILL.md\n---\nname: s\ndescription: d\n---\n=== p.md\n§";
    Frame::project("agents.a.prompt_file", fixture).check(r#"
        c | t/t.ts k/s/a/b.txt e/lib/x.ts f/g/h.ts ./AGENTS.md ;; docs/ ;; k/s/a ;; docs/missing.md ;; /docs/a.md ;; https://x/docs/a.md ;; ../docs/a.md ;; docs/a.mdx ;; p.md ;; x/workspace/docs/a.md | ok
        c | See docs/a.md. ;; `/workspace/docs/a.md` ;; (./docs/a.md) ;; t/../docs/a.md ;; édocs/a.md ;; t/u.ts ;; f/i.ts ;; docs/a.md/ ;; ./p.md | W . (undelivered-file)
        c | === k/s/SKILL.md↵---↵name: s↵description: d↵---↵docs/a.md | W skills.s «docs/a.md»
        3 | docs/a.md | ok
    "#);
}
