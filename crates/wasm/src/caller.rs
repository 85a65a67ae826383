//! Whom a question is about: a session of an agent, or a person.

use remit_model::{Project, Reading};
use remit_policy::{
    InvalidQuery,
    authority::{Assignment, Authority, Caller, Ceiling, Person, Sessions},
};
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::convert::{Answer, from_js, refusal};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Who")]
    pub type JsWho;
}

/// With `agent`, a session of it, and `person` is behind that. Without, `person` alone.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Who {
    agent: Option<String>,
    pub(crate) kortix: Option<Reading>,
    ceiling_name: Option<String>,
    ceiling_permissions: Option<Vec<String>>,
    person: Option<Person>,
    assignments: Vec<Assignment>,
    requires_declared_agents: Option<bool>,
}

impl Who {
    pub(crate) fn read(who: JsWho) -> Answer<Self> {
        from_js(who.into())
    }

    pub(crate) fn ceiling(&self) -> Result<Ceiling, InvalidQuery> {
        match (&self.ceiling_name, &self.ceiling_permissions) {
            (Some(name), _) => Ceiling::named(name),
            (None, Some(permissions)) => Ceiling::custom(permissions),
            (None, None) => Ok(Ceiling::Default),
        }
    }

    pub(crate) fn authority<'a>(&'a self, project: &'a Project) -> Result<Authority<'a>, InvalidQuery> {
        let authority = Authority::new(project, self.agent.as_deref().unwrap_or_default(), self.ceiling()?);
        Ok(match &self.person {
            Some(person) => authority.started_by(person),
            None => authority,
        })
    }

    pub(crate) fn sessions<'a>(&'a self, project: &'a Project) -> Sessions<'a> {
        Sessions { project, assignments: &self.assignments, requires_declared_agents: self.requires_declared_agents }
    }

    pub(crate) fn as_caller<T>(
        &self,
        project: &Project,
        ask: &dyn Fn(Caller) -> Result<T, InvalidQuery>,
    ) -> Result<T, InvalidQuery> {
        match (&self.agent, &self.person) {
            (None, Some(person)) => ask(Caller::Person(person)),
            (_, behind) => ask(Caller::Session { agent: &self.authority(project)?, behind: behind.as_ref() }),
        }
    }

    pub(crate) fn agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    pub(crate) fn person(&self) -> Option<&Person> {
        self.person.as_ref()
    }
}

/// The agents whose ceiling is not the default.
pub(crate) struct Ceilings(Vec<(Ceiling, Who)>);

impl Ceilings {
    pub(crate) fn read(bound: Vec<JsWho>) -> Answer<Self> {
        let mut ceilings = Vec::new();
        for who in bound {
            let who = Who::read(who)?;
            ceilings.push((who.ceiling().map_err(refusal)?, who));
        }
        Ok(Self(ceilings))
    }

    pub(crate) fn of(&self, name: &str) -> Ceiling {
        self.0.iter().find(|(_, who)| who.agent() == Some(name)).map_or(Ceiling::Default, |(ceiling, _)| *ceiling)
    }
}
