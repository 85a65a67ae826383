//! A project: its files, and what has been worked out from them so far.

use std::{cell::OnceCell, rc::Rc};

use crate::{
    Agent, CheckOptions, File, Files, Finding, Fixer, Format, Manifest, Platform, Severity, agent::Agents, checks,
    names,
};

const MANIFEST_NAMES: [&str; 3] = ["kortix.yaml", "kortix.yml", "kortix.toml"];

/// How much of a project is at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Every file is listed, so one that is not does not exist.
    Project,
    /// One file alone. Nothing is known of any other.
    File,
}

/// Clones share their texts and trees.
#[derive(Clone)]
pub struct Project {
    platform: Rc<dyn Platform>,
    files: Files,
    scope: Scope,
    chosen_manifest: Option<Rc<str>>,
    revision: u64,
    structure_revision: u64,
    manifest: OnceCell<Rc<Manifest>>,
    manifest_findings: OnceCell<Rc<[Finding]>>,
    findings_as_current: OnceCell<Rc<[Finding]>>,
    agents: OnceCell<Rc<Agents>>,
    findings: OnceCell<Rc<[Finding]>>,
}

impl Project {
    pub fn new(platform: Rc<dyn Platform>) -> Self {
        Self {
            platform,
            files: Files::default(),
            scope: Scope::Project,
            chosen_manifest: None,
            revision: 0,
            structure_revision: 0,
            manifest: OnceCell::new(),
            manifest_findings: OnceCell::new(),
            findings_as_current: OnceCell::new(),
            agents: OnceCell::new(),
            findings: OnceCell::new(),
        }
    }

    /// A project whose manifest is at `path`, whatever other files it is given.
    pub fn with_manifest(platform: Rc<dyn Platform>, path: &str) -> Self {
        Self { chosen_manifest: Some(path.into()), ..Self::new(platform) }
    }

    /// One file alone: an agent file or a `SKILL.md` if its path ends in `.md`, and otherwise a manifest.
    pub fn of_one_file(platform: Rc<dyn Platform>, path: &str, text: String) -> Self {
        let mut project = Self { scope: Scope::File, ..Self::with_manifest(platform, path) };
        project.set(path, Some(text));
        project
    }

    /// Adds or changes a file. With no text, it exists and is not loaded.
    pub fn set(&mut self, path: &str, text: Option<String>) {
        let is_markdown_edit = names::has_extension(path, ".md") && self.files.get(path).is_some();
        self.changed(!is_markdown_edit);
        self.files.set(path, text.map(Rc::from), self.revision);
    }

    pub fn delete(&mut self, path: &str) {
        if self.files.remove(path).is_some() {
            self.changed(true);
        }
    }

    fn changed(&mut self, is_structural: bool) {
        self.revision += 1;
        self.agents.take();
        self.findings.take();
        if is_structural {
            self.structure_revision = self.revision;
            self.manifest.take();
            self.manifest_findings.take();
            self.findings_as_current.take();
        }
    }

    /// Grows with each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The revision of the last change other than to the text of a Markdown file. Work that depends on one agent file
    /// holds for as long as this and that file's [`File::revision`] do.
    pub fn structure_revision(&self) -> u64 {
        self.structure_revision
    }

    pub fn platform(&self) -> &dyn Platform {
        &*self.platform
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn fixer(&self) -> Fixer<'_> {
        Fixer::new(&self.files)
    }

    /// Where the manifest is, or where it was looked for first.
    pub fn manifest_path(&self) -> &str {
        let found = || MANIFEST_NAMES.into_iter().find(|name| self.files.get(name).is_some());
        self.chosen_manifest.as_deref().or_else(found).unwrap_or(MANIFEST_NAMES[0])
    }

    pub fn manifest_file(&self) -> Option<&File> {
        self.files.get(self.manifest_path()).filter(|file| !file.is_markdown())
    }

    /// The agent file or `SKILL.md` that is being checked alone, if that is all this project is.
    pub fn lone_markdown_file(&self) -> Option<&File> {
        self.files.get(self.manifest_path()).filter(|file| self.scope == Scope::File && file.is_markdown())
    }

    pub fn manifest(&self) -> &Manifest {
        self.manifest.get_or_init(|| Rc::new(Manifest::load(self, None)))
    }

    pub fn format(&self) -> Format {
        self.manifest().format
    }

    /// Every entry of `agents` that has a name, in written order, whether or not it loads.
    pub fn agents(&self) -> &[Agent] {
        self.indexed_agents().all()
    }

    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.indexed_agents().named(name)
    }

    fn indexed_agents(&self) -> &Agents {
        self.agents.get_or_init(|| Rc::new(Agents::read(self)))
    }

    /// The trimmed `default_agent`, whether or not it is declared. Version 1 has none.
    pub fn default_agent(&self) -> Option<&str> {
        self.manifest().root.get("default_agent").filter(|_| self.format() != Format::V1)?.non_blank()
    }

    /// What the schema check finds in the merged manifest, which is all that a merge checks.
    pub fn manifest_findings(&self) -> &[Finding] {
        self.manifest_findings.get_or_init(|| checks::check_manifest(self, self.manifest()).into())
    }

    /// The same, were the manifest in the current format.
    pub(crate) fn findings_as_current(&self) -> &[Finding] {
        self.findings_as_current
            .get_or_init(|| checks::check_manifest(self, &Manifest::load(self, Some(Format::Current))).into())
    }

    /// What is found in and between the other files.
    pub fn file_findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| checks::check_files(self).into())
    }

    /// Every error, by the default options.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.manifest_findings()
            .iter()
            .chain(self.file_findings())
            .filter(|finding| finding.severity == Severity::Error)
    }

    /// Everything that this crate finds. Pass it, with any other advice, to [`Project::report`].
    pub fn findings(&self, options: &CheckOptions) -> Vec<Finding> {
        checks::with_options(self, options)
    }
}
