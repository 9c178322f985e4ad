//! The platforms as `kubernetes.platforms` names them: each is a family of kinds and controllers to watch.

use std::str::FromStr;

use super::{Controller, Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Capi,
    Caas,
    BareMetal,
    /// Apart from bare metal, because it needs rights outside any namespace.
    OpenShift,
}

impl Family {
    pub const ALL: &[Family] = &[Self::Capi, Self::Caas, Self::BareMetal, Self::OpenShift];

    pub fn name(self) -> &'static str {
        match self {
            Self::Capi => "capi",
            Self::Caas => "caas",
            Self::BareMetal => "baremetal",
            Self::OpenShift => "openshift",
        }
    }

    /// `None` for a kind that is not one platform's own.
    pub fn of_kind(kind: Kind) -> Option<Self> {
        match kind.resource()?.group {
            _ if kind.is_for_openshift() => Some(Self::OpenShift),
            "metal3.io" => Some(Self::BareMetal),
            group if group.ends_with("cluster.x-k8s.io") || group == "addons.stackhpc.com" => {
                Some(Self::Capi)
            }
            group if group.ends_with(".azimuth.stackhpc.com") || group == "batch" => Some(Self::Caas),
            _ => None,
        }
    }

    pub fn of_controller(controller: Controller) -> Self {
        match controller.platform() {
            "baremetal_host" => Self::BareMetal,
            "caas" => Self::Caas,
            _ => Self::Capi,
        }
    }
}

impl FromStr for Family {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|family| family.name() == text).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|family| family.name()).collect();
            format!("expected one of: {}", names.join(", "))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;

    /// These are never watched in the management cluster.
    const ELSEWHERE: [Kind; 3] = [Kind::ConfigMap, Kind::PersistentVolumeClaim, Kind::Service];

    /// As `PART SCOPE RESOURCE`.
    fn granted_by_the_chart() -> BTreeSet<String> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/helm/stagewatch/watched.yaml");
        let parts: Value = serde_saphyr::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        let mut granted = BTreeSet::new();
        for (part, scopes) in parts.as_object().unwrap() {
            for (scope, resources) in scopes.as_object().unwrap() {
                let names = resources.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
                granted.extend(names.map(|name| format!("{part} {scope} {name}")));
            }
        }
        granted
    }

    #[test]
    fn the_chart_grants_each_platform_exactly_the_kinds_that_are_watched_for_it() {
        let need = |kind: &Kind| {
            let part = match (Family::of_kind(*kind), kind.name()) {
                (Some(family), _) => family.name(),
                (None, "Pod") if *kind == Kind::Pod => "controllerLogs",
                (None, "Pod") => Family::Caas.name(),
                (None, "Namespace") => "cloud",
                (None, _) => "always",
            };
            let is_wide = kind.is_cluster_wide() || *kind == Kind::Namespace;
            format!("{part} {} {}", if is_wide { "cluster" } else { "namespaced" }, kind.qualified())
        };
        let watched = Kind::ALL.iter().filter(|kind| kind.resource().is_some() && !ELSEWHERE.contains(kind));
        assert_eq!(granted_by_the_chart(), watched.map(need).collect());
    }
}
