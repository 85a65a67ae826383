//! For each tool on each harness: the names that govern it, and what its patterns are matched against.

use super::{block::Names, rules::Rules};

/// The name under which a path outside the workspace is looked up.
pub const OUTSIDE: &str = "external_directory";
/// `memory` with the command `view`, which answers to `read` where its other commands answer to `edit`.
pub const MEMORY_VIEW: &str = "memory:view";
pub const MCP_RESOURCE_TOOLS: [&str; 3] = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

/// What a call's input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Shell,
    /// A file. Outside the workspace, its folder is checked too.
    File,
    /// On pi, a folder to search, if any. Outside the workspace it is checked too.
    Folder,
    /// On pi, a `path` argument, if any.
    Path,
    /// On OpenCode, what to search for.
    Search,
    /// A name, URL or query, matched as it is.
    Text,
    /// On pi, a skill's name. A skill is listed or not, so `ask` is `allow`.
    Skill,
    /// In the current format, a subagent's name, or nothing for an inline agent.
    Delegate,
    /// On OpenCode, `server:uri`.
    Resource,
    /// On OpenCode, a file whose name no pattern sees.
    UnseenFile,
    /// Ignored. pi looks up no subject, and OpenCode the text `*`.
    Ignored,
    /// On OpenCode, the tool is removed or it runs.
    Unchecked,
}

#[derive(Clone, Copy, Debug)]
pub struct Profile<'a> {
    /// The tool's name in the `tools` grant.
    pub tool: &'a str,
    pub names: Names<'a>,
    pub input: Input,
}

impl Rules {
    pub fn profile<'a>(&self, tool: &'a str) -> Profile<'a> {
        let is_newer = self.conventions.has_newer_pi;
        let own = |input| Profile { tool, names: [tool; 2], input };
        let also = |second, input| Profile { tool, names: [tool, second], input };
        let under = |name, input| Profile { tool, names: [name; 2], input };
        match (tool, self.is_pi()) {
            ("bash", _) => own(Input::Shell),
            ("read" | "edit", _) => own(Input::File),
            ("task" | "agent", true) if is_newer => under("task", Input::Delegate),
            ("workflow", true) if is_newer && !self.is_project_tool(tool) => also("task", Input::Ignored),
            ("task", _) => own(Input::Text),

            ("write", true) => also("edit", Input::File),
            ("glob" | "grep", true) => own(Input::Folder),
            ("skill", true) => own(Input::Skill),
            ("memory", true) if !is_newer => also("edit", Input::Path),
            (MEMORY_VIEW, true) if !is_newer => {
                Profile { tool: "memory", names: ["memory", "read"], input: Input::Path }
            }
            (MEMORY_VIEW, _) => self.profile("memory"),
            ("image_gen", true) if is_newer => also("edit", Input::Path),
            ("web_search" | "image_search", true) => also("websearch", Input::Ignored),
            ("scrape_webpage", true) => also("webfetch", Input::Ignored),
            (_, true) => own(Input::Path),

            ("write" | "apply_patch", _) => under("edit", Input::File),
            ("glob" | "grep", _) => own(Input::Search),
            ("skill" | "webfetch" | "websearch" | "doom_loop", _) => own(Input::Text),
            ("lsp", _) => own(Input::UnseenFile),
            _ if MCP_RESOURCE_TOOLS.contains(&tool) => under("read", Input::Resource),
            _ if tool == "todowrite" || self.is_mcp_tool(tool) => own(Input::Ignored),
            _ => own(Input::Unchecked),
        }
    }

    pub fn is_mcp_tool(&self, tool: &str) -> bool {
        self.mcp_tools.iter().any(|server| server.matches(tool))
            && !self.is_project_tool(tool)
            && !self.conventions.is_harness_tool(tool)
            && !self.conventions.kortix_tools().contains(&tool)
    }
}
