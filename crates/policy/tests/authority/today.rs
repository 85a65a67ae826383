use remit_model::Reading;
use remit_policy::today;

use super::*;

#[test]
fn an_answer_is_certain_only_if_todays_kortix_agrees_or_a_reading_is_named() {
    let cases = [
        (1, "", "project.gitops.merge", ["agent_scope_insufficient?", "agent_scope_insufficient", "allow?"]),
        (
            2,
            "kortix_permissions: [workspace.secret.read]",
            "project.secret.read",
            ["agent_scope_insufficient?", "agent_scope_insufficient", "allow"],
        ),
        (2, "kortix_permissions: all", "project.delete", ["allow?", "allow", "agent_human_only_action"]),
        (
            3,
            "kortix_permissions: all",
            "project.artifact.read",
            ["agent_ceiling_insufficient?", "agent_ceiling_insufficient", "allow"],
        ),
        (2, "kortix_permissions: [project.secret.read]", "project.secret.read", ["allow"; 3]),
        (0, "", "project.secret.read", ["agent_scope_insufficient"; 3]),
    ];
    for (version, entry, action, expected) in cases {
        let project = one_agent(version, entry);
        let under = |reading| outcome(&today::under(&project, reading, &|project| agent(project).can(action)).unwrap());
        assert_eq!([None, Some(Reading::Declared), Some(Reading::Today)].map(under), expected, "{version}: {entry}");
    }
}
