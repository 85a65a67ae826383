//! Holds the scanner against tree-sitter-bash, the grammar that OpenCode itself uses.

use fastrand::Rng;
use tree_sitter::{Node, Parser};

use super::{Piece, names::DIRECTORY_COMMANDS, pieces};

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
            let is_word = |argument: &Node| argument.is_named() && argument.kind() != "regex";
            reading.1.extend(node.children_by_field_name("argument", &mut node.walk()).filter(is_word).map(text));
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

/// A capital that [`grow`] knows stands for an entry of another table: `C` a command, `L` a list, `W` a word, and so on.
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
    "a=(W W)", "a+=(\n W # b\n W\n)", "declare -A m=([k]=W [\"j\"]=W)", "a[I]=W", "a=() ls", "unset a[I] \"$b\"", "export \"A=W\"",
    "[[ W =~ R ]]", "[[ ! $x =~ R && ( -n $y || $z = R ) ]]", "[[ $x == *\"a b\"* || $x != *.rs ]]", "[[ $x == v[0-9]* ]]", "[[ $x < \"$y\"/a ]]", "[ a -nt $d/b ]", "[ $x -eq 1 ] && C", "[ a = b ] || C\n[ -f a ]",
    "((X))", "(( X ))", "(( X )) > W", "for ((X; X; X)); do L; done", "for((i=0;i<$n;i++)) do L; done", "for ((;;))\ndo L; done",
    "for n; do L; done", "select n in W; do L; done", "while L; do L; done <<< W",
    "ls >&-", "ls 2>&- <&- >W", "echo a == W", "cat W =~ W W",
    "cat <<EOF\nD\nD\nEOF\nC", "cat <<-EOF\nD\nD\n\tEOF\nC", "cat <<'EOF'\nD\nD\nEOF\nC", "cat <<\\EOF\nD\nEOF",
];
#[rustfmt::skip]
const DOCUMENT_LINES: &[&str] = &[
    "text", "", "DD", "DD", "D D", "  D", "\tD", "`a`", "```sh", "\\`", "\\$(a)", "$(C)", "$x", "${x:-a}", "$1", "$ a", "E", "a \\", "it's \"", "é",
];
#[rustfmt::skip]
const SUMS: &[&str] = &[
    "1", "i", "i", "n1", "$i", "${#a[@]}", "$(C)", "a[I]", "i++", "i--", "++i", "-1", "!i", "! X", "(X)", "( X )", "X + X", "X+X", "X-X", "X - X",
    "X*X", "X/X", "X%X", "X ** X", "X < X", "X<X", "X <= X", "X>=X", "X == X", "X!=X", "X && X", "X || X", "X << X", "X & X",
    "i = X", "i=X", "i+=X", "i -= X", "i*=X", "X ? X : X", "X, X",
];
const INDICES: &[&str] = &["0", "1", "i", "@", "*", "-1", "$i", "${i}", "\"a b\"", "'k'", "i+1", "$(C)", "$((i+1))"];
#[rustfmt::skip]
const REGEXES: &[&str] = &[
    "a", "RR", "RR", "^R$", "(R|R)", "(R R)", "[0-9]+", "[[:space:]]*", "\\.", "\\(", "\\/", "\\ ", ".*", "a{2,3}", "$x", "${x}", "$(C)", "\"a b\"", "'a b'", "/", "-", " ",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "a", "x.txt", "-rf", "--out=b", "/etc/hosts", "../b", "~/c", "*.rs", "7", "'a; b'", "\"a | b\"", "\"$x\"", "$x", "${x}",
    "${x:-a}", "$(L)", "\"a $(L) b\"", "`C`", "<(L)", "$((1+2))", "WW", "{}", "\\;", "{a,b}", "[ab]", "é", "a@b:c", "$?",
    "http://a/b#c", "\"\"", "done", "a\\\"b", "a#b", "a\\ b", "'a'\\''b'", "$'a\\n'", "$$", "$#", "$0", "$*", "$!",
    "{1..3}", "a@{0}", "${1}", "${#x}", "${x%.*}", "${x##*/}", "${x:-$(C)}", "${x:-$y}", "$(( (1+$x) % 2 ))", "$(($(C) ** 2))",
    "$((x += 1))", "$((x == 1))", "$((x-1))", "$(($x-5%2))",
    "$((X))", "$(( X ))", "$(<W)", "$(< W)", "\"${a[I]}\"", "${a[I]}", "${#a[@]}", "${!a[@]}", "${!x}", "${!x*}", "${a[@]:1:2}", "${x: -1}", "${x:i:$n}", "${@:2}",
    "\"$1/$x$y\\n\"", "\"a$\\|b$)\"", "$1/a", "W/W", "W$y.a", "$x/$y/a", "$x/$1", "$x:$y:$z", "W-$yW", "${?}", "${x/R/\\\\n}", "${x/R/W}", "${x//R/}", "${x/#R/a b}", "${a[@]/R}", "${x#R}", "${x%%R}", "${x^^}", "${x,}", "${x@Q}", "${x:-W}", "${1:?no such thing}", "${x+W}", "\"${x:=WW}\"",
];
#[rustfmt::skip]
const NOISE: &[&str] = &[
    " ", " ", "\n", "\t", "\r", ";", "&", "|", "(", ")", "{", "}", "[", "]", "<", ">", "'", "\"", "`", "$", "\\", "#", "!", "=",
    "-", "+", "*", "?", "~", "0", "2", "E", "a", "_", ":", "%", "@", ",", ".", "/", "^", "\u{a0}", "😀", "((", "))", "==", "if ", "fi", "in", "export",
];

