//! Each agent's compiled rules, kept for as long as its model is.

use std::{cell::RefCell, rc::Rc};

use remit_model::Project;

use super::compile::{Rules, Setup};

/// Both harnesses, in both roles, with and without one more setting.
const MOST_SETUPS: usize = 8;

#[derive(Default)]
struct Compiled(RefCell<Vec<Rc<Rules>>>);

/// The rules of the agent of this name, which need not be declared.
pub fn rules(project: &Project, name: &str, setup: Setup) -> Rc<Rules> {
    let setup = Setup { harness: project.conventions().harness(setup.harness), ..setup };
    let Some(agent) = project.agent(name) else { return Rc::new(Rules::of(project, name, setup)) };
    let slot = agent.memo.slot::<Compiled>();
    let mut compiled = slot.0.borrow_mut();
    compiled.iter().find(|rules| rules.setup == setup).cloned().unwrap_or_else(|| {
        let rules = Rc::new(Rules::of(project, name, setup));
        compiled.truncate(MOST_SETUPS - 1);
        compiled.insert(0, rules.clone());
        rules
    })
}
