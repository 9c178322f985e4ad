//! A cluster that will not fit its project is told so before it fails.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::capi::{Cluster, Step};
use crate::support::metrics::Metrics;
use crate::support::openstack::clusters::{Objects, management_cluster, mark_namespace};
use crate::support::openstack::project::Project;
use crate::support::openstack::{Cloud, cli, watching};
use crate::support::poll::until;
use crate::support::stagewatch::Server;
use crate::web::browser::Browser;

/// A subject's series of one name, by resource.
fn amounts(metrics: &Metrics, name: &str, subject: &str) -> Value {
    let samples = metrics.select(name, &[("subject", subject)]).into_iter();
    json!(samples.map(|sample| (sample.label("resource"), sample.value as i64)).collect::<BTreeMap<_, _>>())
}

#[track_caller]
fn wait_for_shortfall(server: &Server, subject: &str, wanted: Value) {
    let shortfall = || amounts(&server.metrics(), "quota_shortfall", subject);
    until(&format!("a shortfall of {wanted}"), shortfall, |seen| *seen == wanted);
}

fn mapped(namespace: &str, project: &Project) -> Value {
    json!({"openstack": {"namespaces": {namespace: {"project": project.name}}}})
}

#[test]
fn too_few_cores_show_while_the_network_is_built_and_go_when_the_quota_is_raised() {
    let (cloud, lab) = (Cloud::shared(), management_cluster());
    let project = Project::create(&cloud, "cores");
    project.server("1", "ACTIVE");
    project.limit("nova", json!({"cores": 7}));
    Objects::of(&Cluster::new("team-a", "big")).with_workers(4).apply(&lab.api);
    let stagewatch = watching(&project.entry, Some(&lab.kubeconfig), mapped("team-a", &project));
    let server = stagewatch.serve();

    // Five servers of two cores, beside the two cores in use.
    wait_for_shortfall(&server, "big", json!({"cores": 5}));
    let metrics = server.metrics();
    assert_eq!(metrics.verdict("big"), "progressing network");
    let labels =
        [("project_id", project.id.as_str()), ("project_name", "cores"), ("openstack_service", "nova")];
    assert_eq!(metrics.value("quota_shortfall", &labels), Some(5.0));
    let report = server.report();
    let line =
        json!({"service": "nova", "resource": "cores", "limit": 7, "used": 2, "needed": 10, "shortfall": 5});
    assert!(report.subject("big")["quotas"].as_array().unwrap().contains(&line), "{report:#?}");
    assert_eq!(report.subject("big")["project_id"], project.id);
    let explained = stagewatch.explain(&["big"]);
    assert!(explained.code == Some(0) && explained.stdout.contains("cores"), "{explained:#?}");
    assert_eq!(amounts(&stagewatch.gather().metrics, "quota_shortfall", "big"), json!({"cores": 5}));

    project.limit("nova", json!({"cores": 11}));
    wait_for_shortfall(&server, "big", json!({"cores": 1}));
    project.limit("nova", json!({"cores": 12}));
    wait_for_shortfall(&server, "big", json!({}));
}

#[test]
fn the_status_page_gives_no_all_clear_over_a_shortfall_and_keeps_it_while_nova_is_down() {
    let (cloud, lab) = (Cloud::exclusive(), management_cluster());
    let project = Project::create(&cloud, "page");
    project.limit("nova", json!({"cores": 7}));
    Objects::of(&Cluster::new("team-a", "big")).with_workers(4).apply(&lab.api);
    let stagewatch = watching(&project.entry, Some(&lab.kubeconfig), mapped("team-a", &project));
    let (server, mut browser) = (stagewatch.serve(), Browser::start());
    browser.open(&format!("http://{}/", server.address));
    browser.refresh_until(".incidents li", "team-a/big: It will not fit in its quota: 3 short of cores.");
    assert_eq!(browser.texts("h1"), ["1 subject needs attention"]);

    let outage = cloud.kill("nova");
    browser.refresh_until(".incidents li", "It was 3 short of cores when its quota could last be read.");
    assert_eq!(amounts(&server.metrics(), "quota_shortfall", "big"), json!({}));
    browser.follow(".incidents a");
    browser.assert_shows("#warnings", "its nova quotas cannot be read now");

    drop(outage);
    browser.refresh_until("#risk", "It will not fit");
    project.limit("nova", json!({"cores": 10}));
    browser.follow("header .brand");
    browser.refresh_until("h1", "Nothing needs attention");
}

