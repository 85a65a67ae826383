//! How the files that sessions load differ: code, which may do anything, and instructions, which grant nothing.

use remit_manifest::{File, Format, GrantKind, Project, Scope, SkillSource, names, suggest::Names};
use remit_syntax::{BOM, Node, Span, ecma};

use super::{
    ChangeKind, Comparison,
    Direction::{Narrower, Neutral, Unknown, Wider},
    is_blank, lacking_from, same,
};
use crate::{
    Action,
    authority::{governance::Governance, quoted},
    tools::{Harness, ToolOptions},
};

/// The endings of code and settings, which are text and so can be loaded.
const CODE: &[&str] = &[
    ".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".tsx", ".jsx", ".json", ".jsonc", ".yaml", ".yml", ".toml", ".py",
    ".sh",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Code,
    /// An agent file that no entry declares, but that a harness or today's Kortix may still load.
    StrayAgent,
    Instructions,
}

fn is_code(file: &File) -> bool {
    CODE.iter().any(|ending| names::has_extension(&file.path, ending))
}

/// The files that a review compares, beyond those of `Project::needs`, and that are not loaded: the code that sessions
/// run, and shared instructions. Loading them may bring up more.
pub fn needs(project: &Project) -> Vec<&str> {
    let watched = [Harness::Pi, Harness::OpenCode].into_iter().flat_map(|harness| Watched::of(project, harness).files);
    let missing =
        watched.map(|(file, _)| file).filter(|file| file.text().is_none() && (is_code(file) || file.is_markdown()));
    missing.map(|file| &*file.path).collect::<Names>().into_iter().collect()
}

/// The files that a project's sessions load on one harness, other than its manifest and its agents' own files.
struct Watched<'a> {
    project: &'a Project,
    seen: Names<'a>,
    /// Those of them that need no more be taken for code.
    seen_as_code: Names<'a>,
    files: Vec<(&'a File, Role)>,
}

impl<'a> Watched<'a> {
    fn of(project: &'a Project, harness: Harness) -> Self {
        let (root, files, format) = (&project.manifest().root, project.files(), project.format());
        let own = project.agents().iter().filter_map(|agent| files.find(agent.file.as_ref()?));
        let manifest = project.manifest().files.iter().filter_map(|id| files.by_id(*id));
        let seen: Names = own.chain(manifest).chain(project.opencode_config()).map(|file| &*file.path).collect();
        let mut this = Self { project, seen_as_code: seen.clone(), seen, files: Vec::new() };
        let blocks = || project.agents().iter().map(|agent| &agent.block);
        let under = |section, key| root.entries_of(section).iter().filter_map(move |entry| entry.value.get(key));
        let sources = blocks().chain([root]).filter_map(|block| block.get("harnesses")?.get(harness.id()));
        for source in sources.chain(root.get("tools")).chain(under("extensions", harness.id())) {
            this.add_named(source, true);
        }
        let specs = root.items_of("connectors").iter().filter_map(|connector| connector.get("spec"));
        let templates = root.get("sandbox").map(|sandbox| sandbox.items_of("templates")).unwrap_or_default();
        let commands =
            blocks().flat_map(|block| [block.get("run"), block.get("workspace").and_then(|map| map.get("setup"))]);
        let dockerfiles = templates.iter().filter_map(|template| template.get("dockerfile"));
        for named in specs.chain(under("apps", "tools")).chain(dockerfiles).chain(commands.flatten()) {
            this.add_named(named, false);
        }
        let prompts = under("commands", "prompt_file").filter_map(Node::as_str);
        for file in prompts.chain(["AGENTS.md", "CLAUDE.md"]).filter_map(|path| files.find(path)) {
            this.add(file, Role::Instructions);
        }
        for file in project.skills().iter().flat_map(|skill| files.below(skill.folder)) {
            this.add(file, Role::Instructions);
        }
        if !format.is_inline() || is_blank(project) {
            this.add_harness_folders(harness);
        }
        this.follow_imports();
        this
    }

    fn add(&mut self, file: &'a File, role: Role) {
        if self.seen.insert(&file.path) {
            self.files.push((file, role));
        }
    }

