//! A create with `participants`: a question to people, which opens a conversation.

use remit_messages::ask_text;
use remit_messages::text::{trim, truncate_utf16};
use serde_json::{Value, json};
use uuid::Uuid;

use super::prompts;
use crate::body::without_repeats;
use crate::governance::AgentChoice;
use crate::host::{Host, Member};
use crate::http::{HostResponse, Reply, coded};
use crate::session::{Caller, RequestKey};
use crate::settings::{Flag, is_address, normalise_address};
use crate::thread::{Prompt, PromptKind, text_part};

/// Counted from the first ask. A repeat does not extend it.
pub(super) const REPEAT_WINDOW_MS: u64 = 120_000;
pub(super) const MAX_PEOPLE: usize = 20;
const MAX_TITLE: usize = 80;

pub(super) struct Ask {
    /// In the order in which they were first named.
    pub people: Vec<Uuid>,
    question: String,
}

/// Counts the addresses before repeats are removed.
pub(super) fn read_participants(value: Value) -> Reply<Vec<String>> {
    let is_list = |list: &Vec<String>| (1..=MAX_PEOPLE).contains(&list.len()) && !list.iter().any(String::is_empty);
    let not_a_list = || malformed(&format!("`participants` is a list of 1 to {MAX_PEOPLE} email addresses."));
    serde_json::from_value(value).ok().filter(is_list).ok_or_else(not_a_list)
}

/// What a create says to its participants.
pub(super) struct Asking<'a> {
    pub participants: &'a [String],
    pub question: Option<&'a str>,
    pub has_parts: bool,
}

/// `agent` will run the conversation.
pub(super) fn check(host: &Host, asking: &Asking<'_>, agent: Option<&str>) -> Reply<Ask> {
    let Asking { participants, question, has_parts } = *asking;
    if !host.is_on(Flag::HumanMessaging) {
        let error = "Human messaging is off for this project.";
        let body = json!({ "error": error, "code": "feature_disabled", "feature": Flag::HumanMessaging.key() });
        return Err(HostResponse::json(403, &body));
    }
    if has_parts {
        return Err(malformed("A question to people is text only, so it cannot have `pending_prompt.parts`."));
    }
    let question = question.ok_or_else(|| malformed("Put the question in `initial_prompt`."))?;
    let addresses = without_repeats(participants.iter().map(|address| normalise_address(address)));
    if let Some(address) = addresses.iter().find(|address| !is_address(address)) {
        return Err(malformed(&format!("`{address}` is not an email address.")));
    }

    let choice = AgentChoice { named: agent, created_with: None };
    let can_answer = |member: &&Member| host.governance.person_runs(&member.settings, choice).is_ok();
    let (mut people, mut unreachable) = (Vec::new(), Vec::new());
    for address in addresses {
        match host.member_by_address(&address).filter(can_answer) {
            Some(member) => people.push(member.identity.id),
            None => unreachable.push(address),
        }
    }
    if !unreachable.is_empty() {
        // One text for every cause, so that it does not tell who has an account.
        let text = format!(
            "Cannot ask {}. Each person must be a member of the project who may run the agent `{}`.",
            unreachable.join(", "),
            agent.unwrap_or("default"),
        );
        return Err(coded(404, "PARTICIPANT_NOT_FOUND", &text));
    }
    Ok(Ask { people, question: trim(question).to_owned() })
}

impl Ask {
    /// The same for the same sender, set of people and question.
    pub(super) fn key(&self, host: &Host, caller: Caller) -> RequestKey {
        let mut people = self.people.clone();
        people.sort();
        RequestKey::Ask(host.derived_id(&json!([caller.sender(), people, self.question])))
    }

    pub(super) fn title(&self) -> String {
        let first_line = self.question.split('\n').next().unwrap_or_default();
        trim(truncate_utf16(first_line, MAX_TITLE)).to_owned()
    }

    pub(super) fn prompt(&self, host: &Host, caller: Caller) -> Prompt {
        let people: Vec<_> = self.people.iter().filter_map(|id| host.member(*id)).map(Member::in_header).collect();
        let text = host.as_sender(caller.sender(), |sender| ask_text(sender, &people, &self.question));
        prompts::from_host(host, PromptKind::Ask, vec![text_part(text)], Some(caller.sender()))
    }
}

fn malformed(text: &str) -> HostResponse {
    coded(400, "INVALID_PARTICIPANTS", text)
}
