//! An agent's tools, skills and subagents, written out from the verdicts that the old version gave.

use remit_manifest::{Format, builtin, suggest::Names};
use remit_model::{Action, Agent, Grant, GrantKind, Harness, Mode, NEWER_HARNESS_TOOLS, Project};
use remit_policy::tools::{AgentTools, ToolOptions, evaluate::strictness, inventory::is_offered};
use remit_syntax::Node;

use super::{
    registries::Registries,
    rules,
    table::{Table, list_of, relisted},
};

/// Either name grants the tool that starts subagents.
const DELEGATION: [&str; 2] = ["agent", "task"];
/// No skill has this name, so its verdict is that of one that is added later.
const LATER_SKILL: &str = "\u{1}";

/// An agent that could start all of more subagents than this gets `*`.
const MOST_LISTED: usize = 5;

/// What one agent could do.
pub(super) struct Before<'a> {
    project: &'a Project,
    agent: &'a Agent,
    /// On pi and, if it inherits the project's rules, on OpenCode.
    verdicts: Vec<AgentTools>,
}

impl<'a> Before<'a> {
    pub(super) fn of(project: &'a Project, agent: &'a Agent) -> Self {
        let harnesses = [Harness::Pi].into_iter().chain(rules::inherits(project, agent).then_some(Harness::OpenCode));
        let on = |harness| AgentTools::of(project, &agent.name, &ToolOptions { harness, ..ToolOptions::default() });
        Self { project, agent, verdicts: harnesses.map(on).collect() }
    }

    fn decide(&self, tool: &str, input: &str) -> Action {
        // An agent with no file has no rules, and no verdicts either.
        let known =
            self.verdicts.iter().map(|tools| tools.decide(tool, input)).filter(|action| *action != Action::Unknown);
        known.max_by_key(|action| strictness(*action)).unwrap_or(Action::Allow)
    }

    /// Whether it could start this subagent. One that runs only as a subagent never could on pi.
    fn delegation_to(&self, name: &str) -> Action {
        let is_grounded =
            self.agent.mode() == Some(Mode::Subagent) && *self.agent.grant(GrantKind::Subagents) == Grant::Open;
        if is_grounded { Action::Deny } else { self.decide("task", name) }
    }

    fn names(&self, kind: GrantKind) -> impl Iterator<Item = &'a str> + use<'a> {
        self.agent.grant(kind).names().iter().map(|name| &**name)
    }

    pub(super) fn write_skills(&self, registries: &Registries, entry: &mut Table) {
        let added = registries.skills.entries().iter().map(|skill| &*skill.key);
        let registered = self.project.declarations().skills.iter().filter(|_| self.project.conventions().registers);
        let managed = builtin::managed_skills(Format::Current).map(|name| name as &str);
        let existing: Vec<&str> = added.chain(registered.map(|skill| &*skill.name)).chain(managed).collect();
        let (exists, mut seen): (Names, _) = (existing.iter().copied().collect(), Names::new());
        let written = self.names(GrantKind::Skills).filter(|name| exists.contains(name));
        let in_order = written.chain(existing.iter().copied()).filter(|name| seen.insert(name));
        let (open, closed): (Vec<&str>, Vec<&str>) =
            in_order.partition(|name| self.decide("skill", name) != Action::Deny);
        let old = entry.get("skills");
        let new = match self.agent.grant(GrantKind::Skills) {
            Grant::All if old.is_some_and(|old| old.items().len() > 1) => Node::string("*"),
            Grant::All => return,
            Grant::Only(names) if names.is_empty() && old.is_none_or(|old| !old.folds_to(&["all"])) => return,
            Grant::Only(_) => relisted(old, &open),
            Grant::Except(_) => Node::pair("exclude", relisted(old.and_then(|old| old.get("exclude")), &closed)),
            Grant::Open if closed.is_empty() => Node::string("*"),
            Grant::Open if open.is_empty() => Node::string("none"),
            Grant::Open if self.decide("skill", LATER_SKILL) == Action::Deny => list_of(&open),
            Grant::Open => Node::pair("exclude", list_of(&closed)),
        };
        entry.set("skills", new);
    }

