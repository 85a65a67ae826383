//! Compares two routes of connector rules by their verdicts, over every tool, risk and set of arguments.
//!
//! Globs have only `*`. If some call is decided by rule `i` on one side and `j` on the other, then so is one of the few
//! most general paths that both globs cover: written as a glob itself, such a path matches no rule that the call does
//! not. So only those paths are tried. A condition or a regular expression is a guard that may hold or not, and is taken
//! to hold only where `i` or `j` needs it to. That can suggest a call which does not exist, so each is put to the
//! evaluator, and one that it does not confirm is `unknown`.

use remit_manifest::{Platform, connector_rule::Pattern};
use remit_syntax::{Entry, Node, Span};
use serde::{Serialize, Serializer};
use tsify::Tsify;

use super::{ChangeKind, Direction, same};
use crate::{
    Action,
    authority::{
        ConnectorOrigin, Risk,
        connector::{
            pattern::{Matcher, for_connector, glob_matches, plain_glob},
            route::{Route, Step},
        },
    },
};

/// The steps that one review may spend on connector rules.
const MOST_STEPS: usize = 2_000_000;
const MOST_EXAMPLES: usize = 3;

/// A connector call, and the verdict that it gets on each side.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ConnectorExample {
    pub connector: String,
    /// Made to fit the rules. The connector need not have a tool of this name.
    pub tool: String,
    pub risk: Risk,
    #[tsify(type = "Record<string, unknown>")]
    #[serde(serialize_with = "serialize_args")]
    pub args: Node,
    pub before: Action,
    pub after: Action,
}

struct Args<'a>(&'a Node);

impl Serialize for Args<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_args(self.0, serializer)
    }
}

fn serialize_args<S: Serializer>(args: &Node, serializer: S) -> Result<S::Ok, S::Error> {
    match args.as_str() {
        Some(text) => serializer.serialize_str(text),
        None => serializer.collect_map(args.entries().iter().map(|entry| (&*entry.key, Args(&entry.value)))),
    }
}

#[derive(Clone)]
pub(super) struct Shift {
    pub(super) kind: ChangeKind,
    pub(super) direction: Direction,
    pub(super) message: String,
    pub(super) span: Option<Span>,
    pub(super) call: Option<ConnectorExample>,
}

/// A rule as a glob on the tool's path, or the fallback.
struct Line<'a> {
    glob: String,
    /// The rule, if it takes more than the glob to apply.
    guard: Option<&'a Step<'a>>,
    action: Action,
}

fn lines<'a>(route: &'a Route<'a>, risk: Risk) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for step in &route.steps {
        let plain = plain_glob(&step.rule.pattern);
        let guard = (plain.is_none() || !step.rule.conditions.is_empty()).then_some(step);
        let globs = match plain.as_deref() {
            Some(glob) if step.origin == ConnectorOrigin::ProjectRule => for_connector(glob, route.slug),
            glob => vec![glob.unwrap_or("*")],
        };
        lines.extend(globs.into_iter().map(|glob| Line { glob: glob.into(), guard, action: step.action() }));
    }
    lines.push(Line { glob: "*".into(), guard: None, action: route.fallback(risk).0 });
    lines
}

/// Whether `guard` is sure to hold wherever `held` does.
fn follows_from(guard: &Step, held: &Step) -> bool {
    let sees_slug = |step: &Step| step.origin == ConnectorOrigin::ProjectRule;
    let is_same_pattern = guard.rule.pattern == held.rule.pattern && sees_slug(guard) == sees_slug(held);
    (is_same_pattern || plain_glob(&guard.rule.pattern).is_some())
        && (guard.rule.conditions.is_empty() || same(guard.node.get("conditions"), held.node.get("conditions")))
}

