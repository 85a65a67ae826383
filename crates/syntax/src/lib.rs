//! Text to a tree with spans, and edits to that text.
