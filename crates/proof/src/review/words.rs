//! Each change in words, with its kind and which way it goes.

use std::rc::Rc;

use remit_model::{Grant, GrantKind, sorted_by};
use remit_policy::quoted;

use super::{
    call_words::{call_words, calls, connector_calls},
    change::{Change, ConnectorChange, Edit, FileRole, RuleChange, TriggerChange, Uncompared, What},
    direction::{
        ChangeKind as Kind,
        Direction::{self, Narrower, Neutral, Unknown, Wider},
    },
    phrases::{Words, either, grant, holdings, in_full, keys, label, listed, texts, verb},
};
use crate::tools::{Difference, Moved};

pub struct Described {
    pub kind: Kind,
    pub direction: Direction,
    /// Whole sentences, which do not name the agent.
    pub message: String,
}

pub fn describe(change: &Change) -> Described {
    let (kind, direction, message) = words(&change.what);
    match change.is_only_today {
        true => Described {
            kind,
            direction: Unknown,
            message: ["Only on today's Kortix, which converts older formats: ", &message].concat(),
        },
        false => Described { kind, direction, message },
    }
}

/// By direction, then by kind, and of two rules the one that lifts a `deny` first. Otherwise as they were found.
pub fn worst_first(changes: Vec<Change>) -> Vec<Change> {
    let rank = |change: &Change| {
        let distance = match &change.what {
            What::Calls(Difference::Moved(moved)) => moved.harm(),
            What::ConnectorCalls { shift, slug: _ } => shift.distance(),
            _ => 0,
        };
        let Described { kind, direction, message: _ } = describe(change);
        (direction, kind, u8::MAX - distance)
    };
    let ranked = changes.into_iter().map(|change| (rank(&change), change)).collect();
    sorted_by(ranked, |(a, _), (b, _)| a.cmp(b)).into_iter().map(|(_, change)| change).collect()
}

