//! What only the current format has: its rewrites of old spellings, workspaces and program agents.

use crate::{
    grants::BLOCK,
    table::{AGENT, BARE, Frame, ROOT},
};

#[test]
fn old_agent_keys_are_rewritten_unless_they_conflict() {
    BLOCK.check(
        r#"
        c | {} | W .tools (implicit-tools) | safe { tools: "*" }
        c | {run: ls} | ok
        c | {tools: [bash, memory]} | W .tools «memory» | safe {tools: [bash]}
        c | {tools: {exclude: [kortix-connectors_describe]}} ;; {tools: ["*", memory]} | W .tools
        c | {tools: [memory]}↵tools: {memory: m.ts} | ok
    "#,
    );
    AGENT.check(r#"
        c | disable: true | W .disable (old-spelling) | safe enabled: false
        c | disable: "true" ;; disable: ~ ;; disable: true, enabled: false ;; disable: 1, enabled: true | W .disable
        c | disable: true, enabled: true ;; disable: false, enabled: false | E .disable
        c | env: [A] | W .env «env» | safe secrets: [A]
        c | env: ~ ;; env: [A, B], secrets: [A, B] | W .env
        c | env: 5 | W .env, E .secrets
        c | env: [A, B], secrets: [B, A] ;; env: all, secrets: ALL ;; env: all, secrets: ~ | E .env
        c | kortix_cli: [nope] | W .kortix_cli, E .kortix_permissions[0] «nope»
        c | kortix_cli: all, kortix_permissions: ALL | E .kortix_cli
        c | connectors_personal: [a] | W .connectors_personal, E .connectors_required
        c | connectors: all, connectors_personal: [a, b], connectors_required: [b, a] | E .connectors_personal, W .connectors_personal
        c | runtime: ~, agent: x | W .runtime, W .agent
        c | kortix_permissions: [project.cr.open] | W .kortix_permissions | safe kortix_permissions: [project.gitops.push]
        c | kortix_permissions: [project.customize.write, nope] | W .kortix_permissions, E .kortix_permissions[5] «nope»
        c | kortix_permissions: [project.cr.open, project.gitops.push, project.read, project.read, nope] | W .kortix_permissions, E .kortix_permissions[2]
        c | kortix_permissions: [project.read, project.read, nope] | E .kortix_permissions[2]
        c | kortix_cli: [project.cr.merge] | W .kortix_cli, W .kortix_permissions
    "#);
    ROOT.check("c | runtimes: ;; runtimes: {a: 1} | W runtimes");
    BARE.check("c | default_agent: a↵agents: {a: {tools: all, disable: true}} | W agents.a.disable, E default_agent");
}

#[test]
fn repository_access_becomes_a_permission() {
    AGENT.check(r#"
        c | repository_access: true ;; repository_access: false ;; repository_access: 5, workspace: read | W .repository_access, W .workspace
        c | repository_access: 5 ;; repository_access: true, workspace: {} | W .repository_access
        c | workspace: nonsense ;; workspace: {project_repository: 5} ;; workspace: branch, kortix_permissions: 5 | W .workspace
        c | workspace: branch | W .workspace | safe kortix_permissions: [workspace.gitops.read]
        c | workspace: read, kortix_permissions: 5 ;; workspace: " branch", kortix_permissions: 5 ;; workspace: branch, kortix_permissions: nope | W .workspace, E .kortix_permissions
        c | workspace: {project_repository: true, x: 1} | W .workspace, E .workspace.x
        c | repository_access: true, workspace: 5 | W .repository_access, E .workspace
    "#);
    let cases = [
        ("workspace: branch", "workspace.gitops.read"),
        ("repository_access: true, kortix_permissions: ' none '", "workspace.gitops.read"),
        ("repository_access: true, workspace: {}, kortix_permissions: [a]", "a workspace.gitops.read"),
        ("workspace: {project_repository: true}, kortix_permissions: [project.gitops.read]", "project.gitops.read"),
        ("repository_access: true, workspace: read, kortix_permissions: [a]", "a"),
        ("repository_access: true, workspace: {project_repository: false}, kortix_permissions: [a]", "a"),
        ("workspace: branch, kortix_permissions: NONE", "NONE"),
        ("workspace: branch, kortix_permissions: ''", ""),
    ];
    for (keys, expected) in cases {
        let project = remit_manifest::testing::project(&format!("agents: {{a: {{{keys}}}}}"));
        let path = ["agents", "a", "kortix_permissions"];
        let grant = path.into_iter().try_fold(&project.manifest().root, |node, key| node.get(key)).unwrap();
        let names = grant.as_list().unwrap_or(std::slice::from_ref(grant)).iter().filter_map(|name| name.as_str());
        assert_eq!(names.collect::<Vec<_>>().join(" "), expected, "{keys}");
    }
}

#[test]
fn old_sandbox_keys_become_templates() {
    ROOT.check(r#"
        c | sandboxes: [] ;; sandboxes: [{slug: a}]↵sandbox: {default: a} | W sandboxes
        c | sandboxes: [{slug: A}] | W sandboxes, E sandbox.templates[0].slug «A»
        c | sandboxes: ;; sandboxes: {} ;; sandboxes: []↵sandbox: ;; sandboxes: []↵sandbox: {templates: ~} | E sandboxes
        c | sandbox: {cpu: 2} ;; sandbox: {image: "a:1", default: project} ;; sandbox: {slug: " b ", default: b} ;; sandbox: {slug: 5} | W sandbox
        c | sandbox: {cpu: 0, templates: [{slug: a}]} | W sandbox, E sandbox.templates[1].cpu «0»
        c | sandbox: {gpu: 1} | W sandbox, W sandbox.templates[0].gpu
        c | sandbox: {cpu: 2, default: ~} | W sandbox, E sandbox.default
        c | sandbox: {cpu: 2, templates: [{slug: project}]} ;; sandbox: {cpu: 2, templates: ~} | E sandbox
        c | sandbox: {cpu: 2, templates: 5} | E sandbox, E sandbox.templates
        c | sandboxes: [{slug: a}]↵sandbox: {slug: a} | W sandboxes, E sandbox
    "#);
}

#[test]
fn every_fault_of_a_workspace_is_reported() {
    let fixture = "agents:\n  a: {tools: all, sandbox: s, kortix_permissions: all, workspace: §}\n";
    Frame::manifest("agents.a.workspace", fixture).check(r#"
        c | {} ;; {sandbox: " s "} ;; {repos: [], setup: []} ;; {repos: [{}, {path: " /workspace/a/ ", sparse: [a]}]} | ok
        c | ~ ;; [] ;; true | E .
        c | {x: 1, y: 1, sandbox: t, repos: ~, setup: ls} | E .x, E .y, E .sandbox, E .repos, E .setup
        c | {repos: [a, {url: a}]} | E .repos[0], E .repos[1].url
        c | {repos: [{path: a}]} ;; {repos: [{path: /workspaces}]} ;; {repos: [{path: /workspace/./a}]} ;; {repos: [{path: /workspace/..}]} ;; {repos: [{path: ~}]} | E .repos[0].path
        c | {repos: [{}, {}]} ;; {repos: [{}, {path: /workspace/}]} | E .repos[1].path
        c | {repos: [{sparse: []}]} ;; {repos: [{sparse: [/a]}]} ;; {repos: [{sparse: [a..b]}]} ;; {repos: [{sparse: [" "]}]} ;; {repos: [{sparse: a}]} | E .repos[0].sparse
        c | {setup: [ls, {run: ls, cwd: ./a..b}, {run: ls, cwd: " /workspace/"}]} | ok
        c | {setup: [" ", 5, {}, {run: ls, x: 1}]} | E .setup[0], E .setup[1], E .setup[2].run, E .setup[3].x
        c | {setup: [{run: ls, cwd: /tmp}]} ;; {setup: [{run: ls, cwd: a/..}]} ;; {setup: [{run: ls, cwd: ""}]} ;; {setup: [{run: ls, cwd: ~}]} | E .setup[0].cwd
    "#);
    AGENT.check(
        r#"
        c | workspace: {repos: [{}]} | R .workspace.repos (repos-need-permission)
        c | workspace: {repos: [{}]}, kortix_permissions: [project.gitops.read] | ok
    "#,
    );
}

#[test]
fn a_program_agent_has_no_model() {
    AGENT.check(r#"
        c | run: ⟨a×4096⟩ ;; run: ls, description: a, permission: deny | ok
        c | run: ⟨😀×2049⟩ ;; run: " ", model: a, steps: 1 ;; run: ~ | E .run
        c | run: ls, model: ~, prompt: a | E .model, E .prompt
        c | run: ls, prompt_file: a.md | E .prompt_file
        c | run: ls, variant: ~, temperature: 1, top_p: 1, options: {}, codemode: on, context: record | W .variant, W .temperature, W .top_p, W .options, W .codemode, W .context
        c | run: ls, skills: ~, extensions: ~, subagents: ~, commands: ~, steps: 0 | W .skills, W .extensions, W .subagents, W .commands, W .steps, E .steps
    "#);
}

#[test]
fn a_star_is_an_action() {
    let table =
        r#"c | permission: "*" ;; permission: " ALL " ;; permission: {webfetch: all, bash: {ls: "*"}, edit: "*"} | ok"#;
    AGENT.check(table);
    AGENT.check(
        r#"
        3 | permission: "*" | E .permission
        c | permission: Allow | E .permission
    "#,
    );
}
