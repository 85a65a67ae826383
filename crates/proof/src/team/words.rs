//! A violation in words.

use remit_model::{
    Action,
    team::{Holding, Question},
};

use super::lapse::{Example, HolderCall, HolderExample, Violation, Way};

/// Whole sentences, which start with the agent's name.
pub fn describe(violation: &Violation, question: &Question) -> String {
    let Violation { agent, way, via, lapse, harness, is_only_today, span: _ } = violation;
    let path = via.iter().map(|name| ["`", name, "`"].concat()).collect::<Vec<_>>().join(", and through that ");
    let subject = match way {
        Way::Own => format!("`{agent}`"),
        Way::Subagent => format!("`{agent}` can start the subagent {path}, which"),
        Way::Reach(permission) => {
            format!("`{agent}` holds `{permission}`, so with no person involved it can steer {path}, which")
        }
    };
    let place = match harness {
        _ if *is_only_today => " on today's Kortix, which converts older formats".into(),
        Some(harness) => [" on ", harness.label()].concat(),
        None => String::new(),
    };
    let deed = match (&lapse.example, question) {
        (Example::Reason(reason), _) if lapse.action == Action::Deny => {
            return format!("{subject} lacks this{place}. {reason}");
        }
        (Example::Reason(reason), _) => return format!("{subject} cannot be judged{place}. {reason}"),
        (Example::Name(name), _) => {
            let noun = match question {
                Question::Holds(Holding::Secret, _) => "the secret ",
                Question::Holds(Holding::App, _) => "the App ",
                _ => "",
            };
            let verb = if lapse.action == Action::Deny { "lacks" } else { "holds" };
            return format!("{subject} {verb} {noun}`{name}`{place}.");
        }
        (Example::Tool { call: HolderExample { tool, input }, rule: _ }, _) => match &**tool {
            _ if input.is_empty() => format!("call `{tool}`"),
            "bash" => format!("run `{input}`"),
            "read" | "edit" | "write" => format!("{tool} `{input}`"),
            "skill" => format!("load the skill `{input}`"),
            _ => format!("call `{tool}` with `{input}`"),
        },
        (Example::Connector(HolderCall { connector, tool, .. }), _) => format!("call `{connector}.{tool}`"),
    };
    match lapse.action {
        Action::Allow => format!("{subject} may {deed} without asking{place}."),
        Action::Ask => format!("{subject} may {deed} if a person agrees{place}."),
        Action::Deny | Action::Unknown => format!("{subject} may not {deed}{place}."),
    }
}
