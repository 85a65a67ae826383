//! What an agent or a person may do.

mod advice;
mod connectors;
mod denials;
mod permissions;
mod reach;
mod sessions;

use remit_manifest::{Edit, Location, Project, testing::project};
use remit_policy::authority::{Authority, Ceiling, Person, Role, Verdict};
use remit_syntax::{FileId, Node, jsonc};

/// A project whose one agent, `a`, has this flow-style entry. Version 0 is the current format.
fn one_agent(version: u8, entry: &str) -> Project {
    project(&match version {
        0 => format!("default_agent: a\nagents:\n  a: {{{entry}}}\n"),
        1 => format!("kortix_version: 1\nagents:\n  - {{name: a, {entry}}}\n"),
        _ => format!("kortix_version: {version}\ndefault_agent: a\nagents:\n  a: {{{entry}}}\n"),
    })
}

fn agent(project: &Project) -> Authority<'_> {
    Authority::new(project, "a", Ceiling::Default)
}

fn person(id: &str, role: Option<Role>, permissions: &[&str]) -> Person {
    Person { id: id.into(), role, permissions: strings(permissions), groups: Vec::new() }
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

/// `allow`, the code, or `refuse` where there is none; and a `?` if it is uncertain.
fn outcome(verdict: &Verdict) -> String {
    assert!(!verdict.message.is_empty() && (verdict.sure.certain || !verdict.sure.notes.is_empty()), "{verdict:?}");
    let word = if verdict.allowed { "allow" } else { verdict.code.unwrap_or("refuse") };
    [word, if verdict.sure.certain { "" } else { "?" }].concat()
}

fn json(text: &str) -> Node {
    let parsed = jsonc::parse(FileId(0), text);
    assert!(parsed.error.is_none(), "{text}");
    parsed.root
}

/// The text at a place in an ASCII file.
fn text_at<'a>(project: &'a Project, place: Option<&Location>) -> Option<&'a str> {
    let place = place?;
    project.files().get(&place.file)?.text()?.get(place.range.start.offset..place.range.end.offset)
}

/// The ASCII manifest, after edits that are in order.
fn edited(project: &Project, edits: &[Edit]) -> String {
    let mut text = project.manifest_file().and_then(|file| file.text()).unwrap_or_default().to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.start..edit.end, &edit.text));
    text
}
