//! What a project is read from, before anything is made of it.

use std::rc::Rc;

use crate::{File, Files, Fixer, Platform};

pub(crate) const MANIFEST_NAMES: [&str; 3] = ["kortix.yaml", "kortix.yml", "kortix.toml"];

/// How much of a project is at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Every file is listed, so one that is not does not exist.
    Project,
    /// One file alone. Nothing is known of any other.
    File,
}

#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) platform: Rc<dyn Platform>,
    pub(crate) files: Rc<Files>,
    pub(crate) scope: Scope,
    pub(crate) chosen_manifest: Option<Rc<str>>,
}

impl Source {
    pub(crate) fn fixer(&self) -> Fixer<'_> {
        Fixer::new(&self.files)
    }

    pub(crate) fn manifest_path(&self) -> &str {
        let found = || MANIFEST_NAMES.into_iter().find(|name| self.files.get(name).is_some());
        self.chosen_manifest.as_deref().or_else(found).unwrap_or(MANIFEST_NAMES[0])
    }

    pub(crate) fn manifest_file(&self) -> Option<&File> {
        self.files.get(self.manifest_path()).filter(|file| !file.is_markdown())
    }

    pub(crate) fn lone_markdown_file(&self) -> Option<&File> {
        self.files.get(self.manifest_path()).filter(|file| self.scope == Scope::File && file.is_markdown())
    }
}
