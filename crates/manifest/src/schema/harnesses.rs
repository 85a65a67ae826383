//! Version 2's `harnesses`, at the top level and on an agent.

use remit_syntax::{Node, ecma};

use super::values::{STRINGS, is_digits};
use crate::{
    Code,
    checker::{
        Checker, Place,
        shape::{Compare, Key, Object, Others, Shape, key},
    },
    names,
};

/// Kortix's checker misses a `..` right after `./` in a pi package's path.
const PATH_LEAVES_PROJECT: Code = Code("path-leaves-project");

const MOST_PACKAGES: usize = 20;

pub(super) const CODEMODE: Shape = Shape::Choice(&["on", "only", "off"], Compare::Exact);

pub(super) const HARNESSES: Shape = Shape::Object(&Object {
    noun: "`harnesses`",
    others: Others::Refused,
    keys: &[&[
        key("pi", Shape::Object(&PI), "Settings for pi.").nullable(),
        key("opencode", Shape::Object(&OPENCODE), "Settings for OpenCode.").nullable(),
    ]],
});

const PI: Object = Object {
    noun: "`harnesses.pi`",
    others: Others::Refused,
    keys: &[&[
        key(
            "packages",
            Shape::Then(&PACKAGES, |checker, list| checker.at_most(list, MOST_PACKAGES)),
            "pi packages to load.",
        )
        .nullable(),
        key("codemode", CODEMODE, "Whether agents may, or must, call tools from a script."),
        key(
            "exclude",
            Shape::Custom(&EXCLUDED_PACKAGES, |checker, place| check_exclude(checker, place, &EXCLUDED_PACKAGES)),
            "On an agent: top-level packages that it goes without.",
        ),
    ]],
};

const OPENCODE: Object = Object {
    noun: "`harnesses.opencode`",
    others: Others::Refused,
    keys: &[&[
        key("plugins", PLUGINS, "OpenCode plugins to load, by file name."),
        key(
            "exclude",
            Shape::Custom(&PLUGINS, |checker, place| check_exclude(checker, place, &PLUGINS)),
            "On an agent: top-level plugins that it goes without.",
        ),
    ]],
};

const SOURCE: Shape = Shape::Then(
    &Shape::Rule("`npm:<name>@<x.y.z>`, or a path that starts with `./`", |node| {
        node.as_str().is_some_and(|source| is_npm_pin(source) || is_dot_path(source))
    }),
    |checker, place| {
        if place.node.as_str().is_some_and(|path| path.starts_with("./../")) {
            checker.risk(
                PATH_LEAVES_PROJECT,
                place,
                "This path leads out of the project, where a session has no files.".into(),
            );
        }
    },
);
const PACKAGES: Shape = Shape::List(&Shape::OrMap(
    &SOURCE,
    &Shape::Object(&Object {
        noun: "a package",
        others: Others::Refused,
        keys: &[&[key("source", SOURCE, "A pinned npm package, or a path.").required()], &PACKAGE_FILTERS],
    }),
));
pub(super) const PACKAGE_FILTERS: [Key; 4] = [
    key("extensions", STRINGS, "Loads only these of its extensions."),
    key("skills", STRINGS, "Loads only these of its skills."),
    key("prompts", STRINGS, "Loads only these of its prompts."),
    key("themes", STRINGS, "Loads only these of its themes."),
];
const EXCLUDED_PACKAGES: Shape =
    Shape::List(&Shape::Rule("an npm package's name, or a path that starts with `./`", |node| {
        node.as_str().is_some_and(|name| is_npm_name(name) || is_dot_path(name))
    }));
const PLUGINS: Shape = Shape::List(&Shape::Rule("a file name such as `audit.ts`, with no folder", is_plugin_file));

fn check_exclude(checker: &mut Checker, place: &Place, shape: &Shape) {
    let owner = place.parent().and_then(Place::parent).and_then(Place::parent);
    if owner.is_some_and(|owner| owner.parent().is_none()) {
        checker.gone(place, "Only an agent's `harnesses` can exclude.");
    }
    if !(place.node.is_null() && place.parent().is_some_and(|harness| harness.name() == "pi")) {
        checker.check(place, shape);
    }
}

fn is_npm_name(name: &str) -> bool {
    let is_part = |part| names::is_lower_name(part, names::is_lower_or_digit, "._-", usize::MAX);
    match name.strip_prefix('@') {
        Some(scoped) => scoped.split_once('/').is_some_and(|(scope, name)| is_part(scope) && is_part(name)),
        None => is_part(name),
    }
}

pub(super) fn is_npm_pin(source: &str) -> bool {
    source.strip_prefix("npm:").and_then(|pin| pin.rsplit_once('@')).is_some_and(|(name, version)| {
        let (numbers, label) = version.split_once('-').unwrap_or((version, "0"));
        is_npm_name(name)
            && numbers.split('.').map(is_digits).eq([true; 3])
            && !label.is_empty()
            && label.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '.' | '-'))
    })
}

/// Kortix does not test the first segment after `./` for `..`.
fn is_dot_path(path: &str) -> bool {
    path.strip_prefix("./").is_some_and(|rest| {
        !rest.is_empty()
            && !rest.contains(|next| next == ':' || ecma::is_space(next))
            && rest.split('/').skip(1).all(|segment| segment != "..")
    })
}

fn is_plugin_file(node: &Node) -> bool {
    let split = node.as_str().and_then(|name| name.split_once('.'));
    split.is_some_and(|(stem, extension)| names::is_file_stem(stem) && names::MODULE_EXTENSIONS.contains(&extension))
}
