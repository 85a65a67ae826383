//! Every check of a project's files.

use remit_syntax::Node;
use serde::Deserialize;
use tsify::Tsify;

use crate::{Change, Code, Files, Finding, Fixer, Project};

pub(crate) const RENAMED_PERMISSION: Code = Code("renamed-permission");
pub(crate) const RETIRED_NAME: Code = Code("retired-name");
pub(crate) const TEMPLATE_KEYS: &[&str] =
    &["slug", "image", "dockerfile", "cpu", "memory", "disk", "entrypoint", "context", "context_dir", "gpu"];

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

pub(crate) fn check_manifest(project: &Project) -> Vec<Finding> {
    project.manifest().findings.clone()
}

pub(crate) fn check_files(_project: &Project) -> Vec<Finding> {
    Vec::new()
}

pub(crate) fn with_options(project: &Project, _options: &CheckOptions) -> Vec<Finding> {
    let _ = project.dockerfiles();
    [project.manifest_findings(), project.file_findings()].concat()
}

pub(crate) fn drop_silenced(_files: &Files, _findings: &mut Vec<Finding>) {}

pub(crate) fn respell_permission(fixer: Fixer, list: &Node, item: &Node, names: &[&str]) -> (String, Option<Change>) {
    let message = format!("`{}` is an old name. Write `{}`.", item.trimmed().unwrap_or_default(), names.join("`, `"));
    (message, fixer.expand_item(list, item, names).map(|edit| Change::safe("Use the new name", vec![edit])))
}
