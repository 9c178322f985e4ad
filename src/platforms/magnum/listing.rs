//! Lists Magnum's clusters in each configured cloud.

use futures::FutureExt;
use serde_json::Value;

use super::facts::Record;
use super::kinds;
use crate::clients::openstack::cloud::Cloud;
use crate::clients::openstack::session::CloudError;
use crate::core::facts::Object;
use crate::platforms::integration::listing::CloudListing;
use crate::platforms::integration::section::Sections;
use crate::platforms::openstack::config::{OpenStack, Projects};
use crate::platforms::openstack::facts::Service;

pub const CLUSTERS: CloudListing = CloudListing {
    service: Service::Magnum.name(),
    kind: kinds::MAGNUM_CLUSTER,
    // A cluster keeps its identity while Magnum is down.
    is_kept_on_error: true,
    read: |cloud, sections| read_clusters(cloud, sections).boxed(),
};

/// Leaves out the clusters of the Heat driver and, where `openstack.projects` is a list, those of other projects.
async fn read_clusters(cloud: &Cloud, sections: &Sections) -> Result<Vec<Object>, CloudError> {
    let parse = |cluster: Value| {
        Record::parse(&cloud.name, &cluster).inspect_err(|error| tracing::warn!("{error}")).ok()
    };
    let mut records = cloud.list(Service::Magnum, "/clusters/detail", "clusters", parse).await?;
    records.retain(|record| !record.is_heat());
    if matches!(sections.get::<OpenStack>().projects, Projects::Listed(_)) {
        records.retain(|record| cloud.has_project(&record.project_id));
    }
    Ok(records.into_iter().map(Record::into_object).collect())
}
