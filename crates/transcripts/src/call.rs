use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// One tool call that an agent made, in the terms that `decide` takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
pub struct Call {
    pub tool: String,
    /// Its shell line, path, name or URL, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// The agent that made it, if the session says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl Call {
    pub fn new(tool: &str, input: Option<&str>, agent: Option<&str>) -> Self {
        Self { tool: tool.into(), input: input.map(String::from), agent: agent.map(String::from) }
    }
}
