//! What must hold for any input, as functions from bytes that panic when it does not.
//!
//! `fuzz/` hands each one to libFuzzer. This crate's own test runs them on seeded mutations of `seeds/<target>/`.

#![expect(clippy::expect_used, clippy::indexing_slicing, clippy::panic, reason = "a panic is how a target reports")]

mod gate;
mod header;
mod host;
mod merge;
mod migrate;
mod places;
mod project;
mod team;
mod tools;
mod transcript;
mod tree;

pub use gate::gate;
pub use header::header;
pub use host::host;
pub use merge::merge;
pub use project::project;
pub use tools::{pattern, shell};
pub use transcript::transcript;
pub use tree::{frontmatter, jsonc, toml, yaml};

/// The input's first `N - 1` lines, and then the rest. What it lacks is empty.
fn fields<const N: usize>(text: &str) -> [&str; N] {
    parts(text, "\n")
}

fn parts<'a, const N: usize>(text: &'a str, separator: &str) -> [&'a str; N] {
    let mut parts = text.splitn(N, separator);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// For the choices that an input does not spell out. The same input always gives the same ones.
fn choices(data: &[u8]) -> fastrand::Rng {
    fastrand::Rng::with_seed(data.iter().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add((*byte).into())))
}
