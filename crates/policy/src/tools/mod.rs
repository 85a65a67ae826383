//! Tool rules: whether one call runs, waits for a person, or is refused.
//!
//! [`AgentTools::of`] gives an agent's compiled rules, which [`decide`](AgentTools::decide) a call,
//! [`explain`](AgentTools::explain) it, and list the agent's [`toolbox`](AgentTools::toolbox).
//!
//! Invariants: the order of keys in a file never changes an answer; rules that cannot be read give `unknown`, never
//! "no rules".

pub mod block;
pub mod cache;
mod call;
pub mod compile;
pub mod evaluate;
pub mod explain;
pub mod grants;
pub mod inventory;
mod lookups;
mod opencode;
pub mod path;
pub mod profile;
mod rules;
pub mod shell;

use std::{convert::Infallible, rc::Rc};

pub use block::Origin;
pub use call::Call;
pub use explain::{Check, Explanation, ToolRule};
pub use inventory::{SkillEntry, SubagentEntry, ToolEntry, ToolSource, Toolbox};
use remit_model::{Harness, Project, Reading};
pub use rules::EXPANDED_KEYS;
use rules::{Obstacle, Rules, Setup};
use serde::Deserialize;
use tsify::Tsify;

pub use shell::{holds_secret, knowledge};

use crate::{
    Action,
    today::{self, Answer},
};

/// The session that an agent's calls are previewed in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(default)]
pub struct ToolOptions {
    /// pi unless given.
    pub harness: Harness,
    /// The sandbox's home directory, for paths with `~`. Without it, `/home/kortix` is assumed and noted as uncertain.
    pub home: Option<String>,
    /// The session was started from Slack, where Kortix denies OpenCode's `question`.
    pub slack: bool,
    /// The agent runs as a subagent of this one. The agent may then also be the built-in `general` or `explore`.
    pub parent: Option<String>,
    /// Without it, verdicts are the declared version's, and one that today's Kortix does not share is not certain.
    pub kortix: Option<Reading>,
}

/// One agent's compiled rules, for the project's text at the time. Keep it until that changes, and then ask again,
/// which compiles only what the change touched.
#[derive(Clone, Debug)]
pub struct AgentTools {
    own: Rc<Rules>,
    parent: Option<Rc<Rules>>,
    asked_for: Harness,
    reading: Option<Reading>,
}

impl AgentTools {
    /// The tool rules of an agent. For a name that is not declared, every verdict is `unknown`.
    pub fn of(project: &Project, agent: &str, options: &ToolOptions) -> Self {
        let home = options.home.as_ref().map(|home| path::resolve("", home).into());
        let setup = Setup { harness: options.harness, home, is_slack: options.slack, ..Setup::default() };
        let project = project.under(options.kortix.unwrap_or(Reading::Declared));
        Self { reading: options.kortix, ..Self::within(project, agent, options.parent.as_deref(), setup) }
    }

    fn within(project: &Project, agent: &str, parent: Option<&str>, setup: Setup) -> Self {
        let rules = |name, is_subagent| cache::rules(project, name, Setup { is_subagent, ..setup.clone() });
        let own = rules(agent, parent.is_some());
        Self { own, parent: parent.map(|name| rules(name, false)), asked_for: setup.harness, reading: None }
    }

    /// The verdict on a call, with `tool` and `input` as in [`Call`]. Allocates only for a path that needs resolving.
    pub fn decide(&self, tool: &str, input: &str) -> Action {
        self.decide_call(&Call::new(tool, input))
    }

    pub fn decide_call(&self, call: &Call) -> Action {
        match self.obstacle() {
            Some(_) => Action::Unknown,
            None => evaluate::verdict(&self.own, self.parent.as_deref(), call, None),
        }
    }

    /// The key of `permission` that a rule for this tool is best written under, and what its patterns meet.
    pub fn governing<'a>(&self, tool: &'a str) -> (&'a str, profile::Input) {
        let profile::Profile { names: [key, _], input, tool: _ } = self.own.profile(tool);
        (key, input)
    }

    /// The harness that gives the verdicts. The current format has only pi, whichever was asked for.
    pub fn harness(&self) -> Harness {
        self.own.setup.harness
    }

    fn obstacle(&self) -> Option<&Obstacle> {
        self.own.obstacle.as_ref().or_else(|| self.parent.as_ref()?.obstacle.as_ref())
    }

    /// The same agent and session, in another reading or on another harness.
    fn elsewhere(&self, project: &Project, harness: Harness) -> Self {
        let setup = Setup { harness, ..self.own.setup.clone() };
        Self::within(project, &self.own.agent, self.parent.as_ref().map(|parent| &*parent.agent), setup)
    }

    /// An answer under the reading that was asked for. A session on OpenCode is not one of today's Kortix.
    fn answer<T: Answer>(&self, project: &Project, ask: &dyn Fn(&Self, &Project) -> T) -> T {
        let reading = self.reading.or((self.harness() != Harness::Pi).then_some(Reading::Declared));
        let Ok(answer) = today::under::<_, Infallible>(project, reading, &|read| {
            Ok(match read.conventions() == self.own.conventions {
                true => ask(self, read),
                false => ask(&self.elsewhere(read, Harness::Pi), read),
            })
        });
        answer
    }
}
