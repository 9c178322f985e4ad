//! `serve` on a node, through a deployment's life.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::cloud::{CLUSTERD, Cloud, NAME, NOVA_COMPUTE, PASSWORD_PROMPT, SERVICES, assert_has};
use super::node::{MEMBERS_PATH, Node, TOOLS};
use crate::support::paths::in_repository;
use crate::support::prometheus::assert_promtool_accepts;

#[test]
fn a_bootstrap_passes_each_stage_and_is_followed_by_a_hang_a_password_prompt_and_a_lost_node() {
    let mut cloud = Cloud::begun(0);
    cloud.locks = vec![("sunbeam-machine-plan", 0)];
    let node = Node::with(&cloud, |config| config["sunbeam"]["timeout"] = "4s".into());
    let server = node.serve();
    let step = |cloud: &Cloud, verdict: &str| {
        node.show(cloud);
        server.wait_for_verdict(NAME, verdict)
    };
    step(&cloud, "progressing cluster");
    cloud.set("sunbeam-machine/0", "active", "", 0);
    cloud.set("k8s/0", "waiting", "Node node1 not ready", 0);
    step(&cloud, "progressing kubernetes");
    cloud.set("k8s/0", "active", "Ready", 0);
    step(&cloud, "progressing storage");
    cloud.set("microceph/0", "active", "", 0);
    cloud.set("cinder-volume/0", "blocked", "(database) integration missing", 0);
    cloud.locks = vec![("openstack-plan", 0)];
    step(&cloud, "progressing control_plane");
    for application in SERVICES.iter().chain(&["cinder-volume"]) {
        cloud.set(&format!("{application}/0"), "active", "", 0);
    }
    cloud.locks.clear();
    step(&cloud, "progressing hypervisor");
    cloud.set("openstack-hypervisor/0", "active", "", 0);
    assert_promtool_accepts(&step(&cloud, "ready").text);
    assert!(!server.log().contains("verdict changed"), "{}", server.log());

    node.misbehave("juju", "exec /bin/sleep 600");
    let metrics = server.wait_for_verdict(NAME, "degraded cluster controller_down");
    assert_eq!(metrics.source_up("sunbeam/k8s"), Some(true));
    server.wait_for_source("sunbeam/juju", false);

    // This would hang too, were standard input open.
    node.misbehave("juju", &format!("echo '{PASSWORD_PROMPT}' >&2; read -r password; exit 1"));
    server.wait_for_verdict(NAME, "degraded cluster juju_session_expired");
    assert_has(&server.report().subject(NAME)["cause"]["next_steps"], "sunbeam utils juju-login");
    node.fix("juju");
    server.wait_for_verdict(NAME, "ready");

    cloud.add_node(0);
    cloud.members[1] = "UNREACHABLE";
    cloud.machines["machines"]["1"]["juju-status"]["current"] = "down".into();
    cloud.set("k8s/1", "unknown", "agent lost, see 'juju show-status-log k8s/1'", 0)["juju-status"]["current"] =
        "lost".into();
    let metrics = step(&cloud, "degraded cluster member_offline");
    assert_eq!(metrics.set("cause_info", NAME, "scope"), BTreeSet::from(["node/shy-wren/node2"]));
}

#[test]
fn a_sunbeam_node_is_found_by_itself_and_misses_no_kubeconfig() {
    let report = Node::new(&Cloud::ready()).explain();
    assert_eq!(report.verdict(NAME), "ready");
    let sources = report.0["sources"].as_array().unwrap();
    let names: BTreeSet<_> =
        sources.iter().map(|source| source["name"].as_str().unwrap().to_owned()).collect();
    assert_eq!(names, TOOLS.map(|tool| format!("sunbeam/{tool}")).into());
    assert!(sources.iter().all(|source| source["up"] == true), "{sources:?}");
}

#[test]
fn a_compute_node_runs_neither_k8s_nor_ceph_and_is_ready_without_them() {
    let node = Node::new(&Cloud { roles: vec!["compute"], ..Cloud::ready() });
    let report = node.explain();
    assert_eq!(report.verdict(NAME), "ready");
    assert_eq!(report.source("sunbeam/k8s"), &Value::Null);
    assert!(node.calls().iter().all(|call| call.starts_with("juju") || call.starts_with("systemctl")));
}

