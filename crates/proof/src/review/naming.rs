//! Which Markdown files and pictures a project's code may name.
//!
//! Imports are not parsed. From the code that the manifest and the harnesses load, any word that could name a file
//! nearby is followed, in any language. That takes in too much, which only makes a review more careful.

use std::collections::BTreeMap;

use remit_manifest::{Documents, File};
use remit_model::{Loaded, Names, Role, last_segment, parent_folder};

/// Past this many files of code, all prose counts as named.
const MOST_FILES: usize = 2000;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Files that stand for their folder.
const FOLDER_FILES: &[&str] = &["index", "__init__", "__main__", "main", "mod"];

#[derive(Default)]
pub(super) struct Naming<'a> {
    /// The code that was reached and is not loaded.
    pub unloaded: Vec<&'a File>,
    is_too_large: bool,
    texts: Vec<&'a str>,
    /// Each piece of a path in the code, such as `limits.md`, or `.md` after a computed name.
    pieces: Names<'a>,
    /// Those that end a path, and so may be a folder that is listed.
    folders: Names<'a>,
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-')
}

/// The words by which code may refer to a file, each with the folder that it is then looked for in.
fn references(path: &str) -> Vec<(&str, &str)> {
    let (folder, name) = (parent_folder(path), last_segment(path));
    let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or(name);
    let mut words = vec![(stem, folder)];
    match name {
        "Makefile" | "makefile" | "GNUmakefile" => words.push(("make", folder)),
        "justfile" | "Justfile" => words.push(("just", folder)),
        "package.json" => words.extend(["npm", "pnpm", "yarn", "bun"].map(|runner| (runner, folder))),
        _ if FOLDER_FILES.contains(&stem) => words.push((last_segment(folder), parent_folder(folder))),
        _ => {}
    }
    words
}

impl<'a> Naming<'a> {
    pub(super) fn of(documents: &'a Documents, loaded: &Loaded<'a>) -> Self {
        let mut by_word: BTreeMap<&str, Vec<(&str, &File)>> = BTreeMap::new();
        for file in documents.files().iter().filter(|file| !Loaded::is_prose(&file.path)) {
            if matches!(loaded.role(&file.path), Role::Other | Role::Instructions) {
                references(&file.path)
                    .into_iter()
                    .for_each(|(word, folder)| by_word.entry(word).or_default().push((folder, file)));
            }
        }
        let (mut this, mut seen) = (Self::default(), Names::new());
        let mut reached: Vec<&File> = loaded
            .files()
            .filter(|(_, role)| matches!(role, Role::Named | Role::HarnessFile))
            .map(|(file, _)| file)
            .collect();
        let mut pending: Vec<(&str, &str)> = loaded.commands.iter().map(|command| ("", *command)).collect();
        this.folders.extend(loaded.commands.iter().flat_map(|command| command.split(|letter| !is_in_word(letter))));
        while !(this.is_too_large || reached.is_empty() && pending.is_empty()) {
            for file in reached
                .drain(..)
                .filter(|file| seen.insert(&file.path) && (file.is_markdown() || !Loaded::is_prose(&file.path)))
            {
                match file.text() {
                    Some(text) => pending.push((parent_folder(&file.path), text)),
                    None => this.unloaded.push(file),
                }
            }
            this.is_too_large = seen.len() > MOST_FILES;
            for (here, text) in pending.drain(..) {
                let words: Names = text.split(|letter| !is_in_word(letter)).collect();
                let is_near = |folder: &str| here.starts_with(folder) || words.contains(last_segment(folder));
                let candidates = words.iter().filter_map(|word| by_word.get(word)).flatten();
                reached.extend(candidates.filter(|(folder, _)| is_near(folder)).map(|(_, file)| *file));
                this.read(text);
            }
        }
        if this.is_too_large {
            this.unloaded.clear();
        }
        this
    }

    fn read(&mut self, text: &'a str) {
        let is_in_piece = |letter: char| is_in_word(letter) || letter == '.';
        self.texts.push(text);
        let mut start = 0;
        for chunk in text.split_inclusive(|letter| !is_in_piece(letter)) {
            let piece = chunk.trim_end_matches(|letter| !is_in_piece(letter));
            let (before, after) =
                (text.get(..start).unwrap_or_default(), text.get(start + piece.len()..).unwrap_or_default());
            start += chunk.len();
            if piece.contains('.') {
                self.pieces.insert(piece.trim_end_matches('.'));
            }
            let ends_path =
                after.starts_with(QUOTES) || after.strip_prefix('/').is_some_and(|rest| !rest.starts_with(is_in_word));
            if ends_path && (before.ends_with(QUOTES) || before.ends_with(['/', ' '])) && !piece.is_empty() {
                self.folders.insert(piece);
            }
        }
    }

    /// Whether code may name this file: by its name, by its ending after a computed name, or by a folder that it is in.
    pub(super) fn names(&self, path: &str) -> bool {
        let name = last_segment(path);
        let is_spelt_out = match name.chars().all(|letter| is_in_word(letter) || letter == '.') {
            true => self.pieces.contains(name),
            false => self.texts.iter().any(|text| text.contains(name)),
        };
        self.is_too_large
            || !self.unloaded.is_empty()
            || is_spelt_out
            || name.rfind('.').and_then(|at| name.get(at..)).is_some_and(|ending| self.pieces.contains(ending))
            || parent_folder(path).split_terminator('/').any(|folder| self.folders.contains(folder))
    }
}
