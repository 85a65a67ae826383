//! Connector calls: whether one runs, waits for a person, or is refused.

pub(crate) mod pattern;
mod regex_cost;
pub(crate) mod route;

use remit_manifest::{Format, GrantKind, Location, connector_rule::Rule};
use remit_syntax::{Node, Span};
use serde::Serialize;
use tsify::Tsify;

use self::{
    pattern::Matcher,
    route::{Connectors, NOT_ASSIGNED, POLICY_BLOCK, Route, Stop},
};
use super::{
    Authority, Standing,
    governance::{Governance, schema_errors},
    verdict::Refusal,
};
use crate::{Action, InvalidQuery, Sure};

/// What a tool can do, as its connector's catalog rates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Read,
    Write,
    Destructive,
}

#[derive(Clone, Copy, Debug)]
pub struct ConnectorCall<'a> {
    /// The connector's slug.
    pub connector: &'a str,
    /// The tool's path within the connector, such as `charges.create`.
    pub tool: &'a str,
    pub risk: Risk,
    pub args: Option<&'a Node>,
    /// `slack`, `teams` or `email`, if the session was started from that channel.
    pub channel: Option<&'a str>,
}

impl<'a> ConnectorCall<'a> {
    /// From JSON with these same keys, of which `args` and `channel` are optional.
    pub fn read(call: &'a Node) -> Result<Self, InvalidQuery> {
        let text = |key| call.get(key)?.as_str().filter(|text| !text.is_empty());
        let read = || {
            let risk = match text("risk")? {
                "read" => Risk::Read,
                "write" => Risk::Write,
                "destructive" => Risk::Destructive,
                _ => return None,
            };
            let (args, channel) = (call.get_set("args"), text("channel"));
            args.is_none_or(Node::is_map).then_some(Self {
                connector: text("connector")?,
                tool: text("tool")?,
                risk,
                args,
                channel,
            })
        };
        read().ok_or_else(|| InvalidQuery {
            code: "invalid-argument",
            message:
                "A call needs a `connector`, a `tool` and a `risk` of `read`, `write` or `destructive`. Its `args` \
                      are an object."
                    .into(),
        })
    }
}

/// What decided a connector call. Each of these is consulted before those below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ConnectorOrigin {
    /// The agent's `connectors` or `policy_sets`.
    Grant,
    /// The connector's entry, or the lack of one.
    Connector,
    /// A rule of the top-level `policies`.
    ProjectRule,
    /// A rule of the agent's policy set.
    SetRule,
    /// A rule of the connector's own `policies`.
    ConnectorRule,
    Sensitive,
    DefaultMode,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ConnectorDecision {
    pub action: Action,
    #[serde(flatten)]
    pub sure: Sure,
    pub origin: ConnectorOrigin,
    pub message: String,
    /// The `match` of the rule that decided, or that could not be evaluated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The text that decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
    /// The `reason` that Kortix gives with a refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<&'static str>,
    /// Who can lift a refusal or answer an ask, and how.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<&'static str>,
}

/// Where the search through a route's rules ended.
pub(crate) struct Outcome<'a> {
    pub(crate) action: Action,
    pub(crate) origin: ConnectorOrigin,
    pub(crate) rule: Option<&'a Node>,
    pub(crate) span: Option<Span>,
    /// An earlier rule could not be evaluated, though it would give the same action.
    passed_over: bool,
}

impl<'a> Route<'a> {
    pub(crate) fn decide(&self, matcher: &mut Matcher, tool: &str, risk: Risk, args: Option<&Node>) -> Outcome<'a> {
        let full_path = [self.slug, ".", tool].concat();
        let (action, origin, span) = self.fallback(risk);
        let mut outcome = Outcome { action, origin, rule: None, span, passed_over: false };
        let mut undecided: Option<Outcome> = None;
        let mut is_split = false;
        for step in &self.steps {
            let text = if step.origin == ConnectorOrigin::ProjectRule { &full_path } else { tool };
            let (rule, span) = (Some(step.node), Some(step.node.span));
            let found = Outcome { action: step.action(), origin: step.origin, rule, span, passed_over: false };
            match (matcher.applies(&step.rule, text, args), &undecided) {
                (Some(false), _) => {}
                (Some(true), _) => {
                    outcome = found;
                    break;
                }
                (None, Some(first)) => is_split |= first.action != found.action,
                (None, None) => undecided = Some(found),
            }
        }
        match undecided {
            Some(first) if is_split || first.action != outcome.action => Outcome { action: Action::Unknown, ..first },
            first => Outcome { passed_over: first.is_some(), ..outcome },
        }
    }
}

const TOO_SLOW: &str = "A pattern could take too long to match against this call, so it was not run.";

