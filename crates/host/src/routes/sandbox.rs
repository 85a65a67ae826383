//! The sandbox that is not there: starting it, and what its daemon would answer through the proxy.

use serde_json::{Value, json};

use super::call::{Call, Target};
use super::transcript;
use crate::body::Fields;
use crate::events::HostPermissionAnswer;
use crate::governance::{AgentChoice, capabilities};
use crate::host::Host;
use crate::http::{HostResponse, Reply, coded, envelope, ok, plain};
use crate::permission::{PROJECT_READ, SESSION_READ, SESSION_START};
use crate::session::{Approval, Session};
use crate::views::{DAEMON_PORT, PROVIDER, runtime_path};
use crate::world::iso_time;

pub(super) fn start(host: &mut Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let session = call.open(host, target, SESSION_START)?;
    host.runnable_agent(call.caller, AgentChoice { named: None, created_with: session.agent.as_deref() })?;
    if session.sandbox.started_at.is_none() && call.request.is_on("keep_stopped") {
        return ok(
            &json!({ "stage": "stopped", "retriable": false, "agent_name": session.agent_name(), "sandbox": null }),
        );
    }
    let (sandbox, project, now) = (&session.sandbox, host.state.project(), host.world.now);
    let path = runtime_path(&sandbox.external_id);
    let started = json!({
        "stage": "ready",
        "retriable": false,
        "agent_name": session.agent_name(),
        "sandbox": {
            "sandbox_id": session.id,
            "session_id": session.id,
            "project_id": project.id,
            "account_id": project.account_id,
            "provider": PROVIDER,
            "external_id": sandbox.external_id,
            "base_url": format!("{}/v1{path}", call.request.origin),
            "status": "active",
            "config": {},
            "metadata": {},
            "last_used_at": null,
            "created_at": iso_time(session.created_at),
            "updated_at": iso_time(sandbox.started_at.unwrap_or(now)),
        },
        "runtime_session_id": sandbox.runtime_session_id,
        "opencode_session_id": sandbox.runtime_session_id,
        "runtime_url": path,
    });
    if sandbox.started_at.is_none() {
        host.state.edit_session(session.id, |session| session.wake(now));
    }
    ok(&started)
}

pub(super) fn proxy(host: &mut Host, call: Call<'_>, external_id: &str, port: &str, path: &[&str]) -> Reply {
    let session = host.state.session_by_sandbox(external_id).filter(|session| session.deleted.is_none());
    let mut session = session.ok_or_else(|| plain(404, "There is no such sandbox."))?.clone();
    if !session.is_visible_to(call.caller) {
        return Err(envelope(403, "That sandbox belongs to a session that you may not see."));
    }
    let method = call.request.method.as_str();
    let permission = match (method, path) {
        ("GET", ["kortix", "health"]) => PROJECT_READ,
        ("GET", _) => SESSION_READ,
        _ => SESSION_START,
    };
    host.authorize(call.caller, permission)?;
    if port != DAEMON_PORT.to_string() {
        return Err(plain(404, "Nothing listens on that port."));
    }
    if session.sandbox.started_at.is_none() {
        if method != "POST" {
            return Err(not_ready());
        }
        let now = host.world.now;
        session.wake(now);
        host.state.edit_session(session.id, |session| session.wake(now));
    }
    daemon(host, call, &session, path)
}

fn daemon(host: &mut Host, call: Call<'_>, session: &Session, path: &[&str]) -> Reply {
    let conversation = &session.sandbox.runtime_session_id;
    let waiting = session.sandbox.turn.iter().flat_map(|turn| &turn.approvals);
    match (call.request.method.as_str(), path) {
        ("GET", ["kortix", "health"]) => ok(&health(host, call, session)),
        ("GET", ["kortix", "runtime" | "opencode", "messages", id]) if id == conversation => {
            transcript::runtime_messages(host, call, session)
        }
        ("GET", ["permission"]) => ok(&waiting.map(|approval| request_view(approval, conversation)).collect()),
        ("GET", ["kortix", "runtime", "pending"]) => {
            let status = if session.sandbox.turn.is_some() { "busy" } else { "idle" };
            ok(
                &json!({ "statuses": { conversation: status }, "questions": [], "permissions": pending_permissions(session) }),
            )
        }
        ("POST", ["permission", id, "reply"]) => answer(host, call, session, id, &json!(true)),
        ("POST", ["kortix", "runtime", "permissions", id, "reply"]) => {
            answer(host, call, session, id, &json!({ "ok": true }))
        }
        _ => Err(harness_feature(session, path)),
    }
}

