use remit_model::Harness;
use remit_policy::authority::{Granted, Reach, reach};

use super::*;

/// `a`, with this entry, beside `b`, which has a trigger and a secret, and `c`, which loads no skills.
fn team(entry: &str, frontmatter: [&str; 3]) -> Reach {
    let files: String = ["a", "b", "c"]
        .iter()
        .zip(frontmatter)
        .map(|(name, fields)| format!("=== agents/{name}.md\n---\n{fields}\n---\n"))
        .collect();
    let fixture = format!(
        "kortix_version: 2\ndefault_agent: a\n\
         agents: {{a: {{{entry}}}, b: {{secrets: [KEY]}}, c: {{skills: none, connectors: all}}, d: {{enabled: false}}}}\n\
         triggers: [{{slug: t, type: cron, cron: '0 0 9 * * *', agent: b, prompt: Go.}}]\n{files}"
    );
    reach(&project(&fixture), Harness::Pi, &|_| Ceiling::Default)
}

const PLAIN: [&str; 3] = ["mode: primary"; 3];

fn routes_of(report: &Reach, agent: &str) -> Vec<String> {
    let routes = report.agents.iter().filter(|entry| entry.agent == agent).flat_map(|entry| &entry.routes);
    routes
        .map(|route| {
            format!(
                "{} {}{}",
                route.kind,
                route.agents.join(","),
                if route.needs_person { " with a person" } else { "" }
            )
        })
        .collect()
}

#[test]
fn each_permission_opens_its_route() {
    let cases: [(&str, &[&str]); 11] = [
        ("[]", &[]),
        ("[project.session.start]", &["child-session b,c with a person"]),
        ("[project.trigger.fire]", &["fire-trigger b with a person"]),
        ("[project.trigger.create]", &["write-trigger b,c"]),
        ("[project.trigger.update]", &["write-trigger b,c"]),
        ("[project.customize.write]", &["agent-editor b,c"]),
        ("[project.gitops.merge]", &["merge b,c"]),
        ("[project.skill.write]", &["create-skill b"]),
        ("[project.gitops.ref.any]", &["push-branches b,c"]),
        ("[project.gitops.merge, project.agent.write, project.skill.write], workspace: runtime", &[]),
        ("all, enabled: false", &[]),
    ];
    for (grant, expected) in cases {
        assert_eq!(routes_of(&team(&format!("kortix_permissions: {grant}"), PLAIN), "a"), expected, "{grant}");
    }
    let report = team("kortix_permissions: [project.skill.write]", ["", "permission: {skill: deny}", ""]);
    assert!(routes_of(&report, "a").is_empty());
}

#[test]
fn a_subagent_runs_with_its_callers_grants() {
    let report = team("", ["permission: {task: {b: deny}}", "mode: subagent", "mode: primary"]);
    assert_eq!((routes_of(&report, "a"), routes_of(&report, "c")), (vec![], strings(&["subagent b"])));
    let caller = &report.agents[0];
    assert_eq!((&caller.routes[0].gains.connectors, caller.reaches.len()), (&Granted::All, 0));
    assert!(routes_of(&team("tools: [read]", ["", "mode: all", ""]), "a").is_empty());
}

#[test]
fn routes_chain_through_what_an_agent_can_word() {
    let report = team("kortix_permissions: [project.skill.write]", ["permission: {task: deny}", "mode: all", ""]);
    let first = &report.agents[0];
    assert_eq!(first.reaches, ["b", "c"]);
    assert_eq!((&first.gains.secrets, &first.gains.connectors), (&Granted::Only(strings(&["KEY"])), &Granted::All));
    let report = team("kortix_permissions: [project.trigger.fire]", ["permission: {task: deny}", "mode: all", ""]);
    assert_eq!(report.agents[0].reaches, ["b"]);
}

#[test]
fn a_ceiling_closes_routes_and_a_broken_or_huge_project_has_no_report() {
    let report = |fixture: &str, ceiling| reach(&project(fixture), Harness::Pi, &|_| ceiling);
    let fixture = "kortix_version: 3\nagents: {a: {kortix_permissions: [project.trigger.create]}, b: {}}\n";
    assert_eq!([Ceiling::Default, Ceiling::Member].map(|ceiling| report(fixture, ceiling).agents.len()), [1, 0]);
    let crowd = |count| {
        let agents: String =
            (0..count).map(|at| format!("  a{at}: {{kortix_permissions: [project.session.start]}}\n")).collect();
        report(&format!("kortix_version: 3\nagents:\n{agents}"), Ceiling::Default)
    };
    assert_eq!(crowd(128).agents[127].reaches.len(), 127);
    assert!(!crowd(129).sure.certain && !report("agents: [", Ceiling::Default).sure.certain);
}
