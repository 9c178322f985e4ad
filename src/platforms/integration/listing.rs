//! How a platform has objects of its own listed from an OpenStack service, with the session and under the source that
//! read that service's quotas.

use futures::future::BoxFuture;

use super::section::Sections;
use crate::clients::openstack::cloud::Cloud;
use crate::clients::openstack::session::CloudError;
use crate::core::facts::{Kind, Object};

/// Fetches all of a cloud's objects of one kind. The namespace of each key must be the cloud's name.
pub type ReadListing = for<'a> fn(&'a Cloud, &'a Sections) -> BoxFuture<'a, Result<Vec<Object>, CloudError>>;

/// A list that is read from each configured cloud, at the start of each round of its service.
pub struct CloudListing {
    /// The service's name, as in the name of its source.
    pub service: &'static str,
    pub kind: Kind,
    /// While the list cannot be read, its objects stay and count as stale. Otherwise they are withdrawn.
    pub is_kept_on_error: bool,
    pub read: ReadListing,
}
