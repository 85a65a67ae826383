//! The rules that one agent's calls to one connector pass through, in the order in which Kortix tries them.

use remit_manifest::{
    Agent, Format, Platform, builtin,
    connector_rule::{Rule, RuleAction},
};
use remit_syntax::{Entry, Map, Node, Span, Value};

use super::{ConnectorOrigin, Risk};
use crate::{
    Action,
    authority::{
        governance::{Governance, slug_of},
        verdict::{Refusal, refusal},
    },
};

pub(crate) const NOT_ASSIGNED: Refusal = refusal(
    "connector_not_assigned",
    403,
    "Someone with `project.agent.write` can add it to the agent's `connectors` on the default branch.",
);
pub(crate) const NOT_FOUND: Refusal =
    refusal("connector_not_found", 404, "Someone with `project.connector.write` can declare it under `connectors`.");
pub(crate) const DISABLED: Refusal =
    refusal("connector_disabled", 403, "Someone with `project.connector.write` can enable the connector.");
pub(crate) const SET_MISSING: Refusal = refusal(
    "policy_set_missing",
    403,
    "Someone with `project.connector.write` can define the set, or drop it from the agent's `policy_sets`.",
);
pub(crate) const POLICY_BLOCK: Refusal =
    refusal("policy_block", 403, "Someone with `project.connector.write` can change the rule, or put one ahead of it.");

pub(crate) struct Step<'a> {
    pub(crate) origin: ConnectorOrigin,
    pub(crate) node: &'a Node,
    pub(crate) rule: Rule<'a>,
}

impl Step<'_> {
    pub(crate) fn action(&self) -> Action {
        match self.rule.action {
            RuleAction::AlwaysRun => Action::Allow,
            RuleAction::RequireApproval => Action::Ask,
            RuleAction::Block => Action::Deny,
        }
    }
}

pub(crate) struct Route<'a> {
    pub(crate) slug: &'a str,
    /// The connector's position and entry. One that Kortix supplies may have none.
    pub(crate) entry: Option<(usize, &'a Node)>,
    pub(crate) steps: Vec<Step<'a>>,
    pub(crate) default_mode: Option<&'a Node>,
    pub(crate) skips_a_rule: bool,
}

impl Route<'_> {
    /// What happens where no rule applies.
    pub(crate) fn fallback(&self, risk: Risk) -> (Action, ConnectorOrigin, Option<Span>) {
        let sensitive = self.entry.and_then(|(_, entry)| entry.get("sensitive"));
        if let Some(switch) = sensitive.filter(|switch| switch.as_bool() == Some(true)) {
            return (Action::Ask, ConnectorOrigin::Sensitive, Some(switch.span));
        }
        let asks = risk != Risk::Read && self.default_mode.is_some_and(|mode| mode.folds_to(&["risk"]));
        let span = self.default_mode.map(|mode| mode.span);
        (if asks { Action::Ask } else { Action::Allow }, ConnectorOrigin::DefaultMode, span)
    }
}

/// Why no rule is consulted.
pub(crate) struct Stop {
    /// Nothing if what Kortix does is not known.
    pub(crate) refusal: Option<Refusal>,
    pub(crate) origin: ConnectorOrigin,
    pub(crate) message: String,
    pub(crate) span: Option<Span>,
}

/// The connectors that load, by slug.
pub(crate) struct Connectors<'a> {
    root: &'a Node,
    platform: &'a dyn Platform,
    positions: Map,
}

/// Adds the rules of a list that can be read, and gives the place of the first that cannot.
pub(crate) fn read_rules<'a>(
    holder: &'a Node,
    origin: ConnectorOrigin,
    platform: &dyn Platform,
    steps: &mut Vec<Step<'a>>,
) -> Option<Span> {
    let list = holder.get_set("policies")?;
    let mut fault = (!list.is_list()).then_some(list.span);
    for node in list.items() {
        match Rule::read(node, platform) {
            Ok(rule) => steps.push(Step { origin, node, rule }),
            Err(malformed) => fault = fault.or(Some(malformed.span)),
        }
    }
    fault
}

