//! How each connector differs for the agents that are granted it on both sides.

use std::rc::Rc;

use remit_model::{Agent, Connector, Grant, GrantKind, Names, PLATFORM_CONNECTORS, Span};
use remit_policy::authority::connector::route::{Route, chosen_set, loaded};

use super::{
    change::{ConnectorChange, Uncompared, What},
    comparison::Comparison,
};
use crate::{Sides, connectors::Search, search::Spent};

/// A session that starts in one of these channels may call its connector with no grant.
const CHANNELS: &[&str] = &["kortix_slack", "kortix_teams", "kortix_email"];

/// One agent on each side. None for a session that acts as its starter.
type Caller<'a> = Option<Sides<&'a Agent>>;
type Found = Vec<(What, Option<Span>)>;

fn widens((what, _): &(What, Option<Span>)) -> bool {
    !matches!(what, What::ConnectorCalls { shift, slug: _ } if !shift.is_wider)
}

impl<'a> Comparison<'a> {
    pub(super) fn compare_connectors(&mut self) {
        let [base, head] = self.projects();
        for after in head.declarations().connectors.iter() {
            // Every other field decides calls, which are compared below.
            let Connector {
                slug,
                loads: _,
                is_enabled: _,
                is_sensitive: _,
                rules: _,
                sets: _,
                doubt: _,
                target: _,
                unread,
                written: _,
            } = after;
            if let Some(before) =
                base.declarations().connectors.named(slug).filter(|before| before.written != after.written)
            {
                self.compare_unread(None, Some(format!("the connector `{slug}`")), &before.unread, unread);
            }
        }
        if self.compare_connector_calls().is_err() {
            self.add(None, What::Uncompared(Uncompared::TooManyConnectorRules), None);
        }
    }

    fn compare_connector_calls(&mut self) -> Result<(), Spent> {
        let [base, head] = self.projects();
        let shared_rules_differ = base.declarations().policies.written != head.declarations().policies.written;
        let on_both_sides =
            |after: &'a Agent| Some([self.old_self(after).filter(|before| before.is_running())?, after]);
        let mut callers: Vec<Caller> = head.running().filter_map(on_both_sides).map(Some).collect();
        let sets_differ = callers.iter().flatten().any(|[old, new]| old.policy_sets.written != new.policy_sets.written);
        if [base, head].iter().all(|side| side.is_ungoverned() || side.has_built_in_agent()) {
            callers.push(None);
        }
        let (mut search, mut seen, mut supplied, first) =
            (Search::new(head.platform()), Names::new(), Vec::new(), self.changes.len());
        let declared = [head, base]
            .into_iter()
            .flat_map(|side| side.declarations().connectors.iter())
            .map(|connector| &*connector.slug);
        for slug in declared.chain(PLATFORM_CONNECTORS.iter().copied()).filter(|slug| seen.insert(slug)) {
            let [old, new] = [base, head].map(|side| loaded(side, slug).map(|connector| &connector.written));
            let is_touched = shared_rules_differ || old != new;
            if !is_touched && !sets_differ {
                continue;
            }
            let (mut may_be_called, mut by_default) = (CHANNELS.contains(&slug), None);
            for &caller in &callers {
                let grants =
                    caller.map_or([&Grant::All; 2], |agents| agents.map(|agent| agent.grant(GrantKind::Connectors)));
                search.budget.spend(1 + grants[0].names().len() + grants[1].names().len())?;
                let sets = [0, 1].map(|side| {
                    chosen_set(caller.and_then(|agents| agents.get(side).copied()), slug).map(|set| set.text)
                });
                if !grants.iter().all(|grant| grant.covers(GrantKind::Connectors, slug))
                    || (!is_touched && sets[0] == sets[1])
                {
                    continue;
                }
                let has_no_set = sets.iter().all(Option::is_none);
                if old.or(new).is_none() && has_no_set && *grants[1] == Grant::All {
                    may_be_called = true;
                    continue;
                }
                let found = match &by_default {
                    Some(found) if has_no_set => Found::clone(found),
                    _ => self.compare_routes(caller, slug, &mut search)?,
                };
                by_default = if has_no_set { Some(found.clone()) } else { by_default };
                for (what, span) in found {
                    self.add(caller.map(|[_, after]| &*after.name), what, span);
                }
            }
            if may_be_called && is_touched && self.compare_routes(None, slug, &mut search)?.iter().any(widens) {
                supplied.push(Rc::from(slug));
            }
        }
        if shared_rules_differ || base.conventions() != head.conventions() {
            let routes = [base, head].map(Route::of_api);
            for shift in search.compare(routes.each_ref())? {
                let span = shift.span;
                self.add(None, What::ConnectorCalls { slug: routes[1].slug.into(), shift }, span);
            }
        }
        let is_told = self
            .changes
            .iter()
            .skip(first)
            .any(|change| matches!(&change.what, What::ConnectorCalls { shift, slug: _ } if shift.is_wider));
        if !supplied.is_empty() && !is_told {
            let policies = &head.declarations().policies;
            let span = policies.rules.rules.first().map(|rule| rule.span).or(policies.asks_before_writes.span);
            self.add(None, What::SuppliedConnectors(supplied), span);
        }
        Ok(())
    }

    fn compare_routes(&self, caller: Caller, slug: &str, search: &mut Search) -> Result<Found, Spent> {
        let [base, head] = self.projects();
        let whole = |how, span| vec![(What::Connector { slug: slug.into(), how }, span)];
        let entry = loaded(head, slug).map(|connector| connector.slug.span);
        let before = Route::of(base, caller.map(|[before, _]| before), slug);
        Ok(match (before, Route::of(head, caller.map(|[_, after]| after), slug)) {
            (Err(before), Err(after)) if before.refusal.is_some() && after.refusal.is_some() => Vec::new(),
            (_, Err(after)) if after.refusal.is_some() => whole(ConnectorChange::Closes(after.message), after.span),
            (_, Err(after)) => whole(ConnectorChange::Unreadable(after.message), after.span),
            (Err(before), Ok(_)) => whole(ConnectorChange::Opens { was_refused: before.refusal.is_some() }, entry),
            (Ok(before), Ok(after)) => {
                let mut found = Found::new();
                for shift in search.compare([&before, &after])? {
                    let span = shift.span.or(entry);
                    found.push((What::ConnectorCalls { slug: slug.into(), shift }, span));
                }
                let [old, new] =
                    [&before, &after].map(|route| route.connector.map_or(&[][..], |connector| &connector.target));
                let moved = self.differing(old, new);
                if let Some(span) = moved.first().map(|first| first.span.or(entry)) {
                    found.extend(whole(ConnectorChange::Moves(moved), span));
                }
                found
            }
        })
    }
}
