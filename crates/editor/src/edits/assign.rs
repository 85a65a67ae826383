//! The next small edit on the way from a written value to a wanted one.
//!
//! Going an item or a key at a time keeps the comments on everything that stays. Adding comes before removing, so that
//! a block never passes through `[]` and loses its style.

use remit_syntax::{Entry, Map, Node, TextEdit, edit::Editor, emit};

/// The tree that is wanted: `root` with `value` at `route`. Nothing if the route leads through something that is not a map.
pub(super) fn with_value(root: &Node, route: &[&str], value: Option<&Node>) -> Option<Node> {
    let Some((key, rest)) = route.split_first() else { return value.cloned() };
    let mut map = if root.is_null() { Map::default() } else { root.as_map()?.clone() };
    match (root.get(key), value) {
        (None, None) => return Some(root.clone()),
        (Some(_), None) if rest.is_empty() => _ = map.remove(key),
        (child, _) => {
            map.insert(Entry::made(key, with_value(child.unwrap_or(&Node::map(Map::default())), rest, value)?));
        }
    }
    Some(Node::map(map))
}

/// For two maps that differ. With `wholesale`, a list or a map at that depth is replaced in one edit.
pub(super) fn next_edit(editor: Editor, written: &Node, wanted: &Node, wholesale: Option<usize>) -> Option<TextEdit> {
    for entry in wanted.entries() {
        let Some(old) = written.entry(&entry.key) else { return editor.insert(written, &entry.key, &entry.value) };
        let (value, new) = (&old.value, &entry.value);
        if value.same_value(new) {
            continue;
        }
        let stepwise = match wholesale {
            Some(0 | 1) => None,
            _ if value.is_map() && new.is_map() => next_edit(editor, value, new, wholesale.map(|depth| depth - 1)),
            // One line holds no comments, so nothing is lost when a list that outgrows it is written anew.
            _ if emit::is_long_list(new) && !emit::is_long_list(value) && editor.is_on_one_line(value) => None,
            _ if value.is_list() && new.is_list() => next_list_edit(editor, value, new.items()),
            _ => None,
        };
        let keeps_nothing = wholesale.is_some_and(|depth| depth <= 1) || !(value.is_map() && new.is_map());
        return stepwise.or_else(|| keeps_nothing.then(|| editor.set_value(written, old, new))?);
    }
    editor.remove(written, &written.entries().iter().find(|entry| !wanted.has(&entry.key))?.key)
}

fn next_list_edit(editor: Editor, list: &Node, wanted: &[Node]) -> Option<TextEdit> {
    let at = list.items().iter().zip(wanted).take_while(|(old, new)| old.same_value(new)).count();
    let (old, new) = (list.items().get(at..)?, wanted.get(at..)?);
    let is_in = |items: &[Node], item: &Node| items.iter().any(|other| other.same_value(item));
    match new.first() {
        Some(item) if !is_in(old, item) || old.first().is_some_and(|first| is_in(new, first)) => {
            editor.insert_item(list, at, item)
        }
        _ => editor.remove_item(list, at),
    }
}
