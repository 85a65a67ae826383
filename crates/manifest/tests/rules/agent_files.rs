//! Version 2 agent files, and `SKILL.md`.

use crate::table::Frame;

const FILE: Frame = Frame::project("a.md", "<head>default_agent: a\nagents: {a: {file: a.md}}\n=== a.md\n§");
const FIELDS: Frame =
    Frame::project("a.md", "<head>default_agent: a\nagents: {a: {file: a.md}}\n=== a.md\n---\n§\n---\nPrompt.\n");

#[test]
fn frontmatter_that_kortix_drops_is_a_risk() {
    FILE.check(r#"
        2 | ∅ ;; Only a prompt. ;; ---↵mode: all↵--- ;; # Title↵↵---↵↵Text.↵↵--- | ok
        2 | ---␍↵steps: 0␍↵---␍↵ ;; ---↵steps: 0↵--- and more ;; ---↵steps: 0↵---- | E #steps «0»
        2 | ↵---↵steps: 0↵--- ;; ␠---↵steps: 0↵--- ;; ---␠↵steps: 0↵--- ;; ---↵steps: 0 ;; ---↵- a↵--- | R . (dropped-frontmatter)
        2 | ␂---↵mode: all↵--- | R . (byte-order-mark) | review ---↵mode: all↵---
        2 | ␂---↵permission: {bash: {"*": deny, ls: ask}}↵--- | R . (byte-order-mark) | review ---↵permission: {bash: {"*": deny, ls: ask}}↵---
        2 | ␂---↵mode: primary↵permission: {bash: {rm: deny}}↵--- | R . (byte-order-mark) | safe ---↵mode: primary↵permission: {bash: {rm: deny}}↵---
        2 | ↵permission: deny↵--- ;; -↵permission: deny↵--- | R . (dropped-frontmatter) | review ---↵permission: deny↵---
        2 | ␂---↵steps: 0↵--- | R ., E #steps
    "#);
    FIELDS.check(
        r#"
        2 | steps: 0↵steps: 0 ;; permission:↵␉bash: deny ;; description: 'It's mine' | R . (dropped-frontmatter)
        2 | description: Use when: asked | R . | review description: "Use when: asked"
        2 | permission:↵  *: deny | R . | review permission:↵  "*": deny
    "#,
    );
}

#[test]
fn fields() {
    FIELDS.check(r##"
        2 | description:↵model: ""↵variant: a↵mode: " subagent "↵temperature: 99↵top_p: -1↵steps: 1e1↵hidden: true↵disable: true↵options: {a: 1}↵color: "#aB12cd"↵name: 5 | ok
        2 | description: 1↵model: []↵variant: true↵mode: Primary↵temperature: "1"↵top_p: .inf | E #description, E #model, E #variant, E #mode, E #temperature, E #top_p
        2 | mode:↵temperature:↵steps:↵hidden:↵disable:↵options:↵color: #112233 | E #mode, E #temperature, E #steps, E #hidden, E #disable, E #options, E #color
        2 | color: "#abc" ;; color: " info" ;; color: "#112233\n" | E #color
        2 | steps: 1.5 ;; steps: "1" | E #steps
        2 | maxSteps: 5 | E #maxSteps «maxSteps» | safe steps: 5
        2 | tools: | E #tools
        2 | tools:↵  bash: false | E #tools (old-tools-map) | review permission:↵  bash: deny
        2 | permissions:↵  bash: deny | R #permissions (misspelt-key) | review permission:↵  bash: deny
        2 | permission:↵edit: ask # why↵bash:↵  rm *: deny↵mode: all | R #edit (stray-rule) «edit» | review permission:↵  edit: ask # why↵  bash:↵    rm *: deny↵mode: all
        2 | mode: all↵bash: deny | R #bash (stray-rule) | review mode: all↵permission:↵  bash: deny
        2 | permission:↵  bash:↵    "*": ask↵"rm *": deny | R #rm * (stray-rule)
        2 | permission: {bash: never} | E #permission.bash | review permission: {bash: deny}
        2 | color: green | E #color | safe color: "#008000"
        2 | permission: ;; permission: ask ;; permission: {} ;; permission: {"*": deny, bash: {}, my_tool: {"a *": ask}, skill: deny, task: {a: allow}} | ok
        2 | permission: Allow ;; permission: " ask" ;; permission: [] ;; permission: true | E #permission
        2 | permission: {todowrite: {}, question: {}, webfetch: {}, websearch: {}, doom_loop: {}} | E #permission.todowrite, E #permission.question, E #permission.webfetch, E #permission.websearch, E #permission.doom_loop
        2 | permission: {edit: ~, bash: {git push *: {}, ls: ~}} | E #permission.edit, E #permission.bash.git push *, E #permission.bash.ls
        2 | permission: {bash: dney} | E #permission.bash «dney» | review permission: {bash: deny}
    "##);
}

#[test]
fn only_the_file_that_an_agent_resolves_to_is_checked() {
    Frame::project("", "<head>§\n=== agents/a.md\n---\nsteps: 0\n---\n").check(r#"
        2 | default_agent: b↵agents: {a: {enabled: false}, b: {file: agents/a.md}}↵=== .kortix/opencode/agents/a.md↵---↵mode: 0↵--- | E agents/a.md#steps
        2 | default_agent: a↵agents: {a: {file: b.md}}↵=== b.md | ok
        1 | agents: [{name: a}] | ok
        3c | default_agent: a↵agents: {a: {tools: all, prompt_file: agents/a.md}} | ok
        3c | default_agent: a↵agents: {a: {tools: all, prompt_file: b.md}}↵=== b.md↵---↵permission: deny↵--- | R b.md#permission (ignored-frontmatter)
    "#);
}

#[test]
fn a_registered_skill_is_named_by_text_matching() {
    Frame::project("skills.s", "<head><agents>skills: {s: s}\n=== s/SKILL.md\n§").check(r#"
        3c | ---↵name: s↵description: d↵--- ;; ---␍↵description: d␍↵name:␉"s"␠␍↵--- ;; ---↵name: 's'↵description: d↵---- | ok
        3c | ---↵name: t↵description: d↵--- | E . (skill-name) «name: t» | review ---↵name: s↵description: d↵---
        3c | ␂---↵name: s↵description: d↵--- | E . | review ---↵name: s↵description: d↵---
        3c | ---↵name: s # note↵description: d↵--- ;; ---↵ name: s↵ description: d↵--- ;; ---↵description: d↵--- ;; ---↵name: " s"↵description: d↵--- ;; Text. ;; ---↵name: s ;; ↵---↵name: s↵--- ;; ---␠↵name: s↵--- | E .
        3c | ---↵name:s↵description: a: b↵--- ;; ---↵name: it's↵name: "s'↵--- | R s/SKILL.md (incomplete-skill)
        3c | ---↵name: s↵--- ;; ---↵name: s↵description: ⟨a×1025⟩↵--- | R s/SKILL.md#description
    "#);
}
