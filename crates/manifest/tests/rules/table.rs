//! Runs a table of cases. A row is
//!
//! ```text
//! formats | snippet ;; another snippet | expected diagnostics | safe (or review) the snippet after the fix
//! ```
//!
//! - **Formats** are any of `1`, `2`, `3` and `c`, the current one. Each snippet is tried in each, in a [`Frame`], and
//!   again with CRLF line ends.
//! - In a **snippet**, `↵` is a line feed, `␍` a carriage return, `␠` a space, `␉` a tab, `␂` a byte order mark and `∅`
//!   nothing. `⟨text×3⟩` repeats a text, and a `№` in that text counts.
//! - **Expected** is `ok`, or a list such as `E .steps (invalid-value) «0», W .tools`: the severity's initial, the issue
//!   path, and optionally the code and the underlined text. A path that starts with `.`, `[` or `#` continues the frame's,
//!   and `.` alone is the frame's. The list holds every error, warning and risk, and any hints. `no code` rules a code out.
//! - The **fix** is the first one of the first expected diagnostic. That column is optional.

use std::{collections::BTreeSet, rc::Rc};

use remit_manifest::{CheckOptions, Diagnostic, Documents, Report, Severity, testing};

/// A fixture with a hole, `§`. Its `<head>` stands for the version line, and `<agents>` for one plain agent, `main`.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    fixture: &'static str,
    path: &'static str,
    is_one_file: bool,
    is_strict: bool,
    newline: &'static str,
}

pub(crate) const ROOT: Frame = Frame::manifest("", "<head><agents>§\n");
/// The snippet is all that follows the version line.
pub(crate) const BARE: Frame = Frame::manifest("", "<head>§\n");
/// The snippet is all that follows the version line, and may go on to other files.
pub(crate) const PROJECT: Frame = Frame::project("", "<head>§\n");
/// The snippet is more keys of an agent that has `tools`.
pub(crate) const AGENT: Frame =
    Frame::manifest("agents.a", "<head>default_agent: main\nagents:\n  main: {tools: all}\n  a: {tools: all, §}\n");

impl Frame {
    /// A manifest that is checked alone.
    pub(crate) const fn manifest(path: &'static str, fixture: &'static str) -> Self {
        Self { fixture, path, is_one_file: true, is_strict: false, newline: "\n" }
    }

    pub(crate) const fn project(path: &'static str, fixture: &'static str) -> Self {
        Self { fixture, path, is_one_file: false, is_strict: false, newline: "\n" }
    }

    pub(crate) const fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// Fails with a list of every case that does not hold.
    #[track_caller]
    pub(crate) fn check(self, table: &str) {
        let mut failures = Vec::new();
        for row in table.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with('#')) {
            let (formats, snippets, expected, fixed) = match row.split(" | ").map(str::trim).collect::<Vec<_>>()[..] {
                [formats, snippets, expected] => (formats, snippets, expected, None),
                [formats, snippets, expected, fixed] => (formats, snippets, expected, Some(fixed)),
                _ => (row, "", "a row has three or four columns", None),
            };
            for (snippet, format) in snippets.split(" ;; ").flat_map(|one| formats.chars().map(move |f| (one, f))) {
                let run = |newline| Self { newline, ..self }.run(format, snippet, expected, fixed);
                if let Err(fault) = run("\n").and_then(|()| run("\r\n").map_err(|fault| format!("with CRLF, {fault}")))
                {
                    failures.push(format!("{format} | {snippet} | {expected}\n    {fault}"));
                }
            }
        }
        assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
    }

    /// Checks one row for each of these words, which takes the place of its `¤`.
    #[track_caller]
    pub(crate) fn check_each(self, words: &str, row: &str) {
        self.check(&words.split_whitespace().map(|word| row.replace('¤', word) + "\n").collect::<String>());
    }

    fn open(self, format: char, snippet: &str) -> Documents {
        let head = if format == 'c' { String::new() } else { format!("kortix_version: {format}\n") };
        let agents = if format == '1' { "" } else { "default_agent: main\nagents: {main: {tools: all}}\n" };
        let fixture = self.fixture.replace('§', &expand(snippet)).replace("<head>", &head).replace("<agents>", agents);
        let fixture = if fixture.contains('\r') { fixture } else { fixture.replace('\n', self.newline) };
        match &testing::files(&fixture)[..] {
            [(path, Some(text))] if self.is_one_file => {
                Documents::of_one_file(Rc::new(testing::NativePlatform), path, text.clone())
            }
            _ => testing::project(&fixture),
        }
    }

    fn run(self, format: char, snippet: &str, expected: &str, fixed: Option<&str>) -> Result<(), String> {
        let project = self.open(format, snippet);
        let options = CheckOptions { strict: self.is_strict, ..CheckOptions::default() };
        let Report { diagnostics, .. } = project.report(project.findings(&options));
        let described = || diagnostics.iter().map(|found| describe(&project, found)).collect::<Vec<_>>().join(", ");
        let (mut wanted, mut matches) = (BTreeSet::new(), Vec::new());
        for item in expected.split(", ").filter(|item| *item != "ok") {
            if let Some(code) = item.strip_prefix("no ") {
                if diagnostics.iter().any(|found| found.code == code) {
                    return Err(format!("got {}", described()));
                }
                continue;
            }
            let item = Expected::parse(item, self.path).ok_or("cannot read what is expected")?;
            let found = diagnostics.iter().find(|found| item.fits(&project, found));
            matches.push(found.ok_or_else(|| format!("got {}", described()))?);
            wanted.insert((item.severity, item.path));
        }
        let is_extra = |found: &Diagnostic| {
            found.severity != Severity::Hint && !wanted.contains(&(found.severity, found.path.clone()))
        };
        if diagnostics.iter().any(is_extra) {
            return Err(format!("got {}", described()));
        }
        fixed.map_or(Ok(()), |fixed| self.check_fix(format, project.clone(), matches.first().copied(), fixed))
    }

    fn check_fix(
        self,
        format: char,
        mut project: Documents,
        found: Option<&Diagnostic>,
        fixed: &str,
    ) -> Result<(), String> {
        let fix = found.and_then(|found| found.fixes.first()).ok_or("there is no fix")?;
        let mut edits = fix.edits.clone();
        edits.sort_by_key(|edit| edit.start);
        for edit in edits.iter().rev() {
            let mut units = units(&project, &edit.file);
            units.splice(edit.start..edit.end, edit.text.encode_utf16());
            project.set(&edit.file, Some(String::from_utf16_lossy(&units)));
        }
        let (trust, snippet) = fixed.split_once(' ').ok_or("a fix is `safe` or `review`, then a snippet")?;
        let (got, wanted) = (texts(&project), texts(&self.open(format, snippet)));
        let is_right = got == wanted && fix.safe == (trust == "safe");
        is_right.then_some(()).ok_or_else(|| format!("the fix (safe: {}) gives {got:?}", fix.safe))
    }
}