    fn add_folder(&mut self, written: &str) {
        let Some(folder) = names::normalize_path(written) else { return };
        for file in self.project.files().below(&folder).filter(|file| !file.path.contains("node_modules/")) {
            if file.is_markdown() {
                self.add(file, Role::Instructions);
            } else if is_code(file) && !self.seen.contains(&*file.path) {
                self.add_code(file);
            }
        }
    }

    /// Adds the files that any text in a value names, as a whole or by one of its words.
    fn add_named(&mut self, value: &Node, with_folders: bool) {
        for inner in value.items().iter().chain(value.entries().iter().map(|entry| &entry.value)) {
            self.add_named(inner, with_folders);
        }
        let Some(text) = value.non_blank() else { return };
        for word in text.split([' ', '\t', '\n', '"', '\'', ';', '&', '|', '=', '(', ')']).chain([text]) {
            match self.project.files().find(word.strip_prefix("/workspace/").unwrap_or(word)) {
                Some(file) if file.is_markdown() => self.add(file, Role::Instructions),
                Some(file) => self.add_code(file),
                None if with_folders && word.len() == text.len() => self.add_folder(word),
                None => {}
            }
        }
    }

    fn add_harness_folders(&mut self, harness: Harness) {
        let project = self.project;
        let folders = |harness: Harness| {
            let chosen =
                project.manifest().root.get(harness.id()).and_then(|settings| settings.get("config_dir")?.non_blank());
            [["harnesses/", harness.id()].concat(), [".kortix/", harness.id()].concat()]
                .into_iter()
                .chain(chosen.map(String::from))
        };
        let at_root = (project.format() != Format::V2).then(|| ".".into());
        for folder in folders(Harness::OpenCode).chain(at_root) {
            for agents in
                ["/agents", "/agent"].iter().filter_map(|name| names::normalize_path(&[&folder, *name].concat()))
            {
                for file in project.files().below(&agents).filter(|file| file.is_markdown()) {
                    self.add(file, Role::StrayAgent);
                }
            }
        }
        for folder in folders(harness) {
            self.add_folder(&folder);
        }
    }

    /// Adds what the code imports by relative paths, and the `package.json` beside it.
    fn follow_imports(&mut self) {
        let mut next = 0;
        while let Some(&(file, role)) = self.files.get(next) {
            next += 1;
            let Some(text) = file.text().filter(|_| role == Role::Code) else { continue };
            let is_relative =
                |quoted: &&str| quoted.len() < 256 && (quoted.starts_with("./") || quoted.starts_with("../"));
            let beside = names::is_module_path(&file.path).then_some("./package.json");
            for relative in text.split(['"', '\'', '`']).filter(is_relative).chain(beside) {
                let path = ["./", names::parent_folder(&file.path), "/", relative].concat();
                let stem = CODE.iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(&path);
                for ending in CODE.iter().chain(&["/index.ts", "/index.js"]) {
                    if let Some(imported) = self.project.files().find(&[stem, ending].concat()) {
                        self.add_code(imported);
                    }
                }
            }
        }
    }

    /// Counts a file as code, even if it is also part of a skill.
    fn add_code(&mut self, file: &'a File) {
        if self.seen_as_code.insert(&file.path) {
            self.seen.insert(&file.path);
            self.files.push((file, Role::Code));
        }
    }
}

fn loaded_skills<'a>(side: &Governance<'a>, harness: Harness) -> Vec<&'a str> {
    let mut skills = side.project.skills();
    skills.retain(|skill| skill.file.is_some() && (harness == Harness::Pi || skill.source != SkillSource::Pi));
    skills.iter().map(|skill| skill.name).filter(|name| !side.drops_entry("skills", name)).collect()
}

/// Whether Kortix is sure to read the same fields from both.
fn same_frontmatter(files: [&File; 2]) -> bool {
    let [old, new] = files.map(|file| file.tree().filter(|tree| tree.error.is_none()).map(|tree| &tree.root));
    let [had_bom, has_bom] = files.map(|file| file.text().is_some_and(|text| text.starts_with(BOM)));
    same(old, new) && had_bom == has_bom
}

