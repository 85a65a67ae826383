//! A Kortix project's files to a model of it, with diagnostics and fixes.
