//! What is published that belongs to no subject: controllers, budgets, quotas, and the gauges of single objects.

use std::sync::Arc;

use jiff::Timestamp;

use super::Engine;
use crate::core::facts::quota::Quotas;
use crate::core::facts::{Key, Object, kinds};
use crate::core::judgement::{View, controllers};
use crate::core::report::{PublishedQuotas, Sample, metrics};

impl Engine {
    /// `object` is `None` for one that has gone.
    pub(super) fn publish_fact(&mut self, key: &Key, object: Option<&Object>) {
        self.fleet_changed |= key.kind == kinds::DEPLOYMENT || key.kind.spec().gauges.is_some();
        self.memory_changed |= self.catalogue.registry().stored_facts().any(|stored| stored.kind == key.kind);
        if key.kind != kinds::QUOTA {
            return;
        }
        match object.and_then(Object::shared_body::<Quotas>) {
            Some(quotas) => {
                self.published().quotas.insert(key.clone(), Arc::new(PublishedQuotas::new(quotas)))
            }
            None => self.published().quotas.remove(key),
        };
    }

    pub(super) fn fleet_samples(&self, now: Timestamp) -> Vec<Sample> {
        let registry = self.catalogue.registry();
        let mut samples = controllers::samples(&View::new(&self.store, &self.catalogue, &self.settings, now));
        for platform in registry.platforms() {
            for (stage, _) in platform.stages {
                let seconds = self.settings.site_budget(platform, *stage).as_secs_f64();
                samples.push(Sample::new(metrics::STAGE_BUDGET, [platform.name, stage.name()], seconds));
            }
        }
        for kind in registry.kinds() {
            if let Some(gauges) = kind.spec().gauges {
                samples.extend(self.store.of_kind(kind).flat_map(gauges));
            }
        }
        samples
    }
}