/// Line endings and a byte order mark do not count.
pub(super) fn same_text(a: &str, b: &str) -> bool {
    a == b || ecma::trim(a).lines().eq(ecma::trim(b).lines())
}

impl Comparison<'_> {
    pub(super) fn compare_files(&mut self) {
        let (base, head) = (self.base.project, self.head.project);
        let mut missing: Names = [base, head].iter().flat_map(|side| side.needs()).collect();
        let mut watched = Watched::of(head, self.harness).files;
        watched.extend(Watched::of(base, self.harness).files);
        let mut seen = Names::new();
        for role in [Role::Code, Role::StrayAgent, Role::Instructions] {
            for (file, _) in watched.iter().filter(|(file, other)| *other == role && seen.insert(&file.path)) {
                let (before, after) = (base.files().get(&file.path), head.files().get(&file.path));
                match before.zip(after).map(|(before, after)| before.text().zip(after.text())) {
                    Some(None) if role != Role::Instructions => drop(missing.insert(&file.path)),
                    Some(None) => {}
                    // White space ahead of frontmatter makes Kortix drop it.
                    Some(Some((old, new))) if old == new || (role != Role::StrayAgent && same_text(old, new)) => {}
                    _ => self.add_file(&file.path, role, before, after),
                }
            }
        }
        if !missing.is_empty() {
            let message =
                format!("Files that are not loaded cannot be compared: {}.", quoted(&Vec::from_iter(missing)));
            self.add((None, ChangeKind::Project), Unknown, message, None);
        } else if base.scope() == Scope::File || head.scope() == Scope::File {
            self.add((None, ChangeKind::Project), Unknown, "Only the manifest is at hand.".into(), None);
        }
        if self.harness == Harness::OpenCode {
            self.compare_opencode_config();
        }
        self.compare_skills();
    }

    fn add_file(&mut self, path: &str, role: Role, before: Option<&File>, after: Option<&File>) {
        let (kind, direction, remark) = match role {
            Role::Code => (ChangeKind::Code, Unknown, ", and Remit cannot tell what that lets sessions do"),
            Role::StrayAgent if !before.zip(after).is_some_and(|files| same_frontmatter(files.into())) => {
                (ChangeKind::Agent, Unknown, ". No entry declares it, but a harness may load it as an agent")
            }
            _ => (ChangeKind::Instructions, Neutral, ""),
        };
        let verb = if before.is_none() {
            "is added"
        } else if after.is_none() {
            "is removed"
        } else {
            "changes"
        };
        self.add(
            (None, kind),
            direction,
            format!("`{path}` {verb}{remark}."),
            after.map(|file| Span::new(file.id, 0..0)),
        );
    }

    /// Reports the skills that come or go for an agent whose rules, on both sides, let it load any by that name.
    fn compare_skills(&mut self) {
        let [before, after] = [&self.base, &self.head].map(|side| loaded_skills(side, self.harness));
        let [old, new] = [&before, &after].map(|names| names.iter().copied().collect::<Names>());
        let (added, removed) = (lacking_from(&after, &old), lacking_from(&before, &new));
        if added.is_empty() && removed.is_empty() {
            return;
        }
        let options = ToolOptions { harness: self.harness, ..ToolOptions::default() };
        for agent in self.head.running().into_iter().filter(|agent| self.base.project.agent(&agent.name).is_some()) {
            let rules = self.workspaces.map(|side| side.tools(&agent.name, &options));
            let is_open = |name: &&str| rules.iter().all(|rules| rules.decide("skill", name) != Action::Deny);
            let span = agent.grant_value(GrantKind::Skills).map(|grant| grant.span);
            for (names, direction, verb) in [(&added, Wider, "now"), (&removed, Narrower, "no longer")] {
                let names: Vec<&str> = names.iter().copied().filter(is_open).collect();
                if !names.is_empty() {
                    let message = format!("It can {verb} load {} among its skills.", quoted(&names));
                    self.add((Some(&agent.name), ChangeKind::Skills), direction, message, span);
                }
            }
        }
    }
}
