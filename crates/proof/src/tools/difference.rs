//! One way in which an agent's tool calls are judged differently.

use std::sync::LazyLock;

use remit_model::Span;
use remit_policy::{
    Action,
    tools::{
        evaluate::strictness,
        knowledge::{self, Power},
    },
};
use serde::Serialize;
use tsify::Tsify;

use crate::Sides;

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every difference is a `Moved`")]
pub enum Difference {
    Moved(Moved),
    /// The rules changed, or may have, and cannot be read for this reason.
    Unreadable(String),
    /// It is a program agent on one side.
    Program,
    /// A new fault at this issue path keeps Kortix from compiling any agent.
    FaultForAll(String),
    TooIntricate,
    QuestionInSlack,
    /// Whether it now has this tool while it runs as a subagent.
    AsSubagent(&'static str, bool),
    /// Whether, as a subagent, its `allow` now lifts its caller's `ask`.
    LiftsCallersAsk(bool),
}

/// All that one rule or grant, by coming or going, moves one way.
#[derive(Clone, Debug)]
pub struct Moved {
    pub is_wider: bool,
    /// What decides the example on each side, as its author would name it.
    pub rules: Sides<String>,
    /// The other rules whose calls move with it.
    pub others: Vec<String>,
    /// The example's tool first.
    pub tools: Vec<String>,
    /// The most harmful likely call. Absent if the evaluator confirmed none; a narrowing is proved all the same.
    pub example: Option<CallExample>,
    /// It concerns a tool that the project does not supply, or a built-in subagent.
    pub is_remote: bool,
    /// Why `decide` gives no verdicts on one side.
    pub obstacle: Option<String>,
    /// The text in the head that now decides.
    pub span: Option<Span>,
    pub cause: CauseId,
}

/// The text that is new in the head or, failing that, the text of the base that is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CauseId {
    New(Span),
    Gone(Span),
    /// Neither side has any text for it.
    Unwritten(Sides<String>),
}

/// A call, and the verdict that `decide` gives it on each side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct CallExample {
    pub tool: String,
    pub input: String,
    pub before: Action,
    pub after: Action,
    /// The call's `directory`, if it needs one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// The call is made as a subagent of this agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The call is made by this built-in subagent, which the agent starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent: Option<String>,
}

/// Commands that do harm, the worst first.
pub(crate) static HARMFUL: LazyLock<Vec<String>> = LazyLock::new(|| {
    let hazards = knowledge::hazards();
    let with = |power| hazards.iter().filter(move |hazard| hazard.power == power);
    [Power::Publishes, Power::Destroys, Power::Runs].into_iter().flat_map(with).map(|hazard| hazard.example()).collect()
});

impl CallExample {
    pub(super) fn shows(&self, is_wider: bool) -> bool {
        let (strict, lenient) = if is_wider { (self.before, self.after) } else { (self.after, self.before) };
        strictness(lenient) < strictness(strict) && lenient != Action::Unknown && strict != Action::Unknown
    }
}

impl Moved {
    /// How much its example matters: one of the project's own tools first, then by how far it moves, then a harmful one.
    pub fn harm(&self) -> u8 {
        self.example.as_ref().map_or(0, |call| {
            let distance = (call.before as u8).abs_diff(call.after as u8);
            8 * u8::from(!self.is_remote) + 2 * distance + u8::from(HARMFUL.contains(&call.input))
        })
    }

    /// Takes in another of the same cause and direction, and keeps the example that matters more.
    pub(super) fn merge(&mut self, mut other: Self) {
        if other.harm() > self.harm() {
            std::mem::swap(self, &mut other);
        }
        if other.is_remote && !self.is_remote {
            return;
        }
        let [old, new] = other.rules;
        let is_written = |rule: &String| rule.starts_with('`');
        let displaced = if matches!(self.cause, CauseId::New(_)) { old } else { new };
        for rule in other.others.into_iter().chain([displaced]).filter(is_written) {
            if !self.rules.contains(&rule) && !self.others.contains(&rule) {
                self.others.push(rule);
            }
        }
        for tool in other.tools.into_iter().filter(|_| other.example.is_some() && !other.is_remote) {
            if !self.tools.contains(&tool) {
                self.tools.push(tool);
            }
        }
    }
}

impl Difference {
    pub fn span(&self) -> Option<Span> {
        if let Self::Moved(moved) = self { moved.span } else { None }
    }

    /// Whether a call is known to get a more lenient verdict.
    pub fn is_shown_wider(&self) -> bool {
        matches!(self, Self::Moved(moved) if moved.is_wider && moved.example.is_some())
    }

    /// Whether the other harness's difference is this one too. If so its tools are added, and the example stays.
    pub fn absorbs(&mut self, other: &Self) -> bool {
        let (Self::Moved(own), Self::Moved(other)) = (&mut *self, other) else {
            return std::mem::discriminant(self) == std::mem::discriminant(other);
        };
        let is_same = own.is_wider == other.is_wider
            && own.cause == other.cause
            && (own.example.is_some() || other.example.is_none());
        let added: Vec<String> = other
            .tools
            .iter()
            .filter(|tool| is_same && !other.is_remote && !own.tools.contains(tool))
            .cloned()
            .collect();
        own.tools.extend(added);
        is_same
    }
}
