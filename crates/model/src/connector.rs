//! Connectors, and the rules for their calls.

use std::rc::Rc;

pub use remit_manifest::connector_rule::{Condition, Pattern as ConnectorPattern};
use remit_syntax::Span;

use crate::{Action, Name, Opaque, Registry, Setting, Sourced};

#[derive(Debug)]
pub struct Connector {
    /// Its span is the whole entry's.
    pub slug: Name,
    /// False if Kortix takes it out for an error.
    pub loads: bool,
    pub is_enabled: Sourced<bool>,
    /// A person is asked about every call that no rule decides.
    pub is_sensitive: Sourced<bool>,
    pub rules: RuleList,
    pub sets: Registry<PolicySet>,
    /// Why Kortix may not read the entry as the fields above say.
    pub doubt: Option<&'static str>,
    /// The keys that say which service and account it reaches.
    pub target: Vec<Setting>,
    /// Each key that no field above took.
    pub unread: Vec<Setting>,
    pub written: Opaque,
}

#[derive(Debug)]
pub struct PolicySet {
    pub name: Rc<str>,
    pub rules: RuleList,
}

/// The first rule that applies wins.
#[derive(Debug, Default)]
pub struct RuleList {
    /// Those that can be read.
    pub rules: Vec<ConnectorRule>,
    /// The first that cannot.
    pub malformed: Option<Span>,
}

#[derive(Debug)]
pub struct ConnectorRule {
    /// Its `match`.
    pub text: Name,
    pub pattern: ConnectorPattern,
    pub conditions: Vec<Condition>,
    pub action: Action,
    /// It also governs calls to Kortix's own API.
    pub binds_api: bool,
    /// Its place in its list.
    pub position: usize,
    pub span: Span,
}
