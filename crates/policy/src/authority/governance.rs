//! What Kortix makes of the manifest as a whole: whether it governs sessions, and which of its entries load.

use remit_manifest::{
    Agent, Finding, Format, Grant, GrantKind, ManifestState, Name, Project, Scope, Severity, builtin, names,
    suggest::Names,
};
use remit_syntax::{Node, Span};

use super::sessions::trigger_agent;

/// Keys of older formats. Unlike other unknown keys, the current format does not overlook them.
const OLD_KEYS: &[&str] = &[
    "opencode",
    "pi",
    "harnesses",
    "permission",
    "channels",
    "sandboxes",
    "file",
    "disable",
    "env",
    "kortix_cli",
    "connectors_personal",
    "repository_access",
];

/// A reason, in words that end a sentence, and the text behind it.
pub(crate) type Because = (&'static str, Option<Span>);

#[derive(Clone)]
pub(crate) struct Governance<'a> {
    pub(crate) project: &'a Project,
    pub(crate) root: &'a Node,
    pub(crate) format: Format,
    /// In the current format, an error that keeps every declared agent from running.
    pub(crate) halted_at: Option<Span>,
    /// In the current format, the issue paths of the entries that an error takes out.
    broken: Names<'a>,
    /// Whether a missing `prompt_file` counts.
    sees_files: bool,
}

impl<'a> Governance<'a> {
    pub(crate) fn of(project: &'a Project) -> Self {
        let manifest = project.manifest();
        let mut this = Self {
            project,
            root: &manifest.root,
            format: manifest.format,
            halted_at: None,
            broken: Names::new(),
            sees_files: project.scope() == Scope::Project,
        };
        if this.format == Format::Current && manifest.state == ManifestState::Complete {
            for error in schema_errors(project) {
                match this.entry_at_fault(error) {
                    Some(entry) if this.overlooks(error, entry) => {}
                    Some(entry) => drop(this.broken.insert(entry)),
                    None if this.overlooks(error, "") => {}
                    None => this.halted_at = this.halted_at.or(Some(error.span)),
                }
            }
        }
        this
    }

    /// As a merge sees it, which reads no file but the manifest.
    pub(crate) fn of_manifest_alone(project: &'a Project) -> Self {
        Self { sees_files: false, ..Self::of(project) }
    }

    /// The issue path of the entry that Kortix drops because of this error, if it can drop just one.
    fn entry_at_fault(&self, error: &'a Finding) -> Option<&'a str> {
        let path = error.path.as_str();
        if let Some(key) = ["project", "default_agent", "runtime"].into_iter().find(|key| error.is_within(key)) {
            return Some(key);
        }
        if ["triggers[", "connectors[", "sandbox.templates["].iter().any(|list| path.starts_with(list)) {
            return path.get(..=path.find(']')?);
        }
        let (section, rest) = path.split_once('.')?;
        ["agents", "apps", "skills", "tools", "commands", "extensions", "spaces"].contains(&section).then_some(())?;
        // An invalid name may itself hold dots.
        let is_name = self.root.get(section).is_some_and(|map| map.has(rest));
        path.get(..section.len() + 1 + rest.find(['.', '[']).filter(|_| !is_name).unwrap_or(rest.len()))
    }

    /// Whether the error is an unknown key that Kortix ignores, directly on the entry at `path` or on the root.
    fn overlooks(&self, error: &Finding, path: &str) -> bool {
        let (holder, key) = match path.split_once('.') {
            Some((section @ ("agents" | "commands" | "extensions" | "spaces"), name)) => {
                (self.root.get(section).and_then(|entries| entries.get(name)), error.path.get(path.len() + 1..))
            }
            _ => (path.is_empty().then_some(self.root), Some(error.path.as_str())),
        };
        let is_new_key = |(holder, key): (&Node, &str)| holder.has(key) && !OLD_KEYS.contains(&key);
        error.code.0 == "unknown-key" && holder.zip(key).is_some_and(is_new_key)
    }

    /// Why nothing can be said from this manifest.
    pub(crate) fn unreadable(&self) -> Option<&'static str> {
        Some(match self.project.manifest().state {
            ManifestState::Complete => return None,
            ManifestState::Missing => "The project has no manifest, so nothing limits its agents that Remit can read.",
            ManifestState::NotLoaded => "The manifest is not loaded.",
            ManifestState::Unparsable => "The manifest does not parse. On the default branch, it would grant nothing.",
            ManifestState::TooLarge => "The manifest is past one of Remit's limits.",
            ManifestState::ImportsFailed => "The manifest's imports cannot be resolved.",
            ManifestState::ImportsNotLoaded => "The manifest's imports are not loaded.",
        })
    }

    /// It declares no agents, so sessions act as the person who starts them.
    pub(crate) fn is_ungoverned(&self) -> bool {
        let is_empty = |agents: &Node| match self.format {
            Format::V1 => agents.as_list().is_some_and(<[Node]>::is_empty),
            _ => agents.is_map() && agents.entries().is_empty(),
        };
        self.root.get_set("agents").is_none_or(is_empty)
    }

    /// Whether an error takes out the entry at this issue path. Only the current format does that.
    pub(crate) fn drops(&self, path: &str) -> bool {
        self.broken.contains(path)
    }

    pub(crate) fn drops_entry(&self, section: &str, name: &str) -> bool {
        !self.broken.is_empty() && self.drops(&[section, ".", name].concat())
    }

