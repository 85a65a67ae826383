//! One name for all that a change widens, by which a team accepts it.
//!
//! Invariant: it rests on what each change means and on what it brings in, never on words, examples or places. What is
//! new as a whole is hashed as a whole, since nothing compares its parts; and so is the project, where that was not
//! compared.

use remit_manifest::{Documents, File, Skill};
use remit_model::{
    Agent, BUILT_IN_AGENT, Behavior, FileState, Grant, GrantKind, Grants, Harness, Name, Names, Opaque,
    PLATFORM_CONNECTORS, Project, Reading, Repository, Role, Setting, Span, Workspace, team::TeamRules, unread_fields,
};
use remit_policy::authority::{
    Risk,
    connector::route::{Route, loaded},
};
use sha2::{Digest, Sha256};

use super::{
    change::{Change, ConnectorChange, Edit, SettingChange, TriggerChange, What},
    commands,
    comparison::Side,
    files::is_acceptance,
    words::describe,
};
use crate::{
    Sides,
    connectors::{Search, lines},
    tools::{self, Difference},
};

/// Of the hash. A change cannot be made to share this many with another.
const DIGEST_BYTES: usize = 20;

/// Facts in no order, each of some parts.
#[derive(Default)]
struct Facts {
    hashes: Vec<String>,
    /// What the next facts are about.
    about: String,
    /// Some file has neither a text nor a content id.
    is_partial: bool,
}

