//! What an agent is granted, and the five things that Kortix's documentation allows and its checker refuses.

use crate::table::{AGENT, Frame, PROJECT};

/// The snippet follows `a:`, and may go on to top-level keys.
pub(crate) const BLOCK: Frame =
    Frame::manifest("agents.a", "<head>default_agent: main\nagents:\n  main: {tools: all}\n  a: §\n");

#[test]
fn a_grant_is_a_word_or_a_list() {
    AGENT.check(r#"
        23c | secrets: ~ ;; secrets: " ALL " ;; secrets: "*" ;; secrets: None ;; secrets: " " ;; secrets: [] ;; secrets: [a b, a b, all, none, "*"] | ok
        23c | secrets: true ;; secrets: 1 ;; secrets: {} | E .secrets (invalid-grant)
        23c | secrets: TOKEN | E .secrets «TOKEN» | review secrets: [TOKEN]
        23c | connectors: [a, " ", 1, ~, [b]] | E .connectors[1], E .connectors[2] «1», E .connectors[3], E .connectors[4]
        23c | apps: [" a_b ", "*"] | ok
        23c | apps: ["*", Bad] | E .apps[1]
        23c | apps: [1, Bad] | E .apps[0]
        2 | skills: [Any Name] | ok
        2 | skills: {exclude: []} | E .skills
    "#);
}

#[test]
fn permission_names_are_classed_one_by_one() {
    Frame::manifest("agents.a.kortix_permissions", "<head>default_agent: a\nagents:\n  a: {tools: all, kortix_permissions: [§]}\n").check(r#"
        23c | "*" ;; " project.read " ;; workspace.gitops.ref.any ;; project.artifact.public ;; workspace.connector.connections.manage ;; project.usage.read | ok
        23c | "*", nope | E [1] (unknown-permission) «nope»
        23c | project.* ;; all ;; Documents.read ;; workspace.room.read ;; workspace.cr.open ;; project.session.exec ;; channel.send ;; project.schedule.read ;; room.read | E [0]
        23c | project.sesion.read | E [0] | review project.session.read
        23 | project.room.read ;; project.artifact.comment ;; workspace.artifact.comment ;; project.delete ;; project.gateway.keys.manage | ok
        23 | project.credentials.issue ;; workspace.credentials.issue | R [0] (human-only-permission)
        23 | billing.read ;; project.create ;; workspace.create ;; project.session.list ;; session.list ;; workspace.account.read | E [0]
        23 | project.cr.open | W [0] (renamed-permission) | safe project.gitops.push
        23 | project.cr.merge ;; project.customize.read ;; project.customize.write | W [0]
        c | billing.read ;; project.create ;; workspace.create ;; session.list ;; workspace.session.list ;; workspace.member.super_admin.grant ;; capture.read_all ;; workspace.token.personal.revoke | ok
        c | project.delete ;; workspace.gateway.keys.manage ;; project.credentials.issue ;; workspace.account.delete ;; billing.write ;; token.create ;; token.personal.create | W [0] (human-only-permission)
        c | project.room.read ;; project.room.write ;; project.artifact.comment ;; workspace.artifact.comment | W [0]
        c | workspace.project.read ;; workspace.workspace.read ;; project.account.read ;; project.billing.read | E [0]
    "#);
}

#[test]
fn kortix_cli_is_the_old_name_of_kortix_permissions() {
    AGENT.check(r#"
        23 | kortix_cli: ~ | ok
        23c | kortix_cli: all | W .kortix_cli «kortix_cli» | safe kortix_permissions: all
        23 | kortix_cli: " ALL", kortix_permissions: all ;; kortix_cli: "", kortix_permissions: none ;; kortix_cli: all, kortix_permissions: ~ | W .kortix_cli
        23 | kortix_cli: [project.read, project.write], kortix_permissions: [" project.write", project.read, project.read] | W .kortix_cli
        23 | kortix_cli: all, kortix_permissions: "*" ;; kortix_cli: none, kortix_permissions: [] | E .kortix_cli
        23 | kortix_cli: [nope] | W .kortix_cli, E .kortix_cli[0]
    "#);
}

#[test]
fn required_connectors_are_granted() {
    AGENT.check(r#"
        23c | connectors_required: ~ ;; connectors_required: [] ;; connectors: all, connectors_required: [a] ;; connectors: [b, "*"], connectors_required: [a] ;; connectors: ["a "], connectors_required: [" a"] | ok
        23c | connectors_required: all ;; connectors_required: [a, b] ;; connectors: [all], connectors_required: [a] | E .connectors_required
        23c | connectors: all, connectors_required: [""] | E .connectors_required[0]
        2 | connectors_personal: ~ ;; connectors: all, connectors_personal: [a, a], connectors_required: [" a"] | W .connectors_personal
        2 | connectors_personal: [a] | W .connectors_personal, E .connectors_required (connector-not-granted)
        2 | connectors_personal: [a], connectors_required: [b] ;; connectors_personal: all | W .connectors_personal, E .connectors_personal
    "#);
}

#[test]
fn registered_names_are_looked_up() {
    BLOCK.check(r#"
        3c | {tools: all, skills: [" kortix-cli", kortix-ui, s]}↵skills: {s: x/s} ;; {tools: all, skills: {exclude: [s]}}↵skills: {s: s} ;; {tools: all, skills: {exclude: []}} | ok
        3c | {tools: all, skills: [s, t]}↵skills: {} ;; {tools: all, skills: [s]}↵skills: ;; {tools: all, skills: [kortix-nope]} | E .skills (unregistered-name)
        3c | {tools: all, skills: [s]}↵skills: {s: other} | E .skills, E skills.s
        3c | {tools: all, skills: [1, s]}↵skills: {} | E .skills[0]
        3c | {tools: all, skills: {exclude: [s]}}↵skills: {} ;; {tools: all, skills: {exclude: [""]}} ;; {tools: all, skills: {exclude: all}} ;; {tools: all, skills: {exclude: [], a: 1}} ;; {tools: all, skills: {}} | E .skills
        3 | {skills: ["*", s], commands: ["*", c], subagents: ["*", b], extensions: ["*", e], tools: ["*", t]} ;; {skills: [kortix-rooms, kortix-marketplace]} | ok
        c | {skills: ["*", s], commands: ["*", c], subagents: ["*", b], extensions: ["*", e], tools: ["*", t]} | W .skills (names-beside-star), W .commands, W .subagents, W .extensions, W .tools
        c | {tools: ["*"], skills: ["*"]} | ok
        c | {tools: all, skills: [kortix-rooms]} ;; {tools: all, skills: [kortix-marketplace]} | W .skills
        3c | {tools: all, commands: [c]}↵commands: {c: {}} | E commands.c
        3c | {tools: all, commands: [c]}↵commands: {c: x} | E commands.c, E .commands
        3c | {tools: all, commands: {exclude: []}, subagents: {exclude: []}} | E .commands, E .subagents
        3c | {tools: all, extensions: {exclude: [e]}}↵extensions: {e: {pi: e.ts}} | ok
        3c | {tools: all, extensions: [e]} | E .extensions
        3c | {tools: all, subagents: [main]} ;; {tools: all, subagents: [b]}↵  b: {tools: all, mode: " primary"} | ok
        3c | {tools: all, subagents: [a]} ;; {tools: all, subagents: [b]} ;; {tools: all, subagents: [b]}↵  b: {tools: all, mode: primary} ;; {tools: all, subagents: [b]}↵  b: {tools: all, enabled: false} | E .subagents
    "#);
}

#[test]
fn the_tools_grant_has_its_own_shape() {
    BLOCK.check(r#"
        23c | {tools: none} ;; {tools: []} ;; {tools: [bash, pty_spawn, show, image_gen, agent, codemode]} ;; {tools: {exclude: [edit]}} ;; {tools: ["*"]} | ok
        23c | {tools: ~} ;; {tools: ""} ;; {tools: None} ;; {tools: " none"} ;; {tools: bash} ;; {tools: true} ;; {tools: [1]} | E .tools
        2 | {tools: "*"} ;; {tools: ALL} ;; {tools: {bash: 1}} | E .tools
        3c | {tools: "*"} ;; {tools: ALL} ;; {tools: [" bash "]} ;; {tools: [t]}↵tools: {t: t.ts} ;; {tools: [show]}↵tools: {} | ok
        2 | {tools: {}} ;; {tools: {bash: false, "*": true}} ;; {tools: [memory]} ;; {tools: [t, show, image_gen]}↵tools: {t: t.ts, show: "kortix:show"} | ok
        3c | {tools: {}} ;; {tools: {bash: false}} ;; {tools: {exclude: [1]}} ;; {tools: {exclude: bash}} ;; {tools: {exclude: ["*"]}} | E .tools
        2 | {tools: {exclude: [1]}} | E .tools.exclude
        2 | {tools: [nope]} ;; {tools: [" bash"]} ;; {tools: {nope: true}} ;; {tools: {exclude: [nope]}} ;; {tools: [kortix-connectors_call]} ;; {tools: ["*", nope]} | W .tools
        2 | {tools: [web_search]}↵tools: {show: "kortix:show"} | W .tools
        2 | {tools: [1, nope]} ;; {tools: {nope: 1}} | E .tools, W .tools
        3c | {tools: [nope]} ;; {tools: {exclude: [nope]}} | E .tools (unknown-tool) «nope»
        3c | {tools: [bsah]} | E .tools | review {tools: [bash]}
        3c | {tools: [t]}↵tools: {t: t.py} | E .tools, E tools.t
        3c | {tools: [kortix-connectors_call]} | W .tools
        3 | {tools: [memory]} | ok
    "#);
}

#[test]
fn a_policy_set_belongs_to_a_granted_connector() {
    let fixture = "<head>default_agent: a\nagents:\n  a: {tools: all, §}\nconnectors: [{slug: \" c \", provider: mcp, url: u, policy_sets: {s: {}}}]\n";
    Frame::manifest("agents.a.policy_sets", fixture).check(r#"
        23c | policy_sets: {} ;; connectors: all, policy_sets: {c: s} ;; connectors: "*", policy_sets: {c: s} ;; connectors: [c], policy_sets: {c: s} ;; connectors: ["*"], policy_sets: {c: s} | ok
        23c | policy_sets: ~ ;; policy_sets: [] | E .
        23c | policy_sets: {c: " ", d: 1} | E .c, E .d
        23c | policy_sets: {d: base} | W .d
        23c | policy_sets: {c: s} ;; connectors: ALL, policy_sets: {c: s} | W .c
        23c | connectors: all, policy_sets: {c: base} ;; connectors: all, policy_sets: {c: t} ;; connectors: all, policy_sets: {c: " s"} ;; connectors: all, policy_sets: {c: constructor} | E .c (unknown-policy-set)
        23c | policy_sets: {c: t} | W .c, E .c
    "#);
}

#[test]
fn disagreements_are_warnings_and_with_strict_errors() {
    let table = r#"
        3 | default_agent: a↵agents: {a: {skills: [s]}}↵=== skills/s/SKILL.md↵---↵name: s↵description: d↵--- | W agents.a.skills (checker-disagrees)
        3 | default_agent: a↵agents: {a: {permission: {skill: deny, task: {"*": ask}}}} | W agents.a.permission.skill, W agents.a.permission.task
        2 | default_agent: a↵agents: {a: {skills: [kortix-cli]}}↵=== agents/a.md | W agents.a.skills[0] (checker-disagrees)
        2 | default_agent: a↵agents: {a: {skills: [s]}}↵=== agents/a.md↵=== harnesses/pi/skills/s/SKILL.md (not loaded) | W agents.a.skills[0]
        2 | default_agent: a↵agents: {a: {skills: [s]}}↵opencode: {config_dir: oc}↵=== agents/a.md↵=== .kortix/opencode/skills/s/SKILL.md (not loaded) | W agents.a.skills[0]
        3 | default_agent: meta↵agents: {meta: {}} | W agents.meta (checker-disagrees)
        3 | default_agent: a↵agents: {a: {kortix_cli: all}} | W agents.a.kortix_cli
    "#;
    PROJECT.check(table);
    PROJECT.strict().check(&table.replace(" W ", " E "));
    PROJECT.check(r#"
        3 | default_agent: a↵agents: {a: {skills: [s]}} | E agents.a.skills
        3 | default_agent: a↵agents: {a: {permission: {skill: 5}}} | W agents.a.permission.skill, E agents.a.permission.skill
        c | agents: {a: {tools: all, skills: [s]}}↵=== skills/s/SKILL.md↵---↵name: s↵description: d↵--- | E agents.a.skills
        c | agents: {a: {tools: all, permission: {skill: deny, task: ask}}} | E agents.a.permission.skill, E agents.a.permission.task
    "#);
    AGENT.check("3 | skills: [s] | W .skills");
    AGENT.strict().check("2c | kortix_cli: all | W .kortix_cli");
}
