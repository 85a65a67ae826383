//! Bindings for `remit-host`.
