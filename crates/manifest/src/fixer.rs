//! Edits to nodes of the merged, rewritten manifest, made in the file and on the text that each came from.

use remit_syntax::{Entry, Node, Span, Style, TextEdit, edit::Editor, sorted_by};

use crate::Files;

/// Each operation is [`Editor`]'s, and gives nothing where the node has no text of its own.
#[derive(Clone, Copy)]
pub struct Fixer<'a> {
    files: &'a Files,
}

impl<'a> Fixer<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files }
    }

    pub fn text(self, span: Span) -> Option<&'a str> {
        self.files.by_id(span.file)?.text()
    }

    /// An editor for a node's file, and the node as written there: imports and rewrites make copies that differ from it.
    pub fn written<'n>(self, node: &'n Node) -> Option<(Editor<'a>, &'n Node)>
    where
        'a: 'n,
    {
        let file = self.files.by_id(node.span.file)?;
        let editor = Editor::new(file.text()?);
        if node.style != Style::Made {
            return Some((editor, node));
        }
        let mut written = &file.tree()?.root;
        while written.span != node.span {
            let starts_before = |child: &Node| child.span.start() <= node.span.start();
            let (entries, items) = (written.entries(), written.items());
            let entry = entries.partition_point(|entry| starts_before(&entry.value)).checked_sub(1);
            let item = items.partition_point(starts_before).checked_sub(1);
            written = entry.and_then(|at| Some(&entries.get(at)?.value)).or_else(|| items.get(item?))?;
        }
        (written.is_map() == node.is_map() && written.is_list() == node.is_list()).then_some((editor, written))
    }

    pub fn replace(self, node: &Node, value: &Node) -> Option<TextEdit> {
        Editor::new(self.text(node.span)?).replace(node, value)
    }

    pub fn replace_text(self, node: &Node, text: &str) -> Option<TextEdit> {
        self.replace(node, &Node::string(text))
    }

    /// Renames a key, unless the map has the new one already.
    pub fn rename(self, map: &Node, key: &str, new_key: &str) -> Option<TextEdit> {
        let (editor, map) = self.written(map)?;
        editor.rename(map.entry(key).filter(|_| !map.has(new_key))?, new_key)
    }

    pub fn set(self, map: &Node, path: &[&str], value: &Node) -> Option<TextEdit> {
        let (editor, map) = self.written(map)?;
        editor.set(map, path, value)
    }

    pub fn remove(self, map: &Node, key: &str) -> Option<TextEdit> {
        let (editor, map) = self.written(map)?;
        editor.remove(map, key)
    }

    pub fn append(self, list: &Node, item: &Node) -> Option<TextEdit> {
        let (editor, list) = self.written(list)?;
        editor.append(list, item)
    }

    /// Adds an item to the list at `path` below `map`, making the list if it is absent.
    pub fn append_at(self, map: &Node, path: &[&str], item: Node) -> Option<TextEdit> {
        let (editor, map) = self.written(map)?;
        match path.iter().try_fold(map, |node, key| node.get_set(key)) {
            Some(list) => editor.append(list, &item),
            None => editor.set(map, path, &Node::list(vec![item])),
        }
    }

    pub fn remove_item(self, list: &Node, item: Span) -> Option<TextEdit> {
        let (editor, list) = self.written(list)?;
        editor.remove_item(list, list.items().binary_search_by_key(&item, |other| other.span).ok()?)
    }

    /// Replaces one item of a list of strings by several.
    pub fn expand_item(self, list: &Node, item: &Node, names: &[&str]) -> Option<TextEdit> {
        let (editor, list) = self.written(list)?;
        let separator = match list.style {
            Style::Block => {
                let ahead = self.text(item.span)?.get(..item.span.start())?;
                let dash = ahead.rsplit('\n').next().filter(|dash| dash.trim() == "-")?;
                format!("{}{dash}", editor.block().newline)
            }
            _ => ", ".into(),
        };
        let written = names.iter().map(|name| Some(editor.replace(item, &Node::string(name))?.text));
        Some(TextEdit::new(item.span, written.collect::<Option<Vec<_>>>()?.join(&separator)))
    }

    /// Gives an entry another key and another value, in its place.
    pub fn replace_entry(self, map: &Node, key: &str, new: &Entry) -> Option<Vec<TextEdit>> {
        Some(vec![self.rename(map, key, &new.key)?, self.set(map, &[key], &new.value)?])
    }

    /// Turns `key: value` into `outer:` with `inner: value` below it, keeping the value's text.
    pub fn nest(self, map: &Node, key: &str, outer: &str, inner: &str) -> Option<TextEdit> {
        let (editor, map) = self.written(map)?;
        let entry = map.entry(key).filter(|_| map.style == Style::Block && !map.has(outer))?;
        let text = self.text(map.span)?;
        let column =
            text.get(..entry.key_span.start())?.bytes().rev().take_while(|byte| matches!(byte, b' ' | b'-')).count();
        let value = text.get(entry.key_span.end()..entry.value.span.end())?.split_inclusive('\n').enumerate();
        let indented =
            value.map(|(at, line)| if at == 0 || line.trim().is_empty() { line.into() } else { format!("  {line}") });
        let nested = format!("{outer}:{}{inner}{}", editor.block().break_to(column + 2), indented.collect::<String>());
        Some(TextEdit::new(entry.key_span.with(entry.key_span.start()..entry.value.span.end()), nested))
    }
}

/// The edits in order, with those that touch joined into one. Nothing if two overlap.
pub fn disjoint(edits: Vec<TextEdit>) -> Option<Vec<TextEdit>> {
    let mut joined: Vec<TextEdit> = Vec::new();
    for edit in sorted_by(edits, |a, b| a.span.cmp(&b.span)) {
        match joined.last_mut().filter(|last| last.span.file == edit.span.file) {
            Some(last) if last.span.end() > edit.span.start() => return None,
            Some(last) if last.span.end() == edit.span.start() => {
                last.span = last.span.with(last.span.start()..edit.span.end());
                last.text.push_str(&edit.text);
            }
            _ => joined.push(edit),
        }
    }
    Some(joined)
}
