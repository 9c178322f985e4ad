//! The controllers of Cluster API, as `clusterctl init` and the addon provider's chart install them.

use super::kinds;
use crate::core::facts::controller::{Controller, ControllerSpec, LogFormat};

pub const ALL: &[Controller] = &[CAPI, CAPO, KUBEADM_CONTROL_PLANE, KUBEADM_BOOTSTRAP, ADDON_PROVIDER];

const fn provider(provider: &'static str, namespace: &'static str, name: &'static str) -> ControllerSpec {
    ControllerSpec {
        label: Some(("cluster.x-k8s.io/provider", provider)),
        ..ControllerSpec::new("capi", namespace, name)
    }
}

pub const CAPI: Controller = Controller(&ControllerSpec {
    related_deployments: &["-autoscaler"],
    ..provider("cluster-api", "capi-system", "capi-controller-manager")
});

pub const CAPO: Controller = Controller(&ControllerSpec {
    log: LogFormat {
        // "Reconciled Bastion" is not among them, as it comes before the end of a reconcile.
        successes: &[
            "Reconciled Cluster create",
            "Reconciled Server create",
            "Reconciled Machine create",
            "Server instance state is ACTIVE",
            "Machine instance state is ACTIVE",
        ],
        signature: Some(r#"controllerKind="OpenStack"#),
        crd_word: Some("openstack"),
        ..LogFormat::KLOG
    },
    ..provider("infrastructure-openstack", "capo-system", "capo-controller-manager")
});

pub const KUBEADM_CONTROL_PLANE: Controller = Controller(&provider(
    "control-plane-kubeadm",
    "capi-kubeadm-control-plane-system",
    "capi-kubeadm-control-plane-controller-manager",
));

pub const KUBEADM_BOOTSTRAP: Controller = Controller(&provider(
    "bootstrap-kubeadm",
    "capi-kubeadm-bootstrap-system",
    "capi-kubeadm-bootstrap-controller-manager",
));

pub const ADDON_PROVIDER: Controller = Controller(&ControllerSpec {
    log: LogFormat { kopf_kinds: &[kinds::HELM_RELEASE, kinds::MANIFESTS], ..LogFormat::KLOG },
    ..ControllerSpec::new("capi", "capi-addon-system", "cluster-api-addon-provider")
});
