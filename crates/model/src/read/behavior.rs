//! An agent's behaviour, and `permission` wherever it is written.

use std::rc::Rc;

use remit_manifest::{Format, Mode};
use remit_syntax::{Entry, Node, Span};

use super::fields::{Fields, is_bool};
use crate::{
    ACTION_ONLY, Action, Behavior, Instructions, KeyValue, Opaque, PatternRule, Roles, Sourced, ToolKey, ToolRules,
    Unreadable,
};

/// Keys and granted tools are compared pairwise while compiling.
pub(super) const MOST_KEYS: usize = 1000;

pub(crate) const WORDING: &[&str] =
    &["description", "model", "variant", "temperature", "top_p", "steps", "maxSteps", "color", "hidden"];

fn action(node: &Node, format: Format) -> Option<Action> {
    match node.as_str()? {
        "allow" => Some(Action::Allow),
        "ask" => Some(Action::Ask),
        "deny" => Some(Action::Deny),
        _ => (format == Format::Current && node.folds_to(&["*", "all"])).then_some(Action::Allow),
    }
}

fn entry_span(entry: &Entry) -> Span {
    // A map would run over many lines.
    let end = if entry.value.is_map() { entry.key_span } else { entry.value.span };
    entry.key_span.with(entry.key_span.start()..end.end())
}

fn tool_key(entry: &Entry, format: Format) -> Option<Rc<ToolKey>> {
    let pattern = |rule: &Entry| {
        Some(PatternRule { pattern: rule.key.clone(), action: action(&rule.value, format)?, span: entry_span(rule) })
    };
    let value = match entry.value.is_map() && !ACTION_ONLY.contains(&&*entry.key) {
        true => KeyValue::Patterns(entry.value.entries().iter().map(pattern).collect::<Option<_>>()?),
        false => KeyValue::Bare(action(&entry.value, format)?),
    };
    Some(ToolKey::new(entry.key.clone(), entry_span(entry), value))
}

pub(super) fn tool_rules(value: Option<&Node>, format: Format) -> Result<ToolRules, Unreadable> {
    let Some(value) = value else { return Ok(ToolRules::Absent) };
    let rules = match value.entries() {
        _ if !value.is_map() => action(value, format).map(|action| ToolRules::Bare(action, value.span)),
        keys if keys.len() > MOST_KEYS => return Err(Unreadable::TooMany("permission")),
        keys => keys.iter().map(|key| tool_key(key, format)).collect::<Option<_>>().map(ToolRules::Keys),
    };
    rules.ok_or(Unreadable::Invalid("permission"))
}

/// Takes the keys that an entry and an agent file have in common.
pub(super) fn take(fields: &mut Fields, format: Format) -> Behavior {
    let text = |key| fields.peek(key)?.as_str().map(Into::into);
    let (description, model) = (text("description"), text("model"));
    let written_mode = fields.take_if("mode", &|value| Mode::of(value).is_some());
    Behavior {
        written_rules: Opaque::of(fields.peek("permission")),
        rules: tool_rules(fields.take("permission"), format),
        roles: Roles {
            mode: Sourced { value: written_mode.and_then(Mode::of), span: written_mode.map(|mode| mode.span) },
            is_off: false,
        },
        instructions: Instructions { description, model, wording: fields.harmless(WORDING) },
        unread: Vec::new(),
        written: Opaque::default(),
    }
}

pub(super) fn of_frontmatter(frontmatter: Option<&Node>, format: Format) -> Behavior {
    let mut fields = Fields::of(frontmatter);
    let mut behavior = Behavior { written: Opaque::of(frontmatter), ..take(&mut fields, format) };
    behavior.roles.is_off = fields.take_if("disable", &is_bool).and_then(Node::as_bool) == Some(true);
    if format == Format::V2 && frontmatter.is_some_and(|fields| fields.has("tools")) {
        behavior.rules = Err(Unreadable::Invalid("tools"));
    }
    fields.leave(&mut behavior.unread);
    behavior
}

/// An agent's rules as today's Kortix converts them: over the project's OpenCode rules, key by key.
pub(super) fn over_project_rules(own: ToolRules, project: &ToolRules) -> ToolRules {
    let below = match project {
        ToolRules::Absent => return own,
        ToolRules::Bare(action, span) => &vec![ToolKey::new("*".into(), *span, KeyValue::Bare(*action))],
        ToolRules::Keys(keys) => keys,
    };
    match own {
        ToolRules::Absent => project.clone(),
        ToolRules::Bare(..) => own,
        ToolRules::Keys(mut keys) => {
            let inherited: Vec<_> =
                below.iter().filter(|key| keys.iter().all(|own| own.name != key.name)).cloned().collect();
            keys.extend(inherited);
            ToolRules::Keys(keys)
        }
    }
}
