use remit_syntax::{ErrorKind, MAX_DEPTH, MAX_FILE_BYTES, Node, emit::json};

use crate::{parse, random};

#[track_caller]
fn reads_as(text: &str, expected: &str) {
    let parsed = parse(text);
    assert!(parsed.error.is_none(), "{text:?}: {:?}", parsed.error);
    assert_eq!(json(&parsed.root), expected, "{text:?}");
}

fn error_kind(text: &str) -> Option<ErrorKind> {
    parse(text).error.map(|error| error.kind)
}

#[test]
fn scalars_follow_the_core_schema() {
    reads_as("[true, True, FALSE, tRUE, yes, off]", r#"[true,true,false,"tRUE","yes","off"]"#);
    reads_as("[~, null, NULL, nULL, '']", r#"[null,null,null,"nULL",""]"#);
    reads_as("[017, +2, 0o17, 0x1F, 2., .5, 1e3]", "[17,2,15,31,2,0.5,1000]");
    reads_as("[1_000, 0b1, 1:30, 2030-01-01, -0x1, inf, .]", r#"["1_000","0b1","1:30","2030-01-01","-0x1","inf","."]"#);
    reads_as("color: #112233", r#"{"color":null}"#);
    reads_as("[!!str 2, !!int '2', !!int two, !own 2, ! 2]", r#"["2",2,"two","2","2"]"#);
}

#[test]
fn keys_become_strings_and_clash_by_type() {
    reads_as("{007: a, true: b, ~: c, 1.50: d}", r#"{"7":"a","true":"b","":"c","1.5":"d"}"#);
    reads_as("{1: a, '1': b}", r#"{"1":"b"}"#);
    for text in ["{a: 1, 'a': 2}", "{1: a, 0x1: b}", "x:\n  - a: 1\n    a: 2"] {
        assert_eq!(error_kind(text), Some(ErrorKind::Invalid), "{text}");
    }
    let long: String = (0..100).map(|n| format!("k{n}: {n}\n")).collect();
    assert_eq!(parse(&long).root.get("k77").and_then(Node::as_number), Some(77.0));
    assert_eq!(error_kind(&format!("{long}k50: again")), Some(ErrorKind::Invalid));
}

#[test]
fn only_a_directive_brings_in_yaml_1_1() {
    reads_as("a: &a {x: 1}\nb: {<<: *a}", r#"{"a":{"x":1},"b":{"<<":{"x":1}}}"#);
    reads_as("%YAML 1.1\n---\na: &a {x: 1, z: 1}\nb: {<<: *a, z: on}", r#"{"a":{"x":1,"z":1},"b":{"z":true,"x":1}}"#);
    reads_as("%YAML 1.1\n---\n[017, 1_000, 0b11, 1:30]", "[15,1000,3,90]");
}

#[test]
fn control_characters_are_text() {
    reads_as(
        "a: b\u{7}c\nd: \"\u{1b}[1m\"\ne: \u{feff}f\ng: |\n  \u{0}\n",
        r#"{"a":"b\u0007c","d":"\u001b[1m","e":"\ufefff","g":"\u0000\n"}"#,
    );
    reads_as("a: b\rc", r#"{"a":"b\u000dc"}"#);
    let text = "a: \u{7}é\nb: >\n  x\n";
    assert_eq!(parse(text).root.get("b").unwrap().span.of(text), ">\n  x");
}

#[test]
fn a_closing_bracket_may_be_level_with_its_key_and_nothing_else_may() {
    reads_as("a:\n  b: [\n    1,\n# note\n  ]", r#"{"a":{"b":[1]}}"#);
    for text in ["a: [\n1\n]", "a:\n  b: [\n    1\n]", "a: [[\n  1\n]]", "a: \"b\nc\"", "- [\n1]", "a:\n- 'b\nc'"] {
        assert_eq!(error_kind(text), Some(ErrorKind::Invalid), "{text}");
    }
}

#[test]
fn there_is_exactly_one_document() {
    reads_as("\u{feff}---\r\na: 1\r\n...\r\n", r#"{"a":1}"#);
    reads_as("# nothing\n", "null");
    assert_eq!(error_kind("a: 1\n---\n"), Some(ErrorKind::Invalid));
}

#[test]
fn aliases_are_limited_by_weight_and_by_size() {
    let uses = |count| format!("a: &a x\nb: [{}]", "*a, ".repeat(count));
    assert_eq!(error_kind(&uses(99)), None);
    assert_eq!(error_kind(&uses(100)), Some(ErrorKind::Invalid));
    assert_eq!(error_kind("a: &a [*a]"), Some(ErrorKind::Invalid));
    let weightless: String =
        (1..12).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9))).collect();
    assert_eq!(error_kind(&format!("k0: &k0 []\n{weightless}")), Some(ErrorKind::Limit));
}

#[test]
fn depth_and_size_are_limited() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(error_kind(&nested(MAX_DEPTH)), None);
    assert_eq!(error_kind(&nested(MAX_DEPTH + 1)), Some(ErrorKind::Limit));
    assert_eq!(error_kind(&nested(100_000)), Some(ErrorKind::Limit));
    assert_eq!(error_kind(&format!("- &a {}\n- [*a]", nested(MAX_DEPTH - 1))), Some(ErrorKind::Limit));
    assert_eq!(error_kind(&"#".repeat(MAX_FILE_BYTES + 1)), Some(ErrorKind::Limit));
}

#[test]
fn spans_cover_the_value_and_nothing_after_it() {
    let text = "a: 'x' # c\nb: |\n  é\n\n# c\nc:\n- 1\n-\n# c\nd:\n  e: [ 1 ] # c\n\nf:   # c\ng: &n 2\nh: *n\n";
    let root = parse(text).root;
    let written: Vec<&str> = root.entries().iter().map(|entry| entry.value.span.of(text)).collect();
    assert_eq!(written, ["'x'", "|\n  é", "- 1\n-", "e: [ 1 ]", "", "2", "*n"]);
    assert_eq!(root.get("f").unwrap().span.start(), text.find("f:").unwrap() + 2);
}

#[test]
fn what_comes_before_an_error_is_kept() {
    let parsed = parse("a: 1\nb:\n  c: [2]\n  d: x: y\ne: 3\n");
    assert!(parsed.error.is_some());
    assert_eq!(parsed.root.get("a").and_then(Node::as_number), Some(1.0));
    assert_eq!(json(parsed.root.get("b").unwrap().get("c").unwrap()), "[2]");
}

#[test]
fn written_values_read_back_the_same_here_and_in_serde_yaml() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let tree = random::map(&mut rng, 3);
        let text = random::write(&mut rng, &tree);
        reads_as(&text, &json(&tree));
        let second_opinion = |text: &str| serde_yaml::from_str::<serde_yaml::Value>(text).unwrap();
        assert_eq!(second_opinion(&text), second_opinion(&json(&tree)), "{text}");
    }
}
