//! Fingerprints of JSON values.

use serde_json::Value;
use sha2::{Digest, Sha256};

/// SHA-256, in hex, of `value` written with sorted keys and no white space.
pub(crate) fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    format!("{:x}", Sha256::digest(value.to_string()))
}
