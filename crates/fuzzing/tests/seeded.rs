//! Each target on its seeds, and on the same few mutations of them at every run.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "these are tests")]

use std::{fs, panic, path::Path};

/// What gives one of the languages its structure, and characters of each width.
const PIECES: &[&str] = &[
    "\n", "\r\n", "\t", " ", "  ", ":", ": ", "- ", "? ", ",", "#", "\"", "'", "`", "\\", "[", "]", "{", "}", "(", ")",
    "<", ">", "|", "&", "*", "?", "!", "$", "=", ";", ".", "/", "---\n", "$(", "<<", "&a ", "*a", "null", "0", "é",
    "—", "😀", "\u{feff}", "\0",
];

fn mutate(input: &mut Vec<u8>, donor: &[u8], rng: &mut fastrand::Rng) {
    let stretch = |rng: &mut fastrand::Rng, length: usize| {
        let start = rng.usize(..=length);
        start..length.min(start + rng.usize(..24))
    };
    let place = stretch(rng, input.len());
    let (place, new) = match rng.u8(..8) {
        0 => (place.start..input.len(), &[][..]),
        1 | 2 => (place, &[][..]),
        3 | 4 => (place, &donor[stretch(rng, donor.len())]),
        _ => (place.start..place.start, rng.choice(PIECES).unwrap().as_bytes()),
    };
    input.splice(place, new.iter().copied());
}

fn run(name: &str, target: fn(&[u8]), rounds: usize) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name);
    let mut seeds: Vec<_> = fs::read_dir(folder).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
    seeds.sort();
    let mut rng = fastrand::Rng::with_seed(1);
    let mutations = (0..rounds).map(|_| {
        let mut input = rng.choice(&seeds).unwrap().clone();
        for _ in 0..rng.usize(1..4) {
            mutate(&mut input, rng.choice(&seeds).unwrap(), &mut rng);
        }
        input
    });
    for input in seeds.iter().cloned().chain(mutations) {
        if panic::catch_unwind(|| target(&input)).is_err() {
            panic!("{name} fails on {:?}", String::from_utf8_lossy(&input));
        }
    }
}

macro_rules! targets {
    ($($name:ident: $rounds:expr),*) => {
        $(#[test]
        fn $name() {
            run(stringify!($name), remit_fuzzing::$name, $rounds);
        })*
    };
}

targets!(yaml: 3000, toml: 2000, jsonc: 2000, frontmatter: 2000, project: 80, shell: 2000, pattern: 300, header: 1000, host: 300, transcript: 3000, gate: 1000, merge: 2000);
