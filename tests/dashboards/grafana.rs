//! What Grafana does between a URL and a panel's data: it sets the variables, fills them in and asks Prometheus.

use std::collections::BTreeMap;
use std::process::Command;

use regex::{Captures, Regex};
use serde_json::{Value, json};
use url::Url;

use super::dashboard::{Dashboard, find, items, label_values, text};
use super::table::Table;
use crate::support::poll::until;
use crate::support::process::Process;
use crate::support::prometheus::Prometheus;

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub labels: BTreeMap<String, String>,
    pub values: Vec<f64>,
}

/// A Prometheus, and the time range that dashboards are opened with.
pub struct Grafana {
    prometheus: Prometheus,
    from: i64,
    to: i64,
}

/// An open dashboard.
pub struct Page<'a> {
    grafana: &'a Grafana,
    pub dashboard: &'a Dashboard,
    /// As they go into a query.
    variables: BTreeMap<String, String>,
    /// What each variable offers.
    pub options: BTreeMap<String, Vec<String>>,
}

/// A running `stagewatch demo`, and its address.
pub fn start_demo() -> (Process, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stagewatch"));
    command.env_clear().env("HOME", env!("CARGO_TARGET_TMPDIR")).args([
        "demo",
        "--web.listen-address",
        "127.0.0.1:0",
    ]);
    let process = Process::spawn(&mut command);
    let announcement = Regex::new(r"http://(127\.0\.0\.1:\d+)/metrics").unwrap();
    let printed = until("the demo's address", || process.stdout(), |it| announcement.is_match(it));
    (process, announcement.captures(&printed).unwrap()[1].to_owned())
}

fn parse(result: &Value) -> Vec<Series> {
    let one = |series: &Value| {
        let points = items(&series["values"]).iter().chain(series.get("value"));
        Series {
            labels: serde_json::from_value(series["metric"].clone()).unwrap(),
            values: points.map(|point| text(&point[1]).parse().unwrap()).collect(),
        }
    };
    items(result).iter().map(one).collect()
}

impl Grafana {
    /// Waits until each of `targets` has been scraped for `seconds`, and takes those as the time range.
    pub fn after(seconds: i64, targets: usize, prometheus: Prometheus) -> Self {
        let value = |parameters: &[(&str, &str)]| {
            parse(&prometheus.ask("query", parameters)["result"])
                .first()
                .map(|series| series.values[0] as i64)
        };
        // `increase` has no result for a target until it has been scraped twice.
        let all_up =
            format!("min(timestamp(up)) and count(up == 1 and sum_over_time(up[1m]) > 1) == {targets}");
        // A busy machine can miss a scrape, so the range ends at a past second in which none was missed.
        let good_second = || {
            let second = value(&[("query", &all_up)])?;
            value(&[("query", &all_up), ("time", &second.to_string())]).map(|_| second)
        };
        let first = until("a scrape of each target", good_second, Option::is_some).unwrap();
        let to = until("the time range to pass", good_second, |at| *at >= Some(first + seconds)).unwrap();
        Self { prometheus, from: to - seconds, to }
    }

    /// Ends the time range once this query has a result.
    pub fn until(mut self, query: &str) -> Self {
        let time = || {
            parse(&self.prometheus.ask("query", &[("query", &format!("timestamp({query})"))])["result"]).pop()
        };
        self.to = until(query, time, Option::is_some).unwrap().values[0].ceil() as i64 + 5;
        until("the time range to pass", || jiff::Timestamp::now().as_second(), |now| *now > self.to);
        self
    }

