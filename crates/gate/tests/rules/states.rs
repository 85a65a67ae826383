//! The moves that a record can make.

use std::collections::BTreeSet;

use remit_gate::{Entry, GateDecision, GateEvent, GateOpening};
use serde_json::json;

use crate::{draft, policy};

fn decision(mode: &str) -> GateDecision {
    GateDecision::new(
        &policy(&format!("others_affected: {mode}")),
        &draft("ticket.create", json!({})).request,
        true,
        None,
    )
}

fn open(mode: &str) -> Entry {
    let (id, reference) = ("id".into(), "reference".into());
    let opening = GateOpening { id, reference, now: 0, expires_after_ms: 10, lease_ms: 10, executor_can_undo: true };
    Entry::open(draft("ticket.create", json!({})), decision(mode), opening)
}

fn every_event() -> Vec<GateEvent> {
    let mut events = vec![
        GateEvent::Tick,
        GateEvent::Decline { reason: None },
        GateEvent::Complete { result: None, detail: None },
        GateEvent::CallFailed { detail: "failed".into() },
        GateEvent::CallLost { detail: "lost".into() },
        GateEvent::RuleOut { detail: "absent".into() },
        GateEvent::Undone { by: "undo".into() },
    ];
    for mode in ["allow", "ask", "never"] {
        events.push(GateEvent::Approve { decision: decision(mode), lease_ms: 10 });
        events.push(GateEvent::Repeat { decision: decision(mode) });
    }
    events
}

/// Tries every event, before and at the deadline, to a depth of `steps`.
fn explore(entry: &Entry, steps: u32, events: &[GateEvent], moves: &mut BTreeSet<String>) {
    let before = entry.to_row().unwrap();
    let history = entry.clone().into_record().history;
    for (event, now) in events.iter().flat_map(|event| [(event, 0), (event, 10)]) {
        let Some(next) = Entry::read(&before.data).unwrap().advance(event.clone(), now) else { continue };
        let record = next.clone().into_record();
        assert_eq!(next.to_row().unwrap().revision, before.revision + 1);
        assert_eq!(json!(record.history[..history.len()]), json!(history), "history is only appended to");
        assert!(record.pending.is_none());
        assert!(record.answer.is_none_or(|answer| answer.at < 10), "no answer counts at the deadline");
        moves.insert(format!("{:?} > {:?}", before.state, record.state));
        if steps > 1 {
            explore(&next, steps - 1, events, moves);
        }
    }
}

#[test]
fn a_record_makes_these_moves_and_no_others() {
    let mut moves = BTreeSet::new();
    for mode in ["allow", "ask", "never"] {
        explore(&open(mode), 3, &every_event(), &mut moves);
    }
    let expected = [
        "AwaitingEndUser > Declined",
        "AwaitingEndUser > Expired",
        "AwaitingEndUser > Processing",
        "AwaitingEndUser > Refused",
        "Completed > Completed",
        "Processing > Completed",
        "Processing > Failed",
        "Processing > Unknown",
        "Unknown > Completed",
        "Unknown > Failed",
        "Unknown > Unknown",
    ];
    assert_eq!(Vec::from_iter(moves), expected);
}
