//! Connector calls: whether one runs, waits for a person, or is refused.

pub mod pattern;
mod regex_cost;
pub mod route;

use remit_model::{Argument, ConnectorRule, GrantKind, Location, Span, canonical_connector};
pub use route::{ConnectorOrigin, Risk};
use serde::Serialize;
use tsify::Tsify;

use self::{
    pattern::Matcher,
    route::{NOT_ASSIGNED, POLICY_BLOCK, Route, Stop},
};
use super::{Authority, Standing, verdict::Refusal};
use crate::{Action, InvalidQuery, Sure, today::Answer};

#[derive(Clone, Copy, Debug)]
pub struct ConnectorCall<'a> {
    /// The connector's slug.
    pub connector: &'a str,
    /// The tool's path within the connector, such as `charges.create`.
    pub tool: &'a str,
    pub risk: Risk,
    pub args: Option<&'a Argument>,
    /// `slack`, `teams` or `email`, if the session was started from that channel.
    pub channel: Option<&'a str>,
}

impl<'a> ConnectorCall<'a> {
    /// From JSON with these same keys, of which `args` and `channel` are optional.
    pub fn read(call: &'a Argument) -> Result<Self, InvalidQuery> {
        let text = |key| call.get(key)?.as_str().filter(|text| !text.is_empty());
        let read = || {
            let risk = match text("risk")? {
                "read" => Risk::Read,
                "write" => Risk::Write,
                "destructive" => Risk::Destructive,
                _ => return None,
            };
            let (args, channel) = (call.get("args"), text("channel"));
            args.is_none_or(|args| matches!(args, Argument::Map(_))).then_some(Self {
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
pub struct Outcome<'a> {
    pub action: Action,
    pub origin: ConnectorOrigin,
    pub rule: Option<&'a ConnectorRule>,
    pub span: Option<Span>,
    /// An earlier rule could not be evaluated, though it would give the same action.
    passed_over: bool,
}

impl<'a> Route<'a> {
    pub fn decide(&self, matcher: &mut Matcher, tool: &str, risk: Risk, args: Option<&Argument>) -> Outcome<'a> {
        let full_path = [self.slug, ".", tool].concat();
        let (action, origin, span) = self.fallback(risk);
        let mut outcome = Outcome { action, origin, rule: None, span, passed_over: false };
        let mut undecided: Option<Outcome> = None;
        let mut is_split = false;
        for step in &self.steps {
            let text = if step.origin == ConnectorOrigin::ProjectRule { &full_path } else { tool };
            let (rule, span) = (Some(step.rule), Some(step.rule.span));
            let found = Outcome { action: step.rule.action, origin: step.origin, rule, span, passed_over: false };
            match (matcher.applies(step.rule, text, args), &undecided) {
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
        let slug = canonical_connector(call.connector);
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
            sure.note("My Kortix has only the connectors of whoever starts it.");
        }
        Route::of(self.project, self.agent, call.connector)
    }

    fn follow(&self, route: &Route, call: &ConnectorCall, decision: &mut ConnectorDecision) -> Option<Span> {
        let outcome = route.decide(&mut Matcher::new(self.project.platform()), call.tool, call.risk, call.args);
        let pattern = outcome.rule.map(|rule| &*rule.text);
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
        qualify_route(route, &mut decision.sure);
        outcome.span
    }
}

fn qualify_route(route: &Route, sure: &mut Sure) {
    if route.policies.rules.malformed.is_some() {
        sure.note("Kortix skips a malformed rule of the top-level `policies`.");
    }
    let supplied = Some("Kortix supplies this connector, so the manifest cannot show whether it exists.");
    if let Some(reason) = route.connector.map_or(supplied, |connector| connector.doubt) {
        sure.doubt(reason);
    }
}

impl Answer for ConnectorDecision {
    fn sure(&mut self) -> &mut Sure {
        &mut self.sure
    }

    fn gist(&self) -> Vec<String> {
        vec![format!("this is `{}`", self.action.word())]
    }
}

impl ConnectorDecision {
    fn refuse(&mut self, refusal: Refusal) {
        (self.action, self.code, self.remedy) = (Action::Deny, Some(refusal.code), Some(refusal.remedy));
    }
}
