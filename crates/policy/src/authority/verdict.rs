//! A yes or a no, Kortix's codes for a no, and the bodies that it sends with them.

use remit_model::{Fix, Location, Project, Span};
use serde::Serialize;
use tsify::Tsify;

use crate::{Sure, today::Answer};

/// One way in which Kortix refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Empty where Kortix sends none.
    pub code: &'static str,
    /// Zero for a refusal that is not an HTTP response.
    pub status: u16,
    pub remedy: &'static str,
}

pub const fn refusal(code: &'static str, status: u16, remedy: &'static str) -> Refusal {
    Refusal { code, status, remedy }
}

pub const OUT_OF_SCOPE: Refusal =
    refusal("token_out_of_scope", 403, "Use a person's credential. No grant or role gives this to an agent.");
pub const HUMAN_ONLY: Refusal = refusal("agent_human_only_action", 403, "A person must do it.");
pub const NOT_GRANTED: Refusal = refusal(
    "agent_scope_insufficient",
    403,
    "Someone with `project.agent.write` can add it to the agent's `kortix_permissions` on the default branch.",
);
pub const ABOVE_CEILING: Refusal = refusal(
    "agent_ceiling_insufficient",
    403,
    "An account admin can change the role bound to the agent. No edit to the manifest helps.",
);
pub const NO_REPOSITORY: Refusal = refusal(
    "",
    403,
    "Someone with `project.agent.write` can give the agent repository access. Only new sessions get it.",
);
pub const ROLE_TOO_LOW: Refusal =
    refusal("project_role_insufficient", 403, "Someone with `project.members.manage` can change the person's role.");
pub const NOT_A_MEMBER: Refusal =
    refusal("no_project_membership", 403, "Someone with `project.members.manage` can give the person a project role.");
pub const ACCOUNT_ROLE_TOO_LOW: Refusal =
    refusal("account_role_insufficient", 403, "An account owner can change the person's account role.");
pub const NOT_ACCESSIBLE: Refusal = refusal(
    "agent_not_accessible",
    403,
    "Choose another agent, or have someone with `project.members.manage` assign this one to the person.",
);
pub const NO_AGENT_ACCESS: Refusal =
    refusal("no_agent_access", 403, "Someone with `project.members.manage` can assign an agent to the person.");
pub const NOT_DECLARED: Refusal = refusal(
    "AGENT_NOT_DECLARED",
    400,
    "Someone with `project.agent.write` can declare or enable the agent on the default branch.",
);

pub const ESCALATION: Refusal =
    refusal("agent_grant_escalation", 403, "Drop the addition, or let a person make the change.");
pub const SELF_MERGE: Refusal = refusal("CR_SELF_MERGE_REFUSED", 403, "Someone else can merge it.");
pub const UNVERIFIED: Refusal =
    refusal("CR_GOVERNANCE_UNVERIFIED", 503, "Mend any broken import, and try again. Nothing was merged.");
pub const MANIFEST_INVALID: Refusal = refusal("MANIFEST_INVALID", 422, "Its author can repair the manifest.");

/// Whether Kortix allows something, and why.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// Where `certain` is false, this is only the likelier or the safer answer.
    pub allowed: bool,
    #[serde(flatten)]
    pub sure: Sure,
    /// The reason, in a sentence.
    pub message: String,
    /// Kortix's code for the refusal, if it sends one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<&'static str>,
    /// The refusal's HTTP status, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// The permission that was asked for, or the one that is lacking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// Who can lift the refusal, and how.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<&'static str>,
    /// The text that decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
    /// The agent that runs or was refused, in an answer about a session. An ungoverned session may have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The list that Kortix sends with `agent_not_accessible` and `no_agent_access`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accessible_agents: Option<Vec<String>>,
    /// The smallest edit that cures a denial which was read from Kortix's response, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

impl Verdict {
    pub fn allow(message: String) -> Self {
        Self { allowed: true, message, ..Self::default() }
    }

    pub fn refuse(refusal: Refusal, message: String) -> Self {
        Self {
            message,
            code: Some(refusal.code).filter(|code| !code.is_empty()),
            status: Some(refusal.status).filter(|&status| status != 0),
            remedy: Some(refusal.remedy).filter(|remedy| !remedy.is_empty()),
            ..Self::default()
        }
    }

    /// No answer. It counts as a no, so that a caller who ignores `certain` errs on the safe side.
    pub fn unknown(reason: &str) -> Self {
        Self { message: reason.into(), ..Self::default() }.doubting(reason)
    }

    pub fn about(mut self, action: &str) -> Self {
        self.action = Some(action.into());
        self
    }

    pub fn at(mut self, project: &Project, span: Option<Span>) -> Self {
        self.source = span.map(|span| project.locate(span));
        self
    }

    pub fn doubting(mut self, reason: &str) -> Self {
        self.sure.doubt(reason);
        self
    }

    pub fn resting_on(mut self, sure: &Sure) -> Self {
        self.sure.include(sure);
        self
    }

    /// The JSON body that Kortix answers this refusal with. Its HTTP status is [`Verdict::status`].
    pub fn body(&self) -> Option<DenialBody<'_>> {
        let message = self.message.as_str();
        let action = self.action.as_deref().filter(|_| self.code.is_some());
        let accessible_agents = self.accessible_agents.as_deref();
        let body = DenialBody {
            error: ErrorField::Text(message),
            message: Some(message),
            status: None,
            code: self.code,
            action,
            accessible_agents,
        };
        Some(match (self.status?, self.code) {
            _ if accessible_agents.is_some() => body,
            (status, Some(code)) if code.starts_with(char::is_uppercase) => {
                DenialBody { message: None, action: action.filter(|_| status == 503), ..body }
            }
            (status, _) => DenialBody { error: ErrorField::Flag(true), status: Some(status), ..body },
        })
    }
}

impl Answer for Verdict {
    fn sure(&mut self) -> &mut Sure {
        &mut self.sure
    }

    fn gist(&self) -> Vec<String> {
        vec![if self.allowed { "this is allowed" } else { "this is refused" }.into()]
    }
}

/// A refusal as Kortix sends it. Serialize it as JSON.
#[derive(Clone, Debug, Serialize)]
pub struct DenialBody<'a> {
    error: ErrorField<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accessible_agents: Option<&'a [String]>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum ErrorField<'a> {
    Flag(bool),
    Text(&'a str),
}
