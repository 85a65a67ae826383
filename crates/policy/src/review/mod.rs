//! What a change to a project newly allows, and whether it may merge.
