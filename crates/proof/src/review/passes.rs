//! Runs the comparison for each harness and reading that a project can run under.

use std::{collections::BTreeMap, mem::discriminant, rc::Rc};

use remit_model::{Agent, GrantKind, Harness, Loaded, Names, Project, Reading, Role, Workspace, last_segment};
use remit_policy::authority::{PermissionSet, permissions::GIT_READ};

use super::{
    change::{Change, Edit, FileRole, Uncompared, What},
    comparison::{Comparison, Side},
    words::describe,
};
use crate::{
    Sides,
    tools::{self, Difference, Moved},
};

const MOST_PAIRS: usize = 1_000_000;

impl<'a> Side<'a> {
    pub fn new(workspace: &'a Workspace, reading: Reading, harnesses: &[Harness]) -> Self {
        let documents = workspace.documents();
        Self { documents, project: workspace.project().under(reading), loaded: Loaded::read(documents, harnesses) }
    }

    /// It has settings or plugins for OpenCode, or names it as its runtime.
    fn is_set_up_for_opencode(&self) -> bool {
        let only_there = Loaded::read(self.documents, &[Harness::OpenCode]);
        self.project.declarations().names_opencode
            || only_there.files().any(|(_, role)| matches!(role, Role::HarnessSettings | Role::HarnessFile))
    }
}

impl<'a> Comparison<'a> {
    pub fn new([base, head]: Sides<&'a Side<'a>>, harnesses: &'a [Harness]) -> Self {
        let mut this = Self { base, head, harnesses, renamed: BTreeMap::new(), changes: Vec::new() };
        this.find_renames();
        this
    }

    /// Whether both sides can be read, and are within the limit. If not, that is the one change.
    pub fn is_possible(&mut self) -> bool {
        // A side with no manifest is an empty one.
        let [base, head] = self.projects().map(|side| side.unreadable().filter(|_| !side.is_blank()));
        if let Some(reason) = base {
            self.add(None, What::Uncompared(Uncompared::Base(reason)), None);
        }
        if let Some(reason) = head {
            self.add(
                None,
                What::Uncompared(Uncompared::Head(reason)),
                self.head.project.schema_error().map(|error| error.span),
            );
        }
        if pairs(self.projects()) > MOST_PAIRS {
            self.add(None, What::Uncompared(Uncompared::TooLarge), None);
        }
        self.changes.is_empty()
    }

    /// Everything but the files.
    pub fn compare_models(&mut self) {
        self.compare_declarations();
        self.compare_agents();
        self.compare_halted();
    }

    /// A move to or from the current format takes OpenCode away, or brings it back.
    fn compare_harnesses(&mut self, asked: Option<Harness>) {
        let [base, head] = self.projects();
        let [could, can] = [base, head].map(|side| side.conventions().harnesses.contains(&Harness::OpenCode));
        if could == can || base.is_blank() || head.is_blank() || asked == Some(Harness::Pi) {
            return;
        }
        if !can && asked.is_none() && !self.base.is_set_up_for_opencode() {
            return;
        }
        self.add(None, What::RunsOnOpenCode(can), None).harness = Some(Harness::OpenCode).filter(|_| !can);
        for after in head.running().filter(|_| !can) {
            let Some(before) = self.old_self(after) else { continue };
            let differences =
                tools::compare([base, head], [&before.name, &after.name], [Harness::OpenCode, Harness::Pi]);
            for difference in differences.into_iter().filter(Difference::is_shown_wider) {
                self.add_difference(after, difference);
                self.changes.last_mut().into_iter().for_each(|change| change.harness = Some(Harness::OpenCode));
            }
        }
    }
}

/// What a small edit changes in the model, under the declared version. It is quick, and no proof: where an agent's own
/// text changes, the agents whose text does not are passed over.
pub fn model_changes(workspaces: Sides<&Workspace>) -> Vec<Change> {
    let [base, head] = workspaces.map(Workspace::project);
    let harnesses = head.conventions().harnesses;
    let sides = workspaces.map(|side| Side::new(side, Reading::Declared, harnesses));
    let mut comparison = Comparison::new(sides.each_ref(), harnesses);
    let is_edited = |after: &&Agent| {
        base.agent(&after.name).is_none_or(|before| !std::ptr::eq(before, *after) && !before.is_written_like(after))
    };
    let edited: Vec<&Agent> = head.agents().filter(is_edited).collect();
    match comparison.is_possible() {
        true if edited.is_empty() => comparison.compare_models(),
        true => edited.into_iter().for_each(|agent| comparison.compare_agent(agent)),
        false => {}
    }
    comparison.changes
}

