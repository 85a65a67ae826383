//! One slip gives one finding, besides those that Kortix reports at paths of their own.
#![cfg(test)]

use remit_manifest::{CheckOptions, Severity};
use remit_model::testing::{one_agent, workspace};

/// Each finding's code and path, and its fixes.
fn found(fixture: &str) -> Vec<String> {
    let mut findings = remit_lint::findings(&workspace(fixture), &CheckOptions::default());
    findings.retain(|finding| finding.code.0 != "versioned-format" || finding.severity != Severity::Hint);
    let lines = findings.iter().map(|finding| {
        let fixes: Vec<&str> = finding.fixes.iter().map(|fix| fix.title.as_str()).collect();
        format!("{} {} [{}]", finding.code.0, finding.path, fixes.join(", "))
    });
    lines.collect()
}

#[test]
fn a_misspelt_required_key_is_one_error_at_the_path_that_kortix_gives() {
    let fixture = one_agent(0, "tools: all") + "policies:\n  - {macth: '*', action: block}\n";
    assert_eq!(found(&fixture), ["missing-key policies[0].match [Write `match`]"]);
    let fixture = "kortix_version: 3\ndefaultAgent: a\nagents: {a: {}}\n";
    assert_eq!(
        found(fixture),
        ["unknown-key defaultAgent [Write `default_agent`]", "invalid-default-agent default_agent []"]
    );
}

#[test]
fn no_fix_gives_every_tool_to_an_agent_whose_list_is_misspelt() {
    assert_eq!(
        found(&one_agent(0, "tool: [read]")),
        ["implicit-tools agents.a.tools []", "unknown-key agents.a.tool [Write `tools`]"]
    );
}

#[test]
fn advice_that_only_follows_from_a_slip_is_left_out() {
    let fixture = one_agent(0, "tools: all").replace("default_agent", "default-agent");
    assert_eq!(found(&fixture), ["unknown-key default-agent [Write `default_agent`]"]);
    assert_eq!(
        found("kortix_version: '2'\ndefault_agent: a\n").iter().filter(|line| line.starts_with("ignored-key")).count(),
        0
    );
    let fixture = one_agent(0, "tools: all, connectors: [mail]") + "policies:\n  - {match: mail.send, action: block}\n";
    assert_eq!(found(&fixture), ["undeclared-connector agents.a.connectors[0] []"]);
}
