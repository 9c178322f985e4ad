//! From objects in the API server to notifications, through Prometheus, Alertmanager and the generated pack.

use serde_json::{Value, json};

use crate::support::alertmanager::{Alertmanager, Webhook, outline};
use crate::support::capi::{Cluster, Step};
use crate::support::controller::Capo;
use crate::support::lab::Lab;
use crate::support::poll::until;
use crate::support::process::run;
use crate::support::prometheus::{Prometheus, assert_promtool_accepts};
use crate::support::stagewatch::{Server, Stagewatch};

const QUOTA_FIRING: &str = "stagewatch-operator firing: 1 ProvisioningQuotaExceeded";

fn configure(lab: &Lab, budgets: Value) -> (Stagewatch, Webhook) {
    let webhook = Webhook::start();
    let wait = json!({"cause": "1s", "unknown": "1s", "controller": "2s"});
    let config = json!({
        "definite_after": "1s",
        "budgets": {"capi": budgets},
        "alerts": {"interval": "1s", "bridge": "3s", "wait": wait, "long_stuck_after": "1h"},
        "alertmanager": webhook.settings(),
    });
    (Stagewatch::new(&lab.kubeconfig, config), webhook)
}

fn monitor(stagewatch: &Stagewatch, server: &Server) -> (Prometheus, Alertmanager) {
    run(stagewatch.command("generate").args(["--out", "."]));
    let alertmanager = Alertmanager::start(&stagewatch.path("alerts/alertmanager/alertmanager.yaml"));
    let rules = stagewatch.path("alerts/stagewatch.rules.yaml");
    (Prometheus::alerting(&server.address, &rules, &alertmanager.address), alertmanager)
}

fn outlines(notifications: &[Value]) -> Vec<String> {
    notifications.iter().map(outline).collect()
}

#[test]
fn a_quota_failure_is_one_notification_until_it_is_mended_and_a_crash_looping_autoscaler_is_none() {
    let lab = Lab::with_cluster_api();
    Cluster::new("team-a", "fine").at(Step::FirstControlPlane).apply(&lab.api);
    lab.api.apply(&crash_looping_autoscaler("team-a", "fine"));
    let starved = Cluster::new("team-b", "starved").over_network_quota().apply(&lab.api);
    let (stagewatch, webhook) = configure(&lab, json!({}));
    let server = stagewatch.serve();
    let (prometheus, _alertmanager) = monitor(&stagewatch, &server);

    let notifications = webhook.exactly(1);
    assert_eq!(outlines(&notifications), [QUOTA_FIRING]);
    let text = &notifications[0]["alerts"][0]["annotations"];
    assert_eq!(text["summary"], "team-b/starved is stuck in stage network: quota_exceeded (network)");
    let says = |name: &str, part| text[name].as_str().unwrap().contains(part);
    assert!(says("description", "Quota exceeded for resources: ['network']"), "{text:#}");
    assert!(says("next_steps", "\n   openstack quota set --networks "), "{text:#}");
    let symptoms = server.report().subject("fine")["symptoms"].to_string();
    assert!(symptoms.contains("fine-autoscaler"), "the autoscaler was not seen: {symptoms}");
    assert_promtool_accepts(&server.metrics().text);
    let is_healthy = |rule: &Value| rule["health"] == "ok";
    until("every rule to evaluate", || prometheus.rules(), |rules| rules.iter().all(is_healthy));

    lab.kill_api_server();
    server.wait_for_source("kubernetes", false);
    webhook.exactly(1);

    lab.restart_api_server();
    starved.at(Step::FirstControlPlane).apply(&lab.api);
    assert_eq!(outlines(&webhook.exactly(2)), [QUOTA_FIRING, &QUOTA_FIRING.replace("firing", "resolved")]);
}

#[test]
fn a_dead_controller_behind_twenty_clusters_is_one_notification() {
    let lab = Lab::with_cluster_api();
    let capo = Capo::deploy(&lab.api);
    capo.set_available(false);
    for index in 0..20 {
        Cluster::new(&format!("team-{}", index % 4), &format!("c{index}")).apply(&lab.api);
    }
    let (stagewatch, webhook) = configure(&lab, json!({"network": "1s"}));
    let server = stagewatch.serve();
    let (prometheus, _alertmanager) = monitor(&stagewatch, &server);

    until("an alert for the controller and for each cluster", || prometheus.firing(), |all| all.len() == 21);
    let notifications = webhook.exactly(1);
    assert_eq!(outlines(&notifications), ["stagewatch-urgent firing: 1 ControllerUnavailable"]);
    let steps = notifications[0]["commonAnnotations"]["next_steps"].as_str().unwrap();
    assert!(steps.contains("kubectl -n capo-system logs deployment/capo-controller-manager"), "{steps}");
}

#[test]
fn a_new_failure_beside_forty_old_ones_is_one_notification() {
    let lab = Lab::with_cluster_api();
    for index in 0..40 {
        let cluster = Cluster::new(&format!("team-{}", index % 4), &format!("old{index}"));
        cluster.at(Step::FirstControlPlane).overdue().apply(&lab.api);
    }
    let (stagewatch, webhook) = configure(&lab, json!({}));
    let server = stagewatch.serve();
    let _monitoring = monitor(&stagewatch, &server);
    let digest = "stagewatch-info firing: 40 ProvisioningLongStuck";
    assert_eq!(outlines(&webhook.exactly(1)), [digest]);

    Cluster::new("team-0", "new").over_network_quota().apply(&lab.api);
    assert_eq!(outlines(&webhook.exactly(2)), [digest, QUOTA_FIRING]);
}

fn crash_looping_autoscaler(namespace: &str, cluster: &str) -> Value {
    let labels = json!({"app": "autoscaler"});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"namespace": namespace, "name": format!("{cluster}-autoscaler")},
        "spec": {"replicas": 1, "selector": {"matchLabels": labels}, "template": pod},
        "status": {"replicas": 1, "unavailableReplicas": 1},
    })
}
