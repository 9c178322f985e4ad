//! What only the real Nova knows about a server.

use serde_json::json;

use crate::support::capi::{Cluster, Step};
use crate::support::openstack::clusters::{Objects, management_cluster, mark_namespace};
use crate::support::openstack::project::Project;
use crate::support::openstack::{Cloud, watching};
use crate::support::poll::until;

#[test]
fn the_fault_of_a_server_is_read_only_for_a_cluster_of_its_own_project() {
    let (cloud, lab) = (Cloud::shared(), management_cluster());
    let [owner, neighbour] = ["owner", "neighbour"].map(|name| Project::create(&cloud, name));
    // No quota covers a flavor's disk, so it is the scheduler that refuses this one.
    let vast = json!({"name": "vast", "vcpus": 1, "ram": 512, "disk": 100_000_000});
    let server_id = owner.server(&cloud.admin.create("nova/flavors", "flavor", vast), "ERROR");
    for project in [&owner, &neighbour] {
        let cluster = Cluster::new(&project.name, &project.name).at(Step::FirstControlPlane).overdue();
        Objects::of(&cluster).with_server(&server_id, "ERROR").apply(&lab.api);
        mark_namespace(&lab.api, &project.name, "labels", "stagewatch.io/project-id", &project.id);
    }
    let config = json!({"openstack": {"projects": ["owner", "neighbour"], "interval": "3s"}});
    let stagewatch = watching(&cloud.entry("admin"), Some(&lab.kubeconfig), config);
    let server = stagewatch.serve();

    server.wait_for_verdict("owner", "failed first_control_plane no_valid_host");
    let cause = server.report().subject("owner")["cause"].clone();
    assert_eq!(cause["object"], format!("Server/{server_id}"));
    assert!(cause["message"].as_str().unwrap().starts_with("No valid host was found"), "{cause:#}");

    let subject = || server.report().subject("neighbour").clone();
    let refused = until("the server to be looked for", subject, |subject| {
        subject["missing_evidence"].to_string().contains("no such server in the cluster's project")
    });
    assert_eq!(refused["cause"]["code"], "server_error");
    assert!(!refused.to_string().contains("No valid host"), "{refused:#}");
    let bundle = stagewatch.gather();
    assert_eq!(bundle.report.verdict("owner"), "failed first_control_plane no_valid_host");
    assert_eq!(bundle.metrics.select("external_network_addresses_free", &[]).len(), 1);
}

#[test]
fn a_console_log_that_tells_nothing_changes_no_cause() {
    let (cloud, lab) = (Cloud::shared(), management_cluster());
    let project = Project::create(&cloud, "silent");
    let server_id = project.server("1", "ACTIVE");
    let cluster = Cluster::new("team-a", "silent").at(Step::FirstControlPlane).overdue();
    Objects::of(&cluster).with_server(&server_id, "ACTIVE").apply(&lab.api);
    let config = json!({"openstack": {"namespaces": {"team-a": {"project": project.id}}}});
    let stagewatch = watching(&project.entry, Some(&lab.kubeconfig), config);

    let explained = stagewatch.explain(&[]);
    assert!(explained.stdout.contains("api_server_unreachable"), "{explained:#?}");
    assert!(!explained.stdout.contains("the server's console log:"), "{explained:#?}");
    assert!(cloud.log("nova").contains(&format!("POST /v2.1/servers/{server_id}/action HTTP/1.1\" 200")));
}
