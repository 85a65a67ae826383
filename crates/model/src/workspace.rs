//! A project under editing: its documents, and the model of them, which is read when first asked for.

use std::{cell::OnceCell, rc::Rc};

use remit_manifest::{AgentEntry, Documents, Format};

use crate::{
    Agent, Project, Reading,
    project::Kept,
    read::{
        agent::{Reader, entry_for_file},
        source::Source,
    },
};

pub struct Workspace {
    documents: Rc<Documents>,
    kept: Rc<Kept>,
    project: OnceCell<Project>,
}

impl Workspace {
    pub fn new(documents: Documents) -> Self {
        Self { documents: Rc::new(documents), kept: Rc::default(), project: OnceCell::new() }
    }

    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    /// After an edit to an agent file, the model of every other agent is kept, with its [`Memo`](crate::Memo).
    pub fn documents_mut(&mut self) -> &mut Documents {
        self.project.take();
        Rc::make_mut(&mut self.documents)
    }

    /// The project as its declared version reads it.
    pub fn project(&self) -> &Project {
        self.project.get_or_init(|| Project::new(self.documents.clone(), self.kept.clone(), Reading::Declared))
    }

    /// The agent file that is being checked alone, as that of a version 2 agent with no grants.
    pub fn lone_agent(&self) -> Option<(AgentEntry, Agent)> {
        let file = self
            .documents
            .lone_markdown_file()
            .filter(|file| remit_manifest::names::last_segment(&file.path) != "SKILL.md")?;
        let (source, entry) = (Source::new(&self.documents, false, None), entry_for_file(file, Format::V2));
        let agent = Reader::new(&source, self.project().declarations()).read(&entry);
        Some((entry, agent))
    }
}

impl Clone for Workspace {
    /// The copy counts its own revisions from here on, so it keeps its own work.
    fn clone(&self) -> Self {
        Self { documents: self.documents.clone(), kept: Rc::new((*self.kept).clone()), project: OnceCell::new() }
    }
}
