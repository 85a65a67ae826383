//! Creating a session. The checks run in Kortix's order, and a refused request changes nothing.

use remit_messages::text::trim;
use serde_json::Value;
use uuid::{Uuid, Version};

use super::ask::{self, Ask, Asking};
use super::call::Call;
use super::prompts;
use crate::body::{Fields, Object, refuse_server_keys};
use crate::events::HostEvent;
use crate::git::DEFAULT_BRANCH;
use crate::governance::AgentChoice;
use crate::host::Host;
use crate::http::{HostResponse, Reply, coded, invalid, plain};
use crate::notifications::HostNotificationType;
use crate::permission::SESSION_START;
use crate::session::{Caller, RequestKey, Sandbox, Session, Sharing};
use crate::settings::Flag;
use crate::thread::{Prompt, PromptKind, text_part};
use crate::views::View;
use crate::world::parse_uuid;

/// What a repeated `Idempotency-Key` must come with unchanged, and the code if it does not.
const LAUNCH_FIELDS: [(&str, &str); 3] = [
    ("secrets", "IDEMPOTENCY_SECRETS_CONFLICT"),
    ("runtime_context", "IDEMPOTENCY_CONTEXT_CONFLICT"),
    ("connector_bindings", "IDEMPOTENCY_BINDING_CONFLICT"),
];

struct Body {
    participants: Option<Vec<String>>,
    initial_prompt: Option<String>,
    pending: PendingPrompt,
    name: Option<String>,
    agent: Option<String>,
    base_ref: Option<String>,
    id: Option<Uuid>,
    model: Option<String>,
    labels: Vec<String>,
    metadata: Object,
    launch: Object,
}

impl Body {
    fn asking(&self) -> Option<Asking<'_>> {
        Some(Asking {
            participants: self.participants.as_deref()?,
            question: self.initial_prompt.as_deref().or(self.pending.text.as_deref()),
            has_parts: !self.pending.parts.is_empty(),
        })
    }
}

#[derive(Default)]
struct PendingPrompt {
    text: Option<String>,
    parts: Vec<Value>,
    agent: Option<String>,
}

pub(super) fn create(host: &mut Host, call: Call<'_>, project: &str) -> Reply {
    let caller = call.caller;
    let mut body = read_body(call.body)?;
    refuse_server_keys(&body.metadata, &[])?;
    call.enter_project(host, project, SESSION_START)?;
    let agent = host.runnable_agent(caller, AgentChoice { named: body.agent.as_deref(), created_with: None })?;
    let given_key = call.request.header("idempotency-key").map(check_key).transpose()?;
    let ask = body.asking().map(|asking| ask::check(host, &asking, agent.as_deref())).transpose()?;
    let first_prompts = match &ask {
        Some(ask) => vec![ask.prompt(host, caller)],
        None => first_prompts(host, caller, &mut body, agent.as_deref())?,
    };

    let key = given_key.or_else(|| ask.as_ref().map(|ask| ask.key(host, caller)));
    if let Some(earlier) = key.as_ref().and_then(|key| earlier_session(host, key)) {
        check_repeat(earlier, caller, &body)?;
        return Ok(HostResponse::json(201, &host.session_view(earlier, caller, View::Repeated, &call.request.origin)));
    }
    if body.id.is_some_and(|id| host.state.session(id).is_some()) {
        return Err(plain(409, "That session id is taken."));
    }

    let session = new_session(host, caller, body, agent, ask.as_ref(), key);
    let (id, title) = (session.id, session.title().to_owned());
    host.events.push(HostEvent::SessionCreated {
        id: id.to_string(),
        title: title.clone(),
        agent: session.agent_name().to_owned(),
        token: session.token.clone(),
    });
    host.state.add_session(session);
    for prompt in first_prompts {
        host.enqueue(id, prompt);
    }
    host.notify(id, HostNotificationType::Question, &title);
    super::session::show(host, call, id, 201, View::Created)
}

fn read_body(body: &[u8]) -> Reply<Body> {
    let mut fields = Fields::parse(body)?;
    let participants = fields.take_raw("participants").map(ask::read_participants).transpose()?;
    let pending = fields.take("pending_prompt")?.map(|pending| read_pending(Fields(pending))).transpose()?;
    let id = fields.take_text(&["session_id", "sessionId"])?.map(|id| {
        let id = parse_uuid(&id).filter(|id| id.get_version() == Some(Version::Random));
        id.ok_or_else(|| invalid("session_id", "`session_id` must be a version 4 UUID."))
    });
    let launch = [
        fields.take_small::<Vec<String>>("secrets")?.map(Value::from),
        fields.take_small("runtime_context")?,
        fields.take_small("connector_bindings")?,
    ];
    let launch = LAUNCH_FIELDS.iter().zip(launch).filter_map(|((key, _), value)| Some(((*key).to_owned(), value?)));
    let body = Body {
        participants,
        initial_prompt: fields.take_text(&["initial_prompt", "initialPrompt"])?,
        pending: pending.unwrap_or_default(),
        name: fields.take_name(&["name"])?,
        agent: fields.take_name(&["agent_name", "agentName"])?,
        base_ref: fields.take_name(&["base_ref", "baseRef"])?,
        id: id.transpose()?,
        model: fields.take_name(&["opencode_model"])?,
        labels: fields.take_labels()?.unwrap_or_default(),
        metadata: fields.take_metadata()?,
        launch: launch.collect(),
    };
    // These choose a real sandbox, or how a title is generated.
    fields.take_text(&["sandbox_slug", "provider", "title_source"])?;
    fields.finish()?;
    Ok(body)
}

