//! The state of one run of checks, and the ways to report.

use std::{cell::OnceCell, rc::Rc};

use remit_syntax::{Entry, Map, Node, TextEdit};

use super::Place;
use crate::{
    Code, Finding, Fixer, Format, Manifest, ManifestState, Severity, codes::DUPLICATE_NAME, finding::Guess,
    layout::Layout, source::Source, suggest::Suggester,
};

/// Kortix's documentation and its checker disagree. With `--strict` this is an error.
const CHECKER_DISAGREES: Code = Code("checker-disagrees");
/// The key belongs to another format or another place.
const REMOVED_KEY: Code = Code("removed-key");
/// A list of headers, policy sets, rules or packages is longer than Kortix accepts.
const TOO_MANY_ENTRIES: Code = Code("too-many-entries");
/// Kortix does not check this name, since it can be made outside the manifest, but it is close to a declared one.
const UNLISTED_NAME: Code = Code("unlisted-name");

pub(crate) struct Checker<'a> {
    pub(crate) source: &'a Source,
    manifest: &'a Manifest,
    pub(crate) root: &'a Node,
    pub(crate) format: Format,
    /// There are imports that could not be read, and may declare more.
    pub(crate) is_partial: bool,
    pub(crate) fixer: Fixer<'a>,
    pub(crate) suggester: Suggester,
    pub(crate) findings: Vec<Finding>,
    connectors: OnceCell<Rc<Map>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(source: &'a Source, manifest: &'a Manifest) -> Self {
        Self {
            source,
            manifest,
            root: &manifest.root,
            format: manifest.format,
            is_partial: manifest.state == ManifestState::ImportsNotLoaded,
            fixer: source.fixer(),
            suggester: Suggester::default(),
            findings: Vec::new(),
            connectors: OnceCell::new(),
        }
    }

    pub(crate) fn layout(&self) -> Layout<'a> {
        Layout { source: self.source, manifest: self.manifest }
    }

    pub(crate) fn report(&mut self, severity: Severity, code: Code, place: &Place, message: String) -> &mut Finding {
        self.findings.push_mut(Finding::new(severity, code, place.path(), place.span(), message).in_part(place.part()))
    }

    pub(crate) fn error(&mut self, code: Code, place: &Place, message: String) -> &mut Finding {
        self.report(Severity::Error, code, place, message)
    }

    pub(crate) fn warning(&mut self, code: Code, place: &Place, message: String) -> &mut Finding {
        self.report(Severity::Warning, code, place, message)
    }

    pub(crate) fn risk(&mut self, code: Code, place: &Place, message: String) -> &mut Finding {
        self.report(Severity::Risk, code, place, message)
    }

    pub(crate) fn hint(&mut self, code: Code, place: &Place, message: String) -> &mut Finding {
        self.report(Severity::Hint, code, place, message)
    }

    /// An error that an imported file could cure, and so only a hint while the imports are not at hand.
    pub(crate) fn unless_imported(&mut self, code: Code, place: &Place, message: String) -> &mut Finding {
        if self.is_partial {
            self.hint(code, place, message).add("An imported file may take care of this.")
        } else {
            self.error(code, place, message)
        }
    }

    /// Something that Kortix's documentation allows and its checker refuses.
    pub(crate) fn disputed(&mut self, place: &Place, message: String) -> &mut Finding {
        let finding = self.warning(CHECKER_DISAGREES, place, message);
        finding.is_disputed = true;
        finding.add("Kortix's docs allow this, but `kortix validate` may refuse it.")
    }

    /// A key that this format does not have.
    pub(crate) fn gone(&mut self, place: &Place, advice: &str) -> &mut Finding {
        self.gone_at(&place.on_key(), place.name(), advice)
    }

    pub(crate) fn gone_at(&mut self, place: &Place, key: &str, advice: &str) -> &mut Finding {
        self.error(REMOVED_KEY, place, format!("`{key}` is not allowed here in {}. {advice}", self.format.label()))
    }

    /// Turns the errors and warnings found since `before` into advice: Kortix does not check here, and `consequence` follows.
    pub(crate) fn demote_since(&mut self, before: usize, severity: Severity, consequence: &str) {
        for finding in self.findings.iter_mut().skip(before).filter(|finding| !finding.severity.is_advice()) {
            finding.add(consequence).severity = severity;
        }
    }

    /// Reports each item of a list whose trimmed `key` an earlier item has.
    pub(crate) fn unique(&mut self, list: &Place, key: &str) {
        let mut seen = Map::default();
        for item in list.items() {
            let place = item.key(key);
            let Some(name) = place.node.non_blank() else { continue };
            match seen.entry(name) {
                Some(first) => {
                    let message =
                        format!("Another entry of `{}` already has the {key} `{name}`. Rename one.", list.name());
                    self.error(DUPLICATE_NAME, &place, message).see(first.key_span, "The first one.");
                }
                None => _ = seen.insert(Entry::made(name, place.node.clone())),
            }
        }
    }

    pub(crate) fn at_most(&mut self, collection: &Place, most: usize) {
        if collection.node.items().len() + collection.node.entries().len() > most {
            self.error(
                TOO_MANY_ENTRIES,
                collection,
                format!("`{}` may have at most {most} entries.", collection.name()),
            );
        }
    }

    /// For a name that Kortix does not look up, and that may be made outside the manifest: only a likely slip is reported.
    pub(crate) fn advise_if_unlisted(&mut self, place: &Place, section: &str, listed: Option<&Map>) {
        let Some((name, listed)) =
            place.node.non_blank().zip(listed).filter(|(name, listed)| listed.entry(name).is_none())
        else {
            return;
        };
        if let guess @ Some(_) = self.guess(place, name, &mut listed.entries().iter().map(|entry| &*entry.key)) {
            self.hint(
                UNLISTED_NAME,
                place,
                format!("`{name}` is not under `{section}`, and Kortix does not check it."),
            )
            .suggest(guess);
        }
    }

    /// The candidate that `name`, written at `place`, is likely a slip for.
    pub(crate) fn guess(&self, place: &Place, name: &str, candidates: &mut dyn Iterator<Item = &str>) -> Option<Guess> {
        self.suggester.nearest(name, candidates).map(|nearest| self.offer_instead(place, nearest))
    }

    pub(crate) fn offer_instead(&self, place: &Place, name: &str) -> Guess {
        Guess { name: name.into(), edits: place.rewording(self.fixer, name).map(|edit| vec![edit]) }
    }

    /// Sets a value below the root, in the root file.
    pub(crate) fn set_in_root(&self, path: &[&str], value: &Node) -> Option<TextEdit> {
        self.fixer.set(self.root, path, value)
    }

    /// The top-level connectors by trimmed slug.
    pub(crate) fn connectors(&self) -> Rc<Map> {
        self.connectors.get_or_init(|| Rc::new(by_slug(self.root.items_of("connectors")))).clone()
    }

    pub(crate) fn connector(&self, slug: &str) -> Option<Node> {
        self.connectors().entry(slug).map(|entry| entry.value.clone())
    }
}

/// Of two items with one slug, the first.
pub(crate) fn by_slug(items: &[Node]) -> Map {
    items.iter().rev().filter_map(|item| Some(Entry::made(item.get("slug")?.trimmed()?, item.clone()))).collect()
}
