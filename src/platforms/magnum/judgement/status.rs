//! What Magnum's own `status` and `status_reason` say of a cluster.

use jiff::Timestamp;

use crate::core::causes::codes::{CONTROLLER_DOWN, UNKNOWN};
use crate::core::causes::{Code, ErrorSource};
use crate::core::facts::Key;
use crate::core::judgement::{Current, Finding, Stage, StageProgress, UPGRADE, View, controllers};
use crate::core::report::Observation;
use crate::platforms::capi::judgement::KnownProject;
use crate::platforms::magnum::facts::Record;

#[derive(Clone, Copy)]
pub struct MagnumCluster<'a> {
    pub key: &'a Key,
    pub record: &'a Record,
}

impl<'a> MagnumCluster<'a> {
    /// Its key holds the UUID, and people know the cluster by its name.
    fn title(self) -> String {
        format!("MagnumCluster/{}", self.record.name)
    }

    pub fn is_deleting(self) -> bool {
        self.record.status.starts_with("DELETE_")
    }

    pub fn project(self) -> Option<KnownProject<'a>> {
        let Record { project_id, cloud, .. } = self.record;
        if project_id.is_empty() { None } else { Some(KnownProject { id: project_id, cloud }) }
    }

    /// Appends a stage that only Magnum's status shows, in place of any upgrade, and returns it as the current one.
    /// Its clock is `updated_at`, which moves with any save, so it can only make a wait look shorter than it is.
    pub fn operation(self, stage: Stage, mut stages: Vec<StageProgress>) -> (Vec<StageProgress>, Current) {
        stages.retain(|listed| listed.stage != UPGRADE);
        stages.push(StageProgress::untimed(stage, Some(false)));
        (stages, Current::new(stage, self.record.updated))
    }

    /// A finding about the Magnum cluster itself.
    pub fn finding(self, code: Code, message: &str) -> Finding {
        let mut finding = Finding::new(code, self.key, message);
        finding.evidence.object = self.title();
        finding
    }

    /// Puts the Magnum cluster at the top of the chain of a finding about another object.
    pub fn above(self, mut finding: Finding) -> Finding {
        let object = self.title();
        if finding.evidence.object != object {
            finding.evidence.chain.insert(0, Observation { object, message: self.record.status.to_string() });
        }
        finding
    }

    /// The cause in `status_reason`, if it is a definite one or a failing webhook. The driver talks to both OpenStack
    /// and Kubernetes, so a connection error in its words could be either's.
    pub fn known_reason(self, view: &View) -> Option<Finding> {
        let (cause, detail) = view.catalogue.classify(&self.record.reason, ErrorSource::Cloud)?;
        let finding = self.finding(cause.code, &self.record.reason).detail(&detail);
        if cause.code == CONTROLLER_DOWN {
            // Magnum does not try again, so the error stands although the controller has come back.
            controllers::behind_webhook(view, finding, Some(Timestamp::MAX))
        } else if cause.definite {
            Some(finding)
        } else {
            None
        }
    }

    /// Why Magnum has given up, if it has.
    pub fn failure(self, view: &View) -> Option<Finding> {
        let Record { status, reason, .. } = self.record;
        if !status.ends_with("_FAILED") {
            return None;
        }
        let mut finding = match self.known_reason(view) {
            Some(finding) => finding,
            None if reason.is_empty() => {
                self.finding(UNKNOWN, &format!("Magnum says {status}, and gives no reason."))
            }
            None => self.finding(UNKNOWN, reason),
        };
        finding.evidence.terminal = true;
        Some(finding)
    }
}
