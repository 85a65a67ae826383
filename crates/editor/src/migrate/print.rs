//! Writes a changed tree as YAML. What is unchanged keeps its text, and each comment stays with the key that it was
//! written above or beside, even if that key has moved to another file.

use std::collections::{BTreeMap, BTreeSet};

use remit_manifest::{File, Files};
use remit_syntax::{BOM, Entry, FileId, Node, Span, Style, edit::Editor, emit, yaml};

use super::comments::Comments;

const WIDTH: usize = 100;
const STEP: usize = 2;

/// How much of the written text is copied. A moved anchor or a rare layout can make a copy mean something else.
#[derive(Clone, Copy, PartialEq)]
enum Copying {
    Everything,
    NoAnchors,
    Nothing,
}

struct Line {
    /// Where its key, or its dash, stands.
    column: usize,
    text: String,
    /// The text that it takes the place of.
    origin: Option<Span>,
}

struct Printer<'a> {
    files: &'a Files,
    copying: Copying,
    absorbed: &'a dyn Fn(&Entry) -> Option<FileId>,
    comments: BTreeMap<Option<FileId>, Comments<'a>>,
    /// The columns of the dashes that the next line starts with.
    dashes: Vec<usize>,
    lines: Vec<Line>,
}

/// `root` as the new text of `file`. `absorbed` gives the file whose frontmatter an entry has taken in.
pub(super) fn print(
    files: &Files,
    file: &File,
    root: &Node,
    absorbed: &dyn Fn(&Entry) -> Option<FileId>,
) -> Option<String> {
    let old = file.text()?;
    if root.style != Style::Made && file.is_yaml() {
        return Some(old.into());
    }
    let is_airy = old.lines().any(str::is_empty);
    [Copying::Everything, Copying::NoAnchors, Copying::Nothing].into_iter().find_map(|copying| {
        let mut printer =
            Printer { files, copying, absorbed, comments: BTreeMap::new(), dashes: Vec::new(), lines: Vec::new() };
        for entry in root.entries() {
            printer.set_apart(entry, is_airy);
            printer.entry(entry, 0);
        }
        printer.end_of(file.id, 0);
        let mut text = printer.finish().replace('\n', Editor::new(old).block().newline);
        if old.starts_with(BOM) {
            text.insert(0, BOM);
        }
        let read = yaml::parse(file.id, &text);
        let is_same = read.root.same_value(root) || (read.root.is_null() && root.entries().is_empty());
        (read.error.is_none() && is_same).then_some(text)
    })
}

fn spaces(count: usize) -> String {
    " ".repeat(count)
}

fn holds_anchor(node: &Node) -> bool {
    node.anchored || node.style == Style::Alias || node.children().any(holds_anchor)
}

/// Text of several lines, under `|`, if that can hold it.
fn literal(text: &str, column: usize) -> Option<String> {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let is_plain = |next: char| next == '\n' || (!next.is_control() && !matches!(next, '\u{2028}' | '\u{2029}' | BOM));
    (body.contains('\n') && body.trim() == body && body.chars().all(is_plain)).then(|| {
        let lines = body
            .split('\n')
            .map(|line| if line.is_empty() { "\n".into() } else { format!("\n{}{line}", spaces(column)) });
        format!("|{}{}", if body.len() == text.len() { "-" } else { "" }, lines.collect::<String>())
    })
}

/// A list in brackets, over as many lines as it needs.
fn wrapped(items: &[Node], column: usize) -> String {
    let (mut text, mut width) = (String::from("["), WIDTH);
    for item in items.iter().map(emit::flow) {
        if width + item.len() + 2 > WIDTH {
            (text, width) = (text + "\n" + &spaces(column + STEP - 1), column + STEP - 1);
        }
        (text, width) = (text + " " + &item + ",", width + item.len() + 2);
    }
    text + "\n" + &spaces(column) + "]"
}