fn words(what: &What) -> Words {
    let plain = |kind, direction, message: &str| (kind, direction, message.into());
    match what {
        What::Uncompared(reason) => uncompared(reason),
        What::Governed(false) => plain(
            Kind::Project,
            Wider,
            "No agents are declared any more, so a session may act as the person who starts it, with every connector and secret.",
        ),
        What::Governed(true) => plain(Kind::Project, Narrower, "Sessions no longer act as the person who starts them."),
        What::RunsOnOpenCode(true) => plain(
            Kind::Project,
            Unknown,
            "With a `kortix_version`, sessions can run on OpenCode, which has other tools and reads rules differently.",
        ),
        What::RunsOnOpenCode(false) => plain(
            Kind::Project,
            Unknown,
            "Sessions that ran on OpenCode now run on pi, without OpenCode's settings, plugins and default rules.",
        ),
        What::BuiltInAgent(true) => plain(Kind::Agent, Wider, "It is turned on, and acts as the person who starts it."),
        What::BuiltInAgent(false) => plain(Kind::Agent, Narrower, "It is turned off."),
        What::DefaultAgent { holds_more } => {
            let remark = either(
                *holds_more,
                "it holds more than the old default",
                "its tools and rules may allow more than the old default's",
            );
            (
                Kind::Agent,
                if *holds_more { Wider } else { Unknown },
                format!("Sessions and triggers that name no agent now run it, and {remark}."),
            )
        }
        What::NoDefaultAgent => plain(
            Kind::Project,
            Unknown,
            "There is no default agent any more, so in an older project a session that names none acts as the person who starts it.",
        ),

        What::Starts { is_new, holdings: held } => {
            (Kind::Agent, Wider, format!("{}, with {}.", either(*is_new, "It is new", "It now runs"), holdings(held)))
        }
        What::Stops(stop) => {
            (Kind::Agent, Narrower, format!("It is no longer granted anything, because {}.", stop.reason()))
        }
        What::Removed => plain(Kind::Agent, Narrower, "It is removed."),
        What::Renamed { from } => (
            Kind::Agent,
            Unknown,
            format!("It was called `{from}`. A role or a rule that uses that name no longer limits it."),
        ),
        What::Replaced => plain(Kind::Subagents, Unknown, "Kortix's built-in subagent of this name takes its place."),
        What::ChangesWhileStopped => {
            plain(Kind::Agent, Unknown, "An error stops it, so its change cannot be judged. Mend the error first.")
        }
        What::StillCompiled => {
            plain(Kind::Agent, Unknown, "Its entry has a fault, but another agent may still start it as a subagent.")
        }
        What::Role { as_subagent, can } => {
            let role = either(*as_subagent, "be started as a subagent", "be run by itself");
            (
                if *as_subagent { Kind::Subagents } else { Kind::Agent },
                Direction::of(*can),
                format!("It can {} {role}.", either(*can, "now", "no longer")),
            )
        }
        What::LosesFrontmatter { is_missing, effects } => lost_frontmatter(*is_missing, effects),
        What::ByteOrderMark { is_added } => plain(
            Kind::Frontmatter,
            Unknown,
            either(
                *is_added,
                "Its file now starts with a byte order mark, so Kortix may drop its frontmatter, rules included.",
                "Its file loses its byte order mark, so frontmatter that Kortix may have dropped now takes effect.",
            ),
        ),

        What::Permissions { is_gain, permissions, is_all } => {
            let names = permissions.names();
            let message = match (is_gain, is_all) {
                (true, true) => format!("It gains all permissions, which adds {}.", quoted(&names)),
                (false, true) => format!("It no longer has all permissions, and loses {}.", quoted(&names)),
                (_, false) => format!("It {} {}.", either(*is_gain, "gains", "loses"), in_full(names)),
            };
            (Kind::Permissions, Direction::of(*is_gain), message)
        }
        What::Names { kind: GrantKind::Extensions, is_gain: false, names } => (
            Kind::Extensions,
            Unknown,
            format!("It loses {}, whose code may have blocked calls.", grant(GrantKind::Extensions, names)),
        ),
        What::Names { kind, is_gain, names } => {
            let verb = either(*is_gain, "gains", either(*names == Grant::All, "no longer has", "loses"));
            (label(*kind).0, Direction::of(*is_gain), format!("It {verb} {}.", grant(*kind, names)))
        }
        What::SecretsByName(names) => (
            Kind::Secrets,
            Unknown,
            format!(
                "It may gain {}: a list also delivers secrets that Kortix marks egress-enforced, which `all` leaves out.",
                listed(names)
            ),
        ),
        What::SecretsDeclared(names) => (
            Kind::Secrets,
            Wider,
            format!("The project now declares {}, which sessions that receive all secrets get.", listed(names)),
        ),
        What::Repository(is_on) => (
            Kind::Repository,
            Direction::of(*is_on),
            format!("It {} repository access.", either(*is_on, "gains", "loses")),
        ),
        What::PushesDefaultBranch => {
            plain(Kind::Repository, Wider, "It now has full access, so it may push the default branch with no review.")
        }
        What::Codemode(is_on) => (
            Kind::Tools,
            Direction::of(*is_on),
            format!("`codemode`, which runs scripts, is turned {}.", either(*is_on, "on", "off")),
        ),
        What::Reaches(agents) => {
            (Kind::Reach, Wider, format!("It can now steer {}, and so use their access.", in_full(agents)))
        }

        What::Calls(difference) => calls(difference),
        What::ConnectorCalls { slug, shift } => connector_calls(slug, shift),
        What::Connector { slug, how } => match how {
            ConnectorChange::Opens { was_refused } => (
                Kind::Connectors,
                if *was_refused { Wider } else { Unknown },
                format!("`{slug}` can now be called, since its `connectors` already covered it."),
            ),
            ConnectorChange::Closes(reason) => {
                (Kind::Connectors, Narrower, format!("`{slug}` can no longer be called. {reason}"))
            }
            ConnectorChange::Unreadable(reason) => (Kind::Connectors, Unknown, reason.clone()),
            ConnectorChange::Moves(settings) => (
                Kind::Connectors,
                Unknown,
                format!("`{slug}` may reach another service or account, with a change to {}.", keys(settings)),
            ),
        },
        What::SuppliedConnectors(slugs) => (
            Kind::ConnectorRules,
            Unknown,
            format!(
                "Calls to {} may be judged more leniently. The manifest cannot show whether sessions have those.",
                in_full(slugs)
            ),
        ),

        What::Trigger { slug, how } => {
            let (direction, how) = match how {
                TriggerChange::Starts => (Wider, "now runs, unattended".into()),
                TriggerChange::Stops => (Narrower, "no longer runs".into()),
                TriggerChange::OtherAgent => (Wider, "now runs it in place of another agent".into()),
                TriggerChange::Mended => (Unknown, "had an error, and may run only now".into()),
                TriggerChange::Runs(settings) => {
                    (Unknown, format!("runs differently, with a change to {}", keys(settings)))
                }
                TriggerChange::Reworded => (Neutral, "is worded differently".into()),
            };
            (Kind::Triggers, direction, format!("The trigger `{slug}` {how}."))
        }
        What::Tool { name, edit } => {
            let (direction, how) = match edit {
                Edit::Added => (Wider, "is now loaded, for every agent whose `tools` and rules leave it open"),
                Edit::Changed => (Unknown, "runs other code"),
                Edit::Removed => (Narrower, "is no longer loaded"),
            };
            (Kind::Tools, direction, format!("The tool `{name}` {how}."))
        }
        What::Command { name, edit } => match edit {
            Edit::Added => (
                Kind::Commands,
                Wider,
                format!("The command `{name}` is new. A command can choose an agent, and run a shell line."),
            ),
            Edit::Changed => (Kind::Instructions, Neutral, format!("The command `{name}` is worded differently.")),
            Edit::Removed => (Kind::Commands, Narrower, format!("The command `{name}` is removed.")),
        },
        What::CommandRuns { name, snippets } => (
            Kind::Commands,
            Unknown,
            format!("The command `{name}` may now run or read {}, which no tool rule checks.", in_full(snippets)),
        ),
        What::Extension { name, settings } => (
            Kind::Extensions,
            Unknown,
            format!("The extension `{name}` loads other code, with a change to {}.", keys(settings)),
        ),
        What::App { name, edit, settings } => match edit {
            Edit::Added => {
                (Kind::Apps, Unknown, format!("The App `{name}` is added, and agents may be able to use it."))
            }
            Edit::Changed => (
                Kind::Apps,
                Unknown,
                format!("The App `{name}` has a change to {}, and agents may be able to use it.", keys(settings)),
            ),
            Edit::Removed => (Kind::Apps, Narrower, format!("The App `{name}` is removed.")),
        },
        What::Unread { holder, settings } => {
            let edit = settings
                .first()
                .map_or(Edit::Changed, |first| Edit::between(first.before.as_ref(), first.after.as_ref()));
            let holder = holder.as_ref().map(|holder| [" of ", holder].concat()).unwrap_or_default();
            (
                Kind::Settings,
                Unknown,
                format!("{}{holder} {}, and Remit cannot tell what that allows.", keys(settings), verb(edit)),
            )
        }
        What::Reworded(keys) => (Kind::Instructions, Neutral, format!("It has a change to {}.", in_full(keys))),
        What::Prompt => plain(Kind::Instructions, Neutral, "Its prompt changes."),

        What::Files { role, files } => changed_files(*role, files),
        What::TeamRule { name, how: RuleChange::Removed } => {
            (Kind::Project, Wider, format!("The team rule `{name}` is removed, so nothing checks it any more."))
        }
        What::TeamRule { name, how: RuleChange::Loosened } => {
            (Kind::Project, Wider, format!("The team rule `{name}` no longer demands all that it did."))
        }
        What::TeamRule { name, how: RuleChange::WasUnreadable } => (
            Kind::Project,
            Unknown,
            format!("`{name}` had a fault, so whether the team's rules now demand less is not known."),
        ),
        What::Inert(patterns) => (
            Kind::Project,
            Wider,
            format!(
                "`remit.yaml` now marks {} as inert, so later reviews will pass over those files.",
                listed(patterns)
            ),
        ),
    }
}

