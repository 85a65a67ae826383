//! From the manifest's files to one document: parsed, rewritten if its format asks for that, and with imports merged.

mod imports;
mod rewrite_agent;
mod rewrites;

use std::rc::Rc;

pub(crate) use imports::is_collection;
use remit_syntax::{ErrorKind, FileId, Map, Node, Span, Style, SyntaxError, Value};

use crate::{Code, Documents, Finding, Format, Part, Scope, Severity};

const MISSING_MANIFEST: Code = Code("missing-manifest");
const SYNTAX_ERROR: Code = Code("syntax-error");
pub(crate) const LIMIT_EXCEEDED: Code = Code("limit-exceeded");

pub struct Manifest {
    /// The root file, if there is one.
    pub file: Option<FileId>,
    /// The root file and those it imports, as far as they were found.
    pub files: Vec<FileId>,
    pub format: Format,
    pub state: ManifestState,
    /// The document that every rule reads. Always a map. Unless the state is `Complete`, it is only what could be read.
    pub root: Node,
    pub(crate) findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManifestState {
    Complete,
    Missing,
    NotLoaded,
    /// The root file does not parse.
    Unparsable,
    /// The root file or an import is past one of Remit's limits, so what Kortix makes of it is not known.
    TooLarge,
    /// An import cannot be resolved. The document is the root file alone.
    ImportsFailed,
    /// There are imports whose text is not at hand. The document is the root file alone.
    ImportsNotLoaded,
}

impl Manifest {
    /// `format` overrides the one that the file declares.
    pub(crate) fn load(project: &Documents, format: Option<Format>) -> Self {
        let file = project.manifest_file();
        let top = Span::new(file.map_or(FileId(u32::MAX), |file| file.id), 0..0);
        let parsed = file.and_then(|file| file.tree());
        let is_toml = file.is_some_and(|file| !file.is_yaml());
        let root = parsed.map(|parsed| &parsed.root).filter(|root| root.is_map()).cloned();
        let root = root.unwrap_or_else(|| Node::map(Map::default()).at(top));
        let mut manifest = Self {
            file: file.map(|file| file.id),
            files: file.map(|file| file.id).into_iter().collect(),
            format: format.unwrap_or_else(|| Format::of(&root, is_toml)),
            state: ManifestState::Complete,
            root,
            findings: Vec::new(),
        };
        let Some(parsed) = parsed else {
            let (state, problem) = match file {
                Some(_) => {
                    (ManifestState::NotLoaded, "is not loaded, so nothing was checked. Load what `needs()` lists")
                }
                None => (ManifestState::Missing, "does not exist. A Kortix project starts with this file"),
            };
            let message = format!("`{}` {problem}.", project.manifest_path());
            manifest.findings.push(
                Finding::new(Severity::Error, MISSING_MANIFEST, String::new(), top, message).in_part(Part::section("")),
            );
            return Self { state, ..manifest };
        };
        if let Some(error) = &parsed.error {
            manifest.stop_at(error, if is_toml { "<toml>" } else { "<yaml>" }, "", ManifestState::Unparsable);
            return manifest;
        }
        manifest.root = manifest.rewritten(project, &manifest.root.clone());
        if let Some(listed) = manifest.root.get_set("imports").filter(|_| !is_toml) {
            match project.scope() {
                Scope::Project => imports::resolve(project, &mut manifest),
                Scope::File if listed.items().is_empty() => {}
                Scope::File => manifest.state = ManifestState::ImportsNotLoaded,
            }
        }
        manifest
    }

    fn stop_at(&mut self, error: &SyntaxError, path: &str, section: &str, state: ManifestState) {
        self.state = if error.kind == ErrorKind::Limit { ManifestState::TooLarge } else { state };
        self.findings.push(syntax_finding(Severity::Error, path.into(), error).in_part(Part::section(section)));
    }

    fn rewritten(&mut self, project: &Documents, root: &Node) -> Node {
        match self.format {
            Format::Current => rewrites::rewrite(project.fixer(), root, &mut self.findings),
            _ => root.clone(),
        }
    }
}

pub(crate) fn syntax_finding(severity: Severity, path: String, error: &SyntaxError) -> Finding {
    Finding::from_syntax(
        severity,
        if error.kind == ErrorKind::Limit { LIMIT_EXCEEDED } else { SYNTAX_ERROR },
        path,
        error,
    )
}

/// A changed copy of a map, which still points at the text that it came from.
fn remade(original: &Node, map: Map) -> Node {
    Node::new(Value::Map(Rc::new(map)), original.span, Style::Made)
}
