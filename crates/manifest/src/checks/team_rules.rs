//! The form of `remit.yaml`. Kortix ignores the file, so no fault in it makes a project invalid.

use remit_syntax::{Node, Value};

use crate::{
    File, Finding, Manifest, Severity,
    checker::{Checker, Place},
    codes::syntax_finding,
    schema::TEAM_RULES,
    source::Source,
};

/// A finding inside one rule has that rule as its part.
pub(crate) fn check(source: &Source, manifest: &Manifest, file: &File) -> Vec<Finding> {
    let Some(parsed) = file.tree() else { return Vec::new() };
    if let Some(error) = &parsed.error {
        return vec![syntax_finding(Severity::Risk, file.path.to_string(), error)];
    }
    let mut checker = Checker::new(source, manifest);
    if !parsed.root.is_null() {
        checker.check(&Place::root(&parsed.root, &file.path, &Node::made(Value::Null)), &TEAM_RULES);
    }
    for finding in &mut checker.findings {
        finding.severity = Severity::Risk;
    }
    checker.findings
}
