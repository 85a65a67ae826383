//! An agent's grants of connectors, secrets, Apps and registered names.

use remit_syntax::Node;

use super::{
    registries,
    values::{MAP, NON_BLANK, SLUG_RULE, TEXT_BY_NAME, is_filled, is_list_of},
};
use crate::{
    Change, Code, Format, Grant, Name, Scope, builtin,
    checker::{
        Checker, Place,
        shape::{Compare, Object, Others, Shape, key},
    },
    codes::{CONFLICTING_KEYS, OLD_SPELLING, RETIRED_NAME},
    finding::Guess,
    names,
    suggest::Names,
};

/// One name still needs its brackets. Inside a list, `all` and `none` are plain names.
const INVALID_GRANT: Code = Code("invalid-grant");
/// From version 3 on, an agent's skills, commands, extensions and subagents must be declared at the top level.
pub(crate) const UNREGISTERED_NAME: Code = Code("unregistered-name");
/// In the current format, a `*` in a list of tools, skills, commands, extensions or subagents gives them all.
const NAMES_BESIDE_STAR: Code = Code("names-beside-star");
/// Requiring a connector, or choosing a policy set for it, does not give it to the agent.
const CONNECTOR_NOT_GRANTED: Code = Code("connector-not-granted");
/// The connector has no such set. `base` is not a set.
const UNKNOWN_POLICY_SET: Code = Code("unknown-policy-set");

const KEYWORDS: Shape = Shape::Choice(&["all", "none"], Compare::Folded);
/// What editors offer for a grant that also takes `exclude`.
pub(super) const KEYWORDS_OR_EXCLUDE: Shape = Shape::OrMap(
    &KEYWORDS,
    &Shape::Object(&Object {
        noun: "a grant",
        others: Others::Refused,
        keys: &[&[key("exclude", Shape::List(&Shape::Text), "Grants everything but these.")]],
    }),
);

pub(super) const GRANT: Shape = Shape::Custom(&KEYWORDS, check_shape);
pub(super) const APPS: Shape = Shape::Then(&GRANT, check_apps);
pub(super) const REGISTERED: Shape = Shape::Then(&GRANT, |checker, place| check_registered(checker, place, place));
pub(super) const REGISTERED_OR_EXCLUDED: Shape = Shape::Custom(&KEYWORDS_OR_EXCLUDE, check_registered_or_excluded);
pub(super) const POLICY_SETS: Shape = Shape::Custom(&TEXT_BY_NAME, |checker, sets| {
    if checker.check(sets, &MAP) {
        check_policy_sets(checker, sets);
    }
});
pub(super) const REFUSED_PERSONAL: Shape = Shape::Custom(&Shape::Any, |checker, place| {
    checker.check(place, &Shape::Gone("Use `connectors_required`.", Some("connectors_required")));
    if !place.node.is_null() {
        checker.check(place, &Shape::List(&NON_BLANK));
    }
});

fn check_shape(checker: &mut Checker, place: &Place) {
    if place.node.is_list() {
        checker.check(place, &Shape::List(&NON_BLANK));
    } else if !Grant::is_well_formed(place.node) {
        let message =
            format!("`{}` must be a list of names, `all` or `none`. As written it grants nothing.", place.name());
        let keyword = place.node.as_bool().map(|is_all| Node::string(if is_all { "all" } else { "none" }));
        let fix = keyword.or_else(|| Checker::as_list(place.node)).and_then(|meant| checker.correction(place, &meant));
        checker.error(INVALID_GRANT, place, message).offer(fix);
    }
}

fn check_apps(checker: &mut Checker, place: &Place) {
    if checker.format != Format::V1 && Grant::is_well_formed(place.node) {
        for item in place.items() {
            if checker.check(
                &item,
                &Shape::Rule(SLUG_RULE, |node| node.trimmed().is_some_and(|name| name == "*" || names::is_slug(name))),
            ) {
                checker.advise_if_unlisted(&item, "apps", checker.root.get("apps").and_then(Node::as_map));
            }
        }
    }
}

