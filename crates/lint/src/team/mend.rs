//! The fix for a violation: small steps on a copy of the project, until the agent is proved to keep the rule.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use remit_manifest::{Change, Documents, Edit};
use remit_model::{
    Action, Agent, Harness, Span, Workspace,
    team::{Bound, Demand, TeamRule},
};
use remit_proof::{
    team::{Prover, TeamOptions, Violation, describe},
    tools::{Difference, compare},
};
use remit_syntax::TextEdit;

use super::steps;

const MOST_STEPS: usize = 12;
/// Each step reads the project again, so a project of many agents gets fixes for its first violations only.
const MOST_AGENTS_REREAD: usize = 1000;
const FEWEST_FIXES: usize = 5;
const MOST_KEPT: usize = 400;

/// A rule's name, the harness that was asked about, and a violation in words.
type Key = (Rc<str>, Option<Harness>, String);

/// A fix edits only the agent's own text or the manifest, so it is good for as long as the agent's model is.
#[derive(Default)]
struct Kept(RefCell<Vec<(Key, Option<Change>)>>);

pub(super) struct Mender<'a> {
    workspace: &'a Workspace,
    options: TeamOptions<'a>,
    fixes_left: Cell<usize>,
}

impl<'a> Mender<'a> {
    pub(super) fn new(workspace: &'a Workspace, options: TeamOptions<'a>) -> Self {
        let fixes = MOST_AGENTS_REREAD / workspace.project().agents().len().max(1);
        Self { workspace, options, fixes_left: Cell::new(fixes.max(FEWEST_FIXES)) }
    }

    pub(super) fn fix(&self, rule: &TeamRule, violation: &Violation) -> Option<Change> {
        let demand = rule.demand.as_ref().ok().filter(|_| violation.action() != Action::Unknown)?;
        let agent = self.workspace.project().agent(&violation.agent)?;
        self.fixes_left.set(self.fixes_left.get().checked_sub(1)?);
        let key = (rule.name.text.clone(), self.options.harness, describe(violation, &demand.question));
        let kept = agent.memo.slot::<Kept>();
        if let Some((_, fix)) = kept.0.borrow().iter().find(|(other, _)| *other == key) {
            return fix.clone();
        }
        let (Bound::AtMost(action) | Bound::AtLeast(action)) = demand.bound;
        let stricter = (demand.bound == Bound::AtMost(Action::Ask)).then_some(Action::Deny);
        let fix = [action].into_iter().chain(stricter).find_map(|action| self.find(agent, demand, violation, action));
        let mut kept = kept.0.borrow_mut();
        kept.truncate(MOST_KEPT - 1);
        kept.insert(0, (key, fix.clone()));
        fix
    }

    /// `action` is the one that its rules are to give.
    fn find(&self, agent: &Agent, demand: &Demand, first: &Violation, action: Action) -> Option<Change> {
        let (mut copy, mut violation, mut titles) = (self.workspace.clone(), first.clone(), Vec::new());
        for _ in 0..MOST_STEPS {
            let (title, edit) = steps::next(&copy, demand, &violation, action)?;
            let file = copy.documents().files().by_id(edit.span.file)?;
            let (path, text) = (file.path.clone(), TextEdit::apply(file.text()?, &[edit]));
            (file.text() != Some(&text)).then_some(())?;
            copy.documents_mut().set(&path, Some(text));
            if !titles.contains(&title) {
                titles.push(title);
            }
            copy.project().agent(&agent.name).filter(|agent| agent.is_running())?;
            match Prover::new(copy.project(), self.options).violation(demand, &agent.name) {
                Some(next) => violation = next,
                None if demand.bound.is_upper() && action == Action::Ask && self.widens(&copy, agent) => return None,
                None => return self.change(&copy, &titles),
            }
        }
        None
    }

    /// An `ask` that is added can outrank a `deny`.
    fn widens(&self, copy: &Workspace, agent: &Agent) -> bool {
        let projects = [self.workspace.project(), copy.project()];
        let mut differences = projects[0]
            .conventions()
            .harnesses
            .iter()
            .flat_map(|harness| compare(projects, [&agent.name; 2], [*harness; 2]));
        differences.any(|difference| !matches!(difference, Difference::Moved(moved) if !moved.is_wider))
    }

    fn change(&self, copy: &Workspace, titles: &[String]) -> Option<Change> {
        let original: &Documents = self.workspace.documents();
        let in_bytes = |Edit { file, start, end, text }| {
            let file = original.files().get(&file)?;
            Some(TextEdit::new(Span::new(file.id, file.lines().byte(start)..file.lines().byte(end)), text))
        };
        let edits = copy.documents().edits_since(original).into_iter().map(in_bytes).collect::<Option<_>>()?;
        let mut title = titles.join(", and ");
        title.get_mut(..1)?.make_ascii_uppercase();
        Some(Change::needs_review(title, edits))
    }
}
