//! Delivery: a session's prompts enter its transcript in order, and each waits for the turn before it to end.
//!
//! Invariant: a prompt is delivered once. A turn that is cut off is recorded as failed, never run again.

use serde_json::Value;
use uuid::Uuid;

use crate::events::{
    HostEvent, HostMessage, HostPermissionAnswer, HostPermissionReply, HostPermissionRequest, HostToolCall,
    HostTurnEnd, HostTurnStart,
};
use crate::host::Host;
use crate::notifications::HostNotificationType;
use crate::session::{Approval, Turn};
use crate::thread::{Answer, Delivery, Failure, Prompt, PromptKind, ToolCall};
use crate::world::{MessageClock, parse_uuid};

impl Host {
    /// Takes up the queues after opening. `running` has the turns that are still being played; any other was cut off.
    pub fn resume(&mut self, has_agents: bool, running: &[String]) {
        self.has_agents = has_agents;
        let is_cut_off = |turn: &Turn| !running.contains(&turn.id.to_string());
        let sessions = self.state.sessions().filter(|session| session.sandbox.turn.as_ref().is_some_and(is_cut_off));
        for session in sessions.map(|session| session.id).collect::<Vec<_>>() {
            let error = Some("The host stopped during this turn.".to_owned());
            self.end_turn(session, HostTurnEnd { error, ..HostTurnEnd::default() });
        }
    }

    /// Records the agent's answer and delivers the next prompt. Does nothing for a turn that is already over.
    pub fn finish_turn(&mut self, session_id: &str, turn_id: &str, end: HostTurnEnd, now: u64) {
        self.world.now = now;
        if let Some(session) = self.session_in_turn(session_id, turn_id) {
            self.end_turn(session, end);
        }
    }

    /// Gives the id that a [`HostEvent::PermissionAnswered`] will carry, or `None` for a turn that is over.
    pub fn ask_permission(
        &mut self,
        session_id: &str,
        turn_id: &str,
        request: HostPermissionRequest,
        now: u64,
    ) -> Option<String> {
        self.world.now = now;
        let session = self.session_in_turn(session_id, turn_id)?;
        let HostPermissionRequest { permission, patterns, always } = request;
        let id = self.world.id::<14>("per_");
        let approved = &self.state.session(session)?.sandbox.approved;
        let is_approved = |pattern: &String| approved.contains(&(permission.clone(), pattern.clone()));
        if !always.is_empty() && always.iter().all(is_approved) {
            let answer = HostPermissionAnswer { reply: HostPermissionReply::Always, message: None };
            self.events.push(HostEvent::PermissionAnswered { id: id.clone(), answer });
            return Some(id);
        }
        self.notify(session, HostNotificationType::Permission, &format!("{permission}: {}", patterns.join(", ")));
        let approval = Approval { id: id.clone(), permission, patterns, always, asked_at: now };
        self.state.edit_session(session, |session| {
            if let Some(turn) = &mut session.sandbox.turn {
                turn.approvals.push(approval);
            }
        });
        Some(id)
    }

    pub(crate) fn answer_permission(&mut self, session: Uuid, approval: Approval, answer: HostPermissionAnswer) {
        self.state.edit_session(session, |session| {
            if let Some(turn) = &mut session.sandbox.turn {
                turn.approvals.retain(|waiting| waiting.id != approval.id);
            }
            if answer.reply == HostPermissionReply::Always {
                let patterns = approval.always.into_iter();
                session.sandbox.approved.extend(patterns.map(|pattern| (approval.permission.clone(), pattern)));
            }
        });
        self.events.push(HostEvent::PermissionAnswered { id: approval.id, answer });
    }

    /// Stores a prompt, wakes its session, and delivers whatever can be.
    pub(crate) fn enqueue(&mut self, session: Uuid, prompt: Prompt) {
        let now = self.world.now;
        self.state.add_prompt(session, prompt);
        self.state.edit_session(session, |session| {
            session.wake(now);
            session.sandbox.held = false;
            session.updated_at = now;
        });
        self.deliver(session);
    }

    /// Stops the sandbox, cuts off its turn and holds its queue.
    pub(crate) fn stop(&mut self, session: Uuid) {
        let now = self.world.now;
        let mut aborted = None;
        self.state.edit_session(session, |session| {
            aborted = session.sandbox.turn.take();
            session.sandbox.started_at = None;
            session.sandbox.held = true;
            session.updated_at = now;
        });
        if let Some(turn) = aborted {
            let failure = Failure { name: "MessageAbortedError".into(), message: "The session was stopped.".into() };
            self.answer(session, String::new(), Vec::new(), Some(failure));
            self.events.push(HostEvent::TurnAborted { id: turn.id.to_string() });
        }
    }

