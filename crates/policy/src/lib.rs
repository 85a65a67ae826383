//! What a project's agents may do, why, and what a change newly allows.
