//! What is published that belongs to no subject: controllers, budgets, quotas and free addresses.

use std::sync::Arc;

use jiff::Timestamp;

use super::Engine;
use crate::facts::{Body, Key, Kind, Object};
use crate::platforms::{self, View, controllers};
use crate::report::{Metric, PublishedQuotas, Sample};

impl Engine {
    /// `None` for an object that has gone.
    pub(super) fn publish_fact(&mut self, key: &Key, object: Option<&Object>) {
        self.fleet_changed |= matches!(key.kind, Kind::Deployment | Kind::AddressPool);
        self.memory_changed |= matches!(key.kind, Kind::MagnumCluster | Kind::Boot);
        if let Some(Body::Quotas(quotas)) = object.map(|object| &object.body) {
            let published = PublishedQuotas::new(quotas.clone());
            self.published().quotas.insert(key.clone(), Arc::new(published));
        } else if key.kind == Kind::Quotas {
            self.published().quotas.remove(key);
        }
    }

    pub(super) fn fleet_samples(&self, now: Timestamp) -> Vec<Sample> {
        let mut samples = controllers::samples(&View::new(&self.store, &self.catalogue, &self.settings, now));
        for platform in platforms::ALL {
            samples.extend(platform.stages.iter().map(|(stage, _)| {
                let budget = self.config.budget(platform, "", stage);
                Sample::new(Metric::StageBudget, [platform.name, stage], budget.as_secs_f64())
            }));
        }
        for object in self.store.of_kind(Kind::AddressPool) {
            let Some(pool) = object.address_pool() else { continue };
            let labels =
                [&object.key.namespace, &pool.region, &object.key.name, &pool.name].map(|it| it.as_str());
            samples.push(Sample::new(Metric::ExternalAddresses, labels, pool.total));
            samples.push(Sample::new(
                Metric::ExternalAddressesFree,
                labels,
                (pool.total - pool.used).max(0.0),
            ));
        }
        samples
    }
}
