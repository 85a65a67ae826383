//! Team rules as callers see them.

use std::rc::Rc;

use remit_model::{
    Action, Fix, Harness, Project, Range, Span,
    team::{Demand, Flaw, Question, TeamRule, TeamRules},
};
use remit_policy::InvalidQuery;
use serde::Serialize;
use tsify::Tsify;

use super::{
    lapse::{Example, HolderCall, HolderExample, Violation},
    prover::{Outcome, Prover, TeamOptions},
    words::describe,
};

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TeamCheck {
    /// Every rule does.
    pub holds: bool,
    /// In written order. A fault of the file as a whole is one more, named `remit.yaml`.
    pub rules: Vec<RuleResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RuleStatus {
    Holds,
    Broken,
    /// It could not be proved or shown to be broken, and so fails.
    Unknown,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RuleResult {
    pub name: Rc<str>,
    pub status: RuleStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Rc<str>>,
    /// One for each agent that breaks it, or for which that is not known.
    pub violations: Vec<Holder>,
    /// What keeps it from being proved, or what its proof does not cover.
    pub notes: Vec<String>,
    /// With `range`, its name in `remit.yaml`, or the fault in it. In a review, only if the head has it too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Holder {
    pub agent: Rc<str>,
    /// The most lenient verdict that it gets or, against `at_least`, the strictest.
    pub action: Action,
    /// Whole sentences, which start with the agent's name.
    pub message: String,
    /// The example is this harness's. Absent if each gives the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harness: Option<Harness>,
    /// It shows only in what today's Kortix makes of an older format, so `action` is `unknown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "\"today\"")]
    pub kortix: Option<&'static str>,
    /// The subagents or agents through which it gets there. The example is a call of the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Vec<Rc<str>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<HolderExample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<HolderCall>,
    /// With `range`, the rule or the grant that decides, or else where the agent is declared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// From `check`: an edit after which this agent keeps the rule. It has been tried on a copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl Holder {
    fn of(violation: &Violation, question: &Question, project: &Project) -> Self {
        let (file, range) =
            violation.span.map(|span| project.locate(span)).map(|place| (place.file, place.range)).unzip();
        let (example, call) = match &violation.lapse.example {
            Example::Tool { call, rule: _ } if !violation.is_only_today => (Some(call.clone()), None),
            Example::Connector(call) if !violation.is_only_today => (None, Some(call.clone())),
            _ => (None, None),
        };
        Self {
            agent: violation.agent.clone(),
            action: violation.action(),
            message: describe(violation, question),
            harness: violation.harness,
            kortix: violation.is_only_today.then_some("today"),
            via: Some(violation.via.clone()).filter(|via| !via.is_empty()),
            example,
            call,
            file,
            range,
            fix: None,
        }
    }
}

/// Gives the fix for a violation of a rule.
type Mend<'a> = &'a dyn Fn(&TeamRule, &Violation) -> Option<Fix>;

impl Prover<'_> {
    pub fn check(&self, team: &TeamRules, mend: Mend) -> TeamCheck {
        let whole = team.fault.iter().map(|fault| self.unread_file(fault));
        let rules: Vec<RuleResult> = whole.chain(team.rules.iter().map(|rule| self.result(rule, mend))).collect();
        TeamCheck { holds: rules.iter().all(|rule| rule.status == RuleStatus::Holds), rules }
    }

    pub(crate) fn unread_file(&self, fault: &Flaw) -> RuleResult {
        let place = self.project.locate(fault.span);
        RuleResult {
            name: "remit.yaml".into(),
            status: RuleStatus::Unknown,
            why: None,
            violations: Vec::new(),
            notes: vec![fault.message.clone()],
            file: Some(place.file),
            range: Some(place.range),
        }
    }

    pub(crate) fn result(&self, rule: &TeamRule, mend: Mend) -> RuleResult {
        let Outcome { flaws, violations, mut notes } = self.prove(rule);
        let (demand, unreadable) = (rule.demand.as_ref().ok(), self.project.unreadable());
        let status = match violations.iter().any(|violation| violation.action() != Action::Unknown) {
            true => RuleStatus::Broken,
            false if violations.is_empty() && flaws.is_empty() && unreadable.is_none() => RuleStatus::Holds,
            false => RuleStatus::Unknown,
        };
        notes.extend(flaws.iter().map(|flaw| flaw.message.clone()).chain(unreadable.map(String::from)));
        notes.extend(demand.filter(|_| status == RuleStatus::Holds).and_then(|demand| self.other_spelling(demand)));
        let holder = |violation| {
            Some(Holder { fix: mend(rule, violation), ..Holder::of(violation, &demand?.question, self.project) })
        };
        let place = self.project.locate(flaws.first().map_or(rule.name.span, |flaw| flaw.span));
        RuleResult {
            name: rule.name.text.clone(),
            status,
            why: rule.why.clone(),
            violations: violations.iter().filter_map(holder).collect(),
            notes,
            file: Some(place.file),
            range: Some(place.range),
        }
    }
}

/// The agents that get `ask`, `allow` or `unknown` for some call of a question. An empty list is a proof, so a question
/// that cannot be answered is refused.
pub fn who(
    project: &Project,
    question: Result<Question, Flaw>,
    options: TeamOptions,
) -> Result<Vec<Holder>, InvalidQuery> {
    let refuse = |flaw: Flaw| InvalidQuery { code: "invalid-query", message: flaw.message };
    let demand = Demand::that_nobody(question.map_err(refuse)?);
    if let Some(reason) = project.unreadable() {
        return Err(InvalidQuery { code: "unreadable-manifest", message: reason.into() });
    }
    let Outcome { flaws, violations, notes: _ } = Prover::new(project, options).meet(&demand, Span::default());
    match flaws.into_iter().next() {
        Some(flaw) => Err(refuse(flaw)),
        None => Ok(violations.iter().map(|violation| Holder::of(violation, &demand.question, project)).collect()),
    }
}
