//! An alert gives the same steps as `explain` does, when the rules are fed what the binary itself publishes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::pack::Pack;
use super::rows::{self, Row};
use super::story::Story;
use crate::support::cases::Case;
use crate::support::metrics::Metrics;
use crate::support::paths::in_repository;
use crate::support::report::Report;
use crate::support::stagewatch::Stagewatch;

/// The alert's name, then its labels and its steps.
fn expected(
    rows: &[Row],
    site: &str,
    labels: &BTreeMap<String, String>,
    subject: &Value,
) -> (String, (Value, Value)) {
    let code = &labels["cause"];
    let row = rows.iter().find(|row| row.code == *code).unwrap_or_else(|| panic!("{code} has no row"));
    let escalated = subject["state"] == "degraded" && row.escalates();
    let (name, severity) =
        if escalated { ("SubjectDegraded", "critical") } else { (&*row.alert.0, &*row.alert.1) };
    let mut labels = json!(labels);
    for (label, value) in
        [("origin", "stagewatch"), ("cluster", site), ("severity", severity), ("owner", &row.alert.2)]
    {
        labels[label] = value.into();
    }
    let numbered = |(index, step): (usize, &Value)| {
        let command = step["command"].as_str().map(|command| format!("   {command}\n")).unwrap_or_default();
        format!("{}. {}\n{command}", index + 1, step["text"].as_str().unwrap())
    };
    let steps: String =
        subject["cause"]["steps"].as_array().unwrap().iter().enumerate().map(numbered).collect();
    assert!(!steps.is_empty(), "{site}: {} has no next steps", subject["name"]);
    (name.to_owned(), (labels, json!({"next_steps": steps})))
}

/// Each input, with its moment, is scraped as a site of its own.
fn compare(inputs: &[(PathBuf, String)]) {
    let (stagewatch, rows) = (Stagewatch::without_credentials(json!({})), rows::all());
    let (mut story, mut by_name) = (Story::lasting(4.0), BTreeMap::<_, Vec<_>>::new());
    for (input, now) in inputs {
        let site = input.to_str().unwrap();
        let explain = |form| stagewatch.explain(&["--output", form, "--now", now, "--from", site]).stdout;
        let metrics = Metrics::parse(explain("prometheus"));
        let causes = metrics.select("cause_info", &[]);
        if causes.is_empty() {
            continue;
        }
        let report = Report::parse(&explain("json"));
        for cause in causes {
            let fields = [
                ("platform", "platform"),
                ("namespace", "subject_namespace"),
                ("name", "subject"),
                ("id", "subject_id"),
            ];
            let is_it = |it: &&Value| {
                fields.iter().all(|(field, label)| it[field].as_str().unwrap_or("") == cause.label(label))
            };
            let (name, alert) =
                expected(&rows, site, &cause.labels, report.subjects().iter().find(is_it).unwrap());
            by_name.entry(name).or_default().push(alert);
        }
        let scrape: Vec<_> =
            metrics.text.lines().filter_map(|line| line.strip_prefix("stagewatch_")).collect();
        story = story
            .target(&format!(r#"job="stagewatch",cluster={site:?}"#), 0.0..=4.0, |_| Some(scrape.join("\n")));
    }
    assert!(by_name.len() >= 2, "too little is stuck to compare");
    // Old and widespread incidents have other steps, so nothing is let become either.
    let pack = Pack::with(json!({"alerts": {"long_stuck_after": "3000d", "widespread_projects": 1000}}));
    let story = by_name.into_iter().fold(story, |story, (name, alerts)| story.saying(4.0, &name, alerts));
    story.check(&pack.keeping_annotations(&["next_steps"]));
}

#[test]
fn the_alerts_for_the_fixtures_have_the_steps_that_explain_prints() {
    compare(&[(in_repository("tests/fixtures/fleet"), "2026-03-02T10:45:00Z".to_owned())]);
}

#[test]
fn the_alerts_for_the_labelled_cases_have_the_steps_that_explain_prints() {
    let rows = rows::all();
    let can_alert = |case: &Case| {
        !case.label["cause"].is_null() && rows.iter().any(|row| case.label["platform"] == *row.platform)
    };
    let cases = Case::all().into_iter().filter(can_alert);
    compare(&cases.map(|case| (case.input(), case.now().to_owned())).collect::<Vec<_>>());
}
