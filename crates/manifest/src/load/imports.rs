//! Resolving `imports`. The first fault ends it, and leaves the root file alone as the document.

use remit_syntax::{Entry, FileId, Map, Node, Span, ecma, sorted_by};

use super::{rewriter::remade, rewrites};
use crate::{Code, File, Finding, Format, Manifest, ManifestState, Part, Severity, names, source::Source};

/// A path leads nowhere, imports form a circle, two files declare one name, or a key belongs in the root. The root is
/// then checked alone.
const IMPORT_FAILED: Code = Code("import-failed");
/// In versions 1 to 3, Kortix silently drops the keys of an imported file that it does not merge.
const IGNORED_IMPORT_KEY: Code = Code("ignored-import-key");

/// Both count the root file.
const LONGEST_CHAIN: usize = 8;
const MOST_FILES: usize = 200;

const LISTS: &[&str] = &["triggers", "connectors"];
const MAPS: &[&str] = &["agents", "apps", "tools"];
const REGISTRIES: &[&str] = &["skills", "commands", "extensions"];
const ROOT_ONLY: &[&str] =
    &["kortix_version", "default_agent", "runtime", "project", "env", "opencode", "sandbox", "policy", "policies"];

/// Whether a top-level key is merged from an imported file.
pub(crate) fn is_collection(key: &str, format: Format) -> bool {
    LISTS.contains(&key) || MAPS.contains(&key) || (format.is_inline() && REGISTRIES.contains(&key))
}

/// One top-level list or map, as gathered from every file so far.
struct Collection {
    /// Its entry in the first file that has it.
    first: Entry,
    items: Vec<Node>,
    /// The map itself or, for a list, its items by slug.
    named: Map,
}

/// Resolution has ended, and the manifest says why.
struct Stopped;

struct Resolver<'a> {
    source: &'a Source,
    manifest: &'a mut Manifest,
    chain: Vec<FileId>,
    collections: Vec<Collection>,
    /// Paths that have been followed to the end. Following one again can only skip its files.
    finished: Map,
}

pub(super) fn resolve(source: &Source, manifest: &mut Manifest) {
    let (root, own_findings) = (manifest.root.clone(), manifest.findings.len());
    let chain = manifest.files.clone();
    let mut resolver = Resolver { source, manifest, chain, collections: Vec::new(), finished: Map::default() };
    let outcome = resolver.visit(&root);
    let collections = resolver.collections;
    if outcome.is_err() || manifest.state != ManifestState::Complete {
        let fault = manifest.findings.pop_if(|_| outcome.is_err());
        manifest.findings.truncate(own_findings);
        manifest.findings.extend(fault);
        return;
    }
    let mut merged = root.as_map().cloned().unwrap_or_default();
    for Collection { first, items, named } in collections {
        let value = if LISTS.contains(&&*first.key) {
            Node::list(items).at(first.value.span)
        } else {
            remade(&first.value, named)
        };
        merged.insert(Entry { value, ..first });
    }
    manifest.root = remade(&root, merged);
}

impl<'a> Resolver<'a> {
    fn fail(&mut self, span: Span, message: String) -> Stopped {
        self.manifest.state = ManifestState::ImportsFailed;
        self.manifest.findings.push(
            Finding::new(Severity::Error, IMPORT_FAILED, "imports".into(), span, message)
                .in_part(Part::section("imports")),
        );
        Stopped
    }

    fn visit(&mut self, document: &Node) -> Result<(), Stopped> {
        for entry in document.entries() {
            self.take(entry)?;
        }
        let Some(imports) = document.get_set("imports") else { return Ok(()) };
        if !imports.is_list() {
            return Err(self.fail(imports.span, "`imports` must be a list of paths, such as `[agents/]`.".into()));
        }
        if let Some(bad) = imports.items().iter().find(|item| !item.as_str().is_some_and(names::is_import_path)) {
            return Err(self.fail(bad.span, "No import is read until this path is mended.".into()));
        }
        for (path, span) in imports.items().iter().filter_map(|item| Some((item.as_str()?, item.span))) {
            if self.finished.entry(path).is_some() {
                continue;
            }
            let files = self.yaml_files(path.trim_end_matches('/'));
            if files.is_empty() {
                let message =
                    format!("There is no YAML file at or below `{path}`. Import paths start at the project's root.");
                return Err(self.fail(span, message));
            }
            for file in files {
                self.import(file, span)?;
            }
            self.finished.insert(Entry::made(path, Node::bool(true)));
        }
        Ok(())
    }