#[test]
fn the_command_of_a_quota_cause_makes_the_whole_cluster_fit() {
    let (cloud, lab) = (Cloud::shared(), management_cluster());
    let project = Project::create(&cloud, "starved");
    project.limit("nova", json!({"instances": 1, "cores": 1, "ram": 1024}));
    project.limit("cinder", json!({"volumes": 0, "gigabytes": 50, "gigabytes___DEFAULT__": 40}));
    let neutron =
        ["network", "subnet", "router", "port", "floatingip", "security_group", "security_group_rule"];
    project.limit("neutron", neutron.into_iter().map(|resource| (resource, 0)).collect());
    project.limit("octavia", json!({"load_balancer": 0, "listener": 0, "pool": 0, "health_monitor": 0}));
    let spec = json!({"apiServerLoadBalancer": {"enabled": true}, "managedSecurityGroups": {}});
    Objects::of(&Cluster::new("team-a", "starved").over_network_quota())
        .with_workers(2)
        .with_machines(json!({"rootVolume": {"sizeGiB": 20, "type": "__DEFAULT__"}}))
        .with("OpenStackCluster", json!({"spec": spec}))
        .apply(&lab.api);
    let stagewatch = watching(&project.entry, Some(&lab.kubeconfig), mapped("team-a", &project));
    let server = stagewatch.serve();

    server.wait_for_verdict("starved", "stuck network quota_exceeded");
    let shortfall = json!({
        "instances": 2, "cores": 5, "ram": 5120,
        "volumes": 3, "gigabytes": 10, "gigabytes___DEFAULT__": 20,
        "network": 1, "subnet": 1, "router": 1, "port": 4, "floatingip": 1,
        "security_group": 2, "security_group_rule": 16,
        "load_balancer": 1, "listener": 1, "pool": 1, "health_monitor": 1,
    });
    wait_for_shortfall(&server, "starved", shortfall);
    let cause = server.report().subject("starved")["cause"].clone();
    assert_eq!(cause["detail"], "network");
    assert!(cause["next_steps"].to_string().contains("a limit of 0"), "{cause:#}");

    cli::shell(&cloud.entry("admin"), &quota_command(&cause), "");
    wait_for_shortfall(&server, "starved", json!({}));
    assert_eq!(server.metrics().value("quota_limit", &[("resource", "cores")]), Some(6.0));
}

#[track_caller]
fn quota_command(cause: &Value) -> String {
    let mut commands = cause["steps"].as_array().unwrap().iter().filter_map(|step| step["command"].as_str());
    commands
        .find(|command| command.contains("quota set"))
        .unwrap_or_else(|| panic!("no command sets a quota in {cause:#}"))
        .to_owned()
}

#[test]
fn a_namespace_can_name_its_project_and_what_cannot_be_known_is_not_exported() {
    let (cloud, lab) = (Cloud::shared(), management_cluster());
    let project = Project::create(&cloud, "named");
    project.limit("nova", json!({"cores": 3, "instances": 1}));
    let marks = [
        ("labelled", "labels", "stagewatch.io/project-id"),
        ("azimuth", "labels", "tenant.azimuth-cloud.io/id"),
        ("annotated", "annotations", "azimuth.stackhpc.com/tenant-id"),
    ];
    for (name, field, key) in marks {
        Objects::of(&Cluster::new(name, name)).apply(&lab.api);
        mark_namespace(&lab.api, name, field, key, &project.id);
    }
    Objects::of(&Cluster::new(&format!("magnum-{}", project.id), "helm")).apply(&lab.api);
    Objects::of(&Cluster::new("unmarked", "stranger")).apply(&lab.api);
    Objects::of(&Cluster::new("labelled", "odd")).with_machines(json!({"flavor": "absent"})).apply(&lab.api);
    let stagewatch = watching(&project.entry, Some(&lab.kubeconfig), json!({}));
    let server = stagewatch.serve();

    for subject in ["labelled", "azimuth", "annotated", "helm"] {
        wait_for_shortfall(&server, subject, json!({"cores": 1, "instances": 1}));
    }
    wait_for_shortfall(&server, "odd", json!({"instances": 1}));
    let metrics = server.wait_for_verdict("stranger", "progressing network");
    assert_eq!(amounts(&metrics, "quota_shortfall", "stranger"), json!({}));
}

#[test]
fn a_ready_cluster_says_whether_an_upgrade_would_fit() {
    let (cloud, lab) = (Cloud::shared(), management_cluster());
    let project = Project::create(&cloud, "upgrade");
    project.server("1", "ACTIVE");
    project.limit("nova", json!({"cores": 3}));
    Objects::of(&Cluster::new("team-a", "full").at(Step::Ready)).apply(&lab.api);
    let stagewatch = watching(&project.entry, Some(&lab.kubeconfig), mapped("team-a", &project));
    let server = stagewatch.serve();

    let metrics = server.wait_for("no room", |metrics| metrics.value("upgrade_room", &[]) == Some(0.0));
    assert_eq!(metrics.verdict("full"), "ready");
    assert_eq!(amounts(&metrics, "upgrade_shortfall", "full"), json!({"cores": 1}));
    assert_eq!(amounts(&metrics, "quota_shortfall", "full"), json!({}));

    project.limit("nova", json!({"cores": 4}));
    let metrics = server.wait_for("room", |metrics| metrics.value("upgrade_room", &[]) == Some(1.0));
    assert_eq!(amounts(&metrics, "upgrade_shortfall", "full"), json!({}));
}
