//! Reading the settings.

use remit_gate::GatePolicy;
use serde_json::json;

use crate::policy;

#[test]
fn both_spellings_and_every_way_of_saving_give_one_policy() {
    let clean = GatePolicy::read(&json!({ "nobody_else": "allow", "irreversible": "ask", "money": "never" })).unwrap();
    for text in [
        "money:\toff\nirreversible: ask_first\nnobody_else: act",
        "\u{feff}# Ours\r\nnobody_else: allow\r\nirreversible: 'ask' # for now\r\nmoney: never\r\n",
        "nobody_else: !!str allow\nirreversible: >-\n  ask\n? money\n: never\n...\n",
        "---\n{\"nobody_else\": \"allow\", \"irreversible\": \"ask\", \"money\": \"never\"}\n",
    ] {
        assert_eq!(policy(text), clean);
    }
    assert_eq!(policy("money: &mode ask\nirreversible: *mode"), policy("{ money: ask, irreversible: ask }"));
    assert_ne!(policy("money: never").version, policy("money: ask").version);
}

#[test]
fn a_fault_rejects_everything_and_is_named() {
    for (text, cause) in [
        ("nobody_else: allow\nmoney: Never", "money must be allow, ask or never, not \"Never\""),
        ("money: false", "not \"false\""),
        ("money:", "not an empty value"),
        ("others: ask", "\"others\" is not a kind"),
        ("modes:\n  money: never", "\"modes\" is not a kind"),
        ("money: never\nmoney: allow", "duplicate"),
        ("money: never\n---\nmoney: allow", "more than one document"),
        ("money: never\nirreversible: [", "line 3"),
        ("money: [never]\nirreversible: ask", "not a nested value"),
        ("- money\n- never", "give each kind of action a mode"),
        ("money: never\n\0irreversible: never", "NUL"),
        ("", "give each kind of action a mode"),
        (&"[".repeat(20_000), "16 KiB"),
    ] {
        let error = GatePolicy::read(&json!(text)).unwrap_err();
        assert_eq!(error.code, "invalid_modes");
        assert!(error.message.contains(cause), "{} lacks {cause}", error.message);
    }
}
