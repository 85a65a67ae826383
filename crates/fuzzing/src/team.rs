//! Team rules: no call breaks one that holds, each example is true, and each fix mends its agent.

use remit_model::{
    Action, Workspace,
    team::{Demand, Question, TeamRules},
};
use remit_policy::tools::Call;
use remit_proof::team::{RuleResult, RuleStatus, TeamOptions};

use crate::{
    places::{apply, check_place},
    tools::{HARNESSES, verdict},
};

pub(crate) fn check_team_rules(workspace: &Workspace, choices: &mut fastrand::Rng) {
    let (documents, team) = (workspace.documents(), TeamRules::of(workspace.documents()));
    let harness = HARNESSES[choices.usize(..HARNESSES.len())];
    let check =
        |workspace| remit_lint::team::check(workspace, TeamOptions { harness: Some(harness), ..<_>::default() });
    let result = check(workspace);
    assert!(!result.holds || team.fault.is_none(), "a faulty file passes");
    let mut fixes = Vec::new();
    for RuleResult { name, status, violations, notes, file, range, .. } in result.rules {
        assert!(status == RuleStatus::Holds || violations.len() + notes.len() > 0, "`{name}` fails with no reason");
        if let Some((file, range)) = file.zip(range) {
            check_place(documents, &file, range);
        }
        let demand = team.named(&name).and_then(|rule| rule.demand.as_ref().ok());
        let Some(demand) = demand.filter(|_| status == RuleStatus::Holds || !violations.is_empty()) else { continue };
        let bound =
            workspace.project().running().filter(|agent| status == RuleStatus::Holds && demand.binds(&agent.name));
        for (agent, (tool, input)) in bound.filter_map(|agent| Some((agent, some_call(demand, choices)?))) {
            let action = verdict(workspace, &agent.name, harness, &Call::new(tool, &input));
            assert!(!demand.bound.offending().contains(&action), "`{name}` holds, and {input:?} gets {action:?}");
        }
        for holder in violations {
            let is_own = holder.via.is_none() && holder.action != Action::Unknown;
            if let Some(call) = holder.example.filter(|_| is_own) {
                assert_eq!(
                    verdict(workspace, &holder.agent, harness, &Call::new(&call.tool, &call.input)),
                    holder.action
                );
            }
            fixes.extend(holder.fix.map(|fix| (name.clone(), holder.agent, fix)));
        }
    }
    let Some((name, agent, fix)) = choices.choice(fixes) else { return };
    let fixed = Workspace::new(apply(documents, &fix.edits, &fix.title));
    let rules = check(&fixed).rules;
    let mut left = rules.iter().filter(|rule| rule.name == name).flat_map(|rule| &rule.violations);
    assert!(left.all(|holder| holder.agent != agent), "after {:?}, `{agent}` still breaks `{name}`", fix.title);
}

/// A call that the rule is about, in words so plain that they are its only subject.
fn some_call<'a>(demand: &'a Demand, choices: &mut fastrand::Rng) -> Option<(&'a str, String)> {
    let Question::Tool { tool, inputs } = &*demand.question else { return None };
    let pattern = choices.choice(inputs).map_or("git *", |input| input);
    let input = pattern.replace('*', choices.choice(["", "push", "log -f"])?).replace('?', "a");
    let is_plain = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    (&**tool == "bash" && input.starts_with("git ") && input.split(' ').all(is_plain)).then_some((tool, input))
}
