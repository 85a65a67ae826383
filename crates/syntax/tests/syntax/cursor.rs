use remit_syntax::{
    FileId, Span,
    yaml::cursor::{self, Step},
};

/// The route, role and word at the `¦` in `marked`.
fn at(marked: &str) -> String {
    let (offset, text) = (marked.find('¦').unwrap(), marked.replace('¦', ""));
    let Some(cursor) = cursor::at(&text, Span::new(FileId(0), 0..text.len()), offset) else { return "nothing".into() };
    let step = |step: &Step| match step {
        Step::Key(key) => format!("/{key}"),
        Step::Item(at) => format!("/{at}"),
    };
    format!("{} {:?} «{}»", cursor.route.iter().map(step).collect::<String>(), cursor.role, cursor.word.of(&text))
}

#[test]
fn finds_its_way_through_half_typed_text() {
    let cases = [
        ("¦", " Open «»"),
        ("a:\n  b: 1\n  co¦n\nd: 2", "/a Open «con»"),
        ("a:\n  b:\n    c: 1\n  ¦", "/a Open «»"),
        ("a:\r\n  \"b *\": a¦\r\n", "/a/b * Value «a»"),
        ("a:\n  b¦c: 1", "/a Key «bc»"),
        ("a:¦", "/a Value «»"),
        ("a: ¦ # c", "/a Value «»"),
        ("a:\n- x\n- y: 1\n  z: ¦", "/a/1/z Value «»"),
        ("a:\n  - x\n  - ¦", "/a/1 Open «»"),
        ("a: [x, \"y¦", "/a/1 Value «\"y»"),
        ("a: [\n  x,\n  y¦\n]", "/a/1 Value «y»"),
        ("a: { b: [x], c¦ }", "/a Open «c»"),
        ("a: &n { b: ¦}", "/a/b Value «»"),
        ("{\"a\": {\"b\": [\"¦\"]}}", "/a/b/0 Value «\"\"»"),
        ("a: [open\nb: 'open\nc:\n  ¦", "/c Open «»"),
        ("a: |\n  b: c\nd: ¦", "/d Value «»"),
        ("a: |\n  b: ¦c", "nothing"),
        ("a: b # c¦d", "nothing"),
    ];
    for (marked, expected) in cases {
        assert_eq!(at(marked), expected, "{marked:?}");
    }
}