fn uncompared(reason: &Uncompared) -> Words {
    let message = match reason {
        Uncompared::Base(reason) => format!("The project before the change cannot be read. {reason}"),
        Uncompared::Head(reason) => format!("The project after the change cannot be read. {reason}"),
        Uncompared::TooLarge => {
            "The project is too large to review: its agents times its entries come to more than 1 million.".into()
        }
        Uncompared::TooManyConnectorRules => {
            return (
                Kind::ConnectorRules,
                Unknown,
                "There are too many connectors, agents and rules to compare them all.".into(),
            );
        }
        Uncompared::Halted => "An error stops every agent, so the change cannot be judged. Mend it first.".into(),
        Uncompared::OneFile => "Only the manifest was given, so no other file is compared.".into(),
        Uncompared::NotLoaded(paths) => {
            format!("Files that are not loaded cannot be compared: {}.", quoted(&texts(paths)))
        }
    };
    (Kind::Project, Unknown, message)
}

fn lost_frontmatter(is_missing: bool, effects: &[Change]) -> Words {
    let cause = either(
        is_missing,
        "Its file is gone, so Kortix runs it with no tool rules.",
        "Its frontmatter no longer parses, so Kortix drops all of it, `permission` included.",
    );
    let mut gains = effects
        .iter()
        .map(|effect| (describe(effect), &effect.what))
        .filter(|(effect, _)| effect.direction.counts_as_wider());
    let Some((worst, what)) = gains.next() else { return (Kind::Frontmatter, Neutral, cause.into()) };
    let example = match what {
        What::Calls(Difference::Moved(Moved { example: Some(call), .. })) => {
            format!("So {} goes from {} to {}.", call_words(call), call.before.word(), call.after.word())
        }
        _ => worst.message,
    };
    let others = match gains.count() {
        0 => String::new(),
        count => format!(" It loses {count} more {}.", either(count == 1, "limit", "limits")),
    };
    (Kind::Frontmatter, worst.direction, format!("{cause} {example}{others}"))
}

