//! Installs on a real API server, then runs the binary with the account's token in the place of the pod.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::helm::{Tools, configuration, documents, items, of_kind};
use crate::support::capi::{Cluster, Step};
use crate::support::controller::Capo;
use crate::support::crds::{self, crd};
use crate::support::kubeconfig::Kubeconfig;
use crate::support::lab::Lab;
use crate::support::paths::in_repository;
use crate::support::process::{Process, run};
use crate::support::stagewatch::Stagewatch;
use crate::support::upstream;

/// A Secret holds at most 1 MiB. Half of that leaves warning enough as the pack grows.
const LARGEST_RELEASE: usize = 512 << 10;

fn kubectl(tools: &Tools, arguments: &str) -> String {
    run(tools.command("kubectl").args(arguments.split(' ')))
}

/// With the CRDs of every platform.
fn cluster() -> (Lab, Tools) {
    let lab = Lab::with_cluster_api();
    let mut others = vec![
        crd("metal3.io", "v1alpha1", "BareMetalHost"),
        crd("machine.openshift.io", "v1beta1", "Machine"),
        crd("machine.openshift.io", "v1beta1", "MachineSet"),
        crd("caas.azimuth.stackhpc.com", "v1alpha1", "Cluster"),
        crd("scheduling.azimuth.stackhpc.com", "v1alpha1", "Lease"),
    ];
    for kind in ["ClusterVersion", "ClusterOperator", "Infrastructure"] {
        let mut wide = crd("config.openshift.io", "v1", kind);
        wide["spec"]["scope"] = "Cluster".into();
        others.push(wide);
    }
    crds::install(&lab.api, &others);
    Cluster::new("team-a", "demo").at(Step::Ready).apply(&lab.api);
    let labels = json!({"app": "metal"});
    lab.api.apply(&json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"namespace": "baremetal-operator-system", "name": "baremetal-operator"},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "manager", "image": "bmo"}]}},
        },
    }));
    let admin = Tools::with_kubeconfig(&lab.kubeconfig.text());
    (lab, admin)
}

/// Installs prometheus-operator's CRDs: upstream's if they are at hand, which validate the objects too.
fn install_operator_crds(lab: &Lab, admin: &Tools) {
    if let Some(folder) = upstream::find("crds/prometheus-operator") {
        run(admin.command("kubectl").args(["create", "-f"]).arg(folder));
        crds::wait_until_established(&lab.api);
    } else {
        crds::install(&lab.api, &crds::prometheus_operator());
    }
}

fn account(lab: &Lab, admin: &Tools, namespace: &str) -> Kubeconfig {
    let mut kubeconfig = lab.kubeconfig.clone();
    kubeconfig.user["token"] =
        kubectl(admin, &format!("-n {namespace} create token stagewatch")).trim().into();
    kubeconfig
}

/// Serves with the installed configuration and account. Returns the sources and the controllers that it sees.
#[track_caller]
fn assert_sees_all(lab: &Lab, admin: &Tools, namespace: &str) -> [BTreeSet<String>; 2] {
    let mut config =
        configuration(&lab.api.get_path(&format!("/api/v1/namespaces/{namespace}/configmaps/stagewatch")));
    config["state_file"] = "state.json".into();
    let stagewatch = Stagewatch::new(&account(lab, admin, namespace), config);
    let server = stagewatch.serve();
    server.wait_for_verdict("demo", "ready");
    let metrics = server.wait_for("every source to be up", |metrics| {
        metrics.select("source_up", &[]).iter().all(|sample| sample.value == 1.0)
    });
    assert!(!server.log().contains("permission"), "{}", server.log());
    [("source_up", "source"), ("controller_up", "controller")]
        .map(|(name, label)| metrics.select(name, &[]).iter().map(|it| it.label(label).to_owned()).collect())
}

