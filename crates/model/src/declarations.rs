//! All that a manifest declares besides its agents.

use std::rc::Rc;

use remit_syntax::Span;

use crate::{Connector, Harness, Name, Opaque, Registry, RuleList, Setting, Sourced, ToolRules, Unreadable};

#[derive(Debug)]
pub struct Declarations {
    /// It declares no agents, so sessions act as the person who starts them.
    pub is_ungoverned: Sourced<bool>,
    /// An error that keeps every declared agent from running.
    pub halted_at: Option<Span>,
    /// `default_agent`, whether or not there is such an agent.
    pub default_agent: Option<Name>,
    /// Whether My Kortix is on.
    pub has_built_in_agent: Sourced<bool>,
    pub connectors: Registry<Connector>,
    pub policies: Policies,
    pub triggers: Registry<Trigger>,
    pub secrets: Vec<Name>,
    /// Kortix's own that sessions load, and then the project's.
    pub tools: Rc<Registry<Tool>>,
    /// The project's own, in the order in which they win a name.
    pub skills: Registry<Skill>,
    pub commands: Registry<Declared>,
    pub extensions: Registry<Declared>,
    pub apps: Registry<Declared>,
    pub opencode: Option<OpenCodeSettings>,
    /// It has `runtime: opencode`, which selects nothing and shows what its authors run.
    pub names_opencode: bool,
    /// Each key that no field above took, sandboxes and harness packages included.
    pub unread: Vec<Setting>,
    /// The whole manifest.
    pub written: Opaque,
}

/// What holds for the calls of every connector.
#[derive(Debug)]
pub struct Policies {
    /// Kortix skips one that is malformed.
    pub rules: RuleList,
    /// Where no rule applies, a person is asked about anything but a read.
    pub asks_before_writes: Sourced<bool>,
    /// The two keys that these come from.
    pub written: [Opaque; 2],
}

#[derive(Debug)]
pub struct Trigger {
    /// One with no slug, or with another's, goes by its position too.
    pub slug: Name,
    /// It is enabled, and Kortix does not take it out.
    pub is_on: bool,
    pub has_error: bool,
    /// The agent that it names, if it is not left to the default.
    pub agent: Option<Rc<str>>,
    /// It calls an App, and runs no agent.
    pub calls_app: bool,
    /// Its name, prompt and model.
    pub wording: Vec<Setting>,
    /// When and how it runs, and each other key that no field above took.
    pub unread: Vec<Setting>,
}

#[derive(Debug, PartialEq)]
pub struct Tool {
    pub name: Rc<str>,
    /// Its key in the manifest's `tools`, if it has one.
    pub declared_at: Option<Span>,
    /// Its code, unless Kortix supplies that.
    pub module: Option<Opaque>,
    pub loads: bool,
}

#[derive(Debug)]
pub struct Skill {
    pub name: Name,
    pub folder: Rc<str>,
    /// It has a `SKILL.md`, and Kortix does not take it out.
    pub loads: bool,
    /// Only this harness finds it.
    pub harness: Option<Harness>,
}

/// A command, an extension or an App.
#[derive(Debug)]
pub struct Declared {
    pub name: Name,
    pub loads: bool,
    /// Keys that only word, label or size it.
    pub wording: Vec<Setting>,
    /// Every other key.
    pub unread: Vec<Setting>,
}

/// The project-wide `opencode.jsonc`.
#[derive(Debug)]
pub struct OpenCodeSettings {
    pub path: Rc<str>,
    pub rules: Result<ToolRules, Unreadable>,
    pub mcp_servers: Vec<Rc<str>>,
    /// Each key but `permission` and those that pick a model or a look.
    pub unread: Vec<Setting>,
    /// Its `permission`, for sessions that no declared agent's rules stand for.
    pub written_rules: Option<Setting>,
    /// Its text, if that is loaded.
    pub text: Option<Rc<str>>,
}
