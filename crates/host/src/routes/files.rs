//! The repository: its files at any commit, writing one, and its branches.

use remit_messages::text::length;
use serde_json::{Value, json};

use super::call::{Call, Target};
use crate::body::Fields;
use crate::git::{Change, CommitRef, DEFAULT_BRANCH, is_branch_name, is_path};
use crate::host::Host;
use crate::http::{Reply, check_size, coded, envelope, invalid, ok, plain};
use crate::permission::{FILE_READ, GITOPS_PUSH, GITOPS_READ};
use crate::world::parse_uuid;

pub(super) const MAX_LISTED: usize = 1000;
const MAX_CONTENT: usize = 2_000_000;

pub(super) fn list(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, FILE_READ)?;
    let folder = call.request.param("path").unwrap_or_default().trim_end_matches('/');
    let tree = commit(host, call).map(|commit| host.state.repository().tree(commit)).unwrap_or_default();
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let paths = tree.into_keys().filter(|path| *path == folder || path.starts_with(&prefix));
    if call.request.param("depth") != Some("1") {
        return ok(&paths.take(MAX_LISTED).map(|path| entry(path, "file")).collect());
    }

    let limit = call.request.count("limit", 1..=MAX_LISTED, MAX_LISTED).map_err(|text| plain(400, &text))?;
    let skipped = call.request.count("cursor", 0..=usize::MAX, 0).map_err(|_| plain(400, "That is not a cursor."))?;
    let child = |path| match str::strip_prefix(path, &prefix).and_then(|below| below.split_once('/')) {
        Some((name, _)) => (format!("{prefix}{name}"), "directory"),
        None => (String::from(path), "file"),
    };
    let mut children: Vec<_> = paths.map(child).collect();
    children.dedup();
    let truncated = children.len() > skipped.saturating_add(limit);
    let entries: Value = children.iter().skip(skipped).take(limit).map(|(path, kind)| entry(path, kind)).collect();
    ok(
        &json!({ "entries": entries, "truncated": truncated, "next_cursor": truncated.then(|| (skipped + limit).to_string()) }),
    )
}

pub(super) fn entry(path: &str, kind: &str) -> Value {
    json!({ "path": path, "type": kind, "size": null })
}

pub(super) fn read(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, FILE_READ)?;
    let path = call.request.param("path").filter(|path| !path.is_empty());
    let path = path.ok_or_else(|| plain(400, "`path` is required."))?;
    let commit = commit(host, call).filter(|_| is_path(path));
    match commit.and_then(|commit| host.state.repository().file(commit, path)) {
        Some(Some((content, revision))) => {
            ok(&json!({ "path": path, "ref": git_ref(call), "content": content, "revision": revision }))
        }
        Some(None) => Err(plain(404, "The local host was given this file's name, but not its text.")),
        None => Err(plain(404, "There is no such file.")),
    }
}

fn git_ref(call: Call<'_>) -> &str {
    call.request.param("ref").filter(|git_ref| !git_ref.is_empty()).unwrap_or(DEFAULT_BRANCH)
}

fn commit(host: &Host, call: Call<'_>) -> Option<CommitRef> {
    host.state.repository().resolve(git_ref(call))
}

/// As in Kortix, it neither checks the schema nor asks for the permissions that a merge of the same text would need.
pub(super) fn write(host: &mut Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, "project.file.write")?;
    host.authorize(call.caller, GITOPS_PUSH)?;
    let mut fields = Fields::parse(call.body)?;
    let mut checked = |key: &str, is_valid: fn(&str) -> bool, rule: &str| {
        let value: String = fields.require(key)?;
        if is_valid(&value) { Ok(value) } else { Err(invalid(key, &format!("`{key}` must be {rule}."))) }
    };
    let is_revision =
        |text: &str| text.len() == 40 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    let path = checked("path", is_path, "a path from the repository's root, without `..`")?;
    let branch = checked("ref", is_branch_name, "the name of a branch")?;
    let expected = checked("expected_revision", is_revision, "the `revision` that a read of the file gave")?;
    let content: String = fields.require("content")?;
    check_size("content", length(&content), 0..=MAX_CONTENT, "A file may have at most 2,000,000 characters.")?;

    if call.caller.session.is_some_and(|session| session.to_string() != branch) {
        return Err(envelope(403, "A session may write only to its own branch, which is named by its id."));
    }
    let repository = host.state.repository();
    let tip = repository.branch(&branch).ok_or_else(|| plain(404, "There is no such branch."))?;
    if repository.file(tip, &path).flatten().is_none_or(|(_, revision)| revision != expected) {
        return Err(plain(409, "The file has changed since it was read. Read it again."));
    }
    if branch == DEFAULT_BRANCH && host.governance.would_not_parse(&path, &content) {
        return Err(coded(409, "manifest_invalid", "The manifest would not parse, so it was not saved."));
    }
    let commit = host.edit_repository(|it| it.push(&branch, [(path, Change::Write(Some(content)))].into()));
    ok(&json!({ "commit_sha": host.state.repository().sha(commit) }))
}

pub(super) fn branches(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, GITOPS_READ)?;
    let (request, repository) = (call.request, host.state.repository());
    let limit = request.count("limit", 1..=usize::MAX, 500).map_err(|text| plain(400, &text))?;
    let is_wanted = |name: &str| {
        let session = parse_uuid(name).and_then(|id| host.state.session(id));
        name.contains(request.param("q").unwrap_or_default())
            && session.is_none_or(|it| request.is_on("include_session_branches") && it.is_visible_to(call.caller))
    };
    let branches = repository.branches().filter(|(name, _)| is_wanted(name)).take(limit);
    let rows = branches
        .map(|(name, tip)| json!({ "name": name, "is_default": name == DEFAULT_BRANCH, "tip": repository.sha(tip) }));
    ok(&json!({ "default_branch": DEFAULT_BRANCH, "branches": rows.collect::<Value>() }))
}

/// No sandbox holds changes here, so this only publishes the session's branch, which its token can then write to.
pub(super) fn commit_push(host: &mut Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let session = call.open(host, target, GITOPS_PUSH)?;
    if session.sandbox.started_at.is_none() {
        return Err(plain(409, "The session is stopped. Start it first."));
    }
    let branch = session.id.to_string();
    let repository = host.state.repository();
    let published = repository.branch(&branch);
    let (is_new, tip) =
        (published.is_none(), published.or(repository.resolve(&session.base_ref)).unwrap_or(repository.main()));
    host.edit_repository(|repository| repository.set_branch(&branch, tip));
    let head_sha = host.state.repository().sha(tip);
    ok(
        &json!({ "committed": false, "pushed": is_new, "nothing_to_do": !is_new, "branch": branch, "head_sha": head_sha }),
    )
}
