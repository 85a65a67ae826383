//! Codes that rules in more than one module know. Any other is declared beside its rule.

use remit_syntax::{ErrorKind, SyntaxError};

use crate::{Code, Finding, Severity};

/// A value is not one that its key takes. `yes` and `no` are text, and an empty value is not the same as no key.
pub(crate) const INVALID_VALUE: Code = Code("invalid-value");
/// A name breaks its pattern, or is one that Kortix keeps for itself.
pub(crate) const INVALID_NAME: Code = Code("invalid-name");
/// Two entries of a list share a slug, a name, a port or a path.
pub(crate) const DUPLICATE_NAME: Code = Code("duplicate-name");
/// Kortix no longer has this permission, tool or skill, so naming it gives nothing.
pub(crate) const RETIRED_NAME: Code = Code("retired-name");
/// A key is required, always or because of another key's value.
pub(crate) const MISSING_KEY: Code = Code("missing-key");
/// Kortix knows the key, but it has no effect here.
pub(crate) const UNUSED_KEY: Code = Code("unused-key");
/// Two keys cannot both be given, or a key does not go with the entry's type.
pub(crate) const CONFLICTING_KEYS: Code = Code("conflicting-keys");
/// Kortix still reads an old key as its replacement.
pub(crate) const OLD_SPELLING: Code = Code("old-spelling");
/// Kortix accepts the key and does not read it. This is a risk if it looks like a limit on access, and otherwise a
/// hint.
pub(crate) const IGNORED_KEY: Code = Code("ignored-key");
/// Kortix cannot read the frontmatter, so the agent runs without its tool rules. This cannot be silenced.
pub(crate) const DROPPED_FRONTMATTER: Code = Code("dropped-frontmatter");
/// The file is past one of Remit's limits, so what Kortix makes of it is not known.
pub(crate) const LIMIT_EXCEEDED: Code = Code("limit-exceeded");
/// The file is not valid YAML 1.2 or TOML, so nothing else in it is checked. In `opencode.jsonc` this is a risk.
const SYNTAX_ERROR: Code = Code("syntax-error");

pub(crate) fn syntax_finding(severity: Severity, path: String, error: &SyntaxError) -> Finding {
    Finding::from_syntax(
        severity,
        if error.kind == ErrorKind::Limit { LIMIT_EXCEEDED } else { SYNTAX_ERROR },
        path,
        error,
    )
}
