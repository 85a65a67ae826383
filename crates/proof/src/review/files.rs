//! How the files that are not compared by meaning differ: code may do anything, and instructions grant nothing.

use std::{cell::LazyCell, rc::Rc};

use remit_manifest::{Documents, File, Scope};
use remit_model::{Harness, Inert, Loaded, Name, Names, Role, Span, unread_fields};

use super::{
    change::{Edit, FileRole, Uncompared, What},
    comparison::{Comparison, same_text},
    naming::Naming,
};

/// Where a team keeps the record of each widening that it accepts.
pub(super) const ACCEPTED: &str = ".remit/accepted/";

pub(super) fn is_acceptance(path: &str) -> bool {
    path.starts_with(ACCEPTED) && Loaded::is_prose(path)
}

/// Whether a review looks into a file of this role, and so cannot go by its content id.
fn is_read(role: Role) -> bool {
    matches!(role, Role::StrayAgent | Role::Skill | Role::Command | Role::CommandPrompt)
}

/// The files that a review must read, beyond those of `Documents::needs`, and that are not loaded. Loading them may
/// bring up more. A file with a content id is read only if it is compared by meaning, or is code that may name others.
pub fn needs(documents: &Documents) -> Vec<&str> {
    let loaded = Loaded::read(documents, &[Harness::Pi, Harness::OpenCode]);
    let (naming, inert) = (loaded.runs_code.then(|| Naming::of(documents, &loaded)), Inert::of(documents));
    let is_within_reach = |path: &str| {
        naming.as_ref().is_some_and(|naming| {
            !inert.covers(path)
                && !is_acceptance(path)
                && (!Loaded::is_prose(path) || (naming.unloaded.is_empty() && naming.names(path)))
        })
    };
    let is_needed = |file: &&File| match loaded.role(&file.path) {
        role if is_read(role) => true,
        _ if file.content_id().is_some() => false,
        Role::Named | Role::HarnessFile => true,
        Role::Instructions if file.is_markdown() => true,
        _ => is_within_reach(&file.path),
    };
    let unloaded = documents.files().iter().filter(|file| file.text().is_none());
    let code = naming.iter().flat_map(|naming| naming.unloaded.iter().copied());
    unloaded.filter(is_needed).chain(code).map(|file| &*file.path).collect::<Names>().into_iter().collect()
}

/// Nothing if that cannot be told. Line endings do not count, since Git may convert them.
fn is_unchanged(before: Option<&File>, after: Option<&File>) -> Option<bool> {
    let Some((before, after)) = before.zip(after) else { return Some(false) };
    match (before.text().zip(after.text()), before.content_id().zip(after.content_id())) {
        // A link that now leads to a copy has another id, and code finds its imports from where it really is.
        (Some((old, new)), Some((old_id, new_id))) if old == new => Some(old_id == new_id),
        (Some((old, new)), _) => Some(old == new || old.lines().eq(new.lines())),
        (None, ids) => ids.map(|(old, new)| old == new),
    }
}

/// The changed files so far, by what they are to sessions.
#[derive(Default)]
struct Sorted {
    changed: Vec<(FileRole, Rc<str>, Edit)>,
    unloaded: Vec<Rc<str>>,
}

impl<'a> Comparison<'a> {
    pub(super) fn compare_files(&mut self) {
        let (base, head, mut sorted) = (self.base, self.head, Sorted::default());
        let (inert, naming) = (Inert::of(base.documents), LazyCell::new(|| Naming::of(head.documents, &head.loaded)));
        let (old_files, new_files) = (base.documents.files(), head.documents.files());
        let deleted = old_files.iter().filter(|file| new_files.get(&file.path).is_none());
        for path in new_files.iter().chain(deleted).map(|file| &file.path) {
            let (before, after) = (old_files.get(path), new_files.get(path));
            let is_same = is_unchanged(before, after);
            if is_same == Some(true) {
                continue;
            }
            let role = match if after.is_some() { head.loaded.role(path) } else { base.loaded.role(path) } {
                // What no longer names it is a change of its own.
                Role::Named if after.is_none() && !head.loaded.runs_code => continue,
                Role::Named | Role::HarnessFile => FileRole::Code,
                Role::Manifest | Role::TeamRules | Role::HarnessSettings | Role::AgentFile => continue,
                role @ (Role::StrayAgent | Role::Skill | Role::Command | Role::CommandPrompt) => {
                    let moved_from = || self.skill_in_base(path).filter(|_| role == Role::Skill);
                    self.compare_markdown(role, before.or_else(moved_from), after, &mut sorted);
                    continue;
                }
                Role::Prose | Role::Other
                    if is_acceptance(path) || (path.starts_with(ACCEPTED) && !naming.names(path)) =>
                {
                    continue;
                }
                role @ (Role::Instructions | Role::Prose | Role::Other) => {
                    let may_be_read =
                        head.loaded.runs_code && !inert.covers(path) && (!Loaded::is_prose(path) || naming.names(path));
                    match role {
                        _ if may_be_read => FileRole::WithinReach,
                        Role::Instructions if is_same.is_some() => FileRole::Instructions,
                        _ => continue,
                    }
                }
            };
            match is_same {
                Some(_) => sorted.changed.push((role, path.clone(), Edit::between(before, after))),
                None => sorted.unloaded.push(path.clone()),
            }
        }
        self.compare_roles_of_files(&mut sorted);
        self.compare_inert(&inert.patterns, &Inert::of(head.documents).patterns);
        self.add_files(sorted);
    }

