//! All that this crate finds in a project, as the caller's options have it.

mod follow_on;
mod move_behavior;
mod refused_today;

pub use follow_on::drop_follow_ons;
pub use refused_today::Objection;
use remit_syntax::Span;
use serde::Deserialize;
use tsify::Tsify;

use crate::{Code, Documents, Finding, Severity, checks::dockerfile};

/// A program gave `null` for a file that must be read. It should load what `project.needs()` lists.
const FILE_NOT_LOADED: Code = Code("file-not-loaded");
/// Git would store a file of 10 MiB or more, or over 512 MiB in all. A program passes the figures as `repository`.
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

impl Documents {
    /// Everything that this crate finds. Pass it, with any other advice, to [`Documents::report`].
    pub fn findings(&self, options: &CheckOptions) -> Vec<Finding> {
        let mut findings = [self.manifest_findings(), self.file_findings()].concat();
        if options.skip_dockerfiles {
            findings.retain(|finding| !dockerfile::CODES.contains(&finding.code));
        }
        for finding in &mut findings {
            if options.strict && finding.is_disputed {
                finding.severity = Severity::Error;
            }
        }
        move_behavior::offer_fixes(self, &mut findings);
        let manifest = self.manifest();
        if let Some(file) = manifest.file.filter(|_| manifest.is_checkable()) {
            let top = Span::new(file, 0..0);
            findings.extend(not_loaded(self, top));
            findings.extend(options.repository.as_ref().and_then(|size| large_repository(size, top)));
        }
        findings
    }
}

fn not_loaded(project: &Documents, top: Span) -> Option<Finding> {
    let needs = project.needs();
    let more = needs.len().checked_sub(1)?;
    let others = if more == 0 { String::new() } else { format!(", and {more} more") };
    let message = format!("Not loaded, and so not checked: `{}`{others}.", needs.first()?);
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
