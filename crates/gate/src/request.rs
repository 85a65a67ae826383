//! What is asked of the gate: one action's frozen arguments, and whom they are for.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use crate::{
    arguments::{self, GateArgs},
    catalog::{self, action_names},
    definition::GateDefinition,
    digest::digest,
    error::{GateError, clip, quote},
    platform::Platform,
    reason::{GateReason, Refusal},
    reply::GateReply,
};

const LABEL_CHARACTERS: usize = 200;
const REJECTED_CHARACTERS: usize = 4096;
/// The action of a record that takes another back.
pub(crate) const UNDO: &str = "undo";

/// The user that the agent acts for. Take it from your sign-in, never from the model.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct GatePerson {
    pub id: String,
    /// The person's own e-mail addresses.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "readonly string[]", optional)]
    pub addresses: Option<Vec<String>>,
}

impl GatePerson {
    /// A blank id would make everyone who is signed out the same person.
    pub fn check(&self) -> Result<(), GateError> {
        if self.id.trim().is_empty() { Err(GateError::invalid_argument("The person's id is empty.")) } else { Ok(()) }
    }
}

/// What your app knows of the conversation. The model must not be able to set any of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateConversation {
    pub id: String,
    /// Whether the agent has read anything that came from someone else. Counts as true unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_outside_content: Option<bool>,
    /// Addresses that the person typed or picked.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "readonly string[]", optional)]
    pub given_addresses: Option<Vec<String>>,
}

impl GateConversation {
    /// Two conversations that the app did not name are not known to be the same one.
    pub(crate) fn is(&self, other: &Self) -> bool {
        !self.id.is_empty() && self.id == other.id
    }
}

/// The part of a proposal that the host vouches for.
#[derive(Clone, Debug, Deserialize)]
pub struct GateContext {
    pub person: GatePerson,
    pub conversation: Option<GateConversation>,
    pub key: String,
}

impl GateContext {
    fn check(&self) -> Result<(), GateError> {
        self.person.check()?;
        if self.key.is_empty() {
            return Err(GateError::invalid_argument("The key is empty. Use the id of the model's tool call."));
        }
        Ok(())
    }
}

/// What the app's own actions add to the reading of one proposal.
#[derive(Debug, Default, Deserialize, Tsify)]
pub struct GateOwnActions {
    pub names: Vec<String>,
    /// That of the proposed action, if it is one of them.
    #[tsify(optional)]
    pub definition: Option<GateDefinition>,
    /// What its validator made of the arguments.
    #[tsify(optional)]
    pub verdict: Option<GateReply>,
}

/// The part of a record that never changes.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ActionRequest {
    /// A name from the catalog, `undo`, or the unknown name that was refused.
    pub action: String,
    /// Normalised. Absent when the proposal was `rejected`. An undo's are the `action` and `args` that it takes back.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, unknown>", optional)]
    pub args: Option<GateArgs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<ActionRejection>,
    /// What is acted on, in a few words: the recipients, the channel or the title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// SHA-256 of the canonical JSON of the person's id, the action and the arguments.
    pub digest: String,
    pub person: GatePerson,
    pub conversation: GateConversation,
    pub key: String,
    /// On an undo, the record that it takes back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo_of: Option<String>,
    /// On an undo that the model asked for, and not your app.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_undo: Option<ModelUndo>,
}

/// How the action that the model wants to take back came about.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelUndo {
    pub same_conversation: bool,
    pub was_approved: bool,
}

/// Why a proposal could not be read.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct ActionRejection {
    pub reason: GateReason,
    pub message: String,
    /// The start of the arguments as they were sent.
    pub text: String,
    /// What went wrong in your own definition of the action. The model is not told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// A request, with the values by which a store finds what came before it.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GateDraft {
    pub request: ActionRequest,
    /// The same for every retry of this request.
    pub request_id: String,
    /// The same for every request of this person in this conversation.
    pub conversation_id: String,
    /// The digest of the arguments before they were normalised, since a validator may fill in a new id each time.
    #[tsify(optional)]
    pub sent_digest: Option<String>,
}

