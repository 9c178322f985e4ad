//! What Nova and Neutron list beside quotas: flavors, and the addresses of external networks.

use futures::FutureExt;
use serde_json::Value;

use crate::clients::openstack::cloud::{Cloud, escape};
use crate::clients::openstack::session::CloudError;
use crate::core::facts::Object;
use crate::platforms::integration::listing::CloudListing;
use crate::platforms::openstack::facts::{AddressPool, Flavor, FlavorList, Service};
use crate::platforms::openstack::kinds;

pub const ALL: &[CloudListing] = &[
    CloudListing {
        service: Service::Nova.name(),
        kind: kinds::FLAVORS,
        is_kept_on_error: false,
        read: |cloud, _| async move { Ok(vec![flavors(cloud, FlavorList::ANY_PROJECT).await?]) }.boxed(),
    },
    CloudListing {
        service: Service::Neutron.name(),
        kind: kinds::ADDRESS_POOL,
        is_kept_on_error: false,
        read: |cloud, _| address_pools(cloud).boxed(),
    },
];

/// The flavors that the account sees, as the list for `project_id`. An admin's list includes the private flavors.
pub async fn flavors(cloud: &Cloud, project_id: &str) -> Result<Object, CloudError> {
    let parse = |item| serde_json::from_value::<Flavor>(item).ok();
    let flavors = cloud.list(Service::Nova, "/flavors/detail?is_public=None", "flavors", parse).await?;
    Ok(FlavorList { flavors }.into_object(&cloud.name, project_id))
}

/// Neutron tells only an admin how full a network is.
async fn address_pools(cloud: &Cloud) -> Result<Vec<Object>, CloudError> {
    let session = cloud.session().await?;
    if !session.is_admin {
        return Ok(Vec::new());
    }
    let parse_id = |network: Value| network["id"].as_str().map(str::to_owned);
    let path = "/networks?router:external=true&fields=id";
    let network_ids = cloud.list(Service::Neutron, path, "networks", parse_id).await?;

    let mut pools = Vec::new();
    for network_id in network_ids {
        let path = format!("/network-ip-availabilities/{}", escape(&network_id));
        let reply = match cloud.get(Service::Neutron, &path).await {
            Err(CloudError::Forbidden | CloudError::Status(404)) => continue,
            outcome => outcome?,
        };
        if let Some(pool) = AddressPool::parse(&session.catalog.region, &reply) {
            pools.push(pool.into_object(&cloud.name, &network_id));
        }
    }
    Ok(pools)
}
