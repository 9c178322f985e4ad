//! The evidence that each subject's last verdict asked the sources for.

use std::collections::{BTreeMap, BTreeSet};

use crate::core::facts::Key;
use crate::core::judgement::{EvidenceRequest, EvidenceRequests, WorkloadRequest};

/// What one verdict asks for.
#[derive(Default)]
pub struct SubjectRequests {
    pub requests: Vec<EvidenceRequest>,
    /// No source has tried to fetch some of the evidence yet.
    pub pending: bool,
}

#[derive(Default)]
pub struct OpenRequests {
    by_subject: BTreeMap<Key, Vec<EvidenceRequest>>,
    pending_subjects: BTreeSet<Key>,
    changed: bool,
}

impl OpenRequests {
    /// Replaces a subject's requests. Returns the workload clusters that the subject has stopped asking about.
    pub fn replace(
        &mut self,
        subject: &Key,
        SubjectRequests { requests, pending }: SubjectRequests,
    ) -> Vec<Key> {
        let earlier = self.by_subject.remove(subject).unwrap_or_default();
        self.changed |= earlier != requests;
        let dropped_clusters = workload_clusters(&earlier)
            .filter(|cluster| !asks_for_workload(&requests, cluster))
            .cloned()
            .collect();

        if !requests.is_empty() {
            self.by_subject.insert(subject.clone(), requests);
        }
        if pending {
            self.pending_subjects.insert(subject.clone());
        } else {
            self.pending_subjects.remove(subject);
        }
        dropped_clusters
    }

    /// Whether any subject asks for the objects inside this cluster.
    pub fn include_workload(&self, cluster: &Key) -> bool {
        self.by_subject.values().any(|requests| asks_for_workload(requests, cluster))
    }

    pub fn any_pending(&self) -> bool {
        !self.pending_subjects.is_empty()
    }

    /// The requests of all subjects, if they have changed since the last call.
    pub fn take_changed(&mut self) -> Option<EvidenceRequests> {
        if !std::mem::take(&mut self.changed) {
            return None;
        }
        Some(EvidenceRequests(self.by_subject.values().flatten().cloned().collect()))
    }
}

fn workload_clusters(requests: &[EvidenceRequest]) -> impl Iterator<Item = &Key> {
    requests.iter().filter_map(EvidenceRequest::get::<WorkloadRequest>).map(|request| &request.cluster)
}

fn asks_for_workload(requests: &[EvidenceRequest], cluster: &Key) -> bool {
    workload_clusters(requests).any(|requested| requested == cluster)
}
