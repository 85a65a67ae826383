//! Sessions in list order, kept apart by who may see them.
//!
//! A list reads only the caller's shelves. Its cost therefore follows the page, not the number of sessions,
//! and its cursor never names a session that the caller may not see.

use std::collections::{BTreeSet, HashMap};
use std::iter;

use uuid::Uuid;

use crate::session::{Audience, Caller, Session};

/// A place in the order of lists, which run from the greatest to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub updated_at: u64,
    pub id: Uuid,
}

impl Place {
    pub(crate) const TOP: Self = Self { updated_at: u64::MAX, id: Uuid::max() };
    const BOTTOM: Self = Self { updated_at: 0, id: Uuid::nil() };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shelf {
    All,
    Roots,
    ChildrenOf(Uuid),
    /// The conversations that this person was asked into.
    Asked(Uuid),
}

#[derive(Default)]
pub(crate) struct Index {
    entries: BTreeSet<(Audience, Shelf, Place)>,
    live_children: HashMap<Uuid, usize>,
}

impl Index {
    pub(crate) fn add(&mut self, session: &Session) {
        self.entries.extend(entries(session));
        if let Some(count) = self.siblings(session) {
            *count += 1;
        }
    }

    pub(crate) fn remove(&mut self, session: &Session) {
        for entry in entries(session) {
            self.entries.remove(&entry);
        }
        if let Some(count) = self.siblings(session) {
            *count -= 1;
        }
    }

    fn siblings(&mut self, session: &Session) -> Option<&mut usize> {
        let parent = session.parent.filter(|_| session.deleted.is_none())?;
        Some(self.live_children.entry(parent).or_default())
    }

    pub(crate) fn child_count(&self, parent: Uuid) -> usize {
        self.live_children.get(&parent).copied().unwrap_or_default()
    }

    /// What `caller` sees on `shelf` below `place`, in list order. Deleted sessions are among them.
    pub(crate) fn below(&self, caller: Caller, shelf: Shelf, place: Place) -> impl Iterator<Item = Place> {
        let [mut shared, mut own] = Audience::of(caller).map(|audience| {
            let range = (audience, shelf, Place::BOTTOM)..(audience, shelf, place);
            self.entries.range(range).rev().map(|(_, _, place)| *place).peekable()
        });
        iter::from_fn(move || if shared.peek() > own.peek() { shared.next() } else { own.next() })
    }
}

fn entries(session: &Session) -> Vec<(Audience, Shelf, Place)> {
    let place = Place { updated_at: session.updated_at, id: session.id };
    let mut entries = Vec::new();
    for audience in session.audiences() {
        let asked = session.participants.iter().filter(|person| match audience {
            Audience::Project => true,
            Audience::Person(viewer) => viewer == **person,
            // Only the tokens of the session and of its parent get here, and both carry its owner.
            Audience::Session(_) => session.owner == **person,
        });
        let shelves = [Shelf::All, session.parent.map_or(Shelf::Roots, Shelf::ChildrenOf)];
        let shelves = shelves.into_iter().chain(asked.copied().map(Shelf::Asked));
        entries.extend(shelves.map(|shelf| (audience, shelf, place)));
    }
    entries
}
