//! What `oc adm must-gather` writes, as a folder and as an archive.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use super::files::{Files, explain, file, gzip, header, offline, tar, write};
use super::objects::{CLUSTER, NAMESPACE, NO_BMC, ago, host, machine, machine_set, unregistered};
use crate::support::report::Report;

const TOP: &str = "must-gather.local.1/image-sha256-0123";
const VERDICT: &str = "stuck workers bmc_unreachable";
const MIB: usize = 1 << 20;

fn gathered() -> Files {
    let yaml = |path: String, mut object: Value| {
        object["metadata"]["creationTimestamp"] = json!(ago(120));
        file(format!("{TOP}/{path}.yaml"), format!("---\n{}", serde_saphyr::to_string(&object).unwrap()))
    };
    let namespaced = |path: &str, object| yaml(format!("namespaces/{NAMESPACE}/{path}"), object);
    let global = |path: &str, object| yaml(format!("cluster-scoped-resources/{path}"), object);
    let infrastructure = json!({
        "metadata": {"name": "cluster"}, "status": {"apiServerURL": "https://api.edge.example:6443", "platform": "BareMetal"},
    });
    let node = json!({
        "apiVersion": "v1", "kind": "Node", "metadata": {"name": "cp-0", "labels": {"node-role.kubernetes.io/master": ""}},
        "status": {"conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": ago(125)}]},
    });
    let list = json!({"apiVersion": "config.openshift.io/v1", "kind": "InfrastructureList", "items": [infrastructure]});
    vec![
        file(format!("{TOP}/timestamp"), ago(0)),
        file(format!("{TOP}/etcd_info/member_list.json"), "{}"),
        file(format!("{TOP}/namespaces/openshift-etcd/pods/etcd/etcd/etcd/logs/current.log"), "of no use"),
        global("config.openshift.io/infrastructures", list),
        global("core/nodes/cp-0", node),
        namespaced("machine.openshift.io/machinesets/workers", machine_set(1)),
        namespaced("machine.openshift.io/machines/m", machine("m", "Provisioning")),
        namespaced("metal3.io/baremetalhosts/h", unregistered("h", NO_BMC)),
    ]
}

#[test]
fn a_must_gather_is_read_as_a_folder_and_as_an_archive_without_a_warning() {
    let stagewatch = offline();
    write(&stagewatch.path(""), &gathered());
    fs::write(stagewatch.path("gather.tar.gz"), gzip(&tar(&gathered()))).unwrap();
    for path in ["must-gather.local.1", "gather.tar.gz"] {
        let (report, finished) = explain(&stagewatch, &["--now", &ago(0).to_string(), "--from", path]);
        assert_eq!((report.verdict(CLUSTER).as_str(), finished.stderr.as_str()), (VERDICT, ""), "{path}");
    }
}

/// Members of a gzip file may follow each other, so one compressed MiB makes a log of any size.
fn packed_log(path: &str, line: &str, size: usize) -> Vec<u8> {
    let mut start = tar::Builder::new(Vec::new());
    start.append_data(&mut header(size * MIB), format!("{TOP}/{path}"), std::io::empty()).unwrap();
    let member = gzip(format!("{line:<255}\n").repeat(MIB / 256).as_bytes());
    [gzip(start.get_ref()), member.repeat(size)].concat()
}

/// The peak in MiB, over logs of these sizes: one of no use, and one that is read.
fn peak_memory(unused: usize, read: usize) -> usize {
    let about = format!(r#""msg":"provisioner is not ready","baremetalhost":"{NAMESPACE}/going""#);
    let waiting = format!(r#"{{"level":"info","ts":{},{about}}}"#, ago(1).as_second());
    let operator = format!(
        "namespaces/{NAMESPACE}/pods/metal3/metal3-baremetal-operator/metal3-baremetal-operator/logs/current.log"
    );
    let mut going = host("going", json!({}), json!({"provisioning": {"state": "provisioned"}}));
    going["metadata"]["deletionTimestamp"] = json!(ago(120));
    let going = file(format!("{TOP}/namespaces/{NAMESPACE}/metal3.io/baremetalhosts/going.yaml"), going);
    let parts = [
        packed_log("audit_logs/kube-apiserver/audit.log", "{}", unused),
        packed_log(&operator, &waiting, read),
        gzip(&tar(&[gathered(), vec![going]].concat())),
    ];
    let stagewatch = offline();
    fs::write(stagewatch.path("gather.tar.gz"), parts.concat()).unwrap();
    let output = Command::new("/usr/bin/time")
        .args([
            "-o",
            "peak",
            "-f",
            "%M",
            env!("CARGO_BIN_EXE_stagewatch"),
            "explain",
            "-o",
            "json",
            "--from",
            "-",
        ])
        .env_clear()
        .env("HOME", stagewatch.path(""))
        .current_dir(stagewatch.path(""))
        .stdin(File::open(stagewatch.path("gather.tar.gz")).unwrap())
        .output()
        .expect("GNU time, which scripts/test installs");
    let report = Report::parse(&String::from_utf8(output.stdout).unwrap());
    assert_eq!(report.verdict(CLUSTER), VERDICT);
    assert_eq!(report.verdict("going"), "stuck deletion ironic_unreachable", "only the log tells this");
    let kib: usize =
        fs::read_to_string(stagewatch.path("peak")).unwrap().lines().last().unwrap().parse().unwrap();
    println!("{} MiB of logs took {} MiB of memory", unused + read, kib / 1024);
    kib / 1024
}

#[test]
fn a_must_gather_is_streamed() {
    assert!(peak_memory(120, 1) < 100);
}

#[test]
#[ignore = "takes over half a minute without optimisation"]
fn a_must_gather_of_a_gigabyte_takes_under_200_megabytes() {
    assert!(peak_memory(768, 256) < 190);
}
