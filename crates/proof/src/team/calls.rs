//! Whether any call of one tool breaks a bound.
//!
//! A verdict is the strictest of the tool's own lookup and, for a path outside the workspace, a second one. So each rung
//! with an offending action is searched for a subject that it wins, and a call made from that goes to the evaluator.

use remit_model::{Action, Name, parent_folder, team::Bound};
use remit_policy::{
    pattern::Pattern,
    tools::{
        Call,
        block::Origin,
        compile::{Rules, Setup},
        evaluate::{Trace, verdict},
        profile::{Input, OUTSIDE, Profile},
        shell,
    },
};

use super::{
    lapse::{Example, HolderExample, Lapse},
    samples::{other_spellings, subjects_like},
};
use crate::{
    examples::{attempts, checks_outside, subject_kind, subjectless_input},
    search::{ANY, Budget, Query, Spent},
    subjects::{Kind, Subjects},
    tools::{Rung, ladder},
};

const ANY_FILE: &str = "notes.txt";

/// The inputs as patterns on subjects. A path's subject starts from the workspace, however the call writes it.
pub fn subject_patterns(inputs: &[Name], input: Input) -> Vec<Pattern> {
    let is_path = matches!(input, Input::File | Input::Folder | Input::Path);
    let pattern = |text: &Name| match text.strip_prefix("./").or(text.strip_prefix("/workspace/")) {
        _ if !is_path => Pattern::of(text),
        Some(inside) => Pattern::of(inside),
        None if text.starts_with('/') => Pattern::of(&["..", text].concat()),
        None => match text.strip_prefix("~/") {
            Some(rest) => Pattern::of(&["..", Setup::default().home(), "/", rest].concat()),
            None => Pattern::of(text),
        },
    };
    if inputs.is_empty() { vec![Pattern::star()] } else { inputs.iter().map(pattern).collect() }
}

#[derive(Clone, Copy)]
pub(super) struct Calls<'a> {
    pub rules: &'a Rules,
    /// On pi, the agent that started it.
    pub parent: Option<&'a Rules>,
    pub tool: &'a str,
    pub inputs: &'a [Name],
    pub bound: Bound,
}

struct Hunt<'a> {
    calls: &'a Calls<'a>,
    profile: Profile<'a>,
    budget: &'a mut Budget,
    /// The worst verdict so far, by its place among the offending ones, and its input.
    worst: Option<(usize, String)>,
    /// Some subject may offend, and no call showed that.
    is_in_doubt: bool,
}

impl Calls<'_> {
    /// Nothing is a proof that no call breaks the bound.
    pub(super) fn lapse(&self, budget: &mut Budget) -> Option<Lapse> {
        let mut hunt =
            Hunt { calls: self, profile: self.rules.profile(self.tool), budget, worst: None, is_in_doubt: false };
        let outcome = hunt.run();
        match hunt.worst {
            Some((_, input)) => Some(self.traced(input)),
            None if outcome.is_err() => Some(Lapse::too_intricate()),
            None => hunt.is_in_doubt.then(|| {
                Lapse::unknown("Some of these calls may get another verdict, though Remit found none that does.", None)
            }),
        }
    }

    fn decide(&self, input: &str) -> Action {
        verdict(self.rules, self.parent, &Call::new(self.tool, input), None)
    }

    fn traced(&self, input: String) -> Lapse {
        let mut trace = Trace::default();
        let action = verdict(self.rules, self.parent, &Call::new(self.tool, &input), Some(&mut trace));
        let deciding = trace.steps.iter().find(|step| step.action == action && step.source.span.is_some());
        let own = deciding.filter(|step| step.source.origin == Origin::Agent).and_then(|step| step.found);
        let rule = own.map(|found| [found.key.name.text().into(), found.rule.pattern.text().into()]);
        let span = deciding.and_then(|step| step.source.span);
        Lapse { action, example: Example::Tool { call: HolderExample { tool: self.tool.into(), input }, rule }, span }
    }

    /// A command that does what one of the inputs does, and runs unasked.
    pub(super) fn other_spelling(&self, budget: &mut Budget) -> Option<Lapse> {
        let subjects = Subjects::new(Kind::PiCommand);
        subject_patterns(self.inputs, Input::Shell).iter().find_map(|pattern| {
            let query = Query { required: vec![pattern], ..Query::default() };
            let found = subjects.find_ordinary(&query, budget).ok()??;
            let command = subjects_like(&subjects, &query, &found, budget).ok()?.into_iter().next()?;
            other_spellings(&command).find(|line| self.decide(line) == Action::Allow).map(|line| self.traced(line))
        })
    }
}

