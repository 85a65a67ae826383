/// Why a line's commands are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// pi fails on it, or on OpenCode it is outside the grammar that Remit is sure of.
    Unparsable,
    /// It nests deeper than [`remit_model::MAX_DEPTH`].
    TooDeep,
}
