//! A request whose token was accepted, and the checks that every route begins with.

use uuid::Uuid;

use crate::host::Host;
use crate::http::{HostRequest, HostResponse, Reply, plain};
use crate::session::{Caller, Session};
use crate::world::parse_uuid;

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub caller: Caller,
    pub request: &'a HostRequest,
    pub body: &'a [u8],
}

/// The two ids in a session's path.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub project: &'a str,
    pub session: &'a str,
}

impl Call<'_> {
    pub(super) fn enter_project(self, host: &Host, project: &str, permission: &str) -> Reply<()> {
        if parse_uuid(project) != Some(host.state.project().id) {
            return Err(plain(404, "There is no such project."));
        }
        host.authorize(self.caller, permission)
    }

    /// The session that the path names, whether or not the caller may see it.
    pub(super) fn find<'h>(self, host: &'h Host, target: Target<'_>, permission: &str) -> Reply<&'h Session> {
        let id: Uuid = parse_uuid(target.session).ok_or_else(|| plain(400, "A session id is a UUID."))?;
        self.enter_project(host, target.project, permission)?;
        host.state.session(id).ok_or_else(no_such_session)
    }

    pub(super) fn open<'h>(self, host: &'h Host, target: Target<'_>, permission: &str) -> Reply<&'h Session> {
        let session = self.find(host, target, permission)?;
        if session.deleted.is_none() && session.is_visible_to(self.caller) {
            Ok(session)
        } else {
            Err(no_such_session())
        }
    }
}

/// One reply for a session that is missing and for one that is hidden.
pub(super) fn no_such_session() -> HostResponse {
    plain(404, "There is no such session.")
}
