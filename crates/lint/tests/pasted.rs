//! Text as it comes from a web page.
#![cfg(test)]

use remit_manifest::CheckOptions;
use remit_model::testing::workspace;

/// The text after its fix, where `~` stands for a no-break space.
fn with_plain_spaces(text: &str) -> Option<String> {
    let project = workspace(&text.replace('~', "\u{a0}"));
    let found = remit_lint::validate(&project, &CheckOptions::default()).diagnostics;
    let fix = found.iter().flat_map(|found| &found.fixes).find(|fix| fix.title.starts_with("Indent with plain"))?;
    // An edit counts UTF-16 units, in which `~` is as long as what it stands for.
    let mut mended = String::from(text);
    fix.edits.iter().rev().for_each(|edit| mended.replace_range(edit.start..edit.end, &edit.text));
    Some(mended)
}

#[test]
fn no_break_spaces_become_plain_ones_only_where_the_lines_then_nest() {
    let pasted = "agents:\n~~a:\n~~~~tools: all\n~~b: {}\ndefault_agent: a\n";
    assert_eq!(with_plain_spaces(pasted), Some(pasted.replace('~', " ")));
    for text in [
        "default_agent: a\n~~agents: {}\n",
        "env:\n~~agents:\n  a: {}\n",
        "agents:\n~~~~a: {}\n~~b: {}\n",
        "~~env: {}\nagents: {}\n",
    ] {
        assert_eq!(with_plain_spaces(text), None, "{text}");
    }
}
