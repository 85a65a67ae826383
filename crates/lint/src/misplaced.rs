//! Top-level keys that are indented below another, where nothing reads them.

use remit_manifest::{Code, Documents, Finding, Severity};
use remit_model::{Setting, Workspace};
use remit_syntax::{Style, TextEdit};

/// A top-level key is indented below another, where Kortix neither reads nor refuses it.
const MISPLACED_KEY: Code = Code("misplaced-key");

/// Kortix's checker passes over any key of these.
const HOLDERS: [&str; 4] = ["policy", "approvals", "project", "sandbox"];
const TOP_LEVEL: &[&str] =
    &["policies", "policy", "approvals", "connectors", "triggers", "agents", "default_agent", "env", "sandbox", "apps"];

pub(crate) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    for Setting { path, span, .. } in &workspace.project().declarations().unread {
        let Some((holder, key)) =
            path.split_once('.').filter(|(holder, key)| HOLDERS.contains(holder) && TOP_LEVEL.contains(key))
        else {
            continue;
        };
        let message =
            format!("`{key}` is indented below `{holder}`, where it has no effect. Move it to the top level.");
        findings.retain(|other| other.span != *span || !other.severity.is_advice());
        findings
            .push_mut(Finding::new(Severity::Risk, MISPLACED_KEY, path.to_string(), *span, message))
            .fix("Move it to the top level", outdented(workspace.documents(), holder, key));
    }
}

/// Only the last key of a map can move out without taking others along.
fn outdented(documents: &Documents, holder: &str, key: &str) -> Option<TextEdit> {
    let root = &documents.manifest().root;
    let map = root.get(holder).filter(|map| map.style == Style::Block && !root.has(key))?;
    let entry = map.entries().last().filter(|last| *last.key == *key)?;
    let text = documents.fixer().text(entry.key_span)?;
    let margin = text.get(..entry.key_span.start())?.rsplit('\n').next()?;
    let lines = entry.key_span.with(entry.key_span.start() - margin.len()..entry.value.span.end());
    let moved = lines.of(text).split_inclusive('\n').map(|line| line.strip_prefix(margin).unwrap_or(line));
    Some(TextEdit::new(lines, moved.collect::<String>()))
}
