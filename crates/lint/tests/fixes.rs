//! Properties of fixes, on projects with a seeded mix of the mistakes that people make.
#![cfg(test)]

use fastrand::Rng;
use remit_manifest::{CheckOptions, Diagnostic, Documents, Edit, Severity, testing};
use remit_model::{Harness, Workspace};
use remit_policy::{
    authority::{Authority, Ceiling},
    tools::{AgentTools, ToolOptions},
};
use remit_proof::review::{ReviewOptions, review};

/// For each key, the ways that it is written. Most are mistakes.
type Choices = &'static [&'static [&'static str]];

const GRANTS: Choices = &[
    &[
        "kortix_permissions: [project.sesion.read, project.cr.open]",
        "kortix_cli: [project.customize.write, project.model.read]",
        "kortix_permissions:\n  - project.session.exec # old\n  - project.credentials.issue\n  - project.delete",
        "kortix_permissions: project.file.read",
        "kortix_permissions: [billing.read, project.room.read]\nkortix_cli: [billing.read, project.room.read]",
    ],
    &[
        "connectors: [crn]\nconnectors_required: [crn]",
        "conectors: [crm]",
        "connectors: [slack]",
        "connectors_personal: [crm]",
        "connectors: *",
    ],
    &["secrets: [TOKEN, OTHER]", "secrets: [token]", "env: [TOKEN]", "secrets: TOKEN", "secrets: true"],
    &[
        "tools: [bash, raed]",
        "tools: '*'",
        "tools: [read, memory, kortix-connectors_call]",
        "tools: { exclude: [bsah] }",
    ],
    &["skills: [triage]", "skills: [triag, kortix-rooms]", "skills: all"],
    &[
        "workspace: branch",
        "repository_access: false",
        "workspace: { project_repository: true }",
        "workspace:\n  project_repository: 'no'",
    ],
    &["disable: true", "enabled: 'yes'", "apps: [site]", "runtime: pi"],
];
const BEHAVIOR: Choices = &[
    &["description: Use when: asked", "description: 5", "description: 'It's me'", "description: Sorts mail"],
    &["color: #336699", "color: '#abc'", "maxSteps: 5", "temperature: '0.2'", "mode: Primary", "hidden: 'no'"],
    &["tools:\n  write: false\n  edit: false\n  bash: true", "tools: { bash: false, patch: false }"],
    &[
        "permission:\n  bash:\n    *: ask\n    \"rm *\": deny",
        "permissions:\n  bash: deny",
        "permission:\n  bsah: deny\n  edit: false",
        "permission:\n  bash:\n    \"*--force*\": deny\n    \"git push origin *\": allow\n    pnpm: deny",
        "permission:\n  read:\n    \"**/.env\": deny\n    ./src/*: ask",
        "permission:\n  bash:deny",
        "permission: deny",
    ],
];
const TOP_LEVEL: Choices = &[
    &["runtime: opencode", "runtimes: []"],
    &[
        "sandboxes:\n  - slug: big # why\n    image: a:1",
        "sandbox:\n  image: a:1\n  cpu: 2",
        "sandbox: { templates: [{ slug: a, image: 'a:1', gpu: 1 }] }",
    ],
    &[
        "policies:\n  - { match: '*', action: always_run }\n  - { match: crm.delete_*, action: block }",
        "policies:\n  - { match: send, action: deny }",
    ],
    &[
        "triggers:\n  - { slug: t, type: cron, cron: 0 9 * * *, prompt: Go, agent: scuot }",
        "triggers:\n  - { slug: t, type: webhook, prompt: Go, secret_env: HOOK }",
    ],
];
/// Fixes of these bring text to light that nothing could check before.
const UNCOVERING: &[&str] = &[
    "syntax-error",
    "dropped-frontmatter",
    "misspelt-key",
    "unknown-key",
    "removed-key",
    "invalid-grant",
    "behavior-in-manifest",
];
const CALLS: &[(&str, &str)] = &[
    ("bash", "rm x"),
    ("bash", "git push origin --force"),
    ("bash", "pnpm add a"),
    ("bash", "echo 'a"),
    ("read", ".env"),
    ("read", "src/a"),
    ("write", "a"),
    ("edit", "/etc/a"),
    ("skill", "triage"),
    ("skill", "kortix-rooms"),
    ("memory", "a"),
    ("show", ""),
    ("task", "picker"),
];

fn pick(rng: &mut Rng, choices: Choices, one_in: u8, indent: &str) -> String {
    let chosen = choices
        .iter()
        .filter_map(|ways| if rng.u8(..one_in) == 0 { Some(ways[rng.usize(..ways.len())]) } else { None });
    chosen.flat_map(str::lines).map(|line| format!("{indent}{line}\n")).collect()
}

fn mistaken_project(rng: &mut Rng) -> String {
    let version = ["kortix_version: 2\n", "kortix_version: 2\n", "kortix_version: 3\n", ""][rng.usize(..4)];
    let is_v2 = version.contains('2');
    let mut inline = pick(rng, BEHAVIOR, if is_v2 { 12 } else { 3 }, "    ");
    if inline.contains("tools:") {
        inline.clear();
    }
    let fixture = format!(
        "{version}default_agent: picker\n{}env:\n  required: [TOKEN]\nconnectors:\n  - {{ slug: crm, provider: mcp, url: u }}\n\
         agents:\n  picker: {{ tools: all }}\n  scout:\n    sandbox: big\n{}{inline}\
         === agents/scout.md\n---\nvariant: high\n{}---\nHelp.\n=== agents/picker.md\n\
         === skills/triage/SKILL.md\n---\nname: triage\ndescription: Sorts.\n---\n",
        pick(rng, TOP_LEVEL, 4, ""),
        pick(rng, GRANTS, 3, "    "),
        pick(rng, BEHAVIOR, 2, ""),
    );
    if rng.u8(..4) == 0 { fixture.replace('\n', "\r\n") } else { fixture }
}

fn diagnostics(project: &Documents) -> Vec<Diagnostic> {
    remit_lint::validate_file(&Workspace::new(project.clone()), &CheckOptions::default()).diagnostics
}

fn errors(project: &Documents) -> Vec<String> {
    diagnostics(project)
        .into_iter()
        .filter(|found| found.severity == Severity::Error)
        .map(|found| format!("{} {}", found.code, found.path))
        .collect()
}

fn apply(project: &Documents, edits: &[Edit]) -> Documents {
    let (mut edited, mut edits) = (project.clone(), edits.to_vec());
    edits.sort_by_key(|edit| (edit.start, edit.end));
    for edit in edits.iter().rev() {
        let mut text = edited.files().get(&edit.file).and_then(|file| file.text()).unwrap_or_default().to_string();
        text.replace_range(edit.start..edit.end, &edit.text);
        edited.set(&edit.file, Some(text));
    }
    edited
}

/// What `scout` may do.
fn preview(project: &Documents) -> String {
    let workspace = Workspace::new(project.clone());
    let verdicts = [Harness::Pi, Harness::OpenCode].map(|harness| {
        let tools = AgentTools::of(workspace.project(), "scout", &ToolOptions { harness, ..ToolOptions::default() });
        CALLS.iter().map(|(tool, input)| tools.decide(tool, input)).collect::<Vec<_>>()
    });
    let access = serde_json::to_value(Authority::new(workspace.project(), "scout", Ceiling::Default).access()).unwrap();
    let held =
        ["effective", "blocked", "connectors", "secrets", "apps"].map(|key| access.get(key).unwrap().to_string());
    format!("{verdicts:?} {held:?}")
}

#[test]
fn a_fix_adds_no_error_and_a_safe_one_changes_no_preview_and_widens_no_review() {
    let (mut rng, mut safe_fixes) = (Rng::with_seed(4), 0);
    for _ in 0..300 {
        let fixture = mistaken_project(&mut rng);
        let project = testing::project(&fixture);
        let (errors_before, preview_before) = (errors(&project), preview(&project));
        for found in diagnostics(&project) {
            for fix in &found.fixes {
                let (fixed, about) = (
                    apply(&project, &fix.edits),
                    format!("{} at {}: {}\n{fixture}", found.code, found.path, fix.title),
                );
                let errors_after = errors(&fixed);
                let is_unparsable = |errors: &[String]| errors.iter().any(|error| error.starts_with("syntax-error"));
                assert!(is_unparsable(&errors_before) || !is_unparsable(&errors_after), "{about}");
                assert!(
                    UNCOVERING.contains(&found.code) || errors_after.len() <= errors_before.len(),
                    "{errors_after:?} after {about}"
                );
                assert!(
                    !fixture.contains('\r')
                        || fix.edits.iter().all(|edit| !edit.text.replace("\r\n", "").contains('\n')),
                    "{about}"
                );
                if fix.safe {
                    assert_eq!(preview(&fixed), preview_before, "{about}");
                    let [base, head] = [&project, &fixed].map(|side| Workspace::new(side.clone()));
                    let review = review(&base, &head, &ReviewOptions::default());
                    assert!(!review.wider, "{:#?} after {about}", review.changes);
                    safe_fixes += 1;
                }
            }
        }
    }
    assert!(safe_fixes > 200, "{safe_fixes}");
}

#[test]
fn fixing_ends() {
    let mut rng = Rng::with_seed(5);
    for round in 0..200 {
        let (fixture, safe_only) = (mistaken_project(&mut rng), round % 2 == 0);
        let project = testing::project(&fixture);
        let fix_all = |project: &Documents| {
            remit_lint::fix_all(&Workspace::new(project.clone()), &CheckOptions::default(), safe_only)
        };
        let fixed = apply(&project, &fix_all(&project).edits);
        assert_eq!(fix_all(&fixed).count, 0, "{fixture}");
        assert!(!safe_only || preview(&fixed) == preview(&project), "{fixture}");
    }
}
