//! How each connector differs for the agents that are granted it on both sides.

use remit_manifest::{Agent, Grant, GrantKind, builtin, suggest::Names};

use super::{
    ChangeKind, Comparison,
    Direction::{Narrower, Unknown, Wider},
    ReviewChange, differing,
    rule_lists::{Search, Shift},
    same,
};
use crate::authority::{
    ConnectorOrigin,
    access::{binds_api, entry_naming},
    connector::route::{Connectors, Route, chosen_set, policy_sets, read_rules},
    governance::{Governance, slug_of},
    quoted,
};

/// Keys of a connector that are compared by the verdicts that they give, or that give none.
const NOT_ITS_TARGET: &[&str] = &["slug", "name", "description", "enabled", "sensitive", "policies", "policy_sets"];
/// A session that starts in one of these channels may call its connector with no grant.
const CHANNELS: &[&str] = &["kortix_slack", "kortix_teams", "kortix_email"];

/// One agent on each side. None for a session that acts as its starter.
type Pair<'a> = Option<[&'a Agent; 2]>;

fn api_route<'a>(side: &Governance<'a>) -> Route<'a> {
    let mut steps = Vec::new();
    read_rules(side.root, ConnectorOrigin::ProjectRule, side.project.platform(), &mut steps);
    steps.retain(|step| binds_api(step.node));
    Route { slug: "kortix", entry: None, steps, default_mode: None, skips_a_rule: false }
}

impl<'a> Comparison<'a> {
    pub(super) fn compare_connectors(&mut self) {
        let (base, head) = (self.base.clone(), self.head.clone());
        let differs = |key| !same(base.root.get_set(key), head.root.get_set(key));
        let shared_rules_differ = differs("policies") || differs("policy");
        let on_both_sides = |after: &'a Agent| {
            Some([base.project.agent(&after.name).filter(|before| base.stopped(before).is_none())?, after])
        };
        let mut callers: Vec<Pair> = head.running().into_iter().filter_map(on_both_sides).map(Some).collect();
        let sets_differ = callers.iter().flatten().any(|[a, b]| !same(policy_sets(Some(a)), policy_sets(Some(b))));
        if !shared_rules_differ && !sets_differ && !differs("connectors") && base.format == head.format {
            return;
        }
        if [&base, &head].iter().all(|side| side.is_ungoverned() || side.has_built_in_agent()) {
            callers.push(None);
        }
        let sides = [Connectors::of(&base), Connectors::of(&head)];
        let mut search = Search::new(head.project.platform());
        let declared =
            [head.root, base.root].map(|root| root.items_of("connectors")).into_iter().flatten().map(slug_of);
        let (mut seen, mut unproved) = (Names::new(), Vec::new());
        for slug in declared.chain(builtin::PLATFORM_CONNECTORS.iter().copied()).filter(|slug| seen.insert(slug)) {
            let [old, new] = sides.each_ref().map(|side| side.entry(slug).map(|(_, entry)| entry));
            let is_touched = shared_rules_differ || !same(old, new);
            if !is_touched && !sets_differ {
                continue;
            }
            let mut may_be_called = CHANNELS.contains(&slug);
            let mut by_default = None;
            for &pair in &callers {
                let grants =
                    pair.map_or([Grant::All, Grant::All], |pair| pair.map(|agent| agent.grant(GrantKind::Connectors)));
                let size = grants.iter().map(|grant| if let Grant::Names(names) = grant { names.len() } else { 0 });
                if search.spend(1 + size.sum::<usize>()).is_none() {
                    let message = "There are too many connectors, agents and rules to compare them all.".into();
                    return self.add((None, ChangeKind::ConnectorRules), Unknown, message, None);
                }
                let names = |grant: &Grant| entry_naming(grant, GrantKind::Connectors, slug).is_some();
                let sets = [0, 1].map(|side| chosen_set(pair.and_then(|pair| pair.get(side).copied()), slug));
                if !grants.iter().all(|grant| *grant == Grant::All || names(grant))
                    || (!is_touched && same(sets[0], sets[1]))
                {
                    continue;
                }
                let has_no_set = sets.iter().all(Option::is_none);
                if old.or(new).is_none() && has_no_set && !names(&grants[1]) {
                    may_be_called = true;
                    continue;
                }
                let shifts = match has_no_set {
                    true => by_default.get_or_insert_with(|| shifts(&sides, None, slug, &mut search)).clone(),
                    false => shifts(&sides, pair, slug, &mut search),
                };
                self.add_shifts(pair.map(|[_, after]| &*after.name), shifts);
            }
            let widens = |shift: &Shift| shift.direction != Narrower;
            if may_be_called && is_touched && shifts(&sides, None, slug, &mut search).iter().any(widens) {
                unproved.push(slug);
            }
        }
        if differs("policies") {
            let mut shifts = search.compare(&api_route(&base), &api_route(&head));
            // Kortix's operations have names of their own, which a made-up one would only stand in the way of.
            shifts.iter_mut().for_each(|shift| shift.call = None);
            self.add_shifts(None, shifts);
        }
        self.add_unproved(&unproved);
    }

    /// Reports the connectors of Kortix's own that become more lenient, unless that would only repeat what is reported.
    fn add_unproved(&mut self, slugs: &[&str]) {
        let is_told = |change: &ReviewChange| change.kind == ChangeKind::ConnectorRules && change.counts_as_wider();
        if !slugs.is_empty() && !self.changes.iter().any(is_told) {
            let message = format!(
                "Calls to {} may be judged more leniently. The manifest cannot show whether sessions have those.",
                quoted(slugs)
            );
            let span =
                ["policies", "policy"].iter().find_map(|key| self.head.root.entry(key)).map(|entry| entry.key_span);
            self.add((None, ChangeKind::ConnectorRules), Unknown, message, span);
        }
    }

    fn add_shifts(&mut self, agent: Option<&str>, shifts: Vec<Shift>) {
        for Shift { kind, direction, message, span, call } in shifts {
            self.add((agent, kind), direction, message, span);
            if let Some(change) = self.changes.last_mut() {
                change.call = call;
            }
        }
    }
}

