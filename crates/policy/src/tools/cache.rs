//! Each agent's compiled rules and advice, kept until its file or the project's structure changes.

use std::{cell::RefCell, rc::Rc};

use remit_manifest::{Agent, Behavior, Finding, Project};

use super::{
    compile::{Rules, Setup},
    explain::fault_for_all,
};

/// Both harnesses, in both roles, with and without one more setting.
const MOST_SETUPS: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Cache(RefCell<Slots>);

#[derive(Clone, Default)]
struct Slots {
    structure_revision: u64,
    /// In the order of the project's agents.
    agents: Vec<Slot>,
    /// A revision of the project, and its [`fault_for_all`].
    fault_for_all: Option<(u64, Option<String>)>,
}

#[derive(Clone, Default)]
struct Slot {
    file_revision: u64,
    rules: Vec<Rc<Rules>>,
    advice: Option<Rc<[Finding]>>,
}

fn file_revision(project: &Project, agent: &Agent) -> u64 {
    let file = match &agent.behavior {
        Behavior::Inline => None,
        Behavior::Frontmatter { file, .. } => project.files().by_id(*file),
        _ => agent.file.as_ref().and_then(|path| project.files().find(path)),
    };
    file.map_or(0, |file| file.revision)
}

impl Cache {
    /// `read` must not use the cache. It is not called for an agent that is not one of the project's.
    fn with_slot(&self, project: &Project, agent: &Agent, read: &mut dyn FnMut(&mut Slot)) -> Option<()> {
        let mut slots = self.0.try_borrow_mut().ok()?;
        if slots.structure_revision != project.structure_revision() {
            let agents = vec![Slot::default(); project.agents().len()];
            *slots = Slots { structure_revision: project.structure_revision(), agents, fault_for_all: None };
        }
        let slot = slots.agents.get_mut(project.agents().element_offset(agent)?)?;
        let file_revision = file_revision(project, agent);
        if slot.file_revision != file_revision {
            *slot = Slot { file_revision, ..Slot::default() };
        }
        read(slot);
        Some(())
    }

    pub(super) fn rules(&self, project: &Project, name: &str, setup: Setup) -> Rc<Rules> {
        let setup = Setup { harness: setup.harness.in_format(project.format()), ..setup };
        let compile = || Rc::new(Rules::of(project, name, setup.clone()));
        let mut found = None;
        if let Some(agent) = project.agent(name) {
            self.with_slot(project, agent, &mut |slot| {
                found = slot.rules.iter().find(|rules| rules.setup == setup).cloned().or_else(|| {
                    slot.rules.truncate(MOST_SETUPS - 1);
                    slot.rules.insert(0, compile());
                    slot.rules.first().cloned()
                });
            });
        }
        found.unwrap_or_else(compile)
    }

    /// Finding it reads every agent, and a review asks once for each.
    pub(super) fn fault_for_all(&self, project: &Project) -> Option<String> {
        let known = &mut self.0.borrow_mut().fault_for_all;
        known.take_if(|(revision, _)| *revision != project.revision());
        known.get_or_insert_with(|| (project.revision(), fault_for_all(project))).1.clone()
    }

    /// Adds an agent's advice to `findings`, working it out if it is not at hand.
    pub(super) fn advise(
        &self,
        project: &Project,
        agent: &Agent,
        findings: &mut Vec<Finding>,
        work_out: fn(&Project, &Agent) -> Vec<Finding>,
    ) {
        self.with_slot(project, agent, &mut |slot| {
            findings.extend_from_slice(slot.advice.get_or_insert_with(|| work_out(project, agent).into()));
        });
    }
}
