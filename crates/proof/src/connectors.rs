//! Compares two routes of connector rules by their verdicts, over every tool, risk and set of arguments.
//!
//! If a call is decided by rule `i` on one side and `j` on the other, its path matches both and no rule above either.
//! The search finds such a path, or proves that there is none. A condition or a regular expression is a guard that may
//! hold or not, and is taken to hold only where `i` or `j` needs it to. That can suggest a call which does not exist, so
//! each is put to the evaluator.

use std::rc::Rc;

use remit_model::{Argument, Condition, ConnectorPattern, Names, Platform, Span, double_quoted};
use remit_policy::{
    Action,
    authority::{
        ConnectorOrigin, Risk,
        connector::{
            pattern::{Matcher, plain_glob},
            route::{Route, Step},
        },
    },
    pattern::Pattern,
};
use serde::Serialize;
use tsify::Tsify;

use crate::{
    Sides,
    search::{ANY, Budget, Query, Spent},
};

/// The steps that one review may spend on connector rules.
const MOST_STEPS: usize = 5_000_000;
/// What is special in a tool pattern and not in a glob, and the character that stands in for it.
const STAND_INS: [(char, char); 3] = [('?', '\u{e001}'), ('\\', '\u{e002}'), (' ', '\u{e003}')];

/// A connector call, and the verdict that it gets on each side.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ConnectorExample {
    pub connector: String,
    /// Made to fit the rules. The connector need not have a tool of this name.
    pub tool: String,
    pub risk: Risk,
    #[tsify(type = "Record<string, unknown>")]
    pub args: Argument,
    pub before: Action,
    pub after: Action,
}

/// All that one rule, by coming or going, moves one way.
#[derive(Clone, Debug)]
pub struct Shift {
    pub is_wider: bool,
    /// The `match` of the rule that decides on each side. Nothing where no rule does.
    pub rules: Sides<Option<Rc<str>>>,
    /// The other rules whose calls move with it.
    pub others: Vec<Rc<str>>,
    /// The call that moves furthest. Absent if the evaluator confirmed none.
    pub example: Option<ConnectorExample>,
    /// The text in the head that now decides.
    pub span: Option<Span>,
    /// The side and the line that it is told by.
    cause: (usize, usize),
}

/// A rule as a pattern on `<slug>.<tool>`, or the fallback.
pub struct Line<'a> {
    pub pattern: Pattern,
    pub step: Option<Step<'a>>,
    /// It takes more than the pattern to apply.
    pub is_guarded: bool,
    pub action: Action,
}

/// A glob as a pattern that matches the same texts, once they are in lower case.
pub fn pattern_of(glob: &str) -> Pattern {
    let stand_in =
        |letter| STAND_INS.iter().find(|(special, _)| *special == letter).map_or(letter, |(_, other)| *other);
    Pattern::of(&glob.to_ascii_lowercase().chars().map(stand_in).collect::<String>())
}

/// A route's rules in the order in which they are tried. The last matches everything.
pub fn lines<'a>(route: &Route<'a>, risk: Risk) -> Vec<Line<'a>> {
    let line = |step: &Step<'a>| {
        let plain = plain_glob(&step.rule.pattern);
        let start =
            if step.origin == ConnectorOrigin::ProjectRule { String::new() } else { [route.slug, "."].concat() };
        Line {
            pattern: pattern_of(&[&start, plain.as_deref().unwrap_or("*")].concat()),
            step: Some(*step),
            is_guarded: plain.is_none() || !step.rule.conditions.is_empty(),
            action: step.rule.action,
        }
    };
    let fallback = Line { pattern: Pattern::star(), step: None, is_guarded: false, action: route.fallback(risk).0 };
    route.steps.iter().map(line).chain([fallback]).collect()
}