    /// Opens a path such as `/d/UID?var-NAME=VALUE`.
    pub fn open<'a>(&'a self, all: &'a [Dashboard], path: &str) -> Page<'a> {
        let url = Url::parse("http://grafana.example").unwrap().join(path).unwrap();
        let dashboard = find(all, url.path().strip_prefix("/d/").unwrap());
        let range = format!("{}s", self.to - self.from + 60);
        let from = (1000 * self.from).to_string();
        let built_in =
            [("__range", &*range), ("__from", &from), ("__interval", "5s"), ("__rate_interval", "20s")];
        let variables = built_in.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let mut page = Page { grafana: self, dashboard, variables, options: BTreeMap::new() };
        for variable in dashboard.query_variables() {
            let (name, (selector, label)) = (text(&variable["name"]), label_values(variable));
            let found =
                self.prometheus.ask(&format!("label/{label}/values"), &[("match[]", &page.fill(selector))]);
            let options: Vec<_> = items(&found).iter().map(|option| text(option).to_owned()).collect();
            let given = url.query_pairs().find(|(key, _)| *key == format!("var-{name}"));
            let value = match (given, variable["includeAll"] == true) {
                (Some((_, value)), true) => value.replace('.', r"\\."),
                (Some((_, value)), false) => value.into_owned(),
                (None, true) => text(&variable["allValue"]).to_owned(),
                (None, false) => options.first().cloned().unwrap_or_default(),
            };
            page.variables.insert(name.to_owned(), value);
            page.options.insert(name.to_owned(), options);
        }
        page
    }
}

impl Page<'_> {
    fn fill(&self, query: &str) -> String {
        let value = |found: &Captures| {
            self.variables.get(&found[1]).unwrap_or_else(|| panic!("{} is not set before {query}", &found[0]))
        };
        Regex::new(r"\$([a-z_]\w*)").unwrap().replace_all(query, value).into_owned()
    }

    /// The series of each of the panel's queries.
    pub fn results(&self, panel: &Value) -> Vec<Vec<Series>> {
        let Grafana { prometheus, from, to } = self.grafana;
        let (from, to) = (&*from.to_string(), &*to.to_string());
        let one = |target: &Value| {
            let query = ("query", &*self.fill(text(&target["expr"])));
            let (data, expected) = match target["instant"] == true {
                true => (prometheus.ask("query", &[query, ("time", to)]), "vector"),
                false => (
                    prometheus.ask("query_range", &[query, ("start", from), ("end", to), ("step", "5")]),
                    "matrix",
                ),
            };
            assert_eq!(data["resultType"], expected, "{query:?}");
            parse(&data["result"])
        };
        items(&panel["targets"]).iter().map(one).collect()
    }

    /// What the tiles of sites, sources and controllers say, each with the level of its colour.
    pub fn sight(&self) -> [String; 3] {
        ["Sites", "Sources", "Controllers"].map(|title| {
            let said = self.plotted(self.dashboard.panel(title)).into_iter();
            said.map(|(text, level)| format!("{} {text}", level[0])).collect::<Vec<_>>().join("; ")
        })
    }

    /// The alerts that its graphs mark in the time range.
    pub fn marks(&self) -> Vec<String> {
        let query = json!({"targets": [{"expr": self.dashboard.0["annotations"]["list"][0]["expr"]}]});
        self.results(&query).concat().iter().map(|series| series.labels["alertname"].clone()).collect()
    }

    pub fn table(&self, title: &str) -> Table<'_> {
        let panel = self.dashboard.panel(title);
        Table::new(panel, self.results(panel).concat())
    }

    #[track_caller]
    pub fn stat(&self, title: &str) -> f64 {
        let series = self.results(self.dashboard.panel(title)).concat();
        assert_eq!(series.len(), 1, "{title}: {series:?}");
        series[0].values[0]
    }

    /// The name that the legend gives each series of the panel, with its values.
    pub fn plotted(&self, panel: &Value) -> Vec<(String, Vec<f64>)> {
        let placeholder = Regex::new(r"\{\{(\w+)}}").unwrap();
        let mut plotted = Vec::new();
        for (target, result) in items(&panel["targets"]).iter().zip(self.results(panel)) {
            for Series { labels, values } in result {
                let label = |found: &Captures| labels.get(&found[1]).cloned().unwrap_or_default();
                plotted.push((
                    placeholder.replace_all(text(&target["legendFormat"]), label).trim().into(),
                    values,
                ));
            }
        }
        plotted
    }
}
