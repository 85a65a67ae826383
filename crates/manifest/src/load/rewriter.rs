//! What the rewrites of the root and of an agent share.

use std::rc::Rc;

use remit_syntax::{Map, Node, Span, Style, Value};

use crate::{Code, Finding, Fixer, Part, Severity, codes::OLD_SPELLING};

/// One map under rewriting.
pub(super) struct Rewriter<'a> {
    pub(super) fixer: Fixer<'a>,
    pub(super) written: &'a Node,
    pub(super) map: Map,
    /// The agent whose block it is. Without one, it is the root.
    pub(super) agent: Option<&'a str>,
    pub(super) findings: &'a mut Vec<Finding>,
}

impl Rewriter<'_> {
    pub(super) fn value(&self, key: &str) -> Option<&Node> {
        self.map.entry(key).map(|entry| &entry.value)
    }

    pub(super) fn warn(&mut self, code: Code, key: &str, span: Span, message: String) -> &mut Finding {
        let (path, part) = match self.agent {
            Some(name) => (["agents.", name, ".", key].concat(), Part::Named { section: "agents", name: name.into() }),
            None => (key.into(), Part::section(key)),
        };
        self.findings.push_mut(Finding::new(Severity::Warning, code, path, span, message).in_part(part))
    }

    pub(super) fn drop_unused(&mut self, key: &str) {
        if let Some(old) = self.map.remove(key) {
            let edit = self.fixer.remove(self.written, key);
            let message = format!("`{key}` does nothing, since every session runs on pi. Remove it.");
            self.warn(OLD_SPELLING, key, old.key_span, message).safe_fix("Remove it", edit);
        }
    }
}

/// A changed copy of a map, which still points at the text that it came from.
pub(super) fn remade(original: &Node, map: Map) -> Node {
    Node::new(Value::Map(Rc::new(map)), original.span, Style::Made)
}
