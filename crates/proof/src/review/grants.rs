//! How an agent's grants differ, and what that opens to it through other agents.

use remit_model::{Agent, Declared, Grant, GrantKind, Grants, Harness, Name, Repository};
use remit_policy::{
    Action,
    authority::{
        self, Authority, Ceiling, PermissionSet, PushTarget, ReachRoute, SERVER_GRANTS, permissions::NEED_REPOSITORY,
        reach::MOST_AGENTS,
    },
    tools::{AgentTools, ToolOptions},
};

use super::{
    change::{Holdings, What},
    commands,
    comparison::{Comparison, Side, lacking_from},
    direction::ChangeKind,
    words::describe,
};
use crate::Sides;

fn authority<'a>(side: &Side<'a>, agent: &'a Agent) -> Authority<'a> {
    Authority::new(side.project, &agent.name, Ceiling::Default)
}

/// Those of `names` that an agent's grant gives it.
fn granted(agent: &Agent, kind: GrantKind, names: &[Name]) -> Vec<Name> {
    let all = Grant::Only(names.to_vec());
    all.beyond(kind, &all.beyond(kind, agent.grant(kind))).names().to_vec()
}

fn loading(entries: &[Declared]) -> Vec<Name> {
    entries.iter().filter(|entry| entry.loads).map(|entry| entry.name.clone()).collect()
}

impl<'a> Comparison<'a> {
    pub(super) fn holdings(&self, agent: &'a Agent) -> Holdings {
        let authority = authority(self.head, agent);
        let grants = SERVER_GRANTS.into_iter().map(|kind| (kind, agent.grant(kind).clone()));
        Holdings {
            permissions: (!authority.has_all).then(|| authority.effective()),
            grants: grants.filter(|(_, grant)| !grant.is_empty()).collect(),
            has_repository: authority.repository().value,
        }
    }

    pub(super) fn compare_grants(&mut self, agents: Sides<&'a Agent>) {
        let [base, head] = self.projects();
        let is_unchanged = base.conventions() == head.conventions() && agents[0].written == agents[1].written;
        for kind in Grants::KINDS {
            match kind {
                GrantKind::Permissions | GrantKind::Connectors | GrantKind::Secrets | GrantKind::Apps
                    if is_unchanged => {}
                GrantKind::Permissions => self.compare_permissions(agents),
                GrantKind::Connectors | GrantKind::Secrets | GrantKind::Apps => self.compare_names(agents, kind),
                GrantKind::Extensions if self.compares_packages() => {
                    let [gained, lost] = self.moved_packages(agents);
                    self.add_names(agents[1], kind, true, gained);
                    self.add_names(agents[1], kind, false, lost);
                }
                GrantKind::Commands | GrantKind::Extensions => self.compare_registered(agents, kind),
                GrantKind::Skills => self.compare_skills(agents),
                // They become tool rules, which are compared by their verdicts.
                GrantKind::Subagents | GrantKind::Tools => {}
            }
        }
    }

    fn compare_permissions(&mut self, [old, new]: Sides<&'a Agent>) {
        let (name, before, after) = (Some(&*new.name), authority(self.base, old), authority(self.head, new));
        // Across formats one side has no switch, so only what an agent can use is comparable.
        let has_one_switch =
            (old.repository == Repository::ByPermission) != (new.repository == Repository::ByPermission);
        let [had, has] = [&before, &after].map(|side| match has_one_switch && !side.repository().value {
            true => side.effective().without(PermissionSet::of(NEED_REPOSITORY)),
            false => side.effective(),
        });
        for (is_gain, permissions, holder) in [(true, has.without(had), &after), (false, had.without(has), &before)] {
            if let Some(first) = permissions.iter().next() {
                let is_all = holder.has_all && before.has_all != after.has_all;
                self.add(name, What::Permissions { is_gain, permissions, is_all }, after.entry_for(first.name()));
            }
        }
        let switch = after.repository();
        if switch.value != before.repository().value {
            self.add(name, What::Repository(switch.value), switch.span.or(Some(new.name.span)));
        }
        let pushes = |agent: &Authority| agent.may_push(PushTarget::Default, false).allowed;
        if pushes(&after) && !pushes(&before) {
            self.add(name, What::PushesDefaultBranch, Some(new.grant_span(GrantKind::Permissions)));
        }
    }

    fn add_names(&mut self, agent: &Agent, kind: GrantKind, is_gain: bool, names: Grant) {
        let entry = names.names().first().and_then(|name| agent.grant(kind).entry(kind, name));
        let span = entry.map_or(agent.grant_span(kind), |entry| entry.span);
        if !names.is_empty() {
            self.add(Some(&agent.name), What::Names { kind, is_gain, names }, Some(span));
        }
    }

