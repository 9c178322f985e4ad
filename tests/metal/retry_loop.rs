//! A deploy that fails for ever, on a real API server.

use serde_json::{Value, json};

use super::objects::{NO_DISK, ago, host, lab};
use crate::support::metrics::Metrics;
use crate::support::stagewatch::Stagewatch;

const VERDICT: &str = "stuck provisioning root_device_not_found";

/// As an older baremetal-operator shows it, with no count of failed deploys. Its Events have expired.
fn looping(state: &str, started: i64, error: &str) -> Value {
    let status = json!({
        "operationalStatus": if error.is_empty() { "OK" } else { "error" },
        "errorType": if error.is_empty() { "" } else { "provisioning error" },
        "errorMessage": error, "errorCount": u8::from(!error.is_empty()),
        "provisioning": {"state": state}, "operationHistory": {"provision": {"start": ago(started)}},
    });
    host("h", json!({"online": true, "image": {"url": "http://images.example/a.qcow2"}}), status)
}

#[test]
fn three_laps_with_a_restart_between_them_keep_one_cause_and_one_growing_clock() {
    let lab = lab();
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"state_file": "state.json"}));
    let value = |metrics: &Metrics, name| metrics.value(name, &[("subject", "h")]).unwrap();
    lab.api.apply(&looping("provisioning", 30, NO_DISK));
    let server = stagewatch.serve();
    let first = server.wait_for_verdict("h", VERDICT);
    server.stop();

    let mut clock = value(&first, "stuck_seconds");
    for started in [20, 10, 0] {
        let server = stagewatch.serve();
        let lap =
            [("deprovisioning", ""), ("available", ""), ("provisioning", ""), ("provisioning", NO_DISK)];
        for (state, error) in lap.into_iter().chain([("deprovisioning", "")]) {
            lab.api.apply(&looping(state, started, error));
            let shown = [
                ("provisioning_state", state),
                ("operational_status", if error.is_empty() { "OK" } else { "error" }),
            ];
            let metrics = server.wait_for(state, |metrics| metrics.one("host_info", &shown).is_some());
            assert_eq!(metrics.verdict("h"), VERDICT, "in {state}");
            let began = "stage_started_timestamp_seconds";
            assert_eq!(value(&metrics, began), value(&first, began), "in {state}");
            assert!(value(&metrics, "stuck_seconds") >= clock);
            clock = value(&metrics, "stuck_seconds");
        }
        server.stop();
    }
    assert!(clock > value(&first, "stuck_seconds"));

    lab.api.apply(&looping("provisioned", 0, ""));
    stagewatch.serve().wait_for_verdict("h", "ready");
}
