//! A page of sessions: the filters, the cursor, and the ancestors that come along.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter;

use remit_messages::text::{length, trim};
use serde_json::{Value, json};
use uuid::Uuid;

use super::call::Call;
use crate::body::check_labels;
use crate::host::Host;
use crate::http::{HostRequest, HostResponse, Reply, check_size, invalid, plain};
use crate::index::{Place, Shelf};
use crate::permission::SESSION_READ;
use crate::session::{Caller, Session};
use crate::views::{SOURCE, View, set};
use crate::world::{parse_time, parse_uuid};

/// A page looks at no more sessions than this. A filter that few match then gives a short page with a cursor.
const MAX_EXAMINED: usize = 2000;
const MAX_ANCESTORS: usize = 10;
/// Filters of free text. Any other parameter whose value is `only` names a view.
const TEXTS: [&str; 3] = ["q", "label", "agent"];

#[derive(Clone, Copy, PartialEq, Hash)]
enum Parent {
    Any,
    Root,
    /// `None` for text that is no session's id.
    Session(Option<Uuid>),
}

#[derive(Hash)]
struct Filters<'a> {
    asked: bool,
    with_deleted: bool,
    parent: Parent,
    started_by: Option<&'a str>,
    /// In lower case.
    search: Option<String>,
    labels: Vec<String>,
    agent: Option<&'a str>,
    created_by: Option<&'a str>,
    updated_after: Option<u64>,
    /// A view, a space or a group is asked for, and the local host has none.
    wants_none: bool,
}

impl Filters<'_> {
    fn brings_ancestors(&self) -> bool {
        let is_exact = self.agent.is_some() || self.created_by.is_some() || self.updated_after.is_some();
        self.parent == Parent::Any && self.labels.is_empty() && !self.asked && !is_exact
    }
}

pub(super) fn list(host: &Host, call: Call<'_>, project: &str) -> Reply {
    let (caller, request) = (call.caller, call.request);
    call.enter_project(host, project, SESSION_READ)?;
    let limit = read_limit(request)?;
    let filters = read_filters(request)?;
    if filters.with_deleted && !host.is_manager(caller) {
        return Err(plain(403, "Only a project manager may list with `scope=project`."));
    }
    let binding = digest(&(host.state.project().id, caller.user, caller.session, &filters));
    let start = request.param("cursor").and_then(|cursor| read_cursor(cursor, &binding)).unwrap_or(Place::TOP);

    let listing = Listing { host, caller, filters };
    let (mut sessions, last) = listing.page(start, limit);
    if listing.filters.brings_ancestors() {
        listing.append_ancestors(&mut sessions);
    }
    let rows = sessions.into_iter().map(|session| listing.row(session, &request.origin)).collect();

    let page = HostResponse::json(200, &rows);
    let etag = format!("W/\"{}\"", digest(&page.body));
    let is_cached = request.header("if-none-match").is_some_and(|tags| tags.split(',').any(|tag| tag.trim() == etag));
    let response = if is_cached { HostResponse::empty(304) } else { page };
    let response = response.with_header("cache-control", "private, no-cache").with_header("etag", etag);
    Ok(match last {
        Some(Place { updated_at, id }) => {
            response.with_header("x-next-cursor", format!("v1.{updated_at}.{id}.{binding}"))
        }
        None => response,
    })
}

fn read_limit(request: &HostRequest) -> Reply<usize> {
    const RULE: &str = "`limit` must be a whole number from 1 to 200.";
    let limit = request.param("limit").map_or(Ok(50), str::parse).map_err(|_| invalid("limit", RULE))?;
    check_size("limit", limit, 1..=200, RULE).map(|()| limit)
}

fn read_filters(request: &HostRequest) -> Reply<Filters<'_>> {
    let one_of = |name: &'static str, allowed: &[&str]| match request.param(name) {
        Some(value) if !allowed.contains(&value) => {
            Err(invalid(name, &format!("`{name}` is one of: {}.", allowed.join(", "))))
        }
        value => Ok(value),
    };
    let text = |name: &'static str, max: usize| {
        let Some(text) = request.param(name).map(trim) else { return Ok(None) };
        check_size(name, length(text), 1..=max, &format!("`{name}` has 1 to {max} characters.")).map(|()| Some(text))
    };
    let time = |text: &str| {
        parse_time(text)
            .ok_or_else(|| invalid("updated_after", "`updated_after` is a time in UTC, such as 2026-12-01T10:00:00Z."))
    };
    Ok(Filters {
        asked: one_of("participant", &["me"])?.is_some(),
        with_deleted: one_of("scope", &["visible", "project"])? == Some("project"),
        parent: match text("parent", 128)? {
            None => Parent::Any,
            Some("root") => Parent::Root,
            Some(id) => Parent::Session(parse_uuid(id)),
        },
        started_by: one_of("started_by", &["me", "others", "automated"])?,
        search: text("q", 200)?.map(str::to_lowercase),
        labels: check_labels("label", request.params("label"))?,
        agent: text("agent", 200)?,
        created_by: text("created_by", 200)?,
        updated_after: request.param("updated_after").map(time).transpose()?,
        wants_none: request.query.iter().any(|(name, value)| {
            matches!(name.as_str(), "space_id" | "group" | "team_lead")
                || (value == "only" && !TEXTS.contains(&name.as_str()))
        }),
    })
}

