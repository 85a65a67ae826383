//! A project: its files, and what has been worked out from them so far.

use std::{cell::OnceCell, rc::Rc};

use remit_syntax::Node;

use crate::{
    AgentEntry, File, Files, Finding, Fixer, Format, Manifest, Platform, Scope, Severity, Skill, agent::Agents, checks,
    layout::Layout, load, names, source::Source,
};

/// The manifest as one format reads it.
#[derive(Default)]
struct Reading {
    manifest: OnceCell<Manifest>,
    findings: OnceCell<Vec<Finding>>,
}

/// Clones share their texts and trees.
#[derive(Clone)]
pub struct Documents {
    source: Source,
    revision: u64,
    structure_revision: u64,
    /// Overrides the format that the manifest declares.
    forced_format: Option<Format>,
    reading: Rc<Reading>,
    current_reading: Rc<Reading>,
    agents: OnceCell<Rc<Agents>>,
    findings: OnceCell<Rc<[Finding]>>,
}

impl Documents {
    pub fn new(platform: Rc<dyn Platform>) -> Self {
        Self {
            source: Source { platform, files: Rc::default(), scope: Scope::Project, chosen_manifest: None },
            revision: 0,
            structure_revision: 0,
            forced_format: None,
            reading: Rc::default(),
            current_reading: Rc::default(),
            agents: OnceCell::new(),
            findings: OnceCell::new(),
        }
    }

    /// A project whose manifest is at `path`, whatever other files it is given.
    pub fn with_manifest(platform: Rc<dyn Platform>, path: &str) -> Self {
        let mut project = Self::new(platform);
        project.source.chosen_manifest = Some(path.into());
        project
    }

    /// One file alone: an agent file or a `SKILL.md` if its path ends in `.md`, and otherwise a manifest.
    pub fn of_one_file(platform: Rc<dyn Platform>, path: &str, text: String) -> Self {
        let mut project = Self::with_manifest(platform, path);
        project.source.scope = Scope::File;
        project.set(path, Some(text));
        project
    }

    /// Makes the file at `path` its manifest.
    pub fn choose_manifest(&mut self, path: &str) {
        self.source.chosen_manifest = Some(path.into());
        self.changed(true);
    }

    /// Adds or changes a file. With no text, it exists and is not loaded.
    pub fn set(&mut self, path: &str, text: Option<String>) {
        self.set_identified(path, text, None);
    }

    /// The same, with the file's [`File::content_id`].
    pub fn set_identified(&mut self, path: &str, text: Option<String>, id: Option<String>) {
        let is_markdown_edit = names::has_extension(path, ".md") && self.source.files.get(path).is_some();
        self.changed(!is_markdown_edit);
        Rc::make_mut(&mut self.source.files).set(path, text.map(Rc::from), id.map(Box::from), self.revision);
    }

    /// Says that a file is reached through the symbolic link at `link`, until the file is set again.
    pub fn mark_link(&mut self, path: &str, link: &str) {
        self.changed(true);
        Rc::make_mut(&mut self.source.files).mark_link(path, link);
    }

    pub fn delete(&mut self, path: &str) {
        if Rc::make_mut(&mut self.source.files).remove(path).is_some() {
            self.changed(true);
        }
    }

    fn changed(&mut self, is_structural: bool) {
        self.revision += 1;
        self.agents.take();
        self.findings.take();
        if is_structural {
            self.structure_revision = self.revision;
            (self.reading, self.current_reading) = Default::default();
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
        &*self.source.platform
    }

    pub fn files(&self) -> &Files {
        &self.source.files
    }

    pub fn scope(&self) -> Scope {
        self.source.scope
    }

    pub fn fixer(&self) -> Fixer<'_> {
        self.source.fixer()
    }

    /// Where the manifest is, or where it was looked for first.
    pub fn manifest_path(&self) -> &str {
        self.source.manifest_path()
    }

    pub fn manifest_file(&self) -> Option<&File> {
        self.source.manifest_file()
    }

    /// The manifest's own file and those that it imports, as far as they were found.
    pub fn manifest_files(&self) -> impl Iterator<Item = &File> {
        self.manifest().files.iter().filter_map(|id| self.files().by_id(*id))
    }

    /// The agent file or `SKILL.md` that is being checked alone, if that is all this project is.
    pub fn lone_markdown_file(&self) -> Option<&File> {
        self.source.lone_markdown_file()
    }

    pub fn manifest(&self) -> &Manifest {
        self.reading.manifest.get_or_init(|| load::load(&self.source, self.forced_format))
    }

    pub fn format(&self) -> Format {
        self.manifest().format
    }

    /// Every entry of `agents` that has a name, in written order, whether or not it loads.
    pub fn agents(&self) -> &[AgentEntry] {
        self.indexed_agents().all()
    }

    pub fn agent(&self, name: &str) -> Option<&AgentEntry> {
        self.indexed_agents().named(name)
    }

    fn indexed_agents(&self) -> &Agents {
        self.agents.get_or_init(|| Rc::new(Agents::read(self.places())))
    }

    /// The trimmed `default_agent`, whether or not it is declared. Version 1 has none.
    pub fn default_agent(&self) -> Option<&str> {
        self.manifest().root.get("default_agent").filter(|_| self.format() != Format::V1)?.non_blank()
    }

    /// What the schema check finds in the merged manifest, which is all that a merge checks.
    pub fn manifest_findings(&self) -> &[Finding] {
        self.reading.findings.get_or_init(|| checks::check_manifest(&self.source, self.manifest()))
    }

    /// The same files, with the manifest loaded and checked as the current format. The two share their table of files,
    /// so drop it before changing `self`, which would otherwise copy that.
    pub fn as_current(&self) -> Self {
        Self {
            forced_format: Some(Format::Current),
            reading: self.current_reading.clone(),
            agents: OnceCell::new(),
            findings: OnceCell::new(),
            ..self.clone()
        }
    }

    /// What is found in and between the other files.
    pub fn file_findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| checks::check_files(&self.source, self.manifest(), self.agents()).into())
    }

    /// What is wrong with the form of `remit.yaml`.
    pub fn team_rules_findings(&self) -> Vec<Finding> {
        let check = |file| checks::team_rules::check(&self.source, self.manifest(), file);
        self.team_rules_file().map(check).unwrap_or_default()
    }

    /// Every error, by the default options.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.manifest_findings()
            .iter()
            .chain(self.file_findings())
            .filter(|finding| finding.severity == Severity::Error)
    }

    pub(crate) fn places(&self) -> Layout<'_> {
        Layout { source: &self.source, manifest: self.manifest() }
    }

    /// Where agents and skills lived before they moved to the root.
    pub fn legacy_folder(&self) -> &str {
        self.places().legacy_folder()
    }

    /// The project-wide OpenCode settings, which only versions 1 and 2 read.
    pub fn opencode_config(&self) -> Option<&File> {
        self.places().opencode_config()
    }

    /// The project's skills, in the order in which they win a name. Managed skills win over all of them.
    pub fn skills(&self) -> Vec<Skill<'_>> {
        self.places().skills()
    }

    /// Each sandbox template's `dockerfile` that exists, with the node that names it.
    pub fn dockerfiles(&self) -> impl Iterator<Item = (&Node, &File)> {
        self.places().dockerfiles()
    }
}