impl GateDraft {
    /// Fails only for the host's mistakes. The model's, in `action` and `json`, make a request that will be refused.
    pub fn read(
        context: GateContext,
        action: &str,
        json: Option<&str>,
        own: &GateOwnActions,
        platform: &dyn Platform,
    ) -> Result<Self, GateError> {
        context.check()?;
        let GateContext { person, conversation, key } = context;
        let conversation = conversation.unwrap_or_default();
        let given = arguments::parse(json);
        let (args, target, rejected) = match check(action, &given, own, platform) {
            Ok((args, target)) => (Some(args), target.map(|target| clip(&target, LABEL_CHARACTERS)), None),
            Err(Refusal { reason, message, detail }) => {
                let text = clip(json.unwrap_or_default(), REJECTED_CHARACTERS);
                (None, None, Some(ActionRejection { reason, message, text, detail }))
            }
        };
        let sent_digest = content_digest(&person, action, given.unwrap_or_else(|_| json!(json)));
        let checked_digest = args.clone().map(|args| content_digest(&person, action, Value::Object(args)));
        Ok(Self {
            sent_digest: Some(sent_digest.clone()),
            request_id: digest(json!(["act", person.id, conversation.id, key])),
            conversation_id: conversation_id(&person, &conversation),
            request: ActionRequest {
                digest: checked_digest.unwrap_or(sent_digest),
                action: clip(action, LABEL_CHARACTERS),
                undo_of: None,
                model_undo: None,
                args,
                rejected,
                target,
                person,
                conversation,
                key,
            },
        })
    }

    /// Attempt number `attempt` at taking back the record `id`. Callers that race make the same draft.
    pub(crate) fn undo(id: &str, original: &ActionRequest, person: GatePerson, attempt: u32) -> Self {
        let args = GateArgs::from_iter([
            ("action".to_owned(), json!(original.action)),
            ("args".to_owned(), json!(original.args)),
        ]);
        Self {
            sent_digest: None,
            request_id: digest(json!(["undo", id, attempt])),
            conversation_id: conversation_id(&person, &original.conversation),
            request: ActionRequest {
                action: UNDO.into(),
                digest: content_digest(&person, UNDO, json!(args)),
                args: Some(args),
                rejected: None,
                target: original.target.clone(),
                person,
                conversation: original.conversation.clone(),
                key: format!("undo:{id}:{attempt}"),
                undo_of: Some(id.to_owned()),
                model_undo: None,
            },
        }
    }

    /// The same undo, as asked for by the model in a call of its own.
    pub(crate) fn asked_by_model(mut self, call: GateContext, was_approved: bool) -> Result<Self, GateError> {
        call.check()?;
        let conversation = call.conversation.unwrap_or_default();
        let same_conversation = self.request.conversation.is(&conversation);
        self.conversation_id = conversation_id(&call.person, &conversation);
        self.request.model_undo = Some(ModelUndo { same_conversation, was_approved });
        (self.request.conversation, self.request.key) = (conversation, call.key);
        Ok(self)
    }
}

impl ActionRequest {
    /// Whether the arguments are still the ones that the digest was made from.
    pub(crate) fn is_intact(&self) -> bool {
        self.digest == content_digest(&self.person, &self.action, json!(self.args))
    }
}

/// The normalised arguments and the target.
fn check(
    name: &str,
    given: &Result<Value, String>,
    own: &GateOwnActions,
    platform: &dyn Platform,
) -> Result<(GateArgs, Option<String>), Refusal> {
    let given = given.as_ref().map_err(|message| Refusal::invalid_arguments(message.clone()));
    if let Some(action) = catalog::find(name) {
        let args = action.check(given?, platform).map_err(Refusal::invalid_arguments)?;
        let target = action.target(&args);
        Ok((args, Some(target)))
    } else if let Some(definition) = &own.definition {
        let args = definition.read(given?, own.verdict.as_ref(), platform)?;
        let target = definition.target(&args);
        Ok((args, target))
    } else {
        let names = action_names(&own.names).join(", ");
        Err(Refusal::unknown_action(format!("{} is not an action. The actions are {names}.", quote(name))))
    }
}

fn content_digest(person: &GatePerson, action: &str, args: Value) -> String {
    digest(json!({ "person": person.id, "action": action, "args": args }))
}

fn conversation_id(person: &GatePerson, conversation: &GateConversation) -> String {
    digest(json!([person.id, conversation.id]))
}
