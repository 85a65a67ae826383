//! Running the checks: the schema over the manifest, then what spans files.

mod agent_file;
mod delivery;
pub(crate) mod dockerfile;
mod references;
pub(crate) mod skill_file;
pub(crate) mod team_rules;

pub use references::names_something_undeclared;
use remit_syntax::{Node, Value};

use crate::{
    AgentEntry, Finding, Format, Manifest, Scope,
    checker::{Checker, Place},
    names, schema,
    source::Source,
};

pub(crate) fn check_manifest(source: &Source, manifest: &Manifest) -> Vec<Finding> {
    if source.lone_markdown_file().is_some() {
        return Vec::new();
    }
    let mut checker = Checker::new(source, manifest);
    checker.findings.clone_from(&manifest.findings);
    if manifest.is_checkable() {
        checker.check(&Place::root(&manifest.root, "", &Node::made(Value::Null)), &schema::ROOT);
    }
    checker.findings
}

pub(crate) fn check_files(source: &Source, manifest: &Manifest, agents: &[AgentEntry]) -> Vec<Finding> {
    let mut checker = Checker::new(source, manifest);
    if let Some(file) = source.lone_markdown_file() {
        checker.format = Format::V2;
        match names::last_segment(&file.path) {
            "SKILL.md" => skill_file::advise(&mut checker, file),
            _ => agent_file::check(&mut checker, file),
        }
    } else if manifest.is_checkable() {
        references::check(&mut checker);
        if source.scope == Scope::Project {
            agent_file::check_all(&mut checker, agents);
            skill_file::check_all(&mut checker);
            dockerfile::check_all(&mut checker);
            delivery::check_all(&mut checker, agents);
        }
    }
    checker.findings
}
