//! A project under editing, with the work that is worth keeping between keystrokes.

use remit_manifest::{CheckOptions, Finding, Fixed, Project, Report};

use crate::{authority, tools};

#[derive(Clone)]
pub struct Workspace {
    pub project: Project,
    pub(crate) tools: tools::Cache,
}

impl Workspace {
    pub fn new(project: Project) -> Self {
        Self { project, tools: tools::Cache::default() }
    }

    /// Kortix's own verdict, and all advice.
    pub fn findings(&self, options: &CheckOptions) -> Vec<Finding> {
        let mut findings = self.project.findings(options);
        tools::advise(self, &mut findings);
        authority::advise(&self.project, &mut findings);
        findings
    }

    pub fn validate(&self, options: &CheckOptions) -> Report {
        self.project.report(self.findings(options))
    }

    /// The edits that apply every safe fix or, without `safe_only`, every fix.
    pub fn fix_all(&self, options: &CheckOptions, safe_only: bool) -> Fixed {
        remit_manifest::fix_all(&self.project, safe_only, &|project| Self::new(project.clone()).findings(options))
    }
}
