//! A key that the schema does not have: whether that matters, and what its author meant.

use remit_syntax::{Entry, Node, ecma};

use super::{
    Checker, Place, mend,
    shape::{Object, Others},
};
use crate::{Change, Code, Format, Part, Severity, codes::IGNORED_KEY, finding::Guess, foreign_rules};

/// Kortix refuses a key that it does not know here, even `<<` or one that starts with `x-`.
const UNKNOWN_KEY: Code = Code("unknown-key");
/// Kortix accepts an unknown key here and ignores it, and this one is close to a real key.
const MISSPELT_KEY: Code = Code("misspelt-key");

/// Marks the object that gets the advice for an agent.
pub(crate) const AGENT_NOUN: &str = "an agent";

/// Keys of older formats. Unlike other unknown keys, the current format does not overlook them.
const OLD_KEYS: &[&str] = &[
    "opencode",
    "pi",
    "harnesses",
    "permission",
    "channels",
    "sandboxes",
    "file",
    "disable",
    "env",
    "kortix_cli",
    "connectors_personal",
    "repository_access",
];

/// Why a key does not do what it seems to, and whether that is likely to matter.
struct Advice {
    text: String,
    is_risk: bool,
}

impl Checker<'_> {
    pub(crate) fn unknown_key(&mut self, place: &Place, object: &Object) {
        let (name, place) = (place.name(), place.on_key());
        let severity = match object.others {
            Others::Refused => Some(Severity::Error),
            Others::RefusedFromV3 if self.format.is_inline() => Some(Severity::Error),
            Others::Warned => Some(Severity::Warning),
            _ => None,
        };
        let conversion = self.convert_foreign_rules(&place, object);
        let foreign = conversion.as_ref().map(|_| Advice {
            text: "These rules are in another program's layout. Write them under `permission`.".into(),
            is_risk: true,
        });
        let advice = foreign.or_else(|| advise(&place, object, self.format));
        let guess = advice.is_none().then(|| self.guess_key(&place, object)).flatten();
        let is_for_other_readers = name.starts_with("x-") || place.node.anchored;
        let (severity, code) = match (severity, &advice) {
            (Some(severity), _) => (severity, UNKNOWN_KEY),
            _ if guess.is_some() => (Severity::Risk, MISSPELT_KEY),
            (_, Some(Advice { is_risk: true, .. })) => (Severity::Risk, IGNORED_KEY),
            _ if is_for_other_readers || !matches!(object.others, Others::RefusedFromV3) => return,
            _ if name.contains("permission") || place.node.folds_to(&["ask", "deny"]) => (Severity::Risk, IGNORED_KEY),
            _ => (Severity::Hint, IGNORED_KEY),
        };
        let problem = if code == UNKNOWN_KEY { "is not a key of" } else { "does nothing in" };
        let choices = || (code == UNKNOWN_KEY && guess.is_none()).then(|| list_keys(object, self.format));
        let advice = advice.map(|advice| advice.text).or_else(choices).unwrap_or_default();
        let spacing = mend::plain_spaces(self, &place);
        let is_overlooked = self.format == Format::Current && severity == Severity::Error && is_overlooked(&place);
        let meant = guess.as_ref().filter(|guess| guess.edits.is_some());
        let meant = meant.map(|guess| place.named(&guess.name).path());
        let finding = self.report(severity, code, &place, format!("`{name}` {problem} {}.", object.noun));
        (finding.is_overlooked, finding.meant) = (is_overlooked, meant);
        finding.add(&advice).suggest(guess).offer(spacing).offer(conversion);
    }

    fn convert_foreign_rules(&self, place: &Place, object: &Object) -> Option<Change> {
        object.offered(self.format).find(|key| key.name == "permission" && place.name() == "permissions")?;
        let converted = Entry::made("permission", foreign_rules::as_permission(place.node)?);
        let edits = self.fixer.replace_entry(place.holder(), "permissions", &converted)?;
        Some(Change::needs_review("Write them as `permission`", edits))
    }

    fn guess_key(&self, place: &Place, object: &Object) -> Option<Guess> {
        let (name, mut offered) = (place.name(), object.offered(self.format).map(|key| key.name));
        let synonym = match name {
            "version" if matches!(place.node.as_integer(), Some(2.0 | 3.0)) => "kortix_version",
            "permissions" if lists_permissions(place.node) => "kortix_permissions",
            "default" | "mode" => "default_mode",
            "policy" | "rules" if place.node.is_list() => "policies",
            _ => "",
        };
        if object.key(synonym, self.format).is_some() {
            return Some(self.offer_instead(place, synonym));
        }
        // Where other keys are allowed, a short one that is near a known key is as likely a word of its own.
        if matches!(object.others, Others::Ignored) {
            let most_slips = if name.len() < 4 { 0 } else { name.len().div_ceil(8).min(2) };
            return self
                .suggester
                .nearest_within(name, most_slips, &mut offered)
                .map(|key| self.offer_instead(place, key));
        }
        self.guess(place, name, &mut offered)
    }
}

