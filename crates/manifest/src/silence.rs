//! `# remit-ignore: code`, which silences one risk or hint: on its own line, or on the next that is not a comment.

use remit_syntax::{FileId, Node, Span, sorted_by};

use crate::{File, Files, Finding, codes::DROPPED_FRONTMATTER};

const MARKER: &str = "remit-ignore:";

/// A line, counted from 1, and the codes that are silenced on it.
type Silence<'a> = (usize, &'a str);

pub(crate) fn drop_silenced(files: &Files, findings: &mut Vec<Finding>) {
    let mut searched: Vec<(FileId, Vec<Silence>)> = Vec::new();
    findings.retain(|finding| {
        let can_be_silenced = finding.severity.is_advice() && finding.code != DROPPED_FRONTMATTER;
        let Some(file) = files.by_id(finding.span.file).filter(|_| can_be_silenced) else { return true };
        let at = searched.binary_search_by_key(&file.id, |(id, _)| *id).unwrap_or_else(|at| {
            searched.insert(at, (file.id, silences(file)));
            at
        });
        let Some((_, silences)) = searched.get(at).filter(|(_, silences)| !silences.is_empty()) else { return true };
        let line = file.lines().position(finding.span.start()).line;
        let on_line = silences
            .iter()
            .skip(silences.partition_point(|(other, _)| *other < line))
            .take_while(|(other, _)| *other == line);
        !on_line.flat_map(|(_, codes)| codes.split([',', ' '])).any(|code| code == finding.code.0)
    });
}

fn silences(file: &File) -> Vec<Silence<'_>> {
    let Some(text) = file.text().filter(|text| text.contains(MARKER)) else { return Vec::new() };
    let (mut found, mut waiting) = (Vec::new(), Vec::new());
    let (mut strings, mut start) = (Vec::new(), 0);
    file.tree().into_iter().for_each(|parsed| find_marked_strings(&parsed.root, &mut strings));
    let strings = sorted_by(strings, Span::cmp);
    let is_in_string = |at: usize| {
        strings.get(strings.partition_point(|span| span.end() <= at)).is_some_and(|span| span.start() <= at)
    };
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let comment = line
            .rsplit_once(MARKER)
            .filter(|(ahead, _)| ahead.trim_end().ends_with(['#', '/']) && !is_in_string(start + ahead.len()));
        waiting.extend(comment.map(|(_, codes)| codes.trim_end()));
        start += line.len();
        let content = remit_syntax::ecma::trim(line);
        if !content.is_empty() && !content.starts_with('#') && !content.starts_with("//") {
            found.extend(waiting.drain(..).map(|codes| (number, codes)));
        }
    }
    found
}

/// A prompt may hold text that looks like a comment, and is none.
fn find_marked_strings(node: &Node, spans: &mut Vec<Span>) {
    if node.as_str().is_some_and(|text| text.contains(MARKER)) {
        spans.push(node.span);
    }
    for child in node.children() {
        find_marked_strings(child, spans);
    }
}
