//! The filters of a list of records.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{error::GateError, record::ActionState};

const DEFAULT_LIMIT: u32 = 50;
const MAX_LIMIT: u32 = 1000;

/// Which records to list. A misspelt filter is an error, since ignoring it would list more than was meant.
#[derive(Debug, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct GateListFilter {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<ActionState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// Created at or after this time, in milliseconds since the Unix epoch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<i64>,
    /// Created before this time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<i64>,
    /// The `cursor` of the page before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// Records on a page: 50 unless given, and at most 1000.
    #[serde(default = "default_limit")]
    pub limit: u32,
}

fn default_limit() -> u32 {
    DEFAULT_LIMIT
}

impl GateListFilter {
    pub fn check(&self) -> Result<(), GateError> {
        if (1..=MAX_LIMIT).contains(&self.limit) {
            return Ok(());
        }
        Err(GateError::invalid_argument(format!("The limit must be from 1 to {MAX_LIMIT}.")))
    }
}
