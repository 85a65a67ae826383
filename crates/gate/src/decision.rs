//! Whether a request runs, waits for the person, or is refused, and why.
//!
//! Invariant: after the kinds have set a mode, every step goes through `tighten`, so none can loosen it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::{
    address::AddressSet,
    catalog,
    consequences::Consequences,
    json::read_json,
    modes::{ActionKind, GateMode, GatePolicy},
    reason::{GateReason, Refusal},
    reply::GateReply,
    request::{ActionRequest, ModelUndo},
};

pub(crate) const DELIVERED_STAYS: &str = "Notifications that were already delivered stay delivered.";

/// One of an action's kinds, and the mode that it has.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct GateKindMode {
    pub kind: ActionKind,
    pub mode: GateMode,
    /// The kind has no mode, which counts as `never`.
    pub unset: bool,
    /// This kind's mode settled the decision.
    pub decisive: bool,
}

/// `allow` means no objection: it lifts nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum GateHookVerdict {
    Allow,
    Ask,
    Block,
}

/// What a `beforeAct` hook returns.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct GateHookAnswer {
    pub decision: GateHookVerdict,
    /// Shown to the person and to the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl GateHookAnswer {
    /// Reads what a hook returned, or says what is wrong with it.
    pub fn read(returned: &Value) -> Result<Self, String> {
        // serde alone would also take an object for the decision.
        let has_shape = returned.get("decision").is_some_and(Value::is_string);
        let answer = read_json(&returned.to_string()).ok().filter(|_| has_shape);
        answer.ok_or_else(|| "The hook did not return { decision: 'allow' | 'ask' | 'block', reason?: string }.".into())
    }
}

/// The gate's answer to one request, with everything that went into it.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateDecision {
    pub mode: GateMode,
    pub reason: GateReason,
    pub message: String,
    pub kinds: Vec<GateKindMode>,
    /// Recipients that the person did not give, once outside content has been read.
    pub untrusted_addresses: Vec<String>,
    /// The answer of each hook that was asked, in order. For one that failed, `block` and what went wrong.
    pub hooks: Vec<GateHookAnswer>,
    pub policy_version: String,
    /// What else the reader should know.
    pub notes: Vec<String>,
}

impl GateDecision {
    /// The decision before any hook. `can_run` is whether there is an executor for the action.
    /// `stated` is what the app says of its kinds and recipients, if the app defines the action.
    pub fn new(policy: &GatePolicy, request: &ActionRequest, can_run: bool, stated: Option<&GateReply>) -> Self {
        let mut decision = Self {
            mode: GateMode::Never,
            reason: GateReason::UnknownAction,
            message: String::new(),
            kinds: Vec::new(),
            untrusted_addresses: Vec::new(),
            hooks: Vec::new(),
            policy_version: policy.version.clone(),
            notes: Vec::new(),
        };
        if let Some(rejected) = &request.rejected {
            (decision.reason, decision.message) = (rejected.reason, rejected.message.clone());
            decision.notes.extend(rejected.detail.clone());
        } else if request.undo_of.is_some() {
            (decision.mode, decision.reason) = (GateMode::Allow, GateReason::Undo);
            decision.message = "Modes do not apply to an undo.".into();
            decision.notes.push(DELIVERED_STAYS.into());
            decision.weigh_model_undo(request);
        } else if let Err(Refusal { reason, message, detail }) = decision.weigh_action(policy, request, stated) {
            (decision.reason, decision.message) = (reason, message);
            decision.notes.extend(detail);
        }
        if !can_run {
            decision.tighten(GateMode::Never, GateReason::NoExecutor, "This app cannot perform the action.".into());
        }
        decision
    }

    /// The same decision, saying what a preview leaves out.
    pub fn into_preview(mut self, policy: &GatePolicy, has_own_actions: bool) -> Self {
        if self.mode != GateMode::Never {
            self.notes.push("Hooks do not run in a preview, and may narrow this decision.".into());
        }
        if policy.modes.contains_key(&ActionKind::Money) && !has_own_actions {
            self.notes.push("The mode for money governs nothing yet: no action involves money.".into());
        }
        self
    }

    /// Takes in one hook's answer, or what went wrong with it.
    pub fn narrow(&mut self, answer: Result<GateHookAnswer, String>) {
        match answer {
            Ok(answer) => {
                let (mode, fallback) = match answer.decision {
                    GateHookVerdict::Allow => (GateMode::Allow, ""),
                    GateHookVerdict::Ask => (GateMode::Ask, "A check in this app asks for the person's agreement."),
                    GateHookVerdict::Block => (GateMode::Never, "A check in this app blocked the action."),
                };
                let reason = answer.reason.as_deref().filter(|reason| !reason.is_empty());
                self.tighten(mode, GateReason::Hook, reason.unwrap_or(fallback).into());
                self.hooks.push(answer);
            }
            Err(problem) => {
                // The model reads the message, and an exception's text may hold anything.
                self.tighten(GateMode::Never, GateReason::HookFailed, "A check in this app failed.".into());
                self.hooks.push(GateHookAnswer { decision: GateHookVerdict::Block, reason: Some(problem) });
            }
        }
    }