impl Hunt<'_> {
    fn offends(&self, action: Action) -> bool {
        self.calls.bound.offending().contains(&action)
    }

    /// Whether a verdict of this action would be worse than any so far.
    fn is_news(&self, action: Action) -> bool {
        let rank = self.calls.bound.offending().iter().position(|other| *other == action);
        rank.is_some_and(|rank| self.worst.as_ref().is_none_or(|(worst, _)| rank < *worst))
    }

    /// Puts a call to the evaluator, and gives whether it offends.
    fn attempt(&mut self, input: &str) -> bool {
        let action = self.calls.decide(input);
        self.is_in_doubt |= action == Action::Unknown;
        let rank = self.calls.bound.offending().iter().position(|other| *other == action);
        if let Some(rank) = rank.filter(|_| self.is_news(action)) {
            self.worst = Some((rank, input.into()));
        }
        rank.is_some()
    }

    /// The same for a subject's plainest call, or with `is_contrived` for its others.
    fn attempt_subject(&mut self, kind: Kind, subject: &str, is_contrived: bool) -> bool {
        let calls = attempts(self.profile, kind, subject, ANY_FILE).into_iter().enumerate();
        calls.filter(|(at, _)| (*at > 0) == is_contrived).any(|(_, call)| self.attempt(&call.input))
    }

    /// Nothing if no subject answers the query, and otherwise whether a call made from one offends.
    fn pursue(&mut self, subjects: &Subjects, query: &Query) -> Result<Option<bool>, Spent> {
        let Some(found) = subjects.find(query, self.budget)? else { return Ok(None) };
        let texts = subjects_like(subjects, query, &found, self.budget)?;
        let mut shows = |is_contrived| texts.iter().any(|text| self.attempt_subject(subjects.kind, text, is_contrived));
        Ok(Some(shows(false) || shows(true)))
    }

    fn run(&mut self) -> Result<(), Spent> {
        let Calls { rules, inputs, .. } = *self.calls;
        let (profile, patterns) = (self.profile, subject_patterns(inputs, self.profile.input));
        let Some(kind) = subject_kind(rules, profile) else { return self.without_subjects(&patterns) };
        let (subjects, subjectless) = (Subjects::new(kind), subjectless_input(rules, profile));
        // Most tools are called without a path.
        if let Some(input) = subjectless.filter(|_| inputs.is_empty() && profile.input == Input::Path) {
            self.attempt(input);
        }
        for pattern in &patterns {
            if pattern.is_literal() {
                self.attempt_subject(kind, pattern.text(), false);
                continue;
            }
            self.search(&subjects, pattern)?;
            // OpenCode looks up no rule for some commands, such as `cd`.
            let unchecked = [pattern.filled("src"), "cd src".into()];
            for command in unchecked.iter().filter(|command| kind == Kind::OpenCodeCommand && pattern.matches(command))
            {
                let is_in_doubt = self.is_in_doubt;
                self.attempt(command);
                self.is_in_doubt = is_in_doubt;
            }
        }
        if let Some(input) = subjectless.filter(|_| inputs.is_empty()) {
            self.attempt(input);
        }
        Ok(())
    }

    /// No pattern of the tool's own sees its input as it is.
    fn without_subjects(&mut self, patterns: &[Pattern]) -> Result<(), Spent> {
        for pattern in patterns {
            self.attempt(&pattern.filled(if pattern.is_star() { "" } else { "example" }));
        }
        let (rules, profile, star) = (self.calls.rules, self.profile, Pattern::star());
        let names = match profile.input {
            Input::Resource => profile.names,
            Input::UnseenFile if !self.calls.bound.is_upper() => [OUTSIDE; 2],
            _ => return Ok(()),
        };
        self.is_in_doubt |= ladder(rules, profile, names, &star).iter().any(|rung| self.offends(rung.action));
        Ok(())
    }

    fn search(&mut self, subjects: &Subjects, pattern: &Pattern) -> Result<(), Spent> {
        let (Calls { rules, parent, bound, .. }, profile) = (*self.calls, self.profile);
        let (star, outside) = (Pattern::star(), [Pattern::of("../*"), Pattern::of("..")]);
        let mut all = Query { required: vec![pattern], ..Query::default() };
        let is_path = matches!(profile.input, Input::File | Input::Folder);
        let may_leave = is_path && outside.iter().any(|outside| outside.may_overlap(pattern));
        let folders = if may_leave { self.offending_folders(pattern)? } else { Vec::new() };
        let below: Vec<Pattern> = folders.iter().map(|folder| Pattern::of(&["..", folder].concat())).collect();
        if bound.is_upper() && may_leave && folders.is_empty() {
            all.forbidden.extend(&outside);
        }
        let rungs = ladder(rules, profile, profile.names, &star);
        let above = parent.map(|parent| ladder(parent, profile, profile.names, &star));
        self.budget.spend(rungs.len())?;
        for (at, rung) in rungs.iter().enumerate().filter(|(_, rung)| rung.pattern.may_overlap(pattern)) {
            if !self.is_news(rung.action) {
                continue;
            }
            let won = all.clone().won_by(&rungs, at);
            match &above {
                None => self.settle(subjects, &won, &below)?,
                Some(above) if rung.cause.is_rule() || (may_leave && self.lifts_outside()) => {
                    for (at, _) in above.iter().enumerate().filter(|(_, rung)| rung.action != Action::Deny) {
                        self.settle(subjects, &won.clone().won_by(above, at), &below)?;
                    }
                }
                // Where a subagent has no rule, its parent's verdict stands.
                Some(_) => {}
            }
        }
        if !bound.is_upper() && !folders.is_empty() {
            all.required.push(&outside[0]);
            self.settle(subjects, &all, &below)?;
        } else if !bound.is_upper() && profile.input == Input::Shell && checks_outside(rules, profile) {
            self.search_arguments(pattern)?;
        }
        Ok(())
    }

    /// Shows a subject of the query to offend, proves that there is none, or notes the doubt.
    fn settle(&mut self, subjects: &Subjects, query: &Query, folders: &[Pattern]) -> Result<(), Spent> {
        let mut is_settled = self.pursue(subjects, query)? != Some(false);
        for folder in folders {
            let mut within = query.clone();
            within.required.push(folder);
            is_settled = is_settled || self.pursue(subjects, &within)? == Some(true);
        }
        self.is_in_doubt |= !is_settled;
        Ok(())
    }

    /// On pi, a subagent's `allow` for a folder lifts its parent's `ask` for a file there.
    fn lifts_outside(&self) -> bool {
        let lifts = |rung: &Rung| rung.action == Action::Allow && rung.cause.is_rule();
        ladder(self.calls.rules, self.profile, [OUTSIDE; 2], &Pattern::star()).iter().any(lifts)
    }

    /// For each offending rung of the outside check that a path of this pattern can meet, a folder such as `/etc/*`.
    fn offending_folders(&mut self, pattern: &Pattern) -> Result<Vec<String>, Spent> {
        let fixed = pattern.text().split(['*', '?']).next().and_then(|start| start.strip_prefix("../"));
        let within = match fixed.filter(|start| start.contains('/')) {
            Some(start) => Pattern::of(&["/", parent_folder(start), "/*"].concat()),
            None => Pattern::star(),
        };
        let (star, subjects, mut folders) = (Pattern::star(), Subjects::new(Kind::Folder), Vec::new());
        let rungs = ladder(self.calls.rules, self.profile, [OUTSIDE; 2], &star);
        for (at, rung) in rungs.iter().enumerate() {
            let query = Query { required: vec![&within], ..Query::default() }.won_by(&rungs, at);
            if let Some(found) = if self.offends(rung.action) { subjects.find(&query, self.budget)? } else { None } {
                let natural = subjects.wordings(&found).into_iter().find(|folder| query.holds_for(folder));
                folders.push(natural.unwrap_or_else(|| found.replace(ANY, "x")));
            }
        }
        Ok(folders)
    }

    /// OpenCode also checks where the arguments of commands such as `cat` lead.
    fn search_arguments(&mut self, pattern: &Pattern) -> Result<(), Spent> {
        let program = pattern.text().split(' ').next().unwrap_or_default();
        let start = program.split(['*', '?']).next().unwrap_or_default();
        let is_meant = |name: &&str| if start == program { *name == program } else { name.starts_with(start) };
        let Some(name) = shell::commands_with_paths().find(is_meant) else { return Ok(()) };
        for folder in self.offending_folders(&Pattern::star())? {
            let path = folder.replace('*', ANY_FILE);
            let lines = [[name, " ", &path].concat(), pattern.filled(&path), pattern.filled(&[" ", &path].concat())];
            self.is_in_doubt |= !lines.iter().any(|line| pattern.matches(line) && self.attempt(line));
        }
        Ok(())
    }
}