pub(super) struct Search<'a> {
    matcher: Matcher<'a>,
    steps_left: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(platform: &'a dyn Platform) -> Self {
        Self { matcher: Matcher::new(platform), steps_left: MOST_STEPS }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        (self.steps_left > 0).then_some(())
    }

    /// An empty result is a proof that no verdict changes, and one that is all narrower that none gets more lenient.
    pub(super) fn compare(&mut self, base: &Route, head: &Route) -> Vec<Shift> {
        let mut shifts = Vec::new();
        let fallbacks = |risk| [base, head].map(|route| route.fallback(risk).0);
        let risks: &[Risk] =
            if fallbacks(Risk::Read) == fallbacks(Risk::Write) { &[Risk::Write] } else { &[Risk::Write, Risk::Read] };
        if risks.iter().try_for_each(|&risk| self.search([base, head], risk, &mut shifts)).is_none() {
            shifts.push(shift(Direction::Unknown, format!("`{}` has too many rules to compare.", head.slug), None));
        }
        shifts
    }

    fn search(&mut self, routes: [&Route; 2], risk: Risk, shifts: &mut Vec<Shift>) -> Option<()> {
        self.spend(routes.iter().map(|route| route.steps.len() * 8).sum())?;
        let [before, after] = routes.map(|route| lines(route, risk));
        for new in &after {
            for old in before.iter().filter(|old| old.action != new.action) {
                let mut paths = Vec::new();
                self.intersect(old.glob.as_bytes(), new.glob.as_bytes(), &mut String::new(), &mut paths)?;
                for path in paths {
                    self.spend(before.len() + after.len())?;
                    let is_held =
                        |guard: &Step| [old.guard, new.guard].iter().flatten().any(|held| follows_from(guard, held));
                    let applies = |line: &&Line| glob_matches(&line.glob, &path) && line.guard.is_none_or(is_held);
                    let decides = |lines: &[Line], line| {
                        lines.iter().find(applies).is_some_and(|first| std::ptr::eq(first, line))
                    };
                    if decides(&before, old)
                        && decides(&after, new)
                        && self.record(routes, [old, new], &path, risk, shifts)
                    {
                        break;
                    }
                }
            }
        }
        self.spend(before.len() * after.len() / 8)
    }

    /// Adds globs that together cover exactly what both `a` and `b` do.
    fn intersect(&mut self, a: &[u8], b: &[u8], path: &mut String, paths: &mut Vec<String>) -> Option<()> {
        self.spend(1)?;
        let length = path.len();
        match (a.split_first(), b.split_first()) {
            (None, None) => {
                self.spend(length)?;
                paths.push(path.clone());
            }
            (Some((b'*', a_rest)), Some((b'*', b_rest))) => {
                path.push_str(if path.ends_with('*') { "" } else { "*" });
                self.intersect(a_rest, b, path, paths)?;
                self.intersect(a, b_rest, path, paths)?;
            }
            (Some((b'*', a_rest)), next) => {
                self.intersect(a_rest, b, path, paths)?;
                if let Some((&byte, b_rest)) = next {
                    path.push(byte.into());
                    self.intersect(a, b_rest, path, paths)?;
                }
            }
            (_, Some((b'*', _))) => self.intersect(b, a, path, paths)?,
            (Some((&byte, a_rest)), Some((&other, b_rest))) if byte == other => {
                path.push(byte.into());
                self.intersect(a_rest, b_rest, path, paths)?;
            }
            _ => {}
        }
        path.truncate(length);
        Some(())
    }

    /// Reports that calls like `path` move from one line to the other. Gives whether the evaluator confirmed one.
    fn record(
        &mut self,
        routes: [&Route; 2],
        lines: [&Line; 2],
        path: &str,
        risk: Risk,
        shifts: &mut Vec<Shift>,
    ) -> bool {
        let ([before, after], slug) = (lines.map(|line| line.action), routes[1].slug);
        let direction = if (after as u8) < (before as u8) { Direction::Wider } else { Direction::Narrower };
        let told = shifts.iter().filter(|shift| shift.direction == direction && shift.call.is_some()).count();
        if told >= MOST_EXAMPLES {
            return true;
        }
        let mut args = Node::map(remit_syntax::Map::default());
        for condition in lines.iter().filter_map(|line| line.guard).flat_map(|guard| &guard.rule.conditions) {
            // A negated condition holds while its argument is missing.
            if let (Pattern::Glob(glob), false) = (&condition.pattern, condition.negate) {
                args = with_argument(Some(&args), condition.arg, &glob.replace('*', "x"));
            }
        }
        for filler in ["item", "", "x", "*"] {
            let tool = path.replace('*', filler);
            self.spend(routes.iter().map(|route| route.steps.len()).sum());
            let outcomes = routes.map(|route| route.decide(&mut self.matcher, &tool, risk, Some(&args)));
            if !tool.is_empty() && outcomes.each_ref().map(|outcome| outcome.action) == [before, after] {
                let like = if args.entries().is_empty() { "" } else { " with some arguments" };
                let message = format!(
                    "A call to `{slug}.{path}`{like} can now be {}, where it was {}.",
                    fate(after),
                    fate(before)
                );
                if shifts.iter().all(|shift| shift.message != message) {
                    let call = Some(ConnectorExample { connector: slug.into(), tool, risk, args, before, after });
                    shifts.push(Shift { call, ..shift(direction, message, outcomes[1].span) });
                }
                return true;
            }
        }
        let (direction, how) =
            if direction == Direction::Wider { (Direction::Unknown, "leniently") } else { (direction, "strictly") };
        if shifts.iter().all(|shift| shift.direction != direction) {
            let message = format!(
                "Some calls to `{slug}` may be judged more {how}, as a regular expression or a condition decides."
            );
            shifts.push(shift(direction, message, lines[1].guard.map(|guard| guard.node.span)));
        }
        false
    }
}

fn shift(direction: Direction, message: String, span: Option<Span>) -> Shift {
    Shift { kind: ChangeKind::ConnectorRules, direction, message, span, call: None }
}

fn fate(action: Action) -> &'static str {
    match action {
        Action::Allow => "run",
        Action::Ask => "held for approval",
        _ => "blocked",
    }
}

/// The arguments, with a text at a dotted path. One too deep to be likely is left out.
fn with_argument(args: Option<&Node>, path: &str, text: &str) -> Node {
    let mut map = args.and_then(Node::as_map).cloned().unwrap_or_default();
    let entry = match path.split_once('.').filter(|_| path.len() <= 200) {
        Some((key, rest)) => Entry::made(key, with_argument(args.and_then(|args| args.get(key)), rest, text)),
        None => Entry::made(path, Node::string(text)),
    };
    map.insert(entry);
    Node::map(map)
}
