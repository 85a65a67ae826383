//! A project's documents to one typed [`Project`], whatever their format.
//!
//! Invariants: every key of every document lands in a field or in an `unread` list, and every file has a [`Role`]; a
//! default, an old spelling or a loose `"false"` is settled here, once. What differs between formats beyond that is a
//! row of [`Conventions`]. No tree node and no format is exported.

mod agent;
mod argument;
mod connector;
mod conventions;
mod declarations;
mod grant;
mod harness;
mod inert;
mod memo;
mod project;
mod read;
mod roles;
mod rules;
pub mod team;
#[cfg(feature = "testing")]
pub mod testing;
mod value;
mod workspace;

pub use agent::{
    Agent, AgentFile, Behavior, Codemode, FileState, Instructions, PolicySets, Repository, Roles, Runs, SetChoice, Stop,
};
pub use argument::Argument;
pub use connector::{Condition, Connector, ConnectorPattern, ConnectorRule, PolicySet, RuleList};
pub use conventions::{Catalog, Conventions};
pub use declarations::{Declarations, Declared, OpenCodeSettings, Policies, Skill, Tool, Trigger};
pub use grant::{Grant, Grants};
pub use harness::Harness;
pub use inert::Inert;
pub use memo::Memo;
pub use project::{Fault, Project, Reading};
pub use read::frontmatter::unread_fields;
pub use remit_manifest::{
    Fix, GrantKind, Location, ManifestState, Mode, Platform, Range,
    builtin::{
        BUILT_IN_AGENT, HARNESS_TOOLS, MANAGED_SKILLS, NEWER_HARNESS_TOOLS, PLATFORM_CONNECTORS, canonical_connector,
    },
    catalog::{Class, Permission},
    names::{last_segment, parent_folder},
    suggest::{Names, Suggester},
};
pub use remit_syntax::{
    BOM, MAX_DEPTH, Span,
    emit::{double_quoted, string as yaml_string},
    sorted_by,
};
pub use roles::{Loaded, Role};
pub use rules::{ACTION_ONLY, Action, KeyValue, PatternRule, ToolKey, ToolRules, Unreadable};
pub use value::{Name, Opaque, Registry, Setting, Sourced};
pub use workspace::Workspace;

/// Strings and numbers as JavaScript treats them.
pub mod ecma {
    pub use remit_syntax::ecma::*;
}
