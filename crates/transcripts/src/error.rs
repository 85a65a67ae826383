use std::fmt;

/// The largest text that is read, in bytes of UTF-8.
pub const MAX_BYTES: usize = 256 * 1024 * 1024;

/// Why a text gave no calls. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// It is not JSON, or is JSON of another kind.
    NotASession,
    /// A line of a session is damaged, or the session is one document and stops early.
    Damaged { line: usize },
    /// A line among calls or sessions is neither.
    NotACall { line: usize },
    /// It is longer than [`MAX_BYTES`].
    TooLarge,
}

impl ReadError {
    pub fn code(self) -> &'static str {
        match self {
            Self::NotASession => "not-a-session",
            Self::Damaged { .. } | Self::NotACall { .. } => "damaged-session",
            Self::TooLarge => "file-too-large",
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotASession => out.write_str(
                "This is not a session that Remit reads. Give it the output of `kortix sessions log --json` or \
                 `opencode export`, a pi session file, or one call a line, as in {\"tool\": \"bash\", \"input\": \"ls\"}.",
            ),
            Self::Damaged { line } => {
                write!(out, "The JSON on line {line} is damaged or cut off, so calls would be missed. Export the session again.")
            }
            Self::NotACall { line } => write!(
                out,
                "Line {line} is not a call. A call has a `tool`, and may have an `input` and an `agent`, each of them text."
            ),
            Self::TooLarge => out.write_str("This session is larger than 256 MiB, the most that Remit reads. Export it in parts."),
        }
    }
}

impl std::error::Error for ReadError {}
