//! Damaged copies of the labelled cases, through every parser, judgement and output. None may panic, and every
//! scrape must be valid. `MUTATION_ROUNDS=200 cargo test --release --lib mutation` searches for longer.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use jiff::Timestamp;
use once_cell::sync::Lazy;
use regex::Regex;
use walkdir::WalkDir;

use crate::causes::Catalogue;
use crate::config::Config;
use crate::engine::Engine;
use crate::output::{json, metrics, terminal};
use crate::sources::files::Loader;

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

static SAMPLE: Lazy<Regex> = Lazy::new(|| {
    let label = r#"[a-z_]+="(?:[^"\\\n]|\\[\\"n])+""#;
    Regex::new(&format!(r"^stagewatch_[a-z_]+(?:\{{{label}(?:,{label})*\}})? (?:\+Inf|-?[0-9.]+)$")).unwrap()
});

fn mutated(text: &str, rng: &mut Rng) -> String {
    let (pattern, replacements) = &CHANGES[rng.usize(..CHANGES.len())];
    let (with, one_in) = (replacements[rng.usize(..replacements.len())], [1, 4, 40][rng.usize(..3)]);
    let change =
        |found: &regex::Captures| if rng.u32(..one_in) == 0 { with.to_owned() } else { found[0].to_owned() };
    let text = pattern.replace_all(text, change).into_owned();
    if rng.u32(..20) == 0 { crate::facts::head(&text, rng.usize(..=text.len())).to_owned() } else { text }
}

/// Returns how many subjects were still found.
fn judge_mutated(case: &Path, catalogue: &Arc<Catalogue>, seed: u64) -> usize {
    let expect: serde_json::Value =
        serde_json::from_slice(&std::fs::read(case.join("expect.json")).unwrap()).unwrap();
    let now: Timestamp = expect["now"].as_str().unwrap().parse().unwrap();
    let (mut loader, mut rng) = (Loader::new(now), Rng::with_seed(seed));
    for file in WalkDir::new(case.join("input"))
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|it| it.path().is_file())
    {
        let text = std::fs::read_to_string(file.path()).unwrap();
        loader.add(&file.path().to_string_lossy(), &if rng.bool() { mutated(&text, &mut rng) } else { text });
    }
    let report = Engine::new(Arc::new(Config::default()), catalogue.clone(), false)
        .judge_once(loader.into_updates(), now);
    for line in metrics::render(&report, now, true).lines().filter(|line| !line.starts_with("# ")) {
        assert!(SAMPLE.is_match(line), "not a valid sample: {line}");
    }
    assert!(
        !terminal::render(&report, now).contains(['\u{202e}', '\u{7}', '\u{0}']),
        "the terminal can be steered"
    );
    assert!(json::render(&report, now).starts_with('{'));
    report.subjects.len()
}

#[test]
fn no_mutation_of_a_case_panics_or_spoils_a_scrape() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/cases");
    if !cases.is_dir() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "../shared is absent, and CI may skip nothing");
        return writeln!(std::io::stderr(), "SKIPPED: the mutation test needs ../shared").unwrap();
    }
    let rounds = std::env::var("MUTATION_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap());
    let catalogue = Arc::new(Catalogue::load(&[]).unwrap());
    let cases: Vec<_> =
        WalkDir::new(cases).min_depth(2).max_depth(2).sort_by_file_name().into_iter().flatten().collect();
    let (mut judged, mut failures) = (0, Vec::new());
    for (seed, case) in (0..).zip(cases.iter().cycle().take(rounds * cases.len())) {
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            judge_mutated(case.path(), &catalogue, seed)
        })) {
            Ok(subjects) => judged += usize::from(subjects > 0),
            Err(_) => failures.push(format!("{} with the seed {seed}", case.path().display())),
        }
    }
    assert_eq!(failures, Vec::<String>::new());
    assert!(judged * 3 > rounds * cases.len(), "only {judged} mutations reached a judgement");
}
