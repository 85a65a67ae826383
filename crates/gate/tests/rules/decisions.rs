//! Kinds, modes, outside content and hooks.

use std::collections::BTreeMap;

use fastrand::Rng;
use remit_gate::{
    ActionKind::{self, Irreversible, NobodyElse, OthersAffected},
    GateDecision, GateHookAnswer, GateHookVerdict,
    GateMode::{self, Allow, Ask, Never},
    GatePolicy, GateReason, action_names,
};
use serde_json::{Value, json};

use crate::{args, draft, draft_in, policy};

const ALL_ALLOW: &str = "{ nobody_else: allow, others_affected: allow, irreversible: allow }";

#[test]
fn kinds_follow_from_what_the_arguments_cause() {
    let cases: [(&str, Value, &[ActionKind]); 11] = [
        ("calendar.create_event", json!({ "attendees": [], "title": "With a@example.com" }), &[NobodyElse]),
        ("calendar.create_event", json!({ "attendees": "owner@EXAMPLE.com" }), &[NobodyElse]),
        ("calendar.create_event", json!({ "attendees": "Owner@example.com" }), &[OthersAffected]),
        ("email.send", json!({}), &[NobodyElse, Irreversible]),
        ("email.send", json!({ "cc": "a@example.com" }), &[OthersAffected, Irreversible]),
        ("email.send", json!({ "bcc": "a@example.com" }), &[OthersAffected, Irreversible]),
        ("ticket.create", json!({}), &[OthersAffected]),
        ("slack.post_message", json!({}), &[OthersAffected]),
        ("notion.create_page", json!({}), &[NobodyElse]),
        ("notion.create_page", json!({ "parent_id": "team" }), &[OthersAffected]),
        ("notion.create_page", json!({ "parent_id": "" }), &[OthersAffected]),
    ];
    for (action, changes, kinds) in cases {
        let decision = GateDecision::new(&policy(ALL_ALLOW), &draft(action, changes.clone()).request, true, None);
        assert_eq!(decision.kinds.iter().map(|each| each.kind).collect::<Vec<_>>(), kinds, "{action} {changes}");
    }
}

#[test]
fn the_strictest_kind_decides_and_is_marked() {
    for (modes, mode, reason, decisive) in [
        ("{ nobody_else: allow, irreversible: allow, money: never }", Allow, GateReason::KindMode, [true, true]),
        ("{ nobody_else: ask, irreversible: allow }", Ask, GateReason::KindMode, [true, false]),
        ("{ nobody_else: ask, irreversible: never }", Never, GateReason::KindMode, [false, true]),
        ("{ nobody_else: ask }", Never, GateReason::KindUnset, [false, true]),
        ("{ nobody_else: never }", Never, GateReason::KindMode, [true, false]),
    ] {
        let decision = GateDecision::new(&policy(modes), &draft("email.send", json!({})).request, true, None);
        assert_eq!((decision.mode, decision.reason), (mode, reason), "{modes}");
        assert_eq!(decision.kinds.iter().map(|each| each.decisive).collect::<Vec<_>>(), decisive, "{modes}");
    }
}

#[test]
fn after_outside_content_only_the_case_of_a_domain_is_folded() {
    let chat = json!({ "id": "chat", "readOutsideContent": true, "givenAddresses": ["desk.one@Work.example"] });
    let strangers = [
        "Desk.one@work.example",
        "deskone@work.example",
        "desk.one+tag@work.example",
        "desk.one@w\u{43e}rk.example",
        "desk.one@wor\u{212a}.example",
        "desk.one@work.example.org",
    ];
    let everyone = [&["desk.one@WORK.EXAMPLE", "owner@example.com"], strangers.as_slice(), &strangers].concat();
    for (action, field) in
        [("email.send", "to"), ("email.send", "cc"), ("email.send", "bcc"), ("calendar.create_event", "attendees")]
    {
        let request = draft_in(chat.clone(), action, &args(action, json!({ field: everyone }))).request;
        let decision = GateDecision::new(&policy(ALL_ALLOW), &request, true, None);
        assert_eq!((decision.mode, decision.reason), (Ask, GateReason::UntrustedRecipient));
        assert_eq!(decision.untrusted_addresses, strangers);
    }
}

