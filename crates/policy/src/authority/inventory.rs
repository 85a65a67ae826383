//! The agents that a project declares, and the things that they can be granted.

use std::rc::Rc;

use remit_manifest::{Agent, Format, Location, Mode, Name, Project, builtin, suggest::Names};
use remit_syntax::{Node, Span};
use serde::Serialize;
use tsify::Tsify;

use super::{
    access::is_program,
    governance::{Governance, slug_of},
};

#[derive(Clone, Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AgentSummary {
    pub name: Rc<str>,
    /// Its agent file or `prompt_file`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// By the manifest's `enabled`.
    pub enabled: bool,
    /// It runs when a request names no agent.
    pub is_default: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The model that it declares. A pin or a default usually decides the one it runs on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// It runs a shell command, with no model.
    pub is_program: bool,
    /// It is My Kortix, which the manifest turns on and cannot configure.
    pub is_built_in: bool,
    /// Why Kortix does not run it, if it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// Where it is declared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
}

/// The declared agents in written order, then My Kortix if it is on. Of a broken manifest, those that could be read.
pub fn agents(project: &Project) -> Vec<AgentSummary> {
    let governance = Governance::of(project);
    let default = governance.default_agent();
    let summarize = |agent: &Agent| {
        let field = |key| agent.fields()?.get(key)?.as_str().map(String::from);
        AgentSummary {
            name: agent.name.clone(),
            file: agent.file.clone(),
            mode: agent.mode(),
            enabled: agent.is_enabled(),
            is_default: default == Some(&agent.name),
            description: field("description"),
            model: field("model"),
            is_program: is_program(agent),
            is_built_in: false,
            stopped: governance.stopped(agent).map(|(reason, _)| format!("It cannot run, because {reason}.")),
            source: Some(project.locate(agent.name_span)),
        }
    };
    let mut agents: Vec<AgentSummary> = project.agents().iter().map(summarize).collect();
    if governance.has_built_in_agent() {
        agents.push(AgentSummary {
            name: builtin::BUILT_IN_AGENT.into(),
            enabled: true,
            is_default: default == Some(builtin::BUILT_IN_AGENT),
            is_built_in: true,
            ..AgentSummary::default()
        });
    }
    agents
}

/// The names that each grant of an agent can hold: the project's own first, then those that Kortix supplies.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Resources {
    pub connectors: Vec<Resource>,
    pub secrets: Vec<Resource>,
    pub skills: Vec<Resource>,
    pub apps: Vec<Resource>,
    pub tools: Vec<Resource>,
    /// Empty in versions 1 and 2, as are the next two.
    pub subagents: Vec<Resource>,
    pub commands: Vec<Resource>,
    pub extensions: Vec<Resource>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    pub name: String,
    /// Kortix supplies it.
    pub built_in: bool,
    /// Where the project declares it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
}

pub fn resources(project: &Project) -> Resources {
    let (root, format) = (&project.manifest().root, project.format());
    let keys = |section, since| {
        let entries = if format >= since { root.entries_of(section) } else { &[] };
        entries.iter().map(|entry| Name { text: &entry.key, span: entry.key_span })
    };
    let env = ["required", "optional"].into_iter().filter_map(|key| root.get("env")?.get(key));
    let connectors = root.items_of("connectors").iter();
    let skills = project.skills();
    let mut skills = skills.iter().filter(|skill| !builtin::is_managed_skill(skill.name, format)).filter_map(|skill| {
        let registered = root.get("skills").filter(|_| format.is_inline()).and_then(|map| map.entry(skill.name));
        let span = registered.map(|entry| entry.key_span).or(skill.file.map(|file| Span::new(file.id, 0..0)))?;
        Some(Name { text: skill.name, span })
    });
    let can_be_started =
        |agent: &&Agent| format.is_inline() && agent.is_enabled() && agent.mode() != Some(Mode::Primary);
    let subagents = project.agents().iter().filter(can_be_started);
    Resources {
        connectors: list(
            project,
            &mut connectors.map(|connector| Name { text: slug_of(connector), span: connector.span }),
            builtin::PLATFORM_CONNECTORS,
        ),
        secrets: list(project, &mut env.flat_map(Name::all_in), &[]),
        skills: list(project, &mut skills, &builtin::managed_skills(format).collect::<Vec<_>>()),
        apps: list(project, &mut keys("apps", Format::V2), &[]),
        tools: list(project, &mut keys("tools", Format::V2), &supplied_tools(root, format)),
        subagents: list(project, &mut subagents.map(|agent| Name { text: &agent.name, span: agent.name_span }), &[]),
        commands: list(project, &mut keys("commands", Format::V3), &[]),
        extensions: list(project, &mut keys("extensions", Format::V3), &[]),
    }
}

fn supplied_tools(root: &Node, format: Format) -> Vec<&'static str> {
    // In version 2, a `tools` section limits sessions to the Kortix tools that it lists.
    let kortix = if format == Format::V2 && root.has("tools") { &[] } else { builtin::kortix_tools(format) };
    let mut tools = [builtin::HARNESS_TOOLS, builtin::NEWER_HARNESS_TOOLS, kortix].concat();
    tools.retain(|name| !matches!(*name, "list" | "invalid" | "execute" | "plan_exit"));
    tools
}

fn list<'a>(project: &Project, own: &mut dyn Iterator<Item = Name<'a>>, supplied: &[&'a str]) -> Vec<Resource> {
    let (mut seen, mut resources) = (Names::new(), Vec::new());
    for (name, span) in own.map(|name| (name.text, Some(name.span))).chain(supplied.iter().map(|name| (*name, None))) {
        if !name.is_empty() && seen.insert(name) {
            let source = span.map(|span| project.locate(span));
            resources.push(Resource { name: name.into(), built_in: source.is_none(), source });
        }
    }
    resources
}
