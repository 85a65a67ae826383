//! The matcher, the index and the search, against slow and obvious ways to the same answers.

#![cfg(test)]

use fastrand::Rng;

use remit_policy::pattern::{Index, Pattern};
use remit_proof::search::{Budget, Query, Spent};

fn obviously_matches(pattern: &str, text: &str) -> bool {
    fn whole(pattern: &[u16], text: &[u16]) -> bool {
        match pattern.split_first() {
            None => text.is_empty(),
            Some((0x2a, rest)) => (0..=text.len()).any(|taken| whole(rest, &text[taken..])),
            Some((first, rest)) => {
                text.first().is_some_and(|unit| unit == first || *first == 0x3f) && whole(rest, &text[1..])
            }
        }
    }
    let units = |text: &str| text.replace('\\', "/").encode_utf16().collect::<Vec<_>>();
    [Some(pattern), pattern.strip_suffix(" *")]
        .into_iter()
        .flatten()
        .any(|pattern| whole(&units(pattern), &units(text)))
}

fn text(random: &mut Rng, parts: &[&str], longest: usize) -> String {
    (0..random.usize(..=longest)).map(|_| parts[random.usize(..parts.len())]).collect()
}

#[test]
fn the_matcher_and_the_index_agree_with_the_obvious_way() {
    let (mut random, mut matched) = (Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let parts = ["a", "b", " ", "/", "\\", "é", "日", "😀", "*", "*", "?", "?", " *"];
        let patterns: Vec<_> = (0..6).map(|_| Pattern::of(&text(&mut random, &parts, 5))).collect();
        let index = Index::new(&patterns.iter().collect::<Vec<_>>());
        for _ in 0..10 {
            let subject = text(&mut random, &["a", "a", "b", " ", "/", "\\", "é", "日", "😀", "😁", "\n", "*"], 5);
            let expected: Vec<_> = patterns.iter().map(|pattern| obviously_matches(pattern.text(), &subject)).collect();
            let found: Vec<_> = patterns.iter().map(|pattern| pattern.matches(&subject)).collect();
            assert_eq!(found, expected, "{patterns:?} on {subject:?}");
            let first = index.first(&subject, &mut |at, known| patterns[at].matches_after(&subject, known));
            assert_eq!(first, expected.iter().position(|matches| *matches), "{patterns:?} on {subject:?}");
            matched += usize::from(first.is_some());
        }
    }
    assert!(matched > 3000);
}

#[test]
fn the_search_finds_a_text_whenever_trying_them_all_does() {
    let mut texts = vec![String::new()];
    for at in 0..341 {
        texts.extend(["a", "b", " ", "x"].map(|letter| format!("{}{letter}", texts[at])));
    }
    let (mut random, mut proofs) = (Rng::with_seed(2), 0);
    for _ in 0..1000 {
        let parts = ["a", "b", " ", "*", "*", "?", " *"];
        let patterns: Vec<_> = (0..5).map(|_| Pattern::of(&text(&mut random, &parts, 4))).collect();
        let (required, forbidden) = patterns.split_at(random.usize(..3));
        let query = Query { required: required.iter().collect(), forbidden: forbidden.iter().collect(), shape: None };
        let will_do = |text: &str| {
            required.iter().all(|pattern| pattern.matches(text)) && !forbidden.iter().any(|other| other.matches(text))
        };
        let (found, shortest) = (query.find(&mut Budget(1_000_000)).unwrap(), texts.iter().find(|text| will_do(text)));
        assert!(found.as_deref().is_none_or(will_do), "{required:?} less {forbidden:?} gave {found:?}");
        if let Some(shortest) = shortest {
            assert_eq!(found.map(|text| text.chars().count()), Some(shortest.len()), "{required:?} less {forbidden:?}");
        } else {
            proofs += usize::from(found.is_none());
        }
    }
    assert!(proofs > 100);
}

#[test]
fn a_search_stops_at_its_budget() {
    let tail = "?".repeat(40);
    let (required, forbidden) = (Pattern::of(&format!("*a{tail}")), Pattern::of(&format!("**a{tail}")));
    let query = Query { required: vec![&required], forbidden: vec![&forbidden], shape: None };
    assert_eq!(query.find(&mut Budget(100_000)), Err(Spent));
}
