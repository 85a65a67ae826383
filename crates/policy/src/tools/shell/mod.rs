//! How each harness finds the commands of a shell line.

pub(super) mod pi;

/// Why a line's commands are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// The harness's reader fails on it.
    Unparsable,
    /// It nests deeper than [`remit_syntax::MAX_DEPTH`].
    TooDeep,
}
