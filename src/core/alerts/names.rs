//! The names of the alerts.

use crate::core::causes::{Code, UNKNOWN};

pub const STUCK: &str = "ProvisioningStuck";
pub const STUCK_CRITICAL: &str = "ProvisioningStuckCritical";
pub const DEGRADED: &str = "SubjectDegraded";
pub const LONG_STUCK: &str = "ProvisioningLongStuck";
pub const PAUSED_IN_TROUBLE: &str = "SubjectPausedInTrouble";
pub const PAUSED_TOO_LONG: &str = "SubjectPausedTooLong";
pub const CERTIFICATES_EXPIRING: &str = "CertificatesExpiring";
pub const CLOUD_WIDESPREAD: &str = "CloudFaultWidespread";
pub const WIDESPREAD: &str = "FaultWidespread";
pub const CONTROLLER_UNAVAILABLE: &str = "ControllerUnavailable";
pub const QUOTA_USED_UP: &str = "QuotaUsedUp";
pub const QUOTA_NEARLY_USED: &str = "QuotaNearlyUsed";
pub const QUOTA_SHORTFALL: &str = "QuotaShortfall";
pub const NO_ROOM_TO_UPGRADE: &str = "NoRoomToUpgrade";
pub const OBJECTIVE_MISSED: &str = "ObjectiveMissed";
pub const SOURCE_DOWN: &str = "StagewatchSourceDown";
pub const REPLICA_BLIND: &str = "StagewatchReplicaBlind";
pub const OUTDATED: &str = "StagewatchOutdated";
pub const ABSENT: &str = "StagewatchAbsent";

/// The alerts whose severity a site sets by their name.
pub const WITH_OWN_SEVERITY: [&str; 16] = [
    LONG_STUCK,
    PAUSED_IN_TROUBLE,
    PAUSED_TOO_LONG,
    CERTIFICATES_EXPIRING,
    CLOUD_WIDESPREAD,
    WIDESPREAD,
    CONTROLLER_UNAVAILABLE,
    QUOTA_USED_UP,
    QUOTA_NEARLY_USED,
    QUOTA_SHORTFALL,
    NO_ROOM_TO_UPGRADE,
    OBJECTIVE_MISSED,
    SOURCE_DOWN,
    REPLICA_BLIND,
    OUTDATED,
    ABSENT,
];

pub fn of_cause(code: Code) -> String {
    if code == UNKNOWN {
        return STUCK.to_owned();
    }
    let mut name = "Provisioning".to_owned();
    for word in code.as_str().split('_') {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name
}