#[test]
fn the_shipped_sudoers_allow_exactly_what_the_shipped_configuration_runs_and_nothing_is_written() {
    let shipped = |name: &str| fs::read_to_string(in_repository("deploy/sunbeam").join(name)).unwrap();
    let settings: Value = serde_saphyr::from_str(&shipped("stagewatch.yaml")).unwrap();
    let cloud = Cloud { locks: vec![("k8s-plan", 1)], ..Cloud::ready() };
    let node =
        Node::with(&cloud, |config| config["sunbeam"]["prefixes"] = settings["sunbeam"]["prefixes"].clone());
    node.explain();
    let (calls, sudoers) = (node.calls(), shipped("sudoers").replace('\\', ""));
    let as_root: BTreeSet<_> = calls.iter().filter_map(|call| call.strip_prefix("sudo -n ")).collect();
    let allowed: BTreeSet<_> =
        sudoers.lines().filter_map(|line| Some(line.split_once("NOPASSWD: /snap/bin/")?.1)).collect();
    assert_eq!((as_root.len(), &as_root), (5, &allowed));
    assert!(!calls.iter().any(|call| call.starts_with("sunbeam")), "{calls:?}");
    let requests: BTreeSet<_> = node.clusterd.lock().unwrap().requests.iter().cloned().collect();
    let expected = [MEMBERS_PATH, "1.0/nodes", "1.0/terraformlock", "1.0/terraformlock/k8s-plan"];
    assert_eq!(requests, expected.map(|path| format!("GET /{path}")).into());
}

#[test]
fn an_expired_login_neither_replaces_nor_resolves_an_incident_even_across_a_restart() {
    let mut cloud = Cloud::nearly_done(120);
    cloud.set("keystone/0", "error", r#"hook failed: "install""#, 1);
    let node = Node::with(&cloud, |config| config["state_file"] = "memory.json".into());
    let server = node.serve();
    server.wait_for_verdict(NAME, "stuck control_plane hook_failed");
    node.fail("juju", PASSWORD_PROMPT);
    node.wait_for_juju();
    assert_eq!(
        server.wait_for_source("sunbeam/juju", false).verdict(NAME),
        "stuck control_plane hook_failed"
    );
    server.stop();
    assert_eq!(node.serve().metrics().verdict(NAME), "stuck control_plane hook_failed");
}

#[test]
fn an_outage_of_ceph_stands_while_ceph_cannot_be_asked() {
    let mut cloud = Cloud::ready();
    cloud.ceph["health"]["checks"]["MON_DOWN"] = json!({"summary": {"message": "1/3 mons down"}});
    let node = Node::new(&cloud);
    let server = node.serve();
    node.fail("microceph.ceph", "sudo: a password is required");
    server.wait_for_source("sunbeam/ceph", false);
    node.wait_for_juju();
    assert_eq!(server.metrics().verdict(NAME), "degraded storage ceph_unhealthy");
    node.show(&Cloud::ready());
    node.fix("microceph.ceph");
    server.wait_for_verdict(NAME, "ready");
}

#[test]
fn a_failed_service_gets_the_same_cause_and_scope_from_its_own_node_and_from_another() {
    let mut cloud = Cloud::ready();
    cloud.add_node(2900);
    cloud.set(
        "openstack-hypervisor/1",
        "blocked",
        "(nova-compute) nova-compute not running, see juju debug-log",
        20,
    );
    let other = Node::new(&cloud).explain();
    cloud.services[1] = (NOVA_COMPUTE, "failed", "enabled");
    let own = Node::with(&cloud, |config| config["sunbeam"]["node"] = "node2".into());
    own.put("journalctl", "Mar 17 11:51:57 node2 nova-compute[7]: ERROR no identity, password=hunter2\n");
    let own = own.explain();
    for report in [&own, &other] {
        assert_eq!(report.verdict(NAME), "degraded hypervisor service_failed");
        let cause = &report.subject(NAME)["cause"];
        assert_eq!([&cause["scope"], &cause["detail"]], ["node/shy-wren/node2", "nova-compute on node2"]);
    }
    assert_has(&own.subject(NAME)["cause"]["message"], "ERROR no identity, password=[redacted]");
}

#[test]
fn a_stopped_clusterd_is_an_incident_although_it_takes_its_source_down() {
    let mut cloud = Cloud::ready();
    cloud.services[0] = (CLUSTERD, "inactive", "enabled");
    let node = Node::new(&cloud);
    fs::remove_file(node.home.path("state/control.socket")).unwrap();
    let report = node.explain();
    assert_eq!(report.verdict(NAME), "degraded cluster service_failed");
    assert_has(&report.source("sunbeam/clusterd")["error"], "control.socket is missing");
}

#[test]
fn a_lock_on_a_ready_cloud_has_its_age_and_is_the_cause_only_after_an_hour() {
    let mut cloud = Cloud { locks: vec![("openstack-plan", 50)], ..Cloud::ready() };
    let node = Node::new(&cloud);
    let server = node.serve();
    let metrics = server.wait_for_verdict(NAME, "ready");
    let taken = metrics.value("sunbeam_plan_lock_timestamp_seconds", &[("plan", "openstack-plan")]).unwrap();
    assert!((3000.0..3300.0).contains(&(jiff::Timestamp::now().as_second() as f64 - taken)));
    assert_eq!(metrics.value("sunbeam_microceph_disks", &[("node_name", "node1")]), Some(3.0));
    cloud.locks[0].1 = 70;
    node.show(&cloud);
    server.wait_for_verdict(NAME, "degraded control_plane plan_locked");
}

#[test]
fn with_juju_silent_from_the_start_the_name_is_that_of_the_active_deployment() {
    let node = Node::new(&Cloud::ready());
    node.fail("juju", PASSWORD_PROMPT);
    let folder = node.home.path(".local/share/openstack");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("deployments.yaml"), "active: shy-wren\ndeployments:\n- token: hunter2\n").unwrap();
    assert_eq!(node.explain().verdict(NAME), "degraded cluster juju_session_expired");
}

