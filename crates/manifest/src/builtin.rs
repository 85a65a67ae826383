//! The tools, skills, connectors and agents that Kortix supplies.

use crate::Format;

/// Names that belong to a harness. So does any that starts with `pty_`.
pub const HARNESS_TOOLS: &[&str] = &[
    "bash",
    "read",
    "write",
    "edit",
    "apply_patch",
    "glob",
    "grep",
    "list",
    "task",
    "question",
    "todowrite",
    "webfetch",
    "websearch",
    "skill",
    "lsp",
    "invalid",
    "execute",
    "plan_exit",
];
/// A grant may name these in any format. They are reserved only in the current one.
pub const NEWER_HARNESS_TOOLS: &[&str] = &["agent", "codemode"];

pub fn is_harness_tool(name: &str, format: Format) -> bool {
    HARNESS_TOOLS.contains(&name)
        || name.starts_with("pty_")
        || (format == Format::Current && NEWER_HARNESS_TOOLS.contains(&name))
}

pub fn kortix_tools(format: Format) -> &'static [&'static str] {
    match format {
        Format::Current => &["web_search", "image_search", "image_gen", "scrape_webpage", "show"],
        _ => &["web_search", "image_search", "image_gen", "scrape_webpage", "memory", "show"],
    }
}

pub fn is_retired_tool(name: &str, format: Format) -> bool {
    matches!(name, "kortix-connectors_call" | "kortix-connectors_describe")
        || (format == Format::Current && name == "memory")
}

/// The managed skills that sessions have had since version 2.
pub const MANAGED_SKILLS: &[&str] = &[
    "kortix-cli",
    "kortix-apps",
    "kortix-computer",
    "kortix-connectors",
    "kortix-drives",
    "kortix-harness-refinement",
    "kortix-marketplace",
    "kortix-memory",
    "kortix-onboarding",
    "kortix-slack",
    "kortix-system",
    "kortix-teams",
];
/// Those that only newer hosts supply.
pub const NEWER_MANAGED_SKILLS: &[&str] = &[
    "kortix-artifacts",
    "kortix-calendar",
    "kortix-channel-memory",
    "kortix-chrome",
    "kortix-design",
    "kortix-evals",
    "kortix-genui",
    "kortix-goals",
    "kortix-humanoid",
    "kortix-program-agents",
    "kortix-rooms",
    "kortix-ui",
    "kortix-user-memory",
];

pub fn is_retired_skill(name: &str, format: Format) -> bool {
    format == Format::Current && matches!(name, "kortix-rooms" | "kortix-marketplace")
}

/// The managed skills that a grant may name.
pub fn managed_skills(format: Format) -> impl Iterator<Item = &'static str> {
    MANAGED_SKILLS.iter().chain(NEWER_MANAGED_SKILLS).copied().filter(move |name| !is_retired_skill(name, format))
}

pub fn is_managed_skill(name: &str, format: Format) -> bool {
    name.starts_with("kortix-") && managed_skills(format).any(|skill| skill == name)
}

/// Connectors that a grant may name without declaring them.
pub const PLATFORM_CONNECTORS: &[&str] =
    &["kortix_slack", "kortix_teams", "kortix_email", "kortix_telegram", "kortix_discord", "computer"];

/// The connector that a slug in a grant or a call stands for.
pub fn canonical_connector(slug: &str) -> &str {
    match slug {
        "slack" => "kortix_slack",
        "email" => "kortix_email",
        _ => slug,
    }
}

/// My Kortix, the built-in agent of the current format.
pub const BUILT_IN_AGENT: &str = "mykortix";
/// Its name, and the name that old sessions know it by.
pub const RESERVED_AGENT_NAMES: &[&str] = &[BUILT_IN_AGENT, "meta"];
