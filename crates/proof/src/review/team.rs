//! Team rules in a review. They come from the base, so that a change cannot excuse itself.

use std::rc::Rc;

use remit_manifest::{Documents, File};
use remit_model::{
    Harness, Workspace,
    team::{TeamRule, TeamRules},
};

use super::{
    change::{RuleChange, What},
    comparison::Comparison,
};
use crate::{
    Sides,
    team::{Prover, RuleResult, RuleStatus, TeamOptions, implies::implies},
};

/// The rule of the head that demands all that one of the base did, whatever it is called.
fn successor<'a>(old: &TeamRule, head: &'a TeamRules) -> Option<&'a TeamRule> {
    let succeeds = |new: &&TeamRule| match (&new.demand, &old.demand) {
        (Ok(new), Ok(old)) => implies(new, old),
        _ => new.written == old.written,
    };
    head.named(&old.name).filter(succeeds).or_else(|| head.rules.iter().find(succeeds))
}

fn text(documents: &Documents) -> Option<&str> {
    documents.team_rules_file().and_then(File::text)
}

impl Comparison<'_> {
    pub(super) fn compare_team_rules(&mut self) {
        let sides = [self.base.documents, self.head.documents];
        // One that is not loaded is a change of its own.
        let is_unloaded = |side: &&Documents| side.team_rules_file().is_some() && text(side).is_none();
        if text(sides[0]) == text(sides[1]) || sides.iter().any(is_unloaded) {
            return;
        }
        let [base, head] = sides.map(TeamRules::of);
        if base.fault.is_some() {
            self.add(None, What::TeamRule { name: "remit.yaml".into(), how: RuleChange::WasUnreadable }, None);
        }
        for old in base.rules.iter().filter(|old| successor(old, &head).is_none()) {
            let new = head.named(&old.name);
            let how = match new {
                _ if old.demand.is_err() => RuleChange::WasUnreadable,
                Some(_) => RuleChange::Loosened,
                None => RuleChange::Removed,
            };
            let span = new.map(|new| new.name.span).or(head.fault.as_ref().map(|fault| fault.span));
            self.add(None, What::TeamRule { name: old.name.text.clone(), how }, span);
        }
    }
}

/// The base's rules as they fare on the head, and those of them that fail and that no acceptance can excuse.
pub(super) fn check([base, head]: Sides<&Workspace>, harness: Option<Harness>) -> (Vec<RuleResult>, Vec<Rc<str>>) {
    let (before, mut results, mut blocking) = (TeamRules::of(base.documents()), Vec::new(), Vec::new());
    if before.rules.is_empty() && before.fault.is_none() {
        return (results, blocking);
    }
    let (after, prover) = (
        TeamRules::of(head.documents()),
        Prover::new(head.project(), TeamOptions { harness, ..TeamOptions::default() }),
    );
    let (no_fix, holds) = (&|_: &_, _: &_| None, |result: &RuleResult| result.status == RuleStatus::Holds);
    if let Some(fault) = &before.fault {
        let result = prover.unread_file(fault);
        blocking.extend((after.fault.is_some() || text(base.documents()).is_none()).then(|| result.name.clone()));
        results.push(RuleResult { file: None, range: None, ..result });
    }
    for old in &before.rules {
        let (mut result, kept) = (prover.result(old, no_fix), successor(old, &after));
        let new = kept.or(after.named(&old.name));
        if !holds(&result) {
            // An edit excuses it only if the rule, as it now stands, is kept.
            match new.map(|new| (new.written != old.written).then(|| prover.result(new, no_fix)).filter(holds)) {
                Some(Some(proof)) if kept.is_some() => result = RuleResult { name: result.name, ..proof },
                Some(Some(_)) => {}
                None if after.fault.is_none() => {}
                Some(None) | None => blocking.push(result.name.clone()),
            }
        }
        let (file, range) =
            new.map(|new| head.project().locate(new.name.span)).map(|place| (place.file, place.range)).unzip();
        results.push(RuleResult { file, range, ..result });
    }
    (results, blocking)
}
