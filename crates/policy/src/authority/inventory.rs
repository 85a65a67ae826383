//! The agents that a project declares, and the things that they can be granted.

use std::rc::Rc;

use remit_model::{
    Agent, BUILT_IN_AGENT, Declared, HARNESS_TOOLS, Location, Mode, NEWER_HARNESS_TOOLS, Name, Names,
    PLATFORM_CONNECTORS, Project, Runs, Span,
};
use serde::Serialize;
use tsify::Tsify;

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
    let default = project.default_agent();
    let summarize = |agent: &Agent| AgentSummary {
        name: agent.name.text.clone(),
        file: agent.file.path.clone(),
        mode: agent.mode(),
        enabled: agent.is_enabled(),
        is_default: default == Some(&agent.name),
        description: agent.behavior.instructions.description.as_deref().map(String::from),
        model: agent.behavior.instructions.model.as_deref().map(String::from),
        is_program: agent.is_program,
        is_built_in: false,
        stopped: match agent.runs {
            Runs::Yes => None,
            Runs::No(stop, _) => Some(format!("It cannot run, because {}.", stop.reason())),
        },
        source: Some(project.locate(agent.name.span)),
    };
    let mut agents: Vec<AgentSummary> = project.agents().map(summarize).collect();
    if project.has_built_in_agent() {
        agents.push(AgentSummary {
            name: BUILT_IN_AGENT.into(),
            enabled: true,
            is_default: default == Some(BUILT_IN_AGENT),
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
    let (declared, conventions) = (project.declarations(), project.conventions());
    let names = |own: &mut dyn Iterator<Item = &Name>, supplied: &[&str]| {
        list(project, own.map(|name| (&**name, name.span)).collect(), supplied)
    };
    let section = |entries: &[Declared]| names(&mut entries.iter().map(|entry| &entry.name), &[]);
    let skills = declared.skills.iter().map(|skill| &skill.name);
    let can_be_started = |agent: &&Agent| conventions.registers && agent.can_be_subagent();
    let own_tools = declared.tools.iter().filter_map(|tool| Some((&*tool.name, tool.declared_at?)));
    let mut tools = [HARNESS_TOOLS, NEWER_HARNESS_TOOLS].concat();
    tools.retain(|name| !matches!(*name, "list" | "invalid" | "execute" | "plan_exit"));
    tools.extend(declared.tools.iter().map(|tool| &*tool.name));
    Resources {
        connectors: names(&mut declared.connectors.iter().map(|connector| &connector.slug), PLATFORM_CONNECTORS),
        secrets: names(&mut declared.secrets.iter(), &[]),
        skills: names(
            &mut skills.filter(|name| !conventions.is_managed_skill(name)),
            &conventions.managed_skills().collect::<Vec<_>>(),
        ),
        apps: section(&declared.apps),
        tools: list(project, own_tools.collect(), &tools),
        subagents: names(&mut project.agents().filter(can_be_started).map(|agent| &agent.name), &[]),
        commands: section(&declared.commands),
        extensions: section(&declared.extensions),
    }
}

fn list(project: &Project, own: Vec<(&str, Span)>, supplied: &[&str]) -> Vec<Resource> {
    let (mut seen, mut resources) = (Names::new(), Vec::new());
    for (name, span) in
        own.into_iter().map(|(name, span)| (name, Some(span))).chain(supplied.iter().map(|name| (*name, None)))
    {
        if !name.is_empty() && seen.insert(name) {
            let source = span.map(|span| project.locate(span));
            resources.push(Resource { name: name.into(), built_in: source.is_none(), source });
        }
    }
    resources
}
