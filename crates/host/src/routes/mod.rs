//! Every route.

mod account;
mod agents;
mod ask;
mod call;
mod change_requests;
mod create;
mod files;
mod list;
mod log;
mod mcp;
mod merge;
mod project;
mod prompts;
mod sandbox;
mod session;
mod transcript;

use percent_encoding::percent_decode_str;

use self::call::{Call, Target};
use self::change_requests::Address;
use crate::host::Host;
use crate::http::{HostRequest, HostResponse, Reply, unknown_route};

impl Host {
    pub fn handle(&mut self, request: &HostRequest, body: &[u8], now: u64) -> HostResponse {
        self.world.now = now;
        respond(self, request, body).unwrap_or_else(|refusal| refusal)
    }
}

fn respond(host: &mut Host, request: &HostRequest, body: &[u8]) -> Reply {
    let path = request.path.strip_prefix("/v1/").ok_or_else(unknown_route)?;
    let segments = path.strip_suffix('/').unwrap_or(path).split('/');
    let segments: Vec<_> = segments.map(|segment| percent_decode_str(segment).decode_utf8_lossy()).collect();
    let path: Vec<&str> = segments.iter().map(AsRef::as_ref).collect();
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
        ("GET", ["projects", p, "files"]) => files::list(host, call, p),
        ("GET", ["projects", p, "files", "content"]) => files::read(host, call, p),
        ("PUT", ["projects", p, "files", "content"]) => files::write(host, call, p),
        ("GET", ["projects", p, "branches"]) => files::branches(host, call, p),
        ("GET", ["projects", p, "agents", agent, "config"]) => agents::get_config(host, call, p, agent),
        ("PUT", ["projects", p, "agents", agent, "config"]) => agents::put_config(host, call, p, agent),
        ("PUT", ["projects", p, "agents", agent, "scope"]) => agents::put_scope(host, call, p, agent),
        ("PUT", ["projects", p, "default-agent"]) => agents::put_default(host, call, p),
        ("POST", ["projects", p, "secrets", secret, "grant"]) => agents::grant_secret(host, call, p, secret),
        ("GET", ["projects", p, "change-requests"]) => change_requests::list(host, call, p),
        ("POST", ["projects", p, "change-requests"]) => change_requests::open(host, call, p),
        (method, ["projects", project, "change-requests", id, rest @ ..]) => {
            let address = Address { project, id };
            match (method, rest) {
                ("GET", []) => change_requests::get(host, call, address),
                ("PATCH", []) => change_requests::update(host, call, address),
                ("GET", ["diff"]) => change_requests::diff(host, call, address),
                ("POST", ["close"]) => change_requests::close(host, call, address),
                ("POST", ["reopen"]) => change_requests::reopen(host, call, address),
                ("POST", ["request-changes"]) => change_requests::request_changes(host, call, address),
                ("GET", ["merge-preview"]) => merge::preview(host, call, address),
                ("POST", ["merge"]) => merge::merge(host, call, address),
                _ => Err(unknown_route()),
            }
        }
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
                ("POST", ["commit-push"]) => files::commit_push(host, call, target),
                ("POST", ["prompts"]) => prompts::create(host, call, target),
                ("GET", ["prompts"]) => prompts::list(host, call, target),
                ("GET", ["log"]) => log::page(host, call, target),
                ("GET", ["transcript"]) => transcript::transcript(host, call, target),
                ("GET", ["message-authors"]) => transcript::authors(host, call, target),
                _ => Err(unknown_route()),
            }
        }
        _ => Err(unknown_route()),
    }
}
