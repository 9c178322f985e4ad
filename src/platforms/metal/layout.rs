//! The layouts that OpenShift's tools write, most of whose files are large, secret or of no use here.

use super::facts::journal;

/// The groups of a must-gather that hold something which is read.
const GROUPS: &[&str] =
    &["metal3.io", "machine.openshift.io", "config.openshift.io", "certificates.k8s.io", "core", "apps"];
const RESOURCES: &[&str] = &[
    "baremetalhosts",
    "machines",
    "machinesets",
    "clusterversions",
    "clusteroperators",
    "infrastructures",
    "certificatesigningrequests",
    "nodes",
];
const BUNDLE_RESOURCES: &[&str] =
    &["nodes.json", "csr.json", "clusteroperators.json", "clusterversion.json", "configmaps.json"];
/// Folders beside a must-gather's objects.
const GATHERED_EXTRAS: &[&str] = &[
    "audit_logs",
    "etcd_info",
    "host_service_logs",
    "ingress_controllers",
    "insights-data",
    "monitoring",
    "network_logs",
    "nodes",
    "pod_network_connectivity_check",
    "static-pods",
];

fn parts(path: &str) -> Vec<&str> {
    path.trim_end_matches(".gz").split('/').collect()
}

/// What follows the last folder whose name fits.
fn below<'a>(parts: &'a [&'a str], fits: impl Fn(&str) -> bool) -> Option<&'a [&'a str]> {
    let folders = &parts[..parts.len().saturating_sub(1)];
    folders.iter().rposition(|part| fits(part)).map(|index| &parts[index + 1..])
}

pub fn is_in_bundle(path: &str) -> bool {
    let parts = parts(path);
    parts.windows(2).any(|pair| pair[0] == "bootstrap" && ["journals", "pods", "services"].contains(&pair[1]))
        || parts.last() == Some(&"failed-units.txt")
}

/// A must-gather keeps a container's log as `pods/POD/CONTAINER/CONTAINER/logs/current.log`.
pub fn container_of_log(path: &str) -> Option<&str> {
    let mut parts = path.rsplit('/');
    match parts.next() {
        Some("current.log" | "previous.log") => parts.nth(1).or(Some(path)),
        _ => None,
    }
}

pub fn is_worth_reading(path: &str) -> bool {
    let parts = parts(path);
    let name = parts.last().copied().unwrap_or_default();
    let is_listed = |group: &str, resource: &str| {
        GROUPS.contains(&group) && RESOURCES.contains(&resource.trim_end_matches(".yaml"))
    };
    if let Some([group, resource, ..]) = below(&parts, |part| part == "cluster-scoped-resources") {
        return is_listed(group, resource);
    }
    match below(&parts, |part| part == "namespaces") {
        Some([namespace, "core", "events.yaml"] | [namespace, "apps", "deployments.yaml"]) => {
            return namespace.contains("machine-api") || namespace.contains("metal");
        }
        Some([_, "pods", _, container, _, "logs", _]) => {
            return container.ends_with("baremetal-operator") && !container.starts_with("cluster-");
        }
        Some([_, group, resource, ..])
            if group.contains('.')
                || ["pods", "core", "apps", "batch", "autoscaling", "policy"].contains(group) =>
        {
            return is_listed(group, resource) || group.ends_with("x-k8s.io");
        }
        _ => {}
    }
    if let Some(inside) = below(&parts, |part| part.starts_with("must-gather")) {
        let is_extra = inside
            .iter()
            .rev()
            .skip(1)
            .any(|folder| GATHERED_EXTRAS.contains(folder) || *folder == "namespaces");
        if is_extra
            || ["timestamp", "version", "event-filter.html", "gather.logs", "must-gather.logs"]
                .contains(&name)
        {
            return false;
        }
    }
    if let Some(inside) = below(&parts, |part| part.starts_with("log-bundle")) {
        return match inside {
            ["failed-units.txt"] => true,
            ["resources", name] => BUNDLE_RESOURCES.contains(name),
            ["bootstrap", "journals" | "pods" | "services", name] | ["unit-status", name] => {
                !name.ends_with(".inspect")
                    && !name.ends_with(".txt")
                    && (journal::unit_named(name).is_some() || *name == "journal.log")
            }
            [_] => !name.ends_with(".txt") && name != "gather.log",
            _ => false,
        };
    }
    // An install directory's credentials, and manifests that have no status yet.
    let secret = ["kubeconfig", "kubeadmin-password", ".openshift_install_state.json"].contains(&name)
        || name.starts_with("install-config.yaml");
    let asset = [".ign", ".tfstate", ".tfvars.json"].iter().any(|end| name.ends_with(end))
        || name.starts_with("99_openshift-");
    !(secret || asset || parts.contains(&"rendered-assets") || parts.iter().rev().nth(1) == Some(&"tls"))
}
