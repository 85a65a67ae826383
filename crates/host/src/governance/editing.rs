//! Changes to an agent, made on the files' text by the editor crate.

use std::rc::Rc;

use remit_editor::edits::{self, Outcome, Refusal};
use remit_manifest::{Documents, Edit, Platform};
use remit_syntax::{FileId, jsonc};
use serde_json::Value;

use crate::body::Object;
use crate::git::{Change, Changes, Files};
use crate::http::{HostResponse, Reply, coded};

pub(crate) enum AgentEdit<'a> {
    /// Replaces the agent's entry, or adds the agent.
    Block(&'a str, Object),
    /// Sets one key of an agent, or removes it.
    Grant(&'a str, &'a str, Option<Value>),
    EmptyPrompt(&'a str),
    Default(&'a str),
}

pub(super) fn documents(platform: &Rc<dyn Platform>, files: Files) -> Documents {
    let mut documents = Documents::new(Rc::clone(platform));
    for (path, text) in files {
        documents.set(&path, text);
    }
    documents
}

pub(super) fn agent_block(documents: &Documents, agent: &str) -> Reply<Object> {
    let json = edits::configuration(documents, agent).map_err(|refusal| match refusal.code {
        "unreadable-file" => coded(409, "manifest_invalid", &refusal.message),
        _ => refused(&refusal, "manifest_read"),
    })?;
    serde_json::from_str(&json).map_err(|_| coded(400, "manifest_malformed", "The agent's entry is not a map."))
}

/// Makes `steps` on `documents`, and gives the files that they changed. `invalid_code` is for a result with an error.
pub(super) fn apply(documents: &mut Documents, steps: &[AgentEdit<'_>], invalid_code: &str) -> Reply<Changes> {
    let mut changes = Changes::new();
    for step in steps {
        let mut edits = edits_for(documents, step).map_err(|refusal| refused(&refusal, invalid_code))?;
        // From the end, so that no edit moves the place of another.
        edits.sort_by_key(|edit| edit.start);
        for edit in edits.iter().rev() {
            let text = edited(documents.files().get(&edit.file).and_then(|file| file.text()).unwrap_or_default(), edit);
            documents.set(&edit.file, Some(text.clone()));
            changes.insert(edit.file.to_string(), Change::Write(Some(text)));
        }
    }
    Ok(changes)
}

fn edits_for(documents: &Documents, step: &AgentEdit<'_>) -> Outcome {
    match step {
        AgentEdit::Block(agent, block) => {
            edits::configure(documents, agent, Some(&Value::from(block.clone()).to_string()), &[])
        }
        AgentEdit::Grant(agent, key, value) => {
            let value = value.as_ref().map(|value| jsonc::parse(FileId::default(), &value.to_string()).root);
            edits::set_grant(documents, agent, key, value.as_ref())
        }
        AgentEdit::EmptyPrompt(agent) => edits::set_behavior(documents, agent, &["prompt"], None),
        AgentEdit::Default(agent) => edits::set_default_agent(documents, agent),
    }
}

fn edited(text: &str, edit: &Edit) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let end = edit.end.min(units.len());
    units.splice(edit.start.min(end)..end, edit.text.encode_utf16());
    String::from_utf16_lossy(&units)
}

fn refused(refusal: &Refusal, invalid_code: &str) -> HostResponse {
    let (status, code) = match refusal.code {
        "unknown-agent" => (404, "agent_not_found"),
        "invalid-argument" => (400, "invalid_body"),
        "unreadable-file" | "unsupported-format" => (400, "manifest_read"),
        _ => (400, invalid_code),
    };
    coded(status, code, &refusal.message)
}
