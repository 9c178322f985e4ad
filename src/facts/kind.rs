//! The kinds of thing that stagewatch knows, and where the Kubernetes API serves them.

use serde::{Deserialize, Serialize};

/// Where a kind is served. `versions` are those that the parsers understand, best first.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    pub group: &'static str,
    pub plural: &'static str,
    pub versions: &'static [&'static str],
}

macro_rules! kinds {
    ($($kind:ident $(= $name:literal)? $(: $group:expr, $plural:literal, $versions:expr)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];

            /// As Kubernetes spells it, so two kinds may have one name.
            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => [$($name,)? stringify!($kind)][0]),* }
            }

            /// `None` for what is not a Kubernetes object.
            pub fn resource(self) -> Option<Resource> {
                match self {
                    $(Kind::$kind => {
                        None $(.or(Some(Resource { group: $group, plural: $plural, versions: $versions })))?
                    })*
                }
            }
        }
    };
}

const CAPI: &str = "cluster.x-k8s.io";
const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io";
const ADDONS: &str = "addons.stackhpc.com";
const MACHINE_API: &str = "machine.openshift.io";
const OPENSHIFT: &str = "config.openshift.io";
const BETA: &[&str] = &["v1beta2", "v1beta1"];
const ALPHA: &[&str] = &["v1alpha1"];
const V1: &[&str] = &["v1"];

kinds! {
    Cluster: CAPI, "clusters", BETA;
    KubeadmControlPlane: "controlplane.cluster.x-k8s.io", "kubeadmcontrolplanes", BETA;
    MachineDeployment: CAPI, "machinedeployments", BETA;
    MachineSet: CAPI, "machinesets", BETA;
    Machine: CAPI, "machines", BETA;
    MachineHealthCheck: CAPI, "machinehealthchecks", BETA;
    OpenStackCluster: INFRASTRUCTURE, "openstackclusters", BETA;
    OpenStackMachine: INFRASTRUCTURE, "openstackmachines", BETA;
    OpenStackServer: INFRASTRUCTURE, "openstackservers", ALPHA;
    OpenStackMachineTemplate: INFRASTRUCTURE, "openstackmachinetemplates", BETA;
    HelmRelease: ADDONS, "helmreleases", ALPHA;
    Manifests: ADDONS, "manifests", ALPHA;
    BareMetalHost: "metal3.io", "baremetalhosts", ALPHA;
    OpenShiftMachine = "Machine": MACHINE_API, "machines", BETA;
    OpenShiftMachineSet = "MachineSet": MACHINE_API, "machinesets", BETA;
    ClusterVersion: OPENSHIFT, "clusterversions", V1;
    ClusterOperator: OPENSHIFT, "clusteroperators", V1;
    OpenShiftInfrastructure = "Infrastructure": OPENSHIFT, "infrastructures", V1;
    CertificateSigningRequest: "certificates.k8s.io", "certificatesigningrequests", V1;
    ConfigMap: "", "configmaps", V1;
    Deployment: "apps", "deployments", V1;
    Pod: "", "pods", V1;
    Node: "", "nodes", V1;
    PersistentVolumeClaim: "", "persistentvolumeclaims", V1;
    Service: "", "services", V1;
    Event: "", "events", V1;
    Namespace: "", "namespaces", V1;
    CaasCluster = "Cluster": "caas.azimuth.stackhpc.com", "clusters", ALPHA;
    CaasLease = "Lease": "scheduling.azimuth.stackhpc.com", "leases", ALPHA;
    Job: "batch", "jobs", V1;
    JobPod = "Pod": "", "pods", V1;
    JobLog;
    Playbook;
    Controller;
    MagnumCluster;
    Project;
    Quotas;
    Flavors;
    AddressPool;
    Server;
    Credential;
    Sunbeam;
    SunbeamPart;
    SunbeamDetail;
    IronicNode;
    Install;
    InstallFile;
    InstallMetadata;
    BootstrapUnit;
    Boot;
}

impl Kind {
    /// Matches on the group too: `Cluster`, `Machine` and `HelmRelease` exist in other groups.
    pub fn find(api_version: &str, name: &str) -> Option<Kind> {
        let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
        Kind::in_group(if group == "events.k8s.io" { "" } else { group }, name)
    }

    pub fn in_group(group: &str, name: &str) -> Option<Kind> {
        let served = |kind: &Kind| kind.resource().is_some_and(|resource| resource.group == group);
        Kind::ALL.iter().copied().find(|kind| kind.name() == name && served(kind))
    }

    /// For references that give no group.
    pub fn named(name: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.name() == name && kind.resource().is_some())
    }

    /// The resource as kubectl and RBAC spell it without ambiguity.
    pub fn qualified(self) -> String {
        match self.resource() {
            Some(Resource { group: "", plural, .. }) => plural.to_owned(),
            Some(Resource { group, plural, .. }) => format!("{plural}.{group}"),
            None => self.name().to_owned(),
        }
    }

    /// A subject that has no top object of its own exists as soon as any fact about it does.
    pub fn implies(self) -> Option<Kind> {
        match self {
            Kind::InstallFile | Kind::ClusterVersion | Kind::OpenShiftInfrastructure => Some(Kind::Install),
            Kind::SunbeamPart => Some(Kind::Sunbeam),
            _ => None,
        }
    }

    /// Kinds that only an OpenShift install on bare metal needs.
    pub fn is_for_openshift(self) -> bool {
        let of_openshift = self.resource().is_some_and(|resource| resource.group.ends_with(".openshift.io"));
        of_openshift || matches!(self, Kind::Node | Kind::CertificateSigningRequest)
    }

    pub fn is_cluster_wide(self) -> bool {
        self.is_for_openshift() && self.resource().is_some_and(|resource| resource.group != MACHINE_API)
    }

    /// Whether errors about this kind are answers from a cloud, rather than from Kubernetes.
    pub fn talks_to_cloud(self) -> bool {
        matches!(self, Kind::OpenStackCluster | Kind::OpenStackMachine | Kind::OpenStackServer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_of_another_group_is_not_ours() {
        assert_eq!(Kind::find("cluster.x-k8s.io/v1beta1", "Cluster"), Some(Kind::Cluster));
        assert_eq!(Kind::find("postgresql.cnpg.io/v1", "Cluster"), None);
        assert_eq!(Kind::find("helm.toolkit.fluxcd.io/v2", "HelmRelease"), None);
        assert_eq!(Kind::find("events.k8s.io/v1", "Event"), Some(Kind::Event));
    }
}
