//! A `permission` value as keys and rules, and those put in the order in which a harness tries them.

use std::{cell::OnceCell, cmp::Ordering};

use remit_model::{KeyValue, Span, ToolKey, sorted_by};
use serde::Serialize;
use tsify::Tsify;

use crate::{
    Action,
    pattern::{Index, Pattern},
};

/// Where a rule, or an outcome without one, comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// The agent's own `permission`.
    Agent,
    ToolsGrant,
    SkillsGrant,
    SubagentsGrant,
    /// Added by Kortix because of the agent's `bash`, `edit`, `websearch` or `webfetch` rule.
    Derived,
    /// Supplied by Kortix.
    Platform,
    /// The project's `opencode.jsonc`.
    Project,
    /// Built into the harness.
    Default,
    /// pi asks when a restricting pattern has nothing to be matched against.
    NoSubject,
    /// No rule matches, so the call runs.
    NoRule,
    /// The harness consults no rule for this call.
    NoCheck,
}

/// Why a rule is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    pub origin: Origin,
    pub span: Option<Span>,
}

impl Origin {
    pub fn at(self, span: Span) -> Source {
        Source { origin: self, span: Some(span) }
    }

    pub fn unwritten(self) -> Source {
        Source { origin: self, span: None }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub pattern: Pattern,
    pub action: Action,
    pub source: Source,
}

impl Rule {
    pub fn new(pattern: &str, action: Action, source: Source) -> Self {
        Self { pattern: Pattern::of(pattern), action, source }
    }

    pub fn acts_as(&self, other: &Self) -> bool {
        self.action == other.action && self.pattern == other.pattern
    }
}

/// A bare action is one rule with the pattern `*`.
#[derive(Clone, Debug)]
pub struct Key {
    pub name: Pattern,
    pub is_map: bool,
    pub rules: Vec<Rule>,
    pub source: Source,
    index: OnceCell<Index>,
}

impl Key {
    fn new(name: Pattern, is_map: bool, rules: Vec<Rule>, source: Source) -> Self {
        Self { name, is_map, rules, source, index: OnceCell::new() }
    }

    pub fn map(name: &str, rules: Vec<Rule>, source: Source) -> Self {
        Self::new(Pattern::of(name), true, rules, source)
    }

    pub fn bare(name: &str, action: Action, source: Source) -> Self {
        Self::new(Pattern::of(name), false, vec![Rule { pattern: Pattern::star(), action, source }], source)
    }

    pub fn of(key: &ToolKey, origin: Origin) -> Self {
        let (name, source) = (Pattern::new(key.name.clone()), origin.at(key.span));
        match &key.value {
            KeyValue::Bare(action) => {
                Self::new(name, false, vec![Rule { pattern: Pattern::star(), action: *action, source }], source)
            }
            KeyValue::Patterns(rules) => {
                let rules = rules.iter().map(|rule| Rule {
                    pattern: Pattern::new(rule.pattern.clone()),
                    action: rule.action,
                    source: origin.at(rule.span),
                });
                Self::new(name, true, rules.collect(), source)
            }
        }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: Pattern::of(name), ..self.clone() }
    }

    pub fn is_bare(&self, action: Action) -> bool {
        !self.is_map && self.is_only(action)
    }

    /// Whether it has rules, all with this action.
    pub fn is_only(&self, action: Action) -> bool {
        !self.rules.is_empty() && self.rules.iter().all(|rule| rule.action == action)
    }

    pub fn set(&mut self, rule: Rule) {
        self.rules.retain(|other| other.pattern != rule.pattern);
        self.rules.push(rule);
        self.is_map = true;
    }

    /// Puts the rules in order, the highest rank first.
    pub fn rank(&mut self, rank: Rank) {
        self.rules = sorted_by(std::mem::take(&mut self.rules), |a, b| rank(&b.pattern, &a.pattern));
    }

    /// The first rule that matches, once they are ranked.
    pub fn winner(&self, subject: &str) -> Option<&Rule> {
        if let [only] = self.rules.as_slice() {
            return only.pattern.matches(subject).then_some(only);
        }
        let mut matches =
            |at: usize, known| self.rules.get(at).is_some_and(|rule| rule.pattern.matches_after(subject, known));
        self.rules.get(self.index().first(subject, &mut matches)?)
    }

