use remit_manifest::{Platform, testing::NativePlatform};
use remit_policy::{
    Action::{self, Allow, Ask, Deny, Unknown},
    authority::{ConnectorCall, ConnectorDecision, ConnectorOrigin, Risk},
};

use super::*;

/// `a` is granted `mail`. The three parts add to its entry, the connector's, and the top level.
fn mail([entry, connector, top]: [&str; 3]) -> Project {
    project(&format!(
        "kortix_version: 2\ndefault_agent: a\nagents: {{a: {{connectors: [mail, slack, other], {entry}}}}}\n\
         connectors: [{{slug: mail, provider: mcp, url: u, {connector}}}]\n{top}\n"
    ))
}

fn call<'a>(connector: &'a str, tool: &'a str, args: Option<&'a Argument>) -> ConnectorCall<'a> {
    ConnectorCall { connector, tool, risk: Risk::Write, args, channel: None }
}

/// The decision on a call whose argument `v` has this value, under a rule that blocks it if the condition holds.
fn with_condition(condition: &str, value: &str) -> ConnectorDecision {
    let project = mail(["", &format!("policies: [{{match: '*', action: block, conditions: [{condition}]}}]"), ""]);
    agent(&project).explain_connector(&call("mail", "send", Some(&json(&format!("{{\"v\": {value}}}")))))
}

fn blocks(pattern: &str, text: &str) -> Action {
    with_condition(&format!("{{arg: v, match: {}}}", serde_json::json!(pattern)), &serde_json::json!(text).to_string())
        .action
}

#[test]
fn the_layers_decide_in_order() {
    use ConnectorOrigin::*;
    let sets = "policy_sets: {open: {policies: [{match: send, action: always_run}]}, empty: {}}, \
                policies: [{match: 'se*', action: block}, {match: send, action: always_run}]";
    let cases = [
        (["", "", ""], Allow, DefaultMode, None),
        (["", "", "policy: {default_mode: ' Risk '}"], Ask, DefaultMode, None),
        (["", "sensitive: true", ""], Ask, Sensitive, None),
        (["", "sensitive: true, policies: [{match: SEND, action: always_run}]", ""], Allow, ConnectorRule, None),
        (["", sets, ""], Deny, ConnectorRule, Some("policy_block")),
        (["policy_sets: {mail: open}", sets, ""], Allow, SetRule, None),
        (["policy_sets: {mail: empty}", sets, ""], Deny, ConnectorRule, Some("policy_block")),
        (["policy_sets: {mail: base}", sets, ""], Deny, Grant, Some("policy_set_missing")),
        (["policy_sets: open", sets, ""], Deny, Grant, Some("policy_set_missing")),
        (["", sets, "policies: [{match: 'mail.*', action: always_run}]"], Allow, ProjectRule, None),
        (["", "", "policies: [{match: send, action: block}]"], Allow, DefaultMode, None),
        (
            ["", "", "policies: [{match: '*', action: deny}, {match: /d$/, action: require_approval}]"],
            Ask,
            ProjectRule,
            None,
        ),
        (["", "", "policies: [{match: /mail/foo, action: block}]"], Allow, DefaultMode, None),
        (["", "enabled: false", ""], Deny, Connector, Some("connector_disabled")),
        (["", "policies: [{match: x, action: deny}]", ""], Unknown, Connector, None),
        (["enabled: false", "", ""], Deny, Grant, Some("connector_not_assigned")),
    ];
    for (parts, action, origin, code) in cases {
        let decision = agent(&mail(parts)).explain_connector(&call("mail", "send", None));
        assert_eq!((decision.action, decision.origin, decision.code), (action, origin, code), "{parts:?}");
        assert_eq!(
            (decision.sure.certain, decision.remedy.is_some()),
            (action != Unknown, matches!(action, Ask | Deny))
        );
    }
    let project = mail(["", sets, ""]);
    let decision = agent(&project).explain_connector(&call("mail", "send", None));
    assert_eq!(text_at(&project, decision.source.as_ref()), Some("{match: 'se*', action: block}"));
}

