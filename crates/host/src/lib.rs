//! The session and messaging rules of a local Kortix host.
