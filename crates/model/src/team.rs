//! The rules of `remit.yaml`: what a team says must stay true of its agents.
//!
//! Invariant: a rule with any fault has no [`Demand`], and a file with one has a [`TeamRules::fault`], so that neither
//! can be taken to hold.

use std::rc::Rc;

use remit_manifest::{Documents, Finding, Part};
use remit_syntax::{Entry, Node, Span};

use crate::{Action, Name, Opaque};

/// Each is proved for each agent on every keystroke.
pub const MOST_RULES: usize = 200;
/// In one key of one rule.
pub const MOST_NAMES: usize = 200;

#[derive(Debug, Default)]
pub struct TeamRules {
    pub rules: Vec<TeamRule>,
    /// Why the file may hold more than `rules`.
    pub fault: Option<Flaw>,
}

#[derive(Debug)]
pub struct TeamRule {
    pub name: Name,
    pub why: Option<Rc<str>>,
    pub demand: Result<Demand, Flaw>,
    pub written: Opaque,
}

/// What keeps a rule from being proved.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub span: Span,
    pub message: String,
    /// What was likely meant in its place.
    pub meant: Option<String>,
    /// The check of the file's form has a finding for it.
    pub is_of_form: bool,
}

#[derive(Debug)]
pub struct Demand {
    pub question: Rc<Question>,
    pub bound: Bound,
    /// Without it, every agent.
    pub agents: Option<Vec<Name>>,
    pub except: Vec<Name>,
    pub is_indirect: bool,
}

/// The calls or the holdings that a rule is about.
#[derive(Debug, PartialEq, Eq)]
pub enum Question {
    /// With no inputs, every call.
    Tool {
        tool: Name,
        inputs: Vec<Name>,
    },
    Connector {
        slug: Name,
        tool: Option<Name>,
    },
    Holds(Holding, Vec<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Permission,
    Secret,
    App,
    Skill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost(Action),
    AtLeast(Action),
}

impl Bound {
    /// The verdicts that break it, the worst first.
    pub fn offending(self) -> &'static [Action] {
        match self {
            Self::AtMost(Action::Ask) => &[Action::Allow],
            Self::AtMost(_) => &[Action::Allow, Action::Ask],
            Self::AtLeast(Action::Ask) => &[Action::Deny],
            Self::AtLeast(_) => &[Action::Deny, Action::Ask],
        }
    }

    pub fn is_upper(self) -> bool {
        matches!(self, Self::AtMost(_))
    }
}

impl Holding {
    const ALL: [Self; 4] = [Self::Permission, Self::Secret, Self::App, Self::Skill];

    pub fn key(self) -> &'static str {
        match self {
            Self::Permission => "permission",
            Self::Secret => "secret",
            Self::App => "app",
            Self::Skill => "skill",
        }
    }
}

impl Flaw {
    pub fn at(span: Span, message: &str) -> Self {
        Self { span, message: message.into(), meant: None, is_of_form: false }
    }

    fn of_form(finding: &Finding) -> Self {
        Self { is_of_form: true, ..Self::at(finding.span, &finding.message) }
    }
}

/// One name, or a list of them.
fn names(value: Option<&Node>) -> Vec<Name> {
    let nodes = value.map(|value| value.as_list().unwrap_or(std::slice::from_ref(value))).unwrap_or_default();
    nodes.iter().filter_map(|node| Some(Name::new(node.non_blank()?, node.span))).collect()
}

impl Question {
    /// From the keys of a rule, whose values have the right types. `whole` is where to point if none is there.
    pub fn read(keys: &Node, whole: Span) -> Result<Self, Flaw> {
        let (mut found, one) = (Vec::new(), |key| names(keys.get(key)).pop());
        let inputs = names(keys.get("input"));
        match (one("connector"), one("tool")) {
            (Some(slug), tool) => found.push(Self::Connector { slug, tool }),
            (None, Some(tool)) => found.push(Self::Tool { tool, inputs }),
            (None, None) => {}
        }
        let held = Holding::ALL.into_iter().map(|holding| (holding, names(keys.get(holding.key()))));
        found.extend(held.filter(|(_, names)| !names.is_empty()).map(|(holding, names)| Self::Holds(holding, names)));
        let refuse = |span, message| Err(Flaw::at(span, message));
        if let Some(long) = keys.entries().iter().find(|entry| entry.value.items().len() > MOST_NAMES) {
            return refuse(long.key_span, "This list has more than 200 entries, the most that Remit proves.");
        }
        match (found.pop(), keys.entry("input")) {
            (Some(_), _) if !found.is_empty() => refuse(
                whole,
                "Only one of `tool`, `connector`, `permission`, `secret`, `app` and `skill` can be asked about at once.",
            ),
            (Some(question @ Self::Tool { .. }), _) | (Some(question), None) => Ok(question),
            (_, Some(input)) => refuse(input.key_span, "`input` needs a `tool` such as `bash`, and no `connector`."),
            (None, None) => refuse(
                whole,
                "Say what it is about, with `tool`, `connector`, `permission`, `secret`, `app` or `skill`.",
            ),
        }
    }
}

