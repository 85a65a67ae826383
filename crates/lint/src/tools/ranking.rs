//! Patterns that lose to longer ones.

use remit_manifest::{Code, Severity};
use remit_policy::{
    Action,
    pattern::Pattern,
    tools::block::{Key, Rule},
};
use remit_proof::{
    search::{Query, Spent},
    subjects::Subjects,
};

use super::advisor::{Advisor, outcome, severity_of_failed};

/// A longer `allow` lets through part of what a `deny` covers. An exception such as `git status` under `git *` is not
/// reported.
const OVERRIDDEN_DENY: Code = Code("overridden-deny");
/// Other rules, or a grant, decide every call that this rule matches.
pub(super) const RULE_NEVER_WINS: Code = Code("rule-never-wins");

/// The subjects that the rule at this position wins.
fn won_by(key: &Key, at: usize) -> Query<'_> {
    let mut patterns = key.rules.iter().map(|rule| &rule.pattern);
    let forbidden = patterns.by_ref().take(at).collect();
    Query { required: patterns.take(1).collect(), forbidden, shape: None }
}

/// A pattern for what both match, where one ends in a star and the other starts with one.
fn joined(a: &Pattern, b: &Pattern) -> Option<String> {
    let join = |start: &Pattern, end: &Pattern| {
        Some([start.text().strip_suffix('*')?, end.text()].concat()).filter(|_| end.text().starts_with('*'))
    };
    join(a, b).or_else(|| join(b, a))
}

impl<'a> Advisor<'a> {
    /// Stops quietly when the budget runs out.
    pub(super) fn check_ranking(&mut self, key: &'a Key) {
        if key.rules.first().is_some_and(|rule| !key.is_only(rule.action)) {
            self.check_ranked_rules(key).ok();
        }
    }

    fn check_ranked_rules(&mut self, key: &'a Key) -> Result<(), Spent> {
        let mut is_reported = vec![false; key.rules.len()];
        let mut neighbours = Vec::new();
        for (at, rule) in key.rules.iter().enumerate() {
            // Of two patterns that overlap, one's prefix starts with the other's, so each such pair is met here.
            neighbours.clear();
            key.index().first(rule.pattern.text(), &mut |other, _| {
                neighbours.push(other);
                false
            });
            self.budget.spend(neighbours.len() + rule.pattern.text().len() * self.rules.weight)?;
            // A pattern covers another only if it matches that one's own text.
            let covers = |other: &Rule| other.action != rule.action && other.pattern.matches(rule.pattern.text());
            let may_lose =
                neighbours.iter().filter(|other| **other < at).filter_map(|other| key.rules.get(*other)).any(covers);
            if may_lose && won_by(key, at).find(&mut self.budget)?.is_none() {
                self.report_never_wins(key, rule);
            }
            for &other_at in &neighbours {
                let (high, low) = (at.min(other_at), at.max(other_at));
                let (Some(above), Some(below)) = (key.rules.get(high), key.rules.get(low)) else { continue };
                let is_candidate = (above.action, below.action) == (Action::Allow, Action::Deny)
                    && above.pattern.may_overlap(&below.pattern);
                if let Some(is_reported) = is_reported.get_mut(low).filter(|done| is_candidate && !**done) {
                    *is_reported = self.check_override(key, high, low)?;
                }
            }
            if self.is_full() {
                break;
            }
        }
        Ok(())
    }

    /// Whether the `allow` at one position lets through a call that the `deny` matches, without being an exception to it.
    fn check_override(&mut self, key: &'a Key, at: usize, deny_at: usize) -> Result<bool, Spent> {
        let (Some(allow), Some(deny)) =
            (key.rules.get(at), key.rules.get(deny_at).filter(|deny| !deny.pattern.is_star()))
        else {
            return Ok(false);
        };
        let only_allowed = Query { required: vec![&allow.pattern], forbidden: vec![&deny.pattern], shape: None };
        // Most are exceptions such as `git status *` under `git *`, which need no search.
        let is_plain = !deny.pattern.text().contains('?');
        let shortest = allow.pattern.text().strip_suffix(" *").unwrap_or(allow.pattern.text());
        let is_exception = is_plain && deny.pattern.matches(allow.pattern.text()) && deny.pattern.matches(shortest);
        if is_exception || only_allowed.find(&mut self.budget)?.is_none() {
            return Ok(false);
        }
        // One that never wins at all is reported as that.
        if allow.pattern.matches(deny.pattern.text()) && won_by(key, deny_at).find(&mut self.budget)?.is_none() {
            return Ok(false);
        }
        let mut both = won_by(key, at);
        both.required.push(&deny.pattern);
        let subjects = Subjects::new(self.tool_of(key).1);
        let Some(found) = subjects.find_ordinary(&both, &mut self.budget)? else { return Ok(false) };
        let wordings = subjects.wordings(&found);
        let slips =
            |text: &String| Some((text.clone(), self.slips_past(key, deny, text).filter(|_| both.holds_for(text))?));
        let Some((subject, (input, action))) = wordings.iter().find_map(slips) else { return Ok(false) };

        let (denied, allowed) = (deny.pattern.text(), allow.pattern.text());
        let message = format!(
            "`{input}` {} although `{denied}` denies it: the longest pattern wins, and `{allowed}` allows it. Add a longer `deny`.",
            outcome(action)
        );
        let cures = |text: &String| {
            let pattern = Pattern::of(text);
            pattern.matches(&subject) && pattern.rank(&allow.pattern).is_gt()
        };
        // More stars mean the same, and rank higher.
        let stars = "*".repeat(allowed.len().saturating_sub(denied.len()) + 2);
        let longer =
            joined(&allow.pattern, &deny.pattern).filter(cures).or(Some(denied.replacen('*', &stars, 1)).filter(cures));
        let edit = longer.as_ref().and_then(|pattern| self.set(&[key.name.text(), pattern], Action::Deny));
        let finding = self.add_at(Severity::Risk, OVERRIDDEN_DENY, key, Some(deny), message);
        finding.fix(&format!("Deny `{}` too", longer.unwrap_or_default()), edit);
        finding.related.extend(allow.source.span.map(|span| (span, "This pattern wins.".into())));
        Ok(true)
    }

    fn report_never_wins(&mut self, key: &'a Key, rule: &Rule) -> Option<()> {
        let subject = rule.pattern.filled("x");
        let winner = key.winner(&subject).filter(|winner| winner.action != rule.action)?;
        let slip = self.slips_past(key, rule, &subject);
        let (pattern, other) = (rule.pattern.text(), winner.pattern.text());
        let message = format!(
            "`{pattern}` never applies: the longest pattern wins, and `{other}` gives `{}`.",
            winner.action.word()
        );
        let removal =
            self.permission.and_then(|keys| self.documents.fixer().remove(keys.get(key.name.text())?, pattern));
        let severity = severity_of_failed(if slip.is_some() { rule.action } else { Action::Allow });
        let finding = self.add_at(severity, RULE_NEVER_WINS, key, Some(rule), message);
        // On pi even a rule that never wins makes a call with no subject ask, so this is not safe.
        finding
            .fix("Remove it", removal)
            .add(&slip.map(|(input, action)| format!("So `{input}` {}.", outcome(action))).unwrap_or_default());
        finding.related.extend(winner.source.span.map(|span| (span, "This pattern wins.".into())));
        Some(())
    }
}
