//! Between an older format and the current one, Kortix's own tools differ, and rules for any name give way to grants of
//! the names that exist. A verdict on something that its side does not have is no access.

use remit_model::{Codemode, Harness, Names, Project};
use remit_policy::{
    Action,
    tools::{
        Call,
        compile::{BUILT_IN_SUBAGENTS, Rules, Setup},
        evaluate::verdict,
        inventory::is_offered,
        profile::MEMORY_VIEW,
    },
};

use super::{
    comparison::{Comparison, Role},
    difference::Difference,
};
use crate::search::Spent;

/// Whether a project has what a call uses. `agent` is compared under its old name, and the loss of Kortix's `memory`
/// is a change of its own.
fn has(project: &Project, rules: &Rules, tool: &str, input: &str) -> bool {
    let conventions = project.conventions();
    match tool {
        _ if project.declarations().tools.named(tool).is_some_and(|own| own.module.is_some()) => true,
        "agent" | "memory" | MEMORY_VIEW => false,
        "workflow" | "image_gen" => conventions.has_newer_pi,
        "skill" => {
            conventions.is_managed_skill(input)
                || project.declarations().skills.named(input).is_some_and(|skill| skill.loads)
        }
        "task" if input.is_empty() => true,
        "task" => project.agent(input).map_or(!conventions.registers && BUILT_IN_SUBAGENTS.contains(&input), |agent| {
            is_offered(project, agent, rules.setup.harness)
        }),
        _ => !conventions.kortix_tools().contains(&tool) || project.declarations().tools.has(tool),
    }
}

fn has_rule(rules: &Rules, action: Action) -> bool {
    rules.list.keys.iter().flat_map(|key| &key.rules).any(|rule| rule.action == action)
}

impl Role<'_> {
    pub(super) fn spans_generations(self) -> bool {
        self.rules[0].conventions.has_newer_pi != self.rules[1].conventions.has_newer_pi
    }
}

impl<'a> Comparison<'a> {
    /// Whether a moved verdict is on something that the more lenient side lacks.
    pub(super) fn is_moot(&self, role: Role, tool: &str, input: &str, is_wider: bool) -> bool {
        let ([base, head], [before, after]) = (self.projects, role.rules);
        role.spans_generations()
            && !if is_wider { has(head, after, tool, input) } else { has(base, before, tool, input) }
    }

    /// Every input of `skill` or `task` that names something on either side. The empty one is an inline subagent.
    pub(super) fn existing_names(&self, role: Role, tool: &str) -> Option<Vec<&'a str>> {
        let mut names: Vec<&str> = match tool {
            _ if !role.spans_generations() => return None,
            "skill" => {
                let [base, head] = self.projects.map(Project::conventions);
                let own = self.projects.iter().flat_map(|project| project.declarations().skills.iter());
                let managed = base.managed_skills().filter(|name| head.is_managed_skill(name));
                own.map(|skill| &*skill.name).chain(managed.map(|name| name as &str)).collect()
            }
            "task" => {
                let sides = self.projects.into_iter().zip(self.harness);
                let declared = sides.flat_map(|(project, harness)| {
                    project.agents().filter(move |agent| is_offered(project, agent, harness))
                });
                declared.map(|agent| &*agent.name).chain(BUILT_IN_SUBAGENTS).chain([""]).collect()
            }
            _ => return None,
        };
        let mut seen = Names::new();
        names.retain(|name| seen.insert(name));
        Some(names)
    }

    /// What the newer pi changes for an agent that runs as a subagent.
    pub(super) fn compare_as_subagent_across(&mut self, own: Role) -> Result<Vec<Difference>, Spent> {
        let ([base, head], [before, after], mut found) = (self.projects, own.rules, Vec::new());
        if !own.spans_generations() || !before.is_pi() {
            return Ok(found);
        }
        let is_newer = after.conventions.has_newer_pi;
        let (older, newer, older_project) = if is_newer { (before, after, base) } else { (after, before, head) };
        let may_start =
            |rules: &Rules, name: &str| verdict(rules, None, &Call::new("task", name), None) != Action::Deny;
        if !older_project.agent(&older.agent).is_some_and(|agent| is_offered(older_project, agent, Harness::Pi)) {
            return Ok(found);
        }
        self.budget.spend(2 * head.agents().len())?;
        let (mut is_started, mut was_lifted) = (false, false);
        for parent in head.running().filter(|parent| *parent.name != *after.agent) {
            let [old, new] = self.rules([&parent.name; 2], &Setup::default());
            if may_start(&old, &before.agent) && may_start(&new, &after.agent) {
                is_started = true;
                was_lifted |=
                    has_rule(if is_newer { &old } else { &new }, Action::Ask) && has_rule(older, Action::Allow);
            }
        }
        let delegates = may_start(newer, "") || head.agents().any(|other| may_start(newer, &other.name));
        let has_scripts = if is_newer { head } else { base }
            .agent(&newer.agent)
            .is_some_and(|agent| agent.codemode.value != Codemode::Off);
        let scripts = has_scripts && verdict(newer, None, &Call::new("codemode", ""), None) != Action::Deny;
        let tools = [("agent", delegates), ("codemode", scripts)].into_iter().filter(|(_, has)| is_started && *has);
        found.extend(tools.map(|(tool, _)| Difference::AsSubagent(tool, is_newer)));
        found.extend(was_lifted.then_some(Difference::LiftsCallersAsk(!is_newer)));
        Ok(found)
    }
}
