//! Which agents run, and how each one's behaviour and settings differ.

use remit_manifest::{Agent, Behavior, Format, GrantKind, Mode};
use remit_syntax::Span;

use super::{
    ChangeKind, Comparison,
    Direction::{Narrower, Neutral, Unknown, Wider},
    ReviewChange, differing,
    files::same_text,
    same,
};
use crate::{
    authority::{access::is_program, governance::Governance, quoted},
    tools::{self, Harness, Shift},
};

/// Keys that change what an agent is told or how it is shown, and never what it may do.
const WORDING: &[&str] = &[
    "description",
    "model",
    "variant",
    "temperature",
    "top_p",
    "steps",
    "color",
    "hidden",
    "title",
    "space",
    "context",
    "prompt",
    "prompt_file",
    "file",
    "connectors_required",
    "connectors_personal",
];

/// Keys of an agent's entry that are compared by what they mean.
const COMPARED: &[&str] = &[
    "name",
    "enabled",
    "kortix_permissions",
    "kortix_cli",
    "connectors",
    "apps",
    "tools",
    "policy_sets",
    "repository_access",
];
/// The same, in the formats that hold behaviour in the manifest.
const COMPARED_INLINE: &[&str] = &["permission", "mode", "subagents", "commands", "extensions"];

/// An agent's entry, if Kortix runs it.
fn running<'a>(side: &Governance<'a>, name: &str) -> Option<&'a Agent> {
    side.project.agent(name).filter(|agent| side.stopped(agent).is_none())
}

impl<'a> Comparison<'a> {
    pub(super) fn compare_agents(&mut self) {
        let differs = |key: &&str| !same(self.base.root.get(key), self.head.root.get(key));
        let registries_differ = ["commands", "extensions"].iter().any(differs);
        for after in self.head.project.agents() {
            let (name, before) = (&*after.name, self.base.project.agent(&after.name));
            let subject = (Some(name), ChangeKind::Agent);
            match (running(&self.base, name), self.head.stopped(after)) {
                (Some(before), None) => {
                    self.compare_grants(before, after, registries_differ);
                    self.compare_behavior(before, after);
                }
                (None, None) => {
                    let how = if before.is_some() { "It now runs" } else { "It is new" };
                    self.add(subject, Wider, format!("{how}, with {}.", self.holdings(name)), Some(after.name_span));
                }
                (was_running, Some((reason, span))) => {
                    if was_running.is_some() {
                        self.add(
                            subject,
                            Narrower,
                            format!("It is no longer granted anything, because {reason}."),
                            span,
                        );
                        self.note_built_in_subagent(name);
                    }
                    self.compare_stopped(before, after);
                }
            }
        }
        for before in self.base.running() {
            if self.head.project.agent(&before.name).is_none() && !self.head.is_ungoverned() {
                self.add((Some(&before.name), ChangeKind::Agent), Narrower, "It is removed.".into(), None);
                self.note_built_in_subagent(&before.name);
            }
        }
    }

    fn note_built_in_subagent(&mut self, name: &str) {
        if matches!(name, "general" | "explore") && !self.head.format.is_inline() {
            let message = "The harness's own subagent of this name takes its place.".into();
            self.add((Some(name), ChangeKind::Subagents), Unknown, message, None);
        }
    }

    /// An agent with no grant can still matter: a harness may compile it, and start it as a subagent.
    fn compare_stopped(&mut self, before: Option<&'a Agent>, after: &'a Agent) {
        let is_unchanged =
            |before: &Agent| before.block.same_value(&after.block) && same(before.fields(), after.fields());
        let message = match before {
            _ if !after.is_enabled() || before.is_some_and(is_unchanged) => return,
            _ if after.format == Format::Current => {
                "It changes while an error stops it, so what it will be allowed is not compared."
            }
            Some(before) if before.is_enabled() => return self.compare_behavior(before, after),
            _ => "Its entry has a fault, but a harness may still start it as a subagent.",
        };
        self.add((Some(&after.name), ChangeKind::Agent), Unknown, message.into(), Some(after.name_span));
    }

