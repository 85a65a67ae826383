//! Whether any call of one connector breaks a bound, at any risk and with any arguments.

use remit_model::{Action, Condition, GrantKind, canonical_connector, team::Bound};
use remit_policy::{
    authority::{
        Authority, Risk,
        connector::{pattern::Matcher, route::Route},
    },
    pattern::Pattern,
};

use super::lapse::{Example, HolderCall, Lapse};
use crate::{
    connectors::{Line, arguments_for, lines, pattern_of, tools_like},
    search::{Budget, Query, Spent},
};

/// Nothing is a proof that no call does.
pub(super) fn lapse(agent: &Authority, slug: &str, glob: &str, bound: Bound, budget: &mut Budget) -> Option<Lapse> {
    let refused = |span| {
        let (tool, args) = (glob.replace('*', "item"), arguments_for(&[]));
        let example = Example::Connector(HolderCall { connector: slug.into(), tool, risk: Risk::Write, args });
        (!bound.is_upper()).then_some(Lapse { action: Action::Deny, example, span })
    };
    if !agent.covers(GrantKind::Connectors, canonical_connector(slug)) {
        return refused(agent.grant_span(GrantKind::Connectors));
    }
    let route = match Route::of(agent.project, agent.agent, slug) {
        Ok(route) => route,
        Err(stop) if stop.refusal.is_some() => return refused(stop.span),
        Err(stop) => return Some(Lapse::unknown(&stop.message, stop.span)),
    };
    let mut matcher = Matcher::new(agent.project.platform());
    let found = search(&route, glob, bound, &mut matcher, budget).unwrap_or_else(|Spent| Some(Lapse::too_intricate()));
    let doubt = route.connector.and_then(|connector| Some(Lapse::unknown(connector.doubt?, Some(connector.slug.span))));
    let grant = agent.grant(GrantKind::Connectors).entry(GrantKind::Connectors, slug).map(|entry| entry.span);
    let grant = grant.or(agent.grant_span(GrantKind::Connectors));
    // Only the grant is this agent's own, and to refuse it a whole connector is to take that away.
    let is_about_grant = glob == "*" && bound == Bound::AtMost(Action::Deny);
    let span = |lapse: &Lapse| if is_about_grant { grant.or(lapse.span) } else { lapse.span.or(grant) };
    found.or(doubt).map(|lapse| Lapse { span: span(&lapse), ..lapse })
}

fn conditions<'a>(line: &Line<'a>) -> &'a [Condition] {
    line.step.map_or(&[], |step| &step.rule.conditions)
}

fn search(
    route: &Route,
    glob: &str,
    bound: Bound,
    matcher: &mut Matcher,
    budget: &mut Budget,
) -> Result<Option<Lapse>, Spent> {
    let own = Pattern::of(&[pattern_of(route.slug).text(), ".?*"].concat());
    let asked = pattern_of(&[route.slug, ".", glob].concat());
    let mut doubt = None;
    for (wanted, risk) in
        bound.offending().iter().flat_map(|action| [Risk::Write, Risk::Read].map(|risk| (*action, risk)))
    {
        let lines = lines(route, risk);
        budget.spend(8 * lines.len())?;
        for (at, line) in
            lines.iter().enumerate().filter(|(_, line)| line.action == wanted && line.pattern.may_overlap(&asked))
        {
            let (applying, guarded): (Vec<&Line>, Vec<&Line>) =
                lines.iter().take(at).partition(|above| above.follows_from(line));
            let forbidden = applying.iter().map(|above| &above.pattern).collect();
            let query = Query { required: vec![&own, &line.pattern, &asked], forbidden, shape: None };
            let Some(found) = query.find(budget)? else { continue };
            // A negated condition above holds until its argument matches.
            let negated = guarded.iter().flat_map(|above| conditions(above)).filter(|condition| condition.negate);
            let met: Vec<Condition> =
                negated.map(|condition| Condition { negate: false, ..condition.clone() }).collect();
            let arguments =
                [&[][..], &met].map(|more| arguments_for(&conditions(line).iter().chain(more).collect::<Vec<_>>()));
            for (tool, args) in tools_like(&found, &query, route.slug)
                .iter()
                .flat_map(|tool| arguments.iter().map(move |args| (tool, args)))
            {
                let outcome = route.decide(matcher, tool, risk, Some(args));
                if bound.offending().contains(&outcome.action) {
                    let call =
                        HolderCall { connector: route.slug.into(), tool: tool.clone(), risk, args: args.clone() };
                    let span = outcome.rule.map(|rule| rule.span);
                    return Ok(Some(Lapse { action: outcome.action, example: Example::Connector(call), span }));
                }
            }
            // One tool, and no condition, leaves one call for each risk.
            let is_only_call = !glob.contains('*') && lines.iter().take(at + 1).all(|line| conditions(line).is_empty());
            if !is_only_call || route.decide(matcher, glob, risk, None).action == Action::Unknown {
                let reason = "It depends on a regular expression or a condition, which Remit cannot search.";
                doubt.get_or_insert(Lapse::unknown(
                    reason,
                    guarded.iter().chain([&line]).find_map(|line| Some(line.step?.rule.span)),
                ));
            }
        }
    }
    Ok(doubt)
}
