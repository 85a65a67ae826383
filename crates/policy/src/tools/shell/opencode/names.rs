//! The commands that OpenCode treats specially, by name.

/// OpenCode checks where these lead, and not the command.
pub(super) const DIRECTORY_COMMANDS: [&str; 6] = ["cd", "chdir", "pushd", "popd", "push-location", "set-location"];
/// The grammar does not count these as commands.
pub(super) const DECLARATIONS: [&str; 7] = ["export", "declare", "typeset", "local", "readonly", "unset", "unsetenv"];

/// OpenCode checks where the arguments of these lead, as well as the command.
const FILE_COMMANDS: [&str; 16] = [
    "rm",
    "cp",
    "mv",
    "mkdir",
    "touch",
    "chmod",
    "chown",
    "cat",
    "get-content",
    "set-content",
    "add-content",
    "copy-item",
    "move-item",
    "remove-item",
    "new-item",
    "rename-item",
];

/// The commands whose arguments OpenCode checks for a way out of the workspace.
pub fn commands_with_paths() -> impl Iterator<Item = &'static str> {
    FILE_COMMANDS.into_iter().chain(DIRECTORY_COMMANDS)
}

pub(super) fn takes_paths(command: &str) -> bool {
    FILE_COMMANDS.contains(&command) || DIRECTORY_COMMANDS.contains(&command)
}

/// A path in a command's argument, which OpenCode checks if it leads outside the workspace.
pub(in crate::tools) struct PathArgument<'a> {
    /// Up to its first wildcard.
    pub text: &'a str,
    /// It starts with `~`, standing for the home directory.
    pub is_from_home: bool,
    /// The command takes only folders, or this is the home directory.
    pub is_folder: bool,
}

pub(in crate::tools) fn path_argument<'a>(command: &str, word: &'a str) -> Option<PathArgument<'a>> {
    let is_option = word.starts_with('-') || (command == "chmod" && word.starts_with('+'));
    if !takes_paths(command) || is_option || word.starts_with(['<', '>']) {
        return None;
    }
    let is_folder = DIRECTORY_COMMANDS.contains(&command);
    let unquoted = ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote));
    let whole = unquoted.unwrap_or(word);
    let text = whole.split(['*', '?', '[']).next()?;
    let is_dynamic = text.contains(['$', '`']) || text.starts_with('(') || text.starts_with("@(");
    let is_from_home = whole == "~" || whole.starts_with("~/");
    (!text.is_empty() && !is_dynamic).then_some(PathArgument {
        text,
        is_from_home,
        is_folder: is_folder || whole == "~",
    })
}
