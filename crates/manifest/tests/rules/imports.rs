//! `imports`: its shape, and the merging of what it names.

use crate::table::{BARE, Frame, ROOT};

/// The snippet is the value of `imports`, and goes on to other files.
const IMPORTS: Frame = Frame::project("imports", "=== agents/main.md\n=== kortix.yaml\n<head><agents>imports: §\n");

#[test]
fn a_root_alone_cannot_know_what_its_imports_declare() {
    ROOT.check(r#"
        23c | imports: [a, b/, é.txt, a b] | ok
        1 | imports: 5 | ok
        23c | imports: a.yaml | E imports
        23c | imports: [""] ;; imports: [/a] ;; imports: [" a"] ;; imports: ["a /"] ;; imports: [a//] ;; imports: [./a] ;; imports: [a/..] ;; imports: ["*.yaml"] ;; imports: [a\b] ;; imports: [1] | E imports[0]
        23c | imports: [a]↵triggers: [{slug: t, type: change_request, prompt: p, agent: b}]↵apps: {a: {display: {parent: b}}} | H triggers[0].agent, H apps.a.display.parent
    "#);
    BARE.check(r#"
        23c | imports: [a]↵default_agent: a | H default_agent
        23 | imports: []↵default_agent: a | E agents, E default_agent
        23 | imports: [a] | E default_agent
        3c | imports: [a]↵default_agent: a↵agents: {a: {tools: [t], skills: [s], commands: [c], subagents: [b]}} | H agents.a.tools, H agents.a.commands, H agents.a.subagents
        3c | imports: [a]↵default_agent: a↵agents: {a: {tools: all, enabled: false, subagents: [a]}} | E default_agent, E agents.a.subagents
    "#);
}

#[test]
fn files_are_merged_in_order() {
    IMPORTS.check(r#"
        23c | [a.yaml, a.yaml, d]↵=== a.yaml↵imports: [d/b.YML]↵=== d/b.YML↵- a↵=== d/c.txt↵[↵=== d/node_modules/e.yaml↵[↵=== d/x/.git/e.yaml↵[ | ok
        23c | [a.yaml]↵=== a.yaml↵agents:↵triggers:↵imports: ;; [a.yaml]↵=== a.yaml | ok
        23c | [d/]↵connectors: [{slug: r, provider: mcp, url: u}]↵=== d/a/z.yaml↵connectors: [{slug: z, provider: mcp}]↵=== d/a.yaml↵connectors: [x]↵=== d/B.yaml↵connectors: [y] | E connectors[1] «y», E connectors[2] «x», E connectors[3].url
        23c | [d]↵=== d/😀.yaml↵triggers: [x]↵=== d/ｚ.yaml↵triggers: [y] | E triggers[0] «x», E triggers[1] «y»
        23c | [a.yaml, c.yaml]↵=== a.yaml↵imports: [b.yaml]↵triggers: [a]↵=== b.yaml↵triggers: [b]↵=== c.yaml↵triggers: [c] | E triggers[0] «a», E triggers[1] «b», E triggers[2] «c»
        2 | [a.yaml]↵=== a.yaml↵tools: {} | W tools
        3c | [a.yaml]↵=== a.yaml↵commands: {c: {}} | E commands.c
        23 | [a.yaml]↵=== a.yaml↵notes: 1 | R notes (ignored-import-key)
        c | [a.yaml]↵=== a.yaml↵agents: {b: {env: none}}↵runtimes: 1 | W agents.b.tools, W agents.b.env «env», W runtimes
        23c | [a.yaml]↵=== a.yaml (not loaded) | H ∅ (file-not-loaded)
    "#);
}

#[test]
fn the_first_fault_ends_resolution() {
    IMPORTS.check(r#"
        123c | [a.yaml] ;; [a.txt]↵=== a.txt ;; [d]↵=== d/a.md ;; [kortix.yaml] ;; [d]↵=== d/a.yaml↵imports: [d] ;; [d/a.yaml]↵=== d/a.yaml↵imports: [b.yaml]↵=== d/b.yaml | E . (import-failed)
        123c | [a.yaml]↵=== a.yaml↵[ ;; [a.yaml]↵=== a.yaml↵imports: a ;; [a.yaml]↵=== a.yaml↵imports: [./b.yaml]↵=== b.yaml | E .
        123c | [a.yaml]↵=== a.yaml↵env: ;; [a.yaml]↵=== a.yaml↵kortix_version: 2 ;; [a.yaml]↵=== a.yaml↵policies: [] ;; [a.yaml]↵=== a.yaml↵triggers: {} ;; [a.yaml]↵=== a.yaml↵agents: [] | E .
        123c | [a.yaml]↵=== a.yaml↵default_agent: ;; [a.yaml]↵=== a.yaml↵runtime: ;; [a.yaml]↵=== a.yaml↵project: ;; [a.yaml]↵=== a.yaml↵opencode: ;; [a.yaml]↵=== a.yaml↵sandbox: ;; [a.yaml]↵=== a.yaml↵policy: | E .
        23c | [./a.yaml]↵=== a.yaml | E ., E [0]
        23c | []↵triggers: {} | E ., E triggers
        23c | [a.yaml]↵=== a.yaml↵triggers: [x]↵agents: {main: {tools: all}} | E . «main»
        23c | [d]↵=== d/a.yaml↵triggers: [{slug: t}]↵=== d/b.yaml↵triggers: [{slug: t}] | E .
        23c | [d]↵=== d/a.yaml↵connectors: [{slug: c, provider: mcp, url: u}]↵=== d/b.yaml↵connectors: [{slug: "c ", provider: mcp, url: u}] | E connectors[1].slug
        23c | [a.yaml]↵=== a.yaml↵connectors: [⟨{slug: c, provider: mcp, url: u},×2⟩] | E connectors[1].slug
        c | [a.yaml]↵=== a.yaml↵notes: 1 ;; [a.yaml]↵=== a.yaml↵spaces: | E .
        1 | []↵agents: [] | E .
        2c | [d]⟨↵=== d/№.yaml×199⟩ | ok
        2c | [d]⟨↵=== d/№.yaml×200⟩ | E .
        2c | [⟨№.yaml]↵=== №.yaml↵imports: [×7⟩] | ok
        2c | [⟨№.yaml]↵=== №.yaml↵imports: [×8⟩] | E .
    "#);
}