impl Authority<'_> {
    /// What Kortix does with a connector call, if the tool exists and an account is connected. A caller that is not an
    /// agent is judged as [`Authority::unnamed`] is.
    pub fn explain_connector(&self, call: &ConnectorCall) -> ConnectorDecision {
        let mut decision = ConnectorDecision {
            action: Action::Unknown,
            sure: self.sure.clone(),
            origin: ConnectorOrigin::Grant,
            message: self.unknown().message,
            rule: None,
            source: None,
            code: None,
            remedy: None,
        };
        if self.standing == Standing::Unknown {
            return decision;
        }
        let span = match self.route_for(call, &mut decision.sure) {
            Ok(route) => self.follow(&route, call, &mut decision),
            Err(Stop { refusal, origin, message, span }) => {
                match refusal {
                    // An agent that is gone may have been renamed, and then this is not its answer.
                    Some(refusal) if self.standing != Standing::Undeclared => decision.refuse(refusal),
                    _ => decision.sure.doubt(&message),
                }
                (decision.origin, decision.message) = (origin, message);
                span
            }
        };
        decision.source = span.map(|span| self.project.locate(span));
        decision
    }

    fn route_for<'r>(&'r self, call: &ConnectorCall<'r>, sure: &mut Sure) -> Result<Route<'r>, Stop> {
        let slug = remit_manifest::builtin::canonical_connector(call.connector);
        let is_own_channel =
            matches!(call.channel, Some("slack" | "teams" | "email")) && slug.strip_prefix("kortix_") == call.channel;
        if !is_own_channel && !self.covers(GrantKind::Connectors, slug) {
            return Err(Stop {
                refusal: Some(NOT_ASSIGNED),
                origin: ConnectorOrigin::Grant,
                message: format!("`{}` is not granted the connector `{}`.", self.name, call.connector),
                span: self.grant_span(GrantKind::Connectors),
            });
        }
        if self.standing == Standing::BuiltIn {
            sure.note("My Kortix has only the connectors that the person who starts it can use.");
        }
        Connectors::of(&Governance::of(self.project)).route(self.agent, call.connector)
    }

    fn follow(&self, route: &Route, call: &ConnectorCall, decision: &mut ConnectorDecision) -> Option<Span> {
        let outcome = route.decide(&mut Matcher::new(self.project.platform()), call.tool, call.risk, call.args);
        let pattern = outcome.rule.and_then(|rule| rule.get("match")?.trimmed());
        let decider = match (outcome.origin, pattern.unwrap_or_default()) {
            (ConnectorOrigin::ProjectRule, pattern) => format!("The project's rule `{pattern}`"),
            (ConnectorOrigin::SetRule, pattern) => format!("The rule `{pattern}` of the agent's policy set"),
            (ConnectorOrigin::ConnectorRule, pattern) => format!("The connector's rule `{pattern}`"),
            (ConnectorOrigin::Sensitive, _) => "No rule applies, and `sensitive: true`".into(),
            _ => "No rule applies, and the default mode".into(),
        };
        let effect = match outcome.action {
            Action::Allow => "lets the call run",
            Action::Ask => {
                decision.remedy =
                    Some("A project manager, or the person who started the session, can approve it once.");
                "holds the call for approval"
            }
            Action::Deny => {
                decision.refuse(POLICY_BLOCK);
                "blocks the call"
            }
            Action::Unknown => {
                decision.sure.doubt(TOO_SLOW);
                "may or may not apply"
            }
        };
        (decision.action, decision.origin) = (outcome.action, outcome.origin);
        (decision.message, decision.rule) = (format!("{decider} {effect}."), pattern.map(String::from));
        if outcome.passed_over {
            decision.sure.note("An earlier rule could not be evaluated, and would give the same answer.");
        }
        self.qualify_route(route, &mut decision.sure);
        outcome.span
    }

    fn qualify_route(&self, route: &Route, sure: &mut Sure) {
        if route.skips_a_rule {
            sure.note("Kortix skips a malformed rule of the top-level `policies`.");
        }
        let Some((at, entry)) = route.entry else {
            return sure.doubt("Kortix supplies this connector, so the manifest cannot show whether it exists.");
        };
        let path = format!("connectors[{at}]");
        let is_malformed = |rule| Rule::read(rule, self.project.platform()).is_err();
        let is_loose = |key| entry.get_set(key).is_some_and(|switch| switch.as_bool().is_none());
        if entry.entries_of("policy_sets").iter().any(|set| set.value.items_of("policies").iter().any(is_malformed))
            || (self.format != Format::Current && schema_errors(self.project).any(|error| error.is_within(&path)))
        {
            sure.doubt("The connector's entry has a fault, and may not load.");
        } else if is_loose("enabled") || is_loose("sensitive") {
            sure.doubt("This takes `enabled` and `sensitive` to count only as `true` or `false`, without quotes.");
        }
    }
}

impl ConnectorDecision {
    fn refuse(&mut self, refusal: Refusal) {
        (self.action, self.code, self.remedy) = (Action::Deny, Some(refusal.code), Some(refusal.remedy));
    }
}
