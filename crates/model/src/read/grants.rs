//! An agent's grants, each with its format's default.

use std::rc::Rc;

use remit_manifest::{AgentEntry, Format, GrantKind, catalog::Permission, workspace_switch};
use remit_syntax::{Node, Span, ecma};

use super::{behavior::MOST_KEYS, fields::Fields, source::Source};
use crate::{
    Action, Catalog, Grant, Grants, KeyValue, Name, Opaque, PolicySets, Registry, SetChoice, Sourced, ToolRules,
    Unreadable,
};

const READ_REPOSITORY: &str = "project.gitops.read";

pub(super) fn names(list: &Node) -> Vec<Name> {
    remit_manifest::Name::all_in(list).map(|name| Name::new(name.text, name.span)).collect()
}

fn is_well_formed(value: &Node) -> bool {
    remit_manifest::Grant::is_well_formed(value)
}

/// `all`, or a list. Anything else grants nothing.
fn plain(value: &Node) -> Grant {
    if remit_manifest::Grant::is_all(value) { Grant::All } else { Grant::Only(names(value)) }
}

fn excluded(value: &Node) -> Option<&Node> {
    value.get("exclude").filter(|list| value.entries().len() == 1 && list.is_list() && is_well_formed(list))
}

fn all_but(names: Vec<Name>) -> Grant {
    match names.iter().any(|name| &**name == "*") {
        true => Grant::NONE,
        false => Grant::Except(names),
    }
}

/// Nothing if it is malformed.
fn tools(value: &Node, is_inline: bool) -> Option<Grant> {
    // Version 2 does not trim, so there a padded entry names no tool.
    let listed = |list: &Node| -> Vec<Name> {
        let exact = list.items().iter().filter_map(|item| Some(Name::new(item.as_str()?, item.span)));
        if is_inline { names(list) } else { exact.filter(|name| ecma::trim(name) == &**name).collect() }
    };
    Some(match (value.as_str(), excluded(value)) {
        (Some("all"), _) => Grant::All,
        (Some("none"), _) => Grant::NONE,
        (Some(_), _) => (is_inline && value.folds_to(&["all", "*"])).then_some(Grant::All)?,
        (_, Some(list)) => all_but(listed(list)),
        _ if value.is_list() => match is_well_formed(value).then(|| listed(value))? {
            names if names.iter().any(|name| &**name == "*") => Grant::All,
            names => Grant::Only(names),
        },
        _ => {
            let switches = value.as_map().filter(|_| !is_inline)?.entries();
            switches.iter().all(|switch| switch.value.as_bool().is_some()).then_some(())?;
            let is_closed = value.get("*").and_then(Node::as_bool) == Some(false);
            let exceptions = switches.iter().filter(|switch| switch.value.as_bool() == Some(is_closed));
            let names = exceptions.map(|switch| Name { text: switch.key.clone(), span: switch.key_span }).collect();
            if is_closed { Grant::Only(names) } else { Grant::Except(names) }
        }
    })
}

/// `skills`, `subagents`, `commands` or `extensions`. Nothing if it is malformed.
fn registered(source: &Source, kind: GrantKind, value: &Node) -> Option<Grant> {
    let registers = source.conventions.registers;
    if let Some(list) =
        excluded(value).filter(|_| registers && matches!(kind, GrantKind::Skills | GrantKind::Extensions))
    {
        return Some(all_but(names(list)));
    }
    (is_well_formed(value) && (registers || !value.is_null())).then(|| match plain(value) {
        // Version 2 validates `ALL`, and then compiles it to a rule that no skill matches.
        Grant::All if !registers && !matches!(value.as_str(), None | Some("all" | "*")) => Grant::NONE,
        grant => grant,
    })
}

/// The `subagents` that today's Kortix makes of an older agent's `task` rule.
fn subagents_by(rules: Option<&ToolRules>) -> Rc<Sourced<Grant>> {
    let whole = |action| if action == Action::Deny { Grant::NONE } else { Grant::All };
    let key = match rules {
        None | Some(ToolRules::Absent) => None,
        Some(ToolRules::Bare(action, span)) => return Rc::new(Sourced::at(whole(*action), *span)),
        Some(ToolRules::Keys(keys)) => {
            ["task", "*"].iter().find_map(|name| keys.iter().find(|key| *key.name == **name))
        }
    };
    let Some(key) = key else { return Rc::new(Sourced::by_default(Grant::All)) };
    let grant = || match &key.value {
        KeyValue::Bare(action) => whole(*action),
        KeyValue::Patterns(rules) => {
            let is_open = rules.iter().any(|rule| &*rule.pattern == "*" && rule.action != Action::Deny);
            let exceptions = rules.iter().filter(|rule| (rule.action == Action::Deny) == is_open);
            let names = exceptions.map(|rule| Name { text: rule.pattern.clone(), span: rule.span }).collect();
            if is_open { Grant::Except(names) } else { Grant::Only(names) }
        }
    };
    key.as_subagents.get_or_init(|| Rc::new(Sourced::at(grant(), key.span))).clone()
}

