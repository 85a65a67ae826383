//! How an agent's grants differ, and what that opens to it through other agents.

use remit_manifest::{Agent, Format, Grant, GrantKind, suggest::Names};
use remit_syntax::Node;

use super::{
    ChangeKind, Comparison,
    Direction::{self, Narrower, Unknown, Wider},
    differing, lacking_from,
};
use crate::authority::{
    self, Authority, Ceiling, Granted, PermissionSet, PushTarget, ReachRoute,
    access::{SERVER_GRANTS, beyond},
    governance::Governance,
    permissions::granted_by,
    quoted,
};

/// A grant's kind of change, and its name in a sentence.
fn label(kind: GrantKind) -> (ChangeKind, &'static str) {
    match kind {
        GrantKind::Connectors => (ChangeKind::Connectors, "connectors"),
        GrantKind::Secrets => (ChangeKind::Secrets, "secrets"),
        GrantKind::Apps => (ChangeKind::Apps, "Apps"),
        GrantKind::Commands => (ChangeKind::Commands, "commands"),
        _ => (ChangeKind::Extensions, "extensions"),
    }
}

/// Whoever reviews a grant must see every name in it.
fn in_full(names: &[&str]) -> String {
    format!("`{}`", names.join("`, `"))
}

fn describe(kind: GrantKind, grant: &Grant) -> String {
    match grant {
        Grant::All => format!("all {}", label(kind).1),
        Grant::Names(names) => {
            format!("{} in its {}", in_full(&names.iter().map(|name| name.text).collect::<Vec<_>>()), label(kind).1)
        }
    }
}

/// What a grant comes to on today's Kortix, which reads every version by the current format's catalog.
fn granted_today(authority: &Authority) -> PermissionSet {
    let grantable = PermissionSet::grantable(Format::Current);
    let Grant::Names(names) = authority.grant(GrantKind::Permissions) else { return grantable };
    let listed = names.iter().flat_map(|name| granted_by(name.text, Format::Current));
    listed.map(PermissionSet::one).fold(PermissionSet::NONE, PermissionSet::or).and(grantable)
}

/// The entries of a registry that an agent's grant gives it.
fn registered<'a>(side: &Governance<'a>, agent: &Agent, kind: GrantKind) -> Vec<&'a str> {
    let Some(grant) = Granted::registered(agent, kind) else { return Vec::new() };
    let (listed, is_kept_if_listed): (Names, _) = match &grant {
        Granted::All => (Names::new(), false),
        Granted::Exclude(names) => (names.iter().map(String::as_str).collect(), false),
        Granted::Only(names) => (names.iter().map(String::as_str).collect(), true),
    };
    let section = kind.key(side.format);
    let names = side.root.entries_of(section).iter().map(|entry| &*entry.key);
    names.filter(|name| listed.contains(name) == is_kept_if_listed && !side.drops_entry(section, name)).collect()
}

impl<'a> Comparison<'a> {
    /// What an agent of the head holds, for a sentence.
    pub(super) fn holdings(&self, name: &str) -> String {
        let authority = Authority::within(&self.head, name, Ceiling::Default);
        let mut parts =
            vec![if authority.has_all { "all permissions".into() } else { in_full(&authority.effective().names()) }];
        for kind in SERVER_GRANTS {
            parts.extend(
                Some(authority.grant(kind)).filter(|grant| !grant.is_empty()).map(|grant| describe(kind, &grant)),
            );
        }
        parts.extend(authority.repository().is_on.then(|| "repository access".into()));
        parts.join("; ")
    }

    pub(super) fn compare_grants(&mut self, before: &'a Agent, after: &'a Agent, registries_differ: bool) {
        let is_unchanged = before.format == after.format && before.block.same_value(&after.block);
        if !is_unchanged || registries_differ {
            self.compare_registered(before, after, GrantKind::Commands);
            self.compare_registered(before, after, GrantKind::Extensions);
        }
        if is_unchanged {
            return;
        }
        let name = &*after.name;
        let [before, after] = [&self.base, &self.head].map(|side| Authority::within(side, name, Ceiling::Default));
        self.compare_permissions(&before, &after);
        let switch = after.repository();
        if switch.is_on != before.repository().is_on {
            let (direction, verb) = if switch.is_on { (Wider, "gains") } else { (Narrower, "loses") };
            self.add(
                (Some(name), ChangeKind::Repository),
                direction,
                format!("It {verb} repository access."),
                switch.span,
            );
        }
        for kind in SERVER_GRANTS {
            self.compare_names(&before, &after, kind);
        }
        self.compare_omissions(&before, &after);
        let pushes = |agent: &Authority| agent.may_push(PushTarget::Default, false).allowed;
        if pushes(&after) && !pushes(&before) {
            let message = "It now holds everything, so it may push the default branch with no review.".into();
            self.add((Some(name), ChangeKind::Repository), Wider, message, after.grant_span(GrantKind::Permissions));
        }
    }

    /// Today's Kortix converts a version 1 manifest, and takes some grants that are left out to mean everything.
    fn compare_omissions(&mut self, before: &Authority, after: &Authority) {
        let is_omitted = |side: &Authority, kind| side.agent.is_some_and(|agent| agent.grant_value(kind).is_none());
        for kind in [GrantKind::Permissions, GrantKind::Connectors] {
            if after.format == Format::V1
                && is_omitted(after, kind)
                && !is_omitted(before, kind)
                && before.grant(kind) != Grant::All
            {
                let message = format!("Today's Kortix reads a missing `{}` as everything.", kind.key(after.format));
                self.add((Some(after.name), ChangeKind::Agent), Unknown, message, after.grant_span(kind));
            }
        }
    }

