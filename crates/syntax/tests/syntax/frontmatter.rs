use remit_syntax::{FileId, TextEdit, emit::json, frontmatter::parse};

#[test]
fn the_block_ends_at_the_next_line_that_starts_with_dashes() {
    let cases = [
        ("---\na: x --- y\n---\n\nBody\n---\nb: 2", r#"{"a":"x --- y"}"#, "Body\n---\nb: 2"),
        ("\u{feff}---\r\na: 1\r\n--- \r\nBody", r#"{"a":1}"#, "Body"),
        ("---\na: 1\n----Body", r#"{"a":1}"#, "-Body"),
        ("---\n---\nBody", "null", "---\n---\nBody"),
        (
            "Title\n---\n\nNote: a rule is not a fence.\n\n---\n",
            "null",
            "Title\n---\n\nNote: a rule is not a fence.\n\n---\n",
        ),
        ("# Title\n\nrole: helper\n\n---\n", "null", "# Title\n\nrole: helper\n\n---\n"),
        ("- note: a list\n---\n", "null", "- note: a list\n---\n"),
        ("", "null", ""),
    ];
    for (text, fields, body) in cases {
        let markdown = parse(FileId(0), text);
        assert!(markdown.fields.error.is_none(), "{text:?}");
        assert_eq!((json(&markdown.fields.root).as_str(), markdown.body.of(text)), (fields, body));
    }
}

#[test]
fn frontmatter_that_does_not_count_is_named_and_repaired() {
    let cases = [
        ("\n---\nmode: all\n---\nBody", "very first line", "---\nmode: all\n---\nBody"),
        ("# Scout\n\n---\nmode: all\n---\nBody", "very first line", "---\nmode: all\n---\n# Scout\nBody"),
        (" ---\nmode: all\n---\n", "exactly `---`", "---\nmode: all\n---\n"),
        ("--- \r\nmode: all\r\n---\r\n", "exactly `---`", "---\r\nmode: all\r\n---\r\n"),
        ("+++\nmode: all\n+++\n", "exactly `---`", "---\nmode: all\n---\n"),
        ("—\nmode: all\n---\n", "exactly `---`", "---\nmode: all\n---\n"),
        ("---\nmode: all\n ---\n", "exactly `---`", "---\nmode: all\n---\n"),
        ("mode: all\n---\nBody", "opening `---`", "---\nmode: all\n---\nBody"),
        ("\nmode: all\n---\nBody", "opening `---`", "---\nmode: all\n---\nBody"),
        ("-\r\nmode: all\r\n---\r\n", "opening `---`", "---\r\nmode: all\r\n---\r\n"),
        ("- \n\nmode: all\n\n---\n", "opening `---`", "---\nmode: all\n\n---\n"),
        ("\u{feff} \nmode: all\n---\n", "opening `---`", "\u{feff}---\nmode: all\n---\n"),
        ("---mode: all\n---\n", "opening `---`", "---\nmode: all\n---\n"),
        ("---yaml\nmode: all\n---\n", "opening `---`", "---\nmode: all\n---\n"),
        ("\n# Why.\nmode: all\n---\n", "opening `---`", "---\n# Why.\nmode: all\n---\n"),
        ("---\nmode: all\n\nBody", "never closed", "---\nmode: all\n---\n\nBody"),
        ("---\rmode: all\r---\r", "CR alone", "---\nmode: all\n---\n"),
        ("---\nmode:all\n---\n", "space is missing", "---\nmode: all\n---\n"),
    ];
    for (text, phrase, repaired) in cases {
        let error = parse(FileId(0), text).fields.error.unwrap_or_else(|| panic!("{text:?} counts"));
        assert!(error.message.contains(phrase), "{text:?}: {}", error.message);
        assert_eq!(TextEdit::apply(text, &error.repair.unwrap().edits), repaired);
        assert_eq!(json(&parse(FileId(0), repaired).fields.root), r#"{"mode":"all"}"#);
    }
}

#[test]
fn utf_16_that_was_read_as_utf_8_is_named() {
    let text: String = "---\nmode: all\n---\n".chars().flat_map(|unit| [unit, '\0']).collect();
    assert!(parse(FileId(0), &format!("\u{fffd}\u{fffd}{text}")).fields.error.unwrap().message.contains("UTF-16"));
}
