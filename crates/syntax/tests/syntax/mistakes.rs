use remit_syntax::TextEdit;

use crate::parse;

/// The text, what is underlined, a phrase of the message, and the text after the repair.
const SLIPS: &[(&str, &str, &str, &str)] = &[
    ("a: Use when: asked\nb: 1", "Use when: asked", "colon in this value", "a: \"Use when: asked\"\nb: 1"),
    ("a: Steps:\nb: 1", "Steps:", "colon in this value", "a: \"Steps:\"\nb: 1"),
    ("a:\n  *: ask", "*", "starts with `*`", "a:\n  \"*\": ask"),
    ("a:\n  b: 1\n  **/*.md: deny", "**/*.md", "starts with `*`", "a:\n  b: 1\n  \"**/*.md\": deny"),
    ("a: * # all", "*", "starts with `*`", "a: \"*\" # all"),
    ("a: [b, *]", "*", "starts with `*`", "a: [b, \"*\"]"),
    ("a: { *: ask }", "*", "starts with `*`", "a: { \"*\": ask }"),
    ("a:\n  - *", "*", "starts with `*`", "a:\n  - \"*\""),
    ("a: @team review", "@team review", "starts with `@`", "a: \"@team review\""),
    ("a: [WIP] sorts mail\nb: 1", "[WIP] sorts mail", "starts with `[`", "a: \"[WIP] sorts mail\"\nb: 1"),
    ("a: > inline text\nb: 1", "> inline text", "starts with `>`", "a: \"> inline text\"\nb: 1"),
    ("a:\r\n\tb:\r\n\t\tc: 1\r\n", "\t", "tab", "a:\r\n  b:\r\n    c: 1\r\n"),
    ("a: 'It's here'\nb: 1", "'It's here'", "apostrophe", "a: \"It's here\"\nb: 1"),
    ("a: \"Say \"hi\" now\"", "\"Say \"hi\" now\"", "double quote", "a: \"Say \\\"hi\\\" now\""),
    ("a: \"Quoted\" and more", "\"Quoted\" and more", "follows the closing quote", "a: \"\\\"Quoted\\\" and more\""),
    ("a: \"C:\\dir\"", "\"C:\\dir\"", "backslash", "a: \"C:\\\\dir\""),
    (
        "a: \"open\nb:\n  c: 1\n  d: 1\n  e: 1\n  \"f\": 1",
        "\"open",
        "never closed",
        "a: \"open\"\nb:\n  c: 1\n  d: 1\n  e: 1\n  \"f\": 1",
    ),
    ("a:\n  \"rm *: deny\n  b: 1", "\"rm *", "never closed", "a:\n  \"rm *\": deny\n  b: 1"),
    ("a: [b, c\nd: 1", "[b, c", "never closed", "a: [b, c]\nd: 1"),
    ("a: 1\nmode:primary\nb: 1", "mode:primary", "space is missing", "a: 1\nmode: primary\nb: 1"),
    ("mode:primary\nb: 1", "mode:primary", "space is missing", "mode: primary\nb: 1"),
    ("a:\n  \"*\": ask\n  \"rm *\":deny", "\"rm *\":deny", "space is missing", "a:\n  \"*\": ask\n  \"rm *\": deny"),
    ("a: Sorts mail\nby date.\nb: 1", "by date.", "indent it", "a: Sorts mail\n  by date.\nb: 1"),
    ("a:\n  b:\n\tc: 1", "\t", "tab", "a:\n  b:\n    c: 1"),
    (
        "a: Sorts mail\n  Use when: \"asked\"\nb: 1",
        "Sorts mail\n  Use when: \"asked\"",
        "colon in this value",
        "a: \"Sorts mail\n  Use when: \\\"asked\\\"\"\nb: 1",
    ),
    ("a: \"b\",\nc: 1", ",", "no comma", "a: \"b\"\nc: 1"),
    ("a：\n  b: 1", "a：", "not a plain colon", "a:\n  b: 1"),
    ("a: 1\nb:\u{a0}2\nc: 3", "b:\u{a0}2", "space is missing", "a: 1\nb: 2\nc: 3"),
    ("a: 1\nrm *:deny\nc: 3", "rm *:deny", "space is missing", "a: 1\nrm *: deny\nc: 3"),
    ("a:\r  b: 1\rc: 2", "\r", "CR alone", "a:\n  b: 1\nc: 2"),
    ("a: 1\nb: 2\na: 1\nc: 3", "a", "written twice", "a: 1\nb: 2\nc: 3"),
    (
        "a: x: y\nb:\n  *: ask\n  *.env: deny",
        "x: y",
        "colon in this value",
        "a: \"x: y\"\nb:\n  \"*\": ask\n  \"*.env\": deny",
    ),
];

#[test]
fn each_slip_is_named_on_its_line_and_repaired() {
    for (text, underlined, phrase, repaired) in SLIPS {
        let error = parse(text).error.unwrap_or_else(|| panic!("{text:?} parses"));
        assert_eq!(error.span.of(text), *underlined, "{text:?}: {}", error.message);
        assert!(error.message.contains(phrase), "{text:?}: {}", error.message);
        assert_eq!(TextEdit::apply(text, &error.repair.unwrap().edits), *repaired);
        assert!(parse(repaired).error.is_none(), "{repaired:?}");
    }
}

#[test]
fn no_repair_is_offered_where_the_intent_is_unclear() {
    for text in
        ["a: allow\na: deny", "a:\n    b: 1\n  c: 2", "a: 1\nbash deny\nb: 2", "a: Sorts mail\n  permission: deny"]
    {
        assert!(parse(text).error.unwrap().repair.is_none(), "{text:?}");
    }
}

#[test]
fn an_indent_that_only_moves_the_fault_along_is_no_repair() {
    let text = "a:\n  b:\n    c:\n      d: { e: 1 }\n  word\n";
    let error = remit_syntax::yaml::parse(remit_syntax::FileId(0), text).error.unwrap();
    assert!(error.repair.is_none(), "{error:?}");
}

#[test]
fn a_pasted_code_fence_is_named() {
    assert!(parse("```yaml\na: 1\n```\n").error.unwrap().message.contains("Markdown code fence"));
}

#[test]
fn a_missing_space_is_added_only_where_the_lines_then_parse() {
    let mended = |text: &str| {
        let slip = remit_syntax::yaml::missing_space(text, crate::parse(text).root.get("a").unwrap().span).unwrap();
        slip.repair.map(|repair| remit_syntax::TextEdit::apply(text, &repair.edits))
    };
    assert_eq!(mended("a:\n  b:1\n  c:[d]\n").as_deref(), Some("a:\n  b: 1\n  c: [d]\n"));
    for text in ["a:\n  b:-\n", "a:\n  b:[\n", "a:\n  b:*c\n", "a:\n  b:1\n    c:2\n"] {
        assert_eq!(mended(text), None, "{text:?}");
    }
}