/// The one harness that was asked for, or each that the head can run on.
pub(super) fn harnesses(workspaces: Sides<&Workspace>, asked: Option<Harness>) -> Vec<Harness> {
    let [base, head] = workspaces.map(Workspace::project);
    let conventions = if head.is_blank() { base } else { head }.conventions();
    asked.map_or(conventions.harnesses.to_vec(), |harness| vec![conventions.harness(harness)])
}

/// The changes between the declared readings, or else why the two cannot be compared.
fn compare_declared(workspaces: Sides<&Workspace>, harness: Option<Harness>) -> Result<Vec<Change>, Vec<Change>> {
    let harnesses = &harnesses(workspaces, harness);
    let sides = workspaces.map(|side| Side::new(side, Reading::Declared, harnesses));
    let mut declared = Comparison::new(sides.each_ref(), harnesses);
    if !declared.is_possible() {
        return Err(declared.changes);
    }
    declared.compare_models();
    declared.compare_harnesses(harness);
    declared.compare_files();
    declared.compare_team_rules();
    declared.compare_reach();
    Ok(declared.changes)
}

/// Every change from `base` to `head`, each read as the version that it declares.
pub fn as_declared(workspaces: Sides<&Workspace>) -> Vec<Change> {
    compare_declared(workspaces, None).unwrap_or_else(|reasons| reasons)
}

/// What today's Kortix changes when it converts a project.
pub fn by_todays_kortix(workspace: &Workspace) -> Vec<Change> {
    let sides = [Reading::Declared, Reading::Today].map(|reading| Side::new(workspace, reading, &[Harness::Pi]));
    let mut comparison = Comparison::new(sides.each_ref(), &[Harness::Pi]);
    if workspace.project().today().is_some() && comparison.is_possible() {
        comparison.compare_models();
        comparison.compare_harnesses(None);
        let in_folders = comparison.base.loaded.files().filter(|(_, role)| *role == Role::HarnessFile);
        let files: Vec<_> = in_folders.map(|(file, _)| (file.path.clone(), Edit::Removed)).collect();
        if !files.is_empty() {
            comparison.add(None, What::Files { role: FileRole::NoLongerLoaded, files }, None);
        }
    }
    comparison.changes
}

/// Every change from `base` to `head`, on one harness or on each that the head can run on.
pub fn changes(workspaces: Sides<&Workspace>, harness: Option<Harness>) -> Vec<Change> {
    let [base, head] = workspaces.map(Workspace::project);
    let mut changes = match compare_declared(workspaces, harness) {
        Ok(changes) => changes,
        Err(reasons) => return reasons,
    };
    if base.today().or(head.today()).is_some() {
        let sides = workspaces.map(|side| Side::new(side, Reading::Today, &[Harness::Pi]));
        let mut today = Comparison::new(sides.each_ref(), &[Harness::Pi]);
        today.compare_models();
        // Today's Kortix has only pi, and folds OpenCode's settings into each agent's rules. Whoever names a harness
        // asks about the rules that it reads.
        let [old, new] =
            [base, head].map(|side| side.declarations().opencode.as_ref().map(|settings| &settings.written_rules));
        let has_same_settings = old.map(|rules| rules.as_ref().map(|rules| &rules.value))
            == new.map(|rules| rules.as_ref().map(|rules| &rules.value));
        let skips_calls =
            harness.is_some_and(|harness| harness != Harness::Pi || (!has_same_settings && head.today().is_some()));
        today.changes.retain(|change| !(skips_calls && matches!(change.what, What::Calls(_))));
        // What only today's Kortix stops has been compared as declared, and is reported when it starts.
        today
            .changes
            .retain(|change| !matches!(change.what, What::ChangesWhileStopped | What::Uncompared(Uncompared::Halted)));
        let gains = only_in(today.changes, &changes);
        changes.extend(gains.into_iter().map(|change| Change { is_only_today: true, ..change }));
    }
    changes
}

