//! What a change to a project newly allows, and whether it may merge.
//!
//! Load what [`needs`] lists on both sides, as well as what `Project::needs` does, and then call [`review`].
//!
//! Invariants: a difference is `unknown` unless some rule here shows it to be harmless, so a key that a later format
//! adds counts as wider; every example has been through the evaluator on both sides.

mod agents;
mod connectors;
mod escalation;
mod files;
mod grants;
mod merge;
mod rule_lists;
mod sections;

use std::rc::Rc;

pub use files::needs;
pub use merge::{merge_verdict, required_permissions};
use remit_manifest::{Format, Location, ManifestState, Project, Range, suggest::Names};
use remit_syntax::{Entry, Node, Span};
pub use rule_lists::ConnectorExample;
use serde::Serialize;
use tsify::Tsify;

use crate::{
    Workspace,
    authority::{
        Caller, Verdict,
        governance::{Governance, schema_errors},
    },
    tools::{CallExample, Harness},
};

#[derive(Clone, Copy, Default)]
pub struct ReviewOptions<'a> {
    /// The harness that tool rules and harness files are compared for.
    pub harness: Harness,
    /// Who would merge the change. An agent's [`Authority`](crate::authority::Authority) comes from the default branch,
    /// which is usually the base.
    pub actor: Option<Caller<'a>>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Review {
    /// False only when it is proved that no agent gains anything: no change is `wider` or `unknown`.
    pub wider: bool,
    pub changes: Vec<ReviewChange>,
    /// The permissions that merging it needs besides `project.gitops.merge`, in the order that Kortix asks for them.
    pub requires: Vec<&'static str>,
    /// Whether the actor may merge it, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge: Option<Verdict>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ReviewChange {
    /// Absent if it concerns the project as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    pub kind: ChangeKind,
    pub direction: Direction,
    /// Whole sentences, which do not name `agent`.
    pub message: String,
    /// With `range`, its place in the head, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// A tool call whose verdict changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<CallExample>,
    /// A connector call whose verdict changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<ConnectorExample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Wider,
    Narrower,
    /// It could not be decided, so it counts as wider.
    Unknown,
    /// It changes what an agent is told, such as its prompt, and not what it may do.
    Neutral,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    /// The manifest as a whole: its format, whether it governs, whether it can be read.
    Project,
    /// An agent is added, removed, enabled, stopped or made the default.
    Agent,
    Permissions,
    Repository,
    Connectors,
    ConnectorRules,
    Secrets,
    Apps,
    Skills,
    Subagents,
    Commands,
    Extensions,
    Tools,
    ToolRules,
    Frontmatter,
    Triggers,
    Reach,
    /// A sandbox, a harness, or another setting.
    Settings,
    /// A file of code that sessions run.
    Code,
    /// A prompt, a skill's text, or a model.
    Instructions,
}

/// What `head` allows that `base` does not, and the reverse. Agents are taken to have the default ceiling, which is the
/// highest.
pub fn review(base: &Workspace, head: &Workspace, options: &ReviewOptions) -> Review {
    let mut comparison = Comparison {
        workspaces: [base, head],
        base: Governance::of(&base.project),
        head: Governance::of(&head.project),
        harness: options.harness,
        changes: Vec::new(),
    };
    comparison.compare();
    let changes = comparison.changes;
    Review {
        wider: changes.iter().any(ReviewChange::counts_as_wider),
        changes,
        requires: required_permissions(&base.project, &head.project),
        merge: options.actor.map(|actor| merge_verdict(&base.project, &head.project, actor)),
    }
}

impl ReviewChange {
    fn counts_as_wider(&self) -> bool {
        matches!(self.direction, Direction::Wider | Direction::Unknown)
    }
}

struct Comparison<'a> {
    workspaces: [&'a Workspace; 2],
    base: Governance<'a>,
    head: Governance<'a>,
    harness: Harness,
    changes: Vec<ReviewChange>,
}

/// Whose change it is, and of what.
type Subject<'a> = (Option<&'a str>, ChangeKind);

