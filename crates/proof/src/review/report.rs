//! A review as callers see it.

use std::rc::Rc;

use remit_model::{Harness, Project, Range, Workspace};
use remit_policy::authority::{Caller, Verdict};
use serde::Serialize;
use tsify::Tsify;

use super::{
    change::{Change, Uncompared, What},
    digest::digest,
    direction::{ChangeKind, Direction},
    files::ACCEPTED,
    merge::{merge_verdict, required_permissions},
    passes::{changes, harnesses},
    team,
    words::{Described, describe, worst_first},
};
use crate::{
    connectors::ConnectorExample,
    team::{RuleResult, RuleStatus},
    tools::{CallExample, Difference},
};

#[derive(Clone, Copy, Default)]
pub struct ReviewOptions<'a> {
    /// The one harness to compare on. Without it, every harness that the project can run on.
    pub harness: Option<Harness>,
    /// Who would merge the change. An agent's authority comes from the default branch, which is usually the base.
    pub actor: Option<Caller<'a>>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Review {
    /// False only when it is proved that no agent gains anything: no change is `wider` or `unknown`.
    pub wider: bool,
    /// One for each cause, the worst first.
    pub changes: Vec<ReviewChange>,
    /// The rules of the base's `remit.yaml`, checked on the head.
    pub rules: Vec<RuleResult>,
    /// Names the `wider` and `unknown` changes by their meaning and content.
    pub digest: String,
    /// The head adds the file `acceptance`, and nothing is `unacceptable`.
    pub accepted: bool,
    /// The path of the file that accepts this digest: `.remit/accepted/<digest>.md`.
    pub acceptance: String,
    /// The names of the rules that fail, and that the change does not edit so that they hold. No file accepts those.
    pub unacceptable: Vec<Rc<str>>,
    /// It is accepted, or nothing is wider and every rule holds.
    pub passes: bool,
    /// The permissions that merging it needs besides `project.gitops.merge`, in the order that Kortix asks for them.
    pub requires: Vec<&'static str>,
    /// Whether the actor may merge it, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge: Option<Verdict>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ReviewChange {
    /// Absent if it concerns the project as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Rc<str>>,
    pub kind: ChangeKind,
    pub direction: Direction,
    /// Whole sentences, which do not name `agent`.
    pub message: String,
    /// It shows on this harness, and not on the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harness: Option<Harness>,
    /// It shows only in what today's Kortix makes of an older format, so its example holds with `kortix: 'today'`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "\"today\"")]
    pub kortix: Option<&'static str>,
    /// With `range`, its place in the head, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Rc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// Every file that it is about, if it is about whole files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<Rc<str>>>,
    /// A tool call whose verdict changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<CallExample>,
    /// A connector call whose verdict changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<ConnectorExample>,
}

impl ReviewChange {
    pub fn of(change: Change, head: &Project) -> Self {
        let Described { kind, direction, message } = describe(&change);
        let Change { agent, what, span, harness, is_only_today } = change;
        let (file, range) = span.map(|span| head.locate(span)).map(|place| (place.file, place.range)).unzip();
        let kortix = is_only_today.then_some("today");
        let mut this = Self {
            agent,
            kind,
            direction,
            message,
            harness,
            kortix,
            file,
            range,
            files: None,
            example: None,
            call: None,
        };
        match what {
            // `decide` gives no verdict for an agent whose rules Kortix drops, so its example would not replay.
            What::Calls(Difference::Moved(moved)) => this.example = moved.example.filter(|_| moved.obstacle.is_none()),
            // Kortix's own operations have names of their own, which a made-up one would only stand in the way of.
            What::ConnectorCalls { slug, shift } => {
                this.call = shift.example.filter(|_| head.declarations().connectors.has(&slug) || &*slug != "kortix")
            }
            What::Files { role: _, files } => this.files = Some(files.into_iter().map(|(path, _)| path).collect()),
            What::Uncompared(Uncompared::NotLoaded(paths)) => this.files = Some(paths),
            _ => {}
        }
        this
    }
}

/// What `head` allows that `base` does not, and the reverse. Agents are taken to have the default ceiling, which is the
/// highest.
pub fn review(base: &Workspace, head: &Workspace, options: &ReviewOptions) -> Review {
    let changes = worst_first(changes([base, head], options.harness));
    let (digest, is_complete) = digest([base, head], &harnesses([base, head], options.harness), &changes);
    let changes: Vec<_> = changes.into_iter().map(|change| ReviewChange::of(change, head.project())).collect();
    let wider = changes.iter().any(|change| change.direction.counts_as_wider());
    let (rules, unacceptable) = team::check([base, head], options.harness);
    let acceptance = [ACCEPTED, &digest, ".md"].concat();
    let is_added = [base, head].map(|side| side.documents().files().get(&acceptance).is_some()) == [false, true];
    let accepted = is_added && is_complete && unacceptable.is_empty();
    Review {
        wider,
        changes,
        passes: accepted || (!wider && rules.iter().all(|rule| rule.status == RuleStatus::Holds)),
        rules,
        digest,
        accepted,
        acceptance,
        unacceptable,
        requires: required_permissions(base, head),
        merge: options.actor.map(|actor| merge_verdict(base, head, actor)),
    }
}
