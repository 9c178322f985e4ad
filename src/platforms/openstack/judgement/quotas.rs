//! Compares what a subject has yet to create with the headroom of its project's quotas.

use once_cell::sync::Lazy;
use regex::Regex;

use super::resources::{self, Resource};
use super::{CloudProject, Demand, advice};
use crate::core::causes::{Code, Values};
use crate::core::facts::quota::Quotas;
use crate::core::judgement::{EvidenceRequest, Finding, Observations, OptionalEvidence, View};
use crate::core::report::{Metric, QuotaLine, Sample, quota_labels};
use crate::core::text::pattern;
use crate::platforms::openstack::codes::QUOTA_EXCEEDED;
use crate::platforms::openstack::facts::Service;
use crate::platforms::openstack::metrics;
use crate::platforms::openstack::requests::QuotasRequest;
use crate::platforms::openstack::settings::CloudSettings;

static REQUESTED_AMOUNT: Lazy<Regex> = Lazy::new(|| pattern("(?:Requested|and delta) ([0-9]{1,12})"));
/// How Nova and Cinder say what is used. Nova lists several resources in one order, and the first is the error's detail.
static USAGE: Lazy<Regex> = Lazy::new(|| {
    pattern(concat!(
        r"already used (?<used>[0-9]{1,12})(?:, [0-9]+)* of (?<limit>[0-9]{1,12})",
        r"|quota is (?<size_limit>[0-9]{1,12})G and (?<size_used>[0-9]{1,12})G has been consumed",
        r"|is over limit of (?<unified_limit>[0-9]{1,12}) due to current usage (?<unified_used>[0-9]{1,12})",
    ))
});

/// For a quota error that is told from text alone.
pub fn values_in_error(code: Code, detail: &str, error: &str) -> Values {
    let refusal = Refusal::in_error(code, &resources::api_name(detail), error);
    refusal.map(|refusal| advice::step_values(&refusal, &[], None)).unwrap_or_default()
}

/// For a subject that is under way: its shortfall, and for a quota error the command that would make it fit.
/// The observations hold `findings` too, each quota error with the API's name for its resource as the detail.
pub fn check_quotas(
    view: &View,
    project: Option<&CloudProject>,
    demand: Demand,
    findings: Vec<Finding>,
) -> Observations {
    let findings: Vec<_> = findings.into_iter().map(with_api_name_as_detail).collect();
    let refusals: Vec<_> = findings.iter().filter_map(Refusal::in_finding).collect();
    let (quotas, samples) = match project {
        Some(project) => lines_and_shortfalls(project, demand, &refusals),
        None => (Vec::new(), Vec::new()),
    };
    let project_id = project.map(|project| project.id.as_str());
    let values = refusals.first().map(|refusal| advice::step_values(refusal, &quotas, project_id));
    Observations {
        findings,
        quotas,
        samples,
        values: values.unwrap_or_default(),
        optional_evidence: vec![request_quotas(view, project, !refusals.is_empty())],
        ..Observations::default()
    }
}

/// For a ready subject: whether `demand`, the one extra server of an upgrade or a repair, would fit.
pub fn check_upgrade_room(project: &CloudProject, demand: &Demand) -> Observations {
    let comparisons = compare_demand(project, demand);
    let is_all_known = !comparisons.is_empty() && comparisons.len() == demand.amounts().len();
    let shortfalls: Vec<_> = comparisons.into_iter().filter(Comparison::is_short).collect();

    let mut samples = Vec::new();
    // One shortfall shows that there is no room. That there is room needs every amount and every quota.
    if is_all_known || !shortfalls.is_empty() {
        samples.push(Sample::new(metrics::UPGRADE_ROOM, [], shortfalls.is_empty()));
    }
    samples.extend(shortfalls.iter().map(|shortfall| shortfall.sample(metrics::UPGRADE_SHORTFALL)));
    let quotas = shortfalls.into_iter().map(|shortfall| shortfall.line).collect();
    Observations { quotas, samples, ..Observations::default() }
}

/// A request that the cloud refused because of a quota.
pub struct Refusal {
    pub service: Service,
    /// As the service's API names it.
    pub resource: String,
    /// 1 if the error does not say.
    pub requested: i64,
    /// What was used and the limit, if the error says.
    pub usage: Option<(i64, i64)>,
    /// The limit is one of Keystone's unified limits.
    pub is_unified: bool,
}

impl Refusal {
    fn in_finding(finding: &Finding) -> Option<Self> {
        Self::in_error(finding.evidence.code, &finding.evidence.detail, &finding.evidence.message)
    }