/// An agent's `policy_sets`, in the formats that have them.
pub(crate) fn policy_sets(agent: Option<&Agent>) -> Option<&Node> {
    agent.filter(|agent| agent.format != Format::V1)?.block.get_set("policy_sets")
}

/// The name of the set that an agent uses on a connector. A `policy_sets` that is not a map stands for itself.
pub(crate) fn chosen_set<'a>(agent: Option<&'a Agent>, slug: &str) -> Option<&'a Node> {
    let sets = policy_sets(agent)?;
    let alias = slug.strip_prefix("kortix_").filter(|alias| builtin::canonical_connector(alias) == slug);
    if sets.is_map() { sets.get(slug).or_else(|| sets.get(alias?)) } else { Some(sets) }
}

impl<'a> Connectors<'a> {
    pub(crate) fn of(governance: &Governance<'a>) -> Self {
        let mut positions = Map::default();
        for (at, entry) in governance.listed("connectors").into_iter().rev() {
            positions.insert(Entry::made(slug_of(entry), Node::made(Value::Number(at as f64))));
        }
        Self { root: governance.root, platform: governance.project.platform(), positions }
    }

    /// Of two entries with one slug, the first.
    pub(crate) fn entry(&self, slug: &str) -> Option<(usize, &'a Node)> {
        let at = self.positions.entry(slug)?.value.as_number()? as usize;
        Some((at, self.root.items_of("connectors").get(at)?))
    }

    /// The route of a caller whose grant covers the connector.
    pub(crate) fn route(&self, agent: Option<&'a Agent>, slug: &'a str) -> Result<Route<'a>, Stop> {
        use ConnectorOrigin::{Connector, ConnectorRule, Grant, ProjectRule, SetRule};
        let stop = |refusal, origin, span, message| Err(Stop { refusal, origin, message, span });
        let slug = if self.entry(slug).is_some() { slug } else { builtin::canonical_connector(slug) };
        let entry = self.entry(slug);
        let field = |key| entry?.1.get(key);
        if entry.is_none() && !builtin::PLATFORM_CONNECTORS.contains(&slug) {
            let dropped = self.root.items_of("connectors").iter().find(|entry| slug_of(entry) == slug);
            let why = if dropped.is_some() { "has an error, so Kortix drops it" } else { "is not declared" };
            let message = format!("The connector `{slug}` {why}.");
            return stop(Some(NOT_FOUND), Connector, dropped.map(|entry| entry.span), message);
        }
        if let Some(switch) = field("enabled").filter(|switch| switch.as_bool() == Some(false)) {
            return stop(Some(DISABLED), Connector, Some(switch.span), format!("The connector `{slug}` is disabled."));
        }
        let mut steps = Vec::new();
        let skips_a_rule = read_rules(self.root, ProjectRule, self.platform, &mut steps).is_some();
        let mut fault = None;
        if let Some(name) = chosen_set(agent, slug) {
            let is_named = |name: &&str| *name != "base" && policy_sets(agent).is_some_and(Node::is_map);
            let Some(set) = name.trimmed().filter(is_named).and_then(|name| field("policy_sets")?.get(name)) else {
                let message = format!("The agent's `policy_sets` names no set that `{slug}` has.");
                return stop(Some(SET_MISSING), Grant, Some(name.span), message);
            };
            fault = read_rules(set, SetRule, self.platform, &mut steps).or((!set.is_map()).then_some(set.span));
        }
        let base_fault = entry.and_then(|(_, entry)| read_rules(entry, ConnectorRule, self.platform, &mut steps));
        if let Some(span) = fault.or(base_fault) {
            let message = format!("A rule of `{slug}` is malformed, and what Kortix then does is unconfirmed.");
            return stop(None, Connector, Some(span), message);
        }
        let default_mode = self.root.get("policy").and_then(|policy| policy.get("default_mode"));
        Ok(Route { slug, entry, steps, default_mode, skips_a_rule })
    }
}