fn default(source: &Source, kind: GrantKind) -> Sourced<Grant> {
    let is_v1 = source.format == Format::V1;
    Sourced::by_default(match kind {
        GrantKind::Tools => Grant::All,
        GrantKind::Secrets if is_v1 => Grant::All,
        GrantKind::Permissions | GrantKind::Connectors | GrantKind::Skills if is_v1 && source.is_converted => {
            Grant::All
        }
        GrantKind::Commands if source.is_converted => Grant::All,
        GrantKind::Permissions | GrantKind::Connectors | GrantKind::Secrets | GrantKind::Apps => Grant::NONE,
        GrantKind::Skills | GrantKind::Subagents | GrantKind::Commands | GrantKind::Extensions => {
            if source.conventions.registers { Grant::NONE } else { Grant::Open }
        }
    })
}

/// The switch of versions 1 to 3. In the current format no key sets it: it follows from the permissions.
pub(super) fn repository_switch(agent: &AgentEntry) -> Sourced<bool> {
    let old = || agent.block.get("repository_access").filter(|_| agent.format == Format::V2);
    let written = workspace_switch(&agent.block).or_else(|| old().and_then(|old| Some((old.as_bool()?, old.span))));
    match written.filter(|_| agent.format != Format::V1) {
        Some((is_on, span)) => Sourced::at(is_on, span),
        None => Sourced::by_default(agent.format <= Format::V2),
    }
}

/// Also gives the first grant that a harness cannot compile. Such a key is left unread.
pub(super) fn take(
    source: &Source,
    agent: &AgentEntry,
    fields: &mut Fields,
    rules: Option<&ToolRules>,
) -> (Grants, Option<Unreadable>) {
    let mut malformed = None;
    let grants = Grants::new(|kind| {
        let key = kind.key(source.format);
        let (value, grant) = match kind {
            GrantKind::Permissions | GrantKind::Connectors | GrantKind::Secrets | GrantKind::Apps => {
                (agent.grant_value(kind), agent.grant_value(kind).map(plain))
            }
            GrantKind::Tools if source.reads_v2_keys() => {
                let value = agent.block.get(key);
                (value, value.and_then(|value| tools(value, source.format.is_inline())))
            }
            _ if source.conventions.registers || (kind == GrantKind::Skills && source.reads_v2_keys()) => {
                let value = agent.block.get(key);
                (value, value.and_then(|value| registered(source, kind, value)))
            }
            _ => return Rc::new(default(source, kind)),
        };
        if value.is_none() || grant.is_some() {
            fields.take(key);
        } else if matches!(kind, GrantKind::Tools | GrantKind::Skills | GrantKind::Subagents) {
            malformed.get_or_insert(Unreadable::Invalid(key));
        }
        if kind == GrantKind::Tools && grant.as_ref().is_some_and(|grant| grant.names().len() > MOST_KEYS) {
            malformed.get_or_insert(Unreadable::TooMany(key));
        }
        let mut grant = match value {
            Some(value) => Sourced::at(grant.unwrap_or(Grant::NONE), value.span),
            None if kind == GrantKind::Subagents && source.is_converted => return subagents_by(rules),
            None => default(source, kind),
        };
        let switch = repository_switch(agent);
        if let (GrantKind::Permissions, Grant::Only(names), true) =
            (kind, &mut grant.value, source.is_converted && switch.value)
        {
            names.push(Name::new(READ_REPOSITORY, switch.span.unwrap_or(agent.name_span)));
        }
        Rc::new(grant)
    });
    fields.take("kortix_cli");
    (grants, malformed)
}

pub(super) fn permissions(grant: &Grant, catalog: Catalog) -> Vec<(Permission, Span)> {
    let mut granted: Vec<(Permission, Span)> = Vec::new();
    for name in grant.names() {
        for permission in catalog.granted_by(name) {
            if granted.iter().all(|(other, _)| *other != permission) {
                granted.push((permission, name.span));
            }
        }
    }
    granted
}

pub(super) fn policy_sets(value: Option<&Node>) -> PolicySets {
    let mut choices = Registry::default();
    for entry in value.map(Node::entries).unwrap_or_default() {
        let set = Name::new(entry.value.trimmed().unwrap_or_default(), entry.value.span);
        choices.add(entry.key.clone(), SetChoice { connector: entry.key.clone(), set });
    }
    PolicySets {
        is_malformed: value.is_some_and(|value| !value.is_map()),
        span: value.map(|value| value.span),
        written: Opaque::of(value.filter(|value| !value.is_map() || !choices.is_empty())),
        choices,
    }
}
