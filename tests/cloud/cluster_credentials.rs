//! A cluster's own credential Secret, which its tenant controls.

use serde_json::{Value, json};

use crate::support::capi::Cluster;
use crate::support::lab::Lab;
use crate::support::openstack::clusters::{Objects, management_cluster};
use crate::support::openstack::project::Project;
use crate::support::openstack::session::text;
use crate::support::openstack::stand_in::{PROJECT, StandIn};
use crate::support::openstack::{Cloud, merge};
use crate::support::poll::until;
use crate::support::stagewatch::{Server, Stagewatch};
use crate::support::tls::LOOPBACK;

/// With no cloud of its own.
fn allowing(lab: &Lab, enabled: bool, entry: &Value) -> Stagewatch {
    let option = json!({"enabled": enabled, "allowed_auth_urls": [entry["auth"]["auth_url"]]});
    Stagewatch::new(&lab.kubeconfig, json!({"openstack": {"interval": "1s", "cluster_credentials": option}}))
}

fn cluster(lab: &Lab, name: &str, entry: &Value, authority_pem: Option<&str>) {
    let cluster = Cluster::new(name, name).over_network_quota();
    Objects::of(&cluster).with_credentials(entry, authority_pem).apply(&lab.api);
}

#[track_caller]
fn wait_for_missing(server: &Server, subject: &str, hint: &str) {
    let missing = || server.report().subject(subject)["missing_evidence"].to_string();
    until(hint, missing, |missing| missing.contains(hint));
}

#[test]
fn the_secret_gives_the_project_and_its_quotas_but_not_other_endpoints() {
    let (cloud, lab, decoy) = (Cloud::shared(), management_cluster(), StandIn::start());
    let project = Project::create(&cloud, "tenant");
    project.limit("nova", json!({"cores": 3}));
    let mut entry = project.application_credential();
    let secret = text(&entry["auth"]["application_credential_secret"]);
    let overrides = json!({
        "compute_endpoint_override": decoy.mock.url(),
        "identity_endpoint_override": decoy.mock.url(),
        "auth": {"endpoint": decoy.mock.url()},
        "cacert": "absent.pem",
        "cert": "absent.pem",
        "key": "absent.pem",
    });
    merge(&mut entry, overrides);
    cluster(&lab, "tenant", &entry, None);
    cluster(&lab, "outsider", &decoy.entry(), Some(&LOOPBACK.certificate));
    let stagewatch = allowing(&lab, true, &entry);
    let server = stagewatch.serve();

    let labels = [("subject", "tenant"), ("project_id", &project.id), ("resource", "cores")];
    server.wait_for("the shortfall", |metrics| metrics.value("quota_shortfall", &labels) == Some(1.0));
    wait_for_missing(&server, "outsider", "allowed_auth_urls");
    assert_eq!(decoy.mock.connections(), 0);
    let metrics = server.wait_for_source("cluster_credentials", true);
    assert!(!format!("{metrics:?} {:?} {}", server.report(), server.log()).contains(&secret));
    assert_eq!(stagewatch.gather().without(&secret).metrics.value("quota_shortfall", &labels), Some(1.0));

    project.limit("nova", json!({"cores": 4}));
    server.wait_for("the shortfall to go", |metrics| metrics.select("quota_shortfall", &[]).is_empty());
}

#[test]
fn a_secret_is_used_only_with_the_option_on_and_its_ca_only_as_content() {
    let (cloud, lab) = (StandIn::start(), management_cluster());
    // Its `cacert` is the path of a file that would do.
    let entry = cloud.entry();
    cluster(&lab, "by-path", &entry, None);
    cluster(&lab, "by-content", &entry, Some(&LOOPBACK.certificate));

    let explained = allowing(&lab, false, &entry).explain(&[]);
    assert!(explained.stdout.contains("by-content"), "{explained:#?}");
    assert_eq!(cloud.mock.connections(), 0);

    let stagewatch = allowing(&lab, true, &entry);
    let server = stagewatch.serve();
    wait_for_missing(&server, "by-path", "is not trusted");
    until("the project", || server.report().subject("by-content")["project_id"].clone(), |id| id == PROJECT);
}
