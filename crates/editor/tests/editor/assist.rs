use remit_editor::Completion;
use remit_policy::authority::Ceiling;

use crate::marked;

const V2: &str = "kortix_version: 2\ndefault_agent: scout\n";
const DECLARED: &str = "connectors:\n  - { slug: crm, provider: mcp, url: u }\nenv: { required: [TOKEN] }\n=== skills/triage/SKILL.md\n=== agents/scout.md\n";

fn menu(fixture: &str) -> Vec<Completion> {
    let (project, path, offset) = marked(fixture);
    remit_editor::complete(&project, path, offset)
}

#[track_caller]
fn offers(fixture: &str, present: &[&str], absent: &[&str]) {
    let texts: Vec<String> = menu(fixture).into_iter().map(|item| item.text).collect();
    assert!(present.iter().all(|text| texts.contains(&text.to_string())), "{texts:?}");
    assert!(absent.iter().all(|text| !texts.contains(&text.to_string())), "{texts:?}");
}

#[test]
fn keys_depend_on_the_format_and_on_what_is_there() {
    offers(
        &format!("{V2}agents:\n  scout:\n    con¦\n    secrets: none\n"),
        &["connectors: ", "file: "],
        &["secrets: ", "model: ", "kortix_cli: "],
    );
    offers("kortix_version: 3\nagents:\n  scout:\n    ¦", &["model: ", "subagents: "], &["file: ", "run: "]);
    offers("agents:\n  scout: { ¦ }", &["run: "], &["file: "]);
    offers("kortix_version: 1\nagents:\n  - name: scout\n    ¦", &["env: "], &["name: ", "secrets: "]);
    offers("triggers:\n  - slug: a\n  - ¦", &["slug: ", "on: "], &[]);
    offers("triggers:\n  - on:\n      ¦", &["webhook: ", "every: "], &["prompt: "]);
    offers("imports: [more.yaml]\n=== more.yaml\n¦", &["agents: ", "imports: "], &["env: "]);
}

#[test]
fn values_and_names_come_from_the_project_even_past_a_broken_line() {
    let agent = |line: &str| format!("{V2}agents:\n  scout:\n    {line}\n{DECLARED}");
    offers(&agent("connectors: [¦"), &["crm", "kortix_slack"], &["TOKEN"]);
    offers(&agent("connectors: [crm, ¦]"), &["computer"], &["crm"]);
    offers(&agent("secrets: ¦"), &["all", "none", "[TOKEN]"], &[]);
    offers(&agent("secrets:\n      ¦"), &["- TOKEN"], &[]);
    offers(&agent("skills:\n      - tr¦"), &["triage", "kortix-cli"], &[]);
    offers(&agent("tools: { exclude: [¦] }"), &["bash", "web_search"], &[]);
    offers(&agent("file: ¦"), &["agents/scout.md"], &["kortix.yaml"]);
    offers(&agent("enabled:¦"), &[" true", " false"], &[]);
    offers(
        &agent("kortix_permissions: [\"proj¦"),
        &["project.session.read"],
        &["project.credentials.issue", "account.read"],
    );
    offers("agents:\n  scout:\n    kortix_permissions: [¦]", &["workspace.account.read"], &["workspace.delete"]);
    offers("kortix_version: 3\nagents:\n  a:\n    subagents: [¦]\n  b: {}", &["b"], &["a"]);
    offers(
        "connectors: [{slug: crm, policy_sets: {strict: []}}]\nagents:\n  a:\n    policy_sets:\n      crm: ¦",
        &["strict"],
        &[],
    );
    offers("tools:\n  crm: ¦\n=== tools/crm.ts\n", &["tools/crm.ts"], &[]);
}

#[test]
fn frontmatter_is_completed_and_the_body_is_not() {
    let file = |text: &str| format!("{V2}agents:\n  scout: {{}}\n=== agents/scout.md\n{text}");
    offers(&file("---\nperm¦\n---\n"), &["permission: "], &["tools: ", "connectors: "]);
    offers(&file("---\npermission:\n  ¦"), &["bash: ", "\"*\": ", "show: "], &[]);
    offers(&file("---\r\npermission:\r\n  bash:\r\n    \"git *\": ¦\r\n---\r\n"), &["allow", "ask", "deny"], &[]);
    assert!(menu(&file("---\nmode: all\n---\n¦")).is_empty());
}

#[test]
fn a_completion_replaces_the_whole_word_in_utf16_units() {
    let found = menu("# 😀\nde¦fault: x");
    let item = found.iter().find(|item| item.label == "default_agent").unwrap();
    assert_eq!((item.text.as_str(), item.start, item.end), ("default_agent", 5, 12));
}

#[test]
fn hover_explains_keys_names_and_permissions() {
    let hover = |line: &str| {
        let fixture = format!("{V2}agents:\n  scout:\n    {line}\n{DECLARED}");
        let (project, path, offset) = marked(&fixture);
        let found = remit_editor::hover(&remit_model::Workspace::new(project), path, offset, Ceiling::Default);
        found.map(|hover| (hover.title, hover.text, hover.note))
    };
    assert!(hover("sec¦rets: none").unwrap().1.contains("secrets that its sessions receive"));
    assert_eq!(hover("secrets: [TO¦KEN]").unwrap().1, "In `env.required`.");
    let (title, text, note) = hover("kortix_permissions: [project.gitops.m¦erge]").unwrap();
    assert_eq!(
        (&*title, &*text, note.as_deref()),
        (
            "project.gitops.merge",
            "Merge change requests.",
            Some("`scout` holds `project.gitops.merge`, unless a role bound to it lacks that.")
        )
    );
    assert!(hover("kortix_cli: [project.cr.o¦pen]").unwrap().2.unwrap().contains("`project.gitops.push`"));
    assert_eq!(hover("no¦nsense: 1"), None);
}
