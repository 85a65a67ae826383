//! The top-level `tools`, and an agent's `tools` grant.

use remit_syntax::Node;

use super::{
    grants,
    values::{MAP, MODULE_PATH, TEXT_BY_NAME, is_filled, is_list_of},
};
use crate::{
    Code, Format, Severity, builtin,
    checker::{Checker, Place, shape::Shape},
    codes::{INVALID_NAME, RETIRED_NAME},
    names,
};

/// The `tools` list names something that neither Kortix nor the project supplies.
pub(crate) const UNKNOWN_TOOL: Code = Code("unknown-tool");
/// In version 2, a top-level `tools`, even an empty one, takes away each Kortix tool that it does not list.
const NO_KORTIX_TOOLS: Code = Code("no-kortix-tools");

pub(super) const REGISTRY: Shape = Shape::Custom(&TEXT_BY_NAME, check_registry);
pub(super) const GRANT: Shape = Shape::Custom(&grants::KEYWORDS_OR_EXCLUDE, check_grant);

fn name_fault(name: &str, format: Format) -> Option<&'static str> {
    if builtin::is_harness_tool(name, format) {
        Some("belongs to a built-in tool")
    } else {
        (!names::is_tool_name(name)).then_some("must be lower-case letters, digits and `_`, starting with a letter")
    }
}

fn check_registry(checker: &mut Checker, tools: &Place) {
    if !tools.node.is_null() && !checker.check(tools, &MAP) {
        return;
    }
    let (format, kortix_tools) = (checker.format, builtin::kortix_tools(checker.format));
    for place in tools.entries() {
        let name = place.name();
        let is_kortix_own =
            format == Format::V2 && place.node.as_str().and_then(|value| value.strip_prefix("kortix:")) == Some(name);
        if is_kortix_own && builtin::is_retired_tool(name, format) {
            checker.warning(RETIRED_NAME, &place, format!("Kortix no longer has the tool `{name}`. Remove it."));
        } else if let Some(fault) = name_fault(name, format) {
            checker.error(INVALID_NAME, &place.on_key(), format!("The tool name `{name}` {fault}. Choose another."));
        } else if format.is_inline() && place.node.as_str().is_some_and(|value| value.starts_with("kortix:")) {
            checker.gone_at(&place, "kortix:", "Kortix's own tools need no entry, so remove this one.");
        } else if !(is_kortix_own && kortix_tools.contains(&name)) {
            checker.check(&place, &MODULE_PATH);
        }
    }
    if format == Format::V2 && !kortix_tools.iter().any(|name| tools.node.has(name)) {
        let message = "With a top-level `tools`, sessions get only the Kortix tools that it lists, and it lists none. \
                       Add those you need, such as `web_search: kortix:web_search`.";
        let finding = checker.unless_imported(NO_KORTIX_TOOLS, &tools.on_key(), message.into());
        finding.severity = finding.severity.max(Severity::Warning);
    }
}

fn check_grant(checker: &mut Checker, grant: &Place) {
    let (node, is_inline) = (grant.node, checker.format.is_inline());
    let excluded = grant.get("exclude").filter(|excluded| node.entries().len() == 1 && excluded.node.is_list());
    let is_switches = !is_inline && node.is_map() && node.entries().iter().all(|entry| entry.value.as_bool().is_some());
    let is_keyword = matches!(node.as_str(), Some("all" | "none")) || (is_inline && node.folds_to(&["all", "*"]));
    let list = excluded.as_ref().unwrap_or(grant);
    if !is_keyword && !is_switches && !is_list_of(list.node, is_filled) {
        let meant = if node.folds_to(&["all", "*"]) { Some(Node::string("all")) } else { Checker::as_list(node) };
        let meant = if node.folds_to(&["none"]) { Some(Node::string("none")) } else { meant };
        let fix = meant.and_then(|meant| checker.correction(grant, &meant));
        checker
            .invalid(
                if is_inline { grant } else { list },
                "a list of tool names, `all`, `none` or `{ exclude: [names] }`",
            )
            .offer(fix);
        if is_inline {
            return;
        }
    }
    if is_inline && grants::check_star(checker, grant) {
        return;
    }
    for item in list.items() {
        if let Some(name) = if is_inline { item.node.trimmed() } else { item.node.as_str() } {
            look_up(checker, &item, grant, name);
        }
    }
    for entry in grant.entries().filter(|_| excluded.is_none()) {
        look_up(checker, &entry.on_key(), grant, entry.name());
    }
}

fn look_up(checker: &mut Checker, item: &Place, grant: &Place, name: &str) {
    let (format, registry) = (checker.format, checker.root.get("tools"));
    let is_usable = |name: &str, module: &Node| {
        !format.is_inline()
            || (name_fault(name, format).is_none() && module.as_str().is_some_and(names::is_module_path))
    };
    let (kortix_tools, are_loaded) = (builtin::kortix_tools(format), format.is_inline() || registry.is_none());
    let is_known = builtin::is_harness_tool(name, Format::Current)
        || name == "image_gen"
        || (name == "*" && !format.is_inline())
        || (are_loaded && kortix_tools.contains(&name))
        || registry.and_then(|registry| registry.get(name)).is_some_and(|module| is_usable(name, module));
    if is_known {
        return;
    }
    let place = item.reported_as(grant);
    if format.is_inline() && builtin::is_retired_tool(name, format) {
        checker.warning(RETIRED_NAME, &place, format!("Kortix no longer has the tool `{name}`. Remove it."));
        return;
    }
    let own = registry
        .map(Node::entries)
        .unwrap_or_default()
        .iter()
        .filter(|tool| is_usable(&tool.key, &tool.value))
        .map(|tool| &*tool.key);
    let supplied = builtin::HARNESS_TOOLS
        .iter()
        .chain(builtin::NEWER_HARNESS_TOOLS)
        .chain(kortix_tools.iter().filter(|_| are_loaded));
    let guess = checker.guess(item, name, &mut supplied.copied().chain(own));
    let message = if kortix_tools.contains(&name) {
        format!(
            "`{name}` is not loaded, because the top-level `tools` leaves it out. Add `{name}: kortix:{name}` there."
        )
    } else {
        format!("`{name}` is not a built-in tool, nor one under the top-level `tools`.")
    };
    let finding = checker.unless_imported(UNKNOWN_TOOL, &place, message).suggest(guess);
    if !format.is_inline() {
        finding.severity = finding.severity.max(Severity::Warning);
    }
}