#[test]
fn the_installed_account_has_every_source_up_and_can_neither_write_nor_read_a_secret() {
    let (lab, admin) = cluster();
    install_operator_crds(&lab, &admin);
    let capo = Capo::deploy(&lab.api);
    kubectl(&admin, "create namespace watch");
    kubectl(&admin, "label namespace watch pod-security.kubernetes.io/warn=restricted");
    let email = json!({"smarthost": "mail.example:25", "from": "a@example.org", "operator": "b@example.org", "tenant": "c@example.org"});
    let receivers = json!({"slack": {"channel": "#ops"}, "pagerduty": {}, "email": email, "webhook_url": "https://hook.example"});
    let mut values = json!({"config": {"alertmanager": receivers}});
    let installed = Process::spawn(&mut admin.helm("install", "watch", &values)).wait();
    assert!(installed.code == Some(0) && !installed.stderr.contains("PodSecurity"), "{installed:#?}");
    let made = kubectl(&admin, "-n watch get servicemonitors,prometheusrules,alertmanagerconfigs -o name");
    assert_eq!(made.lines().count(), 3, "{made}");
    let release = lab.api.get_path("/api/v1/namespaces/watch/secrets/sh.helm.release.v1.stagewatch.v1");
    assert!(release["data"]["release"].as_str().unwrap().len() / 4 * 3 < LARGEST_RELEASE);

    let [sources, controllers] = assert_sees_all(&lab, &admin, "watch");
    assert!(["kubernetes", "kubernetes_events", "controller_logs"].iter().all(|it| sources.contains(*it)));
    assert_eq!(Vec::from_iter(controllers), ["capo-controller-manager"], "bare metal is off");
    capo.wait_until_followed();

    values["config"]["kubernetes"] = json!({"platforms": ["capi", "caas", "baremetal", "openshift"]});
    values["persistence"] = json!({"enabled": true});
    run(&mut admin.helm("upgrade", "watch", &values));
    let [_, controllers] = assert_sees_all(&lab, &admin, "watch");
    assert!(controllers.contains("baremetal-operator"), "{controllers:?}");

    let pod = Tools::with_kubeconfig(&account(&lab, &admin, "watch").text());
    for refused in [
        "get secrets --all-namespaces",
        "-n watch get secret sh.helm.release.v1.stagewatch.v1",
        "-n watch create configmap new",
        "-n team-a delete clusters.cluster.x-k8s.io demo",
    ] {
        let finished = Process::spawn(pod.command("kubectl").args(refused.split(' '))).wait();
        assert!(finished.stderr.contains("forbidden"), "{refused}: {finished:#?}");
    }
    for object in
        documents(&run(admin.command("helm").args(["get", "manifest", "stagewatch", "-n", "watch"])))
    {
        let verbs = items(&object["rules"]).iter().flat_map(|rule| items(&rule["verbs"]));
        assert!(
            verbs.map(Value::as_str).all(|verb| matches!(verb, Some("get" | "list" | "watch"))),
            "{object}"
        );
    }
}

#[test]
fn a_tenant_installs_it_in_their_namespace_with_roles_alone_and_no_prometheus_operator() {
    let (lab, admin) = cluster();
    let tenant = Tools::with_kubeconfig(&lab.user("tenant").text());
    kubectl(&admin, "-n team-a create role owner --verb=* --resource=*.*");
    kubectl(&admin, "-n team-a create rolebinding owner --role=owner --serviceaccount=default:tenant");

    let values = json!({"config": {"kubernetes": {"namespaces": ["team-a"], "platforms": ["capi", "caas", "baremetal"]}}});
    run(&mut tenant.helm("install", "team-a", &values));
    let [sources, _] = assert_sees_all(&lab, &admin, "team-a");
    assert!(sources.contains("kubernetes"), "{sources:?}");
}

#[test]
fn kubectl_installs_the_plain_manifests_and_then_the_pack() {
    let (lab, admin) = cluster();
    let base = documents(&kubectl(&admin, "kustomize deploy/kubernetes/base"));
    for role in of_kind(&base, "Role") {
        kubectl(&admin, &format!("create namespace {}", role["metadata"]["namespace"].as_str().unwrap()));
    }
    let _capo = Capo::deploy(&lab.api);
    kubectl(&admin, "apply -k deploy/kubernetes/base");
    let [sources, _] = assert_sees_all(&lab, &admin, "stagewatch");
    assert!(sources.contains("controller_logs"), "{sources:?}");

    install_operator_crds(&lab, &admin);
    kubectl(&admin, "apply --server-side -k deploy/kubernetes/monitoring");
    kubectl(&admin, "-n stagewatch get servicemonitor/stagewatch prometheusrule/stagewatch");
    let fleet = lab.api.get_path("/api/v1/namespaces/stagewatch/configmaps/stagewatch-fleet");
    let committed = fs::read_to_string(in_repository("dashboards/stagewatch-fleet.json"));
    assert!(fleet["data"]["stagewatch-fleet.json"] == committed.unwrap());
    assert_eq!(fleet["metadata"]["labels"]["grafana_dashboard"], "1");
}
