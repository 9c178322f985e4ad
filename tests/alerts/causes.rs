//! The alert of every cause, word for word, and that no alert goes untested.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::{Value, json};

use super::pack::{Pack, RULES};
use super::rows::{self, Row};
use super::story::{Story, Subject};
use super::{others, shared_faults};
use crate::support::process::run;

const DEGRADED: &str = "SubjectDegraded";

fn subject(row: &Row, state: &'static str) -> Subject {
    let name = format!("{}-{}", row.platform, row.code);
    let plain = Subject {
        platform: row.platform.clone(),
        state,
        evidence: row.evidence.clone(),
        ..Subject::new(&name, &row.code)
    };
    plain
        .with("object", "Machine/m-1")
        .with("detail", "cores")
        .with("message", r#"got 409: {"a": "{{ .b }}"}"#)
}

/// The alert's name, then its labels and annotations at minute 6.
fn expected(row: &Row, subject: &Subject) -> (String, (Value, Value)) {
    let (Subject { platform, name, cause, .. }, (alert, severity, owner)) = (subject, &row.alert);
    let degraded = subject.state == "degraded";
    let (alert, severity) =
        if degraded && row.escalates() { (DEGRADED, "critical") } else { (&**alert, &**severity) };
    let is = if degraded { "degraded" } else { "stuck in stage network" };
    let annotations = json!({
        "summary": format!("team/{name} is {is}: {cause} (cores)"),
        "description": format!(
            "team/{name} ({platform}) has been {is} for 16m 0s. {}\nEvidence: Machine/m-1 (cores)\nError: {}",
            row.means, subject.evidence["message"]
        ),
        "next_steps": row.next_steps(),
        "ignore": row.ignore,
        "runbook_url": format!("http://localhost:19473/runbooks/{alert}"),
        "status_url": format!("http://localhost:19473/subjects/{platform}/team/{name}"),
        "dashboard_url": format!(
            "http://localhost:3000/d/stagewatch-subject?var-platform={platform}&var-subject_namespace=team&var-subject={name}"
        ),
    });
    (alert.to_owned(), (subject.labels(severity, owner), annotations))
}

fn check_every_row(state: &'static str) {
    let rows = rows::all();
    let subjects: Vec<_> = rows.iter().map(|row| subject(row, state)).collect();
    let (mut by_name, mut firing) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (row, subject) in rows.iter().zip(&subjects) {
        let (name, alert) = expected(row, subject);
        firing.push(format!("{name} {}", subject.name));
        by_name.entry(name).or_default().push(alert);
    }
    let story = Story::lasting(8.0)
        .scraping(|minute| Some(subjects.iter().map(|it| it.failing_in(2.0..=6.0, minute)).collect()))
        .quiet(0.0..=2.0)
        .firing(5.5..=6.0, &firing.iter().map(String::as_str).collect::<Vec<_>>())
        .quiet(7.5..=8.0);
    by_name
        .into_iter()
        .fold(story, |story, (name, alerts)| story.saying(6.0, &name, alerts))
        .check(&Pack::shipped());
}

#[test]
fn each_cause_of_a_stuck_subject_raises_one_alert_with_the_text_of_its_row_until_it_is_mended() {
    check_every_row("stuck");
}

#[test]
fn each_cause_of_a_degraded_subject_raises_one_alert_which_is_critical_if_the_operator_must_repair_it() {
    check_every_row("degraded");
}

#[test]
fn a_step_that_lacks_a_value_is_left_out_and_the_rest_are_numbered_without_a_gap() {
    let subject =
        Subject::new("a", "no_valid_host").with("machine", "m-1").with("resource_namespace", "team");
    let steps = "1. Add capacity, or choose another flavor, zone or server group policy\n\
        2. Once that is fixed, delete the Machine, because a server that failed is not tried again\n   \
        kubectl -n team delete machines.cluster.x-k8s.io m-1\n";
    Story::lasting(1.0)
        .scraping(|minute| Some(subject.failing(minute)))
        .saying(
            1.0,
            "ProvisioningNoValidHost",
            [(subject.labels("warning", "operator"), json!({"next_steps": steps}))],
        )
        .check(&Pack::shipped().keeping_annotations(&["next_steps"]));
}

#[test]
fn every_alert_has_a_test_of_its_text() {
    let mut tested: BTreeSet<_> = rows::all().into_iter().map(|row| row.alert.0).collect();
    tested.extend(others::all().into_keys());
    tested.extend([DEGRADED, others::ABSENT, shared_faults::WIDESPREAD].map(String::from));
    let rules = Pack::shipped().alert_rules();
    let shipped: BTreeSet<_> = rules.iter().map(|rule| rule["alert"].as_str().unwrap().to_owned()).collect();
    let odd: Vec<_> = shipped.symmetric_difference(&tested).collect();
    assert!(odd.is_empty(), "{odd:?} lack either a rule or a row in tests/alerts/rows/");
    assert_eq!(rules.len(), shipped.len(), "a name has two rules");
}

#[test]
fn every_alert_has_next_steps_and_links_to_a_runbook_with_four_parts() {
    let pack = Pack::shipped();
    for rule in pack.alert_rules() {
        let (name, annotations) = (rule["alert"].as_str().unwrap(), &rule["annotations"]);
        assert!(
            annotations["next_steps"].as_str().is_some_and(|steps| steps.contains(". ")),
            "{name} has no steps"
        );
        assert_eq!(annotations["runbook_url"], format!("http://localhost:19473/runbooks/{name}"));
        let page = pack.text(&format!("docs/runbooks/{name}.md"));
        let parts = page.split("\n## ").skip(1).filter_map(|part| part.trim().split_once('\n'));
        let headings: Vec<_> = parts.map(|(heading, _)| heading).collect();
        assert_eq!(headings, ["Meaning", "Impact", "Diagnosis", "Mitigation"], "{name}");
    }
}

#[test]
fn promtool_finds_nothing_to_lint_in_the_rules() {
    let pack = Pack::shipped();
    let said = run(Command::new("promtool").args(["check", "rules", "--lint-fatal"]).arg(pack.path(RULES)));
    assert!(said.contains("SUCCESS"), "{said}");
}
