//! Everything that a host remembers. Each change goes through a method here, which notes the record to store.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::change_request::ChangeRequest;
use crate::git::Repository;
use crate::index::Index;
use crate::notifications::HostNotification;
use crate::records::{FORMAT, HostRecord, Key, StoreError};
use crate::session::{RequestKey, Session};
use crate::settings::HostFeatures;
use crate::thread::{Prompt, Thread};
use crate::world::World;

#[derive(Serialize, Deserialize)]
pub(crate) struct Project {
    format: u32,
    pub id: Uuid,
    pub account_id: Uuid,
    /// By address. One who leaves the settings stays here, and is the same person on coming back.
    pub identities: BTreeMap<String, Identity>,
    /// The flags that the project has chosen.
    pub features: HostFeatures,
    /// The flags in the settings when it was last opened, to tell an edit there from a choice made since.
    pub configured: HostFeatures,
    pub created_at: u64,
    pub updated_at: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub id: Uuid,
    pub token: String,
    pub joined_at: u64,
}

pub(crate) struct State {
    project: Project,
    sessions: HashMap<Uuid, Session>,
    threads: HashMap<Uuid, Thread>,
    notifications: Vec<HostNotification>,
    repository: Repository,
    change_requests: Vec<ChangeRequest>,
    index: Index,
    by_token: HashMap<String, Uuid>,
    by_sandbox: HashMap<String, Uuid>,
    by_request: HashMap<RequestKey, Uuid>,
    unsaved: BTreeSet<Key>,
}

impl State {
    pub(crate) fn load(records: Vec<HostRecord>, world: &World) -> Result<Self, StoreError> {
        let mut records: Vec<_> = records.into_iter().map(|record| (Key::parse(&record.key), record)).collect();
        // Unknown keys go last, so that data from a later release is refused for its format.
        records.sort_by_key(|(key, _)| (key.is_none(), *key));
        let mut state = match records.first() {
            None => return Ok(Self::new(new_project(world))),
            Some((Some(Key::Project), record)) => Self::new(read_project(record)?),
            Some((_, record)) => return Err(record.damaged("the project's own record is missing")),
        };
        for (key, record) in records.into_iter().skip(1) {
            match key {
                Some(Key::Session(_)) => state.add_session(record.read()?),
                Some(Key::Prompt(session, position)) if position == state.thread(session).prompts().len() => {
                    state.add_prompt(session, record.read()?);
                }
                Some(Key::Notification(position)) if position == state.notifications.len() => {
                    state.add_notification(record.read()?);
                }
                Some(key @ (Key::Blob(_) | Key::Commit(_) | Key::Refs)) => state.repository.load(key, &record)?,
                Some(Key::ChangeRequest(position)) if position == state.change_requests.len() => {
                    state.change_requests.push(record.read()?);
                }
                _ => return Err(record.damaged("its key is unknown, or the record before it is missing")),
            }
        }
        if state.repository.lacks_refs() {
            return Err(StoreError::Damaged { key: Key::Refs.to_string(), problem: "it is missing".to_owned() });
        }
        state.unsaved.clear();
        if state.project.format < FORMAT {
            state.project_mut().format = FORMAT;
        }
        Ok(state)
    }

    fn new(project: Project) -> Self {
        Self {
            project,
            sessions: HashMap::new(),
            threads: HashMap::new(),
            notifications: Vec::new(),
            repository: Repository::default(),
            change_requests: Vec::new(),
            index: Index::default(),
            by_token: HashMap::new(),
            by_sandbox: HashMap::new(),
            by_request: HashMap::new(),
            unsaved: BTreeSet::from([Key::Project]),
        }
    }

    /// The records that have changed since the last call.
    pub(crate) fn take_writes(&mut self) -> serde_json::Result<Vec<HostRecord>> {
        self.unsaved.extend(self.repository.take_unsaved());
        let write = |key: Key| {
            let value = match key {
                Key::Project => serde_json::to_string(&self.project),
                Key::Session(id) => serde_json::to_string(&self.sessions.get(&id)),
                Key::Prompt(id, position) => {
                    serde_json::to_string(&self.threads.get(&id).and_then(|thread| thread.prompts().get(position)))
                }
                Key::Notification(position) => serde_json::to_string(&self.notifications.get(position)),
                Key::Blob(_) | Key::Commit(_) | Key::Refs => self.repository.record(key),
                Key::ChangeRequest(position) => serde_json::to_string(&self.change_requests.get(position)),
            };
            Ok(HostRecord { key: key.to_string(), value: value? })
        };
        mem::take(&mut self.unsaved).into_iter().map(write).collect()
    }