fn check_registered_or_excluded(checker: &mut Checker, place: &Place) {
    if !place.node.is_map() {
        checker.check(place, &REGISTERED);
        return;
    }
    match place
        .get("exclude")
        .filter(|excluded| place.node.entries().len() == 1 && is_list_of(excluded.node, is_filled))
    {
        Some(excluded) => check_registered(checker, place, &excluded),
        None => _ = checker.invalid(place, "a list of names, `all`, `none` or `{ exclude: [names] }`"),
    }
}

/// Whether a list holds `*`, in which case its other entries are not looked up.
pub(super) fn check_star(checker: &mut Checker, grant: &Place) -> bool {
    let has_star = Name::all_in(grant.node).any(|name| name.text == "*");
    if has_star && checker.format == Format::Current && Name::all_in(grant.node).any(|name| name.text != "*") {
        let message = "`*` grants everything, so the names beside it do nothing. Keep one or the other.";
        checker.warning(NAMES_BESIDE_STAR, grant, message.into());
    }
    has_star
}

/// Kortix reports an unknown name at the grant's own path, with no index.
fn check_registered(checker: &mut Checker, grant: &Place, list: &Place) {
    if !Grant::is_well_formed(list.node) || check_star(checker, grant) {
        return;
    }
    let (kind, root, format) = (grant.name(), checker.root, checker.format);
    let own_name = grant.parent().map_or("", Place::name);
    let registry = root.get(if kind == "subagents" { "agents" } else { kind });
    let is_usable = |name: &str, value: &Node| match kind {
        "skills" => registries::skill_fault(name, value).is_none(),
        "subagents" => {
            let is_off = value.get("enabled").and_then(Node::as_bool) == Some(false);
            names::is_slug(name)
                && name != own_name
                && !is_off
                && value.get("mode").and_then(Node::as_str) != Some("primary")
        }
        _ => names::is_registry_name(name) && value.is_map(),
    };
    for item in list.items() {
        let (name, place) = (item.node.trimmed().unwrap_or_default(), item.reported_as(grant));
        match registry.and_then(|registry| registry.get(name)) {
            _ if kind == "skills" && builtin::is_managed_skill(name, format) => {}
            _ if kind == "skills" && builtin::is_retired_skill(name, format) => {
                let edit = checker.fixer.remove_item(list.node, item.node.span);
                checker
                    .warning(RETIRED_NAME, &place, format!("Kortix no longer has the skill `{name}`. Remove it."))
                    .fix("Remove it", edit);
            }
            Some(value) if is_usable(name, value) => {}
            Some(_) if kind == "subagents" => {
                let message = format!(
                    "`{name}` cannot be a subagent here. It must be another enabled agent whose `mode` is not `primary`."
                );
                checker.error(UNREGISTERED_NAME, &place, message);
            }
            Some(_) => {
                _ = checker.error(
                    UNREGISTERED_NAME,
                    &place,
                    format!("`{name}` cannot be granted until its entry under `{kind}` is mended."),
                )
            }
            None => {
                // An unusable entry is an empty candidate, so that passing over it counts against the suggester's budget.
                let entries = registry.map(Node::entries).unwrap_or_default().iter();
                let registered =
                    entries.map(|entry| if is_usable(&entry.key, &entry.value) { &*entry.key } else { "" });
                let managed = builtin::managed_skills(format).filter(|_| kind == "skills").map(|name| name as &str);
                let guess = checker.guess(&item, name, &mut registered.chain(managed));
                report_unregistered(checker, &place, kind, name, guess);
            }
        }
    }
}

