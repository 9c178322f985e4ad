//! Quota bars, by project and for one subject. The fullest come first.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::link::{self, Query};
use super::{Page, Web, width};
use crate::facts::cloud::{Project, Service};
use crate::report::{Report, Subject};

const PAGE_SIZE: usize = 30;
/// A project's other quotas are folded away, unless they are nearly used up too.
const UNFOLDED: usize = 4;

struct Bar<'a> {
    service: Service,
    resource: &'a str,
    limit: Option<i64>,
    used: i64,
    needed: i64,
    shortfall: i64,
}

impl Bar<'_> {
    /// A limit of 0 with nothing used is a resource that the cloud does not offer, not one that is used up.
    fn share(&self, amount: i64) -> f64 {
        self.limit.map_or(0.0, |limit| amount as f64 / limit.max(1) as f64)
    }

    fn fullness(&self) -> f64 {
        self.share(self.used.saturating_add(self.needed))
    }

    fn level(&self, web: &Web) -> &'static str {
        match self.share(self.used) {
            share if share >= 1.0 || self.shortfall > 0 => "full",
            share if share >= web.quota_warning => "tight",
            _ => "roomy",
        }
    }

    fn shown(&self, web: &Web) -> Value {
        json!({
            "service": self.service,
            "resource": self.resource,
            "limit": self.limit,
            "used": self.used,
            "needed": self.needed,
            "shortfall": self.shortfall,
            "level": self.level(web),
            "width": width(self.share(self.used)),
            "width_with_needed": width(self.fullness()),
        })
    }
}

fn sort(bars: &mut [Bar]) {
    bars.sort_by(|one, other| {
        let by_limit = one.limit.is_none().cmp(&other.limit.is_none());
        other.fullness().total_cmp(&one.fullness()).then(by_limit)
    });
}

pub fn of_subject(web: &Web, subject: &Subject) -> Vec<Value> {
    let limited = subject.quotas.iter().filter(|line| line.limit.is_some());
    let mut bars: Vec<_> = limited
        .map(|line| Bar {
            service: line.service,
            resource: &line.resource,
            limit: line.limit,
            used: line.used,
            needed: line.needed.unwrap_or(0),
            shortfall: line.shortfall,
        })
        .collect();
    sort(&mut bars);
    bars.iter().map(|bar| bar.shown(web)).collect()
}

/// Each project has at least one bar.
fn projects(report: &Report) -> Vec<(&Project, Vec<Bar<'_>>)> {
    let mut by_id = BTreeMap::new();
    for quotas in report.quotas.values().map(|published| &published.quotas) {
        let (project, service) = (&quotas.project, quotas.service);
        for quota in &quotas.entries {
            let Some(used) = quota.taken() else { continue };
            let entry = by_id.entry((&project.cloud, &project.id)).or_insert((project, Vec::new()));
            entry.1.push(Bar {
                service,
                resource: &quota.resource,
                limit: quota.limit,
                used,
                needed: 0,
                shortfall: 0,
            });
        }
    }
    let mut projects: Vec<_> = by_id.into_values().collect();
    projects.iter_mut().for_each(|(_, bars)| sort(bars));
    let fullest = |bars: &[Bar]| bars.first().map_or(0.0, Bar::fullness);
    projects.sort_by(|one, other| {
        fullest(&other.1).total_cmp(&fullest(&one.1)).then(one.0.name.cmp(&other.0.name))
    });
    projects
}

pub fn page(web: &Web, report: &Report, query: &Query) -> Page {
    let mut projects = projects(report);
    let at = |level| {
        projects.iter().filter(|(_, bars)| bars.first().is_some_and(|it| it.level(web) == level)).count()
    };
    let (total, full, tight, search) = (projects.len(), at("full"), at("tight"), query.search());
    projects.retain(|(it, _)| search(&[&it.name, &it.id, &it.cloud, &it.region]));
    let card = |(project, bars): &(&Project, Vec<Bar>)| {
        let pressing = bars.iter().filter(|bar| bar.level(web) != "roomy").count();
        json!({
            "project": project,
            "subjects": link::query(&[("q", &project.id)]),
            "bars": bars.iter().map(|bar| bar.shown(web)).collect::<Value>(),
            "unfolded": if projects.len() == 1 { bars.len() } else { pressing.max(UNFOLDED) },
        })
    };
    let (shown, pager) = query.paginate(&projects, PAGE_SIZE);
    let content = json!({
        "total": total,
        "full": full,
        "tight": tight,
        "q": query.get("q"),
        "cards": shown.iter().map(card).collect::<Value>(),
        "pager": pager,
    });
    Page::new("quotas.html", content)
}