fn hash(parts: &mut dyn Iterator<Item = &str>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    let digits = hasher.finalize().into_iter().take(DIGEST_BYTES).flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

fn switch(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

impl Facts {
    fn add(&mut self, parts: &[&str]) {
        self.hashes.push(hash(&mut parts.iter().copied().chain([&*self.about])));
    }

    fn each(&mut self, tag: &str, names: &mut dyn Iterator<Item = &str>) {
        names.for_each(|name| self.add(&[tag, name]));
    }

    fn settings(&mut self, tag: &str, settings: &[Setting]) {
        settings.iter().for_each(|setting| self.add(&[tag, &setting.path, &setting.value.canonical()]));
    }

    fn changed(&mut self, tag: &str, settings: &[SettingChange]) {
        for SettingChange { path, after, before: _, span: _, harness: _ } in settings {
            self.add(&[tag, path, &after.as_ref().map(Opaque::canonical).unwrap_or_default()]);
        }
    }

    /// Line endings do not count, since Git may convert them.
    fn file(&mut self, path: &str, file: Option<&File>) {
        match file.map(|file| (file.content_id(), file.text())) {
            None => self.add(&["deleted", path]),
            Some((Some(id), _)) => self.add(&["id", path, id]),
            Some((None, Some(text))) => self.add(&["text", path, &text.replace("\r\n", "\n")]),
            Some((None, None)) => self.is_partial = true,
        }
    }

    fn grant(&mut self, kind: &str, grant: &Grant) {
        let form = match grant {
            Grant::All => "all",
            Grant::Only(_) => "only",
            Grant::Except(_) => "except",
            Grant::Open => "open",
        };
        self.add(&[kind, form]);
        self.each(kind, &mut grant.names().iter().map(|name| &**name));
    }
}

struct Digester<'a> {
    workspaces: Sides<&'a Workspace>,
    harnesses: &'a [Harness],
    changes: &'a [Change],
    facts: Facts,
    needs_everything: bool,
    /// The agents whose tool calls have been gone through.
    compared: Names<'a>,
}

/// The digest, and whether it covers all that it should.
pub(super) fn digest(workspaces: Sides<&Workspace>, harnesses: &[Harness], changes: &[Change]) -> (String, bool) {
    let facts = Facts::default();
    let mut this = Digester { workspaces, harnesses, changes, facts, needs_everything: false, compared: Names::new() };
    for change in changes.iter().filter(|change| describe(change).direction.counts_as_wider()) {
        this.facts.about = change.agent.as_deref().unwrap_or_default().into();
        this.change(change);
    }
    if !this.facts.hashes.is_empty() {
        this.newcomers();
    }
    this.facts.about.clear();
    for file in this.documents().files().iter().filter(|file| this.needs_everything && !is_acceptance(&file.path)) {
        this.facts.file(&file.path, Some(file));
    }
    let sorted: Names = this.facts.hashes.iter().map(String::as_str).collect();
    (hash(&mut sorted.into_iter()), !this.facts.is_partial)
}

impl<'a> Digester<'a> {
    fn documents(&self) -> &'a Documents {
        self.workspaces[1].documents()
    }

    fn projects(&self, reading: Reading) -> Sides<&'a Project> {
        self.workspaces.map(|side| side.project().under(reading))
    }

    fn old_name(&self, name: &'a str) -> &'a str {
        let renamed = |change: &'a Change| match &change.what {
            What::Renamed { from } if change.agent.as_deref() == Some(name) => Some(&**from),
            _ => None,
        };
        self.changes.iter().find_map(renamed).unwrap_or(name)
    }

    /// Each kind of change is named here, so a new one does not compile until it has a meaning.
    fn change(&mut self, Change { agent: name, what, is_only_today, span: _, harness: _ }: &'a Change) {
        let reading = if *is_only_today { Reading::Today } else { Reading::Declared };
        let ([base, head], documents, facts) = (self.projects(reading), self.documents(), &mut self.facts);
        let (agent, declared) = (name.as_deref().and_then(|name| head.agent(name)), head.declarations());
        match what {
            What::Uncompared(_) | What::Governed(_) | What::RunsOnOpenCode(_) => self.needs_everything = true,
            What::BuiltInAgent(is_on) => {
                facts.add(&["built-in agent", switch(*is_on)]);
                Grants::KINDS.into_iter().for_each(|kind| self.granted(head, None, kind, &Grant::All));
            }
            What::DefaultAgent { holds_more: _ } => facts.add(&["default agent"]),
            What::NoDefaultAgent => facts.add(&["no default agent"]),
            What::Starts { .. } | What::ChangesWhileStopped | What::StillCompiled | What::LosesFrontmatter { .. } => {
                self.whole_agent(head, agent);
            }
            What::Stops(_) | What::Removed => facts.add(&["stops"]),
            What::Renamed { from } => facts.add(&["renamed", from]),
            What::Replaced => facts.add(&["replaced"]),
            What::Role { as_subagent, can } => facts.add(&["role", switch(*as_subagent), switch(*can)]),
            What::ByteOrderMark { is_added } => facts.add(&["byte order mark", switch(*is_added)]),
            What::Permissions { permissions, is_all, is_gain: _ } => {
                facts.each("permission", &mut permissions.names().into_iter().chain(is_all.then_some("*")));
            }
            What::Names { kind, names, is_gain: _ } => {
                let granted = agent.map(|agent| agent.grant(*kind)).filter(|_| *names == Grant::All).unwrap_or(names);
                self.granted(head, agent, *kind, granted);
            }
            What::SecretsByName(names) => facts.each("secret by name", &mut names.iter().map(|name| &**name)),
            What::SecretsDeclared(names) => facts.each("secret declared", &mut names.iter().map(|name| &**name)),
            What::Repository(is_on) => facts.add(&["repository", switch(*is_on)]),
            What::PushesDefaultBranch => facts.add(&["pushes"]),
            What::Codemode(is_on) => facts.add(&["codemode", switch(*is_on)]),
            // It follows from the other changes, and from whichever agents the base has by now.
            What::Reaches(_) => {}
            What::Calls(Difference::Moved(_)) => name.iter().for_each(|name| self.calls(name)),
            What::Calls(Difference::QuestionInSlack) => facts.add(&["question in Slack"]),
            What::Calls(Difference::AsSubagent(tool, can)) => facts.add(&["as a subagent", tool, switch(*can)]),
            What::Calls(Difference::LiftsCallersAsk(does)) => facts.add(&["lifts an ask", switch(*does)]),
            What::Calls(Difference::FaultForAll(_)) => self.needs_everything = true,
            What::Calls(Difference::Unreadable(_) | Difference::Program | Difference::TooIntricate) => {
                self.whole_agent(head, agent);
            }
            What::ConnectorCalls { slug, shift: _ } => self.connector_calls([base, head], agent, slug),
            What::SuppliedConnectors(slugs) => {
                slugs.iter().for_each(|slug| self.connector_calls([base, head], None, slug))
            }
            What::Connector { slug, how: ConnectorChange::Moves(settings) } => {
                facts.changed(&["connector ", slug].concat(), settings)
            }
            What::Connector {
                slug,
                how: ConnectorChange::Opens { .. } | ConnectorChange::Closes(_) | ConnectorChange::Unreadable(_),
            } => {
                self.whole_connector(head, agent, slug);
            }
            What::Trigger { slug, how: TriggerChange::Runs(settings) } => {
                facts.changed(&["trigger ", slug].concat(), settings)
            }
            What::Trigger { slug, how: _ } => {
                facts.add(&["trigger", slug]);
                facts.settings(
                    &["trigger ", slug].concat(),
                    declared.triggers.named(slug).map_or(&[], |trigger| &trigger.unread),
                );
            }
            What::Tool { name, edit: _ } => {
                let module = declared.tools.named(name).and_then(|tool| tool.module.as_ref());
                facts.add(&["tool", name, &module.map(Opaque::canonical).unwrap_or_default()]);
            }
            What::Command { name, edit: _ } => self.whole_commands(reading, &|other| other == &**name),
            What::CommandRuns { name, snippets } => {
                facts.each(&["command ", name].concat(), &mut snippets.iter().map(String::as_str))
            }
            What::Extension { name, settings } => facts.changed(&["extension ", name].concat(), settings),
            What::App { name, edit, settings } => {
                facts.add(&["app", name, switch(*edit != Edit::Removed)]);
                facts.changed(&["app ", name].concat(), settings);
            }
            // Of the holder's words, only its name counts.
            What::Unread { holder, settings } => {
                facts.changed(
                    &["key ", holder.as_deref().and_then(|holder| holder.split_once('`')).unwrap_or_default().1]
                        .concat(),
                    settings,
                );
            }
            What::Reworded(_) | What::Prompt => {}
            What::Files { role: _, files } => {
                files.iter().for_each(|(path, _)| facts.file(path, documents.files().get(path)))
            }
            What::Inert(_) => {
                let patterns = remit_model::Inert::of(documents).patterns;
                facts.add(&["inert", &hash(&mut patterns.iter().map(|pattern| &**pattern))]);
            }
            What::TeamRule { name, how: _ } => {
                let rules = TeamRules::of(documents);
                // The name may stand for a file that could not be read, and then for every rule that it has now.
                let is_whole = TeamRules::of(self.workspaces[0].documents()).named(name).is_none();
                facts.add(&["team rule", name]);
                for rule in rules.rules.iter().filter(|rule| is_whole || rule.name.text == *name) {
                    facts.add(&["team rule", &rule.name, &rule.written.canonical()]);
                }
            }
        }
    }

    /// Who holds each skill, App and command that the base lacks, and its settings. A review tells of such a thing once,
    /// however many hold it and whatever it says.
    fn newcomers(&mut self) {
        let [base, head] = self.workspaces.map(|side| Side::new(side, Reading::Declared, self.harnesses));
        let declared = |side: &Side, kind| -> Vec<(Name, Vec<Setting>)> {
            let skill = |skill: &Skill| {
                let unread = skill.file.and_then(|file| unread_fields(file, Role::Skill));
                (Name::new(skill.name, Span::default()), unread.unwrap_or_default())
            };
            match kind {
                GrantKind::Skills => side.documents.skills().iter().map(skill).collect(),
                GrantKind::Commands => commands::of(side).into_iter().map(|new| (new.name, new.unread)).collect(),
                _ => {
                    side.project.declarations().apps.iter().map(|app| (app.name.clone(), app.unread.clone())).collect()
                }
            }
        };
        for kind in [GrantKind::Skills, GrantKind::Commands, GrantKind::Apps] {
            let (before, key) = (declared(&base, kind), head.project.conventions().key_of(kind));
            let known: Names = before.iter().map(|(name, _)| &**name).collect();
            for (name, settings) in declared(&head, kind).iter().filter(|(name, _)| !known.contains(&**name)) {
                let holders = head.project.running().filter(|agent| agent.grant(kind).covers(kind, name));
                let built_in = head.project.has_built_in_agent().then_some(BUILT_IN_AGENT);
                for holder in holders.map(|agent| &*agent.name).chain(built_in) {
                    self.facts.about = holder.into();
                    self.facts.add(&["holds", key, name]);
                    self.facts.settings(&[key, " ", name].concat(), settings);
                }
            }
        }
    }

    fn calls(&mut self, name: &'a str) {
        if !self.compared.insert(name) {
            return;
        }
        let declared = self.harnesses.iter().map(|harness| (Reading::Declared, *harness));
        let has_today = self.workspaces.iter().any(|side| side.project().today().is_some());
        for (reading, harness) in declared.chain(has_today.then_some((Reading::Today, Harness::Pi))) {
            let projects = self.projects(reading);
            match tools::widened(projects, [self.old_name(name), name], harness) {
                Some(regions) => self.facts.each(harness.id(), &mut regions.iter().map(String::as_str)),
                None => self.whole_agent(projects[1], projects[1].agent(name)),
            }
        }
    }

    fn connector_calls(&mut self, [base, head]: Sides<&'a Project>, agent: Option<&'a Agent>, slug: &str) {
        let before = agent.and_then(|agent| base.agent(self.old_name(&agent.name)));
        let route = |project, agent| Route::of(project, agent, slug).unwrap_or_else(|_| Route::of_api(project));
        match Search::new(head.platform()).widened([&route(base, before), &route(head, agent)]) {
            Ok(regions) if !regions.is_empty() => {
                self.facts.each(&["calls ", slug].concat(), &mut regions.iter().map(String::as_str))
            }
            _ => self.whole_connector(head, agent, slug),
        }
    }

    fn whole_connector(&mut self, head: &Project, agent: Option<&Agent>, slug: &str) {
        let tag = ["connector ", slug].concat();
        self.facts.add(&[&tag]);
        match (Route::of(head, agent, slug), loaded(head, slug)) {
            (Ok(route), connector) => {
                for risk in [Risk::Read, Risk::Write] {
                    let meanings: Vec<String> = lines(&route, risk).iter().map(|line| line.meaning()).collect();
                    self.facts.add(&[&tag, &hash(&mut meanings.iter().map(String::as_str))]);
                }
                for connector in connector.iter() {
                    [&connector.target, &connector.unread].into_iter().for_each(|keys| self.facts.settings(&tag, keys));
                }
            }
            (Err(stop), Some(connector)) if stop.refusal.is_none() => {
                self.facts.add(&[&tag, &connector.written.canonical()])
            }
            (Err(_), _) => {}
        }
    }

    fn whole_commands(&mut self, reading: Reading, is_meant: &dyn Fn(&str) -> bool) {
        let side = Side::new(self.workspaces[1], reading, self.harnesses);
        for command in commands::of(&side).iter().filter(|command| is_meant(&command.name)) {
            let tag = ["command ", &command.name].concat();
            self.facts.each(&tag, &mut commands::snippets(command.text).into_iter().chain([""]));
            self.facts.settings(&tag, &command.unread);
        }
    }

    /// A grant, with what its names stand for, which may be new as well.
    fn granted(&mut self, head: &Project, agent: Option<&Agent>, kind: GrantKind, grant: &Grant) {
        let (declared, covers) = (head.declarations(), |name: &str| grant.covers(kind, name));
        self.facts.grant(head.conventions().key_of(kind), grant);
        match kind {
            GrantKind::Connectors => {
                let slugs = declared
                    .connectors
                    .iter()
                    .map(|connector| &*connector.slug)
                    .chain(PLATFORM_CONNECTORS.iter().copied());
                slugs.filter(|slug| covers(slug)).for_each(|slug| self.whole_connector(head, agent, slug));
            }
            GrantKind::Extensions => {
                for extension in declared.extensions.iter().filter(|extension| covers(&extension.name)) {
                    self.facts.settings(&["extension ", &extension.name].concat(), &extension.unread);
                }
            }
            GrantKind::Skills => {
                for skill in self.documents().skills().iter().filter(|skill| covers(skill.name)) {
                    let unread = skill.file.and_then(|file| unread_fields(file, Role::Skill));
                    self.facts.settings(&["skill ", skill.name].concat(), &unread.unwrap_or_default());
                }
            }
            // A command that is new is a change of its own.
            GrantKind::Commands
            | GrantKind::Permissions
            | GrantKind::Secrets
            | GrantKind::Apps
            | GrantKind::Subagents
            | GrantKind::Tools => {}
        }
    }

    /// All of an agent that is not wording.
    fn whole_agent(&mut self, head: &Project, agent: Option<&Agent>) {
        let Some(agent) = agent else {
            self.needs_everything = true;
            return;
        };
        let Agent {
            name: _,
            runs: _,
            grants: _,
            permissions: _,
            repository,
            policy_sets,
            malformed,
            behavior,
            file,
            codemode,
            is_program,
            shell_commands: _,
            wording: _,
            unread,
            written,
            memo: _,
        } = agent;
        let Behavior { rules, written_rules, roles, instructions: _, unread: unread_fields, written: frontmatter } =
            &**behavior;
        Grants::KINDS.into_iter().for_each(|kind| self.granted(head, Some(agent), kind, agent.grant(kind)));
        let shared = head.declarations().opencode.as_ref().and_then(|settings| settings.written_rules.as_ref());
        self.facts.add(&[
            "agent",
            &written_rules.canonical(),
            &shared.map(|rules| rules.value.canonical()).unwrap_or_default(),
            &policy_sets.written.canonical(),
            &roles.mode.value.map_or(3, |mode| mode as u8).to_string(),
            &(codemode.value as u8).to_string(),
            switch(roles.is_off),
            switch(*is_program),
            switch(matches!(repository, Repository::Switch(switch) if switch.value)),
            switch(matches!(file.state, FileState::Read { has_bom: false })),
        ]);
        self.facts.settings("key", unread);
        self.facts.settings("field", unread_fields);
        if malformed.is_some() || rules.is_err() || !agent.is_running() {
            self.facts.add(&["as written", &written.canonical(), &frontmatter.canonical()]);
        }
        if let Some(path) =
            file.path.as_deref().filter(|_| !matches!(file.state, FileState::Read { .. } | FileState::Unused))
        {
            self.facts.file(path, self.documents().files().find(path));
        }
    }
}
