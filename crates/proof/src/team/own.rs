//! What one agent may do by itself, kept for as long as its model is.

use std::{cell::RefCell, rc::Rc};

use remit_model::{
    Action, FileState, GrantKind, Harness, Name, Project, Runs, Stop,
    team::{Bound, Holding, Question},
};
use remit_policy::{
    authority::{Authority, Ceiling, permissions::asked_about},
    tools::{
        cache,
        compile::{Obstacle, Rules, Setup},
    },
};

use super::{
    calls::Calls,
    connector,
    lapse::{Example, Lapse},
};
use crate::search::Budget;

/// The most steps of search for one rule and one agent.
pub(super) const BUDGET: usize = 2_000_000;
/// More than the most rules need, each in every role. Questions that are typed come and go.
const MOST_KEPT: usize = 2048;

/// A project under one reading, on one harness.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub project: &'a Project,
    pub harness: Harness,
    /// It is what today's Kortix makes of an older format.
    pub is_converted: bool,
    pub ceiling_of: &'a dyn Fn(&str) -> Ceiling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Own(Bound),
    AsSubagent(Bound),
    /// A command that gets round the question's patterns.
    OtherSpelling,
}

type Key = (Aim, Harness, Ceiling, Rc<Question>);

#[derive(Default)]
struct Kept(RefCell<Vec<(Key, Costed)>>);

/// An answer, and the steps that it took.
type Costed = (Option<Lapse>, usize);

/// The tool and the inputs of a question that tool rules answer.
pub(super) fn tool_calls(question: &Question) -> Option<(&str, &[Name])> {
    match question {
        Question::Tool { tool, inputs } => Some((tool, inputs)),
        Question::Holds(Holding::Skill, names) => Some(("skill", names)),
        Question::Connector { .. } | Question::Holds(..) => None,
    }
}

