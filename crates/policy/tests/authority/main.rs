//! What an agent or a person may do.

mod connectors;

mod permissions;
mod reach;
mod sessions;
mod today;

use remit_model::{
    Argument, Project,
    testing::{self, project, text_at},
};
use remit_policy::authority::{Authority, Ceiling, Person, Role, Verdict};

/// A project whose one agent, `a`, has this flow-style entry. Version 0 is the current format.
fn one_agent(version: u8, entry: &str) -> Project {
    project(&testing::one_agent(version, entry))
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

fn json(text: &str) -> Argument {
    (&testing::json(text)).into()
}
