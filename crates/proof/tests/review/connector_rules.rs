use remit_model::{Argument, Workspace, testing::json};
use remit_policy::{
    Action,
    authority::{Authority, Ceiling, ConnectorCall, Risk},
};

use super::*;

fn manifest(top: &[String], own: &[String], mode: &str) -> String {
    format!(
        "kortix_version: 3\ndefault_agent: a\nagents: {{a: {{connectors: [b]}}}}\npolicy: {{default_mode: {mode}}}\n\
         policies: [{}]\nconnectors: [{{slug: b, provider: mcp, url: u, policies: [{}]}}]\n",
        top.join(", "),
        own.join(", ")
    )
}

fn decide(workspace: &Workspace, tool: &str, risk: Risk, args: &Argument) -> Action {
    let call = ConnectorCall { connector: "b", tool, risk, args: Some(args), channel: None };
    Authority::new(workspace.project(), "a", Ceiling::Default).explain_connector(&call).action
}

fn random_rule(random: &mut fastrand::Rng, prefixes: &[&str], with_guards: bool) -> String {
    let glob: String = (0..random.usize(1..4)).filter_map(|_| random.choice(['a', 'B', '*'])).collect();
    let prefix = random.choice(prefixes).unwrap_or(&"");
    let action = random.choice(["always_run", "require_approval", "block"]).unwrap_or_default();
    match random.usize(..if with_guards { 6 } else { 1 }) {
        1 => format!("{{match: '/{}$/', action: {action}}}", glob.replace('*', ".")),
        2 => format!(
            "{{match: '{prefix}{glob}', action: {action}, conditions: [{{arg: v, match: x, negate: {}}}]}}",
            random.bool()
        ),
        _ => format!("{{match: '{prefix}{glob}', action: {action}}}"),
    }
}

#[test]
fn the_review_agrees_with_trying_every_short_call() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut tools = vec![String::new()];
    for at in 0..40 {
        tools.extend(['a', 'b', 'z'].map(|letter| format!("{}{letter}", tools[at])));
    }
    let arguments = ["{}", r#"{"v": "x"}"#].map(|text| Argument::from(&json(text)));
    let mut seen = [0; 3];
    for round in 0..120 {
        let with_guards = round % 2 == 1;
        let mut rules = |prefixes: &[&str]| -> Vec<String> {
            (0..3).map(|_| random_rule(&mut random, prefixes, with_guards)).collect()
        };
        let (top, own) = (rules(&["b.", "*.", "*", "b*"]), rules(&[""]));
        let side = |random: &mut fastrand::Rng| {
            let [mut top, mut own] =
                [&top, &own].map(|rules| Vec::from_iter(rules.iter().filter(|_| random.u8(..4) > 0).cloned()));
            random.shuffle(if round % 3 == 0 { &mut top } else { &mut own });
            manifest(&top, &own, if random.u8(..5) == 0 { "risk" } else { "allow_all" })
        };
        let (base, head) = (side(&mut random), side(&mut random));
        let (review, sides) = (review_on(Harness::Pi, &base, &head), [project(&base), project(&head)]);
        let changes = Vec::from_iter(review.changes.iter().filter(|change| change.agent.is_some()));
        let has = |direction| changes.iter().any(|change| change.direction == direction);
        let (mut widens, mut narrows) = (false, false);
        for (tool, args) in tools.iter().skip(1).flat_map(|tool| arguments.iter().map(move |args| (tool, args))) {
            for risk in [Risk::Read, Risk::Write] {
                let [before, after] = sides.each_ref().map(|side| decide(side, tool, risk, args) as u8);
                (widens, narrows) = (widens || after < before, narrows || after > before);
            }
        }
        assert!(!widens || has(Direction::Wider) || has(Direction::Unknown), "missed a widening:\n{base}\n{head}");
        assert!(!narrows || has(Direction::Narrower), "missed a narrowing:\n{base}\n{head}");
        for change in &changes {
            let Some(call) = &change.call else {
                assert!(with_guards && change.direction != Direction::Wider, "no example:\n{base}\n{head}");
                continue;
            };
            assert_eq!(
                sides.each_ref().map(|side| decide(side, &call.tool, call.risk, &call.args)),
                [call.before, call.after]
            );
            assert_eq!((call.after as u8) < (call.before as u8), change.direction == Direction::Wider);
        }
        seen[usize::from(widens) + usize::from(narrows)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 5), "{seen:?}");
}

#[test]
fn conditions_and_expressions_are_decided_where_they_can_be() {
    let outside = "{match: send, action: block, conditions: [{arg: to.address, match: '*@rival.example'}]}";
    let cases = [
        ("", "{match: /^send/, action: block}", "a narrower connectorrules"),
        (
            "{match: /^send/, action: block}",
            "{match: /^send_email/, action: block}",
            "a unknown connectorrules; a narrower connectorrules",
        ),
        ("{match: /^send/, action: block}", "{match: /^send/, action: block}, {match: list, action: always_run}", ""),
        (outside, "", "a wider connectorrules"),
    ];
    let review = |before: &str, after: &str| {
        let [base, head] = [before, after].map(|rules| manifest(&[], &[rules.into()], "allow_all"));
        review_on(Harness::Pi, &base, &head)
    };
    for (before, after, expected) in cases {
        let mut found: Vec<_> = summary(&review(before, after)).split("; ").map(String::from).collect();
        found.sort_by(|a, b| b.cmp(a));
        assert_eq!(found.join("; "), expected, "{before} to {after}");
    }
    let call = serde_json::to_value(&review(outside, "").changes[0].call).unwrap();
    assert_eq!(call["args"], serde_json::json!({"to": {"address": "x@rival.example"}}));
}

#[test]
fn a_search_past_its_budget_is_unknown() {
    let rules =
        |letter, action| Vec::from_iter((0..400).map(|at| format!("{{match: '*{letter}{at}*', action: {action}}}")));
    let [base, head] = [rules('a', "require_approval"), rules('b', "block")].map(|rules| manifest(&[], &rules, "risk"));
    assert!(summary(&review_on(Harness::Pi, &base, &head)).contains("unknown connectorrules"));
}

#[test]
fn each_new_rule_is_listed_and_the_one_that_lifts_a_block_comes_first() {
    let kept = ["{match: 'delete_*', action: block}", "{match: '*', action: require_approval}"].map(String::from);
    let added = ["get", "list", "search", "delete_customer", "note"]
        .map(|tool| format!("{{match: {tool}, action: always_run}}"));
    let [base, head] = [kept.to_vec(), [&added[..], &kept].concat()].map(|rules| manifest(&[], &rules, "allow_all"));
    let changes = review_on(None, &base, &head).changes;
    let tools: Vec<&str> = changes.iter().map(|change| &*change.call.as_ref().unwrap().tool).collect();
    assert_eq!(tools, ["delete_customer", "get", "list", "search", "note"]);
}
