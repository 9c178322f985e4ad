//! Evidence that is fetched only when a judgement asks for it.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::core::erased::Erased;
use crate::core::facts::{Key, Str};

/// A request to a source. Its content is of a type that the judgement and that source share.
#[derive(Clone, Debug)]
pub struct EvidenceRequest(Arc<dyn Erased>);

impl EvidenceRequest {
    pub fn new(request: impl Erased) -> Self {
        Self(Arc::new(request))
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        let content: &dyn Any = &*self.0;
        content.downcast_ref()
    }
}

impl PartialEq for EvidenceRequest {
    fn eq(&self, other: &Self) -> bool {
        Erased::equals(&*self.0, &*other.0)
    }
}

/// What all judgements ask for at present.
#[derive(Debug, Default)]
pub struct EvidenceRequests(pub Vec<EvidenceRequest>);

impl EvidenceRequests {
    /// The requests of one type. Several subjects may make the same one.
    pub fn each<T: Any>(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter_map(EvidenceRequest::get)
    }

    /// The requests of one type, each once and in order.
    pub fn distinct<T: Any + Clone + Ord>(&self) -> BTreeSet<T> {
        self.each().cloned().collect()
    }
}

/// Evidence that would help if the subject turns out to be in trouble.
#[derive(Clone, Debug)]
pub struct OptionalEvidence {
    /// `None` if no source can fetch it.
    pub request: Option<EvidenceRequest>,
    /// The request has not been tried yet.
    pub pending: bool,
    /// What to list under missing evidence.
    pub missing: Option<String>,
    /// It is requested also while the subject is within its budget.
    pub always: bool,
}

/// Asks for the objects inside a subject's own Kubernetes cluster. The engine drops them when the request ends.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkloadRequest {
    pub cluster: Key,
    pub namespaces: Vec<Str>,
}