    fn compare_names(&mut self, [before, after]: Sides<&Agent>, kind: GrantKind) {
        let (had, has) = (before.grant(kind), after.grant(kind));
        self.add_names(after, kind, true, has.beyond(kind, had));
        self.add_names(after, kind, false, had.beyond(kind, has));
        if kind == GrantKind::Secrets && *had == Grant::All && !has.names().is_empty() {
            self.add(Some(&after.name), What::SecretsByName(has.names().to_vec()), Some(after.grant_span(kind)));
        }
    }

    fn compare_registered(&mut self, [before, after]: Sides<&Agent>, kind: GrantKind) {
        if before.grant(kind).is_empty() && after.grant(kind).is_empty() {
            return;
        }
        let [old, new] = [self.base, self.head].map(|side| match kind {
            GrantKind::Commands => commands::of(side).into_iter().map(|command| command.name).collect(),
            _ => loading(&side.project.declarations().extensions),
        });
        let (mut had, mut has) = (granted(before, kind, &old), granted(after, kind, &new));
        // A command that comes or goes is a change of its own.
        if kind == GrantKind::Commands {
            (had, has) = (lacking_from(&had, &lacking_from(&old, &new)), lacking_from(&has, &lacking_from(&new, &old)));
        }
        self.add_names(after, kind, true, Grant::Only(lacking_from(&has, &had)));
        self.add_names(after, kind, false, Grant::Only(lacking_from(&had, &has)));
    }

    /// Reports the skills that come or go for an agent whose rules, on both sides, let it load any by that name.
    fn compare_skills(&mut self, agents: Sides<&'a Agent>) {
        let is_alike = |told: &mut What, other: &What| match (&*told, other) {
            (What::Names { is_gain: a, names: b, kind: _ }, What::Names { is_gain, names, kind: _ }) => {
                (a, b) == (is_gain, names)
            }
            _ => false,
        };
        self.on_each_harness(is_alike, &|this, harness| {
            let [base, head] = this.projects();
            let [old, new] = [base, head].map(|project| {
                let skills = project.declarations().skills.iter().filter(|skill| skill.loads);
                // A managed skill wins its name.
                let skills = skills.filter(|skill| !project.conventions().is_managed_skill(&skill.name));
                let found = skills.filter(|skill| skill.harness.is_none_or(|own: Harness| own == harness));
                found.map(|skill| skill.name.clone()).collect::<Vec<_>>()
            });
            for (is_gain, mut names) in [(true, lacking_from(&new, &old)), (false, lacking_from(&old, &new))] {
                let options = ToolOptions { harness, ..ToolOptions::default() };
                for (project, agent) in [(base, agents[0]), (head, agents[1])] {
                    names.retain(|name| {
                        AgentTools::of(project, &agent.name, &options).decide("skill", name) != Action::Deny
                    });
                }
                this.add_names(agents[1], GrantKind::Skills, is_gain, Grant::Only(names));
            }
        });
    }

    /// Adds the agents that each one newly reaches. Every new route comes with some other change that counts as wider, so
    /// this only tells what that leads to, and is skipped where there is none.
    pub(super) fn compare_reach(&mut self) {
        use ChangeKind::{Agent, Frontmatter, Permissions, Repository, Skills, Subagents, Triggers};
        let opens =
            |kind| matches!(kind, Agent | Frontmatter | Permissions | Repository | Skills | Subagents | Triggers);
        let mut described = self.changes.iter().map(describe);
        if !described.any(|told| told.direction.counts_as_wider() && opens(told.kind))
            || self.base.project.running().count() > MOST_AGENTS
        {
            return;
        }
        let is_alike =
            |told: &mut What, other: &What| matches!((&*told, other), (What::Reaches(a), What::Reaches(b)) if a == b);
        self.on_each_harness(is_alike, &|this, harness| {
            let [base, head] = this.projects().map(|side| authority::reach(side, harness, &|_| Ceiling::Default));
            for agent in head.agents {
                let known = base.agents.iter().find(|other| this.new_name(&other.agent) == agent.agent);
                let was_reached = |name: &String| {
                    known.is_some_and(|known| known.reaches.iter().any(|old| this.new_name(old) == name))
                };
                let reached: Vec<String> = agent.reaches.into_iter().filter(|name| !was_reached(name)).collect();
                let leads_there = |route: &&ReachRoute| route.agents.iter().any(|name| reached.contains(name));
                let span = agent.routes.iter().find(leads_there).and_then(|route| route.span);
                if !reached.is_empty() {
                    this.add(Some(&agent.agent), What::Reaches(reached), span);
                }
            }
        });
    }
}
