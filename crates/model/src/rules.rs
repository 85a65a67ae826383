//! A `permission` value, as it is written.

use std::{cell::OnceCell, rc::Rc};

use remit_syntax::Span;
use serde::Serialize;
use tsify::Tsify;

use crate::{Grant, Sourced};

/// The keys that take an action and no patterns.
pub const ACTION_ONLY: [&str; 5] = ["todowrite", "question", "webfetch", "websearch", "doom_loop"];

/// What happens to a call: it runs, waits for a person, or is refused; or Remit cannot tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Allow,
    Ask,
    Deny,
    Unknown,
}

impl Action {
    pub fn word(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug)]
pub enum ToolRules {
    Absent,
    Bare(Action, Span),
    /// Every agent that today's Kortix converts shares the keys of the project's OpenCode settings.
    Keys(Vec<Rc<ToolKey>>),
}

#[derive(Debug)]
pub struct ToolKey {
    /// A tool's name, or a pattern for names.
    pub name: Rc<str>,
    pub span: Span,
    pub value: KeyValue,
    /// Each action that it has anywhere, once.
    pub actions: Vec<Action>,
    /// The `subagents` that today's Kortix makes of this key, for all who share it.
    pub(crate) as_subagents: OnceCell<Rc<Sourced<Grant>>>,
}

#[derive(Debug)]
pub enum KeyValue {
    Bare(Action),
    Patterns(Vec<PatternRule>),
}

#[derive(Debug)]
pub struct PatternRule {
    pub pattern: Rc<str>,
    pub action: Action,
    pub span: Span,
}

/// Why tool rules cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// The value of this key is malformed.
    Invalid(&'static str),
    /// This key has more than 1000 entries.
    TooMany(&'static str),
    /// A key of the manifest is nearly one that would limit the agent.
    Misspelt { written: Rc<str>, meant: &'static str },
    /// The file that holds them is not loaded.
    NotLoaded(Rc<str>),
    /// That file does not parse.
    Unparsable(Rc<str>),
}

impl ToolKey {
    pub(crate) fn new(name: Rc<str>, span: Span, value: KeyValue) -> Rc<Self> {
        let has = |action: &Action| match &value {
            KeyValue::Bare(own) => own == action,
            KeyValue::Patterns(rules) => rules.iter().any(|rule| rule.action == *action),
        };
        let actions = [Action::Allow, Action::Ask, Action::Deny].into_iter().filter(has).collect();
        Rc::new(Self { name, span, value, actions, as_subagents: OnceCell::new() })
    }
}

impl ToolRules {
    /// How many keys and patterns there are.
    pub fn size(&self) -> usize {
        let Self::Keys(keys) = self else { return 0 };
        keys.iter().map(|key| if let KeyValue::Patterns(rules) = &key.value { rules.len() } else { 1 }).sum()
    }

    /// The actions of every key.
    pub fn actions(&self) -> Vec<Action> {
        match self {
            Self::Absent => Vec::new(),
            Self::Bare(action, _) => vec![*action],
            Self::Keys(keys) => keys.iter().flat_map(|key| &key.actions).copied().collect(),
        }
    }
}