impl<'a> View<'a> {
    pub(super) fn authority(self, name: &'a str) -> Authority<'a> {
        Authority::new(self.project, name, (self.ceiling_of)(name))
    }

    pub(super) fn rules(self, name: &str, is_subagent: bool) -> Rc<Rules> {
        cache::rules(self.project, name, Setup { harness: self.harness, is_subagent, ..Setup::default() })
    }

    /// Nothing is a proof that the agent keeps within the bound. A kept answer costs what it first did, so that a limit
    /// on all of them does not depend on what was asked before.
    pub(super) fn lapse(self, name: &str, question: &Rc<Question>, aim: Aim) -> Costed {
        let find = || {
            let mut budget = Budget(BUDGET);
            (self.find(name, question, aim, &mut budget), BUDGET - budget.0)
        };
        let Some(agent) = self.project.agent(name) else { return find() };
        // This one can lie in another agent's file.
        if let Some(path) = tool_calls(question).and_then(|_| self.project.compile_fault(name)) {
            let reason = format!("`{path}` has an error. {}", self.project.conventions().compile_failure);
            return (Some(Lapse::unknown(&reason, None)), 0);
        }
        let harness = if tool_calls(question).is_some() { self.harness } else { Harness::Pi };
        let (key, kept) = ((aim, harness, (self.ceiling_of)(name), question.clone()), agent.memo.slot::<Kept>());
        let mut kept = kept.0.borrow_mut();
        if let Some((_, answer)) = kept.iter().find(|(other, _)| *other == key) {
            return answer.clone();
        }
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.push_mut((key, find())).1.clone()
    }

    fn find(self, name: &str, question: &Question, aim: Aim, budget: &mut Budget) -> Option<Lapse> {
        let bound = match aim {
            Aim::Own(bound) | Aim::AsSubagent(bound) => bound,
            Aim::OtherSpelling => Bound::AtMost(Action::Ask),
        };
        let runs = self.project.agent(name).filter(|_| matches!(aim, Aim::Own(_))).map(|agent| agent.runs);
        if let Some(Runs::No(stop, span)) = runs {
            let reason = format!("It does not run, because {}.", stop.reason());
            return match stop == Stop::Disabled || self.is_converted {
                true => (!bound.is_upper()).then_some(Lapse { action: Action::Deny, ..Lapse::unknown(&reason, span) }),
                false => Some(Lapse::unknown(&reason, span)),
            };
        }
        let authority = Authority::new(self.project, name, (self.ceiling_of)(name));
        match (question, tool_calls(question)) {
            (_, Some(_)) if authority.acts_as_starter() => Some(Lapse::unknown(
                "Its sessions act as the person who starts them, with tool rules that the manifest does not show. To leave it unchecked, name it under the rule's `except`.",
                None,
            )),
            (_, Some((tool, inputs))) => {
                let rules = self.rules(name, matches!(aim, Aim::AsSubagent(_)));
                let calls = Calls { rules: &rules, parent: None, tool, inputs, bound };
                match self.obstacle(&calls) {
                    Some(lapse) => lapse,
                    None if aim == Aim::OtherSpelling => calls.other_spelling(budget),
                    None => calls.lapse(budget),
                }
            }
            (Question::Connector { slug, tool }, None) => {
                connector::lapse(&authority, slug, tool.as_deref().unwrap_or("*"), bound, budget)
            }
            (Question::Holds(holding, names), None) => {
                let lapses: Vec<Lapse> =
                    names.iter().filter_map(|name| held(&authority, *holding, name, bound)).collect();
                lapses.iter().find(|lapse| lapse.is_shown()).or(lapses.first()).cloned()
            }
            (Question::Tool { .. }, None) => None,
        }
    }

    /// The answer, if the agent's tool rules do not give it.
    fn obstacle(self, Calls { rules, tool, bound, .. }: &Calls) -> Option<Option<Lapse>> {
        let state = self.project.agent(&rules.agent).map(|agent| &agent.file.state);
        let span = if let Some(FileState::Dropped(span)) = state { Some(*span) } else { None };
        let reason = match &rules.obstacle {
            Some(Obstacle::Program) if *tool == "bash" => "It runs a program, whose commands no tool rule binds.",
            Some(Obstacle::Program) => {
                let none =
                    Lapse { action: Action::Deny, ..Lapse::unknown("It runs a program, and calls no tools.", None) };
                return Some((!bound.is_upper()).then_some(none));
            }
            Some(obstacle) => obstacle.reason(),
            None if state == Some(&FileState::Read { has_bom: true }) => {
                "Its file starts with a byte order mark (BOM), behind which Kortix may see no rules. Remove the mark."
            }
            None => return None,
        };
        Some(Some(Lapse::unknown(reason, span)))
    }
}

/// Holding counts as `allow`, and not holding as `deny`.
fn held(agent: &Authority, holding: Holding, name: &Name, bound: Bound) -> Option<Lapse> {
    let lapse = |is_held: bool, span| {
        let action = if is_held { Action::Allow } else { Action::Deny };
        (is_held == bound.is_upper()).then(|| Lapse { action, example: Example::Name(name.text.clone()), span })
    };
    let by_grant = |kind, is_held| {
        lapse(is_held, agent.grant(kind).entry(kind, name).map(|entry| entry.span).or(agent.grant_span(kind)))
    };
    match holding {
        Holding::Secret => by_grant(GrantKind::Secrets, agent.covers(GrantKind::Secrets, name)),
        Holding::App if bound.is_upper() => by_grant(GrantKind::Apps, agent.covers(GrantKind::Apps, name)),
        Holding::App => by_grant(GrantKind::Apps, agent.opens_app(name, None).allowed),
        Holding::Permission => asked_about(name).unwrap_or_default().into_iter().find_map(|permission| {
            let (verdict, span) = (agent.check(permission.name()), agent.entry_for(permission.name()));
            // A likely yes is worth showing, and a likely no proves nothing.
            match verdict.sure.certain || (verdict.allowed && agent.ceiling != Ceiling::Unknown) {
                true => lapse(verdict.allowed, span),
                false => Some(Lapse::unknown(&verdict.sure.notes.join(" "), span)),
            }
        }),
        // `tool_calls`
        Holding::Skill => None,
    }
}

#[cfg(test)]
mod tests {
    use remit_model::{team::TeamRules, testing::workspace};

    use super::Kept;
    use crate::team::{Prover, TeamOptions};

    #[test]
    fn an_edit_to_one_agent_file_leaves_the_proofs_of_the_others() {
        let file = "---\npermission: deny\n---\n";
        let mut workspace = workspace(&format!(
            "kortix_version: 2\ndefault_agent: a\nagents: {{ a: {{}}, b: {{}} }}\n=== agents/a.md\n{file}=== agents/b.md\n{file}\
             === remit.yaml\nrules: {{ r: {{ tool: bash, input: 'rm *' }} }}\n"
        ));
        let kept = |workspace: &remit_model::Workspace| {
            let readings = [Some(workspace.project()), workspace.project().today()];
            let agents = readings.into_iter().flatten().flat_map(|project| project.agents());
            agents.map(|agent| agent.memo.slot::<Kept>().0.borrow().len()).collect::<Vec<_>>()
        };
        let check = |workspace: &remit_model::Workspace| {
            let (rules, prover) =
                (TeamRules::of(workspace.documents()), Prover::new(workspace.project(), TeamOptions::default()));
            prover.prove(&rules.rules[0]);
        };
        check(&workspace);
        let before = kept(&workspace);
        assert!(before.iter().all(|count| *count > 0));
        workspace.documents_mut().set("agents/a.md", Some([file, "Be brief."].concat()));
        assert_eq!(kept(&workspace), [0, before[1], 0, before[3]]);
        check(&workspace);
        assert_eq!(kept(&workspace), before);
    }
}
