//! The page of past incidents, and the timelines on a subject's page.

use std::collections::BTreeSet;

use http::StatusCode;
use jiff::Timestamp;
use serde_json::{Value, json};
use strum::VariantArray;

use super::query::Query;
use super::{Page, Web, format_time};
use crate::history::History;
use crate::history::entry::Ending;
use crate::history::past::{self, Incident, Timeline};
use crate::output::history::{self, OPEN, timeline};
use crate::output::short_duration;

const PAGE_SIZE: usize = 100;
const PERIODS: [(&str, &str); 4] =
    [("24h", "Last day"), ("7d", "Last 7 days"), ("30d", "Last 30 days"), ("10y", "All history")];

pub fn page(web: &Web, history: &History, query: &Query, now: Timestamp) -> Page {
    let failure = |status, error: anyhow::Error| Page {
        status,
        ..Page::new("history.html", json!({"error": error.to_string()}))
    };
    let since = match history::since(query, now) {
        Ok(since) => since,
        Err(error) => return failure(StatusCode::BAD_REQUEST, error),
    };
    let (mut incidents, begins) =
        match history.read(|journal| Ok((past::incidents(journal, since, now)?, journal.head()?.begins))) {
            Ok(read) => read,
            Err(error) => return failure(StatusCode::INTERNAL_SERVER_ERROR, error),
        };
    let total = incidents.len();
    let platforms = choices(&incidents, query.get("platform"), |incident| &incident.about.identity.platform);
    let causes = choices(&incidents, query.get("cause"), |incident| &incident.cause);
    history::keep_with_any_ending(&mut incidents, query);
    let endings = ending_choices(&incidents, query);
    history::keep_with_ending(&mut incidents, query);

    let period = history::period(query);
    let mut periods = Vec::from(PERIODS);
    if periods.iter().all(|(value, _)| *value != period) {
        periods.push((period, period));
    }
    let (rows, pager) = query.paginate(&incidents, PAGE_SIZE);
    let content = json!({
        "error": null,
        "problem": history.summary().problem,
        "is_in_memory": !history.is_kept_on_disk(),
        "since": format_time(since.max(begins.unwrap_or(now))),
        "is_cut_short": begins.is_none_or(|begins| begins > since),
        "total": total,
        "filter": {
            "since": period, "ending": query.get("ending"), "platform": query.get("platform"),
            "project": query.get("project"), "cause": query.get("cause"), "q": query.get("q"),
        },
        "without_project": query.link_with("project", ""),
        "periods": periods,
        "platforms": platforms,
        "causes": causes,
        "endings": endings,
        "rows": rows.iter().map(|incident| row(web, incident, query)).collect::<Value>(),
        "pager": pager,
    });
    Page::new("history.html", content)
}

/// The values that occur, and the chosen one even if it does not.
fn choices(incidents: &[Incident], chosen: &str, value: fn(&Incident) -> &str) -> Value {
    let values: BTreeSet<_> =
        incidents.iter().map(value).chain([chosen]).filter(|value| !value.is_empty()).collect();
    values.into_iter().collect()
}

fn ending_choices(incidents: &[Incident], query: &Query) -> Vec<Value> {
    let chosen = query.get("ending");
    let choice = |name: &str| {
        let count =
            incidents.iter().filter(|incident| name.is_empty() || history::ending(incident) == name).count();
        let is_offered = count > 0 || name.is_empty() || name == chosen;
        is_offered.then(|| json!({"name": name, "count": count, "chosen": name == chosen}))
    };
    ["", OPEN]
        .into_iter()
        .chain(Ending::VARIANTS.iter().map(|ending| ending.as_str()))
        .filter_map(choice)
        .collect()
}

fn row(web: &Web, incident: &Incident, query: &Query) -> Value {
    let (identity, project) = (&incident.about.identity, incident.about.project());
    json!({
        "link": identity.path(),
        "platform": identity.platform,
        "namespace": identity.namespace,
        "name": identity.name,
        "project": if project == identity.namespace { "" } else { project },
        "project_link": query.link_with("project", project),
        "ending": history::ending(incident),
        "began": incident.began.map(|began| began.strftime("%Y-%m-%d %H:%M").to_string()),
        "ended": incident.ended.map(|ended| ended.strftime("%Y-%m-%d %H:%M").to_string()),
        "time": incident.seconds.map(short_duration),
        "stage": incident.stage,
        "impact": incident.impact,
        "cause": incident.cause,
        "runbook": web.runbooks.name_for_cause(&incident.cause),
        "message": incident.message,
    })
}

/// The timelines that have entries, or why they cannot be read.
pub fn timelines(timelines: &anyhow::Result<Vec<Timeline>>, is_gone: bool) -> Value {
    let of_life = |life: &Timeline| json!({"gone": life.gone, "lines": timeline::lines(life)});
    match timelines {
        Ok(lives) => {
            json!({"error": null, "is_gone": is_gone, "lives": lives.iter().filter(|life| !life.entries.is_empty()).map(of_life).collect::<Value>()})
        }
        Err(error) => json!({"error": error.to_string(), "lives": []}),
    }
}
