//! Commits and branches. A commit holds only what it changes, and each text is kept once.

use std::collections::{BTreeMap, HashMap};
use std::{iter, mem};

use serde::{Deserialize, Serialize};
use sha1_smol::Sha1;

use crate::records::{HostRecord, Key, StoreError};

pub(crate) const DEFAULT_BRANCH: &str = "main";

/// Each path from the project's root, with its text if that was loaded.
pub type Files = BTreeMap<String, Option<String>>;

pub(crate) type Changes = BTreeMap<String, Change>;

#[derive(Clone)]
pub(crate) enum Change {
    /// `None` for a file whose text the host was not given.
    Write(Option<String>),
    Delete,
}

/// A commit's place in the order in which they were made, so a parent's is lower than its child's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct CommitRef(usize);

/// Two files have the same text if they have the same content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Content {
    Blob(usize),
    Unloaded,
}

pub(crate) type Tree<'a> = BTreeMap<&'a str, Content>;

#[derive(Serialize, Deserialize)]
struct Commit {
    sha: String,
    parents: Vec<CommitRef>,
    /// Against the first parent. `None` deletes.
    changes: BTreeMap<String, Option<Content>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Refs {
    branches: BTreeMap<String, CommitRef>,
    /// The files as the host was last given them, to tell an edit there from a change saved since.
    given: Option<CommitRef>,
}

#[derive(Default)]
pub(crate) struct Repository {
    blobs: Vec<String>,
    commits: Vec<Commit>,
    refs: Refs,
    by_revision: HashMap<String, usize>,
    by_sha: HashMap<String, CommitRef>,
    unsaved: Vec<Key>,
}

impl Repository {
    /// Takes a stored record. They must come in the order of their keys.
    pub(crate) fn load(&mut self, key: Key, record: &HostRecord) -> Result<(), StoreError> {
        let exists = |commit: &CommitRef| commit.0 < self.commits.len();
        match key {
            Key::Blob(position) if position == self.blobs.len() => _ = self.add_blob(record.read()?),
            Key::Commit(position) if position == self.commits.len() => {
                let commit: Commit = record.read()?;
                let is_kept = |content: &Content| !matches!(content, Content::Blob(blob) if *blob >= self.blobs.len());
                if !commit.parents.iter().all(exists) || !commit.changes.values().flatten().all(is_kept) {
                    return Err(record.damaged("a commit or a file that it names is missing"));
                }
                self.add_commit(commit);
            }
            Key::Refs => {
                let refs: Refs = record.read()?;
                if !refs.branches.values().chain(&refs.given).all(exists) {
                    return Err(record.damaged("a commit that it names is missing"));
                }
                self.refs = refs;
            }
            _ => return Err(record.damaged("the record before it is missing")),
        }
        self.unsaved.clear();
        Ok(())
    }

    /// Whether commits were loaded without the branches that lead to them.
    pub(crate) fn lacks_refs(&self) -> bool {
        !self.commits.is_empty() && self.refs.given.is_none()
    }

    pub(crate) fn take_unsaved(&mut self) -> Vec<Key> {
        mem::take(&mut self.unsaved)
    }

    pub(crate) fn record(&self, key: Key) -> serde_json::Result<String> {
        match key {
            Key::Blob(position) => serde_json::to_string(&self.blobs.get(position)),
            Key::Commit(position) => serde_json::to_string(&self.commits.get(position)),
            _ => serde_json::to_string(&self.refs),
        }
    }

    /// Brings onto the default branch each file that differs from when the host was last given them.
    pub(crate) fn follow(&mut self, files: &Files) {
        let earlier = self.refs.given;
        let changes = self.changes_to(earlier, files);
        if earlier.is_some() && changes.is_empty() {
            return;
        }
        let given = self.commit(earlier.into_iter().collect(), changes.clone());
        let saved_since = self.branch(DEFAULT_BRANCH).filter(|tip| Some(*tip) != earlier);
        let tip = saved_since.map_or(given, |tip| self.commit(vec![tip], changes));
        self.refs.given = Some(given);
        self.set_branch(DEFAULT_BRANCH, tip);
    }

    /// Makes the default branch hold exactly `files`.
    pub(crate) fn replace(&mut self, files: &Files) {
        self.follow(files);
        let changes = self.changes_to(Some(self.main()), files);
        if !changes.is_empty() {
            self.push(DEFAULT_BRANCH, changes);
        }
    }

    fn changes_to(&self, from: Option<CommitRef>, files: &Files) -> Changes {
        let tree = from.map(|commit| self.tree(commit)).unwrap_or_default();
        let differs = |path: &str, text: Option<&str>| tree.get(path).map(|content| self.text(*content)) != Some(text);
        let written = files.iter().filter(|(path, text)| differs(path, text.as_deref()));
        let deleted = tree.keys().filter(|path| !files.contains_key(**path));
        (written.map(|(path, text)| (path.clone(), Change::Write(text.clone()))))
            .chain(deleted.map(|path| ((*path).to_owned(), Change::Delete)))
            .collect()
    }

