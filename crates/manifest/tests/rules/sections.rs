//! The smaller top-level sections.

use crate::table::{AGENT, Frame, ROOT};

#[test]
fn project_and_env() {
    ROOT.check(r#"
        123c | project: {name: ~, description: "", other: 1} ;; env: {required: [" api_key ", A, A], optional: ~} ;; env: {required: [straße]} | ok
        123c | project: {name: 1, description: []} | E project.name, E project.description
        123c | env: [A] | E env
        123c | env: {required: A, optional: [1A, a-b, "", 1, ~]} | E env.required, E env.optional[0], E env.optional[1], E env.optional[2], E env.optional[3], E env.optional[4]
        123c | env: {API_KEY: x} | W env.API_KEY
        123c | env: {required: [KORTIX_A, ⟨A×65⟩, ⟨A×64⟩]} | R env.required[0] (unstorable-secret), R env.required[1]
    "#);
}

#[test]
fn sandbox_templates() {
    ROOT.check(r#"
        123c | sandbox: {templates: ~, default: " default ", other: 1} ;; sandbox: {default: a, templates: [{slug: " a", image: "a:1"}]} | ok
        123 | sandbox: {image: ~} ;; sandbox: {gpu: 1, context_dir: a} | E sandbox
        123c | sandbox: {default: ~} ;; sandbox: {default: ""} ;; sandbox: {default: a} | E sandbox.default
        123c | sandbox: {default: A, templates: [{slug: A, image: "a:1"}]} ;; sandbox: {templates: [{slug: default, image: "a:1"}]} ;; sandbox: {templates: [{image: "a:1"}]} | E sandbox.templates[0].slug
        123c | sandbox: {templates: [{slug: a, image: "a:1"}, {slug: "a ", image: "a:1"}, x]} | E sandbox.templates[1].slug, E sandbox.templates[2]
        123c | sandbox: {templates: [{slug: ⟨a×65⟩, image: "a:1"}, {slug: ⟨a×64⟩, image: "a:1"}]} | W sandbox.templates[0].slug
    "#);
    Frame::manifest("sandbox.templates[0]", "<head><agents>sandbox: {templates: [{slug: a, §}]}\n").check(r#"
        123c | image: a@sha ;; image: "a:1", dockerfile: 5 ;; image: " ", dockerfile: ./é//a ;; dockerfile: ., name: ~, entrypoint: ~, container_runtime: true | ok
        123 | ∅ ;; image: 5 ;; dockerfile: " " | E .
        c | ∅ ;; image: 5 | ok
        123c | image: "a:1", dockerfile: D | E .
        123c | image: "a:latest " | W .image (unpinned-image)
        123c | image: ubuntu | E .image
        123c | dockerfile: /D ;; dockerfile: a/../D | E .dockerfile
        123c | dockerfile: D, name: 1, entrypoint: [], container_runtime: ~, gpu: ~ | E .name, E .entrypoint, E .container_runtime, W .gpu
        123c | dockerfile: D, cpu: 32, memory: 128, disk: 500 ;; dockerfile: D, cpu: ~, memory: " 4.0 ", disk: "0x10" ;; dockerfile: D, cpu: "1e1", memory: "0b11", disk: "+0004." | ok
        123c | dockerfile: D, cpu: 33, memory: "129", disk: 501 | W .cpu (above-limit), W .memory, W .disk
        123c | dockerfile: D, cpu: 0, memory: 4GB, disk: 1.5 ;; dockerfile: D, cpu: "", memory: true, disk: .inf ;; dockerfile: D, cpu: Infinity, memory: "1_0", disk: "+0x10" ;; dockerfile: D, cpu: [1], memory: inf, disk: 600.5 | E .cpu, E .memory, E .disk
        123 | dockerfile: D, residential_proxy: 5 | ok
        c | residential_proxy: false | ok
        c | residential_proxy: true ;; residential_proxy: {} ;; residential_proxy: {country: " de "} | W .residential_proxy
        c | residential_proxy: ~ ;; residential_proxy: de | E .residential_proxy
        c | residential_proxy: {country: deu, city: a} | W .residential_proxy, E .residential_proxy.country, W .residential_proxy.city
    "#);
}

#[test]
fn runtime_and_harness_folders() {
    ROOT.check(r#"
        23c | runtime: " pi " | ok
        23c | runtime: opencode | W runtime
        23c | runtime: Pi ;; runtime: "" ;; runtime: 1 | E runtime
        12 | opencode: {config_dir: ~, other: 1} ;; opencode: {config_dir: ./a/} ;; opencode: | ok
        12 | opencode: {config_dir: ../a} ;; opencode: {config_dir: " "} ;; opencode: {config_dir: 1} | E opencode.config_dir
        2 | pi: {config_dir: /a} | E pi.config_dir
        2 | pi: [] | E pi
    "#);
}

#[test]
fn harnesses() {
    let table = r#"
        2 | ~ ;; {pi: ~, opencode: ~} ;; {pi: {packages: ~, codemode: only}} ;; {opencode: {plugins: [a_b-C.mts, a.cjs]}} | ok
        2 | {pi: {packages: ["npm:a@1.2.3", "npm:@s/a.b@1.2.3-rc.1", ./a, {source: ./a, skills: [], themes: [""]}]}} ;; {pi: {packages: [⟨./a,×20⟩]}} | ok
        2 | {claude: {}, pi: {x: 1}, opencode: {x: 1}} | E .claude, E .pi.x, E .opencode.x
        2 | {pi: [], opencode: 1} | E .pi, E .opencode
        2 | {pi: {packages: [⟨./a,×21⟩]}} ;; {pi: {packages: a}} | E .pi.packages
        2 | {pi: {packages: ["npm:a"]}} ;; {pi: {packages: ["npm:a@^1.2.3"]}} ;; {pi: {packages: ["npm:A@1.2.3"]}} ;; {pi: {packages: ["npm:a@1.2.3-"]}} ;; {pi: {packages: [./]}} ;; {pi: {packages: [./a b]}} ;; {pi: {packages: [./a/../b]}} ;; {pi: {packages: [a]}} ;; {pi: {packages: [~]}} | E .pi.packages[0]
        2 | {pi: {packages: [./../a.ts]}} | R .pi.packages[0] (path-leaves-project)
        2 | {pi: {packages: [{skills: [1], prompts: ~, x: 1}]}} | E .pi.packages[0].source, E .pi.packages[0].skills, E .pi.packages[0].prompts, E .pi.packages[0].x
        2 | {pi: {codemode: ~}, opencode: {plugins: ~}} | E .pi.codemode, E .opencode.plugins
        2 | {opencode: {plugins: [a/b.ts, a.b.ts, a.tsx]}} | E .opencode.plugins[0], E .opencode.plugins[1], E .opencode.plugins[2]
    "#;
    Frame::manifest("harnesses", "<head><agents>harnesses: §\n").check(table);
    Frame::manifest("agents.a.harnesses", "<head>default_agent: a\nagents: {a: {harnesses: §}}\n").check(table);
    AGENT.check(r#"
        2 | harnesses: {pi: {exclude: ["@s/a", ./a]}, opencode: {exclude: [a.ts]}} ;; harnesses: {pi: {exclude: ~}} | ok
        2 | harnesses: {pi: {exclude: ["npm:a@1.2.3"]}, opencode: {exclude: ~}} | E .harnesses.pi.exclude[0], E .harnesses.opencode.exclude
    "#);
    ROOT.check(r#"
        2 | harnesses: {pi: {exclude: [A]}, opencode: {exclude: [a]}} | E harnesses.pi.exclude, E harnesses.pi.exclude[0], E harnesses.opencode.exclude, E harnesses.opencode.exclude[0]
    "#);
}

#[test]
fn project_tools() {
    ROOT.check(r#"
        23c | tools: {show: t/show.mjs, my_tool: " a.cts "} | ok
        23c | tools: [] | E tools
        2 | tools: ;; tools: {} ;; tools: {a: a.ts} | W tools (no-kortix-tools)
        3c | tools: ;; tools: {} | ok
        23c | tools: {show: a.ts, My: a.ts, bash: a.ts, pty_a: a.ts, a: .ts, b: ~, c: ./c.ts, d: "kortix:d"} | E tools.My, E tools.bash, E tools.pty_a, E tools.a, E tools.b, E tools.c, E tools.d
        2 | tools: {show: "kortix:show", image_gen: "kortix:image_gen"} | ok
        3c | tools: {show: "kortix:show"} | E tools.show
        23c | tools: {show: "kortix:memory"} | E tools.show
        2 | tools: {show: a.ts, kortix-connectors_call: "kortix:kortix-connectors_call"} | W tools.kortix-connectors_call
        23c | tools: {show: a.ts, kortix-connectors_call: a.ts} | E tools.kortix-connectors_call
        23 | tools: {show: a.ts, agent: a.ts, codemode: a.ts} | ok
        c | tools: {agent: a.ts, codemode: a.ts} | E tools.agent, E tools.codemode
    "#);
}

#[test]
fn registries() {
    ROOT.check(r#"
        3c | skills: {a: a, a-1: team/howto/a-1, ⟨b×64⟩: ⟨b×64⟩} | ok
        3c | skills: [a] | E skills
        3c | skills: {a_b: a_b, a--b: a--b, kortix-a: kortix-a, b: b/, c: ./c, d: e, f: ~} | E skills.a_b, E skills.a--b, E skills.kortix-a, E skills.b, E skills.c, E skills.d, E skills.f
        3c | commands: {a: {prompt: a, description: ""}, b: {prompt_file: b.md}} | ok
        3c | commands: {A: {x: 1}, a: {}, b: {prompt: a, prompt_file: b.md}, c: ~} | E commands.A, E commands.a, E commands.b, E commands.c
        3c | commands: {a: {prompt: ~, description: ~, agent: main}, b: {prompt_file: b}} | E commands.a.prompt, E commands.a.description, E commands.a.agent, E commands.b.prompt_file
        3c | extensions: {a: {pi: "npm:a@1.2.3"}, b: {pi: ext/b}, c: {pi: {source: c.ts, skills: []}}} | ok
        3 | extensions: {a: {opencode: a.ts}} | ok
        c | extensions: {a: {opencode: a.ts}} | W extensions.a.opencode
        3c | extensions: {a: {}, b: {opencode: b}, c: {pi: ./c.ts}, d: {pi: d/}, e: {pi: ~}, f: {pi: f, x: 1}} | E extensions.a, E extensions.b.opencode, E extensions.c.pi, E extensions.d.pi, E extensions.e.pi, E extensions.f.x
        3c | extensions: {a: {pi: {themes: a, x: 1}}} | E extensions.a.pi.source, E extensions.a.pi.themes, E extensions.a.pi.x
    "#);
}

#[test]
fn channels() {
    ROOT.check(r#"
        1 | channels: [{platform: any, enabled: " OFF ", events: [""], x: 1}, {platform: Any, enabled: 7}] | ok
        1 | channels: [x, {}, {platform: a}, {platform: " a"}] | E channels[0], E channels[1].platform, E channels[3].platform
        1 | channels: [{platform: a, enabled: ~, events: ~}, {platform: b, enabled: maybe, events: [1]}] | E channels[0].enabled, E channels[0].events, E channels[1].enabled, E channels[1].events[0]
    "#);
}

#[test]
fn spaces_and_built_in_agents() {
    ROOT.check(r#"
        3c | spaces: {a: {}, b: {label: "", description: a, order: -1.5, header: [agents, ask_my_kortix], tabs: []}} ;; builtin_agents: {my_kortix: false} | ok
        3c | spaces: {A: {x: 1}, b: ~} | E spaces.A, E spaces.A.x, E spaces.b
        3c | spaces: {a: {label: ~, order: "1", header: [x], tabs: {}}} | E spaces.a.label, E spaces.a.order, E spaces.a.header[0], E spaces.a.tabs
        3c | builtin_agents: {my_kortix: ~, x: true} | E builtin_agents.my_kortix, E builtin_agents.x
    "#);
    Frame::manifest("spaces.a.tabs[0]", "<head><agents>spaces: {a: {tabs: [§]}}\n").check(r#"
        3c | {type: goals, url: x, embed: true} ;; {type: link, url: "HTTP://a"} ;; {type: board, blocks: [{type: text, text: 5, room: ~}]} | ok
        3c | goals | E .
        3c | {} ;; {type: Goals, label: 1} | E .type
        3c | {type: x, y: 1, embed: 1} | E .type, E .y
        3c | {type: files} ;; {type: files, path: " "} ;; {type: apps, path: 1} | E .path
        3c | {type: app} | E .app
        3c | {type: artifact} | E .artifact
        3c | {type: link} ;; {type: link, url: "ftp://a"} ;; {type: link, url: " http://a"} | E .url
        3c | {type: board, embed: ~, blocks: [x, {y: 1}]} | E .embed, E .blocks[0], E .blocks[1].type, E .blocks[1].y
    "#);
}
