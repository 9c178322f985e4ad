//! The MachineConfigs whose unit tells stagewatch that a host has booted.

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::config::BootCallback;

const HEADER_FILE: &str = "/etc/stagewatch-boot-header";

/// None unless `boot_callback.url` is set. They hold the token.
pub fn files(config: &BootCallback) -> Result<Vec<(String, serde_json::Value)>> {
    let Some(url) = &config.url else { return Ok(Vec::new()) };
    let header = STANDARD.encode(format!("Authorization: Bearer {}\n", config.token()?));
    let url = url.trim_end_matches('/');
    // Nothing waits for it and its failure is ignored, so it can never hold up a boot.
    let unit = format!(
        "[Unit]\nDescription=Tell stagewatch that this host has booted\n\
         Requests=network-online.target\nAfter=network-online.target\nConditionPathExists=!/var/lib/kubelet/kubeconfig\n\n\
         [Service]\nType=simple\n\
         ExecStart=-/bin/sh -c 'cat /sys/class/net/*/address /proc/sys/kernel/hostname | curl --silent --show-error --fail \
         --noproxy \"*\" --max-time 10 --retry 30 --retry-delay 10 --retry-connrefused --header @{HEADER_FILE} --data-binary @- {url}/boot'\n\n\
         [Install]\nWantedBy=multi-user.target\n"
    );
    let file = |role: &str| {
        let name = format!("99-{role}-stagewatch-boot-callback");
        let object = json!({
            "apiVersion": "machineconfiguration.openshift.io/v1",
            "kind": "MachineConfig",
            "metadata": {"name": name, "labels": {"machineconfiguration.openshift.io/role": role}},
            "spec": {"config": {
                "ignition": {"version": "3.2.0"},
                "storage": {"files": [{"path": HEADER_FILE, "mode": 0o600, "overwrite": true, "contents": {"source": format!("data:;base64,{header}")}}]},
                "systemd": {"units": [{"name": "stagewatch-boot-callback.service", "enabled": true, "contents": unit}]},
            }},
        });
        Ok((format!("machineconfig/{name}.yaml"), object))
    };
    ["master", "worker"].into_iter().map(file).collect()
}