fn report_unregistered(checker: &mut Checker, place: &Place, kind: &str, name: &str, guess: Option<Guess>) {
    if kind != "skills" {
        let section = if kind == "subagents" { "agents" } else { kind };
        checker
            .unless_imported(
                UNREGISTERED_NAME,
                place,
                format!("`{name}` is not under the top-level `{section}`. Add it there, or remove this."),
            )
            .suggest(guess);
        return;
    }
    if name.starts_with("kortix-") {
        checker.error(UNREGISTERED_NAME, place, format!("`{name}` is not one of Kortix's own skills.")).suggest(guess);
        return;
    }
    let folder = format!("skills/{name}");
    let may_exist = checker.source.scope == Scope::File || checker.source.files.exists(&format!("{folder}/SKILL.md"));
    let can_register = may_exist && guess.is_none() && names::is_registry_name(name);
    let edit = can_register.then(|| checker.set_in_root(&["skills", name], &Node::string(&folder))).flatten();
    let message = format!("The skill `{name}` is not registered. Add `{name}: {folder}` under the top-level `skills`.");
    let finding = if checker.format == Format::V3 && !checker.root.has("skills") && may_exist && !checker.is_partial {
        checker.disputed(place, message)
    } else {
        checker.unless_imported(UNREGISTERED_NAME, place, message)
    };
    finding.suggest(guess).fix("Register the skill", edit);
}

pub(super) fn check_required_connectors(checker: &mut Checker, agent: &Place) {
    let (required, personal) = (agent.key("connectors_required"), agent.get("connectors_personal"));
    if let Some(personal) = &personal {
        let edit = checker.fixer.rename(agent.node, "connectors_personal", "connectors_required");
        let fix = edit.filter(|_| checker.format == Format::V2).map(|edit| Change::safe("Rename it", vec![edit]));
        checker
            .warning(
                OLD_SPELLING,
                &personal.on_key(),
                "`connectors_personal` is an old key. Use `connectors_required`.".into(),
            )
            .offer(fix);
        if personal.node.is_list() && required.node.is_list() && !Grant::are_spelled_alike(personal.node, required.node)
        {
            checker.error(
                CONFLICTING_KEYS,
                personal,
                "This differs from `connectors_required`, which replaces it. Remove it.".into(),
            );
            return;
        }
    }
    let Some(list) = [Some(&required), personal.as_ref()].into_iter().flatten().find(|list| list.node.is_list()) else {
        return;
    };
    let Grant::Names(granted) = Grant::read(agent.node.get("connectors")) else { return };
    let granted: Names = granted.iter().map(|name| name.text).collect();
    for item in list.items() {
        if let Some(name) = item.node.non_blank().filter(|name| !granted.contains(name)) {
            let is_declared = checker.connector(name).is_some() || builtin::PLATFORM_CONNECTORS.contains(&name);
            let edit =
                is_declared.then(|| checker.fixer.append_at(agent.node, &["connectors"], Node::string(name))).flatten();
            let message = format!("`{name}` is required and not granted. Add it to this agent's `connectors`.");
            checker.error(CONNECTOR_NOT_GRANTED, &item.reported_as(&required), message).fix("Grant it", edit);
        }
    }
}

fn check_policy_sets(checker: &mut Checker, sets: &Place) {
    let grant = sets.holder().get("connectors");
    let granted: Names = grant.map(Node::items).unwrap_or_default().iter().filter_map(Node::as_str).collect();
    let has_all = granted.contains("*") || matches!(grant.and_then(Node::as_str), Some("all" | "*"));
    for place in sets.entries() {
        let slug = place.name();
        let Some(set) = place.node.as_str().filter(|set| is_filled(set)) else {
            checker.invalid(&place, "the name of one of the connector's `policy_sets`");
            continue;
        };
        let Some(connector) = checker.connector(slug) else {
            let finding = checker.unless_imported(
                UNKNOWN_POLICY_SET,
                &place.on_key(),
                format!("No connector `{slug}` is declared, so this does nothing."),
            );
            finding.severity = finding.severity.max(crate::Severity::Warning);
            continue;
        };
        if !has_all && !granted.contains(slug) {
            checker.warning(
                CONNECTOR_NOT_GRANTED,
                &place.on_key(),
                format!("This does nothing until `{slug}` is in the agent's `connectors`."),
            );
        }
        if set == "base" || !connector.get("policy_sets").is_some_and(|sets| sets.has(set)) {
            let guess =
                checker.guess(&place, set, &mut connector.entries_of("policy_sets").iter().map(|set| &*set.key));
            let message = format!(
                "`{slug}` has no policy set `{set}`, so every call to it is refused. To use the connector's own rules, remove this."
            );
            checker.error(UNKNOWN_POLICY_SET, &place, message).suggest(guess);
        }
    }
}
