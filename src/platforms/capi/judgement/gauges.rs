//! A cluster's conditions, replicas and addons as samples.

use std::collections::BTreeMap;

use super::tree::Tree;
use crate::core::judgement::View;
use crate::core::report::Sample;
use crate::platforms::capi::facts::capi::Pool;
use crate::platforms::capi::metrics;

pub fn samples(view: &View, tree: &Tree) -> Vec<Sample> {
    let machines =
        tree.members.iter().flat_map(|it| [it.object].into_iter().chain(it.below.iter().map(|it| it.0)));
    let parts =
        tree.infrastructure.map(|it| it.0).into_iter().chain(tree.pools().map(|it| it.0)).chain(machines);
    let mut samples: Vec<_> = crate::core::judgement::condition_samples(view, tree.object, parts).collect();

    let sum = |count: fn(&Pool) -> u32| {
        tree.deployments.iter().map(|(_, pool)| f64::from(count(pool))).sum::<f64>()
    };
    let plane = tree.control_plane.map(|(_, pool)| ("control_plane", pool.wanted.into(), pool.ready.into()));
    let workers = (!tree.deployments.is_empty()).then(|| ("worker", sum(|it| it.wanted), sum(|it| it.ready)));
    for (role, desired, ready) in plane.into_iter().chain(workers) {
        samples.push(Sample::new(metrics::REPLICAS_DESIRED, [role], desired));
        samples.push(Sample::new(metrics::REPLICAS_READY, [role], ready));
    }

    let mut phases = BTreeMap::<&str, u32>::new();
    for (_, addon) in &tree.addons {
        *phases.entry(crate::core::judgement::word(&addon.phase)).or_default() += 1;
    }
    samples.extend(phases.into_iter().map(|(phase, count)| Sample::new(metrics::ADDONS, [phase], count)));
    samples
}
