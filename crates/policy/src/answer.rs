//! What every answer is made of.

use serde::Serialize;
use tsify::Tsify;

/// How far an answer can be trusted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Sure {
    pub certain: bool,
    /// Why it is not certain, and what else the reader should know.
    pub notes: Vec<String>,
}

impl Default for Sure {
    fn default() -> Self {
        Self { certain: true, notes: Vec::new() }
    }
}

impl Sure {
    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|other| other == note) {
            self.notes.push(note.into());
        }
    }

    pub fn doubt(&mut self, reason: &str) {
        self.certain = false;
        self.note(reason);
    }

    /// Takes on the doubts and notes of an answer that this one rests on.
    pub fn include(&mut self, other: &Self) {
        self.certain &= other.certain;
        for note in &other.notes {
            self.note(note);
        }
    }
}

/// A question that has no answer, such as one about a permission that does not exist. JavaScript throws it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct InvalidQuery {
    /// Kebab-case.
    pub code: &'static str,
    pub message: String,
}

/// Names for a sentence, each in backticks. A long list is cut short.
pub fn quoted(names: &[&str]) -> String {
    const MOST: usize = 8;
    let shown = names.get(..MOST).unwrap_or(names).join("`, `");
    match names.len() {
        0 => "none".into(),
        1..=MOST => format!("`{shown}`"),
        count => format!("`{shown}` and {} more", count - MOST),
    }
}
