//! Which agents run, and how each one's behaviour and settings differ.

use std::rc::Rc;

use remit_model::{
    Action, Agent, AgentFile, Behavior, Codemode, FileState, Harness, Instructions, Mode, Project, Repository, Roles,
    Runs, Setting, Span,
};
use remit_policy::tools::compile::BUILT_IN_SUBAGENTS;

use super::{
    change::What,
    comparison::{Comparison, same_text},
    words::{describe, worst_first},
};
use crate::{
    Sides,
    tools::{self, Difference},
};

/// Finding who was renamed sets each agent that goes against each that comes.
const MOST_RENAMES: usize = 50;

impl<'a> Comparison<'a> {
    /// An agent that goes is taken for one that comes if they share a file or a prompt, or are written alike.
    pub(super) fn find_renames(&mut self) {
        let [base, head] = self.projects();
        let only_in = |own: &'a Project, other: &Project| -> Vec<&'a Agent> {
            own.running().filter(|agent| other.agent(&agent.name).is_none()).take(MOST_RENAMES).collect()
        };
        let (gone, mut come) = (only_in(base, head), only_in(head, base));
        let has_same_prompt = |old: &Agent, new: &Agent| {
            let prompts = base.prompt(old).zip(head.prompt(new));
            prompts.is_some_and(|((old, _), (new, _))| !old.trim().is_empty() && same_text(old, new))
        };
        for old in gone {
            let has_same_file = |new: &Agent| old.file.path.is_some() && old.file.path == new.file.path;
            let is_same = |new: &&Agent| has_same_file(new) || has_same_prompt(old, new) || old.is_written_like(new);
            if let Some(new) = come.iter().position(is_same).map(|at| come.remove(at)) {
                self.renamed.insert(old.name.text.clone(), new.name.text.clone());
            }
        }
    }