    fn compare_permissions(&mut self, before: &Authority, after: &Authority) {
        let subject = (Some(after.name), ChangeKind::Permissions);
        let (had, has) = (before.effective(), after.effective());
        let (had_today, has_today) = (granted_today(before), granted_today(after));
        let gained_today = has_today.without(had_today).without(has);
        let is_newly_all = after.has_all && !before.has_all;
        let lists: [(PermissionSet, Direction, &str); 3] = [
            (has.without(had), Wider, if is_newly_all { "It gains all permissions:" } else { "It gains" }),
            (gained_today, Unknown, "On today's Kortix, though not in this version, it gains"),
            (had.or(had_today).without(has.or(has_today)), Narrower, "It loses"),
        ];
        for (set, direction, verb) in lists {
            // What `all` means today would only repeat that the agent gains or loses `all`.
            let is_told = direction == Unknown && is_newly_all && has != had;
            let set = if direction == Narrower && !set.and(had).is_empty() { set.and(had) } else { set };
            if let Some(first) = set.iter().next().filter(|_| !is_told) {
                let list = if before.has_all == after.has_all { in_full } else { quoted };
                let message = format!("{verb} {}.", list(&set.names()));
                self.add(subject, direction, message, after.entry_for(first.name()));
            }
        }
    }

    fn compare_names(&mut self, before: &Authority, after: &Authority, kind: GrantKind) {
        let (subject, had, has) = ((Some(after.name), label(kind).0), before.grant(kind), after.grant(kind));
        let (gained, lost, span) = (beyond(kind, &has, &had), beyond(kind, &had, &has), after.grant_span(kind));
        if !gained.is_empty() {
            let entry = if let Grant::Names(names) = &gained { names.first().map(|name| name.span) } else { None };
            self.add(subject, Wider, format!("It gains {}.", describe(kind, &gained)), entry.or(span));
        }
        if !lost.is_empty() {
            let verb = if lost == Grant::All { "no longer has" } else { "loses" };
            self.add(subject, Narrower, format!("It {verb} {}.", describe(kind, &lost)), span);
        }
        if kind == GrantKind::Secrets && had == Grant::All && has != Grant::All && !has.is_empty() {
            let message = "`all` leaves out egress-enforced secrets, and a list delivers them. So it gains any listed \
                           secret that Kortix has as egress-enforced, which the manifest does not show.";
            self.add(subject, Unknown, message.into(), span);
        }
    }

    fn compare_registered(&mut self, before: &Agent, after: &Agent, kind: GrantKind) {
        if before.grant_value(kind).is_none() && after.grant_value(kind).is_none() {
            return;
        }
        let (had, has) = (registered(&self.base, before, kind), registered(&self.head, after, kind));
        let (subject, key) = ((Some(&*after.name), label(kind).0), kind.key(after.format));
        let span = after.grant_value(kind).map_or(after.name_span, |grant| grant.span);
        let is_code = kind == GrantKind::Extensions;
        let (old, new): (Names, Names) = (had.iter().copied().collect(), has.iter().copied().collect());
        let entry = |side: &Governance<'a>, name: &str| -> Option<&'a Node> { side.root.get(key)?.get(name) };
        let is_changed = |name: &&str| !differing(entry(&self.base, name), entry(&self.head, name), &[]).is_empty();
        let (loss, remark) = if is_code { (Unknown, ", whose code may have blocked calls") } else { (Narrower, "") };
        let lists = [
            (lacking_from(&has, &old), Wider, ["It gains", ""]),
            (lacking_from(&had, &new), loss, ["It loses", remark]),
            (
                has.iter().copied().filter(|name| is_code && old.contains(name)).filter(is_changed).collect(),
                Unknown,
                ["It loads other code for", ""],
            ),
        ];
        for (names, direction, [verb, remark]) in lists {
            if !names.is_empty() {
                self.add(subject, direction, format!("{verb} {} in its {key}{remark}.", in_full(&names)), Some(span));
            }
        }
    }

    /// Adds the agents that each one newly reaches. Every new route comes with some other change that counts as wider, so
    /// this only tells what that leads to, and is skipped where there is none.
    pub(super) fn compare_reach(&mut self) {
        use ChangeKind::{Agent, Frontmatter, Permissions, Repository, Skills, Subagents, Triggers};
        let opens =
            |kind| matches!(kind, Agent | Frontmatter | Permissions | Repository | Skills | Subagents | Triggers);
        if !self.changes.iter().any(|change| change.counts_as_wider() && opens(change.kind)) {
            return;
        }
        let [base, head] = self.workspaces.map(|side| authority::reach(side, self.harness, &|_| Ceiling::Default));
        if base.agents.is_empty() && self.base.running().len() > authority::reach::MOST_AGENTS {
            return;
        }
        for agent in head.agents {
            let known = base.agents.iter().find(|other| other.agent == agent.agent);
            let is_new = |name: &&str| !known.is_some_and(|known| known.reaches.iter().any(|other| other == name));
            let reached: Vec<&str> = agent.reaches.iter().map(String::as_str).filter(is_new).collect();
            if reached.is_empty() {
                continue;
            }
            let leads_there = |route: &&ReachRoute| route.agents.iter().any(|name| reached.contains(&name.as_str()));
            let source = agent.routes.iter().find(leads_there).and_then(|route| route.source.clone());
            let message = format!("Its work can now run with the grants of {}.", quoted(&reached));
            self.add_at((Some(&agent.agent), ChangeKind::Reach), Wider, message, source);
        }
    }
}
