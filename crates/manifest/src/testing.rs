//! Fixtures, and a stand-in for JavaScript, for native tests.

use std::rc::Rc;

use crate::{Documents, Platform};

pub struct NativePlatform;

fn compile(body: &str, flags: &str) -> Option<regress::Regex> {
    let is_flag = |flag: char| "dgimsuvy".contains(flag) && flags.matches(flag).count() == 1;
    let is_valid = flags.chars().all(is_flag) && !(flags.contains('u') && flags.contains('v'));
    is_valid.then(|| regress::Regex::with_flags(body, flags).ok())?
}

impl Platform for NativePlatform {
    fn regex_compiles(&self, body: &str, flags: &str) -> bool {
        compile(body, flags).is_some()
    }

    fn regex_finds(&self, body: &str, flags: &str, text: &str) -> Option<bool> {
        Some(compile(body, flags)?.find(text).is_some_and(|found| found.start() == 0 || !flags.contains('y')))
    }

    /// Knows only a few zones.
    fn is_time_zone(&self, name: &str) -> bool {
        let zones = ["UTC", "CET", "Europe/Berlin", "Europe/London", "America/New_York", "US/Pacific", "Etc/GMT+2"];
        zones.iter().any(|zone| zone.eq_ignore_ascii_case(name))
    }
}

/// The files of a fixture. Each starts with a line `=== path`; a line `=== path (not loaded)` stands for a file whose
/// text is not given. Text ahead of the first such line is `kortix.yaml`.
pub fn files(fixture: &str) -> Vec<(&str, Option<String>)> {
    let mut files: Vec<(&str, Option<String>)> = Vec::new();
    for line in fixture.strip_prefix('\n').unwrap_or(fixture).split_inclusive('\n') {
        match (line.strip_prefix("=== ").map(str::trim_end), files.last_mut()) {
            (Some(header), _) => files.push(match header.strip_suffix(" (not loaded)") {
                Some(path) => (path, None),
                None => (header, Some(String::new())),
            }),
            (None, Some((_, text))) => text.get_or_insert_default().push_str(line),
            (None, None) => files.push(("kortix.yaml", Some(line.into()))),
        }
    }
    files
}

/// The project of a fixture, as [`files`] reads it.
pub fn project(fixture: &str) -> Documents {
    let mut project = Documents::new(Rc::new(NativePlatform));
    for (path, text) in files(fixture) {
        project.set(path, text);
    }
    project
}
