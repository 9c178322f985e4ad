//! Quota bars, for the page of all projects and for the page of one subject. The fullest come first.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::query::Query;
use super::{Page, Web, bar_width, link};
use crate::core::facts::quota::Project;
use crate::core::report::{Report, Subject};
use crate::output::wording;

const PAGE_SIZE: usize = 30;
/// How many of a project's bars show before the rest are folded away. Bars that are nearly full always show.
const MIN_UNFOLDED: usize = 4;

/// How much room a quota has left. In lower case it is the bar's CSS class.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Full,
    Tight,
    Roomy,
}

struct Bar<'a> {
    service: &'a str,
    resource: &'a str,
    /// `None` is unlimited.
    limit: Option<i64>,
    /// With what is reserved.
    used: i64,
    reserved: i64,
    /// What a subject has yet to create.
    needed: i64,
    shortfall: i64,
}

impl Bar<'_> {
    fn share_of_limit(&self, amount: i64) -> f64 {
        match self.limit {
            // A limit of 0 with nothing used is a resource that the cloud does not offer, not one that is used up.
            Some(limit) => amount as f64 / limit.max(1) as f64,
            None => 0.0,
        }
    }

    /// The share of the limit that is used or needed.
    fn fullness(&self) -> f64 {
        self.share_of_limit(self.used.saturating_add(self.needed))
    }

    fn level(&self, web: &Web) -> Level {
        let used_share = self.share_of_limit(self.used);
        if used_share >= 1.0 || self.shortfall > 0 {
            Level::Full
        } else if used_share >= web.quota_warning {
            Level::Tight
        } else {
            Level::Roomy
        }
    }

    fn to_json(&self, web: &Web) -> Value {
        json!({
            "service": self.service,
            "resource": self.resource,
            "limit": self.limit,
            "used": if self.reserved == 0 { self.used.to_string() } else { wording::usage(self.used, self.reserved) },
            "needed": self.needed,
            "shortfall": self.shortfall,
            "level": self.level(web),
            "width": bar_width(self.share_of_limit(self.used)),
            "width_with_needed": bar_width(self.fullness()),
        })
    }
}

/// Among bars that are equally full, the unlimited ones come last.
fn sort_fullest_first(bars: &mut [Bar]) {
    bars.sort_by(|left, right| {
        let fullest_first = right.fullness().total_cmp(&left.fullness());
        let unlimited_last = left.limit.is_none().cmp(&right.limit.is_none());
        fullest_first.then(unlimited_last)
    });
}

/// The bars of the limited quotas that a subject needs.
pub fn bars_of_subject(web: &Web, subject: &Subject) -> Vec<Value> {
    let limited = subject.quotas.iter().filter(|quota| quota.limit.is_some());
    let mut bars: Vec<_> = limited
        .map(|quota| Bar {
            service: &quota.service,
            resource: &quota.resource,
            limit: quota.limit,
            used: quota.used,
            reserved: quota.reserved,
            needed: quota.needed.unwrap_or(0),
            shortfall: quota.shortfall,
        })
        .collect();
    sort_fullest_first(&mut bars);
    bars.iter().map(|bar| bar.to_json(web)).collect()
}

/// A project with its bars, the fullest first.
struct Card<'a> {
    project: &'a Project,
    bars: Vec<Bar<'a>>,
}

impl Card<'_> {
    fn fullness(&self) -> f64 {
        self.bars.first().map_or(0.0, Bar::fullness)
    }

    fn level(&self, web: &Web) -> Level {
        self.bars.first().map_or(Level::Roomy, |fullest| fullest.level(web))
    }

    fn to_json(&self, web: &Web, is_only_card: bool) -> Value {
        let nearly_full = self.bars.iter().filter(|bar| bar.level(web) != Level::Roomy).count();
        let unfolded = if is_only_card { self.bars.len() } else { nearly_full.max(MIN_UNFOLDED) };
        json!({
            "project": self.project,
            "subjects": link::search(&self.project.id),
            "bars": self.bars.iter().map(|bar| bar.to_json(web)).collect::<Value>(),
            "unfolded": unfolded,
        })
    }
}

/// A card for each project that has a quota whose use is known, the fullest first.
fn cards(report: &Report) -> Vec<Card<'_>> {
    let mut by_project = BTreeMap::new();
    for published in report.quotas.values() {
        let quotas = &published.quotas;
        let project = &quotas.project;
        for quota in &quotas.entries {
            let Some(used) = quota.taken() else { continue };
            let card =
                by_project.entry((&project.cloud, &project.id)).or_insert(Card { project, bars: Vec::new() });
            card.bars.push(Bar {
                service: quotas.service,
                resource: &quota.resource,
                limit: quota.limit,
                used,
                reserved: quota.reserved,
                needed: 0,
                shortfall: 0,
            });
        }
    }
    let mut cards: Vec<_> = by_project.into_values().collect();
    for card in &mut cards {
        sort_fullest_first(&mut card.bars);
    }
    cards.sort_by(|left, right| {
        let fullest_first = right.fullness().total_cmp(&left.fullness());
        fullest_first.then(left.project.name.cmp(&right.project.name))
    });
    cards
}

/// How many projects have used up a quota.
pub fn count_full(web: &Web, report: &Report) -> usize {
    cards(report).iter().filter(|card| card.level(web) == Level::Full).count()
}

pub fn page(web: &Web, report: &Report, query: &Query) -> Page {
    let mut cards = cards(report);
    // The totals are of all projects, whatever the search.
    let total = cards.len();
    let full = cards.iter().filter(|card| card.level(web) == Level::Full).count();
    let tight = cards.iter().filter(|card| card.level(web) == Level::Tight).count();

    let search = query.search();
    cards.retain(|Card { project, .. }| {
        search.matches(&[&project.name, &project.id, &project.cloud, &project.region])
    });
    let is_only_card = cards.len() == 1;
    let (shown, pager) = query.paginate(&cards, PAGE_SIZE);
    let content = json!({
        "total": total,
        "full": full,
        "tight": tight,
        "q": query.get("q"),
        "cards": shown.iter().map(|card| card.to_json(web, is_only_card)).collect::<Value>(),
        "pager": pager,
    });
    Page::new("quotas.html", content)
}