    fn compare_behavior(&mut self, before: &'a Agent, after: &'a Agent) {
        let (name, first) = (Some(&*after.name), self.changes.len());
        if !is_program(after) {
            self.compare_tool_rules(&after.name);
        }
        self.compare_mode(before, after);
        self.compare_byte_order_mark(before, after);
        if let (Behavior::Dropped(error), Some(_)) = (&after.behavior, before.fields()) {
            let loses_a_limit = self.changes.iter().skip(first).any(ReviewChange::counts_as_wider);
            let message = "Its frontmatter no longer parses, so Kortix drops all of it, `permission` included.".into();
            self.add(
                (name, ChangeKind::Frontmatter),
                if loses_a_limit { Wider } else { Neutral },
                message,
                Some(error.span),
            );
        }
        let mut reworded = Vec::new();
        for field in differing(Some(&before.block), Some(&after.block), COMPARED) {
            match field.key {
                key if WORDING.contains(&key) => reworded.push(key),
                key if COMPARED_INLINE.contains(&key) && after.format.is_inline() => {}
                key if key == GrantKind::Secrets.key(after.format) => {}
                "skills" if after.format != Format::V1 => {}
                "workspace" if differing(field.before, field.after, &["project_repository"]).is_empty() => {}
                "codemode" if after.format.is_inline() => self.compare_codemode(name, field.before, field.after),
                "harnesses" => self.compare_harness_settings(name, &field),
                _ => self.add_unreadable_setting(name, &field),
            }
        }
        if !after.format.is_inline() && !before.format.is_inline() && after.fields().is_some() {
            for field in differing(before.fields(), after.fields(), &[]) {
                match field.key {
                    key if WORDING.contains(&key) => reworded.push(key),
                    "options" | "tools" => self.add_unreadable_setting(name, &field),
                    _ => {}
                }
            }
        }
        if prompt_text(&self.base, before).zip(prompt_text(&self.head, after)).is_some_and(|(a, b)| !same_text(a, b)) {
            let file = after.file.as_ref().and_then(|path| self.head.project.files().find(path));
            let span = file.and_then(|file| Some(file.markdown()?.body));
            self.add((name, ChangeKind::Instructions), Neutral, "Its prompt changes.".into(), span);
        }
        if !reworded.is_empty() {
            let message = format!("It has a change to {}.", quoted(&reworded));
            self.add((name, ChangeKind::Instructions), Neutral, message, Some(after.name_span));
        }
    }

    fn compare_tool_rules(&mut self, name: &str) {
        let [base, head] = self.workspaces;
        for difference in tools::compare(base, head, name, self.harness) {
            let kind = match difference.tools.as_slice() {
                [tool] if tool == "skill" => ChangeKind::Skills,
                [tool] if tool == "task" || tool == "agent" => ChangeKind::Subagents,
                _ => ChangeKind::ToolRules,
            };
            let direction = match difference.shift {
                Shift::Wider => Wider,
                Shift::Narrower => Narrower,
                Shift::Unknown => Unknown,
            };
            self.add_at((Some(name), kind), direction, difference.message, difference.location);
            if let Some(change) = self.changes.last_mut() {
                change.example = difference.example;
            }
        }
    }

    /// The rules are compared as written, but behind a byte order mark Kortix may see none of them.
    fn compare_byte_order_mark(&mut self, before: &Agent, after: &Agent) {
        let has_bom = |agent: &Agent| matches!(agent.behavior, Behavior::Frontmatter { has_bom: true, .. });
        let sets = |agent: &Agent, key| agent.fields().is_some_and(|fields| fields.has(key));
        let message = match (has_bom(before), has_bom(after)) {
            (false, true) if ["permission", "mode", "disable"].into_iter().any(|key| sets(before, key)) => {
                "Its file now starts with a byte order mark, so Kortix may drop its frontmatter, rules included."
            }
            // On pi, an agent with no frontmatter may call anything, and is no subagent.
            (true, false)
                if match self.harness {
                    Harness::Pi => after.mode().is_some_and(|mode| mode != Mode::Primary),
                    Harness::OpenCode => sets(after, "permission"),
                } =>
            {
                "Its file loses its byte order mark, so frontmatter that Kortix may have dropped now takes effect."
            }
            _ => return,
        };
        let file = after.file.as_ref().and_then(|path| self.head.project.files().find(path));
        let span = file.map(|file| Span::new(file.id, 0..0));
        self.add((Some(&after.name), ChangeKind::Frontmatter), Unknown, message.into(), span);
    }

    fn compare_mode(&mut self, before: &Agent, after: &Agent) {
        if [before, after].iter().any(|agent| matches!(agent.behavior, Behavior::NotLoaded | Behavior::TooLarge(_))) {
            return;
        }
        let roles = |agent: &Agent| {
            let is_disabled = agent.fields().and_then(|fields| fields.get("disable")?.as_bool()) == Some(true);
            let is_primary_by_default = self.harness == Harness::Pi && agent.format != Format::Current;
            let mode = agent.mode().unwrap_or(if is_primary_by_default { Mode::Primary } else { Mode::All });
            [!is_disabled && mode != Mode::Subagent, !is_disabled && mode != Mode::Primary]
        };
        let span = after.fields().and_then(|fields| fields.get("mode")).map_or(after.name_span, |mode| mode.span);
        let labels = [(ChangeKind::Agent, "be run by itself"), (ChangeKind::Subagents, "be started as a subagent")];
        for ((was, is), (kind, role)) in roles(before).into_iter().zip(roles(after)).zip(labels) {
            if was != is {
                let message = format!("It can {} {role}.", if is { "now" } else { "no longer" });
                self.add((Some(&after.name), kind), if is { Wider } else { Narrower }, message, Some(span));
            }
        }
    }
}

/// The text of an agent's prompt file, if it is loaded.
fn prompt_text<'a>(side: &Governance<'a>, agent: &Agent) -> Option<&'a str> {
    let file = side.project.files().find(agent.file.as_ref()?)?;
    Some(if agent.format.is_inline() { file.text()? } else { file.markdown()?.body.of(file.text()?) })
}