    pub(crate) fn has_built_in_agent(&self) -> bool {
        let switch = self.root.get("builtin_agents").and_then(|agents| agents.get("my_kortix")?.as_bool());
        self.format == Format::Current && switch == Some(true)
    }

    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        self.has_built_in_agent() && builtin::RESERVED_AGENT_NAMES.contains(&name)
    }

    /// The agent that runs when none is named.
    pub(crate) fn default_agent(&self) -> Option<&'a str> {
        let declared = self.project.default_agent().filter(|_| !self.drops("default_agent"));
        declared.or(self.has_built_in_agent().then_some(builtin::BUILT_IN_AGENT))
    }

    /// The agent that a trigger runs, unless it calls an App.
    pub(crate) fn agent_run_by<'t>(&self, trigger: &'t Node) -> Option<&'t str>
    where
        'a: 't,
    {
        let calls_app = trigger.has("target") || trigger.get("run").is_some_and(|run| run.has("app"));
        trigger_agent(trigger).or(self.default_agent()).filter(|_| !calls_app)
    }

    /// Why a declared agent does not run, and has the empty grant.
    pub(crate) fn stopped(&self, agent: &Agent) -> Option<Because> {
        let at = |key| agent.block.get(key).map(|value| value.span);
        if !agent.is_enabled() {
            return Some(("it is disabled", at("enabled")));
        }
        if self.format == Format::Current {
            let is_missing = |file: &str| self.sees_files && !self.project.files().exists(file);
            return match self.halted_at {
                Some(span) => Some(("an error in the manifest stops every agent", Some(span))),
                None if self.drops(&agent.path) => Some(("its entry has an error", Some(agent.name_span))),
                None if agent.file.as_deref().is_some_and(is_missing) => {
                    Some(("its `prompt_file` does not exist", at("prompt_file")))
                }
                None => None,
            };
        }
        if !names::is_slug(&agent.name) || !agent.block.is_map() {
            return Some(("its name or its entry is malformed", Some(agent.name_span)));
        }
        malformed_key(agent).map(|key| ("a fault in its entry keeps it from loading", at(key)))
    }

    /// The agents that load and are enabled. Of two with one name, the first counts.
    pub(crate) fn running(&self) -> Vec<&'a Agent> {
        let is_first = |agent: &Agent| self.project.agent(&agent.name).is_some_and(|first| std::ptr::eq(first, agent));
        self.project.agents().iter().filter(|agent| is_first(agent) && self.stopped(agent).is_none()).collect()
    }

    /// The entries of `triggers` or `connectors` that are not dropped, with their positions.
    pub(crate) fn listed(&self, section: &str) -> Vec<(usize, &'a Node)> {
        let is_kept = |(at, _): &(usize, &Node)| self.broken.is_empty() || !self.drops(&format!("{section}[{at}]"));
        self.root.items_of(section).iter().enumerate().filter(is_kept).collect()
    }
}

pub(crate) fn schema_errors(project: &Project) -> impl Iterator<Item = &Finding> {
    project.manifest_findings().iter().filter(|finding| finding.severity == Severity::Error)
}

pub(crate) fn slug_of(entry: &Node) -> &str {
    entry.get("slug").and_then(Node::trimmed).unwrap_or_default()
}

/// Whether a lenient switch, such as a trigger's `enabled`, is off.
pub(crate) fn is_off(switch: Option<&Node>) -> bool {
    switch.is_some_and(|value| {
        value.as_bool() == Some(false) || value.as_number() == Some(0.0) || value.folds_to(&["false", "0", "no", "off"])
    })
}

/// The key that keeps an agent of versions 1 to 3 from loading.
fn malformed_key(agent: &Agent) -> Option<&'static str> {
    let block = &agent.block;
    if let (Some(old), Some(new)) = (block.get_set("kortix_cli"), block.get_set("kortix_permissions"))
        && !Grant::are_spelled_alike(old, new)
    {
        return Some("kortix_cli");
    }
    if agent.format == Format::V1 {
        let is_malformed = |key: &&str| block.get(key).is_some_and(|value| !Grant::is_well_formed(value));
        return ["kortix_permissions", "kortix_cli", "connectors", "env", "apps"].into_iter().find(is_malformed);
    }
    if block.get_set("file").is_some_and(|file| !file.as_str().is_some_and(names::is_markdown_path)) {
        return Some("file");
    }
    if block.get_set("workspace").is_some_and(|workspace| !is_workspace(workspace, agent.format)) {
        return Some("workspace");
    }
    let key =
        if block.get_set("connectors_required").is_some() { "connectors_required" } else { "connectors_personal" };
    let required = block.get_set(key)?;
    let Grant::Names(granted) = agent.grant(GrantKind::Connectors) else { return None };
    let granted: Names = granted.iter().map(|name| name.text).collect();
    Name::all_in(required).any(|name| !granted.contains(name.text)).then_some(key)
}

fn is_workspace(value: &Node, format: Format) -> bool {
    let is_known = |entry: &remit_syntax::Entry| match &*entry.key {
        "project_repository" => entry.value.as_bool().is_some(),
        "sandbox" | "repos" | "setup" => format == Format::V3,
        _ => false,
    };
    matches!(value.trimmed(), Some("runtime" | "read" | "branch"))
        || (value.is_map() && value.entries().iter().all(is_known))
}
