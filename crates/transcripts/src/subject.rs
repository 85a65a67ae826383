//! Which of a tool's arguments its rules are matched against.

use crate::{call::Call, json::Json};

const WORKSPACE: &str = "/workspace";
const PATCH_HEADINGS: [&str; 3] = ["*** Add File:", "*** Update File:", "*** Delete File:"];

/// Who made a call, and where.
#[derive(Clone, Copy, Default)]
pub(crate) struct Caller<'a> {
    pub agent: Option<&'a str>,
    pub is_opencode: bool,
    /// The project's folder, if the session names it.
    pub folder: Option<&'a str>,
}

impl Caller<'_> {
    /// Adds a call, or one for each file of a patch. Arguments are as the model gave them, so any may be missing.
    pub(crate) fn add(self, calls: &mut Vec<Call>, tool: Option<&str>, arguments: Json) {
        let Some(mut tool) = tool.filter(|tool| !tool.is_empty()) else { return };
        let path = |key| arguments.text(key).map(|path| self.in_workspace(path));
        let text = |key| arguments.text(key).map(String::from);
        let input = match tool {
            "bash" => text("command"),
            "read" | "write" | "edit" | "lsp" => {
                path("filePath").filter(|_| self.is_opencode).or_else(|| path("path")).or_else(|| path("filePath"))
            }
            "glob" | "grep" if self.is_opencode => text("pattern"),
            "task" | "agent" => text("subagent_type"),
            "skill" => text("name"),
            "webfetch" => text("url"),
            "websearch" => text("query"),
            "list_mcp_resources" | "list_mcp_resource_templates" => text("server"),
            "read_mcp_resource" => {
                arguments.text("server").zip(arguments.text("uri")).map(|(server, uri)| [server, ":", uri].concat())
            }
            "memory" => {
                let command = arguments.text("command");
                tool = if command == Some("view") { "memory:view" } else { tool };
                path("path").filter(|_| command != Some("rename"))
            }
            "apply_patch" => {
                let before = calls.len();
                for line in arguments.text("patchText").unwrap_or_default().lines() {
                    let file = PATCH_HEADINGS.iter().find_map(|heading| line.strip_prefix(heading));
                    calls.extend(file.map(|file| self.call(tool, Some(self.in_workspace(file.trim())))));
                }
                if calls.len() > before {
                    return;
                }
                None
            }
            _ => path("path"),
        };
        calls.push(self.call(tool, input));
    }

    /// Adds the use of a skill, if a person's message starts with one. pi has no tool for that.
    pub(crate) fn add_skill(self, calls: &mut Vec<Call>, message: Option<&str>) {
        let name = message.and_then(|text| text.strip_prefix("<skill name=\"")?.split_once('"'));
        calls.extend(name.map(|(name, _)| self.call("skill", Some(name.into()))));
    }

    fn call(self, tool: &str, input: Option<String>) -> Call {
        Call { input, ..Call::new(tool, None, self.agent) }
    }

    /// A session on someone's own computer has the project in another folder than a sandbox does.
    fn in_workspace(self, path: &str) -> String {
        let within = |folder: &str, path: &'_ str| {
            path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        match self.folder.map(|folder| folder.trim_end_matches('/')) {
            Some(folder) if !folder.is_empty() && !within(WORKSPACE, folder) && within(folder, path) => {
                [WORKSPACE, path.get(folder.len()..).unwrap_or_default()].concat()
            }
            _ => path.into(),
        }
    }
}