/// Everything that goes into a decision. A hook of `None` fails.
#[derive(Clone, Debug)]
struct Situation {
    modes: BTreeMap<ActionKind, GateMode>,
    action: &'static str,
    args: String,
    read_outside_content: bool,
    given: Vec<&'static str>,
    hooks: Vec<Option<GateHookVerdict>>,
}

fn random_addresses(rng: &mut Rng) -> Vec<&'static str> {
    ["owner@example.com", "colleague@example.com", "new@example.org"].into_iter().filter(|_| rng.bool()).collect()
}

fn random_hook(rng: &mut Rng) -> Option<GateHookVerdict> {
    use GateHookVerdict::{Allow, Ask, Block};
    [Some(Allow), Some(Allow), Some(Allow), Some(Ask), Some(Block), None][rng.usize(..6)]
}

impl Situation {
    fn random(rng: &mut Rng) -> Self {
        let action = rng.choice(action_names(&[])).unwrap();
        let changes = match action {
            "calendar.create_event" => json!({ "attendees": random_addresses(rng) }),
            "email.send" => json!({ "to": random_addresses(rng), "bcc": random_addresses(rng) }),
            "notion.create_page" if rng.bool() => json!({ "parent_id": "team" }),
            _ => json!({}),
        };
        let settings = [Some(Allow), Some(Allow), Some(Allow), Some(Ask), Some(Never), None];
        Self {
            modes: ActionKind::ALL.into_iter().filter_map(|kind| Some((kind, settings[rng.usize(..6)]?))).collect(),
            args: args(action, changes),
            read_outside_content: rng.u8(..4) == 0,
            given: random_addresses(rng),
            hooks: (0..rng.usize(..3)).map(|_| random_hook(rng)).collect(),
            action,
        }
    }

    fn mode(&self) -> GateMode {
        let chat = json!({ "id": "c", "readOutsideContent": self.read_outside_content, "givenAddresses": self.given });
        let request = draft_in(chat, self.action, &self.args).request;
        let mut decision = GateDecision::new(&GatePolicy::new(self.modes.clone()), &request, true, None);
        for hook in &self.hooks {
            decision.narrow(hook.map(|decision| GateHookAnswer { decision, reason: None }).ok_or("broken".into()));
        }
        decision.mode
    }
}

#[test]
fn a_stricter_mode_another_hook_or_outside_content_never_loosens_a_decision() {
    let tightenings: [fn(&mut Situation, &mut Rng); 4] = [
        |it, rng| {
            let floor = rng.choice([Ask, Never]).unwrap();
            it.modes.entry(rng.choice(ActionKind::ALL).unwrap()).and_modify(|mode| *mode = floor.max(*mode));
        },
        |it, rng| _ = it.modes.remove(&rng.choice(ActionKind::ALL).unwrap()),
        |it, rng| it.hooks.insert(rng.usize(..=it.hooks.len()), random_hook(rng)),
        |it, _| it.read_outside_content = true,
    ];
    let mut rng = Rng::with_seed(2);
    let mut narrowed = [0; 4];
    for _ in 0..2000 {
        let before = Situation::random(&mut rng);
        let was = before.mode();
        for (tighten, count) in tightenings.iter().zip(&mut narrowed) {
            let mut after = before.clone();
            tighten(&mut after, &mut rng);
            let is = after.mode();
            assert!(is >= was, "{before:?} became looser as {after:?}");
            *count += usize::from(is > was);
        }
    }
    assert!(narrowed.iter().all(|&count| count > 10), "each tightening must sometimes matter: {narrowed:?}");
}
