//! What someone who starts a host should be told about their project and their settings.

use std::collections::BTreeSet;

use remit_manifest::ManifestState;
use remit_policy::authority::{self, Person, Role};
use serde::Serialize;
use tsify::Tsify;

use super::Governance;
use crate::permission::SESSION_START;
use crate::settings::AssignedAgents;

#[derive(Debug, Serialize, Tsify)]
pub struct HostInspection {
    pub warnings: Vec<String>,
    /// An agent that can send messages, the default one if it can.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub agent: Option<String>,
}

impl Governance {
    pub(crate) fn inspect(&self) -> HostInspection {
        let mut warnings = Vec::from_iter(self.stand_in.as_ref().map(|stand_in| stand_in.reason.to_owned()));
        let state = self.workspace.project().state();
        if state != ManifestState::Missing && self.workspace.project().error().is_some() {
            warnings.push("The project has errors, which `remit validate` lists.".to_owned());
        }
        if state != ManifestState::Complete {
            return HostInspection { warnings, agent: None };
        }

        let mut agents = authority::agents(self.workspace.project());
        agents.sort_by_key(|agent| !agent.is_default);
        let starter = Person { role: Some(Role::Owner), ..Person::default() };
        let can_send = |agent: Option<&str>| self.authority(agent, &starter).effective().has(SESSION_START);
        let sender = agents.iter().find(|agent| can_send(Some(&agent.name)));
        if sender.is_none() && !can_send(None) {
            warnings.push(format!(
                "No agent holds `{SESSION_START}`, so none can ask a person or message a session. \
                 It must be in an agent's `kortix_permissions`, and within its ceiling."
            ));
        }

        let assigned = self.settings.members.iter().flat_map(|member| match &member.agents {
            AssignedAgents::All => [].iter(),
            AssignedAgents::Named(agents) => agents.iter(),
        });
        let named: BTreeSet<_> = assigned.chain(self.settings.ceilings.keys()).collect();
        let unknown = named.into_iter().filter(|name| !agents.iter().any(|agent| *agent.name == **name));
        warnings.extend(unknown.map(|name| format!("The settings name an agent `{name}`, and the project has none.")));
        HostInspection { warnings, agent: sender.map(|agent| agent.name.to_string()) }
    }
}