    /// Whether an action that was decided so can be taken back. An undo and an unreadable proposal have no kinds.
    pub(crate) fn is_reversible(&self) -> bool {
        !self.kinds.is_empty() && self.kinds.iter().all(|each| each.kind != ActionKind::Irreversible)
    }

    fn weigh_action(
        &mut self,
        policy: &GatePolicy,
        request: &ActionRequest,
        stated: Option<&GateReply>,
    ) -> Result<(), Refusal> {
        let own = AddressSet::of(request.person.addresses.iter().flatten());
        let Consequences { kinds, recipients } =
            match (catalog::find(&request.action).zip(request.args.as_ref()), stated) {
                (Some((action, args)), _) => {
                    self.notes.extend(action.undo.map(|undo| format!("An undo {undo}. {DELIVERED_STAYS}")));
                    Consequences::of_built_in(action, args, &own)
                }
                (None, Some(stated)) => Consequences::stated(stated, &own)?,
                (None, None) => return Err(Refusal::unknown_action("This app no longer has the action.".into())),
            };
        self.weigh_kinds(policy, &kinds);
        self.weigh_recipients(request, recipients);
        Ok(())
    }

    fn weigh_kinds(&mut self, policy: &GatePolicy, kinds: &[ActionKind]) {
        let weigh = |&kind| {
            let mode = policy.modes.get(&kind).copied();
            GateKindMode { kind, mode: mode.unwrap_or(GateMode::Never), unset: mode.is_none(), decisive: false }
        };
        self.kinds = kinds.iter().map(weigh).collect();
        // A stated `never` outranks a missing mode: setting the missing one would change nothing.
        let rank = |each: &GateKindMode| (each.mode, !each.unset);
        let Some((mode, is_set)) = self.kinds.iter().map(rank).max() else { return };
        self.kinds.iter_mut().for_each(|each| each.decisive = rank(each) == (mode, is_set));

        let decisive = |words: fn(ActionKind) -> &'static str| {
            self.kinds.iter().filter(|each| each.decisive).map(|each| words(each.kind)).collect::<Vec<_>>().join(" or ")
        };
        let outcome = match mode {
            _ if !is_set => format!("do not run, because no mode is set for {}", decisive(ActionKind::name)),
            GateMode::Allow => "run without asking".into(),
            GateMode::Ask => "need the person's agreement".into(),
            GateMode::Never => "are never allowed".into(),
        };
        self.message = format!("Actions that {} {outcome}.", decisive(ActionKind::description));
        self.mode = mode;
        self.reason = if is_set { GateReason::KindMode } else { GateReason::KindUnset };
    }

    fn weigh_recipients(&mut self, request: &ActionRequest, recipients: Vec<String>) {
        let ActionRequest { person, conversation, .. } = request;
        if conversation.read_outside_content == Some(false) {
            return;
        }
        let mut known = AddressSet::of(person.addresses.iter().chain(&conversation.given_addresses).flatten());
        // Inserting also names each stranger only once.
        self.untrusted_addresses = recipients.into_iter().filter(|each| known.insert(each)).collect();
        if !self.untrusted_addresses.is_empty() {
            let strangers = self.untrusted_addresses.join(", ");
            let message = format!("The agent may have read outside content, and the person did not give {strangers}.");
            self.tighten(GateMode::Ask, GateReason::UntrustedRecipient, message);
        }
    }

    /// An undo deletes something, so the model may take back unasked only what it has itself just done unasked.
    fn weigh_model_undo(&mut self, request: &ActionRequest) {
        let Some(ModelUndo { same_conversation, was_approved }) = request.model_undo else { return };
        let doubt = if !same_conversation {
            "an action from outside this conversation"
        } else if was_approved {
            "an action that the person approved"
        } else if request.conversation.read_outside_content != Some(false) {
            "an action after it may have read outside content"
        } else {
            return;
        };
        let message = format!("The agent needs the person's agreement to undo {doubt}.");
        self.tighten(GateMode::Ask, GateReason::Undo, message);
    }

    fn tighten(&mut self, mode: GateMode, reason: GateReason, message: String) {
        if mode > self.mode {
            (self.mode, self.reason, self.message) = (mode, reason, message);
            self.kinds.iter_mut().for_each(|each| each.decisive = false);
        }
    }
}
