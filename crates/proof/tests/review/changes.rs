use remit_proof::review::needs;

use super::*;

/// Each case is a fixture with one `«before|after»` or more in it, and the changes that it makes.
fn check_on(harness: impl Into<Option<Harness>> + Copy, cases: &[(String, &str)]) {
    let mut failures = Vec::new();
    for (fixture, expected) in cases {
        let side = |side: usize| -> String {
            let parts = fixture.split(['«', '»']).enumerate();
            parts.filter_map(|(at, part)| if at % 2 == 0 { Some(part) } else { part.split('|').nth(side) }).collect()
        };
        let review = review_on(harness, &side(0), &side(1));
        if summary(&review) != *expected {
            let messages: Vec<&str> = review.changes.iter().map(|change| change.message.as_str()).collect();
            failures.push(format!("{fixture}\nwanted {expected}\ngot {}\n{messages:?}", summary(&review)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn check(cases: &[(String, &str)]) {
    check_on(Harness::Pi, cases);
}

/// Agent `a` with this entry and an empty file, and then more of the manifest or more files.
fn v2(entry: &str, rest: &str) -> String {
    format!("kortix_version: 2\ndefault_agent: a\nagents:\n  a: {{{entry}}}\n{rest}\n=== agents/a.md\nHelp.\n")
}

fn v3(entry: &str, rest: &str) -> String {
    format!("kortix_version: 3\n{}", current(entry, rest))
}

fn current(entry: &str, rest: &str) -> String {
    format!("default_agent: a\nagents:\n  a: {{{entry}}}\n{rest}\n")
}

fn agent_file(text: &str) -> String {
    format!("kortix_version: 2\ndefault_agent: a\nagents: {{a: {{}}}}\n=== agents/a.md\n{text}\n")
}

#[test]
fn respelling_is_no_change() {
    check(&[
        (v2("kortix_permissions: «all|['*']», secrets: «[a, B]|[b, A, A]»", "«|# A comment»"), ""),
        (v2("«kortix_cli: [project.cr.open]|kortix_permissions: [project.gitops.push]»", ""), ""),
        (v2("connectors: [«slack|kortix_slack»]«|, enabled: true, workspace: branch»", ""), ""),
        (v2("kortix_permissions: [«|project.read, project.credentials.issue»]", "«|x-notes: 1»"), ""),
        (current("kortix_permissions: [«project|workspace».file.read]«|, tools: '*'»", "project: {name: «a|b»}"), ""),
        (agent_file("Help.«|\r»\nPlease."), ""),
    ]);
}

#[test]
fn a_fault_that_stays_as_it_was_is_no_change() {
    let settings = |text| v2("", &format!("=== harnesses/opencode/opencode.jsonc\n{text}"));
    check(&[
        (agent_file("---\npermission: never\n---\n«Help|Assist»."), "a neutral instructions"),
        (agent_file("---\ntools: {bash: false}\n---"), ""),
        (agent_file("---\ntools: {bash: «false|true»}\n---"), "a unknown settings"),
        (v2("tools: 5", "«|# A comment»"), ""),
        (v3("permission: 5", ""), ""),
        (v3("permission: «5|6»", ""), "a unknown toolrules"),
    ]);
    check_on(Harness::OpenCode, &[(settings("{,,"), ""), (settings("{,,«|,»"), "a unknown toolrules")]);
}

#[test]
fn what_comes_ahead_of_frontmatter_can_drop_it() {
    let undeclared =
        |ahead| format!("kortix_version: 1\n=== .kortix/opencode/agents/a.md\n{ahead}---\npermission: deny\n---\n");
    check(&[
        (agent_file("«|\u{feff}»---\npermission: deny\n---"), "a unknown frontmatter"),
        (agent_file("«|\u{feff}»---\ndescription: Helps.\n---"), ""),
        (agent_file("«\u{feff}|»---\npermission: deny\n---"), ""),
        (agent_file("«\u{feff}|»---\nmode: all\n---"), "a unknown frontmatter"),
        (undeclared("«|\u{feff}»"), "unknown agent"),
        (undeclared("«|\n»"), "unknown agent"),
    ]);
    check_on(Harness::OpenCode, &[(agent_file("«\u{feff}|»---\npermission: allow\n---"), "a unknown frontmatter")]);
}

#[test]
fn gains_that_only_some_sessions_or_servers_see() {
    check(&[
        (v2("«|env: all»", ""), "a unknown settings"),
        (v3("«|env: all»", ""), "a unknown secrets; a unknown settings"),
        (v2("", "triggers: [{slug: t, type: cron, cron: '0 0 9 * * 1'«|, prompt: Go.»}]"), "a unknown triggers"),
    ]);
    let settings = r#"=== harnesses/opencode/opencode.jsonc
{"permission": {"*": "allow"«|, "question": "allow"»}}"#;
    check_on(Harness::OpenCode, &[(v2("", settings), "a wider toolrules")]);
}

#[test]
fn grants() {
    let everything = "kortix_permissions: all, connectors: all, secrets: all, apps: all";
    check(&[
        (v2("kortix_permissions: [project.«file|secret».read]", ""), "a wider permissions; a narrower permissions"),
        (v2("kortix_permissions: «all|[project.file.read]»", ""), "a narrower permissions"),
        (v2("kortix_permissions: [«|workspace.file.read»]", ""), "a unknown permissions"),
        (v2("connectors: «[x]|all», apps: «[x]|none»", ""), "a wider connectors; a narrower apps"),
        (v2("secrets: «all|none»", ""), "a narrower secrets"),
        (v2("secrets: «all|[KEY]»", ""), "a unknown secrets; a narrower secrets"),
        (v2("secrets: all", "env: {optional: [«|KEY»]}"), "a wider secrets"),
        (v2("secrets: [KEY]", "env: {optional: [«|KEY»]}"), ""),
        (v2("workspace: «runtime|branch»", ""), "a wider repository"),
        (v2(&format!("{everything}«, policy_sets: {{gone: ro}}|»"), ""), "a wider repository"),
        (current("«|workspace: branch»", ""), "a wider permissions; a wider repository"),
        ("kortix_version: 1\nagents: [{name: a«, env: []|»}]\n".into(), "a wider secrets"),
        ("kortix_version: 1\nagents: [{name: a«, connectors: []|»}]\n".into(), "a unknown connectors"),
    ]);
}

#[test]
fn agents_and_governance() {
    check(&[
        (v3("", "«|  b: {}»"), "b wider agent"),
        (v3("", "«  b: {}|»"), "b narrower agent"),
        (v3("", "  b: {enabled: «false|true»}"), "b wider agent"),
        (v3("", "«|  b: {enabled: false, secrets: all}»"), ""),
        (v3("", "  b: {secrets: all}").replace("_agent: a", "_agent: «a|b»"), "b wider agent"),
        (v3("", "  b: {}").replace("_agent: a", "_agent: «a|b»"), "b unknown agent"),
        (v3("kortix_permissions: [project.session.start]", "«|  b: {}»"), "b wider agent; a wider reach"),
        (v3("", "  b: {mode: «subagent|all»}"), "b wider agent"),
        (v2("", "«|  b: {enabled: false, skills: }»"), "a unknown toolrules"),
        (v2("", "«  explore: {}|»"), "explore unknown subagents; explore narrower agent"),
        (current("", "builtin_agents: {my_kortix: «false|true»}"), "mykortix wider agent"),
        (v3("", "builtin_agents: {my_kortix: «false|true»}"), "mykortix unknown agent; unknown settings"),
        (current("«|secrets: all, steps: 0»", ""), "a unknown agent; a narrower agent"),
        (current("", "«|env: []»"), "unknown project; unknown settings; a narrower agent"),
        (current("", "«env: []|»"), "a wider agent; unknown settings"),
        ("kortix_version: 1\n«agents: [{name: a}]|»\n".into(), "wider project"),
        ("kortix_version: 1\n«|agents: [{name: a}]»\n".into(), "a wider agent; narrower project"),
        ("«default_agent: a|»\nagents: {a: {}}\n".into(), "unknown project"),
    ]);
    assert!(
        !review_on(None, &v3("tools: [read], mode: primary", ""), &current("tools: [read], mode: primary", "")).wider
    );
    assert!(summary(&review_on(Harness::Pi, &v3("", ""), "=== README.md\n")).starts_with("wider project"));
}

#[test]
fn tool_rules_and_instructions() {
    check(&[
        (agent_file("---\npermission: {bash: {'*': ask«|, 'git *': allow»}}\n---"), "a wider toolrules"),
        (agent_file("---\npermission: {bash: {'*': ask«|, 'git *': ask»}}\n---"), ""),
        (agent_file("---\nmodel: «x|y»\n---\n«Old|New» words."), "a neutral instructions"),
        (agent_file("---\nmode: «primary|all»\n---"), "a wider subagents"),
        (agent_file("---\noptions: {search: «false|true»}\n---"), "a unknown settings"),
        (v3("prompt: «Old|New»", "=== AGENTS.md\n«Old|New»"), "a neutral instructions; neutral instructions"),
        (v2("skills: none", "=== skills/s/SKILL.md\n«Old|New»"), "neutral instructions"),
        (v2("skills: all", "«|=== skills/s/SKILL.md\nNew»"), "a wider skills; neutral instructions"),
        (v2("skills: none", "«|=== skills/s/SKILL.md\nNew»"), "neutral instructions"),
    ]);
    let [base, head] = ["'*'", "*"].map(|key| agent_file(&format!("---\npermission:\n  {key}: deny\n---")));
    assert!(summary(&review_on(Harness::Pi, &base, &head)) == "a wider frontmatter");
}

#[test]
fn settings_and_code() {
    let extension = "extensions: {guard: {pi: ext/guard}}\n=== ext/guard/index.ts\n";
    let sandbox = |template: &str| format!("sandbox: {{templates: [{{slug: s, {template}}}]}}");
    check(&[
        (v3("codemode: «off|only»", ""), "a wider tools"),
        (v2("«harnesses: {pi: {codemode: off}}|»", "harnesses: {pi: {codemode: off}}"), ""),
        (v2("harnesses: {pi: {exclude: [«|guard»]}}", ""), "a unknown settings"),
        (v2("harnesses: {opencode: {exclude: [«|guard.ts»]}}", ""), ""),
        (v2("«|sandbox: big»", ""), "a unknown settings"),
        (v2("", &sandbox("image: 'a:1', cpu: «1|2»")), ""),
        (v2("", &sandbox("image: 'a:«1|2»'")), "unknown settings"),
        (v2("", &(sandbox("dockerfile: Dockerfile") + "\n=== Dockerfile\nFROM a:«1|2»")), "unknown code"),
        (v2("", "«tools: {}|»"), "wider tools"),
        (v3("", "tools: {t: tools/t.ts}\n=== tools/t.ts\nimport '../lib/x.js'\n=== lib/x.ts\n«1|2»"), "unknown code"),
        (v3("", "tools: {t: tools/t.ts}\n=== tools/t.ts\n1\n=== tools/other.ts\n«1|2»"), "unknown code"),
        (v3("extensions: «none|all»", extension), "a wider extensions"),
        (v3("extensions: «all|{exclude: [guard]}»", extension), "a unknown extensions"),
        (v3("extensions: all", &format!("{extension}«1|2»")), "unknown code"),
        (v3("extensions: all", "extensions: {e: {pi: 'npm:e@«1|2».0.0'}}"), "unknown extensions"),
        (v3("commands: all", "commands: {«|c: {prompt: Go.}»}"), "wider commands"),
        (v3("workspace: {setup: [«|make»]}", ""), "a unknown settings"),
        (current("run: python «a|b».py", ""), "a unknown settings"),
        (current("run: python job.py", "=== job.py\n«1|2»"), "unknown code"),
        (current("", "«|a_later_key: 1»"), "unknown settings"),
        (v2("kortix_permissions: all", "apps: {site: {secrets: {«|A: b»}}}"), "unknown apps"),
        (v2("", "=== harnesses/pi/extensions/x.ts\n«1|2»"), "unknown code"),
        (v2("", "=== harnesses/opencode/plugins/x.ts\n«1|2»"), ""),
        (v2("", "«|=== .kortix/opencode/agents/x.md\nHelp.»"), "unknown agent"),
    ]);
    check_on(
        Harness::OpenCode,
        &[
            (v2("", "=== harnesses/opencode/plugins/x.ts\n«1|2»"), "unknown code"),
            (v2("", "=== harnesses/opencode/opencode.jsonc\n{«|\"plugin\": [\"x\"]»}"), "unknown settings"),
            (v2("", "=== harnesses/opencode/opencode.jsonc\n{«|/* A comment. */»}"), ""),
        ],
    );
}

#[test]
fn connectors() {
    let mail = |fields: &str| format!("connectors: [{{slug: mail, provider: mcp, {fields}}}]");
    let sets = mail("url: u, policy_sets: {ro: {policies: [{match: '*', action: block}]}}");
    check(&[
        (v2("connectors: all", &format!("«|{}»", mail("url: u"))), "a wider connectors"),
        (v2("connectors: none", &mail("url: «u|v»")), ""),
        (v2("connectors: [mail]", &mail("url: «u|v»")), "a unknown connectors"),
        (v2("connectors: [mail]", &mail("url: u, enabled: «true|false»")), "a narrower connectors"),
        (v2("connectors: [mail]", &mail("url: u«, sensitive: true|»")), "a wider connectorrules"),
        (v2("connectors: [mail]«, policy_sets: {mail: ro}|»", &sets), "a wider connectorrules"),
        (v2("connectors: [mail]", &(mail("url: u") + "\n«policy: {default_mode: risk}|»")), "a wider connectorrules"),
        (
            v2("connectors: [mail]", &mail("url: u, policies: [{match: x, action: «block|deny»}]")),
            "a unknown connectors",
        ),
        (
            v2("connectors: [mail]", &(mail("url: u") + "\npolicies: [{match: mail.x, action: «block|deny»}]")),
            "a wider connectorrules",
        ),
        (v2("", "policies: [«{match: 'kortix_slack.*', action: block}|»]"), "unknown connectorrules"),
        (current("", "policies: [«{match: 'kortix.*', action: block}|»]"), "wider connectorrules"),
        (format!("kortix_version: 1\n{}\n", mail("url: u«, sensitive: true|»")), "wider connectorrules"),
    ]);
}

#[test]
fn triggers() {
    let trigger = |fields: &str| {
        v3("", &format!("  b: {{}}\ntriggers: [{{slug: t, type: cron, cron: '0 0 9 * * *', {fields}}}]"))
    };
    check(&[
        (trigger("prompt: Go., enabled: «'off'|true»"), "a wider triggers"),
        (trigger("prompt: Go.«|, enabled: false»"), "a narrower triggers"),
        (trigger("prompt: Go.«|, agent: b»"), "b wider triggers"),
        (trigger("prompt: «Go|Run».«|, agent: a»"), "a neutral triggers"),
        (trigger("prompt: Go., max_runs_per_hour: «1|9»"), "a unknown triggers"),
    ]);
}

#[test]
fn what_is_not_at_hand_is_unknown() {
    let tool = v3("", "tools: {t: tools/t.ts}\n=== tools/t.ts (not loaded)\n=== README.md (not loaded)");
    check(&[
        (v3("", "«|broken: [»"), "unknown project"),
        (v3("", "«imports: [gone.yaml]|»"), "unknown project"),
        (tool.clone(), "unknown project"),
    ]);
    assert_eq!(needs(project(&tool).documents()), ["tools/t.ts"]);
    let unread = v2("", "").replace("a.md\nHelp.", "a.md (not loaded)");
    assert!(review_on(Harness::Pi, &unread, &unread).wider);
}

#[test]
fn a_change_names_all_that_is_gained_and_points_at_the_head() {
    let names: Vec<String> = (0..12).map(|at| format!("KEY_{at}")).collect();
    let head = v3(&format!("secrets: [OLD, {}]", names.join(", ")), "");
    let change = review_on(Harness::Pi, &v3("secrets: [OLD]", ""), &head).changes.remove(0);
    assert!(names.iter().all(|name| change.message.contains(name)));
    let range = change.range.unwrap();
    assert_eq!(
        (change.file.as_deref(), head.get(range.start.offset..range.end.offset)),
        (Some("kortix.yaml"), Some("KEY_0"))
    );
}

#[test]
fn with_no_harness_each_counts_and_a_shared_change_is_listed_once() {
    let settings = v2("", "=== harnesses/opencode/opencode.jsonc\n{\"permission\": {\"bash\": \"ACTION\"}}");
    let harnesses = |base: &str, head: &str| {
        Vec::from_iter(review_on(None, base, head).changes.iter().map(|change| change.harness))
    };
    assert_eq!(
        harnesses(&settings.replace("ACTION", "deny"), &settings.replace("ACTION", "allow")),
        [Some(Harness::OpenCode)]
    );
    let [base, head] = ["deny", "allow"].map(|action| agent_file(&format!("---\npermission: {{bash: {action}}}\n---")));
    assert_eq!(harnesses(&base, &head), [None]);
}

#[test]
fn an_example_is_the_most_harmful_likely_call() {
    let [base, head] = ["npm test *", "npm *"]
        .map(|pattern| agent_file(&format!("---\npermission: {{bash: {{'*': ask, '{pattern}': allow}}}}\n---")));
    let changes = review_on(None, &base, &head).changes;
    assert_eq!(Vec::from_iter(changes.iter().map(|change| &*change.example.as_ref().unwrap().input)), ["npm publish"]);
}

#[test]
fn one_stray_colon_is_one_change() {
    let rules = "mode: primary\npermission: {bash: {'*': ask, 'rm *': deny}, edit: deny, webfetch: deny}";
    let [base, head] =
        ["Use it", "Use it: now"].map(|text| agent_file(&format!("---\ndescription: {text}\n{rules}\n---")));
    let changes = review_on(None, &base, &head).changes;
    assert_eq!(
        Vec::from_iter(changes.iter().map(|change| (change.direction, change.range.map(|range| range.start.line)))),
        [(Direction::Wider, Some(2))]
    );
}

#[test]
fn a_renamed_agent_is_compared_with_its_old_self() {
    let renamed = |entry| current("", &format!("  «old|new»: {{prompt: Bills., secrets: [{entry}]}}"));
    check_on(
        None,
        &[(renamed("KEY"), "new unknown agent"), (renamed("KEY«|, OTHER»"), "new wider secrets; new unknown agent")],
    );
}

#[test]
fn a_key_that_nothing_reads_counts_wherever_it_stands() {
    let mail = |fields: &str| format!("connectors: [{{slug: mail, provider: mcp, url: u, {fields}}}]");
    let places = [
        "policy: {default_mode: risk«|, later: 1»}".into(),
        "project: {name: p«|, later: 1»}".into(),
        "approvals: {ttl: 1h«, later: 1|»}".into(),
        "env: {required: []«|, later: 1»}".into(),
        "policies: [{match: x, action: block«|, later: 1»}]".into(),
        "sandbox: {templates: [{slug: s, image: 'a:1'«|, later: 1»}]}".into(),
        mail("«later: 1|»"),
        mail("«enabled: 'false'|»"),
        mail("policies: [{match: x, action: block, conditions: [{arg: a, match: b«|, later: 1»}]}]"),
        "=== skills/s/SKILL.md\n---\nname: s«|\nallowed-tools: Bash»\n---".into(),
    ];
    check_on(None, &places.map(|place: String| (v2("", &place), "unknown settings")));
}

#[test]
fn where_code_runs_only_prose_that_it_does_not_name_and_inert_files_are_harmless() {
    let with_tool =
        |code: &str, rest: &str| current("", &format!("tools: {{t: tools/t.ts}}\n=== tools/t.ts\n{code}\n{rest}"));
    let notes = "=== docs/notes.md\n«Old|New»";
    check_on(
        None,
        &[
            (with_tool("const docs = 1", notes), ""),
            (with_tool("read('docs/other.md')", notes), ""),
            (with_tool("read('docs/notes.md')", notes), "unknown code"),
            (with_tool("read(`${name}.md`)", notes), "unknown code"),
            (with_tool("list('docs')", notes), "unknown code"),
            (
                with_tool("import './lib'", &format!("=== tools/lib/index.ts\nread('notes.md')\n{notes}")),
                "unknown code",
            ),
            (
                with_tool("import './lib'", &format!("=== tools/lib/index.ts (not loaded)\n{notes}")),
                "unknown project; unknown code",
            ),
            (with_tool("", "=== remit.yaml\ninert: [site]\n=== site/a.ts\n«1|2»"), ""),
            (with_tool("", "=== remit.yaml\ninert: [site«|, src»]"), "wider project"),
            (with_tool("", "=== remit.yaml\ninert: [site«, '!site/a.ts'|»]"), "wider project"),
            (with_tool("", "=== remit.yaml\ninert: [«src, |»site«|, '!a.ts'»]"), ""),
            (v2("", "=== harnesses/opencode/commands/c.md\nSum up.«| !`id`»"), "unknown commands"),
        ],
    );
}

#[test]
fn an_edit_that_makes_one_agent_a_subagent_is_a_change_to_those_that_may_start_all() {
    let fixture = "kortix_version: 2\nagents: {a: {}, b: {subagents: all}}\n=== agents/a.md\n---\nmode: primary\n---\n=== agents/b.md\nGo.";
    let base = project(fixture);
    let mut head = base.clone();
    assert_eq!(summary(&review(&base, &head, &ReviewOptions::default())), "");
    head.documents_mut().set("agents/a.md", "Go.".to_owned().into());
    let edited = summary(&review(&base, &head, &ReviewOptions::default()));
    assert!(edited.contains("b unknown toolrules"), "{edited}");
    assert_eq!(edited, summary(&review_on(None, fixture, &fixture.replace("---\nmode: primary\n---", "Go."))));
}
