//! What each file of a project is to its sessions, and whether they run code of the project's.

use std::{collections::BTreeMap, rc::Rc};

use remit_manifest::{Documents, File, Format, names};
use remit_syntax::Node;

use crate::Harness;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The manifest, or one of its imports.
    Manifest,
    TeamRules,
    /// The project's `opencode.jsonc`.
    HarnessSettings,
    /// The manifest or the harness settings name it as code, or as what code is made from.
    Named,
    /// A plugin, an extension or a setting in a harness's own folder.
    HarnessFile,
    /// The file of a declared agent, or its prompt.
    AgentFile,
    /// An agent file that no entry declares, but that a harness or today's Kortix may still load.
    StrayAgent,
    /// A `SKILL.md`.
    Skill,
    /// A slash command that a harness finds in its folder.
    Command,
    /// The text of a command that the manifest declares.
    CommandPrompt,
    /// Something else that agents are told or given to read.
    Instructions,
    /// Other Markdown, or a picture.
    Prose,
    Other,
}

const PROSE: &[&str] = &[".md", ".markdown", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico", ".bmp"];
const CODE_FOLDERS: &[&str] = &["plugin", "plugins", "tool", "tools", "extensions"];
const COMMAND_FOLDERS: &[&str] = &["command", "commands", "prompts"];
const AGENT_FOLDERS: &[&str] = &["agent", "agents", "mode", "modes"];
/// Keys of a harness's settings that hold or name something for it to run.
const RUNNING_KEYS: &[&str] = &["plugin", "command", "formatter", "lsp", "hook", "npm", "packages", "extensions"];

/// What a project's sessions load on some harnesses.
pub struct Loaded<'a> {
    documents: &'a Documents,
    roles: BTreeMap<Rc<str>, Role>,
    /// There is a tool module, extension, plugin, local MCP server, `run`, `setup`, entrypoint or Dockerfile.
    pub runs_code: bool,
    /// The commands and paths that the manifest and the harness settings give for running.
    pub commands: Vec<&'a str>,
}

fn texts_in<'a>(value: &'a Node, texts: &mut Vec<&'a str>) {
    texts.extend(value.non_blank());
    for inner in value.children() {
        texts_in(inner, texts);
    }
}

/// Whether harness settings, at any depth, give something to run.
fn runs_something(settings: &Node) -> bool {
    settings.entries().iter().any(|entry| {
        let is_given = entry.value.non_blank().is_some() || !entry.value.items().is_empty();
        let is_rules = &*entry.key == "permission";
        !is_rules && ((is_given && RUNNING_KEYS.contains(&&*entry.key)) || runs_something(&entry.value))
    })
}

impl<'a> Loaded<'a> {
    pub fn read(documents: &'a Documents, harnesses: &[Harness]) -> Self {
        let (manifest, files) = (documents.manifest(), documents.files());
        let mut this = Self { documents, roles: BTreeMap::new(), runs_code: false, commands: Vec::new() };
        documents.manifest_files().for_each(|file| this.add(file, Role::Manifest));
        documents.team_rules_file().into_iter().for_each(|file| this.add(file, Role::TeamRules));
        if let Some(file) = documents.opencode_config() {
            this.add(file, Role::HarnessSettings);
            if harnesses.contains(&Harness::OpenCode) {
                this.add_settings(file);
            }
        }
        this.add_code(harnesses);

        let own = documents.agents().iter().filter_map(|agent| files.find(agent.file.as_ref()?));
        own.for_each(|file| this.add(file, Role::AgentFile));
        let commands = manifest.root.entries_of("commands").iter().filter(|_| manifest.format.is_inline());
        let prompts = commands.filter_map(|command| files.find(command.value.get("prompt_file")?.non_blank()?));
        prompts.for_each(|file| this.add(file, Role::CommandPrompt));
        for skill in documents.skills() {
            skill.file.into_iter().for_each(|file| this.add(file, Role::Skill));
            this.add_folder(skill.folder, Role::Instructions);
        }
        if !manifest.format.is_inline() || manifest.root.entries().is_empty() {
            this.add_harness_folders(harnesses);
        }
        let shared = ["AGENTS.md", "CLAUDE.md"].iter().filter_map(|path| files.get(path));
        shared.for_each(|file| this.add(file, Role::Instructions));
        this.add_closed_folders();
        this
    }

