use remit_syntax::{Entry, Node, TextEdit, edit::Editor, emit::json};

use crate::{parse, random};

#[track_caller]
fn edits(text: &str, edit: impl Fn(Editor, &Node) -> Option<TextEdit>, expected: &str) {
    let edit = edit(Editor::new(text), &parse(text).root).unwrap();
    assert_eq!(TextEdit::apply(text, &[edit]), expected);
}

#[test]
fn layout_and_comments_survive() {
    let x = Node::string("x");
    let append = |editor: Editor, root: &Node| editor.append(root.get("a")?, &x);
    edits("a: [b] # c\n", append, "a: [b, x] # c\n");
    edits("a:\r\n- b # c\r\nd: 1", append, "a:\r\n- b # c\r\n- x\r\nd: 1");
    edits("a: [\n  b # c\n]", append, "a: [\n  b, # c\n  x\n]");
    edits("a: 'b' # c", |editor, root| editor.set(root, &["a"], &x), "a: 'x' # c");
    edits("a: # c\nd: 1", |editor, root| editor.set(root, &["a", "b"], &x), "a: # c\n  b: x\nd: 1");
    edits("a:\n  b: 1\nd: 1", |editor, root| editor.remove(root.get("a")?, "b"), "a: {}\nd: 1");
    edits("a: 1\r\r\nb: 2\n", |editor, root| editor.remove(root, "b"), "a: 1\r\r\n");
    edits("- a: 1\n  b: 2", |editor, root| editor.remove(root.items().first()?, "a"), "- b: 2");
}

#[test]
fn part_of_a_value_is_not_taken_for_a_comment() {
    for text in ["a: 1\n: b: 1\n", "a: 1\n: - b\n", "a: >-\n  b\r "] {
        let root = parse(text).root;
        let entry = root.entries().last().unwrap();
        assert_eq!(Editor::new(text).set_value(&root, entry, &Node::pair("x", Node::bool(true))), None, "{text:?}");
    }
}

#[test]
fn nothing_is_removed_if_the_text_above_would_run_on() {
    let commented = "a: |\n  b\nc: 1\n  # d\n";
    assert_eq!(Editor::new(commented).remove(&parse(commented).root, "c"), None);
    edits("a: |\n  b\nc: 1\n\n# d\n", |editor, root| editor.remove(root, "c"), "a: |\n  b\n\n# d\n");
    let (map, list) = ("a: |+\n  b\nc: 1\n\n", "- |+\n  b\n- 1\n\n");
    assert_eq!(Editor::new(map).remove(&parse(map).root, "c"), None);
    assert_eq!(Editor::new(list).remove_item(&parse(list).root, 1), None);
}

#[test]
fn a_removal_changes_no_other_key() {
    for text in ["!!str a: 1\nb: 2\n", "b: 2\n?\n  a\n", "a: 1\n\u{feff}b: 2\n"] {
        assert_eq!(Editor::new(text).remove(&parse(text).root, "a"), None);
    }
}

#[test]
fn a_key_of_any_length_reads_back() {
    for key in (1015..1030).map(|length| "k".repeat(length)).chain(["\0".repeat(200)]) {
        let value = Node::pair(&key, Node::bool(true));
        for text in ["a: 1\n", "{ a: 1 }"] {
            let edit = Editor::new(text).insert(&parse(text).root, &key, &value).unwrap();
            let read = parse(&TextEdit::apply(text, &[edit]));
            assert!(read.error.is_none() && read.root.get(&key).unwrap().same_value(&value), "{}", key.len());
        }
    }
}

#[test]
fn a_map_with_a_key_left_out_is_not_edited() {
    let (left_out, quoted) = ("a: 1\n? \nb: 2\n", "a: 1\n'': 2\n");
    assert_eq!(Editor::new(left_out).remove(&parse(left_out).root, ""), None);
    edits(quoted, |editor, root| editor.remove(root, ""), "a: 1\n");
}

