//! The listener on which hosts say that they have booted, and the MachineConfigs that make them.

use std::fs;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::objects::{ago, host, lab, machine};
use crate::support::http::plain_client;
use crate::support::poll::until;
use crate::support::ports::Ports;
use crate::support::process::{Process, run};
use crate::support::stagewatch::Stagewatch;

const TOKEN: &str = "0123456789abcdef0123";
const MAC: &str = "52:54:00:00:00:01";
const VERDICT: &str = "stuck node_join node_not_joined";

fn config(address: &str) -> Value {
    json!({"boot_callback": {"listen_address": address, "url": format!("http://{address}"), "token_file": "token"}})
}

/// The unit's shell command, with its header file in the home folder, and these words in place of the host's own.
fn units_command(stagewatch: &Stagewatch, words: &str) -> Command {
    run(stagewatch.command("generate").args(["--out", "pack"]));
    let text =
        fs::read_to_string(stagewatch.path("pack/machineconfig/99-worker-stagewatch-boot-callback.yaml"));
    let ignition = serde_saphyr::from_str::<Value>(&text.unwrap()).unwrap()["spec"]["config"].take();
    let (header, unit) = (&ignition["storage"]["files"][0], &ignition["systemd"]["units"][0]);
    assert_eq!((&header["mode"], &unit["enabled"]), (&json!(0o600), &json!(true)));
    let (_, encoded) = header["contents"]["source"].as_str().unwrap().split_once(',').unwrap();
    fs::write(stagewatch.path("header"), BASE64_STANDARD.decode(encoded).unwrap()).unwrap();
    fs::write(stagewatch.path("words"), words).unwrap();
    let script = unit["contents"].as_str().unwrap().split('\'').nth(1).unwrap();
    let script = script
        .replace(header["path"].as_str().unwrap(), "header")
        .replace("/sys/class/net/*/address /proc/sys/kernel/hostname", "words");
    let mut command = Command::new("sh");
    command.current_dir(stagewatch.path("")).args(["-c", &script]);
    command
}

#[test]
fn only_a_known_host_with_the_token_is_heard_and_its_call_resolves_nothing() {
    let (lab, ports) = (lab(), Ports::reserve());
    let consumer = json!({"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "name": "m"});
    let status = json!({"provisioning": {"state": "provisioned"}, "operationHistory": {"provision": {"start": ago(60), "end": ago(50)}}});
    let spec = json!({"online": true, "consumerRef": consumer, "bootMACAddress": MAC});
    lab.api.apply_all(&[machine("m", "Provisioned"), host("h", spec, status)]);
    let address = format!("127.0.0.1:{}", ports.first);
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config(&address));
    fs::write(stagewatch.path("token"), format!("{TOKEN}\n")).unwrap();
    let server = stagewatch.serve();
    server.wait_for_verdict("h", VERDICT);
    let message = || server.report().subject("h")["cause"]["message"].to_string();

    for (path, token, body, status) in [
        ("/boot", "another-token", MAC.to_owned(), 401),
        ("/metrics", TOKEN, MAC.to_owned(), 404),
        ("/boot", TOKEN, "52:54:00:00:00:02 stranger".to_owned(), 404),
        ("/boot", TOKEN, format!("{MAC:<5000}"), 413),
    ] {
        let request = plain_client().post(format!("http://{address}{path}")).bearer_auth(token).body(body);
        assert_eq!(request.send().unwrap().status(), status, "{path}");
    }
    assert!(message().contains("no sign of a boot"), "{}", message());

    run(&mut units_command(&stagewatch, &format!("00:00:00:00:00:00\n{MAC}\nlocalhost\n")));
    until("the boot to be evidence", message, |said| {
        said.contains("It booted at") && said.contains("never joined")
    });
    assert_eq!(server.metrics().verdict("h"), VERDICT);
    assert!(!server.log().contains(TOKEN));
}

#[test]
fn a_short_token_is_refused() {
    let stagewatch = Stagewatch::without_credentials(config("127.0.0.1:0"));
    fs::write(stagewatch.path("token"), "short").unwrap();
    let finished = Process::spawn(stagewatch.command("generate").args(["--out", "pack"])).wait();
    assert!(finished.code == Some(2) && finished.stderr.contains("16 or more"), "{finished:#?}");
}
