//! The binary gets every model-labelled case in `tests/cases` right.

use std::thread;

use serde_json::Value;

use super::workspace::Workspace;
use crate::support::cases::Case;
use crate::support::report::Report;

#[test]
fn every_case_gets_the_state_stage_and_cause_of_its_label() {
    let (workspace, cases) = (Workspace::new(), Case::all());
    let cases_per_core = cases.len().div_ceil(thread::available_parallelism().unwrap().get());
    let check = |share: &[Case]| share.iter().flat_map(|case| mistakes(&workspace, case)).collect::<Vec<_>>();
    let mistakes: Vec<String> = thread::scope(|scope| {
        let workers: Vec<_> =
            cases.chunks(cases_per_core).map(|share| scope.spawn(|| check(share))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

fn mistakes(workspace: &Workspace, case: &Case) -> Vec<String> {
    let (input, folder, label) = (case.input(), case.folder.display(), &case.label);
    let finished =
        workspace.run(&["explain", "-o", "json", "--now", case.now(), "--from", input.to_str().unwrap()]);
    if finished.stdout.is_empty() {
        return vec![format!("{folder}: {}", finished.stderr)];
    }
    let report = Report::parse(&finished.stdout);
    let is_labelled =
        |subject: &&Value| subject["platform"] == label["platform"] && subject["name"] == label["name"];
    match report.subjects().iter().find(is_labelled) {
        Some(subject) => case.mistakes_in(subject),
        None => vec![format!("{folder}: no subject is named {}", label["name"])],
    }
}
