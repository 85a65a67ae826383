//! The rules that one agent's calls to one connector pass through, in the order in which Kortix tries them.

use remit_model::{
    Agent, Connector, ConnectorRule, Name, PLATFORM_CONNECTORS, Policies, Project, RuleList, Span, canonical_connector,
};
use serde::Serialize;
use tsify::Tsify;

use crate::{
    Action,
    authority::verdict::{Refusal, refusal},
};

const API: &str = "kortix";

pub const NOT_ASSIGNED: Refusal = refusal(
    "connector_not_assigned",
    403,
    "Someone with `project.agent.write` can add it to the agent's `connectors` on the default branch.",
);
pub const NOT_FOUND: Refusal =
    refusal("connector_not_found", 404, "Someone with `project.connector.write` can declare it under `connectors`.");
pub const DISABLED: Refusal =
    refusal("connector_disabled", 403, "Someone with `project.connector.write` can enable the connector.");
pub const SET_MISSING: Refusal = refusal(
    "policy_set_missing",
    403,
    "Someone with `project.connector.write` can define the set, or drop it from the agent's `policy_sets`.",
);
pub const POLICY_BLOCK: Refusal =
    refusal("policy_block", 403, "Someone with `project.connector.write` can change the rule, or put one ahead of it.");

/// What a tool can do, as its connector's catalog rates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Read,
    Write,
    Destructive,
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

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub origin: ConnectorOrigin,
    pub rule: &'a ConnectorRule,
}

pub struct Route<'a> {
    pub slug: &'a str,
    /// One that Kortix supplies may have no entry.
    pub connector: Option<&'a Connector>,
    pub steps: Vec<Step<'a>>,
    pub policies: &'a Policies,
}

/// Why no rule is consulted.
pub struct Stop {
    /// Nothing if what Kortix does is not known.
    pub refusal: Option<Refusal>,
    pub origin: ConnectorOrigin,
    pub message: String,
    pub span: Option<Span>,
}

/// The name of the set that an agent uses on a connector. It is empty if what the agent says is malformed.
pub fn chosen_set(agent: Option<&Agent>, slug: &str) -> Option<Name> {
    let sets = &agent?.policy_sets;
    let alias = slug.strip_prefix("kortix_").filter(|alias| canonical_connector(alias) == slug);
    match sets.is_malformed {
        true => sets.span.map(|span| Name::new("", span)),
        false => sets.choices.named(slug).or_else(|| sets.choices.named(alias?)).map(|choice| choice.set.clone()),
    }
}

/// The entry of a connector that loads.
pub fn loaded<'a>(project: &'a Project, slug: &str) -> Option<&'a Connector> {
    project.declarations().connectors.named(slug).filter(|connector| connector.loads)
}

fn steps(list: &RuleList, origin: ConnectorOrigin) -> impl Iterator<Item = Step<'_>> {
    list.rules.iter().map(move |rule| Step { origin, rule })
}

impl<'a> Route<'a> {
    /// The route of a caller whose grant covers the connector.
    pub fn of(project: &'a Project, agent: Option<&Agent>, slug: &'a str) -> Result<Self, Stop> {
        use ConnectorOrigin::{Connector, ConnectorRule, Grant, ProjectRule, SetRule};
        let stop = |refusal, origin, span, message| Err(Stop { refusal, origin, message, span });
        let slug = if loaded(project, slug).is_some() { slug } else { canonical_connector(slug) };
        let (connector, declared) = (loaded(project, slug), project.declarations());
        if connector.is_none() && !PLATFORM_CONNECTORS.contains(&slug) {
            let dropped = declared.connectors.named(slug).map(|connector| connector.slug.span);
            let why = if dropped.is_some() { "has an error, so Kortix drops it" } else { "is not declared" };
            return stop(Some(NOT_FOUND), Connector, dropped, format!("The connector `{slug}` {why}."));
        }
        if let Some(switch) = connector.map(|connector| connector.is_enabled).filter(|switch| !switch.value) {
            return stop(Some(DISABLED), Connector, switch.span, format!("The connector `{slug}` is disabled."));
        }
        let mut lists = Vec::new();
        if let Some(name) = chosen_set(agent, slug) {
            let Some(set) =
                connector.and_then(|connector| connector.sets.named(&name)).filter(|_| !matches!(&*name, "" | "base"))
            else {
                let message = format!("The agent's `policy_sets` names no set that `{slug}` has.");
                return stop(Some(SET_MISSING), Grant, Some(name.span), message);
            };
            lists.push((&set.rules, SetRule));
        }
        lists.extend(connector.map(|connector| (&connector.rules, ConnectorRule)));
        if let Some(span) = lists.iter().find_map(|(list, _)| list.malformed) {
            let message = format!("A rule of `{slug}` is malformed, and what Kortix then does is unconfirmed.");
            return stop(None, Connector, Some(span), message);
        }
        lists.insert(0, (&declared.policies.rules, ProjectRule));
        let steps = lists.into_iter().flat_map(|(list, origin)| steps(list, origin)).collect();
        Ok(Self { slug, connector, steps, policies: &declared.policies })
    }

    /// The route of calls to Kortix's own API.
    pub fn of_api(project: &'a Project) -> Self {
        let policies = &project.declarations().policies;
        let steps = steps(&policies.rules, ConnectorOrigin::ProjectRule).filter(|step| step.rule.binds_api).collect();
        Self { slug: API, connector: None, steps, policies }
    }

    /// What happens where no rule applies.
    pub fn fallback(&self, risk: Risk) -> (Action, ConnectorOrigin, Option<Span>) {
        if let Some(switch) = self.connector.map(|connector| connector.is_sensitive).filter(|switch| switch.value) {
            return (Action::Ask, ConnectorOrigin::Sensitive, switch.span);
        }
        let mode = self.policies.asks_before_writes;
        let asks = risk != Risk::Read && mode.value && (self.slug != API || self.connector.is_some());
        (if asks { Action::Ask } else { Action::Allow }, ConnectorOrigin::DefaultMode, mode.span)
    }
}
