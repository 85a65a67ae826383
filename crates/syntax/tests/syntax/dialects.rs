use remit_syntax::{ErrorKind, FileId, emit::json, jsonc, toml};

#[test]
fn toml_keeps_its_written_order_and_its_places() {
    let text = "z = 0x10\nd = 2030-01-01\n[[t]]\nb = { x = 1_0.5,\n }\na = \"\\e\"\n";
    let parsed = toml::parse(FileId(0), text);
    assert!(parsed.error.is_none());
    assert_eq!(json(&parsed.root), r#"{"z":16,"d":"2030-01-01","t":[{"b":{"x":10.5},"a":"\u001b"}]}"#);
    assert_eq!(parsed.root.get("d").unwrap().as_str(), None);
    assert_eq!(parsed.root.get("z").unwrap().span.of(text), "0x10");
}

#[test]
fn toml_refuses_what_smol_toml_does() {
    for text in ["a = 1\na = 2", "\u{feff}a = 1", "a = 9007199254740992", "a ="] {
        assert!(toml::parse(FileId(0), text).error.is_some(), "{text}");
    }
}

#[test]
fn jsonc_takes_comments_and_trailing_commas_and_no_more() {
    let text = "\u{feff}{ // c\n \"a\": [1, true, null,], \"a\": \"é\", }";
    let root = jsonc::parse(FileId(0), text).root;
    assert_eq!((json(&root).as_str(), root.get("a").unwrap().span.of(text)), (r#"{"a":"é"}"#, "\"é\""));
    assert!(jsonc::parse(FileId(0), "{a: 1}").error.is_some());
    for depth in [129, 100_000] {
        let error = jsonc::parse(FileId(0), &("[".repeat(depth) + &"]".repeat(depth))).error;
        assert_eq!(error.unwrap().kind, ErrorKind::Limit);
    }
}
