//! Reading, renaming, sharing, stopping and deleting one session.

use serde_json::json;
use uuid::Uuid;

use super::call::{Call, Target, no_such_session};
use crate::body::{FIXED_AT_CREATION, Fields, refuse_server_keys, without_repeats};
use crate::host::Host;
use crate::http::{HostResponse, Reply, envelope, invalid, ok};
use crate::permission::{SESSION_READ, SESSION_START};
use crate::session::{Deletion, Sharing};
use crate::views::{View, can_manage_sharing};

pub(super) fn get(host: &Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let id = call.open(host, target, SESSION_READ)?.id;
    show(host, call, id, 200, View::Read)
}

pub(super) fn update(host: &mut Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let id = call.open(host, target, SESSION_START)?.id;
    let mut fields = Fields::parse(call.body)?;
    let renames = fields.0.contains_key("name");
    let (name, labels, metadata) = (fields.take_name(&["name"])?, fields.take_labels()?, fields.take_metadata()?);
    fields.finish()?;
    refuse_server_keys(&metadata, FIXED_AT_CREATION)?;

    let now = host.world.now;
    host.state.edit_session(id, |session| {
        if renames {
            session.custom_name = name;
            session.metadata.shift_remove("custom_name");
        }
        if let Some(labels) = labels {
            session.labels = labels;
        }
        for (key, value) in metadata {
            if value.is_null() {
                session.metadata.shift_remove(&key);
            } else {
                session.metadata.insert(key, value);
            }
        }
        session.updated_at = now;
    });
    show(host, call, id, 200, View::Updated)
}

pub(super) fn share(host: &mut Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let session = call.open(host, target, SESSION_START)?;
    if !can_manage_sharing(session, call.caller) {
        return Err(envelope(403, "Only a session's owner may share it."));
    }
    let mut fields = Fields::parse(call.body)?;
    let sharing = match fields.require::<String>("mode")?.as_str() {
        "private" => Sharing::Private,
        "project" => Sharing::Project,
        "members" => {
            let members: Vec<Uuid> = fields.require("memberIds")?;
            if members.iter().any(|id| host.member(*id).is_none()) {
                return Err(invalid("memberIds", "`memberIds` has an id that is no member's."));
            }
            Sharing::Members(without_repeats(members))
        }
        _ => return Err(invalid("mode", "`mode` is `private`, `project` or `members`.")),
    };
    let (id, now) = (session.id, host.world.now);
    host.state.edit_session(id, |session| (session.sharing, session.updated_at) = (sharing, now));
    show(host, call, id, 200, View::Updated)
}

pub(super) fn stop(host: &mut Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let id = open_to_halt(host, call, target)?;
    host.stop(id);
    show(host, call, id, 200, View::Updated)
}

pub(super) fn delete(host: &mut Host, call: Call<'_>, target: Target<'_>) -> Reply {
    let id = open_to_halt(host, call, target)?;
    let deletion = Deletion { at: host.world.now, by: call.caller.user };
    host.stop(id);
    host.state.edit_session(id, |session| session.deleted = Some(deletion));
    ok(&json!({ "ok": true }))
}

pub(super) fn show(host: &Host, call: Call<'_>, id: Uuid, status: u16, view: View) -> Reply {
    let session = host.state.session(id).ok_or_else(no_such_session)?;
    Ok(HostResponse::json(status, &host.session_view(session, call.caller, view, &call.request.origin)))
}

fn open_to_halt(host: &Host, call: Call<'_>, target: Target<'_>) -> Reply<Uuid> {
    let session = call.open(host, target, "project.session.stop")?;
    if !host.can_manage_lifecycle(session, call.caller) {
        return Err(envelope(403, "Only a session's owner or a project manager may stop or delete it."));
    }
    Ok(session.id)
}
