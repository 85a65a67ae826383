//! What an agent has at hand: its tools, skills, subagents and instructions.

use std::rc::Rc;

use remit_model::{Agent, Codemode, Harness, Location, MANAGED_SKILLS, Mode, Names, Project};
use serde::Serialize;
use tsify::Tsify;

use super::{
    AgentTools,
    call::Call,
    evaluate::strictness,
    profile::{Input, MCP_RESOURCE_TOOLS},
    rules::{BUILT_IN_SUBAGENTS, Rules, TERMINAL_TOOLS},
};
use crate::{Action, Sure, quoted, today::Answer};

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

impl Answer for Toolbox {
    fn sure(&mut self) -> &mut Sure {
        &mut self.sure
    }

    fn gist(&self) -> Vec<String> {
        let is_open = |action: Action| action != Action::Deny;
        // The harness's own tools have other names there, and Kortix supplies other skills.
        let tools = self.tools.iter().filter(|tool| {
            is_open(tool.action) && tool.source == ToolSource::Project
                || matches!(&*tool.name, "bash" | "read" | "edit") && is_open(tool.action)
        });
        let skills = self.skills.iter().filter(|skill| is_open(skill.action) && skill.folder.is_some());
        let subagents = self.subagents.iter().filter(|subagent| is_open(subagent.action));
        let lists: [(&str, Vec<&str>); 3] = [
            (
                "tools that it may call, of the shell, files and the project's own,",
                tools.map(|tool| &*tool.name).collect(),
            ),
            ("project's skills that it may load", skills.map(|skill| &*skill.name).collect()),
            ("subagents that it may start", subagents.map(|subagent| &*subagent.name).collect()),
        ];
        lists.iter().map(|(what, names)| format!("the {what} are {}", quoted(names))).collect()
    }
}

fn codemode(agent: Option<&Agent>) -> Codemode {
    agent.map_or(Codemode::On, |agent| agent.codemode.value)
}

/// Every tool that a session of this agent is supplied with, before its grant and its rules.
pub fn supplied_tools<'a>(project: &'a Project, rules: &Rules) -> Vec<(&'a str, ToolSource)> {
    let (agent, is_newer) = (project.agent(&rules.agent), rules.conventions.has_newer_pi);
    let mut own = vec!["bash", "read"];
    let model = agent.and_then(|agent| agent.behavior.instructions.model.as_deref()).unwrap_or_default();
    let patches = !rules.is_pi() && model.contains("gpt-") && !model.contains("gpt-4") && !model.contains("oss");
    own.extend_from_slice(if patches { &["apply_patch"] } else { &["edit", "write"] });
    own.extend_from_slice(&["glob", "grep", if is_newer { "agent" } else { "task" }, "question"]);
    if !rules.is_pi() {
        own.extend_from_slice(&["skill", "webfetch", "todowrite"]);
        own.extend_from_slice(&TERMINAL_TOOLS);
        own.extend_from_slice(if rules.mcp_tools.is_empty() { &[] } else { &MCP_RESOURCE_TOOLS });
    } else if codemode(agent) != Codemode::Off {
        own.push("codemode");
    }
    let mut tools: Vec<_> = own.into_iter().map(|tool| (tool, ToolSource::Harness)).collect();
    for tool in project.declarations().tools.iter().filter(|tool| tool.loads) {
        if is_newer || &*tool.name != "image_gen" || tool.declared_at.is_some() {
            tools.push((&tool.name, if tool.module.is_none() { ToolSource::Kortix } else { ToolSource::Project }));
        }
    }
    tools
}

/// Whether a harness offers a declared agent as a subagent.
pub fn is_offered(project: &Project, agent: &Agent, harness: Harness) -> bool {
    let conventions = project.conventions();
    let needs_mode = harness == Harness::Pi && !conventions.has_newer_pi;
    let is_compiled = if conventions.drops_faulty_entries { agent.is_running() } else { agent.is_enabled() };
    is_compiled && !agent.behavior.roles.is_off && agent.mode().map_or(!needs_mode, |mode| mode != Mode::Primary)
}

impl AgentTools {
    /// Everything that the agent is given. `project` is the one that this came from.
    pub fn toolbox(&self, project: &Project) -> Toolbox {
        self.answer(project, &Self::toolbox_in)
    }

    fn toolbox_in(&self, project: &Project) -> Toolbox {
        let rules = &*self.own;
        let (agent, harness) = (project.agent(&rules.agent), self.harness());
        let codemode = rules.is_pi().then(|| codemode(agent));
        let mut sure = self.standing(project);
        let mut tools = Vec::new();
        for (name, source) in supplied_tools(project, rules) {
            let mut entry = self.tool_entry(name, source);
            entry.visible &= codemode != Some(Codemode::Only) || name == "codemode";
            if rules.is_pi() && entry.visible && entry.action == Action::Deny && !entry.varies {
                sure.note("pi may still show the model a tool whose every call it refuses.");
            }
            tools.push(entry);
        }
        Toolbox {
            sure,
            harness,
            capabilities: harness.capabilities(),
            tools,
            skills: self.skills(project),
            subagents: self.subagents(project),
            codemode,
            instructions: project.instruction_files(agent),
        }
    }

    fn tool_entry(&self, name: &str, source: ToolSource) -> ToolEntry {
        let profile = self.own.profile(name);
        let binding = [Some(&*self.own), self.parent.as_deref().filter(|_| self.own.is_pi())];
        let is_closed = |rules: &&Rules| rules.closure(profile).is_some();
        let visible = !binding.iter().flatten().any(is_closed);
        // No pattern that anyone writes holds this character.
        let action = self.decide(name, "\u{e000}");
        // pi asks about a call with no subject if any pattern restricts, even where `*` denies.
        let subjectless = match name {
            "read" | "write" | "edit" | "task" | "agent" => None,
            "bash" => Some("\""),
            _ => Some(""),
        };
        let mut varies = self.own.is_pi() && subjectless.is_some_and(|input| self.decide(name, input) != action);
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
        for name in project.conventions().managed_skills() {
            if project.conventions().has_newer_pi || MANAGED_SKILLS.contains(&name) {
                add(name, None);
            }
        }
        for skill in project.declarations().skills.iter() {
            if skill.loads && skill.harness.is_none_or(|harness| harness == self.harness()) {
                add(&skill.name, Some(&skill.folder));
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
            if !project.conventions().registers && project.agent(name).is_none() {
                subagents.push(entry(name, None));
            }
        }
        for agent in project.agents() {
            if is_offered(project, agent, self.harness())
                && !(project.conventions().registers && agent.name.text == self.own.agent)
            {
                subagents.push(entry(&agent.name, Some(project.locate(agent.name.span))));
            }
        }
        subagents
    }
}
