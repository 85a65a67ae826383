//! Every route, and the checks that they share.

mod account;
mod ask;
mod create;
mod list;
mod mcp;
mod project;
mod prompts;
mod sandbox;
mod session;
mod transcript;

use uuid::Uuid;

use crate::host::Host;
use crate::http::{HostRequest, HostResponse, Reply, plain, unknown_route};
use crate::session::{Caller, Session};
use crate::world::parse_uuid;

pub(crate) const PROJECT_READ: &str = "project.read";
pub(crate) const SESSION_READ: &str = "project.session.read";
pub(crate) const SESSION_START: &str = "project.session.start";

/// A request whose token was accepted.
#[derive(Clone, Copy)]
struct Call<'a> {
    caller: Caller,
    request: &'a HostRequest,
    body: &'a [u8],
}

pub(crate) fn respond(host: &mut Host, request: &HostRequest, body: &[u8]) -> Reply {
    let path = request.path.strip_prefix("/v1/").ok_or_else(unknown_route)?;
    let path: Vec<&str> = path.strip_suffix('/').unwrap_or(path).split('/').collect();
    match path.as_slice() {
        ["mcp"] => mcp::respond(host, request, body),
        ["projects" | "accounts" | "p", ..] => {
            let caller = host.authenticate(request)?;
            route(host, Call { caller, request, body }, &path)
        }
        _ => Err(unknown_route()),
    }
}

fn route(host: &mut Host, call: Call<'_>, path: &[&str]) -> Reply {
    match (call.request.method.as_str(), path) {
        ("GET", ["accounts", "me"]) => account::me(host, call),
        ("GET", ["accounts", account, "iam", rest @ ..]) => account::iam(host, call, account, rest),
        (_, ["p", sandbox, port, rest @ ..]) => sandbox::proxy(host, call, sandbox, port, rest),
        ("GET", ["projects"]) => project::list(host, call),
        ("GET", ["projects", p]) => project::get(host, call, p),
        ("PATCH", ["projects", p, "features"]) => project::set_feature(host, call, p),
        ("GET", ["projects", p, "detail"]) => project::detail(host, call, p),
        ("GET", ["projects", p, "files"]) => project::list_files(host, call, p),
        ("GET", ["projects", p, "files", "content"]) => project::read_file(host, call, p),
        ("GET", ["projects", p, "access"]) => account::access(host, call, p),
        ("GET", ["projects", p, "agent-identities"]) => account::project_identities(host, call, p),
        ("POST", ["projects", p, "sessions"]) => create::create(host, call, p),
        ("GET", ["projects", p, "sessions"]) => list::list(host, call, p),
        (method, ["projects", project, "sessions", session, rest @ ..]) => {
            let target = Target { project, session };
            match (method, rest) {
                ("GET", []) => session::get(host, call, target),
                ("PATCH", []) => session::update(host, call, target),
                ("DELETE", []) => session::delete(host, call, target),
                ("PUT", ["sharing"]) => session::share(host, call, target),
                ("POST", ["stop"]) => session::stop(host, call, target),
                ("POST", ["start"]) => sandbox::start(host, call, target),
                ("POST", ["prompts"]) => prompts::create(host, call, target),
                ("GET", ["prompts"]) => prompts::list(host, call, target),
                ("GET", ["transcript"]) => transcript::transcript(host, call, target),
                ("GET", ["message-authors"]) => transcript::authors(host, call, target),
                _ => Err(unknown_route()),
            }
        }
        _ => Err(unknown_route()),
    }
}

/// The two ids in a session's path.
#[derive(Clone, Copy)]
struct Target<'a> {
    project: &'a str,
    session: &'a str,
}

impl Call<'_> {
    fn enter_project(self, host: &Host, project: &str, permission: &str) -> Reply<()> {
        if parse_uuid(project) != Some(host.state.project().id) {
            return Err(plain(404, "There is no such project."));
        }
        host.authorize(self.caller, permission)
    }

    /// The session that the path names, whether or not the caller may see it.
    fn find<'h>(self, host: &'h Host, target: Target<'_>, permission: &str) -> Reply<&'h Session> {
        let id: Uuid = parse_uuid(target.session).ok_or_else(|| plain(400, "A session id is a UUID."))?;
        self.enter_project(host, target.project, permission)?;
        host.state.session(id).ok_or_else(no_such_session)
    }

    fn open<'h>(self, host: &'h Host, target: Target<'_>, permission: &str) -> Reply<&'h Session> {
        let session = self.find(host, target, permission)?;
        if session.deleted.is_none() && session.is_visible_to(self.caller) {
            Ok(session)
        } else {
            Err(no_such_session())
        }
    }
}

/// One reply for a session that is missing and for one that is hidden.
fn no_such_session() -> HostResponse {
    plain(404, "There is no such session.")
}