    /// The agent of the base that one of the head continues.
    pub(super) fn old_self(&self, agent: &Agent) -> Option<&'a Agent> {
        let old_name = || self.renamed.iter().find(|(_, new)| **new == agent.name.text).map(|(old, _)| old);
        self.base.project.agent(&agent.name).or_else(|| self.base.project.agent(old_name()?))
    }

    pub(super) fn compare_agents(&mut self) {
        let [base, head] = self.projects();
        for after in head.distinct() {
            self.compare_agent(after);
        }
        for before in base.agents().filter(|agent| head.agent(&agent.name).is_none() && !head.is_ungoverned()) {
            if before.is_running() && !self.renamed.contains_key(&before.name.text) {
                self.add(Some(&before.name), What::Removed, None);
            }
            self.note_built_in_subagent(&before.name);
        }
    }

    pub(super) fn compare_agent(&mut self, after: &'a Agent) {
        let (name, before) = (Some(&*after.name), self.old_self(after));
        match (before.filter(|before| before.is_running()), after.runs) {
            (Some(before), Runs::Yes) => {
                if before.name.text != after.name.text {
                    self.add(name, What::Renamed { from: before.name.text.clone() }, Some(after.name.span));
                }
                self.compare_grants([before, after]);
                self.compare_behavior([before, after]);
            }
            (None, Runs::Yes) => {
                let what = What::Starts { is_new: before.is_none(), holdings: self.holdings(after) };
                self.add(name, what, Some(after.name.span));
            }
            (was_running, Runs::No(stop, span)) => {
                if was_running.is_some() {
                    self.add(name, What::Stops(stop), span);
                    self.note_built_in_subagent(&after.name);
                }
                self.compare_stopped(before, after);
            }
        }
    }

    fn note_built_in_subagent(&mut self, name: &str) {
        if BUILT_IN_SUBAGENTS.contains(&name) && !self.head.project.conventions().registers {
            self.add(Some(name), What::Replaced, None);
        }
    }

    /// An agent with no grant can still matter: a harness may compile it, and start it as a subagent.
    fn compare_stopped(&mut self, before: Option<&'a Agent>, after: &'a Agent) {
        let what = match before {
            _ if !after.is_enabled() || before.is_some_and(|before| before.is_written_like(after)) => return,
            _ if self.head.project.conventions().drops_faulty_entries => {
                if before.is_some_and(|before| !before.is_running() && !self.would_gain([before, after])) {
                    return;
                }
                What::ChangesWhileStopped
            }
            Some(before) if before.is_enabled() => return self.compare_behavior([before, after]),
            Some(_) | None => What::StillCompiled,
        };
        self.add(Some(&after.name), what, Some(after.name.span));
    }

    /// Whether it might gain anything if it ran on both sides.
    fn would_gain(&mut self, agents: Sides<&'a Agent>) -> bool {
        let first = self.changes.len();
        self.compare_grants(agents);
        self.compare_behavior(agents);
        self.changes.split_off(first).iter().any(|change| describe(change).direction.counts_as_wider())
    }

    /// Each field of an agent is named here, so a new one does not compile until it is compared.
    fn compare_behavior(&mut self, agents: Sides<&'a Agent>) {
        let [before, after] = agents;
        let Agent {
            name,
            // `compare_agents`
            runs: _,
            // `compare_grants`, and `compare_calls` for those that a harness enforces
            grants: _,
            permissions: _,
            repository: _,
            // `compare_connectors`
            policy_sets: _,
            // `compare_calls`
            malformed: _,
            is_program,
            behavior,
            file: AgentFile { path: _, state },
            codemode,
            // Also in `unread`
            shell_commands: _,
            wording: _,
            unread,
            written: _,
            memo: _,
        } = after;
        let Behavior { rules: _, written_rules: _, roles: _, instructions: _, unread: unread_fields, written: _ } =
            &**behavior;

        let first = self.changes.len();
        if !is_program {
            self.compare_calls(agents);
        }
        if [before, after].iter().all(|agent| agent.file.state.is_at_hand()) {
            self.compare_roles(agents);
            // A file that gives its agent's own name says nothing.
            let [old, new] = [(before, &before.behavior.unread), (after, unread_fields)].map(|(agent, fields)| {
                let is_own_name =
                    |field: &&Setting| &*field.path == "name" && field.value.as_str() == Some(&agent.name);
                fields.iter().filter(|field| !is_own_name(field)).cloned().collect::<Vec<_>>()
            });
            self.compare_unread(Some(name), None, &old, &new);
            self.compare_wording(agents);
        }
        match (&before.file.state, state) {
            (FileState::Read { .. } | FileState::Unused, FileState::Dropped(span)) => {
                self.fold(first, name, Some(*span))
            }
            (FileState::Read { .. } | FileState::Unused, FileState::Missing) => self.fold(first, name, None),
            (FileState::Read { has_bom: had }, FileState::Read { has_bom }) if had != has_bom => {
                self.compare_byte_order_mark(agents, *has_bom);
            }
            _ => {}
        }

        let [was_on, is_on] = [before.codemode, *codemode].map(|codemode| codemode.value != Codemode::Off);
        // On the older pi no subagent had it.
        let [older, newer] = self.projects().map(|side| side.conventions().has_newer_pi);
        let never_had_it = !older && newer && !is_on && before.mode() == Some(Mode::Subagent);
        if was_on != is_on && !never_had_it && self.harnesses.contains(&Harness::Pi) {
            self.add(Some(name), What::Codemode(is_on), codemode.span).harness = self.only_on(Some(Harness::Pi));
        }
        // With the switch on, a session had the whole repository cloned, which `workspace.repos` now asks for.
        let had_clone = matches!(before.repository, Repository::Switch(switch) if switch.value)
            && after.repository == Repository::ByPermission;
        let [old, new] = [&before.unread, unread].map(|settings| {
            settings
                .iter()
                .filter(|setting| !had_clone || &*setting.path != "workspace.repos")
                .cloned()
                .collect::<Vec<_>>()
        });
        self.compare_unread(Some(name), None, &old, &new);
    }

    /// The changes since `first` all follow from lost frontmatter, and become one.
    fn fold(&mut self, first: usize, agent: &str, broken_at: Option<Span>) {
        let effects = worst_first(self.changes.split_off(first));
        self.add(Some(agent), What::LosesFrontmatter { is_missing: broken_at.is_none(), effects }, broken_at);
    }

    fn compare_calls(&mut self, agents: Sides<&'a Agent>) {
        let is_alike = |told: &mut What, other: &What| match (told, other) {
            (What::Calls(told), What::Calls(other)) => told.absorbs(other),
            _ => false,
        };
        self.on_each_harness(is_alike, &|this, harness| {
            for difference in tools::compare(this.projects(), agents.map(|agent| &*agent.name), [harness; 2]) {
                this.add_difference(agents[1], difference);
            }
        });
    }

    pub(super) fn add_difference(&mut self, agent: &Agent, difference: Difference) {
        // A rule that is gone has no place in the head, so the change points at the agent.
        let span = difference.span().unwrap_or(agent.name.span);
        self.add(Some(&agent.name), What::Calls(difference), Some(span));
    }

    fn compare_roles(&mut self, agents: Sides<&'a Agent>) {
        let is_alike = |told: &mut What, other: &What| match (&*told, other) {
            (What::Role { as_subagent: a, can: b }, What::Role { as_subagent, can }) => (a, b) == (as_subagent, can),
            _ => false,
        };
        self.on_each_harness(is_alike, &|this, harness| {
            let ([base, head], [before, after]) = (this.projects(), agents);
            let [had, has] = [(base, before), (head, after)].map(|(project, agent)| {
                let Roles { mode, is_off } = agent.behavior.roles;
                let needs_mode = harness == Harness::Pi && !project.conventions().has_newer_pi;
                let mode = mode.value.unwrap_or(if needs_mode { Mode::Primary } else { Mode::All });
                [!is_off && mode != Mode::Subagent, !is_off && mode != Mode::Primary]
            });
            let span = after.behavior.roles.mode.span.unwrap_or(after.name.span);
            for ((could, can), as_subagent) in had.into_iter().zip(has).zip([false, true]) {
                if could != can {
                    this.add(Some(&after.name), What::Role { as_subagent, can }, Some(span));
                }
            }
        });
    }

    /// The rules are compared as written, but behind a byte order mark Kortix may see none of them.
    fn compare_byte_order_mark(&mut self, [before, after]: Sides<&Agent>, is_added: bool) {
        let actions =
            |agent: &Agent| agent.behavior.rules.as_ref().map_or(vec![Action::Allow], |rules| rules.actions());
        let matters = match is_added {
            true => !actions(before).is_empty() || before.mode().is_some() || before.behavior.roles.is_off,
            // With no frontmatter an agent is no subagent on pi, and has OpenCode's defaults there.
            false => {
                after.mode().is_some_and(|mode| mode != Mode::Primary)
                    || (self.harnesses.contains(&Harness::OpenCode)
                        && actions(after).iter().any(|action| *action != Action::Deny))
            }
        };
        if matters {
            let file = after.file.path.as_ref().and_then(|path| self.head.documents.files().find(path));
            self.add(Some(&after.name), What::ByteOrderMark { is_added }, file.map(|file| Span::new(file.id, 0..0)));
        }
    }

    fn compare_wording(&mut self, agents: Sides<&'a Agent>) {
        let [base, head] = self.projects();
        let [before, after] = agents.map(|agent| {
            let Instructions { description: _, model: _, wording } = &agent.behavior.instructions;
            let is_prompt = |setting: &&Setting| matches!(&*setting.path, "prompt" | "prompt_file");
            wording.iter().chain(&agent.wording).filter(|setting| !is_prompt(setting)).cloned().collect::<Vec<_>>()
        });
        let (name, reworded) = (Some(&*agents[1].name), self.differing(&before, &after));
        if let Some(first) = reworded.first() {
            let keys: Vec<Rc<str>> = reworded.iter().map(|setting| setting.path.clone()).collect();
            self.add(name, What::Reworded(keys), first.span.or(Some(agents[1].name.span)));
        }
        let (old, new) = (base.prompt(agents[0]).unzip(), head.prompt(agents[1]).unzip());
        if !same_text(old.0.unwrap_or_default(), new.0.unwrap_or_default()) {
            self.add(name, What::Prompt, new.1);
        }
    }
}