#[test]
fn connectors_that_the_manifest_does_not_declare() {
    let project = mail(["", "", "policies: [{match: 'kortix_*', action: require_approval}]"]);
    let decide = |call| Some(agent(&project).explain_connector(&call)).map(|it| (it.action, it.code, it.sure.certain));
    assert_eq!(decide(call("other", "x", None)), Some((Deny, Some("connector_not_found"), true)));
    assert_eq!(decide(call("kortix_slack", "x", None)), Some((Ask, None, false)));
    assert_eq!(decide(call("email", "x", None)), Some((Deny, Some("connector_not_assigned"), true)));
    assert_eq!(decide(ConnectorCall { channel: Some("email"), ..call("email", "x", None) }), Some((Ask, None, false)));
    let broken = super::project("agents: {a: {connectors: all}}\nconnectors: [{slug: mail, provider: other}]\n");
    assert_eq!(agent(&broken).explain_connector(&call("mail", "x", None)).code, Some("connector_not_found"));
    for fixture in ["agents: [", "agents: {b: {}}"] {
        assert_eq!(agent(&super::project(fixture)).explain_connector(&call("mail", "x", None)).action, Unknown);
    }
    assert!(ConnectorCall::read(&json(r#"{"connector": "mail", "tool": "x", "risk": "high"}"#)).is_err());
}

#[test]
fn conditions() {
    let cases = [
        ("{arg: v, match: '*@rival.example'}", r#"["a@rival.example", "b@ours.example"]"#, false),
        ("{arg: v, match: '*@ours.example', negate: true}", r#"["a@rival.example", "b@ours.example"]"#, true),
        ("{arg: v, match: '*'}", "[]", false),
        ("{arg: v, match: '*'}", "{}", false),
        ("{arg: v, match: '*'}", r#""a\nb""#, true),
        ("{arg: v, match: '**'}", r#""a\nb""#, false),
        ("{arg: missing, match: '*', negate: true}", "1", true),
        ("{arg: v.length, match: '2'}", "[0, 0]", true),
        ("{arg: v.length, match: '2'}", r#""ab""#, false),
        ("{arg: v.a.b, match: '1.5'}", r#"{"a": {"b": 1.50}}"#, true),
        ("{arg: v, match: 'TRUE'}", "[[true]]", true),
        ("{arg: v, match: 'é*'}", r#""Été""#, true),
        ("{arg: v, match: '/^a/'}, {arg: v, match: '*z'}", r#""ab""#, false),
    ];
    for (condition, value, holds) in cases {
        assert_eq!(with_condition(condition, value).action, if holds { Deny } else { Allow }, "{condition} on {value}");
    }
}

#[test]
fn globs_agree_with_the_regular_expression_that_they_stand_for() {
    let mut random = fastrand::Rng::with_seed(13);
    let mut word =
        |letters: &[char]| (0..random.usize(2..6)).filter_map(|_| random.choice(letters)).collect::<String>();
    for _ in 0..1500 {
        let (glob, text) = (word(&['a', 'B', '*', '*', '.', '\n']), word(&['A', 'b', '.', '\n']));
        let body = format!("^{}$", glob.replace('.', "\\.").replace('*', ".*"));
        assert_eq!(
            Some(blocks(&glob, &text) == Deny),
            NativePlatform.regex_finds(&body, "i", &text),
            "{glob:?} {text:?}"
        );
    }
}

#[test]
fn an_expression_that_could_run_long_is_not_run() {
    let cases = [
        ("/^(a|a)*$/", 40),
        ("/^(a|ab|b)*$/", 80),
        ("/^(\\w|\\d)+$/", 40),
        ("/^(a?){30}a{30}$/", 30),
        ("/^(a|A)+$/", 40),
        ("/^(\\x61|a)+$/", 40),
        ("/^(\\u{61}|a)+$/u", 40),
        ("/^(?:[^b]|[a-c])*$/", 40),
        ("/a*a*a*a*a*b/", 300),
        ("/a{0,99}a{0,99}a{0,99}a{0,99}a{0,99}b/", 300),
        ("/(?<=b(a|a){40})/", 40),
        ("/(?=(a|a)*b)/", 40),
        (&format!("/^{}b/", "(a|a)".repeat(40)), 40),
        ("/a+b/", 100_000),
    ];
    for (pattern, length) in cases {
        assert_eq!(blocks(pattern, &("a".repeat(length) + "!")), Unknown, "{pattern}");
    }
    let many = serde_json::json!(vec!["a".repeat(1000); 100]).to_string();
    assert_eq!(with_condition("{arg: v, match: '/a+$/'}", &many).action, Unknown);
}

#[test]
fn ordinary_expressions_are_run_on_long_texts() {
    let prose = "a line of an ordinary message ".repeat(2000);
    let cases = [
        ("/password|secret|token/", prose.as_str(), Allow),
        ("/\\b\\d{3}-\\d{2}-\\d{4}\\b/", &prose, Allow),
        ("/^[^@\\s]+@[a-z0-9-]+\\.example$/", &prose, Allow),
        ("/^(a|b|c| )+$/", &prose, Allow),
        ("/.*ordinary.*/", prose.get(..900).unwrap(), Deny),
        ("*a*line*of*message*", &prose, Deny),
    ];
    for (pattern, text, action) in cases {
        assert_eq!(blocks(pattern, text), action, "{pattern}");
    }
}

#[test]
fn a_rule_that_cannot_be_evaluated_matters_only_if_it_could_change_the_answer() {
    let rules = |last| format!("policies: [{{match: '/^(a|a)*$/', action: block}}, {{match: '*', action: {last}}}]");
    let tool = "a".repeat(60);
    for (last, action) in [("block", Deny), ("always_run", Unknown)] {
        assert_eq!(agent(&mail(["", &rules(last), ""])).explain_connector(&call("mail", &tool, None)).action, action);
    }
}
