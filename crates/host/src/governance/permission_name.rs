//! The one question for the policy crate that comes before there are settings.

use remit_policy::authority::Ceiling;

/// Refuses a name that no role can hold.
pub(crate) fn check_permission(name: &str) -> Result<(), String> {
    Ceiling::custom(&[name.to_owned()]).map(drop).map_err(|invalid| invalid.message)
}
