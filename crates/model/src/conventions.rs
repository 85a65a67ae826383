//! How Kortix behaves for each format, beyond what a project's own keys say.

use remit_manifest::{
    Format, GrantKind, builtin,
    catalog::{self, Class, Permission},
};

use crate::Harness;

/// The permissions that exist, and what their names mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catalog(Format);

impl Catalog {
    /// The 49 that concern one project.
    pub const PROJECT: Self = Self(Format::V3);
    /// All 85, the account's included.
    pub const WORKSPACE: Self = Self(Format::Current);

    pub fn has(self, permission: Permission) -> bool {
        permission.is_in(self.0)
    }

    /// No agent ever holds it.
    pub fn keeps_for_people(self, permission: Permission) -> bool {
        permission.is_human_only(self.0)
    }

    pub fn classify(self, name: &str) -> Class {
        catalog::classify(name, self.0)
    }

    /// What one entry of `kortix_permissions` grants, in order.
    pub fn granted_by(self, entry: &str) -> Vec<Permission> {
        match self.classify(entry) {
            Class::Known(permission) => vec![permission],
            Class::Renamed(names) => names.iter().filter_map(|name| Permission::named(name)).collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Conventions {
    format: Format,
    pub catalog: Catalog,
    /// Those that a session can run on, the default first.
    pub harnesses: &'static [Harness],
    /// Skills, subagents, commands and extensions are registered in the manifest and granted by name. No folder is
    /// scanned, no harness settings are read, and there are no built-in subagents.
    pub registers: bool,
    /// The newer pi runs sessions. Its `agent` tool starts any agent that is not `primary` in a session of its own,
    /// which may delegate again. It has `image_gen` and more managed skills, and no `memory`.
    pub has_newer_pi: bool,
    /// Kortix applies what it can of a manifest with errors, and takes out each entry that has one.
    pub drops_faulty_entries: bool,
    /// A merge asks for a permission for each section that changes, and not just for agents and triggers.
    pub guards_every_section: bool,
    /// `project.agent.write` opens an editor for other agents' prompts and rules.
    pub has_agent_editor: bool,
    /// A manifest without agents is ordinary, and the default agent is a setting outside it.
    pub agents_are_optional: bool,
    /// Whether an agent that says nothing of it has repository access.
    pub repository_by_default: bool,
    /// Why no tool verdict is certain.
    pub rules_doubt: Option<&'static str>,
    /// What Kortix does when it cannot compile an agent.
    pub compile_failure: &'static str,
}

const V2: Conventions = Conventions {
    format: Format::V2,
    catalog: Catalog::PROJECT,
    harnesses: &[Harness::Pi, Harness::OpenCode],
    registers: false,
    has_newer_pi: false,
    drops_faulty_entries: false,
    guards_every_section: false,
    has_agent_editor: true,
    agents_are_optional: false,
    repository_by_default: true,
    rules_doubt: None,
    compile_failure: "Kortix then loads no agent, and sessions start with no rules or grants at all.",
};

const V1: Conventions = Conventions {
    format: Format::V1,
    has_agent_editor: false,
    agents_are_optional: true,
    rules_doubt: Some("How Kortix loads a version 1 agent is unconfirmed. Its file is read as in version 2."),
    compile_failure: "What Kortix does then is unconfirmed.",
    ..V2
};

const V3: Conventions = Conventions {
    format: Format::V3,
    registers: true,
    has_agent_editor: false,
    repository_by_default: false,
    compile_failure: "Kortix may then refuse to start its sessions.",
    ..V2
};

const CURRENT: Conventions = Conventions {
    format: Format::Current,
    catalog: Catalog::WORKSPACE,
    harnesses: &[Harness::Pi],
    has_newer_pi: true,
    drops_faulty_entries: true,
    guards_every_section: true,
    has_agent_editor: true,
    compile_failure: "Kortix may then disable the agent.",
    ..V3
};

impl Conventions {
    pub(crate) fn of(format: Format) -> &'static Self {
        match format {
            Format::V1 => &V1,
            Format::V2 => &V2,
            Format::V3 => &V3,
            Format::Current => &CURRENT,
        }
    }

    /// The format's name in a sentence.
    pub fn label(&self) -> &'static str {
        self.format.label()
    }

    /// The key that an agent's grant is written under.
    pub fn key_of(&self, kind: GrantKind) -> &'static str {
        kind.key(self.format)
    }

    /// The harness that runs a session for which `wanted` was chosen.
    pub fn harness(&self, wanted: Harness) -> Harness {
        if self.harnesses.contains(&wanted) { wanted } else { Harness::Pi }
    }

    pub fn kortix_tools(&self) -> &'static [&'static str] {
        builtin::kortix_tools(self.format)
    }

    pub fn is_harness_tool(&self, name: &str) -> bool {
        builtin::is_harness_tool(name, self.format)
    }

    /// The managed skills that a grant may name.
    pub fn managed_skills(&self) -> impl Iterator<Item = &'static str> + use<> {
        builtin::managed_skills(self.format)
    }

    pub fn is_managed_skill(&self, name: &str) -> bool {
        builtin::is_managed_skill(name, self.format)
    }
}