fn changed_files(role: FileRole, files: &[(Rc<str>, Edit)]) -> Words {
    let paths: Vec<&str> = files.iter().map(|(path, _)| &**path).collect();
    let subject = match files {
        [(path, edit)] => format!("`{path}` {}", verb(*edit)),
        _ => format!("{} files change: {}", files.len(), quoted(&paths)),
    };
    let it = either(files.len() == 1, "it", "them");
    match role {
        FileRole::Code => (
            Kind::Code,
            Unknown,
            format!("{subject}. Sessions load {it}, and Remit cannot tell what that lets them do."),
        ),
        FileRole::NoLongerLoaded => {
            (Kind::Code, Unknown, format!("Sessions no longer load {}, which may have blocked calls.", quoted(&paths)))
        }
        FileRole::WithinReach => (
            Kind::Code,
            Unknown,
            format!(
                "{subject}. Sessions run code of this project, which could read {it}. If it does not, list {it} under `inert` in `remit.yaml`."
            ),
        ),
        FileRole::StrayAgent => (
            Kind::Agent,
            Unknown,
            format!(
                "No agent is declared for {}, but Kortix may load {it} as one, with no limits from the manifest. Declare or delete {it}.",
                quoted(&paths)
            ),
        ),
        FileRole::Instructions => (Kind::Instructions, Neutral, format!("{subject}.")),
    }
}
