//! A project under one reading, and the work that is kept from one revision to the next.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use remit_manifest::{AgentEntry, Documents, Finding, Format, Location, ManifestState, Part, Platform, builtin, names};
use remit_syntax::{Entry, Node, Span};
use serde::Deserialize;
use tsify::Tsify;

use crate::{
    Agent, Conventions, Declarations, Harness, Loaded, Name, Registry, Role, ToolRules, Trigger,
    read::{
        agent::{self, Reader},
        behavior::WORDING,
        declarations,
        source::{Source, schema_errors},
    },
};

const MOST_SHARED_RULES: usize = 1_000_000;

/// Which Kortix a project is read by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Reading {
    /// The one of the version that its manifest declares.
    Declared,
    /// Today's, which has one format and converts older projects before it runs them.
    Today,
}

/// An error, for a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub path: String,
    pub span: Span,
    pub message: String,
}

impl From<&Finding> for Fault {
    fn from(finding: &Finding) -> Self {
        Self { path: finding.path.clone(), span: finding.span, message: finding.message.clone() }
    }
}

/// What one reading has made of the documents.
#[derive(Clone)]
pub(crate) struct Parts {
    structure_revision: u64,
    conventions: &'static Conventions,
    declarations: Rc<Declarations>,
    /// Each with the revision of the file that its behaviour was read from.
    agents: Rc<Registry<(Rc<Agent>, u64)>>,
}

/// The latest parts of each reading.
pub(crate) type Kept = [RefCell<Option<Parts>>; 2];

pub struct Project {
    pub(crate) documents: Rc<Documents>,
    kept: Rc<Kept>,
    parts: Parts,
    today: OnceCell<Option<Box<Self>>>,
    fault_for_all: OnceCell<Option<String>>,
}

fn read(documents: &Documents, reading: Reading, earlier: Option<Parts>) -> Parts {
    let structure_revision = documents.structure_revision();
    let earlier = earlier.filter(|parts| parts.structure_revision == structure_revision);
    let is_inline = documents.format().is_inline();
    if let Some(parts) = earlier.as_ref().filter(|_| is_inline) {
        return parts.clone();
    }
    let as_current = (reading == Reading::Today && is_inline).then(|| documents.as_current());
    let source = match &as_current {
        Some(as_current) => Source::new(as_current, false, Some(documents)),
        None => Source::new(documents, reading == Reading::Today, None),
    };
    let undeclared = if source.is_converted { agent::undeclared(&source) } else { Vec::new() };
    let declarations = match &earlier {
        Some(parts) => parts.declarations.clone(),
        None => Rc::new(declarations::read(&source, !undeclared.is_empty())),
    };
    let (mut reader, mut agents) = (Reader::new(&source, &declarations), Registry::default());
    for (at, entry) in source.documents.agents().iter().chain(&undeclared).enumerate() {
        let revision =
            entry.file.as_ref().and_then(|path| documents.files().find(path)).map_or(0, |file| file.revision);
        let before = earlier.as_ref().and_then(|parts| parts.agents.get(at));
        let agent = match before {
            Some((kept, read_at)) if *read_at == revision => kept.clone(),
            _ => Rc::new(reader.read(entry)),
        };
        // `subagents: all` means those that can be one, so what was worked out for the others no longer holds.
        if before.is_some_and(|(before, _)| before.can_be_subagent() != agent.can_be_subagent()) {
            return read(documents, reading, None);
        }
        agents.add(entry.name.clone(), (agent, revision));
    }
    Parts { structure_revision, conventions: source.conventions, agents: Rc::new(agents), declarations }
}

impl Project {
    pub(crate) fn new(documents: Rc<Documents>, kept: Rc<Kept>, reading: Reading) -> Self {
        let [declared, today] = &*kept;
        let slot = if reading == Reading::Declared { declared } else { today };
        let parts = read(&documents, reading, slot.take());
        slot.replace(Some(parts.clone()));
        Self { documents, kept, parts, today: OnceCell::new(), fault_for_all: OnceCell::new() }
    }

    /// The project as today's Kortix reads it, unless that is how it is read already.
    pub fn today(&self) -> Option<&Self> {
        let read = || Box::new(Self::new(self.documents.clone(), self.kept.clone(), Reading::Today));
        self.today.get_or_init(|| (self.conventions() != Conventions::of(Format::Current)).then(read)).as_deref()
    }