/// The gains among `today` that `told` does not have.
fn only_in(mut today: Vec<Change>, told: &[Change]) -> Vec<Change> {
    let mut by_agent: BTreeMap<Option<Rc<str>>, Vec<&What>> = BTreeMap::new();
    // Agents that are told to come, so that starting one as a subagent is no news.
    let mut arrivals = Names::new();
    for change in told.iter().filter(|change| describe(change).direction.counts_as_wider()) {
        match &change.what {
            What::Starts { .. } | What::Renamed { .. } => arrivals.extend(change.agent.as_deref()),
            What::Files { role: FileRole::StrayAgent, files } => {
                arrivals.extend(files.iter().filter_map(|(path, _)| last_segment(path).strip_suffix(".md")))
            }
            _ => {}
        }
        by_agent.entry(change.agent.clone()).or_default().push(&change.what);
    }
    today.retain_mut(|change| {
        let mut told = by_agent.get(&change.agent).into_iter().flatten();
        let is_stray = |name: &str| arrivals.contains(name) && !by_agent.contains_key(&Some(name.into()));
        let is_told = match &change.what {
            What::Calls(Difference::Moved(Moved { example: Some(call), .. }))
                if matches!(&*call.tool, "agent" | "task") =>
            {
                arrivals.contains(&*call.input)
            }
            _ => false,
        } || change.agent.as_deref().is_some_and(is_stray);
        !is_told && describe(change).direction.counts_as_wider() && told.all(|told| adds_to(&mut change.what, told))
    });
    today
}

/// Takes from a gain what `told` says already, and gives whether anything is left.
fn adds_to(gain: &mut What, told: &What) -> bool {
    match (gain, told) {
        (What::Permissions { permissions, .. }, What::Permissions { permissions: known, is_all, .. }) => {
            *permissions = permissions.without(*known);
            !is_all && !permissions.is_empty()
        }
        (What::Permissions { permissions, .. }, What::Repository(true)) => {
            *permissions = permissions.without(PermissionSet::of(&[GIT_READ]));
            !permissions.is_empty()
        }
        (What::Names { kind, names, .. }, What::Names { kind: other, names: known, .. }) => {
            kind != other || !names.beyond(*kind, known).is_empty()
        }
        (What::Calls(Difference::Moved(Moved { example: Some(call), .. })), What::Names { kind, names, .. }) => {
            (*kind, &*call.tool) != (GrantKind::Skills, "skill") || !names.covers(*kind, &call.input)
        }
        (
            What::Calls(Difference::Moved(Moved { example: Some(call), is_remote: true, .. })),
            What::Calls(Difference::Moved(known)),
        ) if known.tools.contains(&call.tool) => false,
        (What::Calls(difference), What::Calls(known)) => !known.clone().absorbs(difference),
        (What::Unread { holder, settings }, What::Unread { holder: other, settings: known }) => {
            holder != other || settings.iter().zip(known).any(|(own, known)| own.path != known.path)
        }
        (What::Role { as_subagent, .. }, What::Role { as_subagent: other, .. }) => as_subagent != other,
        (What::ConnectorCalls { slug, shift }, What::ConnectorCalls { slug: other, shift: known }) => {
            slug != other || shift.rules != known.rules
        }
        (What::Connector { slug: name, .. }, What::Connector { slug: other, .. })
        | (What::Trigger { slug: name, .. }, What::Trigger { slug: other, .. })
        | (What::Extension { name, .. }, What::Extension { name: other, .. })
        | (What::Tool { name, .. }, What::Tool { name: other, .. }) => name != other,
        (_, What::Starts { .. }) => false,
        (gain, told) => discriminant(gain) != discriminant(told),
    }
}

/// A bound on a review's work. A grant of `all` sets one agent against each agent, skill or connector that is declared,
/// and rules that agents share are compiled for each of them.
fn pairs(projects: Sides<&Project>) -> usize {
    let [before, after] = projects.map(|project| {
        let declared = project.declarations();
        let sections = [
            project.agents().len(),
            declared.connectors.len(),
            declared.policies.rules.rules.len(),
            declared.triggers.len(),
            declared.secrets.len(),
            declared.tools.iter().filter(|tool| tool.declared_at.is_some()).count(),
            declared.skills.len(),
            declared.commands.len(),
            declared.extensions.len(),
            declared.apps.len(),
            project.shared_rules(),
        ];
        sections.into_iter().sum::<usize>()
    });
    projects
        .map(|project| project.agents().len())
        .into_iter()
        .max()
        .unwrap_or_default()
        .saturating_mul(before.max(after))
}
