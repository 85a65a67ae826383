//! What an agent has at hand: its tools, skills, subagents and instructions.

use std::rc::Rc;

use remit_manifest::{Agent, Format, Location, Mode, Project, SkillSource, builtin, suggest::Names};
use remit_syntax::Node;
use serde::Serialize;
use tsify::Tsify;

use super::{
    AgentTools, Call, Harness,
    compile::{BUILT_IN_SUBAGENTS, Rules, TERMINAL_TOOLS},
    evaluate::strictness,
    profile::{Input, MCP_RESOURCE_TOOLS},
};
use crate::{Action, Sure, Workspace, authority::governance::Governance};

/// What a session of one agent is given.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Toolbox {
    #[serde(flatten)]
    pub sure: Sure,
    /// The harness that runs it. The current format has only pi.
    pub harness: Harness,
    /// What that harness can do, such as `session.fork`.
    pub capabilities: &'static [&'static str],
    /// Every tool that the harness and the project supply, less those of MCP servers and extensions.
    pub tools: Vec<ToolEntry>,
    /// The managed skills, then the project's.
    pub skills: Vec<SkillEntry>,
    /// The agents that this harness can offer it.
    pub subagents: Vec<SubagentEntry>,
    /// On pi only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub codemode: Option<Codemode>,
    /// The files that its instructions are read from: its own, then `AGENTS.md` or else `CLAUDE.md`.
    pub instructions: Vec<Rc<str>>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ToolEntry {
    pub name: String,
    pub source: ToolSource,
    /// The model sees it in its list of tools.
    pub visible: bool,
    /// What happens to a call that no narrower pattern matches.
    pub action: Action,
    /// Some patterns give another action.
    pub varies: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ToolSource {
    Harness,
    Kortix,
    Project,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct SkillEntry {
    pub name: String,
    /// The folder that it is loaded from. A managed skill has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// A denied skill is not offered to the model.
    pub action: Action,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct SubagentEntry {
    pub name: String,
    /// Where it is declared. A built-in agent has no place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// A denied agent is not offered to the model.
    pub action: Action,
}

/// Whether the model may call tools from a script, or only from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Codemode {
    On,
    Off,
    Only,
}

pub(super) fn codemode(project: &Project, agent: Option<&Agent>) -> Codemode {
    fn under_harnesses(block: &Node) -> Option<&Node> {
        block.get("harnesses")?.get("pi")?.get("codemode")
    }
    let value = match project.format() {
        Format::V1 => None,
        Format::V2 => {
            agent.and_then(|agent| under_harnesses(&agent.block)).or(under_harnesses(&project.manifest().root))
        }
        _ => agent.and_then(|agent| agent.block.get("codemode")),
    };
    match value.and_then(Node::trimmed) {
        Some("off") => Codemode::Off,
        Some("only") => Codemode::Only,
        _ => Codemode::On,
    }
}

/// Every tool that a session of this agent is supplied with, before its grant and its rules.
pub(super) fn supplied_tools<'a>(project: &'a Project, rules: &Rules) -> Vec<(&'a str, ToolSource)> {
    let (agent, is_current) = (project.agent(&rules.agent), rules.format == Format::Current);
    let mut own = vec!["bash", "read"];
    let model = agent.and_then(|agent| agent.fields()?.get("model")?.as_str()).unwrap_or_default();
    let patches = !rules.is_pi() && model.contains("gpt-") && !model.contains("gpt-4") && !model.contains("oss");
    own.extend_from_slice(if patches { &["apply_patch"] } else { &["edit", "write"] });
    own.extend_from_slice(&["glob", "grep", if is_current { "agent" } else { "task" }, "question"]);
    if !rules.is_pi() {
        own.extend_from_slice(&["skill", "webfetch", "todowrite"]);
        own.extend_from_slice(&TERMINAL_TOOLS);
        own.extend_from_slice(if rules.mcp_tools.is_empty() { &[] } else { &MCP_RESOURCE_TOOLS });
    } else if codemode(project, agent) != Codemode::Off {
        own.push("codemode");
    }
    let mut tools: Vec<_> = own.into_iter().map(|tool| (tool, ToolSource::Harness)).collect();
    let declared = project.manifest().root.get("tools").filter(|_| rules.format != Format::V1);
    if declared.is_none() || rules.format.is_inline() {
        for tool in builtin::kortix_tools(rules.format) {
            if !rules.is_project_tool(tool) && (is_current || *tool != "image_gen") {
                tools.push((tool, ToolSource::Kortix));
            }
        }
    }
    for entry in declared.map(Node::entries).unwrap_or_default() {
        let is_kortix = entry.value.as_str().is_some_and(|module| module.starts_with("kortix:"));
        tools.push((&entry.key, if is_kortix { ToolSource::Kortix } else { ToolSource::Project }));
    }
    tools
}

/// Whether a harness offers a declared agent as a subagent.
pub(super) fn is_offered(agent: &Agent, harness: Harness) -> bool {
    let needs_mode = harness == Harness::Pi && agent.format != Format::Current;
    let is_disabled = agent.fields().and_then(|fields| fields.get("disable")?.as_bool()) == Some(true);
    agent.is_enabled() && !is_disabled && agent.mode().map_or(!needs_mode, |mode| mode != Mode::Primary)
}

impl AgentTools {
    /// Everything that the agent is given. `workspace` is the one that this came from.
    pub fn toolbox(&self, workspace: &Workspace) -> Toolbox {
        let (project, rules) = (&workspace.project, &*self.own);
        let (agent, harness) = (project.agent(&rules.agent), self.harness());
        let codemode = rules.is_pi().then(|| codemode(project, agent));
        let mut sure = self.standing(project);
        let mut tools = Vec::new();
        for (name, source) in supplied_tools(project, rules) {
            let mut entry = self.tool_entry(name, source);
            entry.visible &= codemode != Some(Codemode::Only) || name == "codemode";
            if rules.is_pi() && entry.visible && entry.action == Action::Deny && !entry.varies {
                sure.note(
                    "pi has been seen to list a tool whose every call it refuses. Kortix says that it removes it.",
                );
            }
            tools.push(entry);
        }
        let shared = ["AGENTS.md", "CLAUDE.md"].iter().find_map(|path| project.files().get(path));
        let own_file = agent.and_then(|agent| project.files().find(agent.file.as_ref()?));
        let (governance, mut skills, mut subagents) =
            (Governance::of(project), self.skills(project), self.subagents(project));
        if rules.format == Format::Current {
            let is_stopped = |name: &str| project.agent(name).and_then(|agent| governance.stopped(agent)).is_some();
            tools.retain(|tool| tool.source != ToolSource::Project || !governance.drops_entry("tools", &tool.name));
            skills.retain(|skill| skill.folder.is_none() || !governance.drops_entry("skills", &skill.name));
            subagents.retain(|subagent| !is_stopped(&subagent.name));
        }
        Toolbox {
            sure,
            harness,
            capabilities: harness.capabilities(),
            tools,
            skills,
            subagents,
            codemode,
            instructions: own_file.into_iter().chain(shared).map(|file| file.path.clone()).collect(),
        }
    }

    fn tool_entry(&self, name: &str, source: ToolSource) -> ToolEntry {
        let profile = self.own.profile(name);
        let binding = [Some(&*self.own), self.parent.as_deref().filter(|_| self.own.is_pi())];
        let is_closed = |rules: &&Rules| rules.closure(profile).is_some();
        let visible = !binding.iter().flatten().any(is_closed);
        // No pattern that anyone writes holds this character.
        let action = self.decide(name, "\u{e000}");
        let mut varies = false;
        for rules in
            binding.iter().flatten().filter(|_| visible && !matches!(profile.input, Input::Ignored | Input::Unchecked))
        {
            let chain = rules.list.chain(profile.names);
            let mut patterns = chain.iter().flat_map(|key| &key.rules).take_while(|rule| !rule.pattern.is_star());
            varies |= action != Action::Unknown && patterns.any(|rule| strictness(rule.action) != strictness(action));
        }
        ToolEntry { name: name.into(), source, visible, action, varies }
    }

    fn skills(&self, project: &Project) -> Vec<SkillEntry> {
        let (mut skills, mut seen) = (Vec::new(), Names::new());
        let mut add = |name, folder: Option<&str>| {
            if seen.insert(name) {
                let action = self.decide("skill", name);
                skills.push(SkillEntry { name: name.into(), folder: folder.map(String::from), action });
            }
        };
        let format = project.format();
        for name in builtin::managed_skills(format) {
            if format == Format::Current || builtin::MANAGED_SKILLS.contains(&name) {
                add(name, None);
            }
        }
        for skill in project.skills() {
            if skill.file.is_some() && (self.own.is_pi() || skill.source != SkillSource::Pi) {
                add(skill.name, Some(skill.folder));
            }
        }
        skills
    }

    fn subagents(&self, project: &Project) -> Vec<SubagentEntry> {
        let entry = |name: &str, location| SubagentEntry {
            name: name.into(),
            location,
            action: self.decide_call(&Call::new("task", name)),
        };
        let mut subagents = Vec::new();
        for name in BUILT_IN_SUBAGENTS {
            if !project.format().is_inline() && project.agent(name).is_none() {
                subagents.push(entry(name, None));
            }
        }
        for agent in project.agents() {
            if is_offered(agent, self.harness()) && !(agent.format.is_inline() && agent.name == self.own.agent) {
                subagents.push(entry(&agent.name, Some(project.locate(agent.name_span))));
            }
        }
        subagents
    }
}
