//! The top-level `skills`, `commands` and `extensions`, from version 3 on.

use remit_syntax::Node;

use super::{
    harnesses,
    values::{MARKDOWN_FILES, MARKDOWN_PATH, MODULE_FILES, MODULE_PATH, NON_BLANK},
};
use crate::{
    Code, Format,
    checker::{
        Checker, Place,
        shape::{Dict, EVERY_FORMAT, Object, Others, Shape, key},
    },
    codes::{CONFLICTING_KEYS, MISSING_KEY, UNUSED_KEY},
    names,
};

/// An entry of the top-level `skills` maps a name to a folder of that name. Names that start with `kortix-` are taken.
const INVALID_SKILL_ENTRY: Code = Code("invalid-skill-entry");

const NAME_RULE: &str = "lower-case letters and digits, with single `-` between words, and at most 64 characters";

const fn registry(value: Shape) -> Dict {
    Dict { name: (NAME_RULE, names::is_registry_name), value, skips_bad_names: EVERY_FORMAT }
}

pub(super) const SKILLS: Shape = Shape::Dict(&registry(Shape::Custom(&Shape::Text, check_skill)));
pub(super) const COMMANDS: Shape = Shape::Dict(&registry(Shape::Then(&Shape::Object(&COMMAND), check_command)));
pub(super) const EXTENSIONS: Shape = Shape::Dict(&registry(Shape::Then(&Shape::Object(&EXTENSION), check_extension)));

const COMMAND: Object = Object {
    noun: "a command",
    others: Others::Refused,
    keys: &[&[
        key("prompt", NON_BLANK, "What the command sends."),
        key("prompt_file", MARKDOWN_PATH, "The file that holds what it sends.").naming(MARKDOWN_FILES),
        key("description", Shape::Text, "What it is for."),
    ]],
};

const SOURCE: Shape = Shape::Rule("`npm:<name>@<x.y.z>`, or a plain path with no `./`", |node| {
    node.as_str().is_some_and(|source| harnesses::is_npm_pin(source) || names::safe_path(source) == Some(source))
});

const EXTENSION: Object = Object {
    noun: "an extension",
    others: Others::Refused,
    keys: &[&[
        key("pi", Shape::OrMap(&SOURCE, &Shape::Object(&PACKAGE)), "What pi loads: a pinned npm package, or a path.")
            .naming(MODULE_FILES),
        key("opencode", Shape::Then(&MODULE_PATH, warn_of_opencode), "The plugin that OpenCode loads.")
            .naming(MODULE_FILES),
    ]],
};

const PACKAGE: Object = Object {
    noun: "a package",
    others: Others::Refused,
    keys: &[&[key("source", SOURCE, "A pinned npm package, or a path.").required()], &harnesses::PACKAGE_FILTERS],
};

/// Why an entry of `skills` cannot be used.
pub(super) fn skill_fault(name: &str, folder: &Node) -> Option<&'static str> {
    let path = folder.as_str().filter(|path| !path.ends_with('/')).and_then(names::safe_path);
    match path.map(names::last_segment) {
        _ if !names::is_registry_name(name) => Some("has an invalid name"),
        _ if name.starts_with("kortix-") => Some("starts with `kortix-`, which Kortix keeps for its own"),
        None => Some("must be the path of its folder, with no `./` before it and no `/` after it"),
        Some(last) => (last != name).then_some("must be in a folder of the same name"),
    }
}

fn check_skill(checker: &mut Checker, place: &Place) {
    if let Some(fault) = skill_fault(place.name(), place.node) {
        let folder =
            place.node.as_str().and_then(|path| names::normalize_path(path.strip_suffix("/SKILL.md").unwrap_or(path)));
        let meant =
            folder.map(|folder| Node::string(&folder)).filter(|meant| skill_fault(place.name(), meant).is_none());
        let fix = meant.and_then(|meant| checker.correction(place, &meant));
        checker.error(INVALID_SKILL_ENTRY, place, format!("The skill `{}` {fault}.", place.name())).offer(fix);
    }
}

fn check_command(checker: &mut Checker, command: &Place) {
    let has_prompt = command.node.has("prompt");
    if has_prompt == command.node.has("prompt_file") {
        let code = if has_prompt { CONFLICTING_KEYS } else { MISSING_KEY };
        checker.error(code, command, "A command needs exactly one of `prompt` and `prompt_file`.".into());
    }
}

fn check_extension(checker: &mut Checker, extension: &Place) {
    if !extension.node.has("pi") && !extension.node.has("opencode") {
        checker.error(MISSING_KEY, extension, "An extension needs `pi` or `opencode`.".into());
    }
}

fn warn_of_opencode(checker: &mut Checker, place: &Place) {
    if checker.format == Format::Current {
        checker.warning(UNUSED_KEY, &place.on_key(), "Nothing loads this, since every session runs on pi.".into());
    }
}
