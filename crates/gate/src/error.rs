//! A call that the gate will not carry out. A refused action is not one of these: it is a record.

/// A stable code to branch on, and a message for people.
#[derive(Debug, PartialEq, Eq)]
pub struct GateError {
    pub code: &'static str,
    pub message: String,
}

impl GateError {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn invalid_argument(message: impl Into<String>) -> Self {
        Self::new("invalid-argument", message)
    }
}

/// The start of `text`, for keeping or quoting input whose length the model chose.
pub(crate) fn clip(text: &str, characters: usize) -> String {
    let mut rest = text.chars();
    let mut clipped: String = rest.by_ref().take(characters).collect();
    clipped.extend(rest.next().map(|_| '…'));
    clipped
}

/// `text` in quotes, short and on one line.
pub(crate) fn quote(text: &str) -> String {
    format!("{:?}", clip(text, 80))
}
