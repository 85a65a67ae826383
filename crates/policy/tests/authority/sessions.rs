use remit_policy::authority::{Assignment, Caller, SessionFacts, Sessions};

use super::*;

const TEAM: &str = "
kortix_version: 2
default_agent: front
agents:
  front: {}
  a: {kortix_permissions: [project.session.start, project.trigger.fire]}
  billing: {}
  retired: {enabled: false}
triggers:
  - {slug: invoices, on: {cron: '0 0 9 * * *'}, run: {agent: billing, prompt: Go.}}
  - {slug: news, type: cron, cron: '0 0 9 * * *', prompt: Go.}
";

fn assignments() -> Vec<Assignment> {
    let text = r#"[{"agent": "billing", "user": "clerk"}, {"agent": "billing", "group": "finance"}]"#;
    serde_json::from_str(text).unwrap_or_default()
}

#[test]
fn which_agent_runs() {
    let (team, old) = (project(TEAM), project("kortix_version: 1\n"));
    let (built_in, no_default) = (project("builtin_agents: {my_kortix: true}\n"), project("agents: {a: {}}\n"));
    let cases = [
        (&team, Some(" a "), Some("billing"), Some(true), "allow", Some("a")),
        (&team, Some("default"), Some("billing"), Some(true), "allow", Some("billing")),
        (&team, Some(""), None, None, "allow", Some("front")),
        (&team, Some("retired"), None, Some(true), "AGENT_NOT_DECLARED", Some("retired")),
        (&team, Some("other"), None, None, "AGENT_NOT_DECLARED?", Some("other")),
        (&team, Some("other"), None, Some(false), "allow", Some("other")),
        (&old, None, None, None, "allow?", None),
        (&built_in, None, None, Some(true), "allow", Some("mykortix")),
        (&built_in, None, Some("meta"), Some(true), "allow", Some("mykortix")),
        (&no_default, None, None, Some(true), "AGENT_NOT_DECLARED", None),
        (&no_default, None, None, Some(false), "allow", None),
    ];
    for (project, named, created_with, requires_declared_agents, expected, agent) in cases {
        let verdict =
            Sessions { project, assignments: &[], requires_declared_agents }.choose_agent(named, created_with);
        assert_eq!((outcome(&verdict).as_str(), verdict.agent.as_deref()), (expected, agent), "{named:?}");
    }
}

#[test]
fn a_person_starts_the_agents_that_they_may_run() {
    let (team, assignments) = (project(TEAM), assignments());
    let accountant = Person { groups: strings(&["finance"]), ..person("x", Some(Role::Member), &[]) };
    let cases = [
        (person("x", Some(Role::Owner), &[]), "billing", "allow", None),
        (person("x", Some(Role::Manager), &[]), "front", "allow", None),
        (person("x", Some(Role::Manager), &[]), "billing", "no_agent_access", Some(vec![])),
        (person("clerk", Some(Role::Member), &[]), "billing", "allow", None),
        (person("clerk", Some(Role::Member), &[]), "front", "agent_not_accessible", Some(strings(&["billing"]))),
        (accountant, "billing", "allow", None),
        (person("x", Some(Role::Member), &["project.members.manage"]), "front", "no_agent_access", Some(vec![])),
        (person("clerk", None, &["project.session.start"]), "billing", "no_agent_access", Some(vec![])),
        (person("clerk", None, &[]), "billing", "no_project_membership", None),
    ];
    for (person, agent, expected, accessible) in cases {
        let verdict = Sessions::new(&team, &assignments).start(Caller::Person(&person), Some(agent), None);
        assert_eq!((outcome(&verdict).as_str(), &verdict.accessible_agents), (expected, &accessible), "{person:?}");
        if accessible.is_some() {
            let body = serde_json::to_value(verdict.body()).unwrap();
            assert!(body["error"] == body["message"] && body["action"] == "project.session.start");
            assert!(body.get("status").is_none());
        }
    }
    let everyone = [Assignment { agent: "front".into(), everyone: true, ..Assignment::default() }];
    assert!(Sessions::new(&team, &everyone).may_run(&person("x", Some(Role::Member), &[]), "front").allowed);
}

#[test]
fn a_session_starts_what_the_person_behind_it_may_run_or_else_only_itself() {
    let (team, assignments) = (project(TEAM), assignments());
    let (sessions, clerk) = (Sessions::new(&team, &assignments), person("clerk", Some(Role::Member), &[]));
    let cases = [
        ("a", Some(&clerk), Some("billing"), "allow"),
        ("a", Some(&clerk), Some("a"), "agent_not_accessible"),
        ("a", None, Some("a"), "allow"),
        ("a", None, Some("billing"), "agent_not_accessible"),
        ("a", None, None, "agent_not_accessible"),
        ("billing", Some(&clerk), Some("billing"), "agent_scope_insufficient"),
    ];
    for (caller, behind, target, expected) in cases {
        let agent = &Authority::new(&team, caller, Ceiling::Default);
        let verdict = sessions.start(Caller::Session { agent, behind }, target, None);
        assert_eq!(outcome(&verdict), expected, "{caller} starts {target:?}");
        assert!(verdict.accessible_agents.unwrap_or_default().is_empty());
    }
}

#[test]
fn firing_a_trigger_takes_the_right_to_run_its_agent() {
    let (team, assignments) = (project(TEAM), assignments());
    let (sessions, clerk) = (Sessions::new(&team, &assignments), person("clerk", Some(Role::Member), &[]));
    assert_eq!(outcome(&sessions.fire(Caller::Person(&clerk), "invoices").unwrap()), "allow");
    let refused = sessions.fire(Caller::Person(&clerk), "news").unwrap();
    assert_eq!((refused.code, refused.action.as_deref()), (Some("agent_not_accessible"), Some("project.trigger.fire")));
    assert_eq!(refused.accessible_agents, Some(vec![]));
    assert!(!sessions.fire(Caller::Session { agent: &agent(&team), behind: None }, "invoices").unwrap().allowed);
    assert_eq!(sessions.fire(Caller::Person(&clerk), "other").unwrap_err().code, "unknown-trigger");
}

#[test]
fn personal_resources_need_their_owner_behind_a_private_session() {
    let cases = [
        (r#"{"person": "me"}"#, Some("me"), true),
        (r#"{"person": "me", "promptedBy": ["me"]}"#, Some("me"), true),
        (r#"{"person": "me", "promptedBy": ["you", "me"]}"#, None, false),
        (r#"{"person": "me", "shared": true}"#, Some("me"), false),
        (r#"{"person": "you"}"#, Some("you"), false),
        (r#"{"person": "me", "origin": "slack"}"#, Some("me"), true),
        (r#"{"origin": "teams"}"#, None, false),
        (r#"{"person": "me", "origin": "child"}"#, Some("me"), true),
        (r#"{"person": "me", "origin": "trigger"}"#, None, false),
        (r#"{"person": "me", "origin": "email"}"#, None, false),
        (r#"{"person": "me", "origin": "service-account"}"#, None, false),
    ];
    for (facts, behind, reaches) in cases {
        let session: SessionFacts = serde_json::from_str(facts).unwrap();
        assert_eq!((session.person_behind(), session.reaches_resources_of("me").allowed), (behind, reaches), "{facts}");
    }
}
