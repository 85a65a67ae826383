//! The MCP endpoint: stateless Streamable HTTP with JSON replies. Its tool calls the ordinary routes as the caller.

use remit_messages::text::shorten;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Target};
use super::{ask, create, prompts, session};
use crate::body::parse_json;
use crate::host::Host;
use crate::http::{HostRequest, HostResponse, Reply, ok};
use crate::session::Caller;
use crate::world::parse_uuid;

const PROTOCOL_VERSIONS: [&str; 3] = ["2025-11-25", DEFAULT_PROTOCOL_VERSION, "2025-03-26"];
const DEFAULT_PROTOCOL_VERSION: &str = "2025-06-18";
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const MAX_RESULT_TEXT: usize = 60_000;
const TOOL: &str = "send_message";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Arguments {
    session_id: Option<String>,
    to: Option<Vec<String>>,
    project_id: Option<String>,
    text: String,
}

pub(super) fn respond(host: &mut Host, request: &HostRequest, body: &[u8]) -> Reply {
    let caller = host.authenticate(request).map_err(|_| unauthorized(&request.origin))?;
    if request.method != "POST" {
        return Err(HostResponse::json(405, &json!({ "error": "method_not_allowed" })).with_header("allow", "POST"));
    }
    let message = parse_json(body).unwrap_or_default();
    let Some(method) = message.get("method").and_then(Value::as_str) else {
        return Err(failure(400, &Value::Null, INVALID_REQUEST, "Send one JSON-RPC request, with a `method`."));
    };
    let Some(id) = message.get("id").filter(|id| !id.is_null()) else { return Ok(HostResponse::empty(202)) };
    let param = |name: &str| message.get("params").and_then(|params| params.get(name));
    let result = match method {
        "initialize" => initialize(host, param("protocolVersion").and_then(Value::as_str)),
        "ping" => json!({}),
        "tools/list" => json!({ "tools": [tool()] }),
        "tools/call" => match call_tool(host, caller, &request.origin, param("name"), param("arguments")) {
            Ok(result) => json!({ "content": content(&format!("{result:#}")) }),
            Err(problem) => json!({ "content": content(&problem), "isError": true }),
        },
        _ => return Err(failure(200, id, METHOD_NOT_FOUND, "This server has no such method.")),
    };
    ok(&json!({ "jsonrpc": "2.0", "id": id, "result": result }))
}

fn unauthorized(origin: &str) -> HostResponse {
    let body = json!({ "error": "unauthorized", "error_description": "Send a member's token as the bearer token." });
    let metadata = format!("{origin}/.well-known/oauth-protected-resource/v1/mcp");
    HostResponse::json(401, &body)
        .with_header("www-authenticate", format!("Bearer resource_metadata=\"{metadata}\", scope=\"kortix\""))
}

fn failure(status: u16, id: &Value, code: i32, message: &str) -> HostResponse {
    HostResponse::json(status, &json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } }))
}

fn content(text: &str) -> Value {
    json!([{ "type": "text", "text": shorten(text, MAX_RESULT_TEXT) }])
}

fn initialize(host: &Host, wanted: Option<&str>) -> Value {
    json!({
        "protocolVersion": wanted.filter(|version| PROTOCOL_VERSIONS.contains(version)).unwrap_or(DEFAULT_PROTOCOL_VERSION),
        "serverInfo": { "name": "kortix", "title": "Kortix", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": { "tools": {} },
        "instructions": format!("A local stand-in for Kortix, with one project: {}.", host.project_id()),
    })
}

fn tool() -> Value {
    json!({
        "name": TOOL,
        "description": "Send `text` to a session (give `session_id`), or put it to people as a question in a new \
                        conversation (give their email addresses in `to`, and `project_id`). It does not wait for an answer.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "session_id": { "type": "string" },
                "to": { "type": "array", "items": { "type": "string" }, "minItems": 1, "maxItems": ask::MAX_PEOPLE },
                "project_id": { "type": "string" },
                "text": { "type": "string" },
            },
            "required": ["text"],
            "additionalProperties": false,
        },
        "annotations": { "readOnlyHint": false, "openWorldHint": true },
    })
}

fn call_tool(
    host: &mut Host,
    caller: Caller,
    origin: &str,
    name: Option<&Value>,
    arguments: Option<&Value>,
) -> Result<Value, String> {
    if name.and_then(Value::as_str) != Some(TOOL) {
        return Err(format!("The only tool is `{TOOL}`."));
    }
    let arguments = arguments.filter(|arguments| arguments.is_object()).ok_or("`arguments` must be an object.")?;
    let arguments = Arguments::deserialize(arguments).map_err(|error| format!("Bad arguments: {error}."))?;
    // None of the outer request's headers, such as an Idempotency-Key, reaches the routes.
    let request = HostRequest { origin: origin.to_owned(), ..HostRequest::default() };
    let call = Call { caller, request: &request, body: &[] };
    let result = match arguments {
        Arguments { session_id: Some(id), to: None, text, .. } => message_session(host, call, &id, &text),
        Arguments { session_id: None, to: Some(to), project_id: Some(project), text } => {
            ask_people(host, call, &project, &to, &text)
        }
        _ => return Err("Give either `session_id`, or `to` with `project_id`.".to_owned()),
    };
    result.map_err(|refusal| format!("HTTP {}\n{}", refusal.status, refusal.body.unwrap_or_default()))
}

/// Reads the session first, so the right to answer an unseen session does not help here.
fn message_session(host: &mut Host, call: Call<'_>, id: &str, text: &str) -> Reply<Value> {
    let project = host.project_id();
    let target = Target { project: &project, session: id };
    session::get(host, call, target)?;
    let prompt = json!({
        "client_message_id": host.world.uuid(),
        "message_id": host.world.message_id(None),
        "parts": [{ "type": "text", "text": text }],
        "remint_on_delivery": true,
    });
    prompts::create(host, Call { body: prompt.to_string().as_bytes(), ..call }, target)?;
    Ok(json!({ "queued": true, "session_id": parse_uuid(id) }))
}

fn ask_people(host: &mut Host, call: Call<'_>, project: &str, to: &[String], text: &str) -> Reply<Value> {
    let ask = json!({ "participants": to, "initial_prompt": text });
    let created = create::create(host, Call { body: ask.to_string().as_bytes(), ..call }, project)?;
    let session: Value = created.body.and_then(|body| body.parse().ok()).unwrap_or_default();
    Ok(json!({ "session_id": session.get("session_id"), "project_id": host.project_id(), "to": to }))
}
