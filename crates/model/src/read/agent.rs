//! One agent, from its entry and its file.

use std::{collections::BTreeMap, rc::Rc};

use remit_manifest::{AgentEntry, Behavior as Written, File, Format, GrantKind, names, suggest::Suggester};
use remit_syntax::{FileId, Map, Node, Span};

use super::{
    behavior,
    fields::{Fields, is_bool},
    grants,
    source::Source,
    standing,
};
use crate::{
    Agent, AgentFile, Behavior, Codemode, Declarations, FileState, Harness, Memo, Name, Opaque, Repository, Setting,
    Sourced, Unreadable,
};

const WORDING: &[&str] =
    &["title", "space", "context", "prompt", "prompt_file", "connectors_required", "connectors_personal"];
/// Keys without which an agent may call more.
const LIMITS: [&str; 2] = ["permission", "tools"];

pub(crate) struct Reader<'a> {
    source: &'a Source<'a>,
    declarations: &'a Declarations,
    /// Many agents may name one large file.
    frontmatters: BTreeMap<Option<FileId>, Rc<Behavior>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(source: &'a Source<'a>, declarations: &'a Declarations) -> Self {
        Self { source, declarations, frontmatters: BTreeMap::new() }
    }

    pub(crate) fn read(&mut self, entry: &AgentEntry) -> Agent {
        let (source, mut unread) = (self.source, Vec::new());
        let mut fields = Fields::of(Some(&entry.block));
        let behavior = match &entry.behavior {
            Written::Inline => Rc::new(behavior::take(&mut fields, source.format)),
            Written::Frontmatter { file, fields, .. } => self.frontmatter(Some((*file, fields))),
            _ => self.frontmatter(None),
        };
        let (grants, malformed) = grants::take(source, entry, &mut fields, behavior.rules.as_ref().ok());
        let policy_sets = grants::policy_sets(source.reads_v2_keys().then(|| fields.take("policy_sets")).flatten());
        let repository = take_repository(source, entry, &mut fields, &mut unread);
        let codemode = take_codemode(source, &mut fields, &mut unread);
        fields.take_if("enabled", &|value| is_bool(value) || source.format == Format::V1);
        match source.format {
            Format::V1 => _ = fields.take("name"),
            Format::V2 => _ = fields.take("file"),
            Format::V3 | Format::Current => {}
        }
        let mut wording = fields.harmless(WORDING);
        if !source.format.is_inline() {
            wording.extend(fields.harmless(behavior::WORDING));
        }
        fields.leave(&mut unread);

        let is_program = source.format == Format::Current && entry.block.has("run");
        let setup = entry.block.get("workspace").map(|workspace| workspace.items_of("setup")).unwrap_or_default();
        let commands = setup.iter().map(|step| step.get("run").unwrap_or(step));
        let commands = commands.chain(entry.block.get("run").filter(|_| is_program));
        Agent {
            name: Name { text: entry.name.clone(), span: entry.name_span },
            runs: standing::runs(source, entry, &behavior),
            permissions: grants::permissions(&grants.of(GrantKind::Permissions).value, source.conventions.catalog),
            grants,
            repository,
            policy_sets,
            malformed: match entry.block.is_map() {
                true => malformed.or_else(|| misspelt_limit(entry, &unread)),
                false => Some(Unreadable::Invalid("agents entry")),
            },
            behavior,
            file: AgentFile { path: entry.file.clone(), state: file_state(&entry.behavior) },
            codemode,
            is_program,
            shell_commands: commands.filter_map(Node::as_str).map(Into::into).collect(),
            wording,
            unread,
            written: Opaque::of(Some(&entry.block)),
            memo: Memo::default(),
        }
    }

    fn frontmatter(&mut self, written: Option<(FileId, &Node)>) -> Rc<Behavior> {
        let (source, settings) = (self.source, &self.declarations.opencode);
        let read = || {
            let mut behavior = behavior::of_frontmatter(written.map(|(_, fields)| fields), source.format);
            if let Some(settings) = settings.as_ref().filter(|_| source.is_converted) {
                let project = settings.rules.as_ref().map_err(Clone::clone);
                behavior.rules = behavior.rules.and_then(|own| Ok(behavior::over_project_rules(own, project?)));
            }
            Rc::new(behavior)
        };
        self.frontmatters.entry(written.map(|(file, _)| file)).or_insert_with(read).clone()
    }
}

