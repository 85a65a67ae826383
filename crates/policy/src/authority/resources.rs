//! Which secrets an agent receives, which Apps it opens, and which model it runs on.

use remit_model::{Grant, GrantKind, ecma};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Authority, Standing, Verdict, permissions::APP_READ, verdict::refusal};
use crate::Sure;

/// Who may open an App. It is set in Kortix, not in the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AppAccess {
    Public,
    Project,
    Restricted,
    Private,
    Password,
}

/// The models that are set in Kortix, none of which the manifest shows.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct ModelSettings {
    /// The session's own model, or its channel's or trigger's.
    pub session: Option<String>,
    /// The agent's pin.
    pub pin: Option<String>,
    pub project: Option<String>,
    pub account: Option<String>,
    pub platform: Option<String>,
    /// Those of them that cannot be used, such as for lack of a provider's key.
    pub unusable: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ModelChoice {
    #[serde(flatten)]
    pub sure: Sure,
    /// The model that it runs on, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The setting that decided. A program agent has `none`.
    #[tsify(type = "\"session\" | \"pin\" | \"project\" | \"account\" | \"platform\" | \"fallback\" | \"none\"")]
    pub origin: &'static str,
    /// The agent's own `model`, which is outside that order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared: Option<String>,
}

impl Authority<'_> {
    pub fn covers(&self, kind: GrantKind, name: &str) -> bool {
        self.grant(kind).covers(kind, name)
    }

    /// Whether a grant covers a name, with the entry or the grant that says so.
    fn by_grant(&self, kind: GrantKind, name: &str, status: u16, code: &'static str) -> Verdict {
        let (agent, key) = (self.name, self.project.conventions().key_of(kind));
        let verdict = match self.covers(kind, name) {
            _ if self.standing == Standing::Unknown => self.unknown(),
            true if self.acts_as_starter() => Verdict::allow(format!("Nothing limits the `{key}` of `{agent}`.")),
            true => Verdict::allow(format!("The `{key}` of `{agent}` covers `{name}`.")),
            false => Verdict::refuse(
                refusal(code, status, "Someone with `project.agent.write` can add it there, on the default branch."),
                format!("The `{key}` of `{agent}` does not cover `{name}`."),
            ),
        };
        let entry = self.grant(kind).entry(kind, name).map(|entry| entry.span);
        verdict.at(self.project, entry.or(self.grant_span(kind))).resting_on(&self.sure)
    }

    /// Whether its sessions receive the secret with this identifier. An egress-enforced secret is one that is not
    /// exposed as an environment variable; the manifest does not show which are.
    pub fn receives_secret(&self, identifier: &str, egress_enforced: Option<bool>) -> Verdict {
        const ONLY_BY_NAME: &str = "`all` leaves out a secret that Kortix marks egress-enforced. A list must name it.";
        let mut verdict = self.by_grant(GrantKind::Secrets, identifier, 0, "");
        if !verdict.allowed {
            return verdict;
        }
        match egress_enforced.or((*self.grant(GrantKind::Secrets) != Grant::All).then_some(false)) {
            None => verdict.sure.doubt(ONLY_BY_NAME),
            Some(true) if *self.grant(GrantKind::Secrets) == Grant::All => {
                let by_name =
                    refusal("", 0, "Someone with `project.agent.write` can list the agent's secrets by name.");
                let refused = Verdict::refuse(by_name, ONLY_BY_NAME.into());
                return Verdict { source: verdict.source, sure: verdict.sure, ..refused };
            }
            Some(_) => {}
        }
        match self.standing {
            Standing::BuiltIn => verdict.sure.doubt("My Kortix has only the secrets of whoever starts it."),
            _ => verdict.sure.note("The secret's value must also be shared with the agent or the whole project."),
        }
        verdict
    }

    /// Whether it may open an App of its own project. Without the App's access mode, this assumes `restricted`.
    pub fn opens_app(&self, slug: &str, access: Option<AppAccess>) -> Verdict {
        const CODE: &str = "app_auth_required";
        let mut verdict = match access {
            Some(AppAccess::Public) => return Verdict::allow(format!("`{slug}` is public.")),
            Some(AppAccess::Password) => {
                let locked = refusal(CODE, 401, "Someone with `project.app.write` can change the App's access mode.");
                return Verdict::refuse(locked, "No agent opens an App that is behind a password.".into());
            }
            _ => self.holds(APP_READ),
        };
        if verdict.allowed && access != Some(AppAccess::Project) {
            verdict = self.by_grant(GrantKind::Apps, slug, 401, CODE).resting_on(&verdict.sure);
            if self.acts_as_starter() {
                verdict.sure.doubt("Whether the person who starts the session may open this App is not known.");
            }
        } else if verdict.status.is_some() {
            (verdict.code, verdict.status) = (Some(CODE), Some(401));
        }
        if access.is_none() {
            verdict.sure.doubt("The App's access mode is not in the manifest. This assumes `restricted`.");
        }
        verdict
    }

    /// Which model its session runs on.
    pub fn model(&self, settings: &ModelSettings) -> ModelChoice {
        let agent = self.project.agent(self.name);
        let declared = agent
            .and_then(|agent| agent.behavior.instructions.model.as_deref())
            .map(ecma::trim)
            .filter(|model| !model.is_empty())
            .map(String::from);
        let mut choice = ModelChoice { sure: self.sure.clone(), model: None, origin: "none", declared };
        if agent.is_some_and(|agent| agent.is_program) {
            return choice;
        }
        let ModelSettings { session, pin, project, account, platform, unusable } = settings;
        let session = session.as_ref().filter(|model| !unusable.contains(model));
        let order =
            [("session", session), ("pin", pin.as_ref()), ("project", project.as_ref()), ("account", account.as_ref())];
        let (origin, model) =
            order.into_iter().find(|(_, model)| model.is_some()).unwrap_or(("platform", platform.as_ref()));
        choice.origin = origin;
        match model {
            Some(model) if !unusable.contains(model) => choice.model = Some(model.clone()),
            Some(_) => {
                choice.origin = "fallback";
                choice.sure.doubt("The model is unusable, so Kortix tries another provider's, then its own default.");
            }
            None => choice.sure.doubt("No model was given, and the platform's default is not known."),
        }
        if choice.declared.is_some() {
            choice
                .sure
                .note("The declared model counts only for a prompt that names none; the web composer always does.");
        }
        choice
    }
}
