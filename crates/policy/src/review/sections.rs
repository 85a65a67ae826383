//! How the manifest's top-level keys differ, other than its agents and connectors.

use remit_manifest::{Format, Grant, GrantKind, builtin};
use remit_syntax::{Entry, Map, Node};

use super::{
    ChangeKind, Comparison, Differing,
    Direction::{Narrower, Neutral, Unknown, Wider},
    by_slug, differing, is_blank,
};
use crate::{
    authority::{
        Authority, Ceiling,
        access::{SERVER_GRANTS, beyond},
        governance::{Governance, is_off, schema_errors},
        permissions::APP_READ,
        quoted,
    },
    tools::Harness,
};

/// Keys that are compared elsewhere, or that no agent's access depends on.
const SETTLED: &[&str] = &[
    "kortix_version",
    "imports",
    "project",
    "spaces",
    "approvals",
    "agents",
    "default_agent",
    "connectors",
    "policies",
    "policy",
    "triggers",
    "tools",
    "skills",
    "extensions",
];
/// The other keys that versions 1 and 2 may act on. They ignore the rest.
const READ_BY_OLD_VERSIONS: &[&str] =
    &["runtime", "opencode", "pi", "channels", "sandboxes", "builtin_agents", "evals", "trigger_session_readers"];
/// Keys of a sandbox template or an App that only size or label it.
const SIZING: &[&str] =
    &["name", "cpu", "memory", "disk", "resources", "vm", "display", "labels", "idle_timeout_seconds", "always_on"];

/// The project's own tools and those of Kortix that sessions load, each with its module.
fn loaded_tools(side: &Governance) -> Node {
    let declared = side.root.get("tools").filter(|_| side.format != Format::V1);
    let mut tools = Map::default();
    if declared.is_none() || side.format.is_inline() {
        for name in builtin::kortix_tools(side.format) {
            tools.insert(Entry::made(name, Node::string(&["kortix:", name].concat()).at(side.root.span.with(0..0))));
        }
    }
    for entry in declared.map(Node::entries).unwrap_or_default() {
        if !side.drops_entry("tools", &entry.key) {
            tools.insert(entry.clone());
        }
    }
    Node::map(tools)
}

fn has_error(side: &Governance, trigger: &Node) -> bool {
    let at = side.root.items_of("triggers").iter().position(|other| other.span == trigger.span);
    let path = format!("triggers[{}]", at.unwrap_or_default());
    schema_errors(side.project).any(|error| error.is_within(&path))
}

fn verb(change: &Differing) -> &'static str {
    match (change.before, change.after) {
        (None, _) => "is added",
        (_, None) => "is removed",
        _ => "changes",
    }
}

