//! From a subject back to the calls that may yield it.

use remit_policy::tools::{
    Call,
    compile::Rules,
    path,
    profile::{Input, Profile},
};

use crate::subjects::Kind;

/// A call's input and its directory.
#[derive(Clone)]
pub struct Attempt {
    pub input: String,
    pub directory: Option<String>,
}

impl Attempt {
    pub fn new(input: &str) -> Self {
        Self { input: input.into(), directory: None }
    }

    pub fn call<'a>(&'a self, tool: &'a str) -> Call<'a> {
        Call { directory: self.directory.as_deref(), ..Call::new(tool, &self.input) }
    }
}

/// What a tool's own patterns are matched against, if that depends on the call.
pub fn subject_kind(rules: &Rules, profile: Profile) -> Option<Kind> {
    Some(match (profile.input, rules.is_pi()) {
        (Input::Shell, true) => Kind::PiCommand,
        (Input::Shell, false) => Kind::OpenCodeCommand,
        (Input::File | Input::Folder | Input::Path, true) => Kind::PiPath,
        (Input::File | Input::Folder | Input::Path, false) => Kind::OpenCodePath,
        (Input::Text, _) if profile.tool == "webfetch" => Kind::Url,
        (Input::Search | Input::Text | Input::Skill | Input::Delegate, _) => Kind::Name,
        (Input::Resource | Input::UnseenFile | Input::Ignored | Input::Unchecked, _) => return None,
    })
}

/// Whether a tool's calls can also be looked up as `external_directory`.
pub fn checks_outside(rules: &Rules, profile: Profile) -> bool {
    matches!(profile.input, Input::File | Input::Folder | Input::Search | Input::UnseenFile)
        || (profile.input == Input::Shell && !rules.is_pi())
}

/// An input for each way in which a call can meet the rules without a subject of its own.
pub fn subjectless_input(rules: &Rules, profile: Profile) -> Option<&'static str> {
    match (profile.input, rules.is_pi()) {
        (Input::Shell, true) => Some("echo it's"),
        (Input::Shell, false) => Some("cd src"),
        (Input::File, true) => Some("file://server/notes.txt"),
        (Input::File | Input::Search | Input::Text | Input::Skill, _) => None,
        _ => Some(""),
    }
}

/// Calls whose subject, of this kind, should be `subject`. The plainest is first.
pub fn attempts(profile: Profile, kind: Kind, subject: &str, file: &str) -> Vec<Attempt> {
    // Patterns read a backslash as a slash, and paths do not.
    let escaped = subject.replace('/', "\\");
    let is_resolved = |path: &str| path::resolve("", path) == path;
    match kind {
        Kind::PiPath | Kind::OpenCodePath => {
            let outside = subject.strip_prefix("..").filter(|path| path.starts_with('/') && is_resolved(path));
            let wrapped = |path: &str| Attempt::new(&["./", path, "/"].concat());
            vec![Attempt::new(outside.unwrap_or(subject)), wrapped(subject), Attempt::new(&escaped), wrapped(&escaped)]
        }
        Kind::Folder => {
            let folder = subject.strip_suffix("/*").unwrap_or(subject);
            let escaped = folder.replace('/', "\\").replacen('\\', "/", 1);
            let mut attempts = Vec::new();
            for folder in [folder, &escaped] {
                let (path, directory) = ([folder, "/", file].concat(), if folder.is_empty() { "/" } else { folder });
                let within = |input: &str| Attempt { input: input.into(), directory: Some(directory.into()) };
                match profile.input {
                    Input::Shell => {
                        attempts.extend([["cat ", &path], ["cd ", directory]].map(|line| Attempt::new(&line.concat())));
                        attempts.push(within("cd ."));
                    }
                    Input::Search => attempts.push(within(file)),
                    Input::Folder => attempts.push(Attempt::new(directory)),
                    _ => attempts.push(Attempt::new(&path)),
                }
            }
            attempts
        }
        _ => vec![Attempt::new(subject)],
    }
}
