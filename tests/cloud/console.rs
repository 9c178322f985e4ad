//! Console logs, from the stand-in: the real Nova here has no hypervisor, and so no log worth reading.

use serde_json::{Value, json};

use crate::support::capi::{Cluster, Step};
use crate::support::lab::Lab;
use crate::support::mock::{Reply, Request};
use crate::support::openstack::clusters::{Objects, management_cluster};
use crate::support::openstack::stand_in::{PROJECT, StandIn};
use crate::support::openstack::{merge, watching};
use crate::support::poll::until;
use crate::support::stagewatch::Stagewatch;

const TOKEN_SECRET: &str = "0w9x8y7z6v5u4t3s";
const UNREACHABLE: &str = "stuck first_control_plane api_server_unreachable";

const FAILED: &str = "\
[   41.20] cloud-init[912]: [bootstrap-token] Using token: k7m2p9.0w9x8y7z6v5u4t3s
[  301.77] cloud-init[912]: error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster
[  301.78] cloud-init[912]: error execution phase bootstrap-token: cannot create k7m2p9.0w9x8y7z6v5u4t3s
[  301.90] cloud-init[912]: util.py[WARNING]: Failed to run module scripts-user
";

const FINISHED: &str = "\
[   95.01] cloud-init[912]: Your Kubernetes control-plane has initialized successfully!
[   95.02] cloud-init[912]: kubeadm join 192.0.2.10:6443 --token k7m2p9.0w9x8y7z6v5u4t3s
";

/// An overdue cluster whose first server is ACTIVE, in `project`, with this log. Returns the server's path.
fn cluster_with_log(
    lab: &Lab,
    cloud: &StandIn,
    name: &str,
    project: &'static str,
    log: &'static str,
) -> String {
    let id = format!("{:08x}-52d3-4b0e-9c56-2a7e1f6b8d34", fastrand::u32(..));
    let cluster = Cluster::new("team-a", name).at(Step::FirstControlPlane).overdue();
    Objects::of(&cluster).with_server(&id, "ACTIVE").apply(&lab.api);
    let path = format!("/nova/v2.1/servers/{id}");
    cloud.replace(&path, move |request: &Request, reply: &mut Reply| match request.method.as_str() {
        "GET" => reply.json(200, &json!({"server": {"status": "ACTIVE", "tenant_id": project}})),
        _ => reply.json(200, &json!({"output": log})),
    });
    path
}

fn stagewatch(lab: &Lab, cloud: &StandIn, more: Value) -> Stagewatch {
    let mut config = json!({"openstack": {"namespaces": {"team-a": {"project": PROJECT}}}});
    merge(&mut config, more);
    watching(&cloud.entry(), Some(&lab.kubeconfig), config)
}

#[test]
fn the_console_log_tells_a_failed_kubeadm_from_a_bad_route_and_its_token_never_shows() {
    let (cloud, lab) = (StandIn::start(), management_cluster());
    let path = cluster_with_log(&lab, &cloud, "broken", PROJECT, FAILED);
    cluster_with_log(&lab, &cloud, "cut-off", PROJECT, FINISHED);
    let stagewatch = stagewatch(&lab, &cloud, json!({"state_file": "state.json"}));
    let server = stagewatch.serve();

    let metrics = server.wait_for_verdict("broken", "stuck first_control_plane bootstrap_failed");
    let message = |subject| server.report().subject(subject)["cause"]["message"].to_string();
    assert!(message("broken").contains("wait-control-plane: couldn't initialize"), "{}", message("broken"));
    until("the other log to be read", || message("cut-off"), |message| message.contains("kubeadm finished"));
    assert_eq!(server.metrics().verdict("cut-off"), UNREACHABLE);
    let action: Value = serde_json::from_str(&cloud.requests(&format!("{path}/action"))[0].body).unwrap();
    assert_eq!(action, json!({"os-getConsoleOutput": {"length": 300}}));

    let explained = stagewatch.explain(&[]);
    assert!(explained.stdout.contains("bootstrap_failed"), "{explained:#?}");
    let bundle = stagewatch.gather().without(TOKEN_SECRET);
    assert_eq!(bundle.report.verdict("broken"), "stuck first_control_plane bootstrap_failed");
    let (report, stopped) = (server.report(), server.stop());
    let state = std::fs::read_to_string(stagewatch.path("state.json")).unwrap();
    let everything = format!("{metrics:?} {report:?} {explained:?} {stopped:?} {state}");
    assert!(!everything.contains(TOKEN_SECRET), "{everything}");
}

#[test]
fn no_log_is_read_of_another_project_or_with_the_option_off() {
    let (cloud, lab) = (StandIn::start(), management_cluster());
    let foreign = cluster_with_log(&lab, &cloud, "foreign", "another-project", FAILED);
    let own = cluster_with_log(&lab, &cloud, "own", PROJECT, FAILED);

    let explained = stagewatch(&lab, &cloud, json!({"openstack": {"console_logs": false}})).explain(&["own"]);
    assert!(explained.stdout.contains("openstack.console_logs is off"), "{explained:#?}");
    assert_eq!(cloud.requests(&own).len(), 0);

    let explained = stagewatch(&lab, &cloud, json!({})).explain(&["foreign"]);
    assert!(explained.stdout.contains("no such server in the cluster's project"), "{explained:#?}");
    assert_eq!(cloud.requests(&format!("{foreign}/action")).len(), 0);
}
