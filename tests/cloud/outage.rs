//! Each service is a source of its own.

use serde_json::json;

use crate::support::openstack::project::Project;
use crate::support::openstack::{Cloud, SERVICES, all_but, assert_only_read, source, watching};
use crate::support::poll::throughout;

#[test]
fn a_dead_service_costs_only_its_own_series_and_they_come_back() {
    let cloud = Cloud::exclusive();
    let project = Project::create(&cloud, "outage");
    let stagewatch = watching(&project.entry, None, json!({}));
    let server = stagewatch.serve();
    assert_only_read(&server.metrics(), &SERVICES);

    let outage = cloud.kill("cinder");
    let metrics = server.wait_for_source(&source("cinder"), false);
    assert!(
        metrics.value("source_last_success_timestamp_seconds", &[("source", &source("cinder"))]).is_some()
    );
    project.limit("nova", json!({"cores": 33}));
    server.wait_for("Nova to be read still", |metrics| {
        metrics.value("quota_limit", &[("resource", "cores")]) == Some(33.0)
    });
    throughout(2, || {
        let metrics = server.metrics();
        assert_only_read(&metrics, &all_but("cinder"));
        assert_eq!(metrics.source_up(&source("keystone")), Some(true));
    });

    drop(outage);
    assert_only_read(&server.wait_for_source(&source("cinder"), true), &SERVICES);
}