fn health(host: &Host, call: Call<'_>, session: &Session) -> Value {
    let sandbox = &session.sandbox;
    let turn = (call.request.param("turn") == Some("1")).then(|| json!({ "in_flight": sandbox.turn.is_some() }));
    json!({
        "daemon": "ok",
        "status": "ok",
        "runtimeReady": true,
        "boot_error": null,
        "capabilities": capabilities(sandbox.pi),
        "harness": {
            "id": sandbox.harness(),
            "version": null,
            "state": "ok",
            "ready": true,
            "error": null,
            "session": { "id": sandbox.runtime_session_id, "required": true },
            "turn": turn,
            "details": {},
        },
        "uptime_s": sandbox.started_at.map(|at| host.world.now.saturating_sub(at) / 1000),
        "repo_ready": true,
        "branch": session.id,
    })
}

/// The tool calls that wait for a person, as newer routes give them.
pub(super) fn pending_permissions(session: &Session) -> Value {
    let conversation = &session.sandbox.runtime_session_id;
    let entry = |approval: &Approval| {
        let (payload, asked_at) = (request_view(approval, conversation), iso_time(approval.asked_at));
        json!({ "id": approval.id, "thread_id": conversation, "asked_at": asked_at, "payload": payload })
    };
    session.sandbox.turn.iter().flat_map(|turn| &turn.approvals).map(entry).collect()
}

fn request_view(approval: &Approval, conversation: &str) -> Value {
    json!({
        "id": approval.id,
        "sessionID": conversation,
        "permission": approval.permission,
        "patterns": approval.patterns,
        "always": approval.always,
        "metadata": {},
    })
}

fn answer(host: &mut Host, call: Call<'_>, session: &Session, id: &str, success: &Value) -> Reply {
    let mut fields = Fields::parse(call.body)?;
    let answer = HostPermissionAnswer { reply: fields.require("reply")?, message: fields.take("message")? };
    let approval = session.sandbox.turn.iter().flat_map(|turn| &turn.approvals).find(|approval| approval.id == id);
    let approval = approval.ok_or_else(|| plain(404, "No such request is waiting."))?;
    host.answer_permission(session.id, approval.clone(), answer);
    ok(success)
}

/// The reply to a route of the harness itself. None runs here, but a feature that pi lacks is refused as pi does it.
fn harness_feature(session: &Session, path: &[&str]) -> HostResponse {
    let capability = match path {
        ["session", _, "revert" | "unrevert"] => "session.rewind",
        ["session", _, "fork"] => "session.fork",
        ["session", _, "todo"] => "session.todo",
        ["session", _, "shell"] => "session.shell",
        ["session", _, "summarize"] => "session.compact",
        ["session", _, "command"] => "session.commands",
        ["mcp", ..] => "session.mcp",
        ["tui", ..] => "session.attach",
        ["global", "config"] if !session.sandbox.pi => "session.config",
        _ => return plain(404, "The sandbox has no such route."),
    };
    if capabilities(session.sandbox.pi).contains(&capability) {
        coded(501, "not_simulated", &format!("This harness has `{capability}`, but the local host runs no harness."))
    } else {
        coded(501, "feature_not_supported", &format!("The pi harness does not have `{capability}`."))
    }
}

fn not_ready() -> HostResponse {
    let body = json!({
        "error": "The session is stopped. Start it, or send it a prompt.",
        "port": DAEMON_PORT,
        "status": 503,
        "hop": "control_plane",
        "upstream_status": null,
        "code": "sandbox_not_ready",
        "retry": true,
    });
    HostResponse::json(503, &body).with_header("x-kortix-proxy-hop", "control_plane")
}
