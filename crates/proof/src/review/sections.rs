//! How all that a manifest declares besides its agents differs.

use remit_model::{
    Agent, BUILT_IN_AGENT, Declarations, Declared, Grant, GrantKind, Harness, Name, OpenCodeSettings, Project,
    Registry, Tool, Trigger,
};
use remit_policy::authority::{Authority, Ceiling, SERVER_GRANTS, permissions::APP_READ};

use super::{
    change::{Edit, TriggerChange, Uncompared, What},
    comparison::Comparison,
    words::describe,
};

/// Each entry of the head with the base's of its name, and then those that the head lacks.
fn paired<'a, T>(
    before: &'a Registry<T>,
    after: &'a Registry<T>,
    name: fn(&T) -> &str,
) -> impl Iterator<Item = (&'a str, Option<&'a T>, Option<&'a T>)> {
    let all = after.iter().chain(before.iter().filter(move |old| !after.has(name(old))));
    all.map(name).map(|name| (name, before.named(name), after.named(name)))
}

impl<'a> Comparison<'a> {
    /// Each field is named here, so a new one does not compile until it is compared.
    pub(super) fn compare_declarations(&mut self) {
        let [base, head] = self.projects();
        let before = base.declarations();
        let Declarations {
            is_ungoverned,
            // `compare_halted`
            halted_at: _,
            default_agent,
            has_built_in_agent,
            // `compare_connectors`
            connectors: _,
            policies: _,
            triggers,
            secrets,
            tools,
            // Also `compare_grants`, for each agent
            skills,
            // `compare_commands`
            commands: _,
            extensions,
            apps,
            opencode,
            // It selects nothing.
            names_opencode: _,
            unread,
            written: _,
        } = head.declarations();

        if is_ungoverned.value != before.is_ungoverned.value {
            self.add(None, What::Governed(!is_ungoverned.value), is_ungoverned.span);
        }
        if has_built_in_agent.value != before.has_built_in_agent.value {
            self.add(Some(BUILT_IN_AGENT), What::BuiltInAgent(has_built_in_agent.value), has_built_in_agent.span);
        }
        self.compare_default(default_agent.as_ref());
        self.compare_connectors();
        for (_, old, new) in paired(&before.triggers, triggers, |trigger| &trigger.slug) {
            self.compare_trigger(old, new);
        }
        self.compare_secrets(&before.secrets, secrets);
        self.compare_tools(&before.tools, tools);
        // With no agent declared, no grant keeps a session from a new skill.
        let is_new = |name: &Name| !before.skills.named(name).is_some_and(|old| old.loads);
        let added = skills.iter().filter(|skill| skill.loads && is_ungoverned.value && is_new(&skill.name));
        let added: Vec<Name> = added.map(|skill| skill.name.clone()).collect();
        if let Some(span) = added.first().map(|name| name.span) {
            self.add(
                None,
                What::Names { kind: GrantKind::Skills, is_gain: true, names: Grant::Only(added) },
                Some(span),
            );
        }
        self.compare_commands();
        self.compare_extensions(&before.extensions, extensions);
        self.compare_apps(&before.apps, apps);
        self.compare_opencode(before.opencode.as_ref(), opencode.as_ref());
        // A blank head is already reported as ungoverned.
        if !head.is_blank() || base.is_ungoverned() {
            self.compare_unread(None, None, &before.unread, unread);
        }
    }

    /// Comes last. A project that was halted already, and would gain nothing if it ran, is no news.
    pub(super) fn compare_halted(&mut self) {
        let [before, after] = self.projects().map(Project::declarations);
        let may_gain = self.changes.iter().any(|change| describe(change).direction.counts_as_wider());
        if after.halted_at.is_some() && after.written != before.written && (before.halted_at.is_none() || may_gain) {
            self.add(None, What::Uncompared(Uncompared::Halted), after.halted_at);
        }
    }

    fn compare_default(&mut self, written: Option<&Name>) {
        let ([base, head], span) = (self.projects(), written.map(|name| name.span));
        let old = base.default_agent();
        if old.map(|old| self.new_name(old)) == head.default_agent() || head.is_ungoverned() || base.is_ungoverned() {
            return;
        }
        let Some(new) = head.default_agent() else {
            self.add(None, What::NoDefaultAgent, span);
            return;
        };
        let before = Authority::new(base, old.unwrap_or_default(), Ceiling::Default);
        let after = Authority::new(head, new, Ceiling::Default);
        let has_more = |&kind: &GrantKind| !after.grant(kind).beyond(kind, before.grant(kind)).is_empty();
        let holds_more =
            SERVER_GRANTS.iter().any(has_more) || !after.effective().without(before.effective()).is_empty();
        self.add(Some(new), What::DefaultAgent { holds_more }, span);
    }