#[test]
fn an_omitted_value_is_not_parted_from_its_tag_or_anchor() {
    for text in ["b: 1\na: !!null\n", "b: 1\na: # c\n  !!null\n", "b: 1\na:\n  &d\n"] {
        let (editor, root, x) = (Editor::new(text), parse(text).root, Node::string("x"));
        assert_eq!(
            [editor.set(&root, &["a"], &x), editor.insert(&root, "e", &x), editor.remove(&root, "a")],
            [None, None, None]
        );
    }
}

#[test]
fn no_line_is_added_where_white_space_is_part_of_the_value_above() {
    for text in ["a: 1\nb: 2\r\r\n", "a: >1\n  \n"] {
        assert_eq!(Editor::new(text).insert(&parse(text).root, "c", &Node::string("x")), None);
    }
}

#[test]
fn a_key_that_is_a_map_keeps_its_name_when_a_line_follows() {
    let name = |text| parse(text).root.entries().first().unwrap().key.clone();
    assert_eq!(name("? ? ?  \n"), name("? ? ?  \n\nb: 1"));
}

#[test]
fn a_key_without_a_colon_gets_no_value() {
    let text = "{ a-, b: 1 }";
    assert_eq!(Editor::new(text).set(&parse(text).root, &["a-"], &Node::string("x")), None);
}

#[test]
fn what_cannot_be_edited_safely_is_declined() {
    let text = "a: &n [1]\nb: *n\nc: !!str 1\nd: |+\n  e\n\n";
    let (editor, root, x) = (Editor::new(text), parse(text).root, Node::string("x"));
    assert_eq!(editor.remove(&root, "a"), None);
    assert_eq!(editor.append(root.get("b").unwrap(), &x), None);
    assert_eq!(editor.set(&root, &["c"], &x), None);
    assert_eq!(editor.insert(&root, "f", &x), None);
}

/// One random change somewhere in `node`: the edit, and the tree that it should give.
fn change(rng: &mut fastrand::Rng, editor: Editor, node: &Node) -> (Option<TextEdit>, Node) {
    let new = random::value(rng, 2);
    let is_collection = |child: &Node| child.is_map() || child.is_list();
    if let Some(mut items) = node.as_list().map(<[Node]>::to_vec) {
        let at = rng.usize(..=items.len());
        let edit = match items.get(at) {
            Some(item) if is_collection(item) && rng.bool() => {
                let (edit, changed) = change(rng, editor, item);
                items[at] = changed;
                edit
            }
            Some(_) if rng.bool() => {
                items.remove(at);
                editor.remove_item(node, at)
            }
            _ => {
                items.insert(at, new.clone());
                editor.insert_item(node, at, &new)
            }
        };
        return (edit, Node::list(items));
    }
    let mut map = node.as_map().unwrap().clone();
    let entry = &node.entries()[rng.usize(..node.entries().len())];
    let (key, (edit, value)) = match rng.u8(..6) {
        0 => (&*entry.key, (editor.remove(node, &entry.key), None)),
        1 => ("new", (editor.insert(node, "new", &new), Some(new))),
        2.. if is_collection(&entry.value) && rng.u8(..4) > 0 => {
            let (edit, changed) = change(rng, editor, &entry.value);
            (&*entry.key, (edit, Some(changed)))
        }
        _ => (&*entry.key, (editor.set_value(node, entry, &new), Some(new))),
    };
    match value {
        Some(value) => map.insert(Entry::made(key, value)),
        None => map.remove(key),
    };
    (edit, Node::map(map))
}

#[test]
fn a_random_edit_gives_the_wanted_tree_and_keeps_the_line_endings() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let tree = random::map(&mut rng, 3);
        let text = random::write(&mut rng, &tree);
        let (edit, wanted) = change(&mut rng, Editor::new(&text), &parse(&text).root);
        let edited =
            TextEdit::apply(&text, &[edit.unwrap_or_else(|| panic!("no edit of\n{text}\ngives {}", json(&wanted)))]);
        let parsed = parse(&edited);
        assert!(parsed.error.is_none(), "{text}\n---\n{edited}");
        assert_eq!(
            json(&parsed.root).replace("null", "{}"),
            json(&wanted).replace("null", "{}"),
            "\n{text}\n---\n{edited}"
        );
        assert!(!text.contains('\r') || !edited.replace("\r\n", "").contains(['\r', '\n']), "{edited:?}");
    }
}