/// Whether a value is written as `kortix_permissions` is, and not as tool rules.
fn lists_permissions(value: &Node) -> bool {
    let is_name = |item: &Node| {
        item.trimmed().is_some_and(|name| name == "*" || (name.contains('.') && !name.contains(['(', ' '])))
    };
    value.folds_to(&["all", "none", "*"]) || is_name(value) || (value.is_list() && value.items().iter().all(is_name))
}

/// Kortix ignores an unknown key of the root, an agent, a command, an extension or a space.
fn is_overlooked(key: &Place) -> bool {
    let is_direct = match key.part() {
        Part::Section(_) => key.depth() == 1,
        Part::Named { section: "agents" | "commands" | "extensions" | "spaces", .. } => key.depth() == 3,
        _ => false,
    };
    is_direct && !OLD_KEYS.contains(&key.name())
}

/// For a key that is no misspelling, but is misplaced or misunderstood.
fn advise(place: &Place, object: &Object, format: Format) -> Option<Advice> {
    let (name, is_agent) = (place.name(), object.noun == AGENT_NOUN);
    let is_top_level =
        place.parent().is_some_and(|map| map.parent().is_none()) && !matches!(object.others, Others::Ignored);
    let elsewhere = object.all_keys().find(|key| key.name == name && !key.doc.is_empty());
    let formats = [Format::V1, Format::V2, Format::V3, Format::Current];
    if let Some(home) = elsewhere.and_then(|key| formats.into_iter().find(|other| key.formats.has(*other))) {
        let verb = if home < format { "belongs to" } else { "came with" };
        let text = format!("It {verb} {}, and this is {}.", home.label(), format.label());
        return Some(Advice { text, is_risk: is_agent && format != Format::V1 });
    }
    let text = match name {
        "<<" => "Kortix does not merge `<<`, so nothing comes in from the anchor. Write the keys out.",
        _ if name.starts_with(ecma::is_space) => "The line is indented with a space that is not a plain one.",
        "allowed-tools" | "allowedTools" | "disallowed-tools" | "disallowedTools" | "permissionMode" => {
            "It is Claude Code's, and limits nothing here. Write the rules under `permission`."
        }
        "disabled" if is_agent => "To turn it off, write `enabled: false`.",
        "maxSteps" if is_agent && format == Format::V2 => "Write `steps` in the agent's file.",
        "permission" | "permissions" if place.node.is_map() && format == Format::V2 && (is_agent || is_top_level) => {
            "Tool rules go under `permission` in an agent's file."
        }
        "permissions" if place.node.is_map() && is_top_level => "Tool rules go under each agent's `permission`.",
        "bash" | "edit" | "read" if is_agent && format.is_inline() => "Indent a tool rule below `permission`.",
        "kortix_permissions" | "secrets" if is_top_level && place.node.as_map().is_none() => {
            "Indent it below an agent. Secrets are declared under `env`."
        }
        _ => return None,
    };
    Some(Advice { text: text.into(), is_risk: true })
}

/// A sentence on what could stand in place of an unknown key. The commonest keys come first in each table.
fn list_keys(object: &Object, format: Format) -> String {
    const MOST_LISTED: usize = 6;
    let names: Vec<&str> = object.offered(format).map(|key| key.name).take(MOST_LISTED).collect();
    format!("Check its indentation, or use a key such as {}.", mend::one_of(&names))
}
