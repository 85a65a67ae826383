//! Whole projects: every place that is reported exists, fixes and edits apply, and a review's examples are true.

use remit_editor::edits;
use remit_manifest::{CheckOptions, Documents, Edit, Range, testing};
use remit_model::Workspace;
use remit_policy::{
    authority::{Authority, Ceiling},
    tools::{AgentTools, Call, ToolOptions},
};
use remit_proof::review::{Direction, ReviewOptions, review};
use remit_syntax::Node;

use crate::{
    choices,
    tools::{HARNESSES, verdict},
};

const BASE: &str = include_str!("../seeds/project/version-2.txt");

/// The input is a project, in which a line `=== path` starts each file.
pub fn project(data: &[u8]) {
    let workspace = Workspace::new(testing::project(&String::from_utf8_lossy(data)));
    let choices = &mut choices(data);
    check_report(&workspace, choices);
    check_assistance(&workspace, choices);
    check_agent(&workspace, choices);
    check_review(&workspace, choices);
}

fn text_of<'a>(project: &'a Documents, file: &str) -> &'a str {
    project.files().get(file).and_then(|file| file.text()).unwrap_or_default()
}

/// The byte offset of a UTF-16 offset, which must be inside the text and between characters.
fn byte_at(text: &str, offset: usize) -> usize {
    let units: Vec<u16> = text.encode_utf16().collect();
    let before = units.get(..offset).expect("an offset is past the end");
    String::from_utf16(before).expect("an offset splits a character").len()
}

fn check_range(project: &Documents, file: &str, start: usize, end: usize) {
    let text = text_of(project, file);
    assert!(byte_at(text, start) <= byte_at(text, end), "a range of {file} runs backwards");
}

fn check_place(project: &Documents, file: &str, Range { start, end }: Range) {
    check_range(project, file, start.offset, end.offset);
}

fn parses(project: &Documents, path: &str) -> bool {
    let Some(file) = project.files().get(path) else { return true };
    let tree = if file.is_markdown() { file.markdown().map(|markdown| &markdown.fields) } else { file.tree() };
    tree.is_none_or(|tree| tree.error.is_none())
}

/// The project after edits, which must not overlap, nor break a file that parsed.
fn apply(project: &Documents, edits: &[Edit], what: &str) -> Documents {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| (edit.file.clone(), edit.start, edit.end));
    assert!(edits.is_sorted_by(|a, b| a.file != b.file || a.end <= b.start), "{what}: edits overlap");
    let mut changed = project.clone();
    for Edit { file, start, end, text: new } in edits.iter().rev() {
        let mut text = text_of(&changed, file).to_owned();
        text.replace_range(byte_at(&text, *start)..byte_at(&text, *end), new);
        changed.set(file, Some(text));
    }
    for Edit { file, .. } in &edits {
        assert!(parses(&changed, file) || !parses(project, file), "{what} breaks {file}:\n{}", text_of(&changed, file));
    }
    changed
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
    let access = Authority::new(workspace.project(), name, Ceiling::Default).access();
    assert!(access.blocked.iter().all(|permission| access.effective.contains(permission)));
    for harness in HARNESSES {
        AgentTools::of(workspace.project(), name, &ToolOptions { harness, ..ToolOptions::default() })
            .toolbox(workspace.project());
        for (tool, input) in [("bash", "git push && ls"), ("edit", "../.env"), ("skill", "triage")] {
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
    for change in review(base, head, &options).changes {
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
