//! What can be checked of the image, the Compose file, the units and the workflows with no engine and no init.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::helm::{Tools, items, read};
use crate::support::paths::in_repository;
use crate::support::process::{Process, run};
use crate::support::stagewatch::Stagewatch;

const BINARY: &str = env!("CARGO_BIN_EXE_stagewatch");

#[test]
fn the_compose_file_mounts_files_that_exist_and_opens_ports_only_on_loopback() {
    let arguments = ["-f", "deploy/compose/compose.yaml", "config", "--format", "json"];
    let project: Value =
        serde_json::from_str(&run(Tools::new().command("docker-compose").args(arguments))).unwrap();
    let all = |key| project["services"].as_object().unwrap().values().flat_map(move |it| items(&it[key]));
    assert_eq!(all("ports").map(|port| &port["host_ip"]).collect::<Vec<_>>(), ["127.0.0.1"; 4]);
    for mount in all("volumes").filter(|mount| mount["type"] == "bind") {
        assert!(Path::new(mount["source"].as_str().unwrap()).is_file(), "{mount}");
    }
}

#[test]
fn prometheus_and_alertmanager_accept_what_compose_gives_them_and_nothing_is_sent() {
    let pack = Stagewatch::without_credentials(read(in_repository("deploy/compose/stagewatch.yaml")));
    run(pack.command("generate").args(["--out", "pack"]));
    let prometheus = fs::read_to_string(in_repository("deploy/compose/prometheus.yaml")).unwrap();
    fs::write(pack.path("prometheus.yaml"), prometheus.replace("/pack/", "pack/")).unwrap();
    let (tools, routing) = (Tools::new(), pack.path("pack/alerts/alertmanager/alertmanager.yaml"));
    run(tools.command("promtool").args(["check", "config"]).arg(pack.path("prometheus.yaml")));
    run(tools.command("amtool").arg("check-config").arg(&routing));
    assert!(!fs::read_to_string(routing).unwrap().contains("_configs"));
}

#[test]
fn systemd_has_no_complaint_about_the_units() {
    let tools = Tools::new();
    for name in ["stagewatch.service", "stagewatch-sunbeam.service"] {
        let unit = fs::read_to_string(in_repository("deploy/systemd").join(name)).unwrap();
        let copy = tools.home().join(name);
        fs::write(&copy, unit.replace("/usr/local/bin/stagewatch", BINARY)).unwrap();
        // An unknown key is only a warning, and the machine's own units may have some.
        let finished = Process::spawn(tools.command("systemd-analyze").arg("verify").arg(copy)).wait();
        assert!(finished.code == Some(0) && !finished.stderr.contains(name), "{finished:#?}");
    }
}

#[test]
fn actionlint_accepts_the_workflows() {
    // Named, because actionlint finds them itself only in a Git checkout.
    let workflows =
        fs::read_dir(in_repository(".github/workflows")).unwrap().map(|file| file.unwrap().path());
    assert_eq!(run(Tools::new().command("actionlint").args(workflows)), "");
}
