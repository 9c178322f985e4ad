//! A seeded fleet gets the same verdicts live, from kubectl's output and from a bundle.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::bundle::comparable;
use crate::support::capi::{Cluster, Step, warning};
use crate::support::lab::Lab;
use crate::support::paths::with_tools;
use crate::support::process::run;
use crate::support::report::Report;
use crate::support::stagewatch::Stagewatch;

const KINDS: &str = "clusters,kubeadmcontrolplanes,machinedeployments,machinesets,machines,openstackclusters,\
    openstackmachines,openstackservers,helmreleases,manifests,deployments,events";
const ERRORS: [&str; 3] = ["Quota exceeded for cores", "No valid host was found", "something new"];

#[test]
fn live_saved_and_gathered_verdicts_agree() {
    let (lab, mut random) = (Lab::with_cluster_api(), fastrand::Rng::with_seed(19473));
    for number in 0..24 {
        let mut cluster = Cluster::new(&format!("team-{}", number % 3), &format!("c{number}"));
        cluster = cluster.at(random.choice(Step::ALL).unwrap());
        cluster = if random.bool() { cluster.overdue() } else { cluster };
        cluster = if random.bool() { cluster.over_network_quota() } else { cluster };
        let objects = cluster.apply(&lab.api).objects();
        let of_cloud = objects.iter().filter(|it| it["kind"].as_str().unwrap().starts_with("OpenStack"));
        let about = random.choice(of_cloud.collect::<Vec<_>>()).unwrap();
        lab.api.apply(&warning(about, "Failedcreate", random.choice(ERRORS).unwrap()));
    }
    let config = json!({"definite_after": "0s"});
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config);
    let mut kubectl = Command::new("kubectl");
    kubectl.env("PATH", with_tools()).arg("--kubeconfig").arg(lab.kubeconfig_path());
    kubectl.arg("--cache-dir").arg(stagewatch.path("cache")).args(["get", KINDS, "-A", "-o", "yaml"]);
    fs::write(stagewatch.path("saved.yaml"), run(&mut kubectl)).unwrap();

    let explain =
        |more: &[&str]| Report::parse(&stagewatch.explain(&[&["-o", "json"], more].concat()).stdout);
    let (live, saved) = (explain(&[]), explain(&["--from", "saved.yaml"]));
    let verdicts = |report: &Report| (0..24).map(|it| report.verdict(&format!("c{it}"))).collect::<Vec<_>>();
    assert_eq!(verdicts(&saved), verdicts(&live));
    assert_eq!(comparable(&stagewatch.gather().report.0), comparable(&live.0));
    let kinds: std::collections::BTreeSet<_> = verdicts(&live).into_iter().collect();
    assert!(kinds.len() >= 6 && !kinds.contains(""), "the fleet is too plain to show much: {kinds:?}");
}
