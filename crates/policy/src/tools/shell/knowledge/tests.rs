use super::{
    Operation, Power, hazards,
    table::{HAZARDS, PLAIN},
};
use crate::tools::shell::{
    opencode::{self, Piece},
    pi,
};

fn operation(command: &str) -> Operation<'_> {
    Operation::of(command).unwrap()
}

#[test]
fn everyday_commands_are_named_by_their_leading_words() {
    for (name, arguments) in [
        ("git log", " --oneline -5"),
        ("git stash list", ""),
        ("npm test", " -- --watch"),
        ("npm run build", " --silent"),
        ("npm run test:unit", ""),
        ("gh pr view", " 12"),
        ("ls", " src"),
        ("/usr/bin/head", " -n 3 a"),
        ("python3 -m pytest", " tests"),
        ("npx tsc", " --noEmit"),
        ("docker compose logs", " web"),
    ] {
        let command = [name, arguments].concat();
        assert_eq!((operation(&command).name, operation(&command).is_dangerous()), (name, false));
    }
}

#[test]
fn a_dangerous_operation_shows_its_most_harmful_likely_call() {
    for (command, name, example) in [
        ("npm --version", "npm", "npm publish"),
        ("npm run", "npm run", "npm run deploy"),
        ("npm run deploy:staging", "npm run deploy:staging", "npm run deploy"),
        ("git -C web log", "git", "git push --force"),
        ("git  log", "git", "git push --force"),
        ("git \"log\"", "git", "git push --force"),
        ("git push origin", "git push", "git push --force"),
        ("git stash", "git stash", "git stash clear"),
        ("git submodule foreach ls", "git submodule", "git -c alias.x='!id' x"),
        ("gh pr --help", "gh pr", "gh pr merge --admin"),
        ("rm a", "rm", "rm -rf ."),
        ("kubectl delete pod a", "kubectl delete", "kubectl delete namespace production"),
        ("terraform apply", "terraform apply", "terraform apply -auto-approve"),
        ("make test", "make test", "make --eval='$(shell id)'"),
        ("npx cowsay", "npx", "npx -c 'id'"),
        ("xargs ls", "xargs", "xargs id"),
    ] {
        let found = operation(command);
        assert!(found.is_dangerous(), "{command}");
        assert_eq!((found.name, found.hazards.first().unwrap().example().as_str()), (name, example));
    }
}

#[test]
fn what_the_table_lacks_has_no_operation() {
    for command in ["", "./ls", "/tmp/ls -l", "lsof", "PAGER=sh git log", "ls;id", "\"ls\"", "_", "é"] {
        assert_eq!(Operation::of(command), None, "{command}");
    }
}

#[test]
fn an_example_takes_the_command_or_file_that_a_rule_denies() {
    let aimed = |command, power, target| {
        operation(command).hazards.iter().find(|hazard| hazard.power == power).unwrap().example_on(target)
    };
    assert_eq!(aimed("find .", Power::Runs, "git push"), "find . -exec git push \\;");
    assert_eq!(aimed("cat a", Power::Reads, "secrets/key"), "cat secrets/key");
    assert_eq!(aimed("tee a", Power::Writes, "kortix.yaml"), "tee kortix.yaml");
    assert!(!operation("ls").can(Power::Reads) && !operation("cat").can(Power::Runs));
}

#[test]
fn every_example_is_a_command_on_both_harnesses_and_has_its_power() {
    for hazard in hazards() {
        let example = hazard.example();
        let (mut on_pi, mut on_opencode) = (false, false);
        pi::commands(&example, &mut |command| on_pi |= command == example).unwrap();
        opencode::pieces(&example, &mut |piece| {
            on_opencode |= matches!(piece, Piece::Command(text) if text == example)
        })
        .unwrap_or_else(|_| assert_eq!(example, "a line that parses"));
        // pi drops `time`, and checks what it runs.
        assert!(on_opencode && (on_pi || example.starts_with("time ")), "{example}");
        assert!(operation(&example).can(hazard.power), "{example}");
    }
}

#[test]
fn no_name_is_longer_than_the_words_that_are_read() {
    assert!(
        PLAIN.iter().chain(HAZARDS.iter().map(|row| &row.0)).all(|name| name.split(' ').count() <= super::MOST_WORDS)
    );
}
