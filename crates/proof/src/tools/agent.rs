//! Compares one agent in each role that it can have.

use remit_model::{Grant, GrantKind, Harness, ManifestState, Project};
use remit_policy::{
    authority::Granted,
    tools::compile::{Obstacle, Rules, Setup},
};

use super::{
    comparison::{Comparison, Role},
    difference::Difference,
};
use crate::{Sides, search::Budget};

/// The most steps of search for one agent.
const BUDGET: usize = 5_000_000;

/// Every difference between an agent's verdicts in two projects that both declare it. On one harness, an empty result
/// is a proof that no call's verdict changes, and one with only narrowings that none becomes more lenient. For a session
/// from Slack, only the second holds. Across harnesses it gives examples, and proves nothing.
pub fn compare(projects: Sides<&Project>, agent: Sides<&str>, harness: Sides<Harness>) -> Vec<Difference> {
    run(&mut Comparison { projects, agent, harness, budget: Budget(BUDGET), moved: Vec::new(), regions: None })
}

/// Each set of calls that becomes more lenient, as a text that tells it from any other. Nothing if they are not known.
pub(crate) fn widened(projects: Sides<&Project>, agent: Sides<&str>, harness: Harness) -> Option<Vec<String>> {
    let (harness, budget, regions) = ([harness; 2], Budget(4 * BUDGET), Some(Vec::new()));
    let mut comparison = Comparison { projects, agent, harness, budget, moved: Vec::new(), regions };
    let is_known = |difference: &Difference| {
        !matches!(
            difference,
            Difference::Unreadable(_) | Difference::Program | Difference::FaultForAll(_) | Difference::TooIntricate
        )
    };
    run(&mut comparison).iter().all(is_known).then_some(comparison.regions?)
}

fn run(comparison: &mut Comparison) -> Vec<Difference> {
    let Comparison { projects, agent, harness, .. } = *comparison;
    let [old, new] = [(projects[0], agent[0]), (projects[1], agent[1])].map(|(project, name)| project.agent(name));
    let faults = projects.map(Project::fault_for_all);
    // A copy of a project shares the model of each agent that no edit has touched.
    let is_shared = old.zip(new).is_some_and(|(old, new)| std::ptr::eq(old, new) && new.file.state.is_at_hand());
    if is_shared && faults[0] == faults[1] && harness[0] == harness[1] && projects[1].unreadable().is_none() {
        return Vec::new();
    }
    let [before, after] = comparison.rules(agent, &Setup::default());
    match (&before.obstacle, &after.obstacle) {
        (Some(Obstacle::Unreadable(_)), Some(Obstacle::Unreadable(_)))
            if (faults[0].is_some() || faults[1].is_none()) && comparison.has_same_sources(after.is_pi()) =>
        {
            return Vec::new();
        }
        (Some(Obstacle::Unreadable(reason)), _) | (_, Some(Obstacle::Unreadable(reason))) => {
            return vec![Difference::Unreadable(reason.clone())];
        }
        (Some(Obstacle::Program), Some(Obstacle::Program)) => return Vec::new(),
        (Some(Obstacle::Program), _) | (_, Some(Obstacle::Program)) => return vec![Difference::Program],
        // That the head can run on another harness is a change of its own.
        _ if before.setup != after.setup && harness[0] == harness[1] => return Vec::new(),
        _ => {}
    }
    if let [None, Some(path)] = faults {
        return vec![Difference::FaultForAll(path.into())];
    }
    let role = Role { rules: [&before, &after], parent: None };
    let outcome = comparison.compare_role(role).and_then(|()| comparison.compare_subagents(role));
    let opens_in_slack = !after.is_pi() && comparison.opens_question_in_slack(role);
    let outcome = outcome.and_then(|()| comparison.compare_as_subagent_across(role));
    let mut differences = comparison.differences(role);
    differences.extend(opens_in_slack.then_some(Difference::QuestionInSlack));
    differences.extend(outcome.unwrap_or_else(|_| vec![Difference::TooIntricate]));
    differences
}

impl Comparison<'_> {
    /// Whether all that its rules are compiled from is at hand and unchanged, so that even broken ones act alike.
    fn has_same_sources(&self, is_pi: bool) -> bool {
        let [base, head] = self.projects;
        let (Some(old), Some(new)) = (base.agent(self.agent[0]), head.agent(self.agent[1])) else { return false };
        let [old_settings, settings] =
            self.projects.map(|project| project.declarations().opencode.as_ref().map(|settings| &settings.text));
        let is_same_grant = |kind| {
            Granted::of(old.grant(kind)) == Granted::of(new.grant(kind))
                && (*old.grant(kind) == Grant::Open) == (*new.grant(kind) == Grant::Open)
        };
        let reads_settings = !is_pi || head.conventions().registers;
        self.projects.iter().all(|project| project.state() == ManifestState::Complete)
            && base.conventions() == head.conventions()
            && old.behavior.written_rules == new.behavior.written_rules
            && (&old.malformed, old.behavior.rules.as_ref().err())
                == (&new.malformed, new.behavior.rules.as_ref().err())
            && [GrantKind::Tools, GrantKind::Skills, GrantKind::Subagents].into_iter().all(is_same_grant)
            && [old, new].iter().all(|agent| agent.file.state.is_at_hand())
            && (!reads_settings || (old_settings == settings && settings != Some(&None)))
    }

    /// In a session from Slack, Kortix denies OpenCode's `question` unless a rule outranks that.
    fn opens_question_in_slack(&self, role: Role) -> bool {
        let opens = |rules: Sides<&Rules>| {
            rules.map(|rules| rules.closure(rules.profile("question")).is_some()) == [true, false]
        };
        let [old, new] = self.rules(self.agent, &Setup { is_slack: true, ..Setup::default() });
        opens([&old, &new]) && !opens(role.rules)
    }
}
