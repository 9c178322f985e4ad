//! Sunbeam's own gauges.

use std::collections::HashSet;

use super::cloud::Cloud;
use super::units;
use crate::core::causes::redact;
use crate::core::report::{Metric, Sample};
use crate::platforms::sunbeam::facts::short_name;
use crate::platforms::sunbeam::metrics;

#[derive(Default)]
struct Gauges(Vec<Sample>);

impl Gauges {
    /// An empty label is a value that is not known, and so no series.
    fn add<const N: usize>(&mut self, metric: Metric, labels: [&str; N], value: impl Into<f64>) {
        let labels = labels.map(redact::printable);
        if labels.iter().all(|label| !label.is_empty()) {
            self.0.push(Sample::new(metric, labels.each_ref().map(String::as_str), value));
        }
    }

    fn juju(&mut self, cloud: &Cloud) {
        for (model, unit) in units::all(cloud) {
            let name = model.name.rsplit('/').next().unwrap_or_default();
            let (application, workload) = (unit.application(), unit.workload.current.as_str());
            self.add(metrics::UNIT_WORKLOAD, [name, application, &unit.name, workload], 1);
            self.add(metrics::UNIT_AGENT, [name, application, &unit.name, &unit.agent], 1);
            if !workload.is_empty() {
                self.add(
                    metrics::UNIT_GOOD,
                    [name, application, &unit.name],
                    !units::is_bad(cloud, model, unit),
                );
            }
        }
        for machine in cloud.models().flat_map(|model| &model.machines) {
            self.add(metrics::MACHINE, [&machine.host, &machine.agent.current], 1);
        }
    }

    fn clusterd(&mut self, cloud: &Cloud) {
        for member in cloud.members().unwrap_or_default() {
            self.add(metrics::MEMBER, [short_name(&member.name), &member.status], 1);
        }
        for plan in cloud.plans().unwrap_or_default() {
            self.add(metrics::PLAN_LOCKED, [&plan.name], plan.locked);
            if let Some(since) = plan.since {
                self.add(metrics::PLAN_LOCKED_SINCE, [&plan.name], since.as_second() as f64);
            }
        }
    }

    fn kubernetes(&mut self, cloud: &Cloud) {
        let Some(status) = cloud.kubernetes() else { return };
        self.add(metrics::KUBERNETES_READY, [], status.ready);
        for feature in &status.features {
            let working = if feature.enabled { "enabled" } else { "disabled" };
            self.add(
                metrics::FEATURE,
                [feature.name, if feature.has_failed() { "failed" } else { working }],
                1,
            );
        }
    }

    fn storage(&mut self, cloud: &Cloud) {
        if let Some(status) = cloud.ceph() {
            self.add(metrics::CEPH_HEALTH, [&status.health], 1);
            if let Some(osds) = status.osds {
                for (state, count) in [("all", osds.total), ("up", osds.up), ("in", osds.placed)] {
                    self.add(metrics::CEPH_OSDS, [state], count);
                }
            }
        }
        for host in cloud.microceph().unwrap_or_default() {
            self.add(metrics::DISKS, [&host.name], host.disks);
        }
    }

    fn services(&mut self, cloud: &Cloud) {
        let node = Some(cloud.node()).filter(|node| !node.is_empty()).unwrap_or("unknown");
        for service in cloud.services().unwrap_or_default() {
            let has_fault = service.has_fault(cloud.has_microovn());
            self.add(metrics::SERVICE_FAULT, [node, &service.unit, &service.active_state], has_fault);
        }
    }
}

pub fn all(cloud: &Cloud) -> Vec<Sample> {
    let mut gauges = Gauges::default();
    gauges.juju(cloud);
    gauges.clusterd(cloud);
    gauges.kubernetes(cloud);
    gauges.storage(cloud);
    gauges.services(cloud);
    // A paste can hold a row twice.
    let mut series = HashSet::new();
    gauges.0.retain(|sample| series.insert((sample.metric.declaration().order, sample.labels.clone())));
    gauges.0
}