impl Comparison<'_> {
    pub(super) fn compare_governance(&mut self) {
        let (base, head, subject) = (self.base.clone(), self.head.clone(), (None, ChangeKind::Project));
        let at = |key| head.root.entry(key).map(|entry| entry.key_span);
        if head.is_ungoverned() && !base.is_ungoverned() {
            let message = "No agents are declared any more, so a session may act as the person who starts it, with every \
                           connector and secret.";
            self.add(subject, Wider, message.into(), at("agents"));
        } else if base.is_ungoverned() && !head.is_ungoverned() {
            self.add(subject, Narrower, "Sessions no longer act as the person who starts them.".into(), at("agents"));
        }
        if base.format != head.format && !is_blank(base.project) && !is_blank(head.project) {
            let (old, new) = (base.format.label(), head.format.label());
            let message =
                format!("The manifest moves from {old} to {new}, which has other defaults and loads other files.");
            self.add(subject, Unknown, message, at("kortix_version"));
        }
        if let Some(span) = head.halted_at.filter(|_| !base.root.same_value(head.root)) {
            let message = "An error stops every agent, so what they will be allowed is not compared.";
            self.add(subject, Unknown, message.into(), Some(span));
        }
        let is_on = head.has_built_in_agent();
        if is_on != base.has_built_in_agent() {
            let message =
                if is_on { "It is turned on, and acts as the person who starts it." } else { "It is turned off." };
            let subject = (Some(builtin::BUILT_IN_AGENT), ChangeKind::Agent);
            self.add(subject, if is_on { Wider } else { Narrower }, message.into(), at("builtin_agents"));
        }
        if base.default_agent() != head.default_agent() && !head.is_ungoverned() && !base.is_ungoverned() {
            self.compare_default(base.default_agent(), head.default_agent(), at("default_agent"));
        }
    }

    fn compare_default(&mut self, old: Option<&str>, new: Option<&str>, span: Option<remit_syntax::Span>) {
        let Some(new) = new else {
            let message =
                "There is no default agent any more, so in an older project a session that names none is ungoverned.";
            return self.add((None, ChangeKind::Project), Unknown, message.into(), span);
        };
        let before = Authority::within(&self.base, old.unwrap_or_default(), Ceiling::Default);
        let after = Authority::within(&self.head, new, Ceiling::Default);
        let has_more = |&kind: &GrantKind| !beyond(kind, &after.grant(kind), &before.grant(kind)).is_empty();
        let (direction, remark) =
            match SERVER_GRANTS.iter().any(has_more) || !after.effective().without(before.effective()).is_empty() {
                true => (Wider, "it holds more than the old default"),
                false => (Unknown, "its tools and rules may allow more than the old default's"),
            };
        let message = format!("Sessions and triggers that name no agent now run it, and {remark}.");
        self.add((Some(new), ChangeKind::Agent), direction, message, span);
    }

    pub(super) fn compare_triggers(&mut self) {
        let [before, after] = [&self.base, &self.head].map(|side| by_slug(&mut side.listed("triggers").into_iter()));
        for trigger in differing(Some(&before), Some(&after), &[]) {
            let is_on = |trigger: &&Node| !is_off(trigger.get("enabled"));
            let (direction, what) = match (trigger.before.filter(is_on), trigger.after.filter(is_on)) {
                (None, None) => continue,
                (None, Some(_)) => (Wider, "now runs, with nobody behind it"),
                (Some(_), None) => (Narrower, "no longer runs"),
                (Some(old), Some(new)) => {
                    let agent = |trigger| self.head.agent_run_by(trigger);
                    let wording = ["name", "prompt", "prompt_template", "model", "agent", "enabled", "run"];
                    let same_but_for_wording = |old, new| differing(old, new, &wording).is_empty();
                    match same_but_for_wording(Some(old), Some(new))
                        && same_but_for_wording(old.get("run"), new.get("run"))
                    {
                        _ if agent(old) != agent(new) => (Wider, "now runs it in place of another agent"),
                        true if has_error(&self.base, old) => (Unknown, "had an error, and may run only now"),
                        true => (Neutral, "is worded differently"),
                        false => (Unknown, "changes in when or how it runs"),
                    }
                }
            };
            let agent = trigger.after.or(trigger.before).and_then(|trigger| self.head.agent_run_by(trigger));
            self.add(
                (agent, ChangeKind::Triggers),
                direction,
                format!("The trigger `{}` {what}.", trigger.key),
                trigger.span,
            );
        }
    }

    pub(super) fn compare_sections(&mut self) {
        let is_inline = self.head.format.is_inline();
        for section in differing(Some(self.base.root), Some(self.head.root), SETTLED) {
            match section.key {
                // A blank head is already reported as ungoverned.
                _ if is_blank(self.head.project) && !self.base.is_ungoverned() => {}
                "env" => self.compare_declared_secrets(),
                "apps" => self.compare_apps(&section),
                "sandbox" => self.compare_sandboxes(&section),
                "harnesses" => self.compare_harness_settings(None, &section),
                "commands" => {
                    self.add((None, ChangeKind::Instructions), Neutral, "`commands` changes.".into(), section.span)
                }
                "builtin_agents" if self.head.format == Format::Current => {}
                "pi" if self.harness != Harness::Pi => {}
                key if is_inline || READ_BY_OLD_VERSIONS.contains(&key) => self.add_unreadable_setting(None, &section),
                _ => {}
            }
        }
        let [before, after] = [&self.base, &self.head].map(loaded_tools);
        for tool in differing(Some(&before), Some(&after), &[]) {
            let (direction, what) = match (tool.before, tool.after) {
                (None, _) => (Wider, "is now loaded, for every agent whose `tools` and rules leave it open"),
                (_, None) => (Narrower, "is no longer loaded"),
                _ => (Unknown, "runs other code"),
            };
            self.add((None, ChangeKind::Tools), direction, format!("The tool `{}` {what}.", tool.key), tool.span);
        }
    }

    pub(super) fn add_unreadable_setting(&mut self, agent: Option<&str>, setting: &Differing) {
        let message = format!("`{}` {}, and Remit cannot tell what that allows.", setting.key, verb(setting));
        self.add((agent, ChangeKind::Settings), Unknown, message, setting.span);
    }

    /// Compares `harnesses`, of the project or of one agent.
    pub(super) fn compare_harness_settings(&mut self, agent: Option<&str>, harnesses: &Differing) {
        let id = self.harness.id();
        let [before, after] = [harnesses.before, harnesses.after].map(|settings| settings?.get(id));
        for setting in differing(before, after, &[]) {
            if setting.key != "codemode" {
                self.add_unreadable_setting(agent, &setting);
                continue;
            }
            let [base, head] =
                [self.base.root, self.head.root].map(|root| root.get("harnesses")?.get(id)?.get("codemode"));
            self.compare_codemode(agent, setting.before.or(base), setting.after.or(head));
        }
    }

    pub(super) fn compare_codemode(&mut self, agent: Option<&str>, before: Option<&Node>, after: Option<&Node>) {
        let [was_on, is_on] = [before, after].map(|setting| setting.and_then(Node::trimmed) != Some("off"));
        if is_on != was_on && self.harness == Harness::Pi {
            let message = format!("`codemode`, which runs scripts, is turned {}.", if is_on { "on" } else { "off" });
            self.add(
                (agent, ChangeKind::Tools),
                if is_on { Wider } else { Narrower },
                message,
                after.map(|at| at.span),
            );
        }
    }

    fn compare_sandboxes(&mut self, section: &Differing) {
        let templates = |sandbox: Option<&Node>| {
            by_slug(&mut sandbox.map(|sandbox| sandbox.items_of("templates")).unwrap_or_default().iter().enumerate())
        };
        let (before, after) = (templates(section.before), templates(section.after));
        let is_resized = |template: &Differing| differing(template.before, template.after, SIZING).is_empty();
        if !differing(section.before, section.after, &["templates"]).is_empty()
            || !differing(Some(&before), Some(&after), &[]).iter().all(is_resized)
        {
            self.add_unreadable_setting(None, section);
        }
    }

    fn compare_apps(&mut self, section: &Differing) {
        let holds = |name| Authority::within(&self.head, name, Ceiling::Default).effective().has(APP_READ);
        let is_opened = self.head.has_built_in_agent() || self.head.running().iter().any(|agent| holds(&agent.name));
        for app in differing(section.before, section.after, &[]) {
            let is_resized = app.before.is_some() && differing(app.before, app.after, SIZING).is_empty();
            let (direction, remark) = match app.after {
                None => (Narrower, ""),
                Some(new) if !is_resized && (is_opened || new.has("tools")) => {
                    (Unknown, ", and agents may be able to use it")
                }
                Some(_) => continue,
            };
            self.add(
                (None, ChangeKind::Apps),
                direction,
                format!("The App `{}` {}{remark}.", app.key, verb(&app)),
                app.span,
            );
        }
    }

    /// A declaration delivers nothing by itself, but it announces a secret to the agents that receive them all.
    fn compare_declared_secrets(&mut self) {
        let [before, after] = [self.base.root, self.head.root].map(|root| {
            let lists = ["required", "optional"].into_iter().filter_map(|key| root.get("env")?.get(key));
            Grant::Names(lists.flat_map(remit_manifest::Name::all_in).collect())
        });
        let Grant::Names(added) = beyond(GrantKind::Secrets, &after, &before) else { return };
        let Some(first) = added.first() else { return };
        let names = quoted(&added.iter().map(|name| name.text).collect::<Vec<_>>());
        let takers = self.head.running().into_iter().filter(|agent| agent.grant(GrantKind::Secrets) == Grant::All);
        let starter = (self.head.is_ungoverned() || self.head.has_built_in_agent()).then_some(None);
        for agent in takers.map(|agent| Some(&*agent.name)).chain(starter) {
            let who = if agent.is_some() { "It" } else { "A session that acts as its starter" };
            let message = format!("{who} receives all secrets, and the project now declares {names}.");
            self.add((agent, ChangeKind::Secrets), Wider, message, Some(first.span));
        }
    }

    pub(super) fn compare_opencode_config(&mut self) {
        let [before, after] =
            [self.base.project, self.head.project].map(|side| Some(&side.opencode_config()?.tree()?.root));
        // With agents, `permission` is compared by the verdicts that it gives.
        let rules = if self.head.format == Format::V1 || self.head.is_ungoverned() { "" } else { "permission" };
        for setting in differing(before, after, &[rules, "$schema", "theme", "model", "small_model"]) {
            self.add_unreadable_setting(None, &setting);
        }
    }
}