struct Expected<'a> {
    severity: Severity,
    path: String,
    code: Option<&'a str>,
    underlined: Option<String>,
}

impl<'a> Expected<'a> {
    fn parse(item: &'a str, base: &str) -> Option<Self> {
        let tail = |text: &'a str, open, close| match text.strip_suffix(close).and_then(|text| text.rsplit_once(open)) {
            Some((rest, inside)) => (rest, Some(inside)),
            None => (text, None),
        };
        let (item, underlined) = tail(item, " «", "»");
        let (item, code) = tail(item, " (", ")");
        let (initial, path) = item.split_once(' ')?;
        let severities = [Severity::Error, Severity::Warning, Severity::Risk, Severity::Hint];
        let severity = severities.into_iter().find(|severity| format!("{severity:?}").starts_with(initial))?;
        let path = match expand(path) {
            path if path == "." => base.into(),
            path if path.starts_with(['.', '[', '#']) => format!("{base}{path}"),
            path => path,
        };
        Some(Self { severity, path, code, underlined: underlined.map(expand) })
    }

    fn fits(&self, project: &Documents, found: &Diagnostic) -> bool {
        (found.severity, &found.path) == (self.severity, &self.path)
            && self.code.is_none_or(|code| code == found.code)
            && self.underlined.as_ref().is_none_or(|text| *text == underlined(project, found))
    }
}

fn expand(snippet: &str) -> String {
    if let Some((before, rest)) = snippet.split_once('⟨')
        && let Some((repeat, after)) = rest.split_once('⟩')
        && let Some((text, Ok(count))) = repeat.rsplit_once('×').map(|(text, count)| (text, count.parse::<usize>()))
    {
        let repeated: String = (0..count).map(|index| text.replace('№', &index.to_string())).collect();
        return expand(&format!("{before}{repeated}{after}"));
    }
    let marks = [("↵", "\n"), ("␍", "\r"), ("␠", " "), ("␉", "\t"), ("␂", "\u{feff}"), ("∅", "")];
    marks.into_iter().fold(snippet.into(), |text, (mark, meaning)| text.replace(mark, meaning))
}

fn units(project: &Documents, path: &str) -> Vec<u16> {
    project.files().get(path).and_then(|file| file.text()).unwrap_or_default().encode_utf16().collect()
}

fn texts(project: &Documents) -> Vec<(String, String)> {
    project.files().iter().map(|file| (file.path.to_string(), file.text().unwrap_or_default().into())).collect()
}

fn underlined(project: &Documents, found: &Diagnostic) -> String {
    let units = units(project, &found.file);
    String::from_utf16_lossy(units.get(found.range.start.offset..found.range.end.offset).unwrap_or_default())
}

fn describe(project: &Documents, found: &Diagnostic) -> String {
    format!("{:?} {} ({}) «{:.40}»", found.severity, found.path, found.code, underlined(project, found))
}
