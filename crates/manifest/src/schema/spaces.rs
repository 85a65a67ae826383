//! `spaces`, with their tabs and blocks.

use remit_syntax::Node;

use super::values::{SPACE_RULE, is_filled};
use crate::{
    checker::{
        Checker, Place,
        shape::{Compare, Dict, NO_FORMAT, Object, Others, Shape, Vocabulary, described, key},
    },
    codes::MISSING_KEY,
    names,
};

pub(super) const SPACES: Shape = Shape::Dict(&Dict {
    name: (SPACE_RULE, names::is_space_slug),
    value: Shape::Object(&SPACE),
    skips_bad_names: NO_FORMAT,
});

const HEADER_ITEM: Shape =
    Shape::Choice(&["agents", "members", "needs_you", "new_session", "ask_my_kortix"], Compare::Exact);

const SPACE: Object = Object {
    noun: "a space",
    others: Others::Refused,
    keys: &[&[
        key("label", Shape::Text, "Its name as people see it."),
        key("description", Shape::Text, "What it is for."),
        key("order", Shape::Rule("a number", |node| node.as_number().is_some()), "Its place among the spaces."),
        key("header", Shape::List(&HEADER_ITEM), "What its header shows."),
        key("tabs", Shape::List(&Shape::Then(&Shape::Object(&TAB), check_tab)), "Its tabs, in order."),
    ]],
};

const TAB_TYPES: &[&str] = &["goals", "apps", "artifacts", "files", "board", "app", "artifact", "link"];
const TEXT: Shape = described(&Shape::Text);

/// Kortix reads a tab's other keys only if its type is valid, so `check_tab` checks them.
const TAB: Object = Object {
    noun: "a tab",
    others: Others::Refused,
    keys: &[&[
        key("type", Shape::Choice(TAB_TYPES, Compare::Exact), "What the tab shows.").required(),
        key("label", TEXT, "Its title."),
        key("path", TEXT, "For `files`: the folder."),
        key("app", TEXT, "For `app`: the App.").naming(Vocabulary::Apps),
        key("artifact", TEXT, "For `artifact`: the artifact."),
        key("url", TEXT, "For `link`: the address."),
        key("embed", described(&Shape::Bool), "Shows the link inside the page."),
        key("blocks", described(&Shape::List(&Shape::Object(&BLOCK))), "For `board`: what is on it."),
    ]],
};

const BLOCK: Object = Object {
    noun: "a block",
    others: Others::Refused,
    keys: &[&[
        key(
            "type",
            Shape::Choice(&["chat", "artifact", "app", "iframe", "text"], Compare::Exact),
            "What the block shows.",
        )
        .required(),
        key("label", Shape::Any, "Its title."),
        key("room", Shape::Any, "For `chat`: the room."),
        key("path", Shape::Any, "For `artifact`: its path."),
        key("app", Shape::Any, "For `app`: the App.").naming(Vocabulary::Apps),
        key("url", Shape::Any, "For `iframe`: the address."),
        key("text", Shape::Any, "For `text`: the text."),
    ]],
};

fn check_tab(checker: &mut Checker, tab: &Place) {
    let Some(kind) = tab.node.get("type").and_then(Node::as_str).filter(|kind| TAB_TYPES.contains(kind)) else {
        return;
    };
    for key in TAB.all_keys() {
        if let Shape::Custom(shape, _) = key.shape {
            checker.check_if_present(tab, key.name, shape);
        }
    }
    let needed = match kind {
        "files" => tab.key("path"),
        "app" | "artifact" => tab.key(kind),
        "link" => tab.key("url"),
        _ => return,
    };
    let is_web_address = |url: &str| {
        url.split_once("://")
            .is_some_and(|(scheme, _)| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web)))
    };
    match needed.node.as_str().filter(|text| is_filled(text)) {
        None => {
            checker.error(MISSING_KEY, &needed, format!("A tab of the type `{kind}` needs `{}`.", needed.name()));
        }
        Some(url) if kind == "link" && !is_web_address(url) => {
            checker.invalid(&needed, "an address that starts with `http://` or `https://`");
        }
        Some(_) => {}
    }
}
