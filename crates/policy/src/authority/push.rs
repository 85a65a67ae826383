//! Pushing to the project's repository.

use remit_model::{Grant, GrantKind};
use serde::Deserialize;
use tsify::Tsify;

use super::{
    Authority, Caller, PermissionSet, Standing, Verdict,
    access::SERVER_GRANTS,
    permissions::{GIT_PUSH, REF_ANY, REF_DELETE, governing},
    verdict::refusal,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum PushTarget {
    /// The branch that is named after the session's id.
    Own,
    /// Any other ref, a tag included.
    Other,
    /// The default branch.
    Default,
}

impl Caller<'_> {
    /// Whether the caller may update one ref, or delete it. One refused ref refuses a whole push.
    pub fn may_push(self, target: PushTarget, deletes: bool) -> Verdict {
        if deletes && target == PushTarget::Default {
            return Verdict::refuse(refusal("", 0, ""), "Nobody may delete the default branch.".into());
        }
        let verdict = match self {
            Self::Person(person) => all_of(&[GIT_PUSH], deletes, &|action| person.holds(action)),
            Self::Session { agent, .. } => agent.may_push(target, deletes),
        };
        // Git carries the refusal, as a message alone.
        Verdict { code: None, status: None, ..verdict }
    }
}

fn all_of(needed: &[&str], deletes: bool, holds: &dyn Fn(&str) -> Verdict) -> Verdict {
    let mut total = Verdict::allow("Nothing stands in the way of this push.".into());
    for action in needed.iter().chain(deletes.then_some(&REF_DELETE)) {
        let verdict = holds(action);
        if !verdict.allowed {
            return verdict;
        }
        total.sure.include(&verdict.sure);
        total.source = total.source.or(verdict.source);
    }
    total
}

impl Authority<'_> {
    pub fn may_push(&self, target: PushTarget, deletes: bool) -> Verdict {
        let mut verdict = match self.standing {
            Standing::Unknown => return self.unknown(),
            _ if self.repository().value => self.may_update(target, deletes).resting_on(&self.sure),
            _ => self.without_repository(),
        };
        if let Some(reason) = self.repository_doubt().filter(|_| verdict.allowed || !self.repository().value) {
            verdict.sure.doubt(reason);
        }
        verdict
    }

    fn may_update(&self, target: PushTarget, deletes: bool) -> Verdict {
        let needed = match target {
            PushTarget::Own => Vec::new(),
            PushTarget::Other => vec![REF_ANY],
            PushTarget::Default => [&[REF_ANY], governing(self.project.conventions().guards_every_section)].concat(),
        };
        let verdict = all_of(&needed, deletes, &|action| self.holds(action));
        match target {
            _ if !verdict.allowed => verdict,
            PushTarget::Default if self.standing == Standing::BuiltIn => {
                verdict.doubting("Whether My Kortix may push the default branch is unconfirmed.")
            }
            PushTarget::Default => self.holds_everything().resting_on(&verdict.sure),
            _ if !self.effective().has(GIT_PUSH) => {
                verdict.doubting("Kortix's Git guide also asks for `project.gitops.push`, which is unconfirmed.")
            }
            _ => verdict,
        }
    }

    /// A push is not examined, so it is allowed only to an agent that could not give itself or another anything more.
    fn holds_everything(&self) -> Verdict {
        let lacking = PermissionSet::grantable(self.catalog).without(self.effective()).iter().next();
        let limited = SERVER_GRANTS.into_iter().find(|&kind| *self.grant(kind) != Grant::All);
        let sets =
            self.agent.map(|agent| &agent.policy_sets).filter(|sets| sets.is_malformed || !sets.choices.is_empty());
        let (gap, span) = match (lacking, limited, sets) {
            (Some(permission), ..) => (permission.name(), self.grant_span(GrantKind::Permissions)),
            (_, Some(kind), _) => (self.project.conventions().key_of(kind), self.grant_span(kind)),
            (_, _, Some(sets)) => ("policy_sets", sets.span),
            _ => {
                let verdict = Verdict::allow(format!("`{}` has full access.", self.name));
                return verdict.at(self.project, self.grant_span(GrantKind::Permissions));
            }
        };
        let message =
            format!("Only an agent with full access may push the default branch, and `{gap}` limits this one.");
        let verdict = Verdict::refuse(refusal("", 0, "Open a change request, or have a person push."), message);
        verdict.at(self.project, span)
    }
}