    /// Knows the rules by their positions, so it must not be asked for until they are ranked.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.rules.iter().map(|rule| &rule.pattern).collect::<Vec<_>>()))
    }

    pub fn acts_as(&self, other: &Self) -> bool {
        self.name == other.name
            && self.rules.len() == other.rules.len()
            && self.rules.iter().zip(&other.rules).all(|(rule, other)| rule.acts_as(other))
    }
}

pub type Rank = fn(&Pattern, &Pattern) -> Ordering;

/// Keys with distinct names, in no order.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub keys: Vec<Key>,
}

impl Block {
    pub fn get(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name.text() == name)
    }

    pub fn set(&mut self, key: Key) {
        self.keys.retain(|other| other.name != key.name);
        self.keys.push(key);
    }

    /// Gives each of `names` that has no key of its own this action.
    pub fn derive(&mut self, names: &[&str], action: Action, from: Source) {
        for name in names {
            if self.get(name).is_none() {
                self.keys.push(Key::bare(name, action, Source { origin: Origin::Derived, ..from }));
            }
        }
    }

    /// The keys that have rules, and the rules of each, the highest rank first.
    pub fn ranked(self, rank: Rank) -> Vec<Key> {
        let mut keys = sorted_by(self.keys, |a, b| rank(&b.name, &a.name));
        keys.retain(|key| !key.rules.is_empty());
        for key in &mut keys {
            key.rank(rank);
        }
        keys
    }
}

/// The names that a key may match to govern a call. A tool with one name gives it twice.
pub type Names<'a> = [&'a str; 2];

/// Ranked keys. The first that matches a call's name and yields an action decides.
#[derive(Clone, Debug, Default)]
pub struct RuleList {
    pub keys: Vec<Key>,
    index: OnceCell<Index>,
}

/// What one lookup found.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub key: &'a Key,
    pub rule: &'a Rule,
    /// The rule's own, except where pi asks for want of a subject.
    pub action: Action,
}

impl RuleList {
    pub fn new(keys: Vec<Key>) -> Self {
        Self { keys, index: OnceCell::new() }
    }

    /// The position of the first key from `from` on that matches one of the names.
    pub fn next_key(&self, [name, second]: Names, from: usize) -> Option<usize> {
        let index = self.index.get_or_init(|| Index::new(&self.keys.iter().map(|key| &key.name).collect::<Vec<_>>()));
        let first = |name| {
            let matches = |key: &Key, known| key.name.matches_after(name, known);
            index.first(name, &mut |at, known| at >= from && self.keys.get(at).is_some_and(|key| matches(key, known)))
        };
        match (first(name), if name == second { None } else { first(second) }) {
            (Some(a), Some(b)) => Some(a.min(b)),
            (a, b) => a.or(b),
        }
    }

    /// The keys that match one of the names, in order.
    pub fn chain(&self, names: Names) -> Vec<&Key> {
        self.keys.iter().filter(|key| names.iter().any(|name| key.name.matches(name))).collect()
    }

    /// The rules that a subject can reach under these names, in order: none follows a `*`.
    pub fn reachable(&self, names: Names) -> Vec<Found<'_>> {
        let mut rules = Vec::new();
        for key in self.chain(names) {
            for rule in &key.rules {
                rules.push(Found { key, rule, action: rule.action });
                if rule.pattern.is_star() {
                    return rules;
                }
            }
        }
        rules
    }

    pub fn allows_all(&self, name: &str) -> bool {
        self.reachable([name; 2]).iter().all(|found| found.action == Action::Allow)
    }

    /// `first` is what [`Self::next_key`] gives from the start, which a caller with many subjects finds once.
    pub fn look_up(&self, names: Names, mut first: Option<usize>, subject: Option<&str>) -> Option<Found<'_>> {
        loop {
            let key = self.keys.get(first?)?;
            let found = |rule| Found { key, rule, action: rule.action };
            let restricts = |rule: &&Rule| rule.action != Action::Allow && !rule.pattern.is_star();
            let outcome = match subject {
                Some(subject) => key.winner(subject).map(found),
                None => match key.rules.iter().find(restricts) {
                    Some(rule) => Some(Found { key, rule, action: Action::Ask }),
                    None => key.rules.iter().find(|rule| rule.pattern.is_star()).map(found),
                },
            };
            if outcome.is_some() {
                return outcome;
            }
            first = self.next_key(names, first? + 1);
        }
    }
}