impl<'a> Printer<'a> {
    fn text(&self, span: Span) -> &'a str {
        self.files.by_id(span.file).and_then(File::text).unwrap_or_default()
    }

    fn comments(&mut self, file: FileId) -> Option<&mut Comments<'a>> {
        let source = self.files.by_id(file)?;
        Some(self.comments.entry(Some(file)).or_insert_with(|| Comments::of(source)))
    }

    /// The indentation and dashes ahead of a place in YAML, if there is nothing else.
    fn margin(&self, span: Span) -> Option<&'a str> {
        let ahead = self.text(span).get(..span.start()).filter(|_| !span.is_empty())?;
        let before = ahead.trim_end_matches([' ', '-']);
        let is_yaml = self.files.by_id(span.file).is_some_and(|file| file.is_yaml() || file.is_markdown());
        (is_yaml && (before.ends_with(['\n', BOM]) || before.is_empty())).then(|| ahead.get(before.len()..))?
    }

    /// The text at `span`, which ends with `value`, for a start at `column`.
    fn copy(&self, span: Span, value: &Node, column: usize) -> Option<String> {
        let is_copied = match self.copying {
            _ if matches!(value.style, Style::Made | Style::Foreign) || span.file != value.span.file => false,
            Copying::Everything => true,
            Copying::NoAnchors => !holds_anchor(value),
            Copying::Nothing => false,
        };
        let mut lines = is_copied.then(|| span.of(self.text(span)).lines())?;
        let (mut text, was) = (String::from(lines.next()?), self.margin(span).map(str::len));
        for line in lines {
            let indent = (line.len() - line.trim_start_matches(' ').len() + column).saturating_sub(was?);
            text = text + "\n" + &spaces(if line.is_empty() { 0 } else { indent }) + line.trim_start_matches(' ');
        }
        Some(text)
    }

    fn push(&mut self, column: usize, mut text: String, origin: Option<Span>, is_copy: bool) {
        if let Some(comment) = origin.and_then(|origin| self.comments(origin.file)?.take_after(origin.end())) {
            let at = text.find('\n').filter(|_| !is_copy).unwrap_or(text.len());
            text.insert_str(at, &[if comment.gap.is_empty() { " " } else { comment.gap }, comment.text].concat());
        }
        let dashes = std::mem::take(&mut self.dashes);
        let lead: String = (0..column).map(|at| if dashes.contains(&at) { '-' } else { ' ' }).collect();
        self.lines.push(Line { column: dashes.first().copied().unwrap_or(column), text: lead + &text, origin });
    }

    /// In a file that has blank lines, a new section gets one above it.
    fn set_apart(&mut self, section: &Entry, is_airy: bool) {
        if is_airy && section.key_span.is_empty() && !self.lines.is_empty() {
            self.lines.push(Line { column: 0, text: String::new(), origin: None });
        }
    }

    /// Makes a place for the comments that follow the last key of a file.
    fn end_of(&mut self, file: FileId, column: usize) {
        self.lines.push(Line { column, text: String::new(), origin: Some(Span::new(file, usize::MAX..usize::MAX)) });
    }

    fn entry(&mut self, entry: &Entry, column: usize) {
        let Entry { key, key_span, value } = entry;
        let written = key_span.of(self.text(*key_span));
        let name = match self.margin(*key_span) {
            Some(_) if self.copying != Copying::Nothing && written.trim_matches(['"', '\'']) == &**key => {
                written.into()
            }
            _ => emit::string(key),
        };
        let whole = key_span.with(key_span.start()..value.span.end());
        let copy = (!key_span.is_empty()).then(|| self.copy(whole, value, column)).flatten();
        let is_after_colon = |rest: &&str| *rest == ":" || rest.starts_with(": ") || rest.starts_with(":\n");
        if let Some(rest) = copy.as_ref().and_then(|copy| copy.strip_prefix(written)).filter(is_after_colon) {
            return self.push(column, name + rest, Some(whole), true);
        }
        let origin = Some(*key_span).filter(|span| !span.is_empty());
        if !self.takes_lines(value) {
            let text = format!("{name}: {}", Self::inline(value, column, name.len()));
            return self.push(column, text, origin, false);
        }
        self.push(column, name + ":", origin, false);
        let inner = column + self.step(entry);
        self.block(value, inner);
        if let Some(file) = (self.absorbed)(entry) {
            self.end_of(file, inner);
        }
    }

    /// How much deeper than its key an entry's value is written.
    fn step(&self, entry: &Entry) -> usize {
        let places = entry
            .value
            .entries()
            .iter()
            .map(|inner| inner.key_span)
            .chain(entry.value.items().iter().map(|item| item.span));
        let inner = places.filter(|span| span.file == entry.key_span.file).find_map(|span| self.margin(span));
        let step = inner.zip(self.margin(entry.key_span)).and_then(|(inner, outer)| match inner.find('-') {
            Some(dash) => dash.checked_sub(outer.len()).filter(|_| entry.value.is_list()),
            None => inner.len().checked_sub(outer.len()).filter(|step| *step > 0),
        });
        step.unwrap_or(STEP)
    }

    fn takes_lines(&self, value: &Node) -> bool {
        let has_dash = |item: &Node| self.margin(item.span).is_some_and(|margin| margin.contains('-'));
        !value.entries().is_empty() || value.items().iter().any(|item| item.is_map() || has_dash(item))
    }

    fn inline(value: &Node, column: usize, taken: usize) -> String {
        let flow = emit::flow(value);
        match value.as_list() {
            Some(items) if column + taken + flow.len() > WIDTH => wrapped(items, column),
            _ => value.as_str().and_then(|text| literal(text, column + STEP)).unwrap_or(flow),
        }
    }

    fn block(&mut self, value: &Node, column: usize) {
        value.entries().iter().for_each(|entry| self.entry(entry, column));
        for item in value.items() {
            self.dashes.push(column);
            let (inner, origin) = (column + STEP, Some(item.span).filter(|span| !span.is_empty()));
            match self.copy(item.span, item, inner).filter(|_| !item.anchored) {
                Some(copy) => self.push(inner, copy, origin, true),
                None if self.takes_lines(item) => self.block(item, inner),
                None => self.push(inner, emit::flow(item), origin, false),
            }
        }
    }

    /// Puts each comment that is left above the first line that followed it.
    fn finish(mut self) -> String {
        let lines = std::mem::take(&mut self.lines);
        let (origins, mut text): (BTreeSet<Span>, _) =
            (lines.iter().filter_map(|line| line.origin).collect(), String::new());
        for Line { column, text: line, origin } in lines {
            if let Some(origin) = origin {
                let previous = origins.range(..origin).next_back().filter(|other| other.file == origin.file);
                let was = self.margin(origin).map(|margin| margin.find('-').unwrap_or(margin.len()));
                let was = was.or(origin.is_empty().then_some(0));
                let start = previous.map_or(0, |other| other.end());
                let above = self.comments(origin.file).map(|all| all.take_between(start, origin.start()));
                for comment in above.unwrap_or_default() {
                    let indent = match was.filter(|_| comment.is_alone()) {
                        _ if !comment.text.starts_with('#') => 0,
                        Some(was) => (comment.gap.len() + column).saturating_sub(was),
                        None => column,
                    };
                    if !comment.text.is_empty() || !(text.is_empty() || text.ends_with("\n\n")) {
                        text = text + &spaces(indent) + comment.text + "\n";
                    }
                }
            }
            if !line.is_empty() || origin.is_none() {
                text = text + &line + "\n";
            }
        }
        text
    }
}
