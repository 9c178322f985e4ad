//! Mistakes in saving files that no parser would notice, and that would change a verdict in silence.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;

use super::Loader;
use crate::core::causes::redact;
use crate::core::facts::{Fact, Kind, Object, kinds};

/// Tells a slip of the hand from a kind that is merely of no interest.
pub fn is_misspelt(kind: &str) -> bool {
    let other_case = |known: &Kind| known.name() != kind && known.name().eq_ignore_ascii_case(kind);
    !kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        || Kind::all().iter().any(other_case)
}

impl Loader {
    fn objects(&self) -> impl Iterator<Item = &Object> {
        self.facts.iter().filter_map(|fact| if let Fact::Object(it) = fact { Some(&**it) } else { None })
    }

    pub fn review(&mut self) {
        self.reclaim_workloads();
        self.warn_of_copies();
    }

    /// A management cluster's files may happen to lie in a folder such as `~/workload/monday`.
    fn reclaim_workloads(&mut self) {
        let clusters = self.objects().filter(|object| object.key.kind.spec().has_workload);
        let names: BTreeSet<_> = clusters.map(|cluster| cluster.key.name.to_string()).collect();
        let mistaken = self.workloads.extract_if(.., |name, workload| {
            !names.contains(name) && workload.objects.iter().any(|object| object.key.kind.spec().has_workload)
        });
        for (_, workload) in mistaken {
            self.seen.extend(workload.objects.iter().map(|object| object.key.kind));
            self.seen.extend(workload.occurrences.first().map(|_| kinds::EVENT));
            self.facts.extend(workload.objects.into_iter().map(|object| Fact::Object(Box::new(object))));
            self.facts.extend(workload.occurrences.into_iter().map(Fact::Occurrence));
        }
    }

    fn warn_of_copies(&mut self) {
        let mut earlier = HashMap::new();
        let mut changed = BTreeSet::new();
        for object in self.objects() {
            if earlier.insert(&object.key, object).is_some_and(|earlier| earlier != object) {
                changed.insert(&object.key);
            }
        }
        if let Some(key) = changed.first() {
            let (kind, count) = (key.kind.name(), changed.len());
            self.warnings.push(redact::printable(&format!(
                "the files hold differing copies of {kind} {}/{} (objects affected: {count}); the last one read is used",
                key.namespace, key.name
            )));
        }
    }

    /// The latest time that the files mention. They were saved no earlier.
    pub fn newest(&self) -> Option<Timestamp> {
        let latest = |fact: &Fact| match fact {
            Fact::Object(it) => it
                .conditions
                .iter()
                .filter_map(|condition| condition.since())
                .chain(it.created)
                .max()
                .max(it.body.as_ref().and_then(|body| body.newest_time())),
            Fact::Occurrence(remark) => remark.last,
        };
        self.facts.iter().filter_map(latest).max()
    }
}
