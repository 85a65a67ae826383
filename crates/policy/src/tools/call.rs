//! What a verdict is asked about.

/// One tool call.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The tool's name. Also `skill`, for whether a skill may be loaded; `memory:view`, for that command of `memory`;
    /// and on OpenCode `doom_loop`, for the third identical call in a row of the tool that `input` names.
    pub tool: &'a str,
    /// The shell line, file path, skill, subagent or URL. For `glob` and `grep`, the folder on pi and the search text on
    /// OpenCode. Empty if the call has none.
    pub input: &'a str,
    /// On OpenCode: the `workdir` of `bash`, or the folder that `glob` or `grep` searches.
    pub directory: Option<&'a str>,
    /// On pi: a codemode script makes the call.
    pub from_script: bool,
}

impl<'a> Call<'a> {
    pub fn new(tool: &'a str, input: &'a str) -> Self {
        Self { tool, input, directory: None, from_script: false }
    }
}
