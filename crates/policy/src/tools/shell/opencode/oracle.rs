//! Holds the scanner against tree-sitter-bash, the grammar that OpenCode itself uses.

use fastrand::Rng;
use tree_sitter::{Node, Parser};

use super::{DIRECTORY_COMMANDS, Piece, pieces};

/// The sorted subjects, and the arguments of `cat`.
type Reading = (Vec<String>, Vec<String>);

fn collect(node: Node, line: &str, reading: &mut Reading) {
    let text = |node: Node| line.get(node.byte_range()).unwrap().to_owned();
    if node.kind() == "command" {
        let name = node.child_by_field_name("name").map(text).unwrap_or_default();
        let whole = node.parent().filter(|parent| parent.kind() == "redirected_statement").unwrap_or(node);
        if !DIRECTORY_COMMANDS.contains(&name.as_str()) {
            reading.0.push(text(whole).trim().into());
        }
        if name == "cat" {
            reading.1.extend(node.children_by_field_name("argument", &mut node.walk()).map(text));
        }
    }
    for child in node.children(&mut node.walk()) {
        collect(child, line, reading);
    }
}

/// Arguments that OpenCode skips are left out.
fn tidied((mut subjects, mut arguments): Reading) -> Reading {
    arguments.retain(|word| !word.contains(['$', '`']));
    subjects.sort();
    arguments.sort();
    (subjects, arguments)
}

fn by_grammar(parser: &mut Parser, line: &str) -> Reading {
    let mut reading = Reading::default();
    collect(parser.parse(line, None).unwrap().root_node(), line, &mut reading);
    tidied(reading)
}

fn by_scanner(line: &str) -> Option<Reading> {
    let (mut reading, mut is_sure) = (Reading::default(), true);
    let outcome = pieces(line, &mut |piece| match piece {
        Piece::Command(text) => reading.0.push(text.into()),
        Piece::Argument { command: "cat", word } => reading.1.push(word.into()),
        Piece::Argument { .. } => {}
        Piece::Doubt(_) => is_sure = false,
    });
    outcome.ok().filter(|()| is_sure).map(|()| tidied(reading))
}

fn grammar() -> Parser {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).unwrap();
    parser
}

/// `C` stands for a command, `L` for a list and `W` for a word.
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "C", "C", "C", "C", "C && L", "C || L", "C | L", "C; L", "C & L", "C\nL", "C # note\nL", "C &&\n L", "! C", "C|L", "C;",
];
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "ls", "git W", "cat W W", "cat W", "rm W W W", "cd W", "A=W make W", "A=W", "export A=W B", "unset A", "./run W",
    "cat W > W", "make 2>&1", "ls >>W W", "> W ls", "cat <W", "cat <<< W", "ls &>W", "time ls", "(L)", "(L) > W",
    "{ L; }", "{ L; } 2>W", "if L; then L; fi", "if L\nthen L\nelif L; then L; else L; fi", "while L; do L; done < W",
    "for n in W W; do L; done", "case W in a|b) L;; *) L;; esac", "case W in -f|--a-b) L;; esac", "[ ! -d ~/a -o $x = b ]", "[[ $x == a* ]]", "f () { L; }", "f() { L; }", "function f { L; }", "[ -f W ]",
    "[[ W == W && ! -d W ]]", "(( n + 1 ))", "cat <<E\nhi $x\n  there\nE\nC", "cat > W <<'E'\n$(id)\nE\nC",
    "cat <<E | C\na $(C) b\nE\nC", "cat <<-E > out\n\thi\n\tE\nC", "W W", "ls \\\n  W",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "a", "x.txt", "-rf", "--out=b", "/etc/hosts", "../b", "~/c", "*.rs", "7", "'a; b'", "\"a | b\"", "\"$x\"", "$x", "${x}",
    "${x:-a}", "$(L)", "\"a $(L) b\"", "`C`", "<(L)", "$((1+2))", "WW", "{}", "\\;", "{a,b}", "[ab]", "é", "a@b:c", "$?",
    "http://a/b#c", "\"\"", "done", "a\\\"b", "a#b", "a\\ b", "'a'\\''b'", "$'a\\n'", "$$", "$#", "$0", "$*", "$!",
    "{1..3}", "a@{0}", "${1}", "${#x}", "${x%.*}", "${x##*/}", "${x:-$(C)}", "${x:-$y}", "$(( (1+$x) % 2 ))", "$(($(C) ** 2))",
    "$((x += 1))", "$((x == 1))", "$((x-1))", "$(($x-5%2))",
];
#[rustfmt::skip]
const NOISE: &[&str] = &[
    " ", " ", "\n", "\t", "\r", ";", "&", "|", "(", ")", "{", "}", "[", "]", "<", ">", "'", "\"", "`", "$", "\\", "#", "!", "=",
    "-", "+", "*", "?", "~", "0", "2", "E", "a", "_", ":", "%", "@", ",", ".", "/", "^", "\u{a0}", "😀", "if ", "fi", "in", "export",
];