    pub fn role(&self, path: &str) -> Role {
        self.roles.get(path).copied().unwrap_or(if Self::is_prose(path) { Role::Prose } else { Role::Other })
    }

    /// Markdown, or a picture.
    pub fn is_prose(path: &str) -> bool {
        PROSE.iter().any(|ending| names::has_extension(path, ending))
    }

    /// The files that have a role other than `Prose` and `Other`, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = (&'a File, Role)> {
        self.roles.iter().filter_map(|(path, role)| Some((self.documents.files().get(path)?, *role)))
    }

    /// A file keeps the first role that it is given.
    fn add(&mut self, file: &File, role: Role) {
        self.roles.entry(file.path.clone()).or_insert(role);
    }

    /// The file that stands where `path` needs a folder: a submodule, or a link that cannot be followed.
    fn closed_folder(&self, path: &str) -> Option<&'a File> {
        path.match_indices('/').find_map(|(end, _)| self.documents.files().find(path.get(..end)?))
    }

    /// Nothing in such a folder is listed, so it stands for the agents and skills that sessions may find there.
    fn add_closed_folders(&mut self) {
        let documents = self.documents;
        let mut paths: Vec<String> =
            documents.agents().iter().filter_map(|agent| agent.file.as_deref()).map(Into::into).collect();
        paths.extend(documents.skills().iter().map(|skill| [skill.folder, "/"].concat()));
        if !documents.format().is_inline() {
            paths.extend(["agents/", "skills/"].map(Into::into));
            let in_skills =
                documents.files().below("skills").filter(|file| names::parent_folder(&file.path) == "skills");
            paths.extend(in_skills.filter(|file| !file.path.contains('.')).map(|file| [&file.path, "/"].concat()));
        }
        for path in paths {
            self.closed_folder(&path).into_iter().for_each(|file| self.add(file, Role::HarnessFile));
        }
    }

    fn add_folder(&mut self, written: &str, role: Role) {
        let Some(folder) = names::normalize_path(written) else { return };
        for file in
            self.documents.files().below(&folder).filter(|file| role != Role::Named || !Self::is_prose(&file.path))
        {
            self.add(file, role);
        }
    }

    /// Adds the files that any text in a value names, as a whole or by one of its words: from the root, from `folder`, or
    /// from a folder that the value names, as `cd` and `cwd` do.
    fn add_named(&mut self, value: &'a Node, folder: &str) {
        const MOST_FOLDERS: usize = 8;
        let (first, files) = (self.commands.len(), self.documents.files());
        texts_in(value, &mut self.commands);
        let words_of = |text: &'a str| text.split(|next| " \t\n\"'`;&|=(){}<>,:".contains(next)).chain([text]);
        let words = self.commands.iter().skip(first).copied().flat_map(words_of);
        let words: Vec<&str> = words.map(|word| word.strip_prefix("/workspace/").unwrap_or(word)).collect();
        let is_folder = |path: &String| !path.is_empty() && files.is_folder(path);
        let named = words.iter().filter_map(|word| names::normalize_path(word)).filter(is_folder).take(MOST_FOLDERS);
        let folders: Vec<String> = named.chain([folder.into()]).collect();
        for word in words {
            let within = folders.iter().filter_map(|folder| files.find(&["./", folder, "/", word].concat()));
            let found = files.find(word).into_iter().chain(within).chain(self.closed_folder(word));
            found.for_each(|file| self.add(file, Role::Named));
        }
    }

    fn add_code(&mut self, harnesses: &[Harness]) {
        let (root, format) = (&self.documents.manifest().root, self.documents.format());
        let blocks = || self.documents.agents().iter().map(|agent| &agent.block);
        let under = |section, key| root.entries_of(section).iter().filter_map(move |entry| entry.value.get_set(key));
        let templates = root.get("sandbox").map(|sandbox| sandbox.items_of("templates")).unwrap_or_default();

        let mut packages: Vec<&Node> = Vec::new();
        for id in harnesses.iter().map(|harness| harness.id()) {
            let settings = blocks().chain([root]).filter_map(|block| block.get("harnesses")?.get(id));
            packages.extend(
                settings
                    .filter_map(|settings| settings.get("packages").or(settings.get("plugins")))
                    .flat_map(Node::items),
            );
            packages.extend(under("extensions", id));
        }
        let is_own =
            |module: &&Node| format != Format::V1 && !module.as_str().is_some_and(|text| text.starts_with("kortix:"));
        let mut code: Vec<&Node> = root.entries_of("tools").iter().map(|tool| &tool.value).filter(is_own).collect();
        code.extend(blocks().filter_map(|block| block.get_set("run")));
        code.extend(
            blocks().filter_map(|block| block.get("workspace")).flat_map(|workspace| workspace.items_of("setup")),
        );
        for key in ["entrypoint", "dockerfile"] {
            code.extend(templates.iter().filter_map(|template| template.get_set(key)));
        }
        self.runs_code |= !code.is_empty() || !packages.is_empty();

        let specs = root.items_of("connectors").iter().filter_map(|connector| connector.get("spec"));
        for value in code.into_iter().chain(packages.iter().copied()).chain(specs).chain(under("apps", "tools")) {
            self.add_named(value, "");
        }
        for source in packages.into_iter().filter_map(|package| package.get("source").unwrap_or(package).non_blank()) {
            self.add_folder(source, Role::Named);
        }
    }

    /// Settings that cannot be read may give anything to run.
    fn add_settings(&mut self, file: &'a File) {
        let Some(settings) = file.tree().filter(|parsed| parsed.error.is_none()).map(|parsed| &parsed.root) else {
            self.runs_code = true;
            return;
        };
        self.runs_code |= runs_something(settings);
        for entry in settings.entries().iter().filter(|entry| !matches!(&*entry.key, "permission" | "instructions")) {
            self.add_named(&entry.value, names::parent_folder(&file.path));
        }
    }

    fn add_harness_folders(&mut self, harnesses: &[Harness]) {
        let (documents, files) = (self.documents, self.documents.files());
        for harness in [Harness::OpenCode, Harness::Pi] {
            let (id, is_used) = (harness.id(), harnesses.contains(&harness));
            let chosen = documents.manifest().root.get(id).and_then(|settings| settings.get("config_dir")?.non_blank());
            let usual = ["harnesses/", ".kortix/", "."].map(|start| [start, id].concat());
            for folder in chosen.and_then(names::normalize_path).into_iter().chain(usual) {
                if let Some(file) = self.closed_folder(&[&folder, "/"].concat()) {
                    self.runs_code |= is_used;
                    self.add(file, Role::HarnessFile);
                }
                for file in files.below(&folder) {
                    let inside = file.path.get(folder.len()..).unwrap_or_default().trim_start_matches('/');
                    self.add_harness_file(file, inside, is_used);
                }
            }
        }
        let at_root = ["opencode.json", "opencode.jsonc"].iter().filter_map(|path| files.get(path));
        at_root.for_each(|file| self.add_harness_file(file, &file.path, harnesses.contains(&Harness::OpenCode)));
        // Version 2 loads a file of `agents/` only for an entry.
        for file in files.below("agents").filter(|file| file.is_markdown() && documents.format() != Format::V2) {
            self.add(file, Role::StrayAgent);
        }
    }

    /// Today's Kortix converts agents and commands, whichever harness they were written for.
    fn add_harness_file(&mut self, file: &'a File, inside: &str, is_used: bool) {
        let top = inside.split_once('/').map_or(inside, |(top, _)| top);
        let role = match file.is_markdown() {
            true if AGENT_FOLDERS.contains(&top) => Role::StrayAgent,
            true if COMMAND_FOLDERS.contains(&top) => Role::Command,
            _ if !is_used || self.roles.contains_key(&file.path) => return,
            _ if Self::is_prose(inside) => Role::Instructions,
            _ => Role::HarnessFile,
        };
        if role == Role::HarnessFile {
            self.runs_code |= CODE_FOLDERS.contains(&top) || names::is_module_path(names::last_segment(inside));
            if matches!(inside, "settings.json" | "opencode.json" | "opencode.jsonc") {
                self.add_settings(file);
            }
        }
        self.add(file, role);
    }
}