    fn session_in_turn(&self, session_id: &str, turn_id: &str) -> Option<Uuid> {
        let session = self.state.session(parse_uuid(session_id)?)?;
        (session.sandbox.turn.as_ref()?.id == parse_uuid(turn_id)?).then_some(session.id)
    }

    fn end_turn(&mut self, session: Uuid, end: HostTurnEnd) {
        let now = self.world.now;
        self.state.edit_session(session, |session| {
            session.sandbox.turn = None;
            session.updated_at = now;
        });
        let (kind, summary) = match &end {
            HostTurnEnd { error: Some(error), .. } => (HostNotificationType::Error, Some(error)),
            HostTurnEnd { question: true, text, .. } => (HostNotificationType::Question, text.as_ref()),
            HostTurnEnd { text, .. } => (HostNotificationType::Completion, text.as_ref()),
        };
        self.notify(session, kind, summary.map_or("", String::as_str));
        if end.text.is_some() || !end.calls.is_empty() || end.error.is_some() {
            let failure = end.error.map(|message| Failure { name: "UnknownError".into(), message });
            let recorded = |HostToolCall { name, input }| ToolCall { id: self.world.id::<14>("call_"), name, input };
            let calls = end.calls.into_iter().map(recorded).collect();
            self.answer(session, end.text.unwrap_or_default(), calls, failure);
        }
        self.deliver(session);
    }

    /// Puts the agent's message after the last prompt that was delivered.
    fn answer(&mut self, session: Uuid, text: String, calls: Vec<ToolCall>, error: Option<Failure>) {
        let thread = self.state.thread(session);
        let Some(position) = thread.split().0.len().checked_sub(1) else { return };
        let answer = Answer {
            message_id: self.world.message_id(thread.last_message_id()),
            text,
            calls,
            error,
            at: self.world.now,
        };
        self.state.edit_prompt(session, position, |prompt| prompt.answer = Some(answer));
    }

    fn deliver(&mut self, id: Uuid) {
        while let Some(session) = self.state.session(id).filter(|it| it.sandbox.turn.is_none() && !it.sandbox.held) {
            let thread = self.state.thread(id);
            let (delivered, queue) = thread.split();
            let Some(prompt) = queue.first() else { return };
            let position = delivered.len();
            let message_id = self.id_on_delivery(prompt, thread.last_message_id());
            let agent = prompt.agent.clone().or_else(|| session.agent.clone());
            let starts_turn = self.has_agents && prompt.kind != PromptKind::Ask;
            let turn = starts_turn.then(|| Turn { id: prompt.id, approvals: Vec::new() });

            let delivery = Delivery { message_id, at: self.world.now };
            self.state.edit_prompt(id, position, |prompt| prompt.delivery = Some(delivery));
            self.state.edit_session(id, |session| {
                session.acting_agent = agent;
                session.sandbox.turn = turn;
            });
            let started = self.turn_start(id).map(|turn| HostEvent::TurnStarted { turn });
            self.events.extend(started);
        }
    }

    /// Clients order messages by id, so an id that would be out of place is replaced where the sender allows it.
    fn id_on_delivery(&self, prompt: &Prompt, last_id: Option<&str>) -> String {
        let is_misplaced = |clock: MessageClock| {
            let is_behind = last_id.and_then(MessageClock::of).is_some_and(|last| !clock.is_after(last));
            clock.is_over_an_hour_after(MessageClock::at(self.world.now)) || (prompt.remint && is_behind)
        };
        if MessageClock::of(&prompt.message_id).is_some_and(is_misplaced) {
            self.world.message_id(last_id)
        } else {
            prompt.message_id.clone()
        }
    }

    fn turn_start(&self, id: Uuid) -> Option<HostTurnStart> {
        let session = self.state.session(id)?;
        let turn = session.sandbox.turn.as_ref()?;
        let (prompt, earlier) = self.state.thread(id).split().0.split_last()?;
        let unread_question = earlier.last().filter(|earlier| earlier.kind == PromptKind::Ask);
        let messages = unread_question.into_iter().chain([prompt]).map(|prompt| HostMessage {
            id: prompt.current_id().to_owned(),
            text: prompt.text(),
            parts: prompt.parts.iter().cloned().map(Value::Object).collect(),
            author: prompt.author.and_then(|author| self.author_view(author)),
        });
        Some(HostTurnStart {
            id: turn.id.to_string(),
            session_id: id.to_string(),
            parent_session_id: session.parent.map(|parent| parent.to_string()),
            agent: session.acting_agent.as_deref().unwrap_or("default").to_owned(),
            token: session.token.clone(),
            text: prompt.text(),
            messages: messages.collect(),
        })
    }
}