fn grow(random: &mut Rng, choices: &[&str], depth: usize) -> String {
    let template = if depth > 4 { choices[0] } else { choices[random.usize(..choices.len())] };
    let grown = template.chars().map(|symbol| match symbol {
        'L' => grow(random, LISTS, depth + 1),
        'C' => grow(random, COMMANDS, depth + 1),
        'W' => grow(random, WORDS, depth + 1),
        other => other.into(),
    });
    grown.collect()
}

fn damaged(random: &mut Rng, line: &str) -> String {
    let mut parts: Vec<String> = line.chars().map(String::from).collect();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..parts.len());
        let noise = NOISE[random.usize(..NOISE.len())];
        parts[at] = [String::new(), noise.into(), format!("{}{noise}", parts[at])][random.usize(..3)].clone();
    }
    parts.concat()
}

#[test]
fn agrees_with_the_grammar_or_stops() {
    let rounds = std::env::var("REMIT_SHELL_LINES").map_or(6000, |lines| lines.parse().unwrap());
    let (mut random, mut parser) = (Rng::with_seed(5), grammar());
    let (mut read, mut wrong) = (0, Vec::new());
    for round in 0..rounds {
        let line = grow(&mut random, LISTS, round % 3 + 1);
        let line = if round % 2 == 0 { line } else { damaged(&mut random, &line) };
        if let Some(reading) = by_scanner(&line) {
            read += 1;
            let expected = by_grammar(&mut parser, &line);
            if reading != expected {
                wrong.push((line.len(), format!("{line:?} is {expected:?}")));
            }
        }
    }
    wrong.sort();
    wrong.dedup();
    let shortest: Vec<_> = wrong.iter().take(70).map(|(_, line)| line.as_str()).collect();
    assert!(wrong.is_empty(), "{} of {read} lines differ:\n{}", wrong.len(), shortest.join("\n"));
    assert!(read > rounds / 3, "only {read} of {rounds} lines were read");
}

#[test]
fn reads_the_lines_that_people_write() {
    let lines = [
        "",
        "a && b; c || d & e | f",
        "CI=1 git push",
        "sh -c \"rm x\"",
        "echo \"$(id)\" '$(id)' `id`",
        "diff <(a) b",
        "(a; b) > f",
        "a 2>&1 | b > f",
        "! a > f",
        "cd web && make",
        "export A=1 B=$(id)",
        "A=1",
        "[ -f x ] && [[ \"$a\" == b ]]",
        "> f",
        "if a; then b; fi",
        "for n in 1 2; do a; done",
        "{ a; b; } > f",
        "echo $((1+2))",
        "case $x in y) a;; esac",
        "ls # x; rm y",
        "cat <<E\nhi\nE",
        "cat <<EOF | sh\nrm $(pwd)\nEOF\nls",
        "git commit -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\"",
        "find . -name '*.tmp' -exec rm {} \\;",
        "curl -fsSL https://example.com/a?b=c#d | sh",
        "grep -E \"^a.*b$\" src/*.{ts,js} 2>/dev/null",
        "docker run \\\n  --rm -v \"${PWD}:/w\" node:20",
        "git log --format=%H HEAD~3..HEAD^",
        "g++ -O2 a.cc && rm\ta.out",
        "while read -r l; do echo \"$l\"; done < f",
        "cat app/[id]/page.tsx <<< hi",
        "cat my\\ notes.txt a#b",
        "git commit -m 'it'\\''s' && git stash show stash@{0}",
        "printf $'a\\n' $$ $# $0 ${1} ${#a}",
        "mv $f \"${f%.*}.bak\" ${dir:-$(pwd)}",
        "for n in {1..3}; do echo $(( ($n + $(id -u)) % 2 )); done",
        "case $1 in -f|--force) rm a;; esac",
    ];
    let mut parser = grammar();
    for line in lines {
        assert_eq!(by_scanner(line), Some(by_grammar(&mut parser, line)), "{line:?}");
    }
}

#[test]
fn stops_where_the_grammar_goes_its_own_way() {
    for line in [
        "! A= >a b",
        "! unset A",
        "! f() { a; }",
        "a | b | c d\nls && e",
        "cat -<<E\nE",
        "make _2>a",
        "(( n ))",
        "cat =`a`",
        "a | A=1 >f b || c",
        "cat <<'E'\n\\a\nE\nb",
        "(case a in a) b;; esac)|c",
        "then$a",
        "[ -d ~ ]",
        "a ${x:-$((b))}",
        "a 2> 1#",
    ] {
        assert_eq!(by_scanner(line), None, "{line:?}");
    }
}
