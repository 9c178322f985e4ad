//! A hundred clusters loaded by `scripts/lab/fleet`, under upstream's own CRDs if they are at hand.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::json;

use crate::support::lab::Lab;
use crate::support::paths::in_repository;
use crate::support::process::run;
use crate::support::prometheus::assert_promtool_accepts;
use crate::support::stagewatch::Stagewatch;
use crate::support::upstream;

#[test]
fn of_a_hundred_clusters_the_stuck_ones_and_only_those_are_reported_each_in_its_stage() {
    let lab = Lab::start();
    let fleet = |arguments: &[&str]| {
        run(Command::new(in_repository("scripts/lab/fleet")).arg(lab.kubeconfig_path()).args(arguments))
    };
    match upstream::find("crds") {
        Some(folder) => fleet(&["crds", "--upstream", folder.to_str().unwrap()]),
        None => fleet(&["crds"]),
    };
    fleet(&["load", "100"]);

    let clusters = lab.api.get_path("/apis/cluster.x-k8s.io/v1beta2/clusters");
    let clusters = clusters["items"].as_array().unwrap().iter().map(|cluster| &cluster["metadata"]);
    let expected: BTreeMap<_, _> = clusters
        .filter_map(|cluster| {
            Some((cluster["name"].as_str()?, cluster["annotations"]["fleet/stuck-in"].as_str()?))
        })
        .collect();
    assert_eq!(expected.len(), 5);

    // The clocks start at the load.
    let budgets = json!({"network": "1s", "first_control_plane": "1s", "remaining_nodes": "1s"});
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"budgets": {"capi": budgets}}));
    let server = stagewatch.serve();
    assert_eq!(server.metrics().select("subject_info", &[]).len(), 100, "half a fleet is never published");

    let metrics =
        server.wait_for("the budgets to end", |metrics| metrics.select("cause_info", &[]).len() >= 5);
    let causes = metrics.select("cause_info", &[]);
    let reported: BTreeMap<_, _> =
        causes.iter().map(|cause| (cause.label("subject"), cause.label("stage"))).collect();
    assert_eq!(reported, expected);
    let count =
        |state| metrics.select("subject_state", &[("state", state)]).iter().map(|one| one.value).sum::<f64>();
    assert_eq!((count("stuck"), count("ready")), (5.0, 95.0));
    assert_promtool_accepts(&metrics.text);
}
