//! Comparing rules by meaning.

#![cfg(test)]

use fastrand::Rng;
use remit_model::{
    Harness::{self, OpenCode, Pi},
    Workspace,
    testing::{scout as fixture, workspace as open},
};
use remit_policy::{
    Action,
    tools::{AgentTools, Call, ToolOptions, evaluate::strictness},
};
use remit_proof::{
    review::{
        Direction, ReviewChange,
        change::{Change, What},
    },
    tools::{CallExample, compare},
};

fn tools(workspace: &Workspace, agent: &str, parent: Option<&str>, harness: Harness) -> AgentTools {
    AgentTools::of(
        workspace.project(),
        agent,
        &ToolOptions { harness, parent: parent.map(String::from), ..ToolOptions::default() },
    )
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn replay(workspace: &Workspace, harness: Harness, example: &CallExample) -> Action {
    let options = ToolOptions { harness, parent: example.parent.clone(), ..ToolOptions::default() };
    let call = Call { directory: example.directory.as_deref(), ..Call::new(&example.tool, &example.input) };
    AgentTools::of(workspace.project(), example.subagent.as_deref().unwrap_or("scout"), &options).decide_call(&call)
}

/// The differences, once each example has been replayed.
#[track_caller]
fn differences(base: &Workspace, head: &Workspace, harness: Harness) -> Vec<ReviewChange> {
    let told = |difference| {
        ReviewChange::of(
            Change { agent: None, what: What::Calls(difference), span: None, harness: None, is_only_today: false },
            head.project(),
        )
    };
    let differences: Vec<_> =
        compare([base.project(), head.project()], ["scout"; 2], [harness; 2]).into_iter().map(told).collect();
    for difference in &differences {
        if let Some(example) = &difference.example {
            assert_eq!([base, head].map(|side| replay(side, harness, example)), [example.before, example.after]);
            let is_wider = strictness(example.after) < strictness(example.before);
            assert!(
                example.before != example.after && is_wider == (difference.direction == Direction::Wider),
                "{difference:?}"
            );
        }
    }
    differences
}

/// Each expected line is `+` for wider, `-` for narrower or `?`, and the example's tool and input.
#[track_caller]
fn check_projects(harness: Harness, base: &str, head: &str, expected: &[&str]) {
    let differences = differences(&open(base), &open(head), harness);
    let lines = differences.iter().map(|difference| {
        let sign = match difference.direction {
            Direction::Wider => "+",
            Direction::Narrower => "-",
            Direction::Unknown | Direction::Neutral => "?",
        };
        let call = difference.example.as_ref().map(|example| format!(" {} {}", example.tool, example.input));
        format!("{sign}{}", call.unwrap_or_default()).trim_end().to_owned()
    });
    let messages: Vec<_> = differences.iter().map(|difference| &difference.message).collect();
    assert_eq!(lines.collect::<Vec<_>>(), expected, "{messages:#?}");
}

#[track_caller]
fn check(harness: Harness, base: &str, head: &str, expected: &[&str]) {
    check_projects(harness, &fixture("", base), &fixture("", head), expected);
}

#[test]
fn a_change_comes_with_a_call_that_shows_it() {
    let base = "{ bash: { '*': ask, '*--force*': deny } }";
    check(
        Pi,
        base,
        "{ bash: { '*': ask, '*--force*': deny, 'git push origin *': allow } }",
        &["+ bash git push origin --force"],
    );
    check(Pi, "{ bash: ask }", "{ bash: { '*': ask, 'git *': allow } }", &["+ bash git push --force"]);
    check(OpenCode, base, "{ bash: { '*': ask } }", &["+ bash git push --force"]);
    check(
        Pi,
        "{ edit: ask }",
        "{ edit: { '*': ask, 'src/*.ts': allow, 'docs/*': allow } }",
        &["+ edit src/main.ts", "+ edit docs/notes.txt"],
    );
    check(
        Pi,
        "{ external_directory: deny }",
        "{ external_directory: { '*': deny, '/srv/*': allow } }",
        &["+ read /srv/data/notes.txt"],
    );
    check(Pi, "{ '*': deny }", "{ '*': deny, 'crm_*': allow }", &["+ crm_tool"]);
    check(Pi, "ask", "allow", &["+ bash git push --force"]);
    check(OpenCode, "{ bash: deny }", "{ bash: { '*': deny, 'x': deny } }", &["+ bash cd src"]);
    check_projects(
        Pi,
        &fixture("skills: [a]", ""),
        &fixture("skills: ['kortix-*']", ""),
        &["+ skill kortix-cli", "- skill a"],
    );
    check_projects(
        Pi,
        &fixture("tools: [read]", ""),
        &fixture("tools: [read, bash]", ""),
        &["+ bash git push --force"],
    );
}

#[test]
fn a_call_with_no_subject_counts() {
    check(Pi, "{ bash: { '*': deny } }", "{ bash: { '*': deny, 'rm *': deny } }", &["+ bash echo it's"]);
}

#[test]
fn a_change_that_alters_no_verdict_is_none() {
    for harness in [Pi, OpenCode] {
        check(
            harness,
            "{ bash: { 'git *': allow, '*': ask } }",
            "{ bash: { '*': ask, 'git log *': allow, 'git *': allow } }",
            &[],
        );
        check(
            harness,
            "{ bash: { '*': ask, 'ls *': allow } }",
            "{ bash: { '*': ask, 'ls **': allow, 'ls': allow } }",
            &[],
        );
        check(harness, "{ read: ask }", "{ read: { '*': ask } }", &[]);
    }
    check(Pi, "{ bash: { '*': ask, 'rm *': deny, 'curl * | sh': deny } }", "{ bash: { '*': ask, 'rm *': deny } }", &[]);
    check(Pi, "{ bash: ask }", "{ bash: { '*': ask, 'time make': allow } }", &[]);
    check(OpenCode, "{ bash: { '*': ask } }", "{ bash: { '*': ask, 'cd *': allow } }", &[]);
    check(
        Pi,
        "{ '*': deny, read: { 'src/*': allow } }",
        "{ '*': deny, read: { 'src/*': allow }, external_directory: allow }",
        &[],
    );
}

#[test]
fn what_cannot_be_decided_is_unknown() {
    let tail = "?".repeat(40);
    let intricate = |stars| format!("{{ bash: {{ '*': ask, '{stars}a{tail}': allow }} }}");
    check(Pi, &intricate("*"), &intricate("**"), &["?"]);
    check(Pi, "deny", "{ bash: never }", &["?"]);
    check(OpenCode, "{ bash: { '*': ask } }", "{ bash: { '*': ask, 'a; b': allow } }", &["?"]);
    let unloaded = fixture("", "deny") + "=== agents/scout.md (not loaded)\n";
    check_projects(Pi, &unloaded, &unloaded, &["?"]);
}

#[test]
fn frontmatter_that_stops_parsing_widens() {
    check(Pi, "{ bash: deny }", "{ bash: deny, *: ask }", &["+"]);
    check(Pi, "{ *: deny }", "{ *: deny }", &[]);
}

fn team(parent: &str, child: &str) -> String {
    let files = fixture("", &format!("{child}\nmode: subagent")).replace("agents:\n", "agents:\n  lead: {}\n");
    format!("{files}=== agents/lead.md\n---\npermission: {parent}\n---\n")
}

#[test]
fn calls_made_as_a_subagent_count() {
    let allows = "{ bash: { 'ls *': allow } }";
    check_projects(Pi, &team("ask", "{}"), &team("ask", allows), &["+ bash ls"]);
    let asks = "{ bash: { 'git push *': ask } }";
    check_projects(Pi, &team(asks, "{}"), &team(asks, allows), &["+ bash ls; git push --force"]);
    check_projects(Pi, &team("allow", "{}"), &team("allow", allows), &[]);
    check(OpenCode, "{ '*': allow }", "{ '*': allow, task: allow }", &["+ task general"]);

    let project = |action| {
        fixture("", "allow")
            + &format!("=== harnesses/opencode/opencode.json\n{{\"permission\":{{\"edit\":\"{action}\"}}}}")
    };
    check_projects(OpenCode, &project("deny"), &project("ask"), &["+ edit README.md"]);
}

fn random_key(random: &mut Rng) -> String {
    let action = |random: &mut Rng| pick(random, &["allow", "ask", "deny"]);
    if random.u8(..4) == 0 {
        return action(random).into();
    }
    let mut patterns = std::collections::BTreeSet::new();
    for _ in 0..random.usize(1..4) {
        let parts =
            (0..random.usize(1..4)).map(|_| pick(random, &["a", "a", "b", "*", "*", "*", "?", " ", " *", "/", ";"]));
        patterns.insert(parts.collect::<String>());
    }
    let rules: Vec<_> = patterns.iter().map(|pattern| format!("'{pattern}': {}", action(random))).collect();
    format!("{{ {} }}", rules.join(", "))
}

/// Two sets of rules that share all keys but one.
fn random_pair(random: &mut Rng) -> [String; 2] {
    let mut names = ["'*'", "bash", "bash", "read", "external_directory", "'a*'", "task"];
    random.shuffle(&mut names);
    let kept = names[1..3].iter().filter(|name| **name != names[0]).collect::<std::collections::BTreeSet<_>>();
    let kept: String = kept.iter().map(|name| format!("{name}: {}, ", random_key(random))).collect();
    [(); 2].map(|()| {
        if random.u8(..6) == 0 {
            format!("{{ {kept} }}")
        } else {
            format!("{{ {kept}{}: {} }}", names[0], random_key(random))
        }
    })
}

#[test]
fn agrees_with_trying_every_short_input() {
    let mut inputs = vec![String::new()];
    for at in 0..57 {
        inputs.extend(["a", "b", "x", " ", "/", ";", "'"].map(|letter| format!("{}{letter}", inputs[at])));
    }
    inputs.extend(["/a/b", "/b/a/a", "cat /a/b", "a b a", "a a;b"].map(String::from));
    let rounds = std::env::var("REMIT_RULE_PAIRS").map_or(180, |pairs| pairs.parse().unwrap());
    let (mut random, mut counts) = (Rng::with_seed(4), [0; 3]);
    for round in 0..rounds {
        let (harness, is_child) = [(Pi, false), (OpenCode, false), (Pi, true)][round % 3];
        let (rules, [parent, _]) = (random_pair(&mut random), random_pair(&mut random));
        let sides =
            rules.each_ref().map(|rules| open(&if is_child { team(&parent, rules) } else { fixture("", rules) }));
        let found = differences(&sides[0], &sides[1], harness);
        let has = |shift| found.iter().any(|difference| difference.direction == shift);
        assert!(
            found.iter().all(|difference| difference.direction != Direction::Wider || difference.example.is_some())
        );
        counts[if has(Direction::Wider) { 0 } else { 1 + usize::from(has(Direction::Unknown)) }] += 1;

        let is_started = is_child && tools(&sides[1], "lead", None, Pi).decide("task", "scout") != Action::Deny;
        let [before, after] = sides.each_ref().map(|side| {
            if is_started { tools(side, "scout", Some("lead"), Pi) } else { tools(side, "scout", None, harness) }
        });
        for (tool, input) in ["bash", "read", "grep", "task", "ab", "other"]
            .iter()
            .flat_map(|tool| inputs.iter().map(move |input| (tool, input)))
        {
            let verdicts = [&before, &after].map(|tools| tools.decide(tool, input));
            if verdicts[0] != verdicts[1] && !verdicts.contains(&Action::Unknown) {
                let shift = if strictness(verdicts[1]) < strictness(verdicts[0]) {
                    Direction::Wider
                } else {
                    Direction::Narrower
                };
                assert!(
                    has(shift) || has(Direction::Unknown),
                    "{harness:?} {rules:?} under {parent} misses {tool} {input:?} {verdicts:?}: {found:#?}"
                );
            }
        }
    }
    let [wider, not_wider, undecided] = counts;
    assert!(wider > rounds / 4 && not_wider > rounds / 8 && undecided < rounds / 25, "{counts:?}");
}
