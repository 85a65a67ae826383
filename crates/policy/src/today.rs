//! Holds an answer about an older project against the one that today's Kortix gives.

use remit_model::{Project, Reading};

use crate::Sure;

/// An answer that can differ between readings.
pub trait Answer {
    fn sure(&mut self) -> &mut Sure;

    /// What it comes to, in clauses such as "it is allowed". Those of two answers to one question pair up.
    fn gist(&self) -> Vec<String>;
}

/// The answer under a reading. With none it is the declared version's, and is not certain if today's differs.
pub fn under<'a, T: Answer, E>(
    project: &'a Project,
    reading: Option<Reading>,
    ask: &dyn Fn(&'a Project) -> Result<T, E>,
) -> Result<T, E> {
    let mut answer = ask(project.under(reading.unwrap_or(Reading::Declared)))?;
    if let Some(Ok(other)) = reading.is_none().then(|| project.today().map(ask)).flatten() {
        let (gist, other) = (answer.gist(), other.gist());
        doubt_if_otherwise(answer.sure(), &gist, other);
    }
    Ok(answer)
}

fn doubt_if_otherwise(sure: &mut Sure, declared: &[String], mut today: Vec<String>) {
    today.retain(|clause| !declared.contains(clause));
    if !today.is_empty() {
        sure.doubt(&format!("Today's Kortix converts this project before it runs it, and then {}.", today.join("; ")));
    }
}
