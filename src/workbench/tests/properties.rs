//! What holds for every case, however it is shuffled, salted or redacted.

use fastrand::Rng;
use regex::{Captures, Regex};
use serde_json::Value;

use super::{Case, cases, checks};
use crate::core::engine::Update;
use crate::core::facts::{Fact, Kind};
use crate::core::report::{Report, Subject};
use crate::core::scrub;
use crate::core::text::without_nulls;

fn subjects(report: &Report) -> Vec<&Subject> {
    report.worst_first()
}

fn verdicts(report: &Report) -> Vec<String> {
    let one = |subject: &Subject| {
        let cause = subject.cause.as_ref().map(|cause| (&cause.code, &cause.object, &cause.detail));
        format!("{} {:?} {:?} {cause:?}", subject.identity.title(), subject.state, subject.stage)
    };
    subjects(report).into_iter().map(one).collect()
}

/// An update for each fact. Of two copies of one object only the last stays, as those are no one snapshot.
fn one_by_one(updates: Vec<Update>) -> Vec<Update> {
    let (mut objects, mut single) = (std::collections::BTreeMap::new(), Vec::new());
    for update in updates {
        let Update::Facts(facts) = update else {
            single.push(update);
            continue;
        };
        for fact in facts {
            match fact {
                Fact::Object(object) => drop(objects.insert(object.key.clone(), *object)),
                occurrence => single.push(Update::Facts(vec![occurrence])),
            }
        }
    }
    single.extend(objects.into_values().map(|object| Update::objects([object])));
    single
}

#[test]
fn the_order_in_which_facts_arrive_changes_no_verdict_on_any_platform() {
    let mut rng = Rng::with_seed(19473);
    for case in cases() {
        let expected = case.judge();
        for _ in 0..2 {
            let mut updates = one_by_one(checks::updates(&case.files, case.now));
            rng.shuffle(&mut updates);
            let report = checks::engine().judge_once(updates, case.now);
            assert_eq!(subjects(&report), subjects(&expected), "{:?}", case.path);
        }
    }
}

/// Documents become JSON, whose texts can be changed with no thought of quoting. Other files give `None`.
fn documents(text: &str) -> Option<Vec<Value>> {
    let parsed = match serde_json::from_str(text) {
        Ok(json) => vec![json],
        Err(_) => crate::core::text::yaml_documents(text).into_iter().collect::<Result<_, _>>().ok()?,
    };
    let is_known = |document: &Value| {
        ["apiVersion", "uuid", "nodes", "model"].iter().any(|key| document.get(key).is_some())
    };
    Some(parsed).filter(|all| !all.is_empty() && all.iter().all(is_known))
}

fn joined(documents: &[Value]) -> String {
    documents.iter().map(|document| format!("{document:#}\n")).collect()
}

fn each_text(name: &str, value: &mut Value, change: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => change(name, text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(name, item, change)),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| each_text(name, value, change)),
        _ => {}
    }
}

/// As `gather` would keep it.
fn scrubbed(case: &Case) -> Case {
    let files = case.files.iter().map(|(name, text)| {
        let is_of_job = [".run.log", ".clone.log", ".inventory.log"].iter().any(|end| name.ends_with(end));
        let text = if let Some(mut documents) = documents(text) {
            documents
                .iter_mut()
                .filter(|document| document.get("apiVersion").is_some())
                .for_each(scrub::objects::prune);
            documents.iter_mut().for_each(|document| scrub::document(document, &[]));
            joined(&documents)
        } else if is_of_job {
            let pruned = text.lines().map(|line| {
                crate::platforms::caas::scrub::prune(crate::core::facts::logs::split_prefix(line).1)
            });
            scrub::logs::text(pruned.collect::<Vec<_>>().iter().map(String::as_str), &[])
        } else {
            crate::platforms::metal::bundle::scrub_file(name, text)
        };
        (name.clone(), text)
    });
    Case { files: files.collect(), ..case.clone() }
}

#[test]
fn what_a_bundle_leaves_out_changes_no_verdict() {
    for case in cases() {
        assert_eq!(verdicts(&scrubbed(&case).judge()), verdicts(&case.judge()), "{:?}", case.path);
    }
}

