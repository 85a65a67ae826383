//! Parsers: every span can slice its text, and a YAML edit changes exactly the value that it was asked to.

use remit_syntax::{Entry, FileId, MAX_DEPTH, Node, Parsed, Span, TextEdit, edit::Editor, emit};

use crate::choices;

const FILE: FileId = FileId(7);

pub fn yaml(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    let parsed = remit_syntax::yaml::parse(FILE, text);
    check_parsed(text, &parsed);
    if parsed.error.is_none() && parsed.root.is_map() {
        check_writing(&parsed.root);
        check_editing(text, &parsed.root, &mut choices(data));
    }
}

pub fn toml(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    check_parsed(text, &remit_syntax::toml::parse(FILE, text));
}

pub fn jsonc(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    let parsed = remit_syntax::jsonc::parse(FILE, text);
    check_parsed(text, &parsed);
    if parsed.error.is_none() {
        let json = emit::json(&parsed.root);
        let again = remit_syntax::jsonc::parse(FILE, &json);
        assert!(again.error.is_none(), "{json:?} does not parse");
        assert_eq!(emit::json(&again.root), json);
    }
}

pub fn frontmatter(data: &[u8]) {
    let text = &*String::from_utf8_lossy(data);
    let markdown = remit_syntax::frontmatter::parse(FILE, text);
    check_parsed(text, &markdown.fields);
    check_span(text, markdown.body);
    assert_eq!(markdown.body.end(), text.len());
    match markdown.block {
        Some(block) => {
            check_span(text, block);
            assert!(block.end() < markdown.body.start(), "the body starts inside the block");
        }
        None => assert!(markdown.fields.root.is_null(), "there are fields without a block"),
    }
}

fn check_span(text: &str, span: Span) {
    assert_eq!(span.file, FILE);
    assert!(text.get(span.start()..span.end()).is_some(), "{span:?} leaves the text or splits a character");
}

fn check_parsed(text: &str, parsed: &Parsed) {
    check_node(text, &parsed.root, 0);
    let Some(error) = &parsed.error else { return };
    assert!(!error.message.is_empty());
    let edits = error.repair.as_ref().map_or(&[][..], |repair| &repair.edits);
    for span in edits.iter().map(|edit| edit.span).chain([error.span]).chain(error.first) {
        check_span(text, span);
    }
    assert!(edits.is_sorted_by(|a, b| a.span.end() <= b.span.start()), "a repair's edits overlap");
}

fn check_node(text: &str, node: &Node, depth: usize) {
    assert!(depth <= MAX_DEPTH, "the tree is too deep");
    check_span(text, node.span);
    for item in node.items() {
        check_node(text, item, depth + 1);
    }
    for entry in node.entries() {
        check_span(text, entry.key_span);
        check_node(text, &entry.value, depth + 1);
    }
}

fn check_reads_as(text: &str, expected: &Node) {
    let parsed = remit_syntax::yaml::parse(FILE, text);
    assert!(parsed.error.is_none(), "{text:?} does not parse: {:?}", parsed.error);
    assert!(parsed.root.same_value(expected), "{text:?} is not {}", emit::flow(expected));
}

fn check_writing(root: &Node) {
    check_reads_as(&emit::flow(root), root);
    check_reads_as(&Editor::new("").block().value(root, 0), root);
}

fn has_anchor(node: &Node) -> bool {
    node.anchored || node.children().any(has_anchor)
}

/// An edit that takes an anchor away breaks its aliases, which is for the editor's caller to rule out.
fn check_editing(text: &str, root: &Node, choices: &mut fastrand::Rng) {
    let Some(key) = choices.choice(root.entries()).map(|entry| &*entry.key).filter(|_| !has_anchor(root)) else {
        return;
    };
    let value = Node::list(vec![Node::string("a: #b"), Node::pair("*", Node::bool(true))]);
    let editor = Editor::new(text);
    let entries = || root.entries().iter().cloned();
    let with = |key| Node::map(entries().chain([Entry::made(key, value.clone())]).collect());
    let (edit, expected) = match choices.u8(..3) {
        0 => (editor.set(root, &[key], &value), with(key)),
        // Without its only key, a file is empty.
        1 if root.entries().len() > 1 => {
            (editor.remove(root, key), Node::map(entries().filter(|entry| &*entry.key != key).collect()))
        }
        _ => (editor.set(root, &["new key"], &value), with("new key")),
    };
    if let Some(edit) = edit {
        check_span(text, edit.span);
        check_reads_as(&TextEdit::apply(text, &[edit]), &expected);
    }
}
