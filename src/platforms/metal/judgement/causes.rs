//! How hosts and installs name, rank and share their causes.

use crate::core::causes::ErrorSource;
use crate::core::causes::codes::{CONTROLLER_DOWN, DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::Key;
use crate::core::judgement::{Finding, Platform, Rank, View, controllers};
use crate::platforms::metal::codes;
use crate::platforms::metal::controllers::BAREMETAL_OPERATOR;

/// The order of causes on both platforms, the deepest first.
pub const PRECEDENCE: &[Rank] = &[
    Rank::Unlisted,
    Rank::Cause(codes::INSTALL_CONFIG_INVALID),
    Rank::Cause(codes::BOOTSTRAP_VM_FAILED),
    Rank::Cause(codes::DISK_FULL),
    Rank::Cause(codes::RELEASE_IMAGE_PULL_FAILED),
    Rank::Cause(codes::IMAGE_CHECKSUM_MISMATCH),
    Rank::Cause(codes::IMAGE_DOWNLOAD_FAILED),
    Rank::Cause(codes::BOOTSTRAP_SERVICE_FAILED),
    Rank::Cause(codes::BMC_CERTIFICATE_UNTRUSTED),
    Rank::Cause(codes::BMC_CREDENTIALS_INVALID),
    Rank::Cause(codes::HOST_CONFIG_INVALID),
    Rank::Cause(codes::VIRTUAL_MEDIA_FAILED),
    Rank::Cause(codes::BMC_UNREACHABLE),
    Rank::Cause(codes::POWER_FAILED),
    Rank::Cause(codes::ROOT_DEVICE_NOT_FOUND),
    Rank::Cause(codes::HOST_NO_CALLBACK),
    Rank::Cause(codes::CLEANING_FAILED),
    Rank::Cause(codes::INSPECTION_FAILED),
    Rank::Cause(codes::DEPLOY_FAILED),
    Rank::Cause(codes::CSR_PENDING),
    Rank::Cause(codes::NODE_NOT_JOINED),
    Rank::Cause(CONTROLLER_DOWN),
    Rank::Cause(codes::IRONIC_UNREACHABLE),
    Rank::Cause(codes::NO_HOST_AVAILABLE),
    Rank::Cause(codes::WORKERS_MISSING),
    Rank::Cause(codes::API_SERVER_UNREACHABLE),
    Rank::Cause(codes::OPERATOR_DEGRADED),
    Rank::Cause(DELETION_BLOCKED),
    Rank::Cause(UNKNOWN),
];

/// A finding with the cause whose patterns match the text, or with `unknown`.
pub fn classify(view: &View, platform: &Platform, object: &Key, text: &str) -> Finding {
    match view.catalogue.classify(text, ErrorSource::Platform(platform.name)) {
        Some((cause, detail)) => Finding::new(cause.code, object, text).detail(&detail),
        None => Finding::new(UNKNOWN, object, text),
    }
}

/// Hosts that fail alike, and the install that waits for them, share a scope and so a notification.
pub fn with_shared_scope(mut finding: Finding) -> Finding {
    finding.evidence.scope = match finding.evidence.code {
        CONTROLLER_DOWN => controllers::scope(BAREMETAL_OPERATOR.name()),
        code => format!("hosts/{code}"),
    };
    finding
}
