//! `connectors`, `policies` and `policy`.

use remit_manifest::{
    Format,
    connector_rule::{Rule, RuleAction},
};
use remit_syntax::Node;

use super::{
    fields::{Fields, is_bool, slug_of},
    source::Source,
};
use crate::{
    Action, Connector, ConnectorRule, Name, Opaque, Policies, PolicySet, Registry, RuleList, Setting, Sourced,
};

const TARGET: &[&str] = &[
    "provider",
    "app",
    "url",
    "transport",
    "endpoint",
    "base_url",
    "baseUrl",
    "spec",
    "platform",
    "authorization_strategy",
    "credential",
    "auth",
    "headers",
];

/// `path` names the list in what is left unread. A rule goes by its `match` there, so that moving it changes nothing.
fn rule_list(source: &Source, list: Option<&Node>, path: &str, unread: &mut Vec<Setting>) -> RuleList {
    let Some(list) = list else { return RuleList::default() };
    let mut read = RuleList { rules: Vec::new(), malformed: (!list.is_list()).then_some(list.span) };
    for (position, node) in list.items().iter().enumerate() {
        let Rule { pattern, action, conditions } = match Rule::read(node, source.documents.platform()) {
            Ok(rule) => rule,
            Err(malformed) => {
                read.malformed.get_or_insert(malformed.span);
                continue;
            }
        };
        let written = node.get("match").unwrap_or(node);
        let text = Name::new(written.trimmed().unwrap_or_default(), written.span);
        if node.entries().len() > 2 {
            let mut fields = Fields::of(Some(node)).at(&format!("{path}[{text}]"));
            for condition in fields.take("conditions").map(Node::items).unwrap_or_default() {
                let path = format!("{path}[{text}].conditions");
                Fields::of(Some(condition)).at(&path).leave_all_but(&["arg", "match", "negate"], unread);
            }
            fields.leave_all_but(&["match", "action"], unread);
        }
        let is_on_api = text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("kortix."));
        read.rules.push(ConnectorRule {
            pattern,
            conditions,
            action: match action {
                RuleAction::AlwaysRun => Action::Allow,
                RuleAction::RequireApproval => Action::Ask,
                RuleAction::Block => Action::Deny,
            },
            binds_api: is_on_api && source.conventions.guards_every_section,
            text,
            position,
            span: node.span,
        });
    }
    read
}

pub(super) fn take_policies(source: &Source, root: &mut Fields, unread: &mut Vec<Setting>) -> Policies {
    let written = ["policies", "policy"].map(|key| Opaque::of(root.peek(key)));
    let mut policy = root.nested("policy");
    let mode = policy.take("default_mode");
    policy.leave(unread);
    Policies {
        rules: rule_list(source, root.take("policies"), "policies", unread),
        asks_before_writes: Sourced {
            value: mode.is_some_and(|mode| mode.folds_to(&["risk"])),
            span: mode.map(|mode| mode.span),
        },
        written,
    }
}

fn connector(source: &Source, at: usize, entry: &Node) -> Connector {
    let (mut fields, mut unread, mut sets) = (Fields::of(Some(entry)), Vec::new(), Registry::default());
    // Whether Kortix reads `"false"` as off is unconfirmed, so a loose switch is left unread.
    let is_loose = ["enabled", "sensitive"].iter().any(|key| fields.peek(key).is_some_and(|switch| !is_bool(switch)));
    let mut switch = |key, default| {
        let value = fields.take_if(key, &is_bool);
        Sourced { value: value.and_then(Node::as_bool).unwrap_or(default), span: value.map(|value| value.span) }
    };
    let (is_enabled, is_sensitive) = (switch("enabled", true), switch("sensitive", false));
    let rules = rule_list(source, fields.take("policies"), "policies", &mut unread);
    for set in fields.take_if("policy_sets", &Node::is_map).map(Node::entries).unwrap_or_default() {
        let path = ["policy_sets.", &set.key].concat();
        let mut fields = Fields::of(Some(&set.value)).at(&path);
        let mut rules = rule_list(source, fields.take("policies"), &path, &mut unread);
        rules.malformed = rules.malformed.or((!set.value.is_map()).then_some(set.value.span));
        fields.leave_all_but(&["description"], &mut unread);
        sets.add(set.key.clone(), PolicySet { name: set.key.clone(), rules });
    }
    fields.leave_all_but(&["slug", "name", "description"], &mut unread);
    let target = unread.extract_if(.., |setting| TARGET.contains(&&*setting.path)).collect();

    let has_fault = sets.iter().any(|set: &PolicySet| set.rules.malformed.is_some())
        || (source.format != Format::Current && source.is_faulty("connectors", at));
    Connector {
        slug: Name::new(slug_of(entry), entry.span),
        loads: source.keeps_item("connectors", at),
        is_enabled,
        is_sensitive,
        rules,
        sets,
        doubt: match (has_fault, is_loose) {
            (true, _) => Some("The connector's entry has a fault, and may not load."),
            (_, true) => {
                Some("This assumes that `enabled` and `sensitive` count only as an unquoted `true` or `false`.")
            }
            _ => None,
        },
        target,
        unread,
        written: Opaque::of(Some(entry)),
    }
}

/// Those that load come first, so that a slug finds one of them if it can.
pub(super) fn take(source: &Source, root: &mut Fields) -> Registry<Connector> {
    let entries = root.take_if("connectors", &Node::is_list).map(Node::items).unwrap_or_default();
    let (kept, dropped): (Vec<_>, Vec<_>) = entries
        .iter()
        .enumerate()
        .map(|(at, entry)| connector(source, at, entry))
        .partition(|connector| connector.loads);
    let mut connectors = Registry::default();
    for connector in kept.into_iter().chain(dropped) {
        connectors.add(connector.slug.text.clone(), connector);
    }
    connectors
}
