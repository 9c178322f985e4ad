//! Damaged copies of the labelled cases, through every parser, judgement and output. None may panic, and every
//! scrape must be valid. `MUTATION_ROUNDS=200 cargo test --release --lib mutation` searches for longer.

use fastrand::Rng;
use once_cell::sync::Lazy;
use regex::Regex;

use super::{Case, cases, checks};

/// What to look for, and what to put in its place. Most keep a document well formed, so that it reaches a judgement.
static CHANGES: Lazy<Vec<(Regex, &[&str])>> = Lazy::new(|| {
    let changes: [(&str, &[&str]); 7] = [
        (
            r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}",
            &["0000-01-01T00:00:00", "9999-12-30T00:00:00", "1970-01-01T00:00:00"],
        ),
        (r"(?-u:\b)[0-9]{1,3}(?-u:\b)", &["0", "4294967295", "-1", "99999999999999999999"]),
        (r"True|False|true|false", &["True", "False", "Unknown", "null"]),
        (r"[a-z]+-[a-z0-9]+", &["é", "-", "日本語-ü", "a~b/c", r"back\\slash", "\u{202e}\u{7}"]),
        (r" [a-z]{2,} ", &[" \\\"é\\n{{ ", " ", "\u{0}"]),
        (r"(?m)^.*\n", &[""]),
        (r"(?m) [^ ]+$", &[" {}", " []", " ''"]),
    ];
    changes.into_iter().map(|(pattern, with)| (Regex::new(pattern).unwrap(), with)).collect()
});

fn mutated(text: &str, rng: &mut Rng) -> String {
    let (pattern, replacements) = &CHANGES[rng.usize(..CHANGES.len())];
    let (with, one_in) = (replacements[rng.usize(..replacements.len())], [1, 4, 40][rng.usize(..3)]);
    let change =
        |found: &regex::Captures| if rng.u32(..one_in) == 0 { with.to_owned() } else { found[0].to_owned() };
    let text = pattern.replace_all(text, change).into_owned();
    if rng.u32(..20) == 0 {
        crate::core::facts::head(&text, rng.usize(..=text.len())).to_owned()
    } else {
        text
    }
}

/// Returns how many subjects were still found.
fn judge_mutated(case: &Case, seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let report =
        case.with_texts(|text| if rng.bool() { mutated(text, &mut rng) } else { text.to_owned() }).judge();
    checks::outputs(&report, case.now);
    report.subjects.len()
}

#[test]
fn no_mutation_of_a_case_panics_or_spoils_a_scrape() {
    let cases = cases();
    let rounds = std::env::var("MUTATION_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap());
    let (tries, mut judged, mut failures) = (rounds * cases.len().max(20), 0, Vec::new());
    for (seed, case) in (0..).zip(cases.iter().cycle().take(tries)) {
        match std::panic::catch_unwind(|| judge_mutated(case, seed)) {
            Ok(subjects) => judged += usize::from(subjects > 0),
            Err(_) => failures.push(format!("{} with the seed {seed}", case.path.display())),
        }
    }
    assert_eq!(failures, Vec::<String>::new());
    assert!(judged * 3 > tries, "only {judged} mutations reached a judgement");
}
