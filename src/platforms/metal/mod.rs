//! Bare metal: the platforms `baremetal_host` and `openshift`.
//!
//! ```text
//! install -> operators -> MachineSet -> Machine -> BareMetalHost -> Ironic node
//!         -> the bootstrap machine's services                   -> Node, CSR
//! ```

mod bootstrap;
mod clock;
mod cluster;
mod errors;
pub mod host;
pub mod install;
pub mod ironic;
mod join;
mod workers;

use super::controllers::CONTROLLER_DOWN;
use super::{Finding, StageProgress, TOLD_BY_TEXT, View};
use crate::causes::{Speaker, UNKNOWN};
use crate::facts::Key;

const MACHINE_API: &str = "openshift-machine-api";
const NO_CALLBACK: &str = "host_no_callback";
const NOT_JOINED: &str = "node_not_joined";
const SERVICE_FAILED: &str = "bootstrap_service_failed";

const PRECEDENCE: &[&str] = &[
    TOLD_BY_TEXT,
    "install_config_invalid",
    "bootstrap_vm_failed",
    "disk_full",
    "release_image_pull_failed",
    "image_checksum_mismatch",
    "image_download_failed",
    SERVICE_FAILED,
    "bmc_certificate_untrusted",
    "bmc_credentials_invalid",
    "host_config_invalid",
    "virtual_media_failed",
    "bmc_unreachable",
    "power_failed",
    "root_device_not_found",
    NO_CALLBACK,
    "cleaning_failed",
    "inspection_failed",
    "deploy_failed",
    "csr_pending",
    NOT_JOINED,
    CONTROLLER_DOWN,
    "ironic_unreachable",
    "no_host_available",
    "workers_missing",
    "api_server_unreachable",
    "operator_degraded",
    "deletion_blocked",
    UNKNOWN,
];

/// A finding with the cause that its text tells, or `unknown`.
fn told(view: &View, platform: &'static str, key: &Key, text: &str) -> Finding {
    match view.catalogue.classify(text, Speaker::On(platform)) {
        Some((cause, detail)) => Finding::new(&cause.code, key, text).detail(&detail),
        None => Finding::new(UNKNOWN, key, text),
    }
}

/// Hosts that fail alike, and the install that waits for them, share a scope and so a notification.
fn share_scopes(findings: &mut [Finding]) {
    for evidence in findings.iter_mut().map(|finding| &mut finding.evidence) {
        evidence.scope = match &*evidence.code {
            CONTROLLER_DOWN => super::controllers::scope(crate::facts::Controller::BareMetalOperator.name()),
            code => format!("hosts/{code}"),
        };
    }
}

/// The first `done` of `names` are complete. Each ends where the next begins.
fn progress<const N: usize>(
    names: [&'static str; N],
    done: usize,
    starts: [Option<jiff::Timestamp>; N],
    end: Option<jiff::Timestamp>,
) -> Vec<StageProgress> {
    let stage = |(index, name): (usize, &'static str)| {
        let finished = starts
            .get(index + 1)
            .copied()
            .unwrap_or(end)
            .filter(|at| index < done && Some(*at) >= starts[index]);
        StageProgress {
            name,
            complete: Some(index < done),
            started: starts[index].filter(|_| finished.is_some()),
            finished,
        }
    };
    names.into_iter().enumerate().map(stage).collect()
}