    pub fn under(&self, reading: Reading) -> &Self {
        match reading {
            Reading::Declared => self,
            Reading::Today => self.today().unwrap_or(self),
        }
    }

    pub fn conventions(&self) -> &'static Conventions {
        self.parts.conventions
    }

    pub fn declarations(&self) -> &Declarations {
        &self.parts.declarations
    }

    /// Every agent in written order, whether or not it runs.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = &Agent> + Clone {
        self.parts.agents.iter().map(|(agent, _)| &**agent)
    }

    /// Of two with one name, the first.
    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.parts.agents.named(name).map(|(agent, _)| &**agent)
    }

    /// The first agent of each name.
    pub fn distinct(&self) -> impl Iterator<Item = &Agent> + Clone {
        self.agents().filter(|agent| self.agent(&agent.name).is_some_and(|first| std::ptr::eq(first, *agent)))
    }

    /// The agents that load and are enabled.
    pub fn running(&self) -> impl Iterator<Item = &Agent> + Clone {
        self.distinct().filter(|agent| agent.is_running())
    }

    /// The most rules that one agent has in common with others: in a file that they share, and in OpenCode's settings.
    pub fn shared_rules(&self) -> usize {
        let mut shared: Vec<_> =
            self.agents().map(|agent| &agent.behavior).filter(|behavior| Rc::strong_count(behavior) > 1).collect();
        shared.dedup_by(|a, b| Rc::ptr_eq(a, b));
        let size = |rules: &Result<ToolRules, _>| rules.as_ref().map_or(0, ToolRules::size);
        let in_files = shared.into_iter().map(|behavior| size(&behavior.rules)).max().unwrap_or_default();
        in_files + self.declarations().opencode.as_ref().map_or(0, |settings| size(&settings.rules))
    }

    /// Why the tool rules of all agents cannot be compiled at once, if they cannot. Each gets its own copy.
    pub fn too_many_shared_rules(&self) -> Option<&'static str> {
        let reason = "The project's agents times the rules that they share come to more than 1 million, the most that Remit reads at once.";
        (self.agents().len().saturating_mul(self.shared_rules()) > MOST_SHARED_RULES).then_some(reason)
    }

    pub fn is_ungoverned(&self) -> bool {
        self.declarations().is_ungoverned.value
    }

    pub fn has_built_in_agent(&self) -> bool {
        self.declarations().has_built_in_agent.value
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.has_built_in_agent() && builtin::RESERVED_AGENT_NAMES.contains(&name)
    }

    /// The agent that runs when none is named.
    pub fn default_agent(&self) -> Option<&str> {
        let declared = self.declarations().default_agent.as_deref();
        declared.or(self.has_built_in_agent().then_some(builtin::BUILT_IN_AGENT))
    }

    /// The agent that a trigger runs, unless it calls an App.
    pub fn agent_run_by<'a>(&'a self, trigger: &'a Trigger) -> Option<&'a str> {
        trigger.agent.as_deref().or(self.default_agent()).filter(|_| !trigger.calls_app)
    }

    pub fn state(&self) -> ManifestState {
        self.documents.manifest().state
    }

    /// Why nothing can be said from this manifest.
    pub fn unreadable(&self) -> Option<&'static str> {
        Some(match self.state() {
            ManifestState::Complete => return None,
            ManifestState::Missing => "The project has no manifest, so its agents' limits are not known.",
            ManifestState::NotLoaded => "The manifest is not loaded.",
            ManifestState::Unparsable => "The manifest has a syntax error, so Kortix would give its agents nothing.",
            ManifestState::TooLarge => "The manifest is past one of Remit's limits.",
            ManifestState::ImportsFailed => "The manifest's imports cannot be resolved.",
            ManifestState::ImportsNotLoaded => "The manifest's imports are not loaded.",
        })
    }

    /// It has no manifest, or one that declares nothing.
    pub fn is_blank(&self) -> bool {
        matches!(self.state(), ManifestState::Complete | ManifestState::Missing)
            && self.documents.manifest().root.entries().is_empty()
    }

    /// The first error in the manifest, which is all that a merge checks.
    pub fn schema_error(&self) -> Option<Fault> {
        schema_errors(&self.documents).next().map(Fault::from)
    }

    /// The first error in any file.
    pub fn error(&self) -> Option<Fault> {
        self.documents.errors().next().map(Fault::from)
    }

    /// Something that Kortix's documentation allows and its checker may refuse.
    pub fn disputed(&self) -> Option<Fault> {
        self.documents.manifest_findings().iter().find(|finding| finding.is_disputed).map(Fault::from)
    }

    /// The issue path of a fault that keeps Kortix from compiling this agent, though it does not take it out.
    pub fn compile_fault(&self, agent: &str) -> Option<String> {
        let is_own =
            |error: &&Finding| matches!(&error.part, Part::Named { section: "agents", name } if **name == *agent);
        match self.conventions() == Conventions::of(Format::V3) {
            true => self.documents.errors().find(is_own).map(|error| error.path.clone()),
            false => self.fault_for_all().map(String::from),
        }
    }

    /// The issue path of a fault that keeps Kortix from compiling any agent.
    pub fn fault_for_all(&self) -> Option<&str> {
        let find = || {
            (self.conventions() == Conventions::of(Format::V2)).then_some(())?;
            let has_empty_skills = |agent: &&AgentEntry| agent.block.get("skills").is_some_and(|value| value.is_null());
            let in_manifest =
                self.documents.agents().iter().find(has_empty_skills).map(|agent| format!("{}.skills", agent.path));
            in_manifest
                .or_else(|| Some(self.documents.errors().find(|error| error.part == Part::Frontmatter)?.path.clone()))
        };
        self.fault_for_all.get_or_init(find).as_deref()
    }

    /// The agents that OpenCode knows from text which the model does not read: a file that no entry declares, or an
    /// entry of its settings that does more than word one.
    pub fn unread_opencode_agents(&self) -> Vec<Name> {
        let loaded = Loaded::read(&self.documents, &[Harness::OpenCode]);
        let strays = loaded.files().filter(|(_, role)| *role == Role::StrayAgent).filter_map(|(file, _)| {
            let (name, _) = names::last_segment(&file.path).rsplit_once('.')?;
            self.agent(name).is_none().then(|| Name::new(name, Span::new(file.id, 0..0)))
        });
        let settings = self.documents.opencode_config().and_then(|file| file.tree());
        let entries =
            settings.into_iter().flat_map(|parsed| ["agent", "mode"].map(|key| parsed.root.entries_of(key))).flatten();
        let is_wording = |field: &Entry| WORDING.contains(&&*field.key) || matches!(&*field.key, "prompt" | "disable");
        let unread = entries.filter(|entry| match self.agent(&entry.key) {
            Some(_) => !entry.value.entries().iter().all(is_wording),
            None => entry.value.get("disable").and_then(Node::as_bool) != Some(true),
        });
        strays.chain(unread.map(|entry| Name::new(&entry.key, entry.key_span))).collect()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.documents.files().is_folder(path)
    }

    pub fn manifest_path(&self) -> &str {
        self.documents.manifest_path()
    }

    /// The files that an agent's instructions are read from: its own, then `AGENTS.md` or else `CLAUDE.md`.
    pub fn instruction_files(&self, agent: Option<&Agent>) -> Vec<Rc<str>> {
        let files = self.documents.files();
        let own = agent.and_then(|agent| files.find(agent.file.path.as_ref()?));
        let shared = ["AGENTS.md", "CLAUDE.md"].iter().find_map(|path| files.get(path));
        own.into_iter().chain(shared).map(|file| file.path.clone()).collect()
    }

    /// An agent's prompt and where it is written, if it has one that is loaded.
    pub fn prompt<'a>(&'a self, agent: &'a Agent) -> Option<(&'a str, Span)> {
        let Some(file) =
            agent.file.path.as_deref().and_then(|path| self.documents.files().find(names::clean_path(path)))
        else {
            let inline = agent.written.0.as_ref()?.get("prompt")?;
            return Some((inline.as_str()?, inline.span));
        };
        let text = file.text()?;
        let span =
            if self.documents.format().is_inline() { Span::new(file.id, 0..text.len()) } else { file.markdown()?.body };
        Some((span.of(text), span))
    }

    pub fn locate(&self, span: Span) -> Location {
        self.documents.locate(span)
    }

    pub fn platform(&self) -> &dyn Platform {
        self.documents.platform()
    }
}
