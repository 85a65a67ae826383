//! The comments and blank lines of YAML or TOML, each of which can be taken once.

use std::collections::BTreeSet;

use remit_manifest::File;
use remit_syntax::{Node, Span, Style};

pub(super) struct Comment<'a> {
    /// Where its line starts.
    pub line: usize,
    pub start: usize,
    /// Empty for a blank line.
    pub text: &'a str,
    /// The white space ahead of it.
    pub gap: &'a str,
}

impl Comment<'_> {
    pub(super) fn is_alone(&self) -> bool {
        self.line + self.gap.len() == self.start
    }
}

pub(super) struct Comments<'a> {
    /// In written order, each with where it starts.
    all: Vec<(usize, Option<Comment<'a>>)>,
}

fn add_scalars(node: &Node, spans: &mut BTreeSet<Span>) {
    if node.style == Style::Alias || !(node.is_map() || node.is_list()) {
        spans.insert(node.span);
        return;
    }
    spans.extend(node.entries().iter().map(|entry| entry.key_span));
    node.children().for_each(|inner| add_scalars(inner, spans));
}

impl<'a> Comments<'a> {
    /// Of a Markdown file, those of its frontmatter.
    pub(super) fn of(file: &'a File) -> Self {
        let (text, mut scalars, mut all) = (file.text().unwrap_or_default(), BTreeSet::new(), Vec::new());
        let whole = Span::whole(file.id, text);
        let part = if file.is_markdown() { file.markdown().and_then(|markdown| markdown.block) } else { Some(whole) };
        file.tree().into_iter().for_each(|parsed| add_scalars(&parsed.root, &mut scalars));
        let is_in_scalar =
            |at| scalars.range(..=whole.with(at..usize::MAX)).next_back().is_some_and(|scalar| scalar.end() > at);
        let mut line = part.map_or(0, Span::start);
        for written in part.map_or("", |part| part.of(text)).split_inclusive('\n') {
            let is_kept_whole = written.trim().is_empty() || written.trim_end() == "---";
            let marks = written.match_indices('#').map(|(at, _)| at);
            let start = is_kept_whole.then_some(0).into_iter().chain(marks).find(|at| !is_in_scalar(line + at));
            if let Some((ahead, rest)) = start.and_then(|at| written.split_at_checked(at)) {
                let (start, gap) = (line + ahead.len(), ahead.get(ahead.trim_end().len()..).unwrap_or_default());
                all.push((start, Some(Comment { line, start, text: rest.trim_end(), gap })));
            }
            line += written.len();
        }
        Self { all }
    }

    fn from(&mut self, offset: usize) -> impl Iterator<Item = &mut (usize, Option<Comment<'a>>)> {
        let first = self.all.partition_point(|(start, _)| *start < offset);
        self.all.iter_mut().skip(first)
    }

    /// The one that follows `offset` on its line.
    pub(super) fn take_after(&mut self, offset: usize) -> Option<Comment<'a>> {
        self.from(offset).next()?.1.take_if(|comment| comment.line < offset && !comment.is_alone())
    }

    pub(super) fn take_between(&mut self, start: usize, end: usize) -> Vec<Comment<'a>> {
        self.from(start).take_while(|(at, _)| *at < end).filter_map(|(_, comment)| comment.take()).collect()
    }
}