/// The cursor needs no secrecy, since a list only ever walks the caller's own shelves.
fn read_cursor(cursor: &str, binding: &str) -> Option<Place> {
    let (updated_at, id) = cursor.strip_prefix("v1.")?.strip_suffix(binding)?.strip_suffix('.')?.split_once('.')?;
    Some(Place { updated_at: updated_at.parse().ok()?, id: parse_uuid(id)? })
}

fn digest(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

struct Listing<'a> {
    host: &'a Host,
    caller: Caller,
    filters: Filters<'a>,
}

impl<'a> Listing<'a> {
    /// The sessions that match, and the place to go on from unless the list has ended.
    fn page(&self, start: Place, limit: usize) -> (Vec<&'a Session>, Option<Place>) {
        let shelf = match self.filters.parent {
            _ if self.filters.asked => Shelf::Asked(self.caller.user),
            Parent::Any => Shelf::All,
            Parent::Root => Shelf::Roots,
            Parent::Session(id) => Shelf::ChildrenOf(id.unwrap_or_default()),
        };
        let mut sessions = Vec::new();
        for (place, examined) in self.host.state.index().below(self.caller, shelf, start).zip(1..) {
            sessions.extend(self.host.state.session(place.id).filter(|session| self.matches(session)));
            if sessions.len() == limit || examined == MAX_EXAMINED {
                return (sessions, Some(place));
            }
        }
        (sessions, None)
    }

    fn in_scope(&self, session: &Session) -> bool {
        self.filters.with_deleted || session.deleted.is_none()
    }

    fn matches(&self, session: &'a Session) -> bool {
        let has_parent = match self.filters.parent {
            Parent::Any => true,
            Parent::Root => session.parent.is_none(),
            Parent::Session(id) => id.is_some() && session.parent == id,
        };
        let has_starter = match self.filters.started_by {
            None => true,
            Some("me") => session.owner == self.caller.user,
            Some("others") => session.owner != self.caller.user,
            // Every session here was started by a member.
            Some(_) => false,
        };
        let has_labels = |session: &Session| self.filters.labels.iter().all(|label| session.labels.contains(label));
        self.in_scope(session)
            && !self.filters.wants_none
            && self.filters.agent.is_none_or(|agent| session.agent_name() == agent)
            && self.filters.created_by.is_none_or(|user| parse_uuid(user) == Some(session.owner))
            && self.filters.updated_after.is_none_or(|time| session.updated_at > time)
            && has_parent
            && has_starter
            && self.family(session).any(has_labels)
            && self.family(session).any(|session| self.is_found(session))
    }

    /// The sessions whose text and labels count as `session`'s: itself and, in a list of roots, its children.
    fn family(&self, session: &'a Session) -> impl Iterator<Item = &'a Session> {
        let shelf = iter::once(Shelf::ChildrenOf(session.id)).filter(|_| self.filters.parent == Parent::Root);
        let children = shelf.flat_map(|shelf| self.host.state.index().below(self.caller, shelf, Place::TOP));
        let children = children.filter_map(|place| self.host.state.session(place.id));
        iter::once(session).chain(children.filter(|child| self.in_scope(child)))
    }

    fn is_found(&self, session: &Session) -> bool {
        let Some(search) = &self.filters.search else { return true };
        let (owner, owner_id) = (self.host.member(session.owner), session.owner.to_string());
        let texts = [
            session.display_name(),
            Some(session.agent_name()),
            owner.and_then(|owner| owner.name()),
            owner.map(|owner| owner.email()),
            Some(&owner_id),
            Some(SOURCE),
        ];
        let mut texts = texts.into_iter().flatten().chain(session.labels.iter().map(String::as_str));
        texts.any(|text| text.to_lowercase().contains(search)) || session.id.to_string().starts_with(search)
    }

    fn append_ancestors(&self, sessions: &mut Vec<&'a Session>) {
        let parent = |session: &&'a Session| self.host.state.session(session.parent?);
        for session in sessions.clone() {
            for ancestor in iter::successors(parent(&session), parent).take(MAX_ANCESTORS) {
                let is_listed = sessions.iter().any(|listed| listed.id == ancestor.id);
                if !is_listed && self.in_scope(ancestor) && ancestor.is_visible_to(self.caller) {
                    sessions.push(ancestor);
                }
            }
        }
    }

    fn row(&self, session: &Session, origin: &str) -> Value {
        let mut row = self.host.session_view(session, self.caller, View::Row, origin);
        if self.filters.parent == Parent::Root {
            set(&mut row, "child_count", json!(self.host.state.index().child_count(session.id)));
            if self.filters.search.is_some() {
                set(&mut row, "search_match", json!(if self.is_found(session) { "self" } else { "child" }));
            }
        }
        row
    }
}
