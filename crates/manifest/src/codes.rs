//! Codes that rules in more than one module know. Any other is declared beside its rule.

use remit_syntax::{ErrorKind, SyntaxError};

use crate::{Code, Finding, Severity};

pub(crate) const INVALID_VALUE: Code = Code("invalid-value");
pub(crate) const INVALID_NAME: Code = Code("invalid-name");
pub(crate) const DUPLICATE_NAME: Code = Code("duplicate-name");
pub(crate) const RETIRED_NAME: Code = Code("retired-name");
pub(crate) const MISSING_KEY: Code = Code("missing-key");
pub(crate) const UNUSED_KEY: Code = Code("unused-key");
pub(crate) const CONFLICTING_KEYS: Code = Code("conflicting-keys");
pub(crate) const OLD_SPELLING: Code = Code("old-spelling");
pub(crate) const IGNORED_KEY: Code = Code("ignored-key");
pub(crate) const DROPPED_FRONTMATTER: Code = Code("dropped-frontmatter");
pub(crate) const LIMIT_EXCEEDED: Code = Code("limit-exceeded");
const SYNTAX_ERROR: Code = Code("syntax-error");

pub(crate) fn syntax_finding(severity: Severity, path: String, error: &SyntaxError) -> Finding {
    Finding::from_syntax(
        severity,
        if error.kind == ErrorKind::Limit { LIMIT_EXCEEDED } else { SYNTAX_ERROR },
        path,
        error,
    )
}