#[test]
fn a_bundle_keeps_every_field_that_a_kinds_parser_reads() {
    crate::platforms::built_in();
    let mut kinds_checked = std::collections::BTreeSet::new();
    for case in cases() {
        for document in case.files.iter().filter_map(|(_, text)| documents(text)).flatten() {
            for object in document["items"].as_array().cloned().unwrap_or_else(|| vec![document.clone()]) {
                let names = object["apiVersion"].as_str().zip(object["kind"].as_str());
                let Some(kind) = names.and_then(|(version, name)| Kind::find(version, name)) else {
                    continue;
                };
                let mut pruned = object.clone();
                scrub::objects::prune(&mut pruned);
                for kind in kind.subsets().into_iter().chain([kind]) {
                    // Private values are left out on purpose, and do not show when a fact is printed.
                    let parsed = |object: &Value| {
                        format!("{:?}", kind.parse(without_nulls(object.clone()).to_string().as_bytes()))
                    };
                    assert_eq!(parsed(&pruned), parsed(&object), "{:?}", case.path);
                    kinds_checked.insert(kind);
                }
            }
        }
    }
    assert!(kinds_checked.len() > 20, "only {kinds_checked:?} were met");
}

#[test]
fn a_planted_secret_is_in_no_output_and_no_bundle() {
    const FORMS: &[&str] = &[
        "password=SECRET",
        "\"token\": \"SECRET\"",
        "application_credential_secret: SECRET",
        "https://me:SECRET@host/v3",
        "Authorization: Bearer SECRET",
        "--os-password SECRET",
        "gAAAAASECRETSECRETSECRET",
    ];
    const PROSE: &str = "message note failureMessage errorMessage error last_error status_reason";
    let in_log = Regex::new(r#"(?m)(?:err=|msg=|"msg": ?)"|(?i:error): "#).unwrap();
    let (mut rng, mut shown, cases) = (Rng::with_seed(19473), 0, cases());
    let mut secret = || format!("{} ", FORMS[rng.usize(..FORMS.len())].replace("SECRET", "pLaNtEd4"));
    for case in &cases {
        let salted = case.with_texts(|text| match documents(text) {
            Some(mut documents) => {
                let mut plant = |name: &str, text: &mut String| {
                    if PROSE.split(' ').any(|field| field == name) && !text.is_empty() {
                        *text = format!("{text} {}", secret());
                    }
                };
                documents.iter_mut().for_each(|document| each_text("", document, &mut plant));
                joined(&documents)
            }
            None => {
                let plant = |found: &Captures| found[0].to_owned() + &secret().replace('"', "'");
                in_log.replace_all(text, plant).into_owned()
            }
        });
        let outputs = checks::outputs(&salted.judge(), case.now);
        shown += usize::from(outputs.contains("[redacted]"));
        for text in scrubbed(&salted).files.iter().map(|(_, text)| text).chain([&outputs]) {
            assert_eq!(text.lines().find(|line| line.contains("pLaNtEd")), None, "{:?}", case.path);
        }
    }
    assert!(shown * 3 > cases.len(), "only {shown} cases showed a text that held a secret");
}

#[test]
fn any_text_in_any_field_gives_valid_exposition() {
    const PIECES: &[&str] = &[
        "\"", "\\", "\n", "\r", "\t", "{", "}", ",", "=", "# ", " 1", "\0", "\x1b]0;", "\x07", "\u{85}",
        "\u{202e}", "é", "日本", "🔥", "\\n", "a",
    ];
    let (mut rng, mut judged, cases) = (Rng::with_seed(19473), 0, cases());
    for case in cases.iter().cycle().take(cases.len().max(10) * 2) {
        let odd: String = (0..6).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let lot = rng.u8(..4);
        // The same text is changed alike wherever it stands, so that objects still find each other.
        let mut spoil = |name: &str, text: &mut String| {
            let is_structure =
                ["apiVersion", "kind"].contains(&name) || text.parse::<jiff::Timestamp>().is_ok();
            if !is_structure && text.bytes().fold(0, u8::wrapping_add) % 4 == lot {
                text.push_str(&odd);
            }
        };
        let spoilt = case.with_texts(|text| {
            let Some(mut documents) = documents(text) else { return text.to_owned() };
            documents.iter_mut().for_each(|document| each_text("", document, &mut spoil));
            joined(&documents)
        });
        let report = spoilt.judge();
        checks::outputs(&report, case.now);
        judged += usize::from(!report.subjects.is_empty());
    }
    assert!(judged > cases.len(), "only {judged} reached a judgement");
}
