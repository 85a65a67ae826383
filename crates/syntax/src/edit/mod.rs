//! Small changes to a tree, made on its text so that comments, layout and line endings survive.
//!
//! Each operation takes nodes parsed from the editor's text, and gives nothing where it cannot be sure of the result:
//! on an alias, on a node made in memory, on rare layouts, and on TOML and JSON beyond one scalar or key.

mod hazards;

use hazards::{
    has_colon, has_trailing_mark, has_written_keys, holds_anchor, is_tagged, keeps_blank_lines, would_take_in,
};

use crate::{
    Entry, Node, Span, Style, TextEdit, Value,
    emit::{self, Block},
    lines,
};

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    text: &'a str,
}

fn insertion(near: Span, offset: usize, text: String) -> TextEdit {
    TextEdit::new(near.with(offset..offset), text)
}

fn entry_span(entry: &Entry) -> Span {
    entry.key_span.with(entry.key_span.start()..entry.value.span.end())
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text }
    }

    pub fn is_on_one_line(self, node: &Node) -> bool {
        !node.span.of(self.text).contains('\n')
    }

    /// Writes new blocks with this text's line ending.
    pub fn block(self) -> Block<'static> {
        Block { newline: lines::newline(self.text) }
    }

    /// Replaces a scalar, or a collection in brackets. A string keeps the kind of quotes that was there.
    pub fn replace(self, node: &Node, value: &Node) -> Option<TextEdit> {
        let text = match (node.style, &value.value) {
            (Style::Block | Style::Alias | Style::Made, _) => return None,
            (Style::SingleQuoted, Value::String(text)) => emit::single_quoted(text),
            (Style::DoubleQuoted, Value::String(text)) => emit::double_quoted(text),
            (Style::Foreign, _) if node.is_map() || node.is_list() => return None,
            (Style::Foreign, _) => foreign(value)?,
            _ if !node.span.is_empty() => emit::flow(value),
            _ if lines::slice(self.text, 0, node.span.start()).ends_with([':', '-']) => {
                format!(" {}", emit::flow(value))
            }
            _ => return None,
        };
        // A tag ahead of the node would still apply to the new value.
        (!is_tagged(self.text, node) && !has_trailing_mark(self.text, node)).then(|| TextEdit::new(node.span, text))
    }

    pub fn rename(self, entry: &Entry, key: &str) -> Option<TextEdit> {
        let text = match entry.key_span.of(self.text).chars().next()? {
            _ if entry.value.style == Style::Made => return None,
            '*' => return None,
            '"' => emit::double_quoted(key),
            '\'' => emit::single_quoted(key),
            _ => emit::string(key),
        };
        Some(TextEdit::new(entry.key_span, text))
    }

    /// Sets the value at `path` below the map `root`, making the maps on the way.
    pub fn set(self, root: &Node, path: &[&str], value: &Node) -> Option<TextEdit> {
        let (key, rest) = path.split_first()?;
        let nested = || rest.iter().rev().fold(value.clone(), |inner, key| Node::pair(key, inner));
        match root.entry(key) {
            _ if !matches!(root.style, Style::Block | Style::Flow) => None,
            None => self.insert(root, key, &nested()),
            Some(entry) if rest.is_empty() || entry.value.is_null() => self.set_value(root, entry, &nested()),
            Some(entry) => self.set(&entry.value, rest, value),
        }
    }

    /// Replaces the whole value of one of `map`'s entries, with any comments inside it.
    pub fn set_value(self, map: &Node, entry: &Entry, value: &Node) -> Option<TextEdit> {
        let old = Some(&entry.value).filter(|old| has_written_keys(map) && !has_trailing_mark(self.text, old))?;
        (!old.span.is_empty() || has_colon(self.text, entry)).then_some(())?;
        let keeps_brackets = old.style == Style::Flow && !emit::is_long_list(value);
        if old.style != Style::Block && (map.style != Style::Block || keeps_brackets || !emit::takes_lines(value)) {
            let edit = self.replace(old, value)?;
            let is_spread = map.style == Style::Flow && emit::is_long_list(value) && !old.span.is_empty();
            return Some(if is_spread { TextEdit::new(edit.span, self.in_brackets(map, value)) } else { edit });
        }
        if old.anchored || is_tagged(self.text, old) || matches!(old.style, Style::Alias | Style::Made) {
            return None;
        }
        let column = self.column(entry.key_span.start())?;
        let after_colon =
            self.text.len() - lines::after(self.text, entry.key_span.end()).trim_start().strip_prefix(':')?.len();
        // A comment on the key's line stays there.
        let end = if old.style == Style::Block { lines::line_end(self.text, old.span.end()) } else { old.span.end() };
        let (comment, end) = match old.style {
            Style::Block => (lines::slice(self.text, after_colon, lines::line_end(self.text, after_colon)), end),
            _ => (lines::slice(self.text, end, lines::line_end(self.text, end)), lines::line_end(self.text, end)),
        };
        // In rare layouts the rest of the line is part of the value.
        if comment.trim_start_matches([' ', '\t']).chars().next().is_some_and(|first| first != '#') {
            return None;
        }
        let written = self.block().after_colon(value, column);
        let text = if emit::takes_lines(value) { format!("{comment}{written}") } else { written + comment };
        Some(TextEdit::new(old.span.with(after_colon..end), text))
    }

    /// Adds an entry after a map's last.
    pub fn insert(self, map: &Node, key: &str, value: &Node) -> Option<TextEdit> {
        let inline = || format!("{} {}", emit::key(key, ""), self.in_brackets(map, value));
        match (map.style, map.as_map()?.entries().last()) {
            _ if !has_written_keys(map) => None,
            (Style::Flow, None) => self.fill_empty_brackets(map, &format!(" {} ", inline())),
            (Style::Flow, Some(last)) => self.append_in_brackets(map, entry_span(last), &inline()),
            (Style::Block, Some(_)) => {
                let column = self.column(map.span.start())?;
                self.append_line(map, column, &self.block().entry(key, value, column))
            }
            _ => None,
        }
    }

    /// Adds an item after a list's last.
    pub fn append(self, list: &Node, item: &Node) -> Option<TextEdit> {
        self.insert_item(list, list.items().len(), item)
    }

    /// Adds an item so that it has the position `at`.
    pub fn insert_item(self, list: &Node, at: usize, item: &Node) -> Option<TextEdit> {
        let (before, after) = list.as_list()?.split_at_checked(at)?;
        match (list.style, before.last(), after.first()) {
            (Style::Flow, None, None) => self.fill_empty_brackets(list, &emit::flow(item)),
            (Style::Flow, Some(previous), _) => self.append_in_brackets(list, previous.span, &emit::flow(item)),
            (Style::Flow, None, Some(first)) => {
                let ahead = lines::slice(self.text, 0, first.span.start()).trim_end_matches(' ');
                let gap = if ahead.ends_with('\n') {
                    self.block().break_to(first.span.start() - ahead.len())
                } else {
                    " ".into()
                };
                ahead
                    .ends_with(['\n', '['])
                    .then(|| insertion(first.span, first.span.start(), format!("{},{gap}", emit::flow(item))))
            }
            (Style::Block, previous, _) => {
                let column = self.column(list.span.start())?;
                let line = format!("- {}", self.block().value(item, column + 2));
                match previous {
                    Some(previous) => self.append_line(previous, column, &line),
                    None => Some(insertion(list.span, list.span.start(), line + &self.block().break_to(column))),
                }
            }
            _ => None,
        }
    }

    /// Removes an entry, with the comments on its own lines. A map that loses its only entry becomes `{}`.
    pub fn remove(self, map: &Node, key: &str) -> Option<TextEdit> {
        let (entries, at) = (map.entries(), map.as_map()?.position(key)?);
        has_written_keys(map).then_some(())?;
        let entry = entries
            .get(at)
            .filter(|entry| !holds_anchor(&entry.value) && !has_trailing_mark(self.text, &entry.value))?;
        // In a block, a key with no colon beside it has a `?` somewhere above, which would stay behind.
        (has_colon(self.text, entry) || map.style != Style::Block).then_some(())?;
        let previous = at.checked_sub(1).and_then(|at| entries.get(at));
        previous.is_none_or(|previous| !would_take_in(self.text, &previous.value, entry_span(entry))).then_some(())?;
        self.remove_child(map, entry_span(entry), previous.map(entry_span), entries.get(at + 1).map(entry_span))
    }

    /// Moves an item of a block list ahead of an earlier one. Each keeps the comments that stand above it and beside it.
    pub fn move_item_up(self, list: &Node, item: &Node, earlier: &Node) -> Option<[TextEdit; 2]> {
        let first_line = |node: &Node| {
            let mut start = lines::line_start(self.text, node.span.start());
            (lines::slice(self.text, start, node.span.start()).trim() == "-").then_some(())?;
            while let Some(above) = start.checked_sub(1).map(|end| lines::line_start(self.text, end))
                && lines::slice(self.text, above, start).trim_start().starts_with('#')
            {
                start = above;
            }
            Some(start)
        };
        (list.style == Style::Block && !holds_anchor(item) && !holds_anchor(earlier)).then_some(())?;
        let (to, start, end) = (first_line(earlier)?, first_line(item)?, lines::line_end(self.text, item.span.end()));
        let moved = [lines::slice(self.text, start, end), lines::newline(self.text)].concat();
        let gone = lines::slice(self.text, 0, start).trim_end().len();
        Some([TextEdit::new(list.span.with(to..to), moved), TextEdit::new(list.span.with(gone..end), "")])
    }

    /// Removes an item, with the comments on its own lines. A list that loses its only item becomes `[]`.
    pub fn remove_item(self, list: &Node, at: usize) -> Option<TextEdit> {
        let items = list.items();
        let with_dash = |item: &Node| {
            let before = lines::slice(self.text, 0, item.span.start()).trim_end_matches(' ');
            let start = if list.style == Style::Block { before.strip_suffix('-')?.len() } else { item.span.start() };
            Some(item.span.with(start..item.span.end()))
        };
        let item = with_dash(items.get(at).filter(|item| !holds_anchor(item) && !has_trailing_mark(self.text, item))?)?;
        let previous = at.checked_sub(1).and_then(|at| items.get(at));
        previous.is_none_or(|previous| !would_take_in(self.text, previous, item)).then_some(())?;
        let next = match items.get(at + 1) {
            Some(next) => Some(with_dash(next)?),
            None => None,
        };
        self.remove_child(list, item, previous.map(|item| item.span), next)
    }

    fn remove_child(self, parent: &Node, child: Span, previous: Option<Span>, next: Option<Span>) -> Option<TextEdit> {
        let delete = |start, end| Some(TextEdit::new(child.with(start..end), ""));
        let ahead = lines::slice(self.text, 0, child.start()).trim_end_matches(' ');
        let starts_line = ahead.ends_with('\n') || ahead.len() == lines::bom_length(self.text);
        // Taking the break before the lines, not after, suits a last line that has none.
        let delete_lines = || match ahead.strip_suffix("\r\n").or(ahead.strip_suffix('\n')) {
            Some(above) if previous.is_some() && !above.ends_with('\r') => {
                delete(above.len(), lines::line_end(self.text, child.end()))
            }
            _ => delete(ahead.len(), lines::next_line_start(self.text, child.end())),
        };
        let is_bare_gap =
            |start, end| lines::slice(self.text, start, end).trim_matches([' ', ',', '\r', '\n']).is_empty();
        match (parent.style, previous, next) {
            // At the start of the file, that part of a key would be a byte order mark.
            (_, None, Some(next)) if next.of(self.text).starts_with(crate::BOM) => None,
            (Style::Block, None, None) => self.empty_block(parent, child),
            (Style::Block, ..) if starts_line => delete_lines(),
            (Style::Block, None, Some(next)) if self.column(child.start()).is_some() => {
                let gap = lines::line_end(self.text, child.end());
                is_bare_gap(gap, next.start()).then(|| delete(child.start(), next.start()))?
            }
            (Style::Flow, ..) if !self.has_brackets(parent) || !(starts_line || ahead.ends_with([',', '[', '{'])) => {
                None
            }
            (Style::Flow, None, None)
                if is_bare_gap(parent.span.start() + 1, child.start())
                    && is_bare_gap(child.end(), parent.span.end() - 1) =>
            {
                delete(parent.span.start() + 1, parent.span.end() - 1)
            }
            (Style::Flow, ..) if starts_line && self.ends_line_in_brackets(child, next.is_some()) => delete_lines(),
            (Style::Flow, _, Some(next)) if is_bare_gap(child.end(), next.start()) => {
                delete(child.start(), next.start())
            }
            (Style::Flow, Some(previous), _) if is_bare_gap(previous.end(), child.start()) => {
                delete(previous.end(), child.end())
            }
            _ => None,
        }
    }

    /// A value for an entry of a map in braces. A long list has one item to a line.
    fn in_brackets(self, map: &Node, value: &Node) -> String {
        if !emit::is_long_list(value) {
            return emit::flow(value);
        }
        let line = lines::after(self.text, lines::line_start(self.text, map.span.start()));
        let margin = line.len() - line.trim_start_matches([' ', '-']).len();
        let (item_break, last_break) = (self.block().break_to(margin + 4), self.block().break_to(margin + 2));
        let items: String = value.items().iter().map(|item| format!("{item_break}{},", emit::flow(item))).collect();
        format!("[{items}{last_break}]")
    }

    /// Whether only the child's own comma, and a comment, follow it on its line.
    fn ends_line_in_brackets(self, child: Span, needs_comma: bool) -> bool {
        let rest = lines::after(self.text, child.end()).trim_start_matches(' ');
        let past_comma = rest.strip_prefix(',').or((!needs_comma).then_some(rest));
        past_comma.is_some_and(|rest| rest.trim_start_matches(' ').starts_with(['#', '\r', '\n']))
    }

    fn empty_block(self, parent: &Node, child: Span) -> Option<TextEdit> {
        let end = lines::line_end(self.text, child.end());
        let brackets = if parent.is_map() { "{}" } else { "[]" };
        if parent.is_map() && self.column(child.start())? == 0 {
            return Some(TextEdit::new(child.with(child.start()..end), ""));
        }
        let above = lines::slice(self.text, 0, child.start()).trim_end();
        let follows_key =
            above.ends_with(':') && !lines::after(above, lines::line_start(above, above.len())).contains('#');
        // A list may be level with its key, and brackets may not.
        let (start, lead) =
            if follows_key { (above.len(), " ") } else { (child.start(), if parent.is_map() { "" } else { "  " }) };
        Some(TextEdit::new(child.with(start..end), format!("{lead}{brackets}")))
    }

    fn has_brackets(self, collection: &Node) -> bool {
        let written = collection.span.of(self.text);
        if collection.is_map() { written.starts_with('{') && written.ends_with('}') } else { written.ends_with(']') }
    }

    fn fill_empty_brackets(self, collection: &Node, text: &str) -> Option<TextEdit> {
        let span = collection.span;
        let inside = span.with(span.start() + 1..span.end().checked_sub(1)?);
        let is_blank = inside.of(self.text).trim().is_empty();
        Some(if is_blank { TextEdit::new(inside, text) } else { insertion(span, inside.start(), format!("{text} ")) })
    }

    fn append_in_brackets(self, collection: &Node, last: Span, text: &str) -> Option<TextEdit> {
        if !self.has_brackets(collection) || last.of(self.text).ends_with(':') {
            return None;
        }
        let ahead = lines::slice(self.text, 0, last.start()).trim_end_matches(' ');
        if !ahead.ends_with('\n') || !self.ends_line_in_brackets(last, false) {
            return Some(insertion(last, last.end(), format!(", {text}")));
        }
        // One child to a line: the last keeps its comment, and the new one follows its way with commas.
        let rest = last.with(last.end()..lines::line_end(self.text, last.end()));
        let line = self.block().break_to(last.start() - ahead.len()) + text;
        Some(match rest.of(self.text) {
            written if written.trim_start().starts_with(',') => insertion(rest, rest.end(), line + ","),
            comment => TextEdit::new(rest, format!(",{comment}{line}")),
        })
    }

    fn append_line(self, above: &Node, column: usize, text: &str) -> Option<TextEdit> {
        let end = lines::line_end(self.text, above.span.end());
        // A stray CR is text, and would join the new line's break.
        let has_stray_return = lines::slice(self.text, 0, end).ends_with('\r');
        (!keeps_blank_lines(self.text, above) && !has_trailing_mark(self.text, above) && !has_stray_return)
            .then(|| insertion(above.span, end, self.block().break_to(column) + text))
    }

    /// The column of a block's child, if only indentation and dashes are ahead of it.
    fn column(self, offset: usize) -> Option<usize> {
        let ahead = lines::slice(self.text, lines::line_start(self.text, offset), offset);
        ahead.bytes().all(|byte| matches!(byte, b' ' | b'-')).then_some(ahead.len())
    }
}

/// A value as TOML and JSON both write it.
fn foreign(value: &Node) -> Option<String> {
    match &value.value {
        Value::String(text) => Some(emit::double_quoted(text)),
        Value::Bool(_) | Value::Number(_) => Some(emit::flow(value)),
        Value::List(items) => Some(format!("[{}]", items.iter().map(foreign).collect::<Option<Vec<_>>>()?.join(", "))),
        _ => None,
    }
}
