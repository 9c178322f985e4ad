//! The MachineConfigs whose unit tells stagewatch that a host has booted.

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::config::BootCallback;

/// The file on a host that holds the token, which keeps it off curl's command line.
const HEADER_FILE: &str = "/etc/stagewatch-boot-header";

/// The path and content of a MachineConfig for each role, or none unless `boot_callback.url` is set. They hold the token.
pub fn files(config: &BootCallback) -> Result<Vec<(String, Value)>> {
    let Some(url) = &config.url else { return Ok(Vec::new()) };
    let header = STANDARD.encode(format!("Authorization: Bearer {}\n", config.token()?));
    let url = url.trim_end_matches('/');
    // Nothing waits for the unit and its failure is ignored, so it can never hold up a boot.
    let unit = format!(
        "[Unit]\nDescription=Tell stagewatch that this host has booted\n\
         Wants=network-online.target\nAfter=network-online.target\nConditionPathExists=!/var/lib/kubelet/kubeconfig\n\n\
         [Service]\nType=simple\n\
         ExecStart=-/bin/sh -c 'cat /sys/class/net/*/address /proc/sys/kernel/hostname | curl --silent --show-error --fail \
         --noproxy \"*\" --max-time 10 --retry 30 --retry-delay 10 --retry-connrefused --header @{HEADER_FILE} --data-binary @- {url}/boot'\n\n\
         [Install]\nWantedBy=multi-user.target\n"
    );
    Ok(vec![machine_config("master", &header, &unit), machine_config("worker", &header, &unit)])
}

fn machine_config(role: &str, encoded_header: &str, unit: &str) -> (String, Value) {
    let name = format!("99-{role}-stagewatch-boot-callback");
    let header_file = json!({
        "path": HEADER_FILE,
        "mode": 0o600,
        "overwrite": true,
        "contents": {"source": format!("data:;base64,{encoded_header}")},
    });
    let object = json!({
        "apiVersion": "machineconfiguration.openshift.io/v1",
        "kind": "MachineConfig",
        "metadata": {"name": name, "labels": {"machineconfiguration.openshift.io/role": role}},
        "spec": {"config": {
            "ignition": {"version": "3.2.0"},
            "storage": {"files": [header_file]},
            "systemd": {"units": [{"name": "stagewatch-boot-callback.service", "enabled": true, "contents": unit}]},
        }},
    });
    (format!("machineconfig/{name}.yaml"), object)
}