impl Line<'_> {
    /// Whether its guard is sure to hold wherever `held` applies.
    pub fn follows_from(&self, held: &Self) -> bool {
        let (Some(own), true) = (self.step, self.is_guarded) else { return true };
        let Some(held) = held.step else { return false };
        let sees_slug = |step: Step| step.origin == ConnectorOrigin::ProjectRule;
        let is_same_pattern = own.rule.pattern == held.rule.pattern && sees_slug(own) == sees_slug(held);
        (is_same_pattern || plain_glob(&own.rule.pattern).is_some())
            && (own.rule.conditions.is_empty() || own.rule.conditions == held.rule.conditions)
    }

    /// A text that tells it from any line that acts otherwise.
    pub(crate) fn meaning(&self) -> String {
        let written = |pattern: &ConnectorPattern| match pattern {
            ConnectorPattern::Glob(glob) => double_quoted(glob),
            ConnectorPattern::Regex { body, flags } => [flags, "/", &double_quoted(body)].concat(),
        };
        let mut text = [self.action.word(), &double_quoted(self.pattern.text())].concat();
        if let Some(Step { rule, origin }) = self.step.filter(|_| self.is_guarded) {
            text.extend([
                if origin == ConnectorOrigin::ProjectRule { "path" } else { "tool" },
                &written(&rule.pattern),
            ]);
            for Condition { arg, pattern, negate } in &rule.conditions {
                text.extend([if *negate { "unless" } else { "if" }, &double_quoted(arg), &written(pattern)]);
            }
        }
        text
    }

    fn acts_as(&self, other: &Self) -> bool {
        self.pattern == other.pattern
            && self.action == other.action
            && self.follows_from(other)
            && other.follows_from(self)
    }
}

/// Tools' paths for a text that the search found, the most natural first.
pub fn tools_like(found: &str, query: &Query, slug: &str) -> Vec<String> {
    let filled = query.required.iter().rev().map(|pattern| pattern.filled("item"));
    let texts =
        filled.chain([found.replace(ANY, "item") + "item", found.replace(ANY, "item"), found.replace(ANY, "x")]);
    let restore = |letter| STAND_INS.iter().find(|(_, other)| *other == letter).map_or(letter, |(special, _)| *special);
    let tools = texts.chain([found.into()]).filter(|text| query.holds_for(text));
    tools.filter_map(|text| Some(text.get(slug.len() + 1..)?.chars().map(restore).collect())).collect()
}

/// Arguments for which these conditions should hold. A negated one holds while its argument is missing.
pub fn arguments_for(conditions: &[&Condition]) -> Argument {
    let wanted = conditions.iter().filter_map(|condition| match &condition.pattern {
        // A path too deep to be likely is left out.
        ConnectorPattern::Glob(glob) if !condition.negate && condition.arg.len() <= 200 => {
            Some((&*condition.arg, &**glob))
        }
        ConnectorPattern::Glob(_) | ConnectorPattern::Regex { .. } => None,
    });
    nested(&wanted.collect::<Vec<_>>())
}

fn nested(paths: &[(&str, &str)]) -> Argument {
    Argument::map(&mut paths.iter().map(|(path, glob)| match path.split_once('.') {
        None => ((*path).into(), Argument::Text(glob.replace('*', "x").into())),
        Some((key, _)) => {
            let below =
                paths.iter().filter_map(|(path, glob)| Some((path.strip_prefix(key)?.strip_prefix('.')?, *glob)));
            (key.into(), nested(&below.collect::<Vec<_>>()))
        }
    }))
}

pub struct Search<'a> {
    matcher: Matcher<'a>,
    pub budget: Budget,
    /// If they are wanted, the sets of calls that become more lenient.
    regions: Option<Vec<String>>,
}

impl<'a> Search<'a> {
    pub fn new(platform: &'a dyn Platform) -> Self {
        Self { matcher: Matcher::new(platform), budget: Budget(MOST_STEPS), regions: None }
    }

    /// Each set of calls that becomes more lenient, as a text that tells it from any other.
    pub(crate) fn widened(mut self, routes: Sides<&Route>) -> Result<Vec<String>, Spent> {
        self.regions = Some(Vec::new());
        self.compare(routes)?;
        Ok(self.regions.unwrap_or_default())
    }

    /// An empty result is a proof that no verdict changes, and one with none wider that none gets more lenient.
    pub fn compare(&mut self, routes: Sides<&Route>) -> Result<Vec<Shift>, Spent> {
        let fallbacks = |risk| routes.map(|route| route.fallback(risk).0);
        let mut shifts = Vec::new();
        self.search(routes, Risk::Write, &mut shifts)?;
        if fallbacks(Risk::Read) != fallbacks(Risk::Write) {
            self.search(routes, Risk::Read, &mut shifts)?;
        }
        Ok(shifts)
    }

