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

use super::codes::{
    API_SERVER_UNREACHABLE, BMC_CERTIFICATE_UNTRUSTED, BMC_CREDENTIALS_INVALID, BMC_UNREACHABLE,
    BOOTSTRAP_SERVICE_FAILED, BOOTSTRAP_VM_FAILED, CLEANING_FAILED, CSR_PENDING, DEPLOY_FAILED, DISK_FULL,
    HOST_CONFIG_INVALID, HOST_NO_CALLBACK, IMAGE_CHECKSUM_MISMATCH, IMAGE_DOWNLOAD_FAILED, INSPECTION_FAILED,
    INSTALL_CONFIG_INVALID, IRONIC_UNREACHABLE, NO_HOST_AVAILABLE, NODE_NOT_JOINED, OPERATOR_DEGRADED,
    POWER_FAILED, RELEASE_IMAGE_PULL_FAILED, ROOT_DEVICE_NOT_FOUND, VIRTUAL_MEDIA_FAILED, WORKERS_MISSING,
};
use super::controllers::BAREMETAL_OPERATOR;
use crate::core::causes::ErrorSource;
use crate::core::causes::codes::{CONTROLLER_DOWN, DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::Key;
use crate::core::judgement::{Finding, Rank, Stage, StageProgress, View};

const MACHINE_API: &str = "openshift-machine-api";

const PRECEDENCE: &[Rank] = &[
    Rank::Unlisted,
    Rank::Cause(INSTALL_CONFIG_INVALID),
    Rank::Cause(BOOTSTRAP_VM_FAILED),
    Rank::Cause(DISK_FULL),
    Rank::Cause(RELEASE_IMAGE_PULL_FAILED),
    Rank::Cause(IMAGE_CHECKSUM_MISMATCH),
    Rank::Cause(IMAGE_DOWNLOAD_FAILED),
    Rank::Cause(BOOTSTRAP_SERVICE_FAILED),
    Rank::Cause(BMC_CERTIFICATE_UNTRUSTED),
    Rank::Cause(BMC_CREDENTIALS_INVALID),
    Rank::Cause(HOST_CONFIG_INVALID),
    Rank::Cause(VIRTUAL_MEDIA_FAILED),
    Rank::Cause(BMC_UNREACHABLE),
    Rank::Cause(POWER_FAILED),
    Rank::Cause(ROOT_DEVICE_NOT_FOUND),
    Rank::Cause(HOST_NO_CALLBACK),
    Rank::Cause(CLEANING_FAILED),
    Rank::Cause(INSPECTION_FAILED),
    Rank::Cause(DEPLOY_FAILED),
    Rank::Cause(CSR_PENDING),
    Rank::Cause(NODE_NOT_JOINED),
    Rank::Cause(CONTROLLER_DOWN),
    Rank::Cause(IRONIC_UNREACHABLE),
    Rank::Cause(NO_HOST_AVAILABLE),
    Rank::Cause(WORKERS_MISSING),
    Rank::Cause(API_SERVER_UNREACHABLE),
    Rank::Cause(OPERATOR_DEGRADED),
    Rank::Cause(DELETION_BLOCKED),
    Rank::Cause(UNKNOWN),
];

/// A finding with the cause that its text tells, or `unknown`.
fn told(view: &View, platform: &'static str, key: &Key, text: &str) -> Finding {
    match view.catalogue.classify(text, ErrorSource::Platform(platform)) {
        Some((cause, detail)) => Finding::new(cause.code, key, text).detail(&detail),
        None => Finding::new(UNKNOWN, key, text),
    }
}

/// Hosts that fail alike, and the install that waits for them, share a scope and so a notification.
fn share_scopes(findings: &mut [Finding]) {
    for evidence in findings.iter_mut().map(|finding| &mut finding.evidence) {
        evidence.scope = match evidence.code {
            CONTROLLER_DOWN => crate::core::judgement::controllers::scope(BAREMETAL_OPERATOR.name()),
            code => format!("hosts/{code}"),
        };
    }
}

/// The first `done` of `names` are complete. Each ends where the next begins.
fn progress<const N: usize>(
    names: [Stage; N],
    done: usize,
    starts: [Option<jiff::Timestamp>; N],
    end: Option<jiff::Timestamp>,
) -> Vec<StageProgress> {
    let stage = |(index, name): (usize, Stage)| {
        let finished = starts
            .get(index + 1)
            .copied()
            .unwrap_or(end)
            .filter(|at| index < done && Some(*at) >= starts[index]);
        StageProgress {
            stage: name,
            complete: Some(index < done),
            started: starts[index].filter(|_| finished.is_some()),
            finished,
        }
    };
    names.into_iter().enumerate().map(stage).collect()
}