fn demand(Entry { key: _, key_span, value: keys }: &Entry) -> Result<Demand, Flaw> {
    let asks = |entry: &Entry| entry.value.as_str() == Some("ask");
    let bound = match (keys.entry("at_most"), keys.entry("at_least")) {
        (Some(_), Some(least)) => {
            return Err(Flaw::at(least.key_span, "A rule takes `at_most` or `at_least`. For both, write two rules."));
        }
        (None, Some(least)) => Bound::AtLeast(if asks(least) { Action::Ask } else { Action::Allow }),
        (most, None) => Bound::AtMost(if most.is_some_and(asks) { Action::Ask } else { Action::Deny }),
    };
    let (agents, except) = (keys.get("agents").map(|list| names(Some(list))), names(keys.get("except")));
    let question = Rc::new(Question::read(keys, *key_span)?);
    let is_excepted = |agent: &Name| except.iter().any(|other| other.text == agent.text);
    if let Some(listed) = keys.entry("agents").filter(|_| agents.iter().flatten().all(is_excepted)) {
        return Err(Flaw::at(listed.key_span, "The rule binds no agent. To bind every agent, leave `agents` out."));
    }
    let is_indirect = bound.is_upper() && keys.get("indirect").and_then(Node::as_bool) != Some(false);
    Ok(Demand { question, bound, agents, except, is_indirect })
}

impl Demand {
    /// The one behind "who can…?".
    pub fn that_nobody(question: Question) -> Self {
        let bound = Bound::AtMost(Action::Deny);
        Self { question: Rc::new(question), bound, agents: None, except: Vec::new(), is_indirect: true }
    }

    pub fn binds(&self, agent: &str) -> bool {
        let is_in = |names: &[Name]| names.iter().any(|name| **name == *agent);
        self.agents.as_deref().is_none_or(is_in) && !is_in(&self.except)
    }
}

impl TeamRules {
    /// With no `remit.yaml`, none.
    pub fn of(documents: &Documents) -> Self {
        let Some(file) = documents.team_rules_file() else { return Self::default() };
        let unread = |span, message| Self { rules: Vec::new(), fault: Some(Flaw::at(span, message)) };
        let Some(parsed) = file.tree() else {
            return unread(Span::new(file.id, 0..0), "The file is not loaded.");
        };
        // The parser takes that for no line break, so a comment would run on over the rules.
        if let Some((at, _)) = file
            .text()
            .and_then(|text| text.match_indices('\r').find(|(at, _)| text.as_bytes().get(at + 1) != Some(&b'\n')))
        {
            return unread(
                Span::new(file.id, at..at),
                "A line ends in a carriage return alone. Save the file with LF or CRLF line endings.",
            );
        }
        let written = if parsed.error.is_none() { parsed.root.entries_of("rules") } else { &[] };
        if let Some(extra) = written.get(MOST_RULES) {
            return unread(extra.key_span, "There are more than 200 rules, the most that Remit proves.");
        }
        let findings = documents.team_rules_findings();
        let read = |entry: &Entry| TeamRule {
            name: Name { text: entry.key.clone(), span: entry.key_span },
            why: entry.value.get("why").and_then(Node::non_blank).map(Into::into),
            demand: match findings
                .iter()
                .find(|finding| matches!(&finding.part, Part::TeamRule(name) if *name == entry.key))
            {
                Some(finding) => Err(Flaw::of_form(finding)),
                None => demand(entry),
            },
            written: Opaque::of(Some(&entry.value)),
        };
        let outside = findings.iter().find(|finding| !matches!(finding.part, Part::TeamRule(_)));
        Self { rules: written.iter().map(read).collect(), fault: outside.map(Flaw::of_form) }
    }

    pub fn named(&self, name: &str) -> Option<&TeamRule> {
        self.rules.iter().find(|rule| *rule.name == *name)
    }
}
