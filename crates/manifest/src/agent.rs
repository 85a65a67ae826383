//! An agent as its manifest entry and its file declare it.

use std::{collections::BTreeMap, rc::Rc};

use remit_syntax::{BOM, ErrorKind, FileId, Node, Span, SyntaxError};
use serde::Serialize;
use tsify::Tsify;

use crate::{File, Format, GrantKind, Scope, layout::Layout, names};

#[derive(Clone, Debug)]
pub struct AgentEntry {
    pub name: Rc<str>,
    pub name_span: Span,
    /// Its issue path: `agents.<name>`, or `agents[i]` in version 1.
    pub path: String,
    /// Its entry in the merged, rewritten manifest. It may not be a map.
    pub block: Node,
    pub format: Format,
    /// Its agent file or `prompt_file`, or where that should be. In version 1, only one that exists.
    pub file: Option<Rc<str>>,
    pub behavior: Behavior,
}

/// Where `permission`, `mode`, `model` and the like come from.
#[derive(Clone, Debug)]
pub enum Behavior {
    /// The agent's own block, in version 3 and the current format.
    Inline,
    /// The frontmatter of its file: a map, or null if there is none. Whether Kortix reads past a BOM is unconfirmed.
    Frontmatter { file: FileId, fields: Node, has_bom: bool },
    /// The frontmatter is broken, so Kortix runs the agent without any of it.
    Dropped(SyntaxError),
    /// The frontmatter is past one of Remit's limits.
    TooLarge(SyntaxError),
    /// The file exists, or may, and its text is not at hand.
    NotLoaded,
    /// There is no such file.
    Missing,
}

/// Whether an agent talks to people, is started by another agent, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Primary,
    Subagent,
    All,
}

impl Mode {
    pub fn of(value: &Node) -> Option<Self> {
        match value.trimmed()? {
            "primary" => Some(Self::Primary),
            "subagent" => Some(Self::Subagent),
            "all" => Some(Self::All),
            _ => None,
        }
    }
}

impl AgentEntry {
    /// The map that holds its behaviour, if that can be read.
    pub fn fields(&self) -> Option<&Node> {
        match &self.behavior {
            Behavior::Inline => Some(&self.block),
            Behavior::Frontmatter { fields, .. } => Some(fields),
            _ => None,
        }
    }

    /// The issue path of a behaviour field, such as `permission.bash`.
    pub fn field_path(&self, field: &str) -> String {
        match &self.file {
            Some(file) if !self.format.is_inline() => format!("{file}#{field}"),
            _ => format!("{}.{field}", self.path),
        }
    }

    pub(crate) fn mode(&self) -> Option<Mode> {
        Mode::of(self.fields()?.get("mode")?)
    }

    /// The value that a grant is read from, unless it is absent or null. `kortix_cli` stands in for `kortix_permissions`.
    pub fn grant_value(&self, kind: GrantKind) -> Option<&Node> {
        let old = || self.block.get_set("kortix_cli").filter(|_| kind == GrantKind::Permissions);
        self.block.get_set(kind.key(self.format)).or_else(old)
    }
}

/// What an agent's `workspace` says of repository access, if anything.
pub fn workspace_switch(block: &Node) -> Option<(bool, Span)> {
    let workspace = block.get("workspace")?;
    match workspace.trimmed() {
        Some(word @ ("branch" | "read" | "runtime")) => Some((word == "branch", workspace.span)),
        _ => workspace.get("project_repository").and_then(|value| Some((value.as_bool()?, value.span))),
    }
}

#[derive(Default)]
pub(crate) struct Agents {
    all: Vec<AgentEntry>,
    by_name: BTreeMap<Rc<str>, usize>,
}

impl Agents {
    pub(crate) fn read(layout: Layout) -> Self {
        let (root, mut agents) = (&layout.manifest.root, Self::default());
        if layout.manifest.format == Format::V1 {
            for (at, block) in root.items_of("agents").iter().enumerate() {
                if let Some((name, span)) = block.get("name").and_then(|name| Some((name.non_blank()?, name.span))) {
                    agents.add(layout, name.into(), span, format!("agents[{at}]"), block);
                }
            }
        } else {
            for entry in root.entries_of("agents") {
                agents.add(layout, entry.key.clone(), entry.key_span, ["agents.", &entry.key].concat(), &entry.value);
            }
        }
        agents
    }

    fn add(&mut self, layout: Layout, name: Rc<str>, name_span: Span, path: String, block: &Node) {
        let format = layout.manifest.format;
        let (file, behavior) = if format.is_inline() {
            (
                block.get("prompt_file").and_then(Node::as_str).map(|path| names::clean_path(path).into()),
                Behavior::Inline,
            )
        } else {
            let file = layout.agent_file_path(&name, block);
            let behavior = read_behavior(layout, file.as_deref());
            (file.filter(|_| format == Format::V2 || !matches!(behavior, Behavior::Missing)), behavior)
        };
        if !self.by_name.contains_key(&name) {
            self.by_name.insert(name.clone(), self.all.len());
        }
        self.all.push(AgentEntry { name, name_span, path, block: block.clone(), format, file, behavior });
    }

    pub(crate) fn all(&self) -> &[AgentEntry] {
        &self.all
    }

    pub(crate) fn named(&self, name: &str) -> Option<&AgentEntry> {
        self.all.get(*self.by_name.get(name)?)
    }
}

fn read_behavior(layout: Layout, path: Option<&str>) -> Behavior {
    let Some(file) = path.and_then(|path| layout.source.files.find(path)) else {
        return if layout.source.scope == Scope::File { Behavior::NotLoaded } else { Behavior::Missing };
    };
    Behavior::of(file)
}

impl Behavior {
    /// What an agent file holds.
    pub fn of(file: &File) -> Self {
        let (Some(text), Some(markdown)) = (file.text(), file.markdown()) else { return Self::NotLoaded };
        match &markdown.fields.error {
            Some(error) if error.kind == ErrorKind::Limit => Self::TooLarge(error.clone()),
            Some(error) => Self::Dropped(error.clone()),
            None => {
                let has_bom = text.starts_with(BOM) && markdown.block.is_some();
                Self::Frontmatter { file: file.id, fields: markdown.fields.root.clone(), has_bom }
            }
        }
    }
}