fn grow(random: &mut Rng, choices: &[&str], depth: usize) -> String {
    let template = if depth > 4 { choices[0] } else { choices[random.usize(..choices.len())] };
    let grown = template.chars().map(|symbol| match symbol {
        'L' => grow(random, LISTS, depth + 1),
        'C' => grow(random, COMMANDS, depth + 1),
        'W' => grow(random, WORDS, depth + 1),
        'D' => grow(random, DOCUMENT_LINES, depth + 1),
        'X' => grow(random, SUMS, depth + 1),
        'I' => grow(random, INDICES, depth + 1),
        'R' => grow(random, REGEXES, depth + 1),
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
        "(( 1 + 2 )); ((1)); (( i > 1 )); ((i=1)); ((i++)); (( i++ )); ((++i))",
        "while (( ${#a[@]} > 1 && i%2 == 0 )); do ((i+=1)); done",
        "files=(src/*.ts $(ls)); for f in \"${files[@]}\"; do echo \"${f##*/}\"; done",
        "declare -A m=([a]=1); m[$k]+=2; a=(1\n2 # two\n); unset m[a]; echo ${!m[@]} ${a[-1]} ${a[@]:1:2}",
        "echo ${a/b/c} ${a//\\//_} \"${a// /_}\" ${a//[^a-z]/} ${a/$b/$(c)} ${a/x$(hidden)/y}",
        "echo ${a:0:7} ${a: -3} ${a^^} ${a:-\"b c\"} ${a:?need a} ${a@Q} \"$1/$a$b\\n\"",
        "[[ \"$v\" =~ ^v?[0-9]+\\.(a|b c)$ && ! $a =~ $re ]] && echo \"${BASH_REMATCH[1]}\"",
        "[[ $a == *\"b\"* || ( $a == v[0-9]* && $a < b ) ]]",
        "for ((i=10, j=$(a); i>j; i--)); do b; done; for ((;;)) do c; done; for d; do e; done",
        "a=$b/$c/d; export PATH=$a/$b/bin:$PATH:$c; cat $a/$b/../../../etc/x > $a-$b.txt",
        "ls >&- 2>&- <&- | cat",
        "echo a == b; test \"$a\" == \"b\" && echo \"$(echo a =~ b)\"",
        "(echo a == b; rm hidden)",
        "echo $(<a) \"$(< \"$(b)\")\"",
        "cat > a.md <<EOF\n```sh\nnpm i \\\n  --x\n```\n`a` \\`b\\` $5 $(c)\n  $(hidden)\nEOF\nls",
        "cat <<\\END-1\n`a` $(b)\nEND-1",
        "while read a; do b; done <<< \"$c\"",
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
        "(( -n ))",
        "echo \"((\"",
        "echo a ==",
        "echo ${a:$i:1}",
        "{ echo a == b; c; }",
        "for ((;!a;)) do b; done",
        "[[ $a = /b && c ]]",
        "ls >&- a b",
        "[ $a -eq 1 ] && b > f\n[ c ]",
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
