//! A change to the verdicts on tool calls or connector calls, in words.

use remit_policy::Action;

use super::{
    direction::{
        ChangeKind as Kind,
        Direction::{self, Narrower, Unknown, Wider},
    },
    phrases::{Words, either, in_full},
};
use crate::{
    connectors::Shift,
    tools::{CallExample, Difference, Moved},
};

pub(super) fn call_words(call: &CallExample) -> String {
    let part = |lead: &str, text: Option<&str>| {
        text.filter(|text| !text.is_empty()).map(|text| [lead, "`", text, "`"].concat()).unwrap_or_default()
    };
    let caller = match &call.subagent {
        Some(_) => part(", called by the subagent ", call.subagent.as_deref()),
        None => part(", called as a subagent of ", call.parent.as_deref()),
    };
    if call.tool == "task" && call.input.is_empty() && caller.is_empty() {
        return "Starting a subagent that the call itself describes".into();
    }
    let (input, directory) = (part(" with ", Some(&call.input)), part(" in ", call.directory.as_deref()));
    format!("`{}`{input}{directory}{caller}{}", call.tool, either(caller.is_empty(), "", ","))
}

pub(super) fn calls(difference: &Difference) -> Words {
    let undecided = |message: String| (Kind::ToolRules, Unknown, message);
    let moved = match difference {
        Difference::Moved(moved) => moved,
        Difference::Unreadable(reason) => return undecided(["Its tool rules cannot be compared. ", reason].concat()),
        Difference::Program => {
            return undecided("Before or after the change it runs a program, which no tool rule limits.".into());
        }
        Difference::FaultForAll(path) => {
            return undecided(format!("`{path}` is no longer valid, so Kortix would load no agent's rules."));
        }
        Difference::TooIntricate => {
            return undecided("Its tool rules are too intricate to compare within 5 million steps.".into());
        }
        Difference::AsSubagent(tool, can) => {
            let deed = either(*tool == "codemode", "run scripts with `codemode`", "start subagents of its own");
            let message = format!("As a subagent, it can {} {deed}.", either(*can, "now", "no longer"));
            return (Kind::Subagents, Direction::of(*can), message);
        }
        Difference::LiftsCallersAsk(does) => {
            let message =
                format!("As a subagent, its `allow` {} lifts its caller's `ask`.", either(*does, "now", "no longer"));
            return (Kind::ToolRules, Direction::of(*does), message);
        }
        Difference::QuestionInSlack => {
            return (Kind::ToolRules, Wider, "In a session from Slack, `question` goes from deny to allow.".into());
        }
    };
    let Moved { is_wider, rules: [old, new], others, tools, example, is_remote, obstacle, span: _, cause: _ } = moved;
    let mut message = match example {
        Some(call) if old == new => {
            format!("{} goes from {} to {}, by {new}.", call_words(call), call.before.word(), call.after.word())
        }
        Some(call) => {
            format!("{} goes from {} ({old}) to {} ({new}).", call_words(call), call.before.word(), call.after.word())
        }
        None if old == new => format!(
            "Some `{}` calls may be judged differently, in a way that Remit cannot preview.",
            tools.first().map_or("", String::as_str)
        ),
        None => format!(
            "Some `{}` calls may be judged more {}, by {new} in place of {old}. No such call was found.",
            tools.first().map_or("", String::as_str),
            either(*is_wider, "leniently", "strictly"),
        ),
    };
    if !others.is_empty() {
        message += &format!(" So do calls under {}.", others.join(", "));
    }
    if let [_, others @ ..] = tools.as_slice()
        && !others.is_empty()
    {
        message += &format!(" Calls to {} move that way too.", in_full(others));
    }
    if *is_remote && example.as_ref().is_none_or(|call| call.subagent.is_none()) {
        message += " The project supplies no such tool, but an extension or a server could.";
    }
    message.extend(obstacle.iter().flat_map(|obstacle| [" ", obstacle]));
    let kind = match tools.first().filter(|_| tools.len() == 1).map(String::as_str) {
        Some("skill") => Kind::Skills,
        Some("task" | "agent") => Kind::Subagents,
        _ => Kind::ToolRules,
    };
    (kind, if *is_wider && example.is_none() { Unknown } else { Direction::of(*is_wider) }, message)
}

pub(super) fn connector_calls(slug: &str, shift: &Shift) -> Words {
    let [old, new] =
        shift.rules.each_ref().map(|rule| rule.as_ref().map_or("no rule".into(), |rule| format!("`{rule}`")));
    let way = either(shift.is_wider, "leniently", "strictly");
    let fate = |action| match action {
        Action::Allow => "runs",
        Action::Ask => "waits for approval",
        Action::Deny | Action::Unknown => "is blocked",
    };
    let (direction, mut message) = match &shift.example {
        Some(call) => {
            let like = either(call.args.entries().is_empty(), "", " with some arguments");
            let was = either(
                call.before == Action::Allow,
                "ran",
                either(call.before == Action::Ask, "waited for approval", "was blocked"),
            );
            let old = if old == new { String::new() } else { format!(" ({old})") };
            (
                Direction::of(shift.is_wider),
                format!(
                    "A call to `{slug}.{}`{like} now {} ({new}), where it {was}{old}.",
                    call.tool,
                    fate(call.after)
                ),
            )
        }
        None if old == new => (
            if shift.is_wider { Unknown } else { Narrower },
            format!("The conditions of {new} change, so some calls to `{slug}` may be judged more {way}."),
        ),
        None => {
            let message = format!(
                "Some calls to `{slug}` may be judged more {way}, by {new} in place of {old}, as a regular expression or a condition decides."
            );
            (if shift.is_wider { Unknown } else { Narrower }, message)
        }
    };
    if !shift.others.is_empty() {
        message += &format!(" So do calls under {}.", in_full(&shift.others));
    }
    (Kind::ConnectorRules, direction, message)
}
