//! The fleet, worst first, with its filters.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::link::Query;
use super::{Page, Web, subject};
use crate::report::{Report, State, Subject};

const PAGE_SIZE: usize = 100;
const MAX_COMMON_CAUSES: usize = 5;

pub fn page(web: &Web, report: &Report, query: &Query, now: Timestamp) -> Page {
    let all = report.worst_first();
    let (state, platform, search) = (query.get("state"), query.get("platform"), query.search());
    // The code `unknown` is also a word in many errors.
    let code = Some(query.get("q")).filter(|text| web.runbooks.of_cause(text).is_some());
    let is_wanted = |it: &Subject| match code {
        Some(code) => it.cause.as_ref().is_some_and(|cause| cause.code == code),
        None => is_found(it, &search),
    };
    let in_view = |it: &&Subject| (platform.is_empty() || it.identity.platform == platform) && is_wanted(it);
    let mut shown: Vec<_> = all.iter().copied().filter(in_view).collect();
    let states = states(&shown, query);
    shown.retain(|it| state.is_empty() || it.state.as_str() == state);

    let count = |wanted: fn(&Subject) -> bool| all.iter().filter(|it| wanted(it)).count();
    let mut platforms: BTreeSet<_> = all.iter().map(|it| it.identity.platform.as_str()).collect();
    platforms.extend(Some(platform).filter(|it| !it.is_empty()));
    let (rows, pager) = query.paginate(&shown, PAGE_SIZE);
    let content = json!({
        "total": all.len(),
        "urgent": count(subject::is_urgent),
        "long_stuck": count(|it| it.long_stuck && !it.ignored),
        "ignored": count(|it| it.ignored),
        "unknown": count(|it| it.state == State::Unknown),
        "filter": {"state": state, "platform": platform, "q": query.get("q")},
        "states": states,
        "platforms": platforms,
        "common_causes": common_causes(&shown, query),
        "rows": rows.iter().map(|it| subject::summary(web, it, now)).collect::<Value>(),
        "pager": pager,
    });
    Page::new("fleet.html", content)
}

fn is_found(subject: &Subject, search: impl Fn(&[&str]) -> bool) -> bool {
    let (identity, title) = (&subject.identity, subject.identity.title());
    let stage = subject.stage.as_deref().unwrap_or_default();
    let mut fields = vec![title.as_str(), &identity.id, &identity.resource_name, &identity.project_id, stage];
    if let Some(cause) = &subject.cause {
        fields.extend([cause.code.as_str(), &cause.detail, &cause.object, &cause.meaning, &cause.message]);
    }
    search(&fields)
}

/// The states that occur, and the chosen one even if it does not.
fn states(subjects: &[&Subject], query: &Query) -> Vec<Value> {
    let choice = |name: &str, count: usize| {
        let chosen = query.get("state") == name;
        (count > 0 || chosen || name.is_empty()).then(
            || json!({"name": name, "count": count, "chosen": chosen, "link": query.with("state", name)}),
        )
    };
    let of = |state: State| choice(state.as_str(), subjects.iter().filter(|it| it.state == state).count());
    [choice("", subjects.len())].into_iter().chain(State::ALL.map(of)).flatten().collect()
}

/// One fault behind many subjects is hard to see in a long list.
fn common_causes(subjects: &[&Subject], query: &Query) -> Vec<Value> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for cause in subjects.iter().filter(|it| subject::is_urgent(it)).filter_map(|it| it.cause.as_ref()) {
        *counts.entry(&cause.code).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let one = |(code, count)| json!({"code": code, "count": count, "link": query.with("q", code)});
    counts.into_iter().take(MAX_COMMON_CAUSES).map(one).collect()
}
