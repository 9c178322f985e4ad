//! The model-labelled cases in `../shared/cases`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::paths::shared;
use crate::support::report::Report;
use crate::workspace::Workspace;

const PLATFORMS: &[&str] = &["capi", "magnum", "caas", "baremetal_host", "openshift", "sunbeam"];

#[test]
fn every_case_gets_the_state_stage_and_cause_of_its_label() {
    let Some(shared) = shared() else { return };
    let workspace = Workspace::new();
    let mut wrong = Vec::new();
    for platform in PLATFORMS {
        let entries = fs::read_dir(shared.join("cases").join(platform)).unwrap();
        let cases: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
        assert!(!cases.is_empty(), "there are no cases for {platform}");
        for case in cases {
            wrong.extend(mistakes(&workspace, &case).iter().map(|it| format!("{}: {it}", case.display())));
        }
    }
    wrong.sort();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn mistakes(workspace: &Workspace, case: &Path) -> Vec<String> {
    let label: Value = serde_json::from_slice(&fs::read(case.join("expect.json")).unwrap()).unwrap();
    let (now, input) = (label["now"].as_str().unwrap(), case.join("input"));
    let finished = workspace.run(&["explain", "-o", "json", "--now", now, "--from", input.to_str().unwrap()]);
    if finished.stdout.is_empty() {
        return vec![finished.stderr];
    }
    let report = Report::parse(&finished.stdout);
    let is_labelled = |it: &&Value| it["platform"] == label["platform"] && it["name"] == label["name"];
    let Some(subject) = report.subjects().iter().find(is_labelled) else {
        return vec![format!("no subject is named {}", label["name"])];
    };
    // A label is a list where more than one answer is fair.
    let fits = |fair: &Value, given: &Value| fair.as_array().map_or(fair == given, |any| any.contains(given));
    [("state", &subject["state"]), ("stage", &subject["stage"]), ("cause", &subject["cause"]["code"])]
        .into_iter()
        .filter(|(field, given)| !fits(&label[field], given))
        .map(|(field, given)| format!("the {field} is {given}, not {}", label[field]))
        .collect()
}