#[test]
fn a_bundle_holds_the_answers_and_the_failures_of_the_tools() {
    let mut cloud = Cloud { locks: vec![("openstack-plan", 5)], ..Cloud::ready() };
    cloud.services[1] = (NOVA_COMPUTE, "failed", "enabled");
    let node = Node::new(&cloud);
    node.put("journalctl", "Mar 17 11:51:57 node1 nova-compute[7]: ERROR no identity, password=hunter2\n");
    let bundle = node.gather().without("hunter2");
    assert_eq!(bundle.report.verdict(NAME), "stuck hypervisor service_failed");
    assert_has(&bundle.report.subject(NAME)["cause"]["message"], "ERROR no identity");
    for gauge in ["plan_locked", "member_status", "ceph_health_status", "microceph_disks", "kubernetes_ready"]
    {
        assert_eq!(bundle.metrics.select(&format!("sunbeam_{gauge}"), &[]).len(), 1, "{gauge}");
    }

    node.show(&Cloud::ready());
    node.fail("juju", PASSWORD_PROMPT);
    assert_eq!(node.gather().report.subjects()[0]["cause"]["code"], "juju_session_expired");
}

#[test]
fn a_member_that_hangs_for_longer_than_the_timeout_is_seen_as_unreachable() {
    let mut cloud = Cloud::ready();
    cloud.add_node(2900);
    cloud.members[1] = "UNREACHABLE";
    let node = Node::with(&cloud, |config| config["sunbeam"]["timeout"] = "4s".into());
    node.clusterd.lock().unwrap().member_delay = Duration::from_secs(5);
    assert_eq!(node.explain().verdict(NAME), "degraded cluster member_offline");
}

#[test]
fn an_old_clusterd_is_asked_for_its_own_list_of_members() {
    let node = Node::new(&Cloud { members: vec!["UNREACHABLE"], ..Cloud::ready() });
    {
        let answers = &mut node.clusterd.lock().unwrap().answers;
        let members = answers.remove(MEMBERS_PATH).unwrap();
        answers.insert("status".to_owned(), members);
    }
    assert_eq!(node.explain().verdict(NAME), "degraded cluster member_offline");
}

#[test]
fn the_last_change_in_the_log_folder_says_why_a_bootstrap_ended_and_a_bundle_keeps_only_that() {
    let node = Node::new(&Cloud::nearly_done(5));
    let chatter = "10:01:00,1 sunbeam.core.juju DEBUG The answer is hunter2\n".repeat(30_000);
    let exit = "10:02:00,1 sunbeam.utils ERROR Error: no such thing, password=hunter2\n";
    node.log_run("100000", "cluster join hunter2", &(chatter + exit));
    node.log_run("110000", "cluster list", "");
    let bundle = node.gather().without("hunter2");
    assert_eq!(bundle.report.verdict(NAME), "stuck hypervisor sunbeam_command_failed");
    assert_has(&bundle.report.subject(NAME)["cause"]["message"], "Error: no such thing");

    let server = node.serve();
    server.wait_for_verdict(NAME, "stuck hypervisor sunbeam_command_failed");
    node.log_run("120000", "cluster join hunter2", "");
    server.wait_for_verdict(NAME, "progressing hypervisor");
}

#[test]
fn a_crashing_cni_pod_is_named_live_and_in_a_bundle_and_older_sudoers_only_hide_it() {
    let node = Node::new(&Cloud::ready());
    let crashing = json!({"name": "cilium-agent", "state": {"waiting": {"reason": "CrashLoopBackOff"}}});
    let pod = json!({
        "kind": "Pod",
        "metadata": {"name": "cilium-x7k2p", "namespace": "kube-system"},
        "status": {"containerStatuses": [crashing]},
    });
    node.put("system-pods", &json!({"items": [pod]}).to_string());
    assert_eq!(node.gather().report.subject(NAME)["cause"]["object"], "Pod/cilium-x7k2p");

    node.fail("system-pods", "sudo: a password is required");
    assert_eq!(node.explain().source("sunbeam/pods")["up"], true);
}