impl Comparison<'_> {
    fn compare(&mut self) {
        for (side, governance) in [("base", self.base.clone()), ("head", self.head.clone())] {
            // A side with no manifest is an empty one.
            if let Some(reason) = governance.unreadable().filter(|_| !is_blank(governance.project)) {
                let message = format!("Nothing can be compared, because of the {side}. {reason}");
                let error = schema_errors(governance.project).next();
                let span = error.filter(|_| side == "head").map(|error| error.span);
                self.add((None, ChangeKind::Project), Direction::Unknown, message, span);
            }
        }
        if pairs(self.base.project, self.head.project) > MOST_PAIRS {
            let message = "Nothing can be compared: the agents times the project's entries come to more than 1 million, \
                           the most that Remit reviews.";
            self.add((None, ChangeKind::Project), Direction::Unknown, message.into(), None);
        }
        if !self.changes.is_empty() {
            return;
        }
        if self.head.format == Format::Current {
            self.harness = Harness::Pi;
        }
        self.compare_governance();
        self.compare_agents();
        self.compare_connectors();
        self.compare_triggers();
        self.compare_sections();
        self.compare_files();
        self.compare_reach();
    }

    /// `span` is in the head.
    fn add(&mut self, subject: Subject, direction: Direction, message: String, span: Option<Span>) {
        self.add_at(subject, direction, message, span.map(|span| self.head.project.locate(span)));
    }

    fn add_at(&mut self, (agent, kind): Subject, direction: Direction, message: String, place: Option<Location>) {
        let (file, range) = place.map(|place| (place.file, place.range)).unzip();
        let agent = agent.map(String::from);
        self.changes.push(ReviewChange { agent, kind, direction, message, file, range, example: None, call: None });
    }
}

fn lacking_from<'a>(names: &[&'a str], others: &Names) -> Vec<&'a str> {
    names.iter().copied().filter(|name| !others.contains(name)).collect()
}

const MOST_PAIRS: usize = 1_000_000;

/// A bound on a review's work. A grant of `all` sets one agent against each agent, skill or connector that is declared,
/// and rules that agents share are compiled for each of them.
fn pairs(base: &Project, head: &Project) -> usize {
    let size = |section: &Entry| section.value.entries().len() + section.value.items().len();
    let [before, after] = [base, head].map(|project| {
        let rules = |fields: &Node| fields.entries_of("permission").iter().map(size).sum::<usize>();
        let in_settings = project.opencode_config().and_then(|file| file.tree()).map(|settings| rules(&settings.root));
        let may_share = project.agents().iter().filter(|agent| agent.block.has("file"));
        let in_a_file = may_share.filter_map(|agent| agent.fields().map(rules)).max();
        project.manifest().root.entries().iter().map(size).chain(in_settings).chain(in_a_file).sum::<usize>()
    });
    base.agents().len().max(head.agents().len()).saturating_mul(before.max(after))
}

/// It has no manifest, or one that declares nothing.
fn is_blank(project: &Project) -> bool {
    let manifest = project.manifest();
    matches!(manifest.state, ManifestState::Complete | ManifestState::Missing) && manifest.root.entries().is_empty()
}

fn same(a: Option<&Node>, b: Option<&Node>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.same_value(b))
}

/// A key of either of two maps whose values differ, and the two values. Null counts as absent.
struct Differing<'a> {
    key: &'a str,
    before: Option<&'a Node>,
    after: Option<&'a Node>,
    /// The key's place in the head.
    span: Option<Span>,
}

/// The keys that differ, less those `except`: the head's in its order, then those that it lacks.
fn differing<'a>(base: Option<&'a Node>, head: Option<&'a Node>, except: &[&str]) -> Vec<Differing<'a>> {
    let entries = |map: Option<&'a Node>| map.map(Node::entries).unwrap_or_default();
    let dropped = entries(base).iter().filter(|entry| !head.is_some_and(|head| head.has(&entry.key)));
    let mut found = Vec::new();
    for Entry { key, key_span, .. } in entries(head).iter().chain(dropped) {
        let (before, after) = (base.and_then(|map| map.get_set(key)), head.and_then(|map| map.get_set(key)));
        if !same(before, after) && !except.contains(&&**key) {
            found.push(Differing { key, before, after, span: after.map(|_| *key_span) });
        }
    }
    found
}

/// A list of entries as a map by their slugs. One with no slug goes by its position, and a repeat by both.
fn by_slug(entries: &mut dyn Iterator<Item = (usize, &Node)>) -> Node {
    let mut map = remit_syntax::Map::default();
    for (at, entry) in entries {
        let key = match entry.get("slug").and_then(Node::as_str) {
            Some(slug) if map.entry(slug).is_none() => slug.into(),
            slug => format!("{}[{at}]", slug.unwrap_or_default()),
        };
        let key_span = entry.get("slug").unwrap_or(entry).span;
        map.insert(Entry { key: key.into(), key_span, value: entry.clone() });
    }
    Node::map(map)
}