    /// The base's file for the skill that the head has at this path.
    fn skill_in_base(&self, path: &str) -> Option<&'a File> {
        let [old, new] = [self.base, self.head].map(|side| side.documents.skills());
        let name = new.iter().find(|skill| skill.file.is_some_and(|file| *file.path == *path))?.name;
        old.iter().find(|skill| skill.name == name)?.file
    }

    fn compare_markdown(&mut self, role: Role, before: Option<&File>, after: Option<&File>, sorted: &mut Sorted) {
        let (Some(path), edit) = (after.or(before).map(|file| file.path.clone()), Edit::between(before, after)) else {
            return;
        };
        let [old, new] = [before, after].map(|file| unread_fields(file?, role));
        if (before.is_some() && old.is_none()) || (after.is_some() && new.is_none()) {
            return sorted.unloaded.push(path);
        }
        let texts = before.and_then(File::text).zip(after.and_then(File::text));
        let (fields, first) = (old.zip(new), self.changes.len());
        match role {
            Role::StrayAgent if fields.as_ref().is_none_or(|(old, new)| !self.differing(old, new).is_empty()) => {
                return sorted.changed.push((FileRole::StrayAgent, path, edit));
            }
            Role::Skill => {
                fields.iter().for_each(|(old, new)| self.compare_unread(None, Some(format!("`{path}`")), old, new))
            }
            // `compare_commands`
            Role::Command | Role::CommandPrompt => return,
            _ => {}
        }
        if self.changes.len() == first && !texts.is_some_and(|(old, new)| same_text(old, new)) {
            sorted.changed.push((FileRole::Instructions, path, edit));
        }
    }

    /// A file that stays as it is can still come to be loaded otherwise.
    fn compare_roles_of_files(&self, sorted: &mut Sorted) {
        for (side, other, edit) in [(self.head, self.base, Edit::Added), (self.base, self.head, Edit::Removed)] {
            let on_both = side.loaded.files().filter(|(file, _)| other.documents.files().get(&file.path).is_some());
            for (file, role) in on_both.filter(|(file, role)| *role != other.loaded.role(&file.path)) {
                match (role, edit) {
                    (Role::HarnessFile, Edit::Removed) if other.loaded.role(&file.path) != Role::Named => {
                        sorted.changed.push((FileRole::NoLongerLoaded, file.path.clone(), edit));
                    }
                    (Role::HarnessFile, Edit::Added) => sorted.changed.push((FileRole::Code, file.path.clone(), edit)),
                    (Role::StrayAgent, Edit::Added) => {
                        sorted.changed.push((FileRole::StrayAgent, file.path.clone(), edit))
                    }
                    _ => {}
                }
            }
        }
    }

    /// No more files are inert if the head only drops patterns, or only adds exceptions.
    fn compare_inert(&mut self, before: &[Name], after: &[Name]) {
        let mut old = before.iter();
        let (mut added, mut loses_exception) = (Vec::new(), false);
        for pattern in after {
            match old.clone().position(|other| other.text == pattern.text) {
                Some(at) => {
                    loses_exception |= old
                        .by_ref()
                        .take(at + 1)
                        .enumerate()
                        .fold(false, |lost, (index, other)| lost || (index < at && other.starts_with('!')))
                }
                None if pattern.starts_with('!') => {}
                None => added.push(pattern.clone()),
            }
        }
        if loses_exception || old.any(|pattern| pattern.starts_with('!')) {
            added = after.iter().filter(|pattern| !pattern.starts_with('!')).cloned().collect();
        }
        if let Some(span) = added.first().map(|pattern| pattern.span) {
            self.add(None, What::Inert(added), Some(span));
        }
    }

    fn add_files(&mut self, Sorted { changed, unloaded }: Sorted) {
        let (base, head) = (self.base.documents, self.head.documents);
        let needed = [base, head].into_iter().flat_map(Documents::needs);
        let unloaded: Names = needed.chain(unloaded.iter().map(|path| &**path)).collect();
        if !unloaded.is_empty() {
            self.add(
                None,
                What::Uncompared(Uncompared::NotLoaded(unloaded.into_iter().map(Into::into).collect())),
                None,
            );
        } else if base.scope() == Scope::File || head.scope() == Scope::File {
            self.add(None, What::Uncompared(Uncompared::OneFile), None);
        }
        for role in [
            FileRole::Code,
            FileRole::NoLongerLoaded,
            FileRole::WithinReach,
            FileRole::StrayAgent,
            FileRole::Instructions,
        ] {
            let mut seen = Names::new();
            let own = changed.iter().filter(|(other, path, _)| *other == role && seen.insert(path));
            let files: Vec<_> = own.map(|(_, path, edit)| (path.clone(), *edit)).collect();
            let span = files.iter().find_map(|(path, _)| head.files().get(path)).map(|file| Span::new(file.id, 0..0));
            if !files.is_empty() {
                self.add(None, What::Files { role, files }, span);
            }
        }
    }
}
