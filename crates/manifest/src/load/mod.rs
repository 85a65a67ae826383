//! From the manifest's files to one document: parsed, rewritten if its format asks for that, and with imports merged.

mod imports;
mod rewrite_agent;
mod rewriter;
mod rewrites;

pub(crate) use imports::is_collection;
use remit_syntax::{FileId, Map, Node, Span};
pub(crate) use rewrites::TEMPLATE_KEYS;

use crate::{Code, Finding, Format, Manifest, ManifestState, Part, Scope, Severity, source::Source};

/// The manifest is the first of `kortix.yaml`, `kortix.yml` and `kortix.toml` at the project's root.
const MISSING_MANIFEST: Code = Code("missing-manifest");

/// `format` overrides the one that the file declares.
pub(crate) fn load(source: &Source, format: Option<Format>) -> Manifest {
    let file = source.manifest_file();
    let top = Span::new(file.map_or(FileId(u32::MAX), |file| file.id), 0..0);
    let parsed = file.and_then(|file| file.tree());
    let is_toml = file.is_some_and(|file| !file.is_yaml());
    let root = parsed.map(|parsed| &parsed.root).filter(|root| root.is_map()).cloned();
    let root = root.unwrap_or_else(|| Node::map(Map::default()).at(top));
    let mut manifest = Manifest {
        file: file.map(|file| file.id),
        files: file.map(|file| file.id).into_iter().collect(),
        format: format.unwrap_or_else(|| Format::of(&root, is_toml)),
        state: ManifestState::Complete,
        root,
        findings: Vec::new(),
    };
    let Some(parsed) = parsed else {
        let (state, problem) = match file {
            Some(_) => (ManifestState::NotLoaded, "is not loaded, so nothing was checked"),
            None => (ManifestState::Missing, "does not exist. A Kortix project starts with this file"),
        };
        let message = format!("`{}` {problem}.", source.manifest_path());
        manifest.findings.push(
            Finding::new(Severity::Error, MISSING_MANIFEST, String::new(), top, message).in_part(Part::section("")),
        );
        return Manifest { state, ..manifest };
    };
    if let Some(error) = &parsed.error {
        manifest.stop_at(error, if is_toml { "<toml>" } else { "<yaml>" }, "", ManifestState::Unparsable);
        return manifest;
    }
    manifest.root = rewrites::rewrite(source.fixer(), &manifest.root, manifest.format, &mut manifest.findings);
    if let Some(listed) = manifest.root.get_set("imports").filter(|_| !is_toml) {
        match source.scope {
            Scope::Project => imports::resolve(source, &mut manifest),
            Scope::File if listed.items().is_empty() => {}
            Scope::File => manifest.state = ManifestState::ImportsNotLoaded,
        }
    }
    manifest
}
