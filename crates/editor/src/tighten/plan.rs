//! What to write, in steps that can each be taken or left.

use std::collections::BTreeMap;

use remit_model::{ACTION_ONLY, Action, Grant, GrantKind, Harness, KeyValue, Project};
use remit_policy::tools::{AgentTools, ToolOptions, profile::OUTSIDE};
use remit_syntax::{Entry, Node};

use super::{
    patterns::{Generaliser, exact, is_itemised},
    present::{Present, stricter},
    trial::Setting,
    usage::Usage,
};

pub(super) struct Step {
    /// With its verb, for a note.
    pub subject: String,
    /// The best first.
    pub choices: Vec<Vec<Setting>>,
}

pub(super) struct Plan<'a> {
    present: &'a Present<'a>,
    usage: &'a Usage<'a>,
    otherwise: Action,
    /// The keys that get rules of their own.
    keys: Vec<&'a str>,
    /// Some command is allowed with any arguments, so it could undo a new `deny` on files.
    has_open_command: bool,
}

fn rule(key: &str, action: Action) -> Setting {
    Setting::Rule(key.into(), Some(Node::string(action.word())))
}

/// The first of the rules is that of `*`.
fn map(key: &str, rules: &[(&str, Action)]) -> Setting {
    match rules {
        [(_, action)] => rule(key, *action),
        _ if ACTION_ONLY.contains(&key) => rule(key, rules.iter().map(|rule| rule.1).fold(Action::Allow, stricter)),
        _ => {
            let entries = rules.iter().map(|(pattern, action)| Entry::made(pattern, Node::string(action.word())));
            Setting::Rule(key.into(), Some(Node::map(entries.collect())))
        }
    }
}

impl<'a> Plan<'a> {
    pub(super) fn new(present: &'a Present<'a>, usage: &'a Usage<'a>, otherwise: Action) -> Self {
        let shell = Generaliser::new(present, "bash");
        let has_open_command = usage.subjects("bash").any(|command| shell.kind(command).is_some());
        let mut keys: Vec<&str> = usage.keys.iter().map(String::as_str).collect();
        let is_opencode = present.session.harness() == Harness::OpenCode;
        let more =
            [("read", has_open_command), ("edit", has_open_command), (OUTSIDE, true), ("doom_loop", is_opencode)];
        for (key, is_wanted) in more.into_iter().chain([("skill", true), ("task", true)]) {
            keys.extend((is_wanted && !keys.contains(&key)).then_some(key));
        }
        // The longest map reads best at the end, and limiting the shell closes tools that must have their rules by then.
        if let Some(at) = keys.iter().position(|key| *key == "bash") {
            keys.remove(at);
            keys.push("bash");
        }
        Self { present, usage, otherwise, keys, has_open_command }
    }

    fn is_used(&self, key: &str) -> bool {
        self.usage.keys.iter().any(|used| used == key)
    }

    /// The shortest form, in which a `tools` list says what stays. On OpenCode a list can lift other rules.
    pub(super) fn as_list(&self) -> Vec<Setting> {
        let has_skill_tool = self.present.project.conventions().harnesses.contains(&Harness::OpenCode);
        let used = self.usage.tools.iter().copied().filter(|tool| *tool != "skill" || has_skill_tool);
        let asked = ["read", "edit"].into_iter().filter(|key| self.keys.contains(key) && !self.is_used(key));
        let mut settings = vec![Setting::Grant("tools", Node::list(used.chain(asked).map(Node::string).collect()))];
        if self.present.session.patterns("*").iter().all(|(_, action)| *action == Action::Allow) {
            settings.push(Setting::Rule("*".into(), None));
        }
        for key in &self.keys {
            let is_needed = match *key {
                "task" => self.is_used(key),
                "read" => !self.is_used(key) || self.present.rules(key).len() > 1,
                _ => is_itemised(key),
            };
            settings.extend(is_needed.then(|| self.choices(key).into_iter().next()).flatten().into_iter().flatten());
        }
        settings
    }

    pub(super) fn steps(&self) -> Vec<Step> {
        let step = |key: &&str| Step { subject: format!("`{key}` is"), choices: self.choices(key) };
        let rest = Step { subject: "Tools that Remit does not know of are".into(), choices: vec![self.closing()] };
        self.keys.iter().map(step).chain([rest]).collect()
    }

