//! Change requests: opening, reading and closing them.

use serde_json::{Value, json};

use super::call::Call;
use super::prompts;
use crate::body::Fields;
use crate::change_request::{ChangeRequest, Outcome};
use crate::git::DEFAULT_BRANCH;
use crate::host::Host;
use crate::http::{HostResponse, Reply, coded, ok, plain};
use crate::permission::{GITOPS_PUSH, GITOPS_READ};
use crate::session::{Caller, Session};
use crate::thread::{PromptKind, text_part};
use crate::views::set;
use crate::world::{iso_time, parse_uuid};

/// The two ids in a change request's path.
#[derive(Clone, Copy)]
pub(super) struct Address<'a> {
    pub project: &'a str,
    /// A `cr_id` or a number.
    pub id: &'a str,
}

/// One reply for a change request that is missing and for one that is hidden.
pub(super) fn find(host: &Host, call: Call<'_>, address: Address<'_>, permission: &str) -> Reply<ChangeRequest> {
    call.enter_project(host, address.project, permission)?;
    let (id, number) = (parse_uuid(address.id), address.id.parse().ok());
    let found = host.state.change_requests().iter().find(|it| Some(it.id) == id || Some(it.number) == number);
    let found = found.filter(|request| is_visible(host, call.caller, request));
    found.cloned().ok_or_else(|| plain(404, "There is no such change request."))
}

pub(super) fn find_open(host: &Host, call: Call<'_>, address: Address<'_>, permission: &str) -> Reply<ChangeRequest> {
    let request = find(host, call, address, permission)?;
    if request.outcome.is_some() { Err(conflict(&request)) } else { Ok(request) }
}

fn conflict(request: &ChangeRequest) -> HostResponse {
    plain(409, &format!("Change request {} is {}.", request.number, request.status()))
}

fn is_visible(host: &Host, caller: Caller, request: &ChangeRequest) -> bool {
    let origin = request.origin_session.and_then(|id| host.state.session(id));
    host.is_manager(caller) || request.created_by == caller.user || origin.is_some_and(|it| it.is_visible_to(caller))
}

pub(super) fn list(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, GITOPS_READ)?;
    let query = call.request;
    let limit = query.count("limit", 1..=500, 50).map_err(|text| plain(400, &text))?;
    let below = query.count("cursor", 1..=usize::MAX, usize::MAX).map_err(|_| plain(400, "That is not a cursor."))?;
    let status = query.param("status").filter(|status| *status != "all");
    if status.is_some_and(|status| !matches!(status, "open" | "merged" | "closed")) {
        return Err(plain(400, "`status` is one of: open, merged, closed, all."));
    }
    let origin =
        query.param("origin_session_id").map(|id| parse_uuid(id).ok_or_else(|| plain(400, "A session id is a UUID.")));
    let origin = origin.transpose()?;
    let mut found = host.state.change_requests().iter().rev().filter(|request| {
        request.number < below
            && status.is_none_or(|status| request.status() == status)
            && origin.is_none_or(|origin| request.origin_session == Some(origin))
            && is_visible(host, call.caller, request)
    });
    let page: Vec<_> = found.by_ref().take(limit).collect();
    let next_cursor = found.next().and(page.last()).map(|last| last.number.to_string());
    let rows: Value = page.into_iter().map(|request| view(host, request)).collect();
    ok(&json!({ "change_requests": rows, "next_cursor": next_cursor }))
}

pub(super) fn get(host: &Host, call: Call<'_>, address: Address<'_>) -> Reply {
    ok(&json!({ "change_request": view(host, &find(host, call, address, GITOPS_READ)?) }))
}

pub(super) fn diff(host: &Host, call: Call<'_>, address: Address<'_>) -> Reply {
    let (request, repository) = (find(host, call, address, GITOPS_READ)?, host.state.repository());
    let sides = request.sides(repository);
    let mut shown = json!(repository.diff(sides));
    for (key, value) in [
        ("cr_id", &*request.id.to_string()),
        ("base_ref", &request.base_ref),
        ("head_ref", &request.head_ref),
        ("base_sha", repository.sha(sides.base)),
        ("head_sha", repository.sha(sides.head)),
        ("merge_base", repository.sha(sides.merge_base)),
    ] {
        set(&mut shown, key, value.into());
    }
    ok(&shown)
}

pub(super) fn open(host: &mut Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, GITOPS_PUSH)?;
    let mut fields = Fields::parse(call.body)?;
    let mut required =
        |key: &str| fields.take_name(&[key])?.ok_or_else(|| plain(400, &format!("`{key}` is required.")));
    let (title, head_ref) = (required("title")?, required("head_ref")?);
    let origin = origin(host, call.caller, fields.take("session_id")?)?;
    let usual_base = origin.map_or(DEFAULT_BRANCH, |session| &session.base_ref);
    let base_ref = fields.take_name(&["base_ref"])?.unwrap_or_else(|| usual_base.to_owned());
    if call.caller.session.is_some() && base_ref != usual_base {
        return Err(coded(
            400,
            "CR_BASE_NOT_SESSION_BASE",
            "A session proposes changes to the branch that it started from.",
        ));
    }
    if base_ref == head_ref {
        return Err(plain(400, "The head and the base must be different branches."));
    }
    let repository = host.state.repository();
    let tip =
        |branch: &str| repository.branch(branch).ok_or_else(|| plain(400, &format!("There is no branch `{branch}`.")));
    if repository.compare(tip(&base_ref)?, tip(&head_ref)?).is_up_to_date() {
        return Err(coded(422, "CR_HEAD_NOT_AHEAD", "The head has no commit that the base lacks."));
    }
    let request = ChangeRequest {
        id: host.world.uuid(),
        number: host.state.change_requests().len() + 1,
        title,
        description: fields.take("description")?.unwrap_or_default(),
        base_ref,
        head_ref,
        origin_session: origin.map(|session| session.id),
        created_by: call.caller.user,
        outcome: None,
        created_at: host.world.now,
        updated_at: host.world.now,
    };
    Ok(HostResponse::json(201, &store(host, request)))
}