fn read_pending(mut fields: Fields) -> Reply<PendingPrompt> {
    Ok(PendingPrompt {
        text: fields.take_text(&["text"])?,
        parts: fields.take("parts")?.unwrap_or_default(),
        agent: fields.take_name(&["agent"])?,
    })
}

fn check_key(key: &str) -> Reply<RequestKey> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.:+/=-".contains(&byte);
    if (1..=255).contains(&key.len()) && key.bytes().all(allowed) {
        return Ok(RequestKey::Header(key.to_owned()));
    }
    Err(coded(400, "INVALID_IDEMPOTENCY_KEY", "An Idempotency-Key has 1 to 255 letters, digits or any of _.:+/=-"))
}

/// The prompts that a session without participants starts with. None gets a header.
fn first_prompts(host: &Host, caller: Caller, body: &mut Body, agent: Option<&str>) -> Reply<Vec<Prompt>> {
    let initial = body.initial_prompt.take().map(|text| {
        let author = caller.session.map(|_| caller.sender());
        prompts::from_host(host, PromptKind::Initial, vec![text_part(trim(&text).to_owned())], author)
    });
    let pending = std::mem::take(&mut body.pending);
    let parts = match pending.text {
        _ if !pending.parts.is_empty() => prompts::check_parts(pending.parts)?,
        Some(text) => vec![text_part(text)],
        None => return Ok(initial.into_iter().collect()),
    };
    let agent = host.runnable_agent(caller, AgentChoice { named: pending.agent.as_deref(), created_with: agent })?;
    let pending = Prompt { agent, ..prompts::from_host(host, PromptKind::Message, parts, Some(caller.sender())) };
    Ok(initial.into_iter().chain([pending]).collect())
}

fn earlier_session<'h>(host: &'h Host, key: &RequestKey) -> Option<&'h Session> {
    let has_lapsed = |earlier: &Session| match key {
        RequestKey::Header(_) => false,
        RequestKey::Ask(_) => host.world.now >= earlier.created_at.saturating_add(ask::REPEAT_WINDOW_MS),
    };
    host.state.session_by_request(key).filter(|earlier| !has_lapsed(earlier))
}

fn check_repeat(earlier: &Session, caller: Caller, body: &Body) -> Reply<()> {
    // Otherwise, guessing someone's key would read their session.
    if !earlier.is_visible_to(caller) {
        return Err(coded(409, "IDEMPOTENCY_KEY_CONFLICT", "Another caller has used that Idempotency-Key."));
    }
    if earlier.deleted.is_some() {
        return Err(coded(409, "IDEMPOTENCY_KEY_SESSION_DELETED", "The session that this request made is deleted."));
    }
    match LAUNCH_FIELDS.iter().find(|(field, _)| earlier.launch.get(*field) != body.launch.get(*field)) {
        Some((field, code)) => Err(coded(409, code, &format!("This request was first made with other `{field}`."))),
        None => Ok(()),
    }
}

fn new_session(
    host: &Host,
    caller: Caller,
    body: Body,
    agent: Option<String>,
    ask: Option<&Ask>,
    request_key: Option<RequestKey>,
) -> Session {
    let world = &host.world;
    let parent = caller.session.and_then(|id| host.state.session(id));
    let people = ask.map(|ask| ask.people.clone());
    Session {
        id: body.id.unwrap_or_else(|| world.uuid()),
        token: world.token("kortix_sb_"),
        owner: caller.user,
        parent: caller.session,
        behind: parent.map_or(Some(caller.user), |parent| parent.behind),
        cleared_at: None,
        name: body.name.or_else(|| ask.map(Ask::title)),
        custom_name: None,
        labels: body.labels,
        metadata: body.metadata,
        base_ref: body.base_ref.unwrap_or_else(|| DEFAULT_BRANCH.to_owned()),
        model: body.model,
        participants: people.clone().unwrap_or_default(),
        awaiting: people.clone().unwrap_or_default(),
        sharing: people.map_or(Sharing::Private, Sharing::Members),
        sandbox: Sandbox {
            external_id: world.id::<16>("sbx-"),
            runtime_session_id: world.id::<16>("ses_"),
            pi: host.is_on(Flag::PiHarness),
            repository_access: host
                .member(caller.user)
                .is_some_and(|owner| host.governance.repository_access(agent.as_deref(), &owner.settings)),
            started_at: Some(world.now),
            held: false,
            turn: None,
            approved: Vec::new(),
        },
        acting_agent: agent.clone(),
        agent,
        request_key,
        launch: body.launch,
        deleted: None,
        created_at: world.now,
        updated_at: world.now,
    }
}
