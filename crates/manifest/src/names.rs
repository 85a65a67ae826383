//! The patterns that Kortix asks of names and paths.

use remit_syntax::ecma;

pub(crate) fn is_lower_or_digit(character: char) -> bool {
    character.is_ascii_lowercase() || character.is_ascii_digit()
}

/// Lower-case letters, digits and `extra`, up to `longest` of them, the first passing `first`.
pub(crate) fn is_lower_name(text: &str, first: fn(char) -> bool, extra: &str, longest: usize) -> bool {
    text.len() <= longest
        && text.starts_with(first)
        && text.chars().all(|next| is_lower_or_digit(next) || extra.contains(next))
}

/// The name of an agent, connector, trigger, App or sandbox template.
pub fn is_slug(text: &str) -> bool {
    is_lower_name(text, is_lower_or_digit, "_-", 128)
}

pub fn is_space_slug(text: &str) -> bool {
    is_slug(text) && text.len() <= 63
}

/// How one App is named from elsewhere, which is stricter than its own key.
pub fn is_app_slug(text: &str) -> bool {
    is_lower_name(text, is_lower_or_digit, "-", 63) && !text.ends_with('-')
}

/// The name of a skill, command or extension.
pub fn is_registry_name(text: &str) -> bool {
    is_lower_name(text, is_lower_or_digit, "-", 64) && !text.ends_with('-') && !text.contains("--")
}

pub fn is_tool_name(text: &str) -> bool {
    is_lower_name(text, |first| first.is_ascii_lowercase(), "_", 64)
}

pub fn is_env_name(text: &str) -> bool {
    is_identifier(text) && !text.contains(|next: char| next.is_ascii_lowercase())
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_word_character)
}

/// What `\w` matches.
pub(crate) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// ASCII letters of either case, digits, `_` and `-`.
pub(crate) fn is_file_stem(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|next| is_word_character(next) || next == '-')
}

/// Whether a path ends in `extension`, in any case.
pub fn has_extension(path: &str, extension: &str) -> bool {
    let ending = path.len().checked_sub(extension.len()).and_then(|start| path.get(start..));
    ending.is_some_and(|ending| ending.eq_ignore_ascii_case(extension))
}

pub fn is_yaml_path(path: &str) -> bool {
    has_extension(path, ".yaml") || has_extension(path, ".yml")
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, last)| last)
}

pub fn parent_folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// A relative path with `.`, `..` and empty segments resolved. Nothing if it is absolute or leaves the project.
pub fn normalize_path(path: &str) -> Option<String> {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = kept.pop()?,
            _ => kept.push(segment),
        }
    }
    (!path.starts_with('/')).then(|| kept.join("/"))
}

/// Any relative path that does not climb.
pub fn is_loose_path(text: &str) -> bool {
    let path = ecma::trim(text);
    !path.is_empty() && !path.starts_with('/') && path.split('/').all(|segment| segment != "..")
}

/// A path trimmed, and without slashes at its end.
pub fn clean_path(text: &str) -> &str {
    ecma::trim(text).trim_end_matches('/')
}

/// The cleaned path, if it is made of plain segments alone.
pub fn safe_path(text: &str) -> Option<&str> {
    let is_plain = |segment: &str| {
        !matches!(segment, "" | "." | "..")
            && segment.chars().all(|next| is_word_character(next) || " .-".contains(next))
    };
    Some(clean_path(text)).filter(|path| !path.starts_with('-') && path.split('/').all(is_plain))
}

fn is_safe_file(text: &str, extensions: &[&str]) -> bool {
    let split = safe_path(text).and_then(|path| last_segment(path).rsplit_once('.'));
    split.is_some_and(|(stem, extension)| !stem.is_empty() && extensions.contains(&extension))
}

pub fn is_markdown_path(text: &str) -> bool {
    is_safe_file(text, &["md"])
}

pub(crate) const MODULE_EXTENSIONS: &[&str] = &["ts", "js", "mts", "mjs", "cts", "cjs"];

pub fn is_module_path(text: &str) -> bool {
    is_safe_file(text, MODULE_EXTENSIONS)
}

pub fn is_import_path(text: &str) -> bool {
    let path = text.strip_suffix('/').unwrap_or(text);
    ecma::trim(path) == path
        && !path.contains(['\\', '*', '?', '[', ']', '{', '}'])
        && path.split('/').all(|segment| !matches!(segment, "" | "." | ".."))
}
