//! Shapes that several sections share.

use remit_syntax::Node;

use crate::{
    checker::shape::{Dict, NO_FORMAT, Shape, Vocabulary},
    names,
};

pub(super) const SLUG_RULE: &str =
    "up to 128 lower-case letters, digits, `-` and `_`, starting with a letter or a digit";
pub(super) const SPACE_RULE: &str =
    "up to 63 lower-case letters, digits, `-` and `_`, starting with a letter or a digit";
pub(super) const ENV_NAME_RULE: &str = "a secret's name in upper case, such as `HOOK_SECRET`";

pub(super) const NON_BLANK: Shape = Shape::Rule("text that is not empty", |node| node.non_blank().is_some());
pub(super) const SLUG: Shape = Shape::Rule(SLUG_RULE, |node| node.trimmed().is_some_and(names::is_slug));
pub(super) const APP_SLUG_RULE: &str = "an App's name: lower-case letters, digits and `-`";
pub(super) const APP_SLUG: Shape = Shape::Rule(APP_SLUG_RULE, |node| node.trimmed().is_some_and(names::is_app_slug));
pub(super) const MAP: Shape = Shape::Rule("a map", Node::is_map);
pub(super) const TEXT_BY_NAME: Shape =
    Shape::Dict(&Dict { name: ("", |_| true), value: Shape::Text, skips_bad_names: NO_FORMAT });
pub(super) const NUMBER: Shape = Shape::Rule("a number", |node| node.as_number().is_some_and(f64::is_finite));
pub(super) const COUNT: Shape =
    Shape::Rule("a whole number, 1 or more", |node| node.as_integer().is_some_and(|count| count >= 1.0));
pub(super) const STRINGS: Shape = Shape::Rule("a list of text", |node| is_list_of(node, |_| true));
pub(super) const URL_PATH: Shape =
    Shape::Rule("a path that starts with `/`", |node| node.as_str().is_some_and(|path| path.starts_with('/')));
pub(super) const SWITCH: Shape = Shape::Custom(&Shape::Bool, |checker, place| {
    if place.node.as_number().is_none() && !place.node.folds_to(&["true", "false", "1", "0", "yes", "no", "on", "off"])
    {
        checker.check(place, &Shape::Bool);
    }
});

pub(super) const LOOSE_PATH: Shape =
    Shape::Rule("a path inside the project, with no leading `/` and no `..`", |node| {
        node.as_str().is_some_and(names::is_loose_path)
    });
pub(super) const MARKDOWN_PATH: Shape =
    Shape::Rule("a plain path to a `.md` file, such as `agents/scout.md`", |node| {
        node.as_str().is_some_and(names::is_markdown_path)
    });
pub(super) const MODULE_PATH: Shape =
    Shape::Rule("a plain path to a `.ts` or `.js` file, such as `tools/crm.ts`", |node| {
        node.as_str().is_some_and(names::is_module_path)
    });

pub(super) const MARKDOWN_FILES: Vocabulary = Vocabulary::Files(&(&[".md"] as &[&str]));
pub(super) const MODULE_FILES: Vocabulary =
    Vocabulary::Files(&(&[".ts", ".js", ".mts", ".mjs", ".cts", ".cjs"] as &[&str]));
pub(super) const DOCKERFILES: Vocabulary = Vocabulary::Files(&(&["dockerfile"] as &[&str]));

/// Whether it is a list of strings that all pass.
pub(super) fn is_list_of(node: &Node, test: fn(&str) -> bool) -> bool {
    node.as_list().is_some_and(|items| items.iter().all(|item| item.as_str().is_some_and(test)))
}

pub(super) fn is_filled(text: &str) -> bool {
    !remit_syntax::ecma::trim(text).is_empty()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The seconds in a duration such as `15m`.
pub(super) fn duration_seconds(node: &Node) -> Option<u64> {
    let text = node.trimmed()?;
    let units = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];
    let (count, seconds) = units.into_iter().find_map(|(unit, seconds)| Some((text.strip_suffix(unit)?, seconds)))?;
    (is_digits(count) && !count.starts_with('0')).then(|| count.parse().unwrap_or(u64::MAX).saturating_mul(seconds))
}