fn file_state(behavior: &Written) -> FileState {
    match behavior {
        Written::Inline => FileState::Unused,
        Written::Frontmatter { has_bom, .. } => FileState::Read { has_bom: *has_bom },
        Written::Dropped(error) => FileState::Dropped(error.span),
        Written::TooLarge(error) => FileState::TooLarge(error.message.clone()),
        Written::NotLoaded => FileState::NotLoaded,
        Written::Missing => FileState::Missing,
    }
}

/// A merge refuses such an entry, so a verdict without the key would be neither what is meant nor what runs.
fn misspelt_limit(entry: &AgentEntry, unread: &[Setting]) -> Option<Unreadable> {
    let suggester = Suggester::default();
    unread.iter().filter(|_| entry.format.is_inline()).find_map(|setting| {
        let meant = suggester.nearest(&setting.path, LIMITS)?;
        Some(Unreadable::Misspelt { written: setting.path.clone(), meant })
    })
}

fn take_repository(source: &Source, entry: &AgentEntry, fields: &mut Fields, unread: &mut Vec<Setting>) -> Repository {
    if source.format != Format::V1 {
        let is_mode = |value: &Node| matches!(value.trimmed(), Some("branch" | "read" | "runtime"));
        fields.take_if("workspace", &is_mode);
        fields.take_if("repository_access", &|value| is_bool(value) && source.format == Format::V2);
        let mut workspace = fields.nested("workspace");
        workspace.take_if("project_repository", &is_bool);
        workspace.leave(unread);
    }
    match source.is_converted || source.format == Format::Current {
        true => Repository::ByPermission,
        false => Repository::Switch(grants::repository_switch(entry)),
    }
}

fn codemode(value: &Node) -> Option<Codemode> {
    match value.trimmed()? {
        "on" => Some(Codemode::On),
        "off" => Some(Codemode::Off),
        "only" => Some(Codemode::Only),
        _ => None,
    }
}

/// Takes version 2's `harnesses`, of the project or of one agent, and gives its `codemode`.
pub(super) fn take_harnesses<'a>(fields: &mut Fields<'a>, unread: &mut Vec<Setting>) -> Option<&'a Node> {
    let mut harnesses = fields.nested("harnesses");
    let mut pi = harnesses.nested("pi").only_for(Harness::Pi);
    let chosen = pi.take_if("codemode", &|value| codemode(value).is_some());
    pi.leave(unread);
    harnesses.nested("opencode").only_for(Harness::OpenCode).leave(unread);
    harnesses.leave(unread);
    chosen
}

fn take_codemode(source: &Source, fields: &mut Fields, unread: &mut Vec<Setting>) -> Sourced<Codemode> {
    let chosen = match source.format {
        Format::V1 => None,
        Format::V2 => {
            take_harnesses(fields, unread).or_else(|| source.root.get("harnesses")?.get("pi")?.get("codemode"))
        }
        Format::V3 | Format::Current => fields.take_if("codemode", &|value| codemode(value).is_some()),
    };
    Sourced { value: chosen.and_then(codemode).unwrap_or(Codemode::On), span: chosen.map(|value| value.span) }
}

/// The entry of an agent that has a file and nothing in the manifest.
pub(crate) fn entry_for_file(file: &File, format: Format) -> AgentEntry {
    let name = names::last_segment(&file.path);
    AgentEntry {
        name: name.strip_suffix(".md").unwrap_or(name).into(),
        name_span: Span::new(file.id, 0..0),
        path: String::new(),
        block: Node::map(Map::default()),
        format,
        file: Some(file.path.clone()),
        behavior: Written::of(file),
    }
}

/// The agents that today's Kortix declares because it finds their files in the OpenCode folder.
pub(crate) fn undeclared(source: &Source) -> Vec<AgentEntry> {
    let documents = source.documents;
    let used: remit_manifest::suggest::Names =
        documents.agents().iter().filter_map(|agent| agent.file.as_deref()).collect();
    let folder = [documents.legacy_folder(), "/agents"].concat();
    let is_stray =
        |file: &&File| file.is_markdown() && names::parent_folder(&file.path) == folder && !used.contains(&*file.path);
    let entries = documents.files().below(&folder).filter(is_stray).map(|file| entry_for_file(file, source.format));
    entries.filter(|entry| documents.agent(&entry.name).is_none()).collect()
}
