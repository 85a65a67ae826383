//! Action kinds, decisions and the states of a record.
