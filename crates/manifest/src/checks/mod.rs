//! Running the checks: the schema over the manifest, then what spans files.

mod agent_file;
mod checker;
mod delivery;
mod dockerfile;
mod mend;
mod move_behavior;
mod place;
mod references;
mod silence;
mod skill_file;
mod today;
mod tools_map;
mod unknown_key;
mod walk;

pub(crate) use checker::Checker;
pub(crate) use place::Place;
pub use references::names_something_undeclared;
use remit_syntax::{Node, Span, Value};
use serde::Deserialize;
pub(crate) use silence::drop_silenced;
pub(crate) use tools_map::convert_tools_map;
use tsify::Tsify;
pub(crate) use unknown_key::IGNORED_KEY;

use crate::{Code, Documents, Finding, Format, Manifest, ManifestState, Scope, Severity, schema};

// Codes that rules of many sections report.
pub(crate) const INVALID_VALUE: Code = Code("invalid-value");
pub(crate) const INVALID_NAME: Code = Code("invalid-name");
pub(crate) const DUPLICATE_NAME: Code = Code("duplicate-name");
pub(crate) const RETIRED_NAME: Code = Code("retired-name");
pub(crate) const MISSING_KEY: Code = Code("missing-key");
pub(crate) const UNUSED_KEY: Code = Code("unused-key");
pub(crate) const CONFLICTING_KEYS: Code = Code("conflicting-keys");
pub(crate) const OLD_SPELLING: Code = Code("old-spelling");

const FILE_NOT_LOADED: Code = Code("file-not-loaded");
const LARGE_REPOSITORY: Code = Code("large-repository");

const MIB: f64 = 1024.0 * 1024.0;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct CheckOptions {
    /// Kortix's documentation allows five things that its checker refuses. They are warnings, and with this errors.
    pub strict: bool,
    /// Leaves Dockerfiles unchecked.
    pub skip_dockerfiles: bool,
    /// What Git would store, for the warning about a repository's size.
    pub repository: Option<RepositorySize>,
}

/// Neither figure counts `export-ignore` paths or LFS content.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RepositorySize {
    pub total_bytes: f64,
    pub largest_file: String,
    pub largest_file_bytes: f64,
}

/// Whether there is a document to check. A file that does not parse gets that one error and no other.
fn is_checkable(manifest: &Manifest) -> bool {
    matches!(manifest.state, ManifestState::Complete | ManifestState::ImportsFailed | ManifestState::ImportsNotLoaded)
}

pub(crate) fn check_manifest(project: &Documents, manifest: &Manifest) -> Vec<Finding> {
    if project.lone_markdown_file().is_some() {
        return Vec::new();
    }
    let mut checker = Checker::new(project, manifest);
    checker.findings.clone_from(&manifest.findings);
    if is_checkable(manifest) {
        checker.check(&Place::root(&manifest.root, "", &Node::made(Value::Null)), &schema::ROOT);
    }
    checker.findings
}

pub(crate) fn check_files(project: &Documents) -> Vec<Finding> {
    let mut checker = Checker::new(project, project.manifest());
    if let Some(file) = project.lone_markdown_file() {
        checker.format = Format::V2;
        match crate::names::last_segment(&file.path) {
            "SKILL.md" => skill_file::advise(&mut checker, file),
            _ => agent_file::check(&mut checker, file),
        }
    } else if is_checkable(project.manifest()) {
        references::check(&mut checker);
        if project.scope() == Scope::Project {
            agent_file::check_all(&mut checker);
            skill_file::check_all(&mut checker);
            dockerfile::check_all(&mut checker);
            delivery::check_all(&mut checker);
        }
    }
    checker.findings
}

pub(crate) fn with_options(project: &Documents, options: &CheckOptions) -> Vec<Finding> {
    let mut findings = [project.manifest_findings(), project.file_findings()].concat();
    if options.skip_dockerfiles {
        findings.retain(|finding| !dockerfile::CODES.contains(&finding.code));
    }
    for finding in &mut findings {
        if options.strict && finding.is_disputed {
            finding.severity = Severity::Error;
        }
    }
    move_behavior::offer_fixes(project, &mut findings);
    let manifest = project.manifest();
    if let Some(file) = manifest.file.filter(|_| is_checkable(manifest)) {
        today::sum_up(project, &mut findings);
        let top = Span::new(file, 0..0);
        findings.extend(not_loaded(project, top));
        findings.extend(options.repository.as_ref().and_then(|size| large_repository(size, top)));
    }
    findings
}

fn not_loaded(project: &Documents, top: Span) -> Option<Finding> {
    let needs = project.needs();
    let more = needs.len().checked_sub(1)?;
    let others = if more == 0 { String::new() } else { format!(", and {more} more") };
    let message = format!("Not loaded, and so not checked: `{}`{others}. Load what `needs()` lists.", needs.first()?);
    Some(Finding::new(Severity::Hint, FILE_NOT_LOADED, String::new(), top, message))
}

fn large_repository(size: &RepositorySize, top: Span) -> Option<Finding> {
    let problem = match size {
        _ if size.largest_file_bytes >= 10.0 * MIB => format!("`{}` is 10 MiB or more", size.largest_file),
        _ if size.total_bytes > 512.0 * MIB => "The repository holds more than 512 MiB".into(),
        _ => return None,
    };
    let message = format!(
        "{problem}, which slows every session's start. Move large files to Git LFS, or mark them `export-ignore`."
    );
    Some(Finding::new(Severity::Warning, LARGE_REPOSITORY, "repository".into(), top, message))
}
