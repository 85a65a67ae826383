//! A mistake in a settings file is reported where it stands.

use remit_host::HostSettings;

const OWNER: &str = "members:\n  - email: owner@example.com\n    role: owner\n";

#[test]
fn a_mistake_is_named_with_its_line() {
    let rows = [
        ("  - email: b@example.com\n    role: admin\n", "`admin`", 5),
        ("  - role: member\n    email: nobody\n", "`nobody` is not an email address", 5),
        ("  - email: b@example.com\n", "`role`", 4),
        ("  - email: OWNER@example.com\n    role: member\n", "owner@example.com is listed twice", 4),
        ("  - b@example.com\n", "a member with an email and a role", 4),
        ("    agent: [ops]\n", "`agent`", 4),
        ("    agents: ops\n", "a list of agents", 4),
        ("    permissions:\n      - project.read\n      - project.fiel.read\n", "project.file.read", 6),
        ("features:\n  pi_harness: true\n  human-messaging: true\n", "`human-messaging`", 6),
        ("features:\n  human_messaging: yes\n", "a boolean", 5),
        ("ceilings:\n  ops: member\n  billing: owner\n", "`manager`, `member`", 6),
        ("ceilings:\n  ops:\n", "`manager`, `member`", 5),
        ("ceilings:\n  ops: member\n  ops: manager\n", "duplicate", 5),
        ("flags: {}\n", "`flags`", 4),
        ("\tfeatures: {}\n", "tab", 4),
    ];
    for (rest, cause, line) in rows {
        for text in [format!("{OWNER}{rest}"), format!("{OWNER}{rest}").replace('\n', "\r\n")] {
            let message = HostSettings::from_yaml(&text).unwrap_err();
            assert!(message.contains(cause) && message.contains(&format!(" at line {line} ")), "{rest}: {message}");
        }
    }
    assert!(HostSettings::from_yaml("member: []").unwrap_err().ends_with("at line 1 column 1"));
}

#[test]
fn what_is_left_blank_is_left_out() {
    for text in ["", "# Nothing yet.\n", "---\n", "members:\nfeatures:\nceilings:\n"] {
        let settings = HostSettings::from_yaml(text).unwrap();
        assert_eq!((settings.members.len(), settings.features.human_messaging), (0, None), "{text:?}");
    }
}
