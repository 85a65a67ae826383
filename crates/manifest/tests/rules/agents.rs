//! An agent's block in the manifest, apart from its grants.

use crate::table::{AGENT, BARE, Frame};

#[test]
fn version_1_lists_its_agents() {
    BARE.check(r#"
        1 | agents: [] ;; agents: [{name: " a ", model: 5, secrets: 5, apps: [Any Name], env: all}] | ok
        1 | agents: {a: {}} | E agents
        1 | agents: [a] ;; agents: [~] | E agents[0]
        1 | agents: [{}] ;; agents: [{name: A}] ;; agents: [{name: 5}] ;; agents: [{name: ~}] | E agents[0].name
        1 | agents: [{name: a}, {name: "a "}] | E agents[1].name (duplicate-name) «"a "»
        1 | agents: [{name: a, env: TOKEN, connectors: [""], apps: 5}] | E agents[0].env, E agents[0].connectors[0], E agents[0].apps
        1 | agents: [{name: a, kortix_permissions: [channel.send, project.cr.open, nope]}] | W agents[0].kortix_permissions[0], W agents[0].kortix_permissions[1], E agents[0].kortix_permissions[2]
        1 | agents: [{name: a, kortix_cli: all}] | W agents[0].kortix_cli
    "#);
}

#[test]
fn an_agent_is_a_slug_and_a_map() {
    Frame::manifest("agents", "<head>default_agent: main\nagents:\n  main: {tools: all}\n  §\n").check(
        r#"
        23 | a: {} ;; 0_a-: {} ;; ⟨a×128⟩: {} ;; constructor: {} ;; 007: {} ;; mykortix: {} | ok
        23c | a: ;; a: [] ;; a: x | E .a
        23 | ⟨a×129⟩: {} | E .⟨a×129⟩
        23 | _a: {} | E ._a (invalid-name) «_a»
        2 | Bad: {enabled: 1} | E .Bad, E .Bad.enabled
        3 | Bad: {enabled: 1} | E .Bad
        c | Bad: {enabled: 1} | E .Bad, W .Bad.tools
        2 | meta: {} | ok
        c | meta: {tools: all, enabled: 1} | E .meta, E .meta.enabled
        c | mykortix: {tools: all} | E .mykortix
    "#,
    );
}

#[test]
fn keys_of_every_mapped_agent() {
    AGENT.check(r#"
        23c | enabled: false ;; sandbox: " undeclared " | ok
        23c | enabled: ~ ;; enabled: 1 ;; enabled: yes | E .enabled
        23c | enabled: "true" | E .enabled (invalid-value) «"true"»
        23c | sandbox: ~ ;; sandbox: Big ;; sandbox: "" ;; sandbox: {} | E .sandbox
        23c | network_egress: {version: 1, default: deny, rules: []} ;; network_egress: {rules: [], default: deny, version: 1.0} | W .network_egress (unenforced-egress)
        23c | network_egress: ~ ;; network_egress: {} ;; network_egress: {version: "1", default: deny, rules: []} ;; network_egress: {version: 1, default: deny, rules: [a]} ;; network_egress: {version: 1, default: deny, rules: [], a: 1} | E .network_egress
    "#);
}

#[test]
fn version_2_keeps_behaviour_in_the_agent_file() {
    AGENT.check(r#"
        2 | file: team/b.md ;; file: " .hidden/my agent.md/ " ;; file: ..md ;; notes: 1 | ok
        2 | file: ~ ;; file: .md ;; file: a.MD ;; file: ./a.md ;; file: a//b.md ;; file: /a.md ;; file: -a.md ;; file: é.md ;; file: a\b.md ;; file: a/../b.md | E .file
        2 | env: ~ | E .env
        2 | env: [A] | E .env «env» | review secrets: [A]
        2 | model: ~ | E .model (behavior-in-manifest) «model»
        2 | description: a, mode: all, variant: a, temperature: 1, top_p: 1 | E .description, E .mode, E .variant, E .temperature, E .top_p
        2 | options: {}, color: info, steps: 1, hidden: true, prompt: a | E .options, E .color, E .steps, E .hidden, E .prompt
        2 | prompt_file: a.md, permission: 5, disable: true, opencode: {} | E .prompt_file, E .permission, E .disable, E .opencode
        2 | maxSteps: x, codemode: 5, subagents: 5, commands: 5 | R .maxSteps, R .codemode, R .subagents, R .commands
        2 | disabled: true | R .disabled (ignored-key)
        2 | permissions: {bash: deny} | R .permissions (ignored-key)
        2 | owner: sales | H .owner (ignored-key)
        2 | conectors: all | R .conectors (misspelt-key) | review connectors: all
    "#);
}

#[test]
fn later_formats_keep_behaviour_in_the_manifest() {
    AGENT.check(r#"
        3c | description: ~, model: "", variant: a, mode: " all ", temperature: -9, top_p: 9, steps: 2.0, options: {}, color: info, hidden: true, permission: ~ | ok
        3c | description: 1, mode: ~, temperature: .nan, steps: 0, options: [], color: red | E .description, E .mode, E .temperature, E .steps, E .options, E .color
        3c | prompt: a ;; prompt_file: a.md ;; codemode: off ;; codemode: only ;; space: " undeclared " ;; context: summary ;; title: 5 ;; title: ⟨a×81⟩ | ok
        3c | title: 5 ;; title: " " ;; title: ⟨a×81⟩ | H .title (invalid-value)
        3c | title: ⟨a×80⟩ ;; title: ~ | no invalid-value
        c | run: x, timeout: 1s ;; run: x, timeout: 6h ;; run: x, timeout: 21600s | ok
        c | run: x, timeout: 0s ;; run: x, timeout: 21601s ;; run: x, timeout: 1d ;; run: x, timeout: 60 ;; run: x, timeout: 1h30m | E .timeout
        c | timeout: 5m | R .timeout (ignored-key)
        3 | timeout: 5m | E .timeout (unknown-key)
        3c | prompt: " " ;; prompt: ~ | E .prompt
        3c | prompt_file: a.txt ;; prompt_file: ~ ;; prompt: a, prompt_file: a.md | E .prompt_file
        3c | prompt: ~, prompt_file: a.md | E .prompt, E .prompt_file
        3c | codemode: false ;; codemode: " on" ;; codemode: ~ | E .codemode
        3c | space: A ;; space: ⟨a×64⟩ ;; space: ~ | E .space
        3c | context: Record ;; context: ~ | E .context
        3c | file: a.md, opencode: ~, harnesses: 5 | E .file, E .opencode, E .harnesses
        3 | disable: ~, env: ~, repository_access: true | E .disable, E .env, E .repository_access
        3 | connectors_personal: [] | E .connectors_personal, W .connectors_personal
        3 | run: ls | E .run
        3 | maxSteps: 5 | E .maxSteps «maxSteps» | safe steps: 5
        # The error disables the agent, so mending it gives the agent its access.
        c | maxSteps: 5 | E .maxSteps | review steps: 5
        3c | notes: 1 | E .notes (unknown-key)
    "#);
}

#[test]
fn a_workspace_gets_only_its_first_fault() {
    AGENT.check(r#"
        23 | workspace: " branch " ;; workspace: read ;; workspace: runtime ;; workspace: {} ;; workspace: {project_repository: false} | ok
        23 | workspace: Branch ;; workspace: ~ ;; workspace: true ;; workspace: [] | E .workspace
        23 | workspace: {project_repository: 1, x: 1, y: 1} | E .workspace.x
        23 | workspace: {project_repository: ~} | E .workspace.project_repository
        2 | workspace: {repos: []} | E .workspace.repos
        3 | workspace: {sandbox: 5, repos: 5, setup: 5} | ok
        2 | repository_access: ~, workspace: 5 ;; repository_access: true, workspace: read ;; repository_access: false, workspace: {project_repository: true} | E .repository_access
        2 | repository_access: true, workspace: branch ;; repository_access: false, workspace: {} | ok
        2 | repository_access: true, workspace: nope | E .workspace
    "#);
}