    pub(crate) fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn project_mut(&mut self) -> &mut Project {
        self.unsaved.insert(Key::Project);
        &mut self.project
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    /// Deleted or not, as with the three lookups below.
    pub(crate) fn session(&self, id: Uuid) -> Option<&Session> {
        self.sessions.get(&id)
    }

    pub(crate) fn session_by_token(&self, token: &str) -> Option<&Session> {
        self.session(*self.by_token.get(token)?)
    }

    pub(crate) fn session_by_sandbox(&self, external_id: &str) -> Option<&Session> {
        self.session(*self.by_sandbox.get(external_id)?)
    }

    /// The newest session that was created under `key`.
    pub(crate) fn session_by_request(&self, key: &RequestKey) -> Option<&Session> {
        self.session(*self.by_request.get(key)?)
    }

    pub(crate) fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.sessions.values()
    }

    pub(crate) fn add_session(&mut self, session: Session) {
        if let Some(key) = &session.request_key
            && self.session_by_request(key).is_none_or(|earlier| earlier.created_at <= session.created_at)
        {
            self.by_request.insert(key.clone(), session.id);
        }
        self.by_token.insert(session.token.clone(), session.id);
        self.by_sandbox.insert(session.sandbox.external_id.clone(), session.id);
        self.index.add(&session);
        self.unsaved.insert(Key::Session(session.id));
        self.sessions.insert(session.id, session);
    }

    pub(crate) fn edit_session(&mut self, id: Uuid, change: impl FnOnce(&mut Session)) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        self.index.remove(session);
        change(session);
        self.index.add(session);
        self.unsaved.insert(Key::Session(id));
    }

    pub(crate) fn thread(&self, session: Uuid) -> &Thread {
        static EMPTY: Thread = Thread::new();
        self.threads.get(&session).unwrap_or(&EMPTY)
    }

    pub(crate) fn add_prompt(&mut self, session: Uuid, prompt: Prompt) {
        let position = self.threads.entry(session).or_default().push(prompt);
        self.unsaved.insert(Key::Prompt(session, position));
    }

    pub(crate) fn edit_prompt(&mut self, session: Uuid, position: usize, change: impl FnOnce(&mut Prompt)) {
        let Some(thread) = self.threads.get_mut(&session) else { return };
        thread.edit(position, change);
        self.unsaved.insert(Key::Prompt(session, position));
    }

    pub(crate) fn notifications(&self) -> &[HostNotification] {
        &self.notifications
    }

    pub(crate) fn add_notification(&mut self, notification: HostNotification) {
        self.unsaved.insert(Key::Notification(self.notifications.len()));
        self.notifications.push(notification);
    }

    pub(crate) fn repository(&self) -> &Repository {
        &self.repository
    }

    /// It notes its own records.
    pub(crate) fn repository_mut(&mut self) -> &mut Repository {
        &mut self.repository
    }

    /// In the order of their numbers.
    pub(crate) fn change_requests(&self) -> &[ChangeRequest] {
        &self.change_requests
    }

    /// Adds the next one, or replaces the one that has its number.
    pub(crate) fn put_change_request(&mut self, request: ChangeRequest) {
        let position = request.number.saturating_sub(1);
        self.unsaved.insert(Key::ChangeRequest(position));
        match self.change_requests.get_mut(position) {
            Some(earlier) => *earlier = request,
            None => self.change_requests.push(request),
        }
    }
}

fn new_project(world: &World) -> Project {
    Project {
        format: FORMAT,
        id: world.uuid(),
        account_id: world.uuid(),
        identities: BTreeMap::new(),
        features: HostFeatures::default(),
        configured: HostFeatures::default(),
        created_at: world.now,
        updated_at: world.now,
    }
}

fn read_project(record: &HostRecord) -> Result<Project, StoreError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match record.read()? {
        Versioned { format } if format > FORMAT => Err(StoreError::TooNew { format }),
        _ => record.read(),
    }
}
