//! How the client finds each service in a catalog, and what it sends to it.

use super::facts::Service;
use crate::clients::openstack::catalog::ServiceSpec;
use crate::clients::openstack::session::Target;

/// Where an account names no region, the first of these services that is in its catalog decides it.
pub const ALL: &[&ServiceSpec] = &[&NOVA, &CINDER, &NEUTRON, &OCTAVIA, &MAGNUM];

const NOVA: ServiceSpec = ServiceSpec {
    // Below this microversion, quotas that are Neutron's show as unlimited.
    headers: &[("OpenStack-API-Version", "compute 2.57")],
    ..ServiceSpec::new(&["compute"], "v2.1")
};
const CINDER: ServiceSpec = ServiceSpec::new(&["block-storage", "volumev3", "block-store", "volume"], "v3");
const NEUTRON: ServiceSpec = ServiceSpec::new(&["network"], "v2.0");
const OCTAVIA: ServiceSpec = ServiceSpec::new(&["load-balancer"], "v2");
const MAGNUM: ServiceSpec = ServiceSpec::new(
    &["container-infra", "container-infrastructure", "container-infrastructure-management"],
    "v1",
);

impl Service {
    pub fn spec(self) -> &'static ServiceSpec {
        match self {
            Self::Nova => &NOVA,
            Self::Cinder => &CINDER,
            Self::Neutron => &NEUTRON,
            Self::Octavia => &OCTAVIA,
            Self::Magnum => &MAGNUM,
        }
    }
}

impl From<Service> for Target {
    fn from(service: Service) -> Self {
        Self::Service(service.spec())
    }
}
