//! `gather` against a live API server. The tests of each other source gather too.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::capi::{Cluster, Step, warning};
use crate::support::controller::Capo;
use crate::support::lab::Lab;
use crate::support::paths::fixture;
use crate::support::process::Process;
use crate::support::stagewatch::Stagewatch;

const SECRET: &str = "hunter2";

#[test]
fn a_bundle_carries_the_log_the_sites_settings_and_the_memory_and_no_secret() {
    let lab = Lab::with_cluster_api();
    let capo = Capo::deploy(&lab.api);
    Cluster::new("biology", "demo").apply(&lab.api);
    capo.log(&fixture("logs/wrong-secret.log"));
    capo.log(&format!(
        "E0302 10:00:00.000000 1 a.go:1] \"Odd\" err=\"GET /v3?token={SECRET}\" password=\"{SECRET}\"\n"
    ));
    Cluster::new("biology", "slow").at(Step::RemainingAddons).apply(&lab.api);
    let deleted = Cluster::new("astronomy", "deleted").apply(&lab.api).object();
    for mut object in Cluster::new("astronomy", "alright").at(Step::Ready).objects() {
        object["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] = SECRET.into();
        object["spec"]["kubeadmConfigSpec"] = json!({"files": [{"content": SECRET}]});
        object["spec"]["valuesSources"] = json!([{"template": SECRET}]);
        lab.api.apply(&object);
    }
    let odd = Cluster::new("astronomy", "odd").apply(&lab.api).objects();
    let infrastructure = odd.iter().find(|object| object["kind"] == "OpenStackCluster").unwrap();
    lab.api.apply(&warning(
        infrastructure,
        "Failed",
        &format!("the moon is full, says https://me:{SECRET}@sky"),
    ));

    let config = json!({
        "definite_after": "1s",
        "namespace_budgets": {"biology": {"capi": {"remaining_addons": "1s"}}},
        "state_file": "state.json",
        "causes": {"extra_files": ["causes.yaml"]},
    });
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config);
    let cause = json!({"code": "full_moon", "meaning": "It is.", "definite": true, "owner": "operator",
        "patterns": ["moon is full"], "next_steps": [{"say": "Wait"}]});
    fs::write(stagewatch.path("causes.yaml"), json!({"causes": [cause]}).to_string()).unwrap();
    let expected = [
        ("demo", "stuck network credentials_invalid"),
        ("slow", "stuck remaining_addons addon_stalled"),
        ("odd", "stuck network full_moon"),
        ("alright", "ready"),
    ];
    let server = stagewatch.serve();
    expected.iter().for_each(|(name, verdict)| drop(server.wait_for_verdict(name, verdict)));
    server.stop();
    lab.api.remove_finalizers(&deleted);
    lab.api.delete(&deleted);
    let state = fs::read(stagewatch.path("state.json")).unwrap();

    let bundle = stagewatch.gather().without(SECRET).without("managedFields");
    assert_eq!(expected.map(|(name, _)| bundle.report.verdict(name)), expected.map(|(_, verdict)| verdict));
    assert_eq!(bundle.report.subjects().len(), 4);
    assert_eq!(fs::read(stagewatch.path("state.json")).unwrap(), state, "the state file is only read");

    let mut confined = stagewatch.command("gather");
    confined.env("STAGEWATCH__KUBERNETES__NAMESPACES", "astronomy");
    crate::support::bundle::Bundle::gather(confined).without("\"slow\"");

    // Only the memory knows of these now.
    lab.kill_api_server();
    let bundle = stagewatch.gather();
    assert_eq!(bundle.report.verdict("demo"), expected[0].1);
    assert_eq!(bundle.report.source("kubernetes")["up"], false);
}

#[test]
fn the_bundle_is_private_replaces_only_an_archive_and_is_not_written_if_nothing_can_be_read() {
    let install = json!({"kubernetes": {"enabled": false}, "openshift": {"install_dir": "."}});
    let gather =
        |from: &Stagewatch, out: &str| Process::spawn(from.command("gather").args(["--out", out])).wait();
    let stagewatch = Stagewatch::without_credentials(install);
    assert_eq!([(); 2].map(|()| gather(&stagewatch, "b.tar.gz").code), [Some(0); 2]);
    assert_eq!(fs::metadata(stagewatch.path("b.tar.gz")).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(
        stagewatch.command("gather").args(["--out", "-"]).output().unwrap().stdout.starts_with(&[0x1f, 0x8b])
    );

    let blind = Stagewatch::without_credentials(json!({}));
    for (out, complaint) in [
        ("config.yaml", "config.yaml exists and is not a gzip archive"),
        ("absent/b.tar.gz", "cannot write absent/b.tar.gz"),
        (".", ". is not a file"),
        ("b.tar.gz", "kubeconfig"),
    ] {
        let finished = gather(&blind, out);
        assert!(finished.code == Some(2) && finished.stderr.contains(complaint), "{finished:#?}");
    }
    assert_eq!(fs::read_dir(blind.path(".")).unwrap().count(), 1);
}
