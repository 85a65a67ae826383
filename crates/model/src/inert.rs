//! `inert` in `remit.yaml`: the files that a team says none of its sessions' code reads, as in `.gitignore`.

use remit_manifest::Documents;

use crate::Name;

#[derive(Debug, Default)]
pub struct Inert {
    /// As written, in order.
    pub patterns: Vec<Name>,
    globs: Vec<Glob>,
}

#[derive(Debug)]
struct Glob {
    text: String,
    is_negated: bool,
    is_for_folders: bool,
}

impl Glob {
    fn new(pattern: &str) -> Self {
        let plain = pattern.strip_prefix('!').unwrap_or(pattern);
        let path = plain.trim_end_matches('/');
        // Braces are ordinary characters in `.gitignore`.
        let escaped = path.trim_start_matches('/').replace('{', "\\{").replace('}', "\\}");
        let start = if path.contains('/') { "/" } else { "/**/" };
        Self { text: [start, &escaped].concat(), is_negated: plain != pattern, is_for_folders: path != plain }
    }
}

impl Inert {
    /// A file that is not loaded or does not parse lists nothing.
    pub fn of(documents: &Documents) -> Self {
        let parsed = documents.team_rules_file().and_then(|file| file.tree()).filter(|parsed| parsed.error.is_none());
        let listed =
            parsed.and_then(|parsed| parsed.root.get("inert")).into_iter().flat_map(remit_manifest::Name::all_in);
        Self::new(listed.map(|pattern| Name::new(pattern.text, pattern.span)).collect())
    }

    fn new(patterns: Vec<Name>) -> Self {
        let globs =
            patterns.iter().filter(|pattern| !pattern.starts_with('#')).map(|pattern| Glob::new(pattern)).collect();
        Self { patterns, globs }
    }

    /// The last pattern that matches decides, and nothing comes back out of a folder that is inert.
    pub fn covers(&self, path: &str) -> bool {
        let path = ["/", path].concat();
        let is_listed = |end: usize| {
            let (part, is_folder) = (path.get(..end).unwrap_or_default(), end < path.len());
            let matches = |glob: &&Glob| (is_folder || !glob.is_for_folders) && fast_glob::glob_match(&glob.text, part);
            self.globs.iter().rev().find(matches).is_some_and(|glob| !glob.is_negated)
        };
        path.match_indices('/').skip(1).map(|(at, _)| at).chain([path.len()]).any(is_listed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_read_as_in_gitignore() {
        let cases = [
            ("site/**", "site/a/b.tsx", true),
            ("site/**", "web/site/b.tsx", false),
            ("*.csv", "data/a.csv", true),
            ("*.csv", "a.csv", true),
            ("/a.csv", "data/a.csv", false),
            ("data/*.csv", "data/old/a.csv", false),
            ("docs", "x/docs/a.txt", true),
            ("docs/", "docs", false),
            ("**", ".env", true),
            ("*.{a,b}", "x.a", false),
            ("*.csv,!limits.csv", "data/limits.csv", false),
            ("data/,!limits.csv", "data/limits.csv", true),
            ("data/**,!data/limits.csv", "data/limits.csv", false),
        ];
        for (list, path, expected) in cases {
            let patterns: Vec<&str> = if list.contains('{') { vec![list] } else { list.split(',').collect() };
            let inert = Inert::new(patterns.iter().map(|text| Name::new(text, Default::default())).collect());
            assert_eq!(inert.covers(path), expected, "{list} and {path}");
        }
    }
}
