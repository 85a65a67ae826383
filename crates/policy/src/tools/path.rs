//! Paths as the harnesses read them: as text, against `/workspace`, without following links.

use std::borrow::Cow;

use remit_model::ecma;

pub const WORKSPACE: &str = "/workspace";

pub enum Place<'a> {
    /// Relative to the workspace, whose root is empty.
    Inside(Cow<'a, str>),
    /// Absolute, without a slash at its end, so the root is empty.
    Outside(String),
}

fn is_plain(path: &str) -> bool {
    path.as_bytes().split(|byte| *byte == b'/').all(|segment| !matches!(segment, b"" | b"." | b".."))
}

/// An absolute path without a slash at its end.
pub fn resolve(base: &str, path: &str) -> String {
    let mut resolved = String::from(if path.starts_with('/') { "" } else { base });
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => resolved.truncate(parent(&resolved).len()),
            _ => resolved.extend(["/", segment]),
        }
    }
    resolved
}

pub fn parent(absolute: &str) -> &str {
    remit_model::parent_folder(absolute)
}

/// Whether only a folder's path can be written so.
pub fn shows_folder(path: &str) -> bool {
    matches!(path.rsplit('/').next(), Some("" | "." | ".."))
}

fn within_workspace(absolute: &str) -> Option<&str> {
    let rest = absolute.strip_prefix(WORKSPACE)?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
}

impl<'a> Place<'a> {
    pub fn of(path: &'a str) -> Self {
        let relative = within_workspace(path).unwrap_or(path);
        if is_plain(relative) { Self::Inside(relative.into()) } else { Self::absolute(resolve(WORKSPACE, path)) }
    }

    pub fn absolute(path: String) -> Self {
        match within_workspace(&path) {
            Some(relative) => Self::Inside(relative.to_owned().into()),
            None => Self::Outside(path),
        }
    }

    /// pi tidies a path first. Nothing for a malformed `file://` URL.
    pub fn on_pi(path: &'a str, home: &str) -> Option<Self> {
        if path.is_ascii() && !path.starts_with(|first: char| first <= ' ' || matches!(first, '@' | '~')) {
            let path = ecma::trim(path);
            if !path.starts_with("file://") {
                return Some(Self::of(path));
            }
        }
        let is_wide_space =
            |space| matches!(space, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}');
        let spaced: String =
            ecma::trim(path).chars().map(|next| if is_wide_space(next) { ' ' } else { next }).collect();
        let path = spaced.strip_prefix('@').unwrap_or(&spaced);
        let path = match path.strip_prefix("file://") {
            Some(rest) => url_path(rest)?,
            None => expand_tilde(path, home).into_owned(),
        };
        Some(Self::absolute(resolve(WORKSPACE, &path)))
    }

    /// The path from the workspace, which is `root` for the workspace itself.
    pub fn relative(&self, root: &'static str) -> Cow<'_, str> {
        match self {
            Self::Inside(path) if path.is_empty() => root.into(),
            Self::Inside(path) => Cow::Borrowed(path),
            Self::Outside(path) => ["..", path].concat().into(),
        }
    }
}

pub fn expand_tilde<'a>(path: &'a str, home: &str) -> Cow<'a, str> {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => [home, rest].concat().into(),
        _ => path.into(),
    }
}

/// The path of a URL, from what follows `file://`.
fn url_path(rest: &str) -> Option<String> {
    let rest = rest.trim_end_matches(|last| last <= ' ').bytes().take_while(|byte| !matches!(byte, b'?' | b'#'));
    let rest = rest.filter(|byte| !matches!(byte, b'\t' | b'\n' | b'\r'));
    let rest: Vec<u8> = rest.map(|byte| if byte == b'\\' { b'/' } else { byte }).collect();
    let (host, path) = rest.split_at_checked(rest.iter().position(|byte| *byte == b'/').unwrap_or(rest.len()))?;
    if !host.is_empty() && !host.eq_ignore_ascii_case(b"localhost") {
        return None;
    }
    let (mut decoded, mut bytes) = (vec![b'/'], path.iter());
    while let Some(&byte) = bytes.next() {
        let mut digit = || char::from(*bytes.next()?).to_digit(16);
        decoded.push(match byte {
            b'%' => u8::try_from(digit()? * 16 + digit()?).ok().filter(|byte| *byte != b'/')?,
            _ => byte,
        });
    }
    String::from_utf8(decoded).ok()
}
