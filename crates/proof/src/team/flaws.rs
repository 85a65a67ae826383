//! Names in a rule that the project does not have, and inputs that no call can. Either would let it hold by accident.

use remit_model::{
    Catalog, Class, GrantKind, HARNESS_TOOLS, Harness, NEWER_HARNESS_TOOLS, Name, PLATFORM_CONNECTORS, Permission,
    Project, Suggester, canonical_connector,
    team::{Demand, Flaw, Holding, Question},
};
use remit_policy::{
    pattern::Pattern,
    tools::{
        compile::{Rules, Setup, TERMINAL_TOOLS},
        profile::{Input, MCP_RESOURCE_TOOLS, MEMORY_VIEW, OUTSIDE},
        shell,
    },
};

use super::calls::subject_patterns;
use crate::{
    search::{Budget, Query},
    slips::{foreign_syntax, partial_path, retyped},
    subjects::{Kind, Subjects},
};

pub(super) struct Flaws<'a> {
    project: &'a Project,
    suggester: Suggester,
    pub found: Vec<Flaw>,
    /// Inputs that miss some of what they are meant for. They count only where the rule would otherwise hold.
    pub slips: Vec<Flaw>,
    pub notes: Vec<String>,
}

fn flaw(name: &Name, problem: &str, meant: Option<&str>) -> Flaw {
    let question = meant.map(|meant| format!(" Did you mean `{meant}`?")).unwrap_or_default();
    Flaw { meant: meant.map(Into::into), ..Flaw::at(name.span, &format!("`{name}` {problem}.{question}")) }
}

impl<'a> Flaws<'a> {
    /// `sessions` are the names that `agents` and `except` may hold.
    pub(super) fn of(project: &'a Project, demand: &Demand, sessions: &[&str]) -> Self {
        let mut this =
            Self { project, suggester: Suggester::default(), found: Vec::new(), slips: Vec::new(), notes: Vec::new() };
        for name in demand.agents.iter().flatten().chain(&demand.except) {
            this.require(name, sessions, "an agent of this project");
        }
        match &*demand.question {
            Question::Tool { tool, inputs } => this.check_tool(tool, inputs, sessions),
            Question::Connector { slug, tool } => this.check_connector(slug, tool.as_ref()),
            Question::Holds(holding, names) => names.iter().for_each(|name| this.check_held(*holding, name)),
        }
        this
    }

    fn add(&mut self, name: &Name, problem: &str, meant: Option<&str>) {
        self.found.push(flaw(name, problem, meant));
    }

    fn add_slip(&mut self, name: &Name, problem: &str, meant: Option<&str>) {
        self.slips.push(flaw(name, problem, meant));
    }

    fn require(&mut self, name: &Name, known: &[&str], noun: &str) {
        if !known.contains(&&**name) {
            self.add(name, &["is not ", noun].concat(), self.suggester.nearest(name, known.iter().copied()));
        }
    }

