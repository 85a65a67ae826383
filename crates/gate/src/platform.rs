//! What the gate asks of the engine that it runs on, which already has it.

pub trait Platform {
    /// Seconds east of UTC in `zone` at a moment, or `None` if there is no such zone.
    fn offset_seconds(&self, zone: &str, unix_seconds: i64) -> Option<i64>;

    /// Whether an ECMAScript regular expression is found in `text`, or `None` if it is not one.
    fn pattern_finds(&self, pattern: &str, text: &str) -> Option<bool>;
}
