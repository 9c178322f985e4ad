//! The controllers that do the provisioning.

use super::{Key, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Controller {
    Capi,
    Capo,
    KubeadmControlPlane,
    KubeadmBootstrap,
    AddonProvider,
    Caas,
    BareMetalOperator,
}

struct Identity {
    namespace: &'static str,
    deployment: &'static str,
    /// Its value of the label `cluster.x-k8s.io/provider`.
    provider: Option<&'static str>,
}

impl Controller {
    pub const ALL: &[Controller] = &[
        Self::Capi,
        Self::Capo,
        Self::KubeadmControlPlane,
        Self::KubeadmBootstrap,
        Self::AddonProvider,
        Self::Caas,
        Self::BareMetalOperator,
    ];

    fn identity(self) -> Identity {
        let (namespace, deployment, provider) = match self {
            Self::Capi => ("capi-system", "capi-controller-manager", Some("cluster-api")),
            Self::Capo => ("capo-system", "capo-controller-manager", Some("infrastructure-openstack")),
            Self::KubeadmControlPlane => (
                "capi-kubeadm-control-plane-system",
                "capi-kubeadm-control-plane-controller-manager",
                Some("control-plane-kubeadm"),
            ),
            Self::KubeadmBootstrap => (
                "capi-kubeadm-bootstrap-system",
                "capi-kubeadm-bootstrap-controller-manager",
                Some("bootstrap-kubeadm"),
            ),
            Self::BareMetalOperator => ("baremetal-operator-system", "baremetal-operator", None),
            Self::AddonProvider => ("capi-addon-system", "cluster-api-addon-provider", None),
            Self::Caas => ("azimuth", "azimuth-caas-operator", None),
        };
        Identity { namespace, deployment, provider }
    }

    /// The name of its Deployment in a default installation.
    pub fn name(self) -> &'static str {
        self.identity().deployment
    }

    pub fn platform(self) -> &'static str {
        match self {
            Self::BareMetalOperator => "baremetal_host",
            Self::Caas => super::caas::PLATFORM,
            _ => "capi",
        }
    }

    pub fn default_namespace(self) -> &'static str {
        self.identity().namespace
    }

    /// Where remarks about the controller as a whole are kept.
    pub fn key(self) -> Key {
        Key::new(Kind::Controller, "", self.name())
    }

    /// From the name of a Deployment, one of its pods or a saved log. Helm may put a release name in front.
    pub fn named(name: &str) -> Option<Self> {
        // OpenShift's operator of that operator is another program, and so is the CaaS operator's ARA.
        let name = name.replace("cluster-baremetal-operator", "").replace("caas-operator-ara", "");
        Self::ALL.iter().copied().find(|controller| name.contains(controller.name()))
    }

    pub fn of_provider(label: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|controller| controller.identity().provider == Some(label))
    }

    /// From the name of a webhook's Service, such as `capo-webhook-service`.
    pub fn behind_webhook(service: &str) -> Option<Self> {
        let prefix = service.strip_suffix("-webhook-service")?;
        Self::ALL.iter().copied().find(|it| it.name().strip_suffix("-controller-manager") == Some(prefix))
    }
}
