//! The documents under one reading, and what their errors take out.

use std::collections::BTreeSet;

use remit_manifest::{Documents, Finding, Format, ManifestState, Part, Severity};
use remit_syntax::{Node, Span, sorted_by};

use crate::Conventions;

pub(crate) struct Source<'a> {
    pub(crate) documents: &'a Documents,
    pub(crate) root: &'a Node,
    /// The format that the documents are written in.
    pub(crate) format: Format,
    /// They are of version 1 or 2, and are read as today's Kortix converts them.
    pub(crate) is_converted: bool,
    pub(crate) conventions: &'static Conventions,
    /// An error that keeps every declared agent from running.
    pub(crate) halted_at: Option<Span>,
    /// The entries that have an error: a section, and a name or a position in it.
    faulty: BTreeSet<(&'a str, &'a str, usize)>,
}

pub(crate) fn schema_errors(documents: &Documents) -> impl Iterator<Item = &Finding> {
    documents.manifest_findings().iter().filter(|finding| finding.severity == Severity::Error)
}

impl<'a> Source<'a> {
    /// The errors of `excused` do not count. A merge refuses those under any reading.
    pub(crate) fn new(documents: &'a Documents, is_converted: bool, excused: Option<&Documents>) -> Self {
        let format = if documents.lone_markdown_file().is_some() { Format::V2 } else { documents.format() };
        let mut this = Self {
            documents,
            root: &documents.manifest().root,
            format,
            is_converted,
            conventions: Conventions::of(if is_converted { Format::Current } else { format }),
            halted_at: None,
            faulty: BTreeSet::new(),
        };
        if documents.manifest().state != ManifestState::Complete {
            return this;
        }
        let excused = excused.into_iter().flat_map(schema_errors).map(|error| error.span).collect();
        let excused = sorted_by(excused, Span::cmp);
        for error in schema_errors(documents).filter(|error| excused.binary_search(&error.span).is_err()) {
            match &error.part {
                _ if error.is_overlooked && format == Format::Current => {}
                Part::Named { section, name } => _ = this.faulty.insert((section, name, 0)),
                Part::Listed { section, at } => _ = this.faulty.insert((section, "", *at)),
                Part::Section(key) if matches!(&**key, "project" | "default_agent" | "runtime") => {
                    this.faulty.insert((key, "", 0));
                }
                _ if format == Format::Current => this.halted_at = this.halted_at.or(Some(error.span)),
                _ => {}
            }
        }
        this
    }

    /// Whether an item of a list has an error.
    pub(crate) fn is_faulty(&self, section: &'a str, at: usize) -> bool {
        self.faulty.contains(&(section, "", at))
    }

    /// Whether Kortix keeps an item of a list.
    pub(crate) fn keeps_item(&self, section: &'a str, at: usize) -> bool {
        self.format != Format::Current || !self.is_faulty(section, at)
    }

    /// Whether Kortix keeps an entry of a map or, with no name, a top-level key.
    pub(crate) fn keeps(&self, section: &'a str, name: &'a str) -> bool {
        self.format != Format::Current || !self.faulty.contains(&(section, name, 0))
    }

    /// Whether the keys that came with version 2 are read.
    pub(crate) fn reads_v2_keys(&self) -> bool {
        self.format != Format::V1 || self.is_converted
    }
}
