//! Finding lines by byte offset. A line ends at LF, and its content stops before a CR that precedes that.

/// A part of `text`, or nothing if the offsets do not fit it.
pub(crate) fn slice(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end).unwrap_or_default()
}

pub(crate) fn after(text: &str, start: usize) -> &str {
    slice(text, start, text.len())
}

/// Where the line that holds `offset` starts. A leading BOM is not part of the first line.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    slice(text, 0, offset).rfind('\n').map_or_else(|| bom_length(text).min(offset), |at| at + 1)
}

/// Where the content of the line that holds `offset` ends.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    let rest = after(text, offset);
    offset + rest.split_once('\n').map_or(rest, |(line, _)| line.strip_suffix('\r').unwrap_or(line)).len()
}

pub(crate) fn next_line_start(text: &str, offset: usize) -> usize {
    after(text, offset).find('\n').map_or(text.len(), |at| offset + at + 1)
}

pub(crate) fn bom_length(text: &str) -> usize {
    if text.starts_with(crate::BOM) { crate::BOM.len_utf8() } else { 0 }
}

/// Each line from `start` on, with its offset and without its ending.
pub(crate) fn lines_from(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    after(text, start).split_inclusive('\n').scan(start, |next, line| {
        let offset = std::mem::replace(next, *next + line.len());
        Some((offset, line.trim_end_matches(['\r', '\n'])))
    })
}

/// The number of spaces that a line starts with.
pub(crate) fn indentation(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// The line ending that the file uses, judged by its first line.
pub(crate) fn newline(text: &str) -> &'static str {
    if after(text, line_end(text, 0)).starts_with('\r') { "\r\n" } else { "\n" }
}

/// What follows any white space and `#` comments at the start of a text.
pub(crate) fn past_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = after(rest, next_line_start(rest, 0)).trim_start();
    }
    rest
}
