//! What a subject has yet to create in its project, resource by resource.

use std::collections::BTreeMap;

use super::CloudProject;
use crate::core::facts::Str;
use crate::core::judgement::View;
use crate::platforms::openstack::facts::{ServerShape, Service};

/// Amounts in each service's own units. `None` is an amount that cannot be known.
#[derive(Debug, Default)]
pub struct Demand(BTreeMap<(Service, Str), Option<i64>>);

impl Demand {
    /// An unknown amount makes the resource's sum unknown.
    pub fn add(&mut self, service: Service, resource: &str, amount: Option<i64>) {
        if amount != Some(0) {
            self.combine((service, resource.into()), amount, i64::saturating_add);
        }
    }

    /// Adds `count` servers, of which `lacking_volumes` have yet to get their volumes too.
    pub fn add_servers(
        &mut self,
        view: &View,
        project: &CloudProject,
        shape: Option<&ServerShape>,
        count: u32,
        lacking_volumes: u32,
    ) {
        if count == 0 {
            return;
        }
        let flavor = shape.and_then(|shape| project.flavor(view, &shape.flavor));
        self.add(Service::Nova, "instances", Some(count.into()));
        self.add(Service::Nova, "cores", flavor.map(|flavor| total(flavor.vcpus, count)));
        self.add(Service::Nova, "ram", flavor.map(|flavor| total(flavor.ram, count)));
        match shape {
            Some(shape) => {
                for (volume_type, size) in &shape.volumes {
                    self.add_volumes(volume_type, *size, lacking_volumes);
                }
            }
            None => {
                self.add(Service::Cinder, "volumes", None);
                self.add(Service::Cinder, "gigabytes", None);
            }
        }
    }

    /// Raises each amount to that of `other`, where that is larger or unknown.
    pub fn cover(&mut self, other: Demand) {
        for (key, amount) in other.0 {
            self.combine(key, amount, i64::max);
        }
    }

    pub(super) fn remove(&mut self, service: Service, resource: &str) {
        self.0.remove(&(service, resource.into()));
    }

    /// Each resource with its amount, by service and then by name.
    pub(super) fn amounts(&self) -> impl ExactSizeIterator<Item = (Service, &str, Option<i64>)> {
        self.0.iter().map(|((service, resource), amount)| (*service, resource.as_str(), *amount))
    }

    fn add_volumes(&mut self, volume_type: &str, size: u32, count: u32) {
        for (resource, amount) in [("volumes", i64::from(count)), ("gigabytes", total(size, count))] {
            self.add(Service::Cinder, resource, Some(amount));
            // A volume type's own limit applies beside the total.
            if !volume_type.is_empty() {
                self.add(Service::Cinder, &format!("{resource}_{volume_type}"), Some(amount));
            }
        }
    }

    fn combine(&mut self, key: (Service, Str), amount: Option<i64>, operation: fn(i64, i64) -> i64) {
        let entry = self.0.entry(key).or_insert(Some(0));
        *entry = match (*entry, amount) {
            (Some(so_far), Some(amount)) => Some(operation(so_far, amount)),
            _ => None,
        };
    }
}

fn total(each: u32, count: u32) -> i64 {
    i64::from(each).saturating_mul(count.into())
}
