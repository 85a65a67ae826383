//! What the rules need from a JavaScript engine.

pub trait Platform {
    /// Whether `new RegExp(body, flags)` succeeds.
    fn regex_compiles(&self, body: &str, flags: &str) -> bool;

    /// Whether that expression finds a match in `text`; nothing if it does not compile.
    /// This can take exponential time, so a caller must first bound the work.
    fn regex_finds(&self, body: &str, flags: &str, text: &str) -> Option<bool>;

    /// Whether `Intl` knows a time zone of this name.
    fn is_time_zone(&self, name: &str) -> bool;
}