    fn yaml_files(&self, path: &str) -> Vec<&'a File> {
        let is_skipped = |file: &File| {
            let inside = file.path.get(path.len()..).unwrap_or_default();
            let is_behind_link = file.link.as_ref().is_some_and(|link| link.len() > path.len());
            is_behind_link || inside.contains("/.git/") || inside.contains("/node_modules/")
        };
        let all = &self.source.files;
        let files = all
            .get(path)
            .into_iter()
            .chain(all.below(path))
            .filter(|file| file.is_yaml() && !is_skipped(file))
            .collect();
        sorted_by(files, |a, b| ecma::compare(&a.path, &b.path))
    }

    fn import(&mut self, file: &File, named_at: Span) -> Result<(), Stopped> {
        if self.chain.contains(&file.id) {
            return Err(self.fail(
                named_at,
                format!("This imports `{}`, which leads back here. Remove one import of the circle.", file.path),
            ));
        }
        if self.manifest.files.contains(&file.id) {
            return Ok(());
        }
        if self.chain.len() >= LONGEST_CHAIN {
            return Err(self.fail(
                named_at,
                "Imports nest more than 8 files deep here, counting the root. Import this from the root.".into(),
            ));
        }
        if self.manifest.files.len() >= MOST_FILES {
            return Err(self.fail(named_at, "This brings the manifest to more than 200 files. Merge some.".into()));
        }
        self.manifest.files.push(file.id);
        let Some(parsed) = file.tree() else {
            // Going on lets the caller learn of every file to load at once.
            self.manifest.state = ManifestState::ImportsNotLoaded;
            return Ok(());
        };
        if let Some(error) = &parsed.error {
            self.manifest.stop_at(error, "imports", "imports", ManifestState::ImportsFailed);
            return Err(Stopped);
        }
        let document =
            rewrites::rewrite(self.source.fixer(), &parsed.root, self.manifest.format, &mut self.manifest.findings);
        self.chain.push(file.id);
        self.visit(&document)?;
        self.chain.pop();
        Ok(())
    }

    fn take(&mut self, entry: &Entry) -> Result<(), Stopped> {
        let (key, format) = (&*entry.key, self.manifest.format);
        if is_collection(key, format) {
            return self.gather(entry);
        }
        if key == "imports" || self.chain.len() == 1 {
            return Ok(());
        }
        if format == Format::Current || ROOT_ONLY.contains(&key) {
            let plural = [key, "s"].concat();
            let message = match is_collection(&plural, format) {
                true => format!("`{key}` is not a key of a manifest. Did you mean `{plural}`?"),
                false => {
                    format!("`{key}` is not allowed in an imported file. Move it to `{}`.", self.source.manifest_path())
                }
            };
            return Err(self.fail(entry.key_span, message));
        }
        if !entry.value.anchored && !key.starts_with("x-") {
            let message = format!(
                "Kortix drops `{key}` from an imported file, so it has no effect. Move it to the root manifest."
            );
            self.manifest.findings.push(
                Finding::new(Severity::Risk, IGNORED_IMPORT_KEY, key.into(), entry.key_span, message)
                    .in_part(Part::section(key)),
            );
        }
        Ok(())
    }

    fn gather(&mut self, entry: &Entry) -> Result<(), Stopped> {
        let (key, value) = (&*entry.key, &entry.value);
        let is_list = LISTS.contains(&key);
        // Even an empty `tools` has a meaning: it limits sessions to the Kortix tools that it lists.
        if value.is_null() && key != "tools" {
            return Ok(());
        }
        if !(value.is_null() || if is_list { value.is_list() } else { value.is_map() }) {
            let message =
                format!("`{key}` must be a {} for imports to be merged.", if is_list { "list" } else { "map" });
            return Err(self.fail(entry.key_span, message));
        }
        if !self.collections.iter().any(|collection| collection.first.key == entry.key) {
            self.collections.push(Collection { first: entry.clone(), items: Vec::new(), named: Map::default() });
        }
        let Some(collection) = self.collections.iter_mut().find(|collection| collection.first.key == entry.key) else {
            return Ok(());
        };
        collection.items.extend_from_slice(value.items());
        let slugs = value
            .items()
            .iter()
            .filter_map(|item| item.get("slug"))
            .filter_map(|slug| Some(Entry::made(slug.as_str()?, slug.clone())));
        for named in value.entries().iter().cloned().chain(slugs) {
            let span = named.key_span;
            if let Some(first) = collection.named.insert(named).filter(|first| first.key_span.file != span.file) {
                let other = self.source.files.by_id(first.key_span.file).map_or("", |file| &file.path);
                self.fail(
                    span,
                    format!(
                        "`{}` is already in `{key}` of `{other}`. A name may be declared in one file only.",
                        first.key
                    ),
                );
                self.manifest.findings.last_mut().map(|fault| fault.see(first.key_span, "It is first declared here."));
                return Err(Stopped);
            }
        }
        Ok(())
    }
}
