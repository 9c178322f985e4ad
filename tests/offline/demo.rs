//! `stagewatch demo`.

use super::workspace::{Workspace, assert_has};
use crate::support::metrics::{Labels, Metrics};
use crate::support::prometheus::assert_promtool_accepts;

#[test]
fn the_demo_says_that_it_is_one_and_prints_its_address() {
    let workspace = Workspace::new();
    let demo = workspace.listen(&["demo"]);
    assert_has(&demo.process.stdout(), "This is a demo");
    assert_has(&demo.process.stdout(), &format!("{}/metrics", demo.url));
}

#[test]
fn the_first_scrape_has_stuck_ready_and_moving_subjects_and_a_cause_on_every_platform() {
    let workspace = Workspace::new();
    let metrics = Metrics::parse(workspace.listen(&["demo"]).get("/metrics").unwrap());
    let any =
        |labels: &Labels| metrics.select("subject_state", labels).iter().any(|sample| sample.value == 1.0);
    for state in ["stuck", "ready", "progressing"] {
        assert!(any(&[("state", state)]), "nothing is {state} in {metrics:?}");
    }
    for budget in metrics.select("stage_budget_seconds", &[]) {
        let platform = ("platform", budget.label("platform"));
        assert!(!metrics.select("cause_info", &[platform]).is_empty(), "{platform:?}");
    }
    assert_promtool_accepts(&metrics.text);
}
