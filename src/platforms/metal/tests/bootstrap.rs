//! The journals of the bootstrap machine.

use serde_json::json;

use super::documents::{NO_CALLBACK, failing};
use super::rack::{CLUSTER, Rack};
use crate::platforms::testing::time;

const STARTED: &str = "systemd[1]: Started DHCP Service.";
const FAILED: &str = "systemd[1]: ironic-dnsmasq.service: Failed with result 'exit-code'.";
const BAD_RANGE: &str = "dnsmasq[7]: dnsmasq: bad dhcp-range at line 14";

fn journal(rack: &mut Rack, unit: &str, lines: &[(i64, &str)]) {
    let line =
        |(minute, text): &(i64, &str)| format!("{} vm {text}\n", time(*minute).strftime("%b %d %H:%M:%S"));
    rack.file(
        &format!("log-bundle-1/bootstrap/journals/{unit}.log"),
        lines.iter().map(line).collect::<String>(),
    );
}

/// The API is up, and dnsmasq fails six times from `minute` on.
fn crashing(minute: i64, afterwards: &[(i64, &str)]) -> Rack {
    let mut rack = Rack::with_api();
    let restarts = (minute..minute + 6).flat_map(|at| [(at, STARTED), (at, BAD_RANGE), (at, FAILED)]);
    journal(&mut rack, "ironic-dnsmasq", &restarts.chain(afterwards.iter().copied()).collect::<Vec<_>>());
    rack
}

#[test]
fn a_service_that_keeps_failing_is_the_cause_with_its_own_last_words() {
    let mut rack = crashing(3, &[(9, STARTED)]);
    assert_eq!(rack.verdict(CLUSTER, 40), "stuck bootstrap bootstrap_service_failed");
    assert!(rack.cause(CLUSTER, 40).message.contains("bad dhcp-range"));
}

#[test]
fn a_quiet_service_has_recovered_once_other_logs_go_on_without_another_failure() {
    let mut rack = crashing(3, &[(9, STARTED)]);
    journal(&mut rack, "bootkube", &[(35, "bootkube.sh[2]: Waiting for etcd")]);
    assert_eq!(rack.verdict(CLUSTER, 40), "progressing control_plane");
}

#[test]
fn the_bundle_of_an_earlier_try_is_passed_over() {
    assert_eq!(crashing(-300, &[]).verdict(CLUSTER, 40), "progressing control_plane");
}

#[test]
fn ironics_services_do_not_matter_once_the_hosts_are_deployed() {
    let mut rack = crashing(3, &[]);
    rack.log(&[(30, "info Baremetal control plane finished provisioning.")]);
    assert_eq!(rack.verdict(CLUSTER, 40), "progressing control_plane");
}

#[test]
fn a_pull_that_fails_for_ever_is_the_cause_and_one_that_succeeded_is_not() {
    let retry = (3, "release-image-download.sh[5]: Pull failed. Retrying");
    let done = (4, "systemd[1]: Finished Download the OpenShift Release Image.");
    for (lines, cause) in
        [(&[retry][..], "release_image_pull_failed"), (&[retry, done], "api_server_unreachable")]
    {
        let mut rack = Rack::begun();
        journal(&mut rack, "release-image", lines);
        journal(&mut rack, "journal", lines);
        assert_eq!(rack.verdict(CLUSTER, 40), format!("stuck bootstrap {cause}"));
    }
}

#[test]
fn bootkube_is_the_cause_only_if_the_api_never_came_up() {
    let failed = "systemd[1]: bootkube.service: Failed with result 'exit-code'.";
    let mut rack = Rack::begun();
    journal(&mut rack, "bootkube", &[(10, failed), (30, failed)]);
    assert_eq!(rack.verdict(CLUSTER, 40), "stuck bootstrap bootstrap_service_failed");
    rack.log(&[(41, "info API v1.31.7 up")]);
    assert_eq!(rack.verdict(CLUSTER, 42), "progressing control_plane");
}

#[test]
fn a_full_disk_outranks_the_service_that_it_crashes_and_needs_no_budget() {
    let mut rack = crashing(3, &[]);
    journal(&mut rack, "ironic", &[(4, "ironic[9]: OSError: No space left on device")]);
    assert_eq!(rack.verdict(CLUSTER, 10), "stuck bootstrap disk_full");
}

#[test]
fn a_few_failures_before_a_start_are_only_a_slow_start() {
    let mut rack = Rack::with_api();
    journal(&mut rack, "ironic-dnsmasq", &[(3, FAILED), (4, FAILED), (5, STARTED)]);
    assert_eq!(rack.verdict(CLUSTER, 40), "progressing control_plane");
}

#[test]
fn a_wait_for_an_image_is_the_cause_until_the_script_goes_on() {
    let poll = (3, "startironic.sh[4]: + curl --fail http://localhost/images/rhcos.qcow2");
    let missing = (3, "startironic.sh[4]: curl: (22) The requested URL returned error: 404");
    let next_command = (6, "startironic.sh[4]: + podman run ironic");
    for (lines, verdict) in [
        (&[poll, missing][..], "stuck bootstrap image_download_failed"),
        (&[poll, missing, next_command], "progressing control_plane"),
    ] {
        let mut rack = Rack::with_api();
        journal(&mut rack, "ironic", lines);
        assert_eq!(rack.verdict(CLUSTER, 40), verdict);
    }
}

#[test]
fn a_host_that_never_calls_back_is_blamed_on_the_failing_service() {
    let mut rack = crashing(3, &[]);
    rack.host("h", json!({}), failing("inspecting", "inspection error", NO_CALLBACK));
    assert_eq!(rack.verdict("h", 10), "progressing inspection");
    assert_eq!(rack.verdict("h", 50), "stuck inspection bootstrap_service_failed");
    assert_eq!(rack.cause("h", 50).scope, rack.cause(CLUSTER, 50).scope);
}
