//! Advice on rules that do not do what they seem to.
//!
//! Invariants: it judges by pi, the default harness, and says so where it speaks of OpenCode; a call that it shows has
//! been through the evaluator; the work for an agent is bounded by the number of its rules.

mod advisor;
mod gaps;
mod keys;
mod leaks;
mod misses;
mod opencode;
mod ranking;
mod spelling;
mod subagents;

use std::cell::OnceCell;

use advisor::{Advisor, MOST_BYTES_REREAD, MOST_FINDINGS};
use remit_manifest::{AgentEntry, Finding};
use remit_model::{Agent, Grant, GrantKind, ManifestState, Workspace};
use remit_policy::tools::{
    block::Origin,
    compile::{Rules, Setup},
};
use remit_proof::search::Budget;

/// Steps of search for each agent, and for each of its patterns. Past them the remaining overlaps go unreported.
const BUDGET: (usize, usize) = (20_000, 1000);

#[derive(Default)]
struct Advice(OnceCell<Vec<Finding>>);

pub(crate) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let project = workspace.project();
    if let Some((entry, agent)) = workspace.lone_agent() {
        findings.append(&mut advise_agent(workspace, &entry, &agent));
    }
    if matches!(project.state(), ManifestState::Unparsable | ManifestState::TooLarge)
        || project.conventions().rules_doubt.is_some()
    {
        return;
    }
    let (start, mut bytes_read) = (findings.len(), 0);
    for (entry, agent) in workspace.documents().agents().iter().zip(project.agents()) {
        let may_share_file = entry.block.has("file");
        if may_share_file {
            if bytes_read > MOST_BYTES_REREAD {
                continue;
            }
            bytes_read += entry.fields().map_or(0, |fields| fields.span.end() - fields.span.start());
        }
        let advice = agent.memo.slot::<Advice>();
        for finding in advice.0.get_or_init(|| advise_agent(workspace, entry, agent)) {
            // Agents that share a file share its faults.
            let is_same = |other: &Finding| other.span == finding.span && other.message == finding.message;
            if !may_share_file || !findings.iter().skip(start).rev().take(MOST_FINDINGS).any(is_same) {
                findings.push(finding.clone());
            }
        }
    }
    subagents::advise(workspace, findings);
    findings.extend(opencode::unread_by_pi(workspace));
}

fn advise_agent(workspace: &Workspace, entry: &AgentEntry, agent: &Agent) -> Vec<Finding> {
    let (documents, project) = (workspace.documents(), workspace.project());
    let permission = entry.fields().and_then(|fields| fields.get_set("permission"));
    if entry.fields().is_none() || (permission.is_none() && *agent.grant(GrantKind::Tools) == Grant::All) {
        return Vec::new();
    }
    let rules = &Rules::compile(project, &agent.name, Some(agent), Setup { is_rough: true, ..Setup::default() });
    if rules.obstacle.is_some() {
        return Vec::new();
    }
    let patterns: usize = rules.list.keys.iter().map(|key| key.rules.len()).sum();
    let budget = Budget(BUDGET.0 + BUDGET.1 * patterns);
    let mut advisor = Advisor { documents, project, entry, agent, rules, permission, budget, findings: Vec::new() };
    advisor.check_keys();
    for key in rules.list.keys.iter().filter(|key| key.is_map && key.source.origin == Origin::Agent) {
        advisor.check_spelling(key);
        advisor.check_ranking(key);
    }
    advisor.check_only_allows();
    advisor.check_leaks();
    advisor.check_gaps();
    advisor.check_opencode();
    advisor.findings.truncate(MOST_FINDINGS);
    advisor.findings
}
