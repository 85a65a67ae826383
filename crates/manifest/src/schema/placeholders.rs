//! The `{{ placeholders }}` of a trigger's prompt, which Kortix fills from the payload of each firing.

use remit_syntax::Node;

use crate::{
    Code, Format,
    checker::{Checker, Place},
    names,
};

/// A `{{ placeholder }}` in a prompt names something that this kind of trigger is not known to supply.
const UNKNOWN_PLACEHOLDER: Code = Code("unknown-placeholder");

/// Any trigger can be fired by hand, which supplies the last three.
const COMMON_ROOTS: [&str; 6] = ["payload", "trigger", "fired_at", "source", "actor", "message"];

/// `trigger` is in the flat form. One hint is enough, since it lists what there is.
pub(super) fn check(checker: &mut Checker, prompt: &Place, trigger: &Node) {
    let own: &[&str] = match trigger.get("type").and_then(Node::trimmed) {
        _ if checker.format != Format::Current => return,
        Some("cron") => &["cron"],
        Some("webhook") => &["body", "headers"],
        Some("event" | "app") => &["event"],
        Some("change_request") => &["change_request"],
        _ => return,
    };
    let known = [own, &COMMON_ROOTS].concat();
    let is_fixed = |root| trigger.get("payload").is_some_and(|payload| payload.has(root));
    if let Some(root) =
        roots(prompt.node.as_str().unwrap_or_default()).find(|root| !known.contains(root) && !is_fixed(root))
    {
        let message = format!(
            "This trigger is not known to supply `{root}`, so the placeholder may stay empty. Start it with one of `{}`.",
            known.join("`, `"),
        );
        checker.hint(UNKNOWN_PLACEHOLDER, prompt, message);
    }
}

/// The first name of each `{{ a.b }}`. Braces around anything but a path are left alone.
fn roots(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0.trim()));
    let is_path = |path: &&str| path.chars().all(|next| names::is_word_character(next) || matches!(next, '.' | '-'));
    paths.filter(is_path).filter_map(|path| path.split('.').next()).filter(|root| !root.is_empty())
}