    fn choices(&self, key: &str) -> Vec<Vec<Setting>> {
        let grant = match key {
            "skill" => Some((GrantKind::Skills, "skills")),
            "task" => Some((GrantKind::Subagents, "subagents")),
            _ => None,
        };
        if let Some((kind, name)) = grant.filter(|(kind, _)| !matches!(self.present.agent.grant(*kind), Grant::Open)) {
            return vec![self.grant(key, kind, name).into_iter().collect()];
        }
        if is_itemised(key) || !self.is_used(key) {
            return [true, false].map(|generalises| vec![self.itemised(key, generalises)]).into();
        }
        let rules = self.present.rules(key);
        vec![vec![map(key, &rules.iter().map(|(pattern, action)| (pattern.text(), *action)).collect::<Vec<_>>())]]
    }

    /// A grant takes the place of its key in `permission`.
    fn grant(&self, key: &str, kind: GrantKind, name: &'static str) -> Option<Setting> {
        let mut used: Vec<&str> = Vec::new();
        self.usage.subjects(key).for_each(|item| used.extend((!used.contains(&item)).then_some(item)));
        let is_tight = matches!(self.present.agent.grant(kind), Grant::Only(old) if old.iter().all(|item| used.contains(&&**item)));
        let list = Node::list(used.iter().copied().map(Node::string).collect());
        (!is_tight).then(|| Setting::Grant(name, if used.is_empty() { Node::string("none") } else { list }))
    }

    fn itemised(&self, key: &str, generalises: bool) -> Setting {
        let generaliser = Generaliser::new(self.present, key);
        let least = match key {
            "read" | "edit" | "write" if self.has_open_command => Action::Ask,
            "doom_loop" => Action::Ask,
            "skill" => Action::Deny,
            "task" if !self.is_used(key) => Action::Deny,
            _ => self.otherwise,
        };
        let floor = generaliser.rules.first().map_or(least, |(_, action)| stricter(*action, least));
        // Each new pattern, and whether it is an `allow`.
        let mut new = BTreeMap::new();
        for subject in self.usage.subjects(key) {
            let kind = generaliser.kind(subject);
            match exact(key, subject).filter(|_| !generalises || kind.is_none()) {
                Some(pattern) => _ = new.insert(pattern, 1_usize),
                None => kind.into_iter().for_each(|kind| {
                    new.insert(kind.pattern, 1);
                    kind.guards.into_iter().for_each(|guard| _ = new.insert(guard, 0));
                }),
            }
        }
        let mut rules = vec![("*", floor)];
        if floor != Action::Deny || !new.is_empty() {
            let limits = generaliser.rules.iter().skip(1).filter(|(_, action)| *action != Action::Allow);
            rules.extend(limits.map(|(pattern, action)| (pattern.text(), *action)));
        }
        for (pattern, allows) in &new {
            if !rules.iter().any(|(known, _)| known == pattern) {
                rules.push((pattern, if *allows == 1 { Action::Allow } else { floor }));
            }
        }
        map(key, &rules)
    }

    /// Refuses every tool that has no rule of its own.
    fn closing(&self) -> Vec<Setting> {
        let mut settings = vec![rule("*", Action::Deny)];
        for key in self.present.written.iter().filter(|key| *key.name != *"*" && !self.keys.contains(&&*key.name)) {
            if !matches!(key.value, KeyValue::Bare(Action::Deny)) {
                let is_pattern = key.name.contains(['*', '?']);
                settings.push(Setting::Rule(key.name.to_string(), (!is_pattern).then(|| Node::string("deny"))));
            }
        }
        settings
    }

    /// Refuses the unused tools that are still open in `project`, as those are that answer to another's key.
    pub(super) fn leftovers(&self, project: &Project, options: &ToolOptions) -> Vec<Setting> {
        let tools = AgentTools::of(project, &self.present.agent.name, options);
        let open = tools.toolbox(project).tools.into_iter().filter(|tool| tool.action != Action::Deny || tool.varies);
        let is_unused = |name: &str| !self.keys.contains(&self.present.key(tools.governing(name).0));
        open.filter(|tool| is_unused(&tool.name)).map(|tool| rule(&tool.name, Action::Deny)).collect()
    }

    pub(super) fn note(&self) -> Option<String> {
        let is_kept_open = |key: &&str| {
            (!self.is_used(key) || (*key == "edit" && self.otherwise == Action::Deny)) && !self.present.denies_some(key)
        };
        let keys: Vec<&str> = ["read", "edit"].into_iter().filter(is_kept_open).collect();
        (self.has_open_command && !keys.is_empty()).then(|| {
            format!(
                "The rest of `{}` is asked and not refused, since an allowed shell command can reach files too, as with `> file`.",
                keys.join("` and `")
            )
        })
    }
}