    fn search(&mut self, routes: Sides<&Route>, risk: Risk, shifts: &mut Vec<Shift>) -> Result<(), Spent> {
        let [before, after] = routes.map(|route| lines(route, risk));
        self.budget.spend(8 * (before.len() + after.len()))?;
        let own = Pattern::of(&[pattern_of(routes[1].slug).text(), ".?*"].concat());
        // A call that is decided in a shared start is decided alike, and so is one that reaches a shared end on both sides.
        let start = before.iter().zip(&after).take_while(|(old, new)| old.acts_as(new)).count();
        let end = before.iter().rev().zip(after.iter().rev()).take_while(|(old, new)| old.acts_as(new)).count();
        for (new_at, new) in after.iter().enumerate().skip(start).filter(|(_, new)| new.pattern.may_overlap(&own)) {
            let reach = if new_at + end < after.len() { before.len() } else { before.len().saturating_sub(end) };
            self.budget.spend(reach.saturating_sub(start))?;
            for (old_at, old) in before.iter().enumerate().take(reach).skip(start) {
                if old.action == new.action || !old.pattern.may_overlap(&new.pattern) {
                    continue;
                }
                let above = before.iter().take(old_at).chain(after.iter().take(new_at));
                let applying = above.clone().filter(|line| line.follows_from(old) || line.follows_from(new));
                let forbidden = applying.map(|line| &line.pattern).collect();
                let query = Query { required: vec![&own, &old.pattern, &new.pattern], forbidden, shape: None };
                let Some(found) = query.find(&mut self.budget)? else { continue };
                if let Some(regions) = self.regions.as_mut().filter(|_| (new.action as u8) < (old.action as u8)) {
                    let mut cutting = Vec::new();
                    for line in above {
                        let all = Query {
                            required: vec![&own, &old.pattern, &new.pattern, &line.pattern],
                            ..Query::default()
                        };
                        cutting.extend(all.find(&mut self.budget)?.map(|_| line.meaning()));
                    }
                    let cutting: String = cutting.iter().map(String::as_str).collect::<Names>().into_iter().collect();
                    regions.push(
                        [if risk == Risk::Read { "read" } else { "" }, &old.meaning(), &new.meaning(), &cutting]
                            .concat(),
                    );
                }
                let tools = tools_like(&found, &query, routes[1].slug);
                let is_new_rule = !before.iter().any(|line| line.acts_as(new));
                let cause = if is_new_rule { (1, new_at) } else { (0, old_at) };
                record(shifts, self.shift(routes, [old, new], risk, &tools, cause));
            }
        }
        Ok(())
    }

    fn shift(
        &mut self,
        routes: Sides<&Route>,
        lines: Sides<&Line>,
        risk: Risk,
        tools: &[String],
        cause: (usize, usize),
    ) -> Shift {
        let [before, after] = lines.map(|line| line.action);
        let conditions = lines.iter().filter_map(|line| line.step).flat_map(|step| &step.rule.conditions);
        let args = arguments_for(&conditions.collect::<Vec<_>>());
        let mut verdicts =
            |tool: &str| routes.map(|route| route.decide(&mut self.matcher, tool, risk, Some(&args)).action);
        let tool = tools.iter().find(|tool| verdicts(tool) == [before, after]).cloned();
        Shift {
            is_wider: (after as u8) < (before as u8),
            rules: lines.map(|line| Some(line.step?.rule.text.text.clone())),
            others: Vec::new(),
            example: tool.map(|tool| ConnectorExample {
                connector: routes[1].slug.into(),
                tool,
                risk,
                args,
                before,
                after,
            }),
            span: lines[1].step.map_or(routes[1].fallback(risk).2, |step| Some(step.rule.span)),
            cause,
        }
    }
}

impl Shift {
    /// How far its example moves: 2 between `allow` and `deny`.
    pub fn distance(&self) -> u8 {
        self.example.as_ref().map_or(0, |call| (call.before as u8).abs_diff(call.after as u8))
    }
}

fn record(shifts: &mut Vec<Shift>, mut shift: Shift) {
    let Some(told) = shifts.iter_mut().find(|told| (told.cause, told.is_wider) == (shift.cause, shift.is_wider)) else {
        return shifts.push(shift);
    };
    if shift.distance() > told.distance() {
        shift.others = std::mem::take(&mut told.others);
        std::mem::swap(told, &mut shift);
    }
    let [old, new] = shift.rules;
    let other = if told.cause.0 == 1 { old } else { new };
    told.others.extend(other.filter(|rule| !told.rules.contains(&Some(rule.clone()))));
    told.others.dedup();
}