/// The session that a change request comes from: the caller's own, or the one that a person names.
fn origin(host: &Host, caller: Caller, named: Option<String>) -> Reply<Option<&Session>> {
    let Some(named) = named else { return Ok(caller.session.and_then(|id| host.state.session(id))) };
    if caller.session.is_some_and(|own| parse_uuid(&named) != Some(own)) {
        return Err(coded(400, "CR_SESSION_ID_MISMATCH", "A session opens change requests only in its own name."));
    }
    let session = parse_uuid(&named).and_then(|id| host.state.session(id)).filter(|it| it.is_visible_to(caller));
    session.map(Some).ok_or_else(|| coded(403, "CR_SESSION_NOT_FOUND", "There is no such session."))
}

pub(super) fn update(host: &mut Host, call: Call<'_>, address: Address<'_>) -> Reply {
    let mut request = find_open(host, call, address, GITOPS_PUSH)?;
    let mut fields = Fields::parse(call.body)?;
    request.title = fields.take_name(&["title"])?.unwrap_or(request.title);
    request.description = fields.take("description")?.unwrap_or(request.description);
    ok(&store(host, request))
}

pub(super) fn close(host: &mut Host, call: Call<'_>, address: Address<'_>) -> Reply {
    let request = find(host, call, address, GITOPS_PUSH)?;
    match request.status() {
        "merged" => Err(conflict(&request)),
        "closed" => ok(&view(host, &request)),
        _ => {
            let sides = request.sides(host.state.repository());
            let outcome =
                Outcome { at: host.world.now, by: call.caller.user, base: sides.base, head: sides.head, merged: None };
            ok(&store(host, ChangeRequest { outcome: Some(outcome), ..request }))
        }
    }
}

pub(super) fn reopen(host: &mut Host, call: Call<'_>, address: Address<'_>) -> Reply {
    let request = find(host, call, address, GITOPS_PUSH)?;
    if request.status() != "closed" {
        return Err(conflict(&request));
    }
    ok(&store(host, ChangeRequest { outcome: None, ..request }))
}

pub(super) fn request_changes(host: &mut Host, call: Call<'_>, address: Address<'_>) -> Reply {
    let request = find_open(host, call, address, "project.review.act")?;
    let feedback =
        Fields::parse(call.body)?.take_text(&["feedback"])?.ok_or_else(|| plain(400, "`feedback` is required."))?;
    let origin = request.origin_session.and_then(|id| host.state.session(id)).filter(|it| it.deleted.is_none());
    let origin = origin.map(|session| session.id);
    if let Some(session) = origin {
        let text = format!("Changes are requested on change request {}:\n\n{feedback}", request.number);
        prompts::deliver(
            host,
            call.caller,
            session,
            prompts::from_host(host, PromptKind::Message, vec![text_part(text)], Some(call.caller.sender())),
        );
    }
    ok(&json!({ "change_request": view(host, &request), "delivering": origin.is_some() }))
}

/// Stores `request` as changed now, and gives its view.
pub(super) fn store(host: &mut Host, request: ChangeRequest) -> Value {
    let request = ChangeRequest { updated_at: host.world.now, ..request };
    let shown = view(host, &request);
    host.state.put_change_request(request);
    shown
}

fn view(host: &Host, request: &ChangeRequest) -> Value {
    let (project, repository) = (host.state.project(), host.state.repository());
    let sides = request.sides(repository);
    let merge = request.outcome.filter(|outcome| outcome.merged.is_some());
    let closing = request.outcome.filter(|outcome| outcome.merged.is_none());
    json!({
        "cr_id": request.id,
        "account_id": project.account_id,
        "project_id": project.id,
        "number": request.number,
        "title": request.title,
        "description": request.description,
        "status": request.status(),
        "base_ref": request.base_ref,
        "head_ref": request.head_ref,
        "base_commit_sha": repository.sha(sides.base),
        "head_commit_sha": repository.sha(sides.head),
        "origin_session_id": request.origin_session,
        "created_by": request.created_by,
        "merged_at": merge.map(|merge| iso_time(merge.at)),
        "merged_by": merge.map(|merge| merge.by),
        "merge_commit_sha": merge.and_then(|merge| merge.merged).map(|commit| repository.sha(commit)),
        "closed_at": closing.map(|closing| iso_time(closing.at)),
        "closed_by": closing.map(|closing| closing.by),
        "superseded_by": null,
        "metadata": {},
        "created_at": iso_time(request.created_at),
        "updated_at": iso_time(request.updated_at),
    })
}