fn shifts<'a>([base, head]: &[Connectors<'a>; 2], pair: Pair<'a>, slug: &'a str, search: &mut Search) -> Vec<Shift> {
    let only =
        |direction, message, span| vec![Shift { kind: ChangeKind::Connectors, direction, message, span, call: None }];
    let (old, new) = (base.entry(slug).map(|(_, entry)| entry), head.entry(slug).map(|(_, entry)| entry));
    let (before, after) = (base.route(pair.map(|pair| pair[0]), slug), head.route(pair.map(|pair| pair[1]), slug));
    match (before, after) {
        (Err(before), Err(after)) if before.refusal.is_some() && after.refusal.is_some() => Vec::new(),
        (_, Err(after)) if after.refusal.is_some() => {
            only(Narrower, format!("`{slug}` can no longer be called. {}", after.message), after.span)
        }
        (_, Err(after)) => only(Unknown, after.message, after.span),
        (Err(before), Ok(_)) => {
            let direction = if before.refusal.is_some() { Wider } else { Unknown };
            only(
                direction,
                format!("`{slug}` can now be called, since its grant already covered it."),
                new.map(|entry| entry.span),
            )
        }
        (Ok(before), Ok(after)) => {
            let mut shifts = search.compare(&before, &after);
            let is_loose =
                |key| new.and_then(|entry| entry.get_set(key)).is_some_and(|switch| switch.as_bool().is_none());
            let mut moved = differing(old, new, &[]);
            moved.retain(|field| {
                !NOT_ITS_TARGET.contains(&field.key)
                    || (matches!(field.key, "enabled" | "sensitive") && is_loose(field.key))
            });
            if let Some(first) = moved.first() {
                let keys = quoted(&moved.iter().map(|field| field.key).collect::<Vec<_>>());
                let message = format!("`{slug}` may reach another service or account, with a change to {keys}.");
                shifts.extend(only(Unknown, message, first.span));
            }
            shifts
        }
    }
}