    /// Adds a commit to `branch`. One that does not exist starts from the default branch.
    pub(crate) fn push(&mut self, branch: &str, changes: Changes) -> CommitRef {
        let commit = self.commit(vec![self.branch(branch).unwrap_or(self.main())], changes);
        self.set_branch(branch, commit);
        commit
    }

    pub(crate) fn commit(&mut self, parents: Vec<CommitRef>, changes: Changes) -> CommitRef {
        let mut hash = Sha1::from(self.commits.len().to_string());
        for parent in &parents {
            hash.update(self.sha(*parent).as_bytes());
        }
        let changes = changes.into_iter().map(|(path, change)| {
            hash.update(path.as_bytes());
            let Change::Write(text) = change else { return (path, None) };
            hash.update(text.as_deref().unwrap_or_default().as_bytes());
            (path, Some(text.map_or(Content::Unloaded, |text| self.keep(text))))
        });
        let changes = changes.collect();
        self.add_commit(Commit { sha: hash.digest().to_string(), parents, changes })
    }

    fn keep(&mut self, text: String) -> Content {
        let known = self.by_revision.get(&revision(&text)).copied();
        Content::Blob(known.unwrap_or_else(|| self.add_blob(text)))
    }

    fn add_blob(&mut self, text: String) -> usize {
        let position = self.blobs.len();
        self.by_revision.insert(revision(&text), position);
        self.blobs.push(text);
        self.unsaved.push(Key::Blob(position));
        position
    }

    fn add_commit(&mut self, commit: Commit) -> CommitRef {
        let position = self.commits.len();
        self.by_sha.insert(commit.sha.clone(), CommitRef(position));
        self.commits.push(commit);
        self.unsaved.push(Key::Commit(position));
        CommitRef(position)
    }

    pub(crate) fn set_branch(&mut self, name: &str, commit: CommitRef) {
        self.refs.branches.insert(name.to_owned(), commit);
        self.unsaved.push(Key::Refs);
    }

    pub(crate) fn branches(&self) -> impl Iterator<Item = (&str, CommitRef)> {
        self.refs.branches.iter().map(|(name, commit)| (name.as_str(), *commit))
    }

    pub(crate) fn branch(&self, name: &str) -> Option<CommitRef> {
        self.refs.branches.get(name).copied()
    }

    pub(crate) fn main(&self) -> CommitRef {
        self.branch(DEFAULT_BRANCH).unwrap_or_default()
    }

    /// A branch, a whole commit id, or `HEAD`.
    pub(crate) fn resolve(&self, name: &str) -> Option<CommitRef> {
        if name == "HEAD" { Some(self.main()) } else { self.branch(name).or_else(|| self.by_sha.get(name).copied()) }
    }

    pub(crate) fn sha(&self, commit: CommitRef) -> &str {
        self.commits.get(commit.0).map_or("", |commit| &commit.sha)
    }

    pub(super) fn parents(&self, commit: CommitRef) -> &[CommitRef] {
        self.commits.get(commit.0).map_or(&[], |commit| &commit.parents)
    }

    /// `commit`, its first parent, and so on.
    fn lineage(&self, commit: CommitRef) -> impl Iterator<Item = &Commit> {
        iter::successors(self.commits.get(commit.0), |commit| self.commits.get(commit.parents.first()?.0))
    }

    pub(crate) fn tree(&self, commit: CommitRef) -> Tree<'_> {
        let mut latest = BTreeMap::new();
        for (path, content) in self.lineage(commit).flat_map(|commit| &commit.changes) {
            latest.entry(path.as_str()).or_insert(*content);
        }
        latest.into_iter().filter_map(|(path, content)| Some((path, content?))).collect()
    }

    pub(crate) fn files(&self, commit: CommitRef) -> Files {
        let file = |(path, content): (&str, Content)| (path.to_owned(), self.text(content).map(str::to_owned));
        self.tree(commit).into_iter().map(file).collect()
    }

    /// The file's text and revision. `Some(None)` for one whose text was not given.
    pub(crate) fn file(&self, commit: CommitRef, path: &str) -> Option<Option<(&str, String)>> {
        let content = self.lineage(commit).find_map(|commit| commit.changes.get(path)).copied().flatten()?;
        Some(self.text(content).map(|text| (text, revision(text))))
    }

    pub(super) fn text(&self, content: Content) -> Option<&str> {
        match content {
            Content::Blob(position) => self.blobs.get(position).map(String::as_str),
            Content::Unloaded => None,
        }
    }
}

/// Git's id of a file with this text.
fn revision(text: &str) -> String {
    let mut hash = Sha1::from(format!("blob {}\0", text.len()));
    hash.update(text.as_bytes());
    hash.digest().to_string()
}

pub(crate) fn is_branch_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-/".contains(&byte);
    !name.is_empty() && name != "HEAD" && name.bytes().all(is_allowed) && !name.contains("..") && !name.starts_with('-')
}

pub(crate) fn is_path(path: &str) -> bool {
    path.split('/').all(|segment| !matches!(segment, "" | ".")) && !path.contains("..") && !path.contains(['\\', '\0'])
}