    /// Gives whether it can start any declared agent. A grant cannot ask, so one that a rule asked about is left out.
    pub(super) fn write_subagents(&self, entry: &mut Table) -> bool {
        let others = self.project.agents().filter(|other| other.name.text != self.agent.name.text);
        let offered = others.filter(|other| is_offered(self.project, other, Harness::Pi)).map(|other| &*other.name);
        let (open, closed): (Vec<&str>, Vec<&str>) =
            offered.partition(|name| self.delegation_to(name) == Action::Allow);
        match self.agent.grant(GrantKind::Subagents) {
            Grant::Open if open.len() > MOST_LISTED && closed.is_empty() => entry.set("subagents", Node::string("*")),
            Grant::Open if !open.is_empty() => entry.set("subagents", list_of(&open)),
            Grant::All if entry.get("subagents").is_some_and(|old| old.items().len() > 1) => {
                entry.set("subagents", Node::string("*"))
            }
            _ => {}
        }
        !open.is_empty() || self.names(GrantKind::Subagents).any(|name| self.delegation_to(name) == Action::Allow)
    }

    /// `switched_off` are the tools that a version 1 agent's file turns off.
    pub(super) fn write_tools(&self, has_subagents: bool, switched_off: &[&str], entry: &mut Table) {
        // An agent that is described in the call needs no grant, and stands in for the built-in `general`.
        let inline = [self.delegation_to("general"), self.delegation_to("")]
            .into_iter()
            .max_by_key(|action| strictness(*action));
        let inline = inline.unwrap_or(Action::Deny);
        let delegates = has_subagents || inline != Action::Deny;

        let (tools, supplied) = (&self.project.declarations().tools, builtin::kortix_tools(Format::Current));
        let is_known = |name: &&str| {
            builtin::is_harness_tool(name, Format::Current)
                || NEWER_HARNESS_TOOLS.contains(name)
                || supplied.contains(name)
                || tools.named(name).is_some_and(|tool| tool.module.is_some())
        };
        // In version 2, a `tools` section left out the Kortix tools that it did not list.
        let mut closed: Vec<&str> = supplied.iter().copied().filter(|name| !tools.has(name)).collect();
        closed.extend(switched_off.iter().copied().filter(is_known));
        closed.extend(DELEGATION.into_iter().filter(|_| !delegates));

        let (old, mut seen) = (entry.get("tools"), Names::new());
        let known = self.names(GrantKind::Tools).filter(is_known);
        let new = if let Grant::Only(_) = self.agent.grant(GrantKind::Tools) {
            let open: Vec<&str> = known.filter(|name| !closed.contains(name) && seen.insert(name)).collect();
            if open.is_empty() { Node::string("none") } else { relisted(old, &open) }
        } else {
            let closed: Vec<&str> = known.chain(closed).filter(|name| seen.insert(name)).collect();
            match old.filter(|old| old.as_str().is_some()) {
                _ if !closed.is_empty() => {
                    Node::pair("exclude", relisted(old.and_then(|old| old.get("exclude")), &closed))
                }
                Some(all) => all.clone(),
                None => Node::string("*"),
            }
        };
        let grants_images = new.items().iter().any(|item| item.as_str() == Some("image_gen"))
            || new.as_str().is_some_and(|word| word != "none")
            || (new.is_map() && !new.items_of("exclude").iter().any(|item| item.as_str() == Some("image_gen")));
        entry.set("tools", new);

        // `exclude` no longer takes the name of an extension's tool.
        if let Grant::Except(_) = self.agent.grant(GrantKind::Tools) {
            let unknown = self
                .names(GrantKind::Tools)
                .filter(|name| !is_known(name) && !builtin::is_retired_tool(name, Format::Current));
            unknown.for_each(|name| rules::set(entry, name, Action::Deny));
        }
        let fallback = rules::mildest(entry, "agent").or(rules::mildest(entry, "*")).unwrap_or(Action::Allow);
        if delegates && fallback != inline {
            rules::set(entry, "agent", inline);
        }
        // `image_gen` now answers to `edit` too.
        let images = self.decide("image_gen", "");
        if grants_images && rules::mildest(entry, "edit").is_some_and(|edit| strictness(edit) < strictness(images)) {
            rules::set(entry, "image_gen", images);
        }
    }
}