    /// `None` unless it is a quota error, and `resource` is the API's name for a known resource.
    fn in_error(code: Code, resource: &str, error: &str) -> Option<Self> {
        if code != QUOTA_EXCEEDED {
            return None;
        }
        let service = Resource::named(resource)?.service;
        let requested = REQUESTED_AMOUNT.captures(error).and_then(|found| found[1].parse().ok());
        let usage = USAGE.captures(error).and_then(|found| {
            let number =
                |names: [&str; 3]| names.iter().find_map(|name| found.name(name))?.as_str().parse().ok();
            number(["used", "size_used", "unified_used"]).zip(number([
                "limit",
                "size_limit",
                "unified_limit",
            ]))
        });
        let is_unified = error.contains("is over a limit for");
        Some(Self {
            service,
            resource: resource.to_owned(),
            requested: requested.unwrap_or(1),
            usage,
            is_unified,
        })
    }
}

/// A service's errors do not always name a resource as its API does.
fn with_api_name_as_detail(finding: Finding) -> Finding {
    if finding.evidence.code != QUOTA_EXCEEDED {
        return finding;
    }
    let name = resources::api_name(&finding.evidence.detail);
    finding.detail(&name)
}

/// An amount of one resource, set against its quota.
struct Comparison<'a> {
    /// The set that holds the quota.
    quotas: &'a Quotas,
    line: QuotaLine,
}

impl<'a> Comparison<'a> {
    /// `None` if the quota or its usage is not known.
    fn new(project: &CloudProject<'a>, service: Service, resource: &str, needed: i64) -> Option<Self> {
        let (quotas, quota) = project.quota(service, resource)?;
        let used = quota.taken()?;
        let shortfall = match quota.limit {
            Some(limit) => used.saturating_add(needed).saturating_sub(limit).max(0),
            None => 0,
        };
        let line = QuotaLine {
            service: service.name().into(),
            resource: quota.resource.clone(),
            limit: quota.limit,
            used,
            reserved: quota.reserved,
            needed: Some(needed),
            shortfall,
        };
        Some(Self { quotas, line })
    }

    fn is_short(&self) -> bool {
        self.line.shortfall > 0
    }

    fn sample(&self, metric: Metric) -> Sample {
        Sample::new(metric, quota_labels(self.quotas, &self.line.resource), self.line.shortfall as f64)
    }
}

/// Leaves out each resource whose amount or quota is not known. That takes in Nova's limits of 0: under unified limits,
/// one that nobody has registered reads 0 and may not be enforced.
fn compare_demand<'a>(project: &CloudProject<'a>, demand: &Demand) -> Vec<Comparison<'a>> {
    let amounts = demand.amounts();
    amounts
        .filter_map(|(service, resource, amount)| {
            let comparison = Comparison::new(project, service, resource, amount?)?;
            if service == Service::Nova && comparison.line.limit == Some(0) { None } else { Some(comparison) }
        })
        .collect()
}

/// A line for each resource that is needed or was refused, and a sample for each shortfall in what is needed.
fn lines_and_shortfalls(
    project: &CloudProject,
    mut demand: Demand,
    refusals: &[Refusal],
) -> (Vec<QuotaLine>, Vec<Sample>) {
    if refusals.iter().any(|refusal| refusal.resource == "security_group_rule") {
        // Security groups are made before their rules, but show in the status only after.
        demand.remove(Service::Neutron, "security_group");
    }
    let comparisons = compare_demand(project, &demand);
    let shortfalls = comparisons.iter().filter(|comparison| comparison.is_short());
    let samples = shortfalls.map(|shortfall| shortfall.sample(metrics::QUOTA_SHORTFALL)).collect();

    let mut lines: Vec<_> = comparisons.into_iter().map(|comparison| comparison.line).collect();
    for refusal in refusals {
        let is_listed = lines.iter().any(|line| line.resource == refusal.resource);
        if !is_listed
            && let Some(refused) =
                Comparison::new(project, refusal.service, &refusal.resource, refusal.requested)
        {
            lines.push(refused.line);
        }
    }
    (lines, samples)
}

/// Asks for the project's quotas before those of others. They count as missing only where a quota was exceeded.
fn request_quotas(view: &View, project: Option<&CloudProject>, was_refused: bool) -> OptionalEvidence {
    let reads_cloud = CloudSettings::of(view.settings).reads_any_cloud();
    let why_missing = if !was_refused || project.is_some_and(CloudProject::has_quotas) {
        None
    } else if !reads_cloud {
        Some("no OpenStack cloud is read")
    } else if project.is_some() {
        Some("no configured cloud gives them")
    } else {
        Some("its project is not known; see openstack.namespaces")
    };
    let request = match project {
        Some(project) if reads_cloud => {
            Some(EvidenceRequest::new(QuotasRequest { project: project.id.clone() }))
        }
        _ => None,
    };
    OptionalEvidence {
        request,
        pending: false,
        missing: why_missing.map(|reason| format!("the project's quotas: {reason}")),
        always: true,
    }
}
