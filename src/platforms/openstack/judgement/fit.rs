//! Compares what a subject has yet to create with its project's headroom.

use std::collections::BTreeMap;

use super::{Place, command};
use crate::core::facts::Str;
use crate::core::facts::quota::{Quota, Quotas, Service};
use crate::core::judgement::{Draft, EvidenceRequest, OptionalEvidence, View};
use crate::core::report::{Metric, QuotaLine, Sample};
use crate::platforms::capi::facts::plan::Shape;
use crate::platforms::openstack::codes::QUOTA_EXCEEDED;
use crate::platforms::openstack::metrics;
use crate::platforms::openstack::requests::QuotasRequest;
use crate::platforms::openstack::settings::CloudSettings;

/// Amounts in each service's own units. `None` is an amount that cannot be known.
#[derive(Debug, Default)]
pub struct Need(BTreeMap<(Service, Str), Option<i64>>);

impl Need {
    pub fn add(&mut self, service: Service, resource: &str, amount: Option<i64>) {
        if amount != Some(0) {
            let sum = self.0.entry((service, resource.into())).or_insert(Some(0));
            *sum = sum.zip(amount).map(|(sum, amount)| sum.saturating_add(amount));
        }
    }

    /// `fresh` of the `count` servers still lack their volumes too.
    pub fn add_servers(&mut self, view: &View, place: &Place, shape: Option<&Shape>, count: u32, fresh: u32) {
        if count == 0 {
            return;
        }
        let flavor = shape.and_then(|shape| place.flavor(view, &shape.flavor));
        let times = |each: u32, count: u32| i64::from(each).saturating_mul(count.into());
        self.add(Service::Nova, "instances", Some(count.into()));
        self.add(Service::Nova, "cores", flavor.map(|flavor| times(flavor.vcpus, count)));
        self.add(Service::Nova, "ram", flavor.map(|flavor| times(flavor.ram, count)));
        let Some(shape) = shape else {
            return ["volumes", "gigabytes"]
                .into_iter()
                .for_each(|resource| self.add(Service::Cinder, resource, None));
        };
        for (kind, size) in &shape.volumes {
            // A type's own limit applies beside the total.
            for suffix in [String::new()].into_iter().chain((!kind.is_empty()).then(|| format!("_{kind}"))) {
                self.add(Service::Cinder, &format!("volumes{suffix}"), Some(fresh.into()));
                self.add(Service::Cinder, &format!("gigabytes{suffix}"), Some(times(*size, fresh)));
            }
        }
    }

    /// The larger of the two in each resource.
    pub fn cover(&mut self, other: Need) {
        for (key, amount) in other.0 {
            let most = self.0.entry(key).or_insert(Some(0));
            *most = most.zip(amount).map(|(most, amount)| most.max(amount));
        }
    }

    fn lines<'a>(&self, place: &Place<'a>) -> Vec<(&'a Quotas, QuotaLine)> {
        let line = |((service, resource), amount): (&(Service, Str), &Option<i64>)| {
            let (quotas, quota) = place.quota(*service, resource)?;
            Some((quotas, line(*service, quota, Some((*amount)?))?))
        };
        self.0.iter().filter_map(line).collect()
    }
}

fn line(service: Service, quota: &Quota, needed: Option<i64>) -> Option<QuotaLine> {
    let used = quota.taken()?;
    let lacking =
        quota.limit.zip(needed).map(|(limit, needed)| used.saturating_add(needed).saturating_sub(limit));
    Some(QuotaLine {
        service,
        resource: quota.resource.clone(),
        limit: quota.limit,
        used,
        needed,
        shortfall: lacking.unwrap_or(0).max(0),
    })
}

fn sample(metric: Metric, quotas: &Quotas, line: &QuotaLine) -> Sample {
    Sample::new(metric, crate::core::report::quota_labels(quotas, &line.resource), line.shortfall as f64)
}

/// For a subject that is under way: its shortfall, and for a quota error the command that would make it fit.
pub fn assess(view: &View, place: Option<&Place>, mut need: Need, out: &mut Draft) {
    let refusals =
        out.observations.findings.iter_mut().filter(|finding| finding.evidence.code == QUOTA_EXCEEDED);
    let refused: Vec<_> = refusals.filter_map(|finding| command::refused(&mut finding.evidence)).collect();
    if refused.iter().any(|it| it.resource == "security_group_rule") {
        // The groups are made before their rules, but show in the status only after.
        need.0.remove(&(Service::Neutron, "security_group".into()));
    }
    let lines = place.map(|place| need.lines(place)).unwrap_or_default();
    out.observations.samples.extend(
        lines
            .iter()
            .filter(|it| it.1.shortfall > 0)
            .map(|(quotas, line)| sample(metrics::QUOTA_SHORTFALL, quotas, line)),
    );
    out.observations.quotas = lines.into_iter().map(|(_, line)| line).collect();
    for refusal in &refused {
        let listed = out.observations.quotas.iter().any(|line| line.resource == refusal.resource);
        let quota =
            place.and_then(|place| place.quota(refusal.service, &refusal.resource)).filter(|_| !listed);
        out.observations
            .quotas
            .extend(quota.and_then(|(_, quota)| line(refusal.service, quota, Some(refusal.requested))));
    }
    if let Some(refusal) = refused.first() {
        command::advise(refusal, place.map(|place| place.project_id.as_str()), out);
    }

    let cloud_is_read = !CloudSettings::of(view.settings).clouds.is_empty()
        || CloudSettings::of(view.settings).cluster_credentials;
    let missing = match place {
        _ if refused.is_empty() || place.is_some_and(Place::has_quotas) => None,
        _ if !cloud_is_read => Some("the project's quotas: no OpenStack cloud is read"),
        Some(_) => Some("the project's quotas: no configured cloud gives them"),
        None => Some("the project's quotas: its project is not known; see openstack.namespaces"),
    };
    let want = place
        .filter(|_| cloud_is_read)
        .map(|place| EvidenceRequest::new(QuotasRequest { project: place.project_id.clone() }));
    out.observations.optional_evidence.push(OptionalEvidence {
        request: want,
        pending: false,
        missing: missing.map(str::to_owned),
        always: true,
    });
}

/// For a ready subject: whether the one extra server of an upgrade or a repair would fit.
pub fn assess_spare(place: &Place, need: &Need, out: &mut Draft) {
    let mut lines = need.lines(place);
    let all_known = lines.len() == need.0.len();
    lines.retain(|(_, line)| line.shortfall > 0);
    if !need.0.is_empty() && (all_known || !lines.is_empty()) {
        out.observations.samples.push(Sample::new(metrics::UPGRADE_ROOM, [], lines.is_empty()));
    }
    out.observations
        .samples
        .extend(lines.iter().map(|(quotas, line)| sample(metrics::UPGRADE_SHORTFALL, quotas, line)));
    out.observations.quotas = lines.into_iter().map(|(_, line)| line).collect();
}