    fn compare_trigger(&mut self, before: Option<&'a Trigger>, after: Option<&'a Trigger>) {
        let head = self.head.project;
        let (how, trigger) = match (before.filter(|old| old.is_on), after.filter(|new| new.is_on)) {
            (None, None) => return,
            (None, Some(new)) => (TriggerChange::Starts, new),
            (Some(old), None) => (TriggerChange::Stops, after.unwrap_or(old)),
            (Some(old), Some(new)) => {
                let Trigger { slug: _, is_on: _, has_error, agent: _, calls_app: _, wording, unread } = new;
                let (moved, reworded) = (self.differing(&old.unread, unread), self.differing(&old.wording, wording));
                let how = match head.agent_run_by(old).map(|name| self.new_name(name)) == head.agent_run_by(new) {
                    false => TriggerChange::OtherAgent,
                    true if !moved.is_empty() => TriggerChange::Runs(moved),
                    true if old.has_error && (!has_error || !reworded.is_empty()) => TriggerChange::Mended,
                    true if reworded.is_empty() => return,
                    true => TriggerChange::Reworded,
                };
                (how, new)
            }
        };
        let what = What::Trigger { slug: trigger.slug.text.clone(), how };
        self.add(head.agent_run_by(trigger), what, after.map(|new| new.slug.span));
    }

    /// A declaration delivers nothing by itself, but it announces a secret to the agents that receive them all.
    fn compare_secrets(&mut self, before: &[Name], after: &[Name]) {
        let added = Grant::Only(after.to_vec()).beyond(GrantKind::Secrets, &Grant::Only(before.to_vec()));
        let (Some(first), head) = (added.names().first(), self.head.project) else { return };
        let takers = head.running().filter(|agent| *agent.grant(GrantKind::Secrets) == Grant::All);
        let starter = (head.is_ungoverned() || head.has_built_in_agent()).then_some(None);
        for agent in takers.map(|agent| Some(&*agent.name)).chain(starter) {
            self.add(agent, What::SecretsDeclared(added.names().to_vec()), Some(first.span));
        }
    }

    fn compare_tools(&mut self, before: &'a Registry<Tool>, after: &'a Registry<Tool>) {
        for (name, old, new) in paired(before, after, |tool| &tool.name) {
            let [had, has] = [old, new].map(|tool| {
                let Tool { name: _, declared_at: _, module, loads } = tool?;
                loads.then_some(module)
            });
            // The current format loads all of Kortix's own tools, and leaves it to each agent's grant.
            let head = self.head.project;
            let is_closed = |agent: &Agent| !agent.grant(GrantKind::Tools).covers(GrantKind::Tools, name);
            let is_idle = || {
                head.conventions().registers
                    && !head.is_ungoverned()
                    && !head.has_built_in_agent()
                    && head.agents().all(is_closed)
            };
            if had != has && !(had.is_none() && has == Some(&None) && is_idle()) {
                self.add(
                    None,
                    What::Tool { name: name.into(), edit: Edit::between(had, has) },
                    new.and_then(|tool| tool.declared_at),
                );
            }
        }
    }

    /// One that comes or goes matters to the agents that are granted it.
    fn compare_extensions(&mut self, before: &Registry<Declared>, after: &Registry<Declared>) {
        for Declared { name, loads: _, wording: _, unread } in after.iter() {
            let settings = before.named(name).map(|old| self.differing(&old.unread, unread)).unwrap_or_default();
            if !settings.is_empty() {
                self.add(None, What::Extension { name: name.text.clone(), settings }, Some(name.span));
            }
        }
    }

    fn compare_apps(&mut self, before: &'a Registry<Declared>, after: &'a Registry<Declared>) {
        let head = self.head.project;
        let may_open = || {
            head.running().any(|agent| Authority::new(head, &agent.name, Ceiling::Default).effective().has(APP_READ))
        };
        let is_opened = !after.is_empty() && (head.is_ungoverned() || head.has_built_in_agent() || may_open());
        for (name, old, new) in paired(before, after, |app| &app.name) {
            let [had, has] = [old, new].map(|app| app.filter(|app| app.loads).map(|app| app.unread.as_slice()));
            let settings = self.differing(had.unwrap_or_default(), has.unwrap_or_default());
            let edit = Edit::between(had, has);
            let matters = match edit {
                Edit::Removed => true,
                Edit::Added => has.is_some_and(|keys| is_opened || keys.iter().any(|key| &*key.path == "tools")),
                Edit::Changed => !settings.is_empty(),
            };
            if matters {
                self.add(None, What::App { name: name.into(), edit, settings }, new.map(|app| app.name.span));
            }
        }
    }

    fn compare_opencode(&mut self, before: Option<&OpenCodeSettings>, after: Option<&OpenCodeSettings>) {
        let (Some(path), true) =
            (after.or(before).map(|settings| &settings.path), self.harnesses.contains(&Harness::OpenCode))
        else {
            return;
        };
        // The rules are compared by the verdicts that they give declared agents, if those are all that can run.
        let head = self.head.project;
        let binds_others =
            head.is_ungoverned() || head.conventions().agents_are_optional || !head.unread_opencode_agents().is_empty();
        let [old, new] = [before, after].map(|settings| {
            let Some(OpenCodeSettings { path: _, rules: _, mcp_servers: _, unread, written_rules, text: _ }) = settings
            else {
                return Vec::new();
            };
            unread.iter().chain(written_rules.iter().filter(|_| binds_others)).cloned().collect()
        });
        self.compare_unread(None, Some(format!("`{path}`")), &old, &new);
    }
}
