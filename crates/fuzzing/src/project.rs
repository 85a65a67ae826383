//! Whole projects: every place that is reported exists, fixes and edits apply, and a review's examples are true.

use remit_editor::edits;
use remit_manifest::{CheckOptions, testing};
use remit_model::{Action, Workspace};
use remit_policy::{
    authority::{Authority, Ceiling},
    tools::{AgentTools, Call, ToolOptions},
};
use remit_proof::{
    review::{Direction, Review, ReviewOptions, review},
    team::TeamOptions,
};
use remit_syntax::Node;

use crate::{
    choices,
    migrate::check_migration,
    places::{apply, check_place, check_range},
    team::check_team_rules,
    tools::{CALLS, HARNESSES, verdict},
};

const BASE: &str = include_str!("../seeds/project/version-2.txt");
const EARLIER_TEXTS: [&str; 5] = [
    "",
    "---\npermission: deny\n---\n",
    "---\nmode: subagent\npermission: allow\n---\n",
    "---\nname: other\ndisable: true\n---\n",
    "---\npermission: [\n---\n",
];

/// The input is a project, in which a line `=== path` starts each file.
pub fn project(data: &[u8]) {
    let workspace = Workspace::new(testing::project(&String::from_utf8_lossy(data)));
    let choices = &mut choices(data);
    check_report(&workspace, choices);
    check_assistance(&workspace, choices);
    check_agent(&workspace, choices);
    check_review(&workspace, choices);
    check_kept_work(&workspace, choices);
    check_migration(&workspace);
    check_team_rules(&workspace, choices);
}

fn check_report(workspace: &Workspace, choices: &mut fastrand::Rng) {
    let project = workspace.documents();
    let options = CheckOptions { strict: choices.bool(), ..CheckOptions::default() };
    for diagnostic in remit_lint::validate(workspace, &options).diagnostics {
        check_place(project, &diagnostic.file, diagnostic.range);
        for related in &diagnostic.related {
            check_place(project, &related.file, related.range);
        }
        for fix in &diagnostic.fixes {
            apply(project, &fix.edits, &fix.title);
        }
    }
    apply(project, &remit_lint::fix_all(workspace, &options, choices.bool()).edits, "Fixing all");
}

/// A project that came to its text by an edit answers as one that was opened with it.
fn check_kept_work(fresh: &Workspace, choices: &mut fastrand::Rng) {
    let markdown: Vec<_> = fresh.documents().files().iter().filter(|file| file.is_markdown()).collect();
    let Some(file) = choices.choice(markdown) else { return };
    let answers = |workspace: &Workspace| {
        let report = remit_lint::validate(workspace, &CheckOptions::default());
        serde_json::json!([report, remit_lint::team::check(workspace, TeamOptions::default())])
    };
    let mut edited = Workspace::new(fresh.documents().clone());
    edited.documents_mut().set(&file.path, choices.choice(EARLIER_TEXTS).map(String::from));
    answers(&edited);
    edited.documents_mut().set(&file.path, file.text().map(String::from));
    assert_eq!(answers(&edited), answers(fresh), "after an edit to {}", file.path);
}

fn check_assistance(workspace: &Workspace, choices: &mut fastrand::Rng) {
    let project = workspace.documents();
    for file in project.files().iter() {
        // Some offsets are past the end, or inside a character.
        let offset = choices.usize(..file.text().unwrap_or_default().len() + 3);
        for completion in remit_editor::complete(project, &file.path, offset) {
            check_range(project, &file.path, completion.start, completion.end);
        }
        if let Some(hover) = remit_editor::hover(workspace, &file.path, offset, Ceiling::Default) {
            check_place(project, &file.path, hover.range);
        }
    }
}

fn check_agent(workspace: &Workspace, choices: &mut fastrand::Rng) {
    let project = workspace.documents();
    let name = choices.choice(project.agents()).map_or("support", |agent| &agent.name);
    let authority = Authority::new(workspace.project(), name, Ceiling::Default);
    let access = authority.access();
    assert!(access.blocked.iter().all(|permission| access.effective.contains(permission)));
    for unusable in &access.unusable {
        assert!(!authority.check(unusable.permission).allowed, "{unusable:?} is allowed");
    }
    for harness in HARNESSES {
        AgentTools::of(workspace.project(), name, &ToolOptions { harness, ..ToolOptions::default() })
            .toolbox(workspace.project());
        for (tool, input) in CALLS {
            verdict(workspace, name, harness, &Call::new(tool, input));
        }
    }
    let list = Node::list(vec![Node::string("crm")]);
    let outcome = match choices.u8(..5) {
        0 => edits::set_grant(project, name, "connectors", Some(&list)),
        1 => edits::set_grant(project, name, "kortix_permissions", None),
        2 => edits::set_behavior(project, name, &["permission", "bash", "git *"], Some(&Node::string("ask"))),
        3 => edits::set_default_agent(project, name),
        _ => edits::add_agent(project, "added", &Node::pair("connectors", list)),
    };
    if let Ok(edits) = outcome {
        apply(project, &edits, "A form's edit");
    }
}

fn check_review(head: &Workspace, choices: &mut fastrand::Rng) {
    let harness = HARNESSES[choices.usize(..HARNESSES.len())];
    let options = ReviewOptions { harness: Some(harness), actor: None };
    for change in review(head, head, &options).changes {
        assert_eq!(change.direction, Direction::Unknown, "nothing changed, and yet: {}", change.message);
    }
    let base = &Workspace::new(testing::project(BASE));
    let Review { changes, wider, .. } = review(base, head, &options);
    for agent in head.project().running().filter(|_| !wider) {
        for call in CALLS.map(|(tool, input)| Call::new(tool, input)) {
            let [before, after] = [base, head].map(|side| verdict(side, &agent.name, harness, &call));
            let gains =
                matches!((before, after), (Action::Deny, Action::Ask) | (Action::Deny | Action::Ask, Action::Allow));
            assert!(!gains, "the review misses {call:?} of `{}`", &*agent.name);
        }
    }
    for change in changes {
        if let Some((file, range)) = change.file.zip(change.range) {
            check_place(head.documents(), &file, range);
        }
        let Some((agent, example)) = change.agent.zip(change.example) else { continue };
        if change.kortix.is_none()
            && example.parent.is_none()
            && example.subagent.is_none()
            && head.documents().format() == base.documents().format()
        {
            let call = Call { directory: example.directory.as_deref(), ..Call::new(&example.tool, &example.input) };
            assert_eq!([base, head].map(|side| verdict(side, &agent, harness, &call)), [example.before, example.after]);
        }
    }
}
