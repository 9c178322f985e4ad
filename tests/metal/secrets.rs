//! Credentials that are planted wherever an install leaves them.

use serde_json::json;

use super::files::{file, write};
use super::objects::{record, unregistered, waiting_log};
use crate::support::stagewatch::Stagewatch;

const PLANTED: &str = "pLaNtEd";

#[test]
fn the_kubeadmin_password_the_pull_secret_and_bmc_credentials_are_in_no_output() {
    let pull_secret = json!({"auths": {"registry.example": {"auth": PLANTED}}}).to_string();
    let login = format!("Login to the console with user: \"kubeadmin\", and password: \"{PLANTED}\"");
    let refused = |what: String| {
        let error = format!("failed to create install config: invalid \"install-config.yaml\" file: {what}");
        record(9, "debug", "OpenShift Installer 4.18.9") + &record(9, "error", &error)
    };
    let ipmi = format!(
        "IPMI call failed: power status: ipmitool -H 192.0.2.9 -U {PLANTED} -P {PLANTED} power status"
    );
    let redfish = format!("Unable to connect to https://{PLANTED}:{PLANTED}@192.0.2.9/redfish/v1/");
    let mut host = unregistered("a", &ipmi);
    host["spec"]["bmc"]["address"] = format!("ipmi://{PLANTED}:{PLANTED}@192.0.2.9").into();
    let node = json!({
        "uuid": "1", "name": "openshift-machine-api~a", "provision_state": "enroll", "last_error": redfish,
        "driver_info": {"ipmi_username": PLANTED}, "instance_info": {"configdrive": PLANTED},
    });
    for (log, shown) in [
        (
            waiting_log(90)
                + &record(80, "info", "API v1.31.7 up")
                + &record(5, "info", &login)
                + &record(5, "error", &format!("Error: {login}")),
            "Login to the console",
        ),
        (refused(format!("pullSecret: Invalid value: {pull_secret:?}: auth required")), "auth required"),
        (
            refused(format!(
                "hosts[0].BMC: Invalid value: baremetal.BMC{{Username:\"{PLANTED}\", Password:\"{PLANTED}\"}}"
            )),
            "hosts[0].BMC",
        ),
    ] {
        let stagewatch = Stagewatch::without_credentials(json!({"openshift": {"install_dir": "install"}}));
        let files = [
            file(".openshift_install.log", log),
            file("auth/kubeadmin-password", PLANTED),
            file("install-config.yaml", format!("pullSecret: '{pull_secret}'")),
            file("pull-secret.json", &pull_secret),
            file("hosts.json", json!([host, unregistered("b", &redfish)])),
            file(".masters.json", json!({"a": host})),
            file("ironic.json", json!({"nodes": [node]})),
        ];
        write(&stagewatch.path("install"), &files);
        assert!(stagewatch.gather().without(PLANTED).text.contains(shown));
        for form in ["text", "json", "prometheus"] {
            let finished = stagewatch.explain(&["--output", form, "--from", "install"]);
            let output = finished.stdout + &finished.stderr;
            assert!(output.contains("bmc_unreachable") && !output.contains(PLANTED), "{output}");
            assert!(form != "json" || output.contains(shown), "{output}");
        }
    }
}