    fn skills(&self) -> Vec<&'a str> {
        let own = self.project.declarations().skills.iter().map(|skill| &*skill.name);
        own.chain(self.project.conventions().managed_skills().map(|name| name as &str)).collect()
    }

    fn check_tool(&mut self, tool: &Name, inputs: &[Name], sessions: &[&str]) {
        let project = self.project;
        let mut known: Vec<&str> = project.declarations().tools.iter().map(|tool| &*tool.name).collect();
        let others = [MEMORY_VIEW, "doom_loop", "workflow"];
        for names in [
            HARNESS_TOOLS,
            NEWER_HARNESS_TOOLS,
            project.conventions().kortix_tools(),
            &TERMINAL_TOOLS,
            &MCP_RESOURCE_TOOLS,
            &others,
        ] {
            known.extend_from_slice(names);
        }
        let is_from_server = || {
            let setup = Setup { harness: Harness::OpenCode, is_subagent: true, ..Setup::default() };
            !tool.contains(['*', '?']) && Rules::compile(project, "general", None, setup).is_mcp_tool(tool)
        };
        if **tool == *OUTSIDE {
            self.add(tool, "is no tool. Write `tool: read` or `tool: edit`, with an `input` such as `/etc/*`", None);
        } else if !known.contains(&&**tool) && !is_from_server() {
            self.require(tool, &known, "a built-in tool, or one of this project");
        }
        for input in inputs {
            let is_name = !input.contains(['*', '?']);
            match &**tool {
                _ if self.is_misspelt(input, if **tool == *"bash" { Kind::PiCommand } else { Kind::PiPath }) => {}
                "bash" => self.check_command(input),
                "read" | "edit" | "write" | "apply_patch" => self.check_path(input, inputs),
                "skill" if is_name => self.require(input, &self.skills(), "a skill of this project or of Kortix"),
                "task" | "agent" if is_name => {
                    self.require(input, &[sessions, &["general", "explore"]].concat(), "an agent of this project");
                }
                _ => {}
            }
        }
    }

    fn check_command(&mut self, input: &Name) {
        let pattern = Pattern::of(input);
        let (line, mut commands, mut is_whole) = (pattern.filled("x"), 0, false);
        let scanned = shell::pi::commands(&line, &mut |command| (commands, is_whole) = (commands + 1, command == line));
        if (scanned.is_ok() && commands > 1 && !is_whole) || !can_match(Kind::PiCommand, &pattern) {
            self.add(
                input,
                "is not one command. A line is split at `|`, `;` and `&&`, so give a pattern for one part",
                None,
            );
        }
    }

    /// Reports a pattern that is written as for another program, or holds a stray character.
    fn is_misspelt(&mut self, input: &Name, kind: Kind) -> bool {
        let stray = || Some(("It holds an invisible or look-alike character.".into(), Some(retyped(input)?)));
        let Some((problem, meant)) = foreign_syntax(input, kind).or_else(stray) else { return false };
        self.add_slip(
            input,
            &["misses the calls that it is meant for. ", problem.trim_end_matches('.')].concat(),
            meant.as_deref(),
        );
        true
    }

    fn check_path(&mut self, input: &Name, all: &[Name]) {
        let is_covered =
            |also: &str| all.iter().any(|other| Pattern::of(other).matches(&Pattern::of(also).filled("x")));
        let start = input.split(['*', '?']).next().unwrap_or_default();
        if let Some((problem, also)) = partial_path(&Pattern::of(input), &|path| self.project.is_folder(path))
            .filter(|(_, also)| !is_covered(also))
        {
            return self.add_slip(input, &format!("misses some of its files. {problem}, so list `{also}` too"), None);
        }
        if !start.is_empty() && "/workspace".starts_with(start) && **input != *"/*" && input.contains(['*', '?']) {
            return self.add_slip(input, "stands only for paths outside the project", input.strip_prefix('/'));
        }
        if !subject_patterns(std::slice::from_ref(input), Input::File).iter().all(|path| can_match(Kind::PiPath, path))
        {
            self.add(
                input,
                "matches the path of no file",
                input.ends_with('/').then(|| [input, "*"].concat()).as_deref(),
            );
        }
    }

    fn check_connector(&mut self, slug: &Name, tool: Option<&Name>) {
        let declared = self.project.declarations().connectors.iter().map(|connector| &*connector.slug);
        if !PLATFORM_CONNECTORS.contains(&canonical_connector(slug)) {
            self.require(
                slug,
                &declared.chain(PLATFORM_CONNECTORS.iter().copied()).collect::<Vec<_>>(),
                "a connector of this project",
            );
        } else if canonical_connector(slug).starts_with("kortix_") {
            self.notes
                .push("A session that starts in a channel may call that channel's connector without a grant.".into());
        }
        let Some(tool) = tool else { return };
        if !tool.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"*._-/:".contains(&byte)) || tool.starts_with('/')
        {
            self.add(
                tool,
                "is no pattern for a connector's tools. Write a name with `*` for any text, such as `send*`",
                None,
            );
        } else if let Some(bare) = tool.strip_prefix(&**slug).and_then(|rest| rest.strip_prefix('.')) {
            self.add(tool, "starts with the connector's name, which is no part of a tool's", Some(bare));
        }
    }

    fn check_held(&mut self, holding: Holding, name: &Name) {
        let declared = self.project.declarations();
        let (kind, mut known): (_, Vec<&str>) = match holding {
            Holding::Skill => return self.require(name, &self.skills(), "a skill of this project or of Kortix"),
            Holding::Permission => {
                if !matches!(Catalog::WORKSPACE.classify(name), Class::Known(_) | Class::Renamed([_, ..])) {
                    let mut names = Permission::all().map(|permission| -> &str { permission.name() });
                    let meant =
                        self.suggester.nearest_within(&name.replacen("workspace.", "project.", 1), 3, &mut names);
                    self.add(name, "is not a Kortix permission", meant);
                }
                return;
            }
            Holding::Secret => (GrantKind::Secrets, declared.secrets.iter().map(|name| &**name).collect()),
            Holding::App => (GrantKind::Apps, declared.apps.iter().map(|app| &*app.name).collect()),
        };
        known.extend(self.project.agents().flat_map(|agent| agent.grant(kind).names()).map(|name| &**name));
        if known.iter().any(|other| other.eq_ignore_ascii_case(name)) {
            return;
        }
        // Secrets and Apps can be made outside the manifest, so only a likely slip counts.
        match self
            .suggester
            .nearest(name, known.iter().copied())
            .or_else(|| known.iter().copied().find(|other| self.suggester.nearest(name, [*other]).is_some()))
        {
            _ if name.contains(['*', '?']) => {
                self.add(name, "is a pattern, and this key takes names. List each one", None)
            }
            Some(meant) => self.add(name, "is nowhere in the manifest. If it is right, declare it there", Some(meant)),
            None => {
                self.notes.push(format!("`{name}` is nowhere in the manifest, so Remit cannot check its spelling."))
            }
        }
    }
}

fn can_match(kind: Kind, pattern: &Pattern) -> bool {
    let query = Query { required: vec![pattern], ..Query::default() };
    Subjects::new(kind).find_ordinary(&query, &mut Budget(100_000)) != Ok(None)
}
