//! Merging a change request. Who may is decided by the code behind `review().merge`.

use serde_json::{Value, json};

use super::call::Call;
use super::change_requests::{Address, find, find_open, store};
use crate::body::Fields;
use crate::change_request::{ChangeRequest, Outcome};
use crate::git::{Change, Changes, Comparison, Files, Repository};
use crate::host::Host;
use crate::http::{HostResponse, Reply, ok};
use crate::permission::GITOPS_READ;

pub(super) fn preview(host: &Host, call: Call<'_>, address: Address<'_>) -> Reply {
    let repository = host.state.repository();
    let sides = find(host, call, address, GITOPS_READ)?.sides(repository);
    let conflicts = repository.merged(sides).err().unwrap_or_default();
    ok(&json!({
        "base_sha": repository.sha(sides.base),
        "head_sha": repository.sha(sides.head),
        "merge_base": repository.sha(sides.merge_base),
        "can_fast_forward": sides.can_fast_forward(),
        "can_merge": conflicts.is_empty(),
        "conflicts": conflicts,
        "is_up_to_date": sides.is_up_to_date(),
    }))
}

pub(super) fn merge(host: &mut Host, call: Call<'_>, address: Address<'_>) -> Reply {
    let request = find_open(host, call, address, "project.gitops.merge")?;
    Fields::parse(call.body)?;
    let repository = host.state.repository();
    let sides = request.sides(repository);
    let merged = repository.merged(sides);
    let (before, after) = judged_sides(repository, sides, merged.as_ref().ok());
    let is_own = call.caller.session.is_some() && call.caller.session == request.origin_session;
    host.governance.check_merge(host.writer(call.caller)?, before, after, is_own)?;
    let changes = merged.map_err(|conflicts| {
        let error = format!("Both branches have changed the same lines of {}.", conflicts.join(", "));
        HostResponse::json(409, &json!({ "error": error, "code": "MERGE_CONFLICT", "conflicts": conflicts }))
    })?;

    let others = host.state.change_requests().iter().filter(|it| it.outcome.is_none() && it.id != request.id);
    let is_inside = |other: &&ChangeRequest| {
        let theirs = other.sides(repository);
        other.base_ref == request.base_ref && repository.compare(sides.head, theirs.head).is_up_to_date()
    };
    let along: Vec<_> = others.filter(is_inside).map(|other| (other.clone(), other.sides(repository))).collect();
    let tip = host.edit_repository(|repository| {
        let tip = if sides.can_fast_forward() {
            sides.head
        } else {
            repository.commit(vec![sides.base, sides.head], changes)
        };
        repository.set_branch(&request.base_ref, tip);
        tip
    });
    let mut finish = |request: ChangeRequest, Comparison { base, head, .. }| {
        let outcome = Outcome { at: host.world.now, by: call.caller.user, base, head, merged: Some(tip) };
        store(host, ChangeRequest { outcome: Some(outcome), ..request })
    };
    let shown = finish(request, sides);
    let also_merged = along.into_iter().map(|(other, sides)| {
        let named = json!({ "cr_id": other.id, "number": other.number });
        finish(other, sides);
        named
    });
    let also_merged: Value = also_merged.collect();
    let repository = host.state.repository();
    let merge = json!({
        "merge_commit_sha": repository.sha(tip),
        "fast_forward": sides.can_fast_forward(),
        "base_sha_before": repository.sha(sides.base),
        "base_sha_after": repository.sha(tip),
    });
    ok(&json!({ "change_request": shown, "merge": merge, "also_merged": also_merged }))
}

/// The base's tip and what merging makes of it. After a conflict there is no such thing, so the branch's own change.
fn judged_sides(repository: &Repository, sides: Comparison, changes: Option<&Changes>) -> (Files, Files) {
    let Some(changes) = changes else { return (repository.files(sides.merge_base), repository.files(sides.head)) };
    let before = repository.files(sides.base);
    let mut after = before.clone();
    for (path, change) in changes {
        match change {
            Change::Write(text) => after.insert(path.clone(), text.clone()),
            Change::Delete => after.remove(path),
        };
    }
    (before, after)
}
