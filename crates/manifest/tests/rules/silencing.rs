//! `# remit-ignore` comments.

use crate::table::{Frame, ROOT};

#[test]
fn a_comment_silences_the_advice_on_its_line_or_the_next() {
    ROOT.check(r#"
        2 | conectors: [] # remit-ignore: misspelt-key ;; # remit-ignore: misspelt-key↵conectors: [] ;; conectors: [] #remit-ignore: other, misspelt-key␍ | ok
        2 | # remit-ignore: misspelt-key because it is ours↵conectors: [] ;; # remit-ignore: misspelt-key↵# It is ours.↵conectors: [] | ok
        2 | conectors: [] # remit-ignore: other ;; conectors: [] # remit-ignore ;; conectors: [] # remit-ignore: misspelt-keys | R conectors
        2 | project: {} # remit-ignore: misspelt-key↵conectors: [] ;; # remit-ignore: misspelt-key↵project: {}↵conectors: [] | R conectors
        2 | conectors: ["a # remit-ignore: misspelt-key b"] | R conectors
        2 | project:↵  description: |↵    # remit-ignore: misspelt-key↵conectors: [] | R conectors
        2 | project:↵  description: |↵    Text.↵# remit-ignore: misspelt-key↵conectors: [] | ok
        c | conectors: [] # remit-ignore: unknown-key | E conectors
        c | runtime: opencode # remit-ignore: retired-name, old-spelling, unused-key | W runtime
    "#);
}

#[test]
fn dropped_frontmatter_cannot_be_silenced() {
    Frame::project("a.md", "<head>default_agent: a\nagents: {a: {file: a.md}}\n=== a.md\n---\n§\n---\n").check(
        r#"
        2 | permissions: ask # remit-ignore: misspelt-key | ok
        2 | # remit-ignore: dropped-frontmatter↵description: a: b | R . (dropped-frontmatter)
    "#,
    );
}
