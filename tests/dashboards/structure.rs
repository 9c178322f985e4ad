//! What the schemas let through: panel types, units, ids, the grid and the links.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Value, json};

use super::dashboard::{
    Dashboard, committed, each_panel, find, generated, headings, items, overrides, queries, text,
};

/// Ids from Grafana's `valueFormats/categories.ts`.
const UNITS: [&str; 5] = ["none", "string", "s", "percentunit", "bytes"];

fn urls(dashboard: &Dashboard) -> Vec<&str> {
    let of_cells =
        dashboard.panels().iter().flat_map(|panel| overrides(panel, "links")).map(|(_, links)| links);
    let of_tiles = dashboard.panels().iter().map(|panel| &panel["fieldConfig"]["defaults"]["links"]);
    of_cells
        .chain(of_tiles)
        .chain([&dashboard.0["links"]])
        .flat_map(items)
        .map(|link| text(&link["url"]))
        .collect()
}

#[test]
fn the_uids_and_variables_that_alerts_link_to_are_there() {
    let all = committed();
    for (name, variables) in [
        ("fleet", &[][..]),
        ("subject", &["platform", "subject_namespace", "subject"]),
        ("quota", &["project_id"]),
        ("history", &[]),
        ("sunbeam", &["subject"]),
        ("health", &[]),
    ] {
        let dashboard = find(&all, &format!("stagewatch-{name}"));
        assert!(variables.iter().all(|variable| dashboard.has_variable(variable)), "{name}");
    }
}

#[test]
fn each_panel_is_of_a_built_in_type_and_asks_for_data_in_the_form_of_that_type() {
    each_panel(|name, panel| {
        let (format, instant) = match text(&panel["type"]) {
            "table" => ("table", true),
            "stat" => ("time_series", true),
            "timeseries" | "state-timeline" => ("time_series", false),
            other => panic!("{name} is a {other}"),
        };
        for target in items(&panel["targets"]) {
            let form = json!([target["format"], target["instant"], target["range"]]);
            assert_eq!(form, json!([format, instant, !instant]), "{name}");
        }
    });
}

#[test]
fn every_panel_and_every_column_of_numbers_has_a_known_unit() {
    each_panel(|name, panel| {
        let units = overrides(panel, "unit");
        for unit in units.iter().map(|(_, unit)| *unit).chain([&panel["fieldConfig"]["defaults"]["unit"]]) {
            assert!(UNITS.contains(&text(unit)), "{name}: {unit}");
        }
        if headings(panel).iter().any(|(field, _)| *field == "Value") {
            assert!(units.iter().any(|(field, _)| *field == "Value"), "{name}");
        }
    });
}

/// The fields that a table keeps, shown or not.
fn kept(panel: &Value) -> Vec<&str> {
    let filters = items(&panel["transformations"]).iter().map(|step| &step["options"]["include"]["names"]);
    filters.flat_map(items).map(text).collect()
}

#[test]
fn every_page_opens_with_sites_sources_and_controllers_and_every_tile_is_a_link() {
    for dashboard in committed() {
        let first: Vec<_> = dashboard.panels()[..3].iter().map(|panel| text(&panel["title"])).collect();
        assert_eq!(first, ["Sites", "Sources", "Controllers"]);
        for link in items(&dashboard.0["links"]).iter().filter(|link| text(&link["url"]).starts_with('/')) {
            assert_eq!(link["keepTime"], true, "{link}");
        }
    }
    each_panel(|name, panel| {
        let defaults = &panel["fieldConfig"]["defaults"];
        match text(&panel["type"]) {
            "stat" => assert!(defaults["links"][0]["url"].is_string(), "{name}"),
            _ => assert!(defaults["noValue"].is_string(), "{name} does not say why it is empty"),
        }
    });
}

#[test]
fn a_table_has_one_query_and_a_legend_names_the_site() {
    each_panel(|name, panel| match text(&panel["type"]) {
        "table" => assert_eq!(queries(panel).count(), 1, "{name}"),
        "stat" => {}
        _ => assert!(
            items(&panel["targets"])
                .iter()
                .all(|target| text(&target["legendFormat"]).ends_with("{{cluster}}")),
            "{name}"
        ),
    });
}

#[test]
fn headings_are_distinct_and_each_override_of_a_table_names_one() {
    each_panel(|name, panel| {
        let titles: BTreeSet<_> = headings(panel).into_iter().map(|(_, title)| title).collect();
        assert_eq!(titles.len(), headings(panel).len(), "{name}");
        for rule in
            items(&panel["fieldConfig"]["overrides"]).iter().filter(|rule| rule["matcher"]["id"] == "byName")
        {
            assert!(kept(panel).contains(&text(&rule["matcher"]["options"])), "{name}: {rule}");
        }
    });
}

#[test]
fn ids_and_titles_are_distinct() {
    let assert_distinct = |things: &[Value], key: &str| {
        let values: BTreeSet<_> = things.iter().filter_map(|it| it.get(key)).map(Value::to_string).collect();
        assert_eq!(values.len(), things.len(), "{key}: {values:?}");
    };
    let all: Vec<_> = committed().into_iter().map(|dashboard| dashboard.0).collect();
    assert_distinct(&all, "uid");
    assert_distinct(&all, "title");
    for dashboard in committed() {
        assert_distinct(dashboard.panels(), "id");
        assert_distinct(dashboard.panels(), "title");
        assert_distinct(dashboard.variables(), "name");
        dashboard.panels().iter().for_each(|panel| assert_distinct(items(&panel["targets"]), "refId"));
    }
}

#[test]
fn panels_fill_the_grid_without_overlap_or_gaps() {
    for dashboard in committed() {
        let mut cells = BTreeSet::new();
        for panel in dashboard.panels() {
            let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| panel["gridPos"][key].as_u64().unwrap());
            assert!(w > 0 && h > 0 && x + w <= 24, "{}", panel["title"]);
            let free = (y..y + h).all(|row| (x..x + w).all(|column| cells.insert((row, column))));
            assert!(free, "{} overlaps another panel", panel["title"]);
        }
        assert_eq!(cells.len() as u64, 24 * (cells.last().unwrap().0 + 1), "{} has a gap", dashboard.uid());
    }
}

#[test]
fn each_dashboard_links_to_all_the_others_and_sets_only_variables_that_they_have() {
    let (target, variable) =
        (Regex::new(r"^/d/([\w-]+)\?").unwrap(), Regex::new(r"var-(\w+)=|\$\{(\w+):").unwrap());
    for all in [committed(), generated(json!({"site_label": ""}))] {
        for dashboard in &all {
            let mut reached = BTreeSet::from([dashboard.uid()]);
            for url in urls(dashboard).into_iter().filter(|url| url.starts_with('/')) {
                let other = find(&all, &target.captures(url).unwrap()[1]);
                reached.insert(other.uid());
                for (_, [name]) in variable.captures_iter(url).map(|found| found.extract()) {
                    assert!(other.has_variable(name), "{url}");
                }
            }
            assert_eq!(reached.len(), all.len(), "{}", dashboard.uid());
        }
    }
}

#[test]
fn links_out_of_grafana_lead_to_the_configured_stagewatch() {
    let page =
        Regex::new(r"^https://stagewatch\.example/(runbooks/[^/]+|subjects(/[^/]+){3}|history|\?[^/]+)?$")
            .unwrap();
    for dashboard in generated(json!({"stagewatch_url": "https://stagewatch.example"})) {
        let outside: Vec<_> = urls(&dashboard).into_iter().filter(|url| !url.starts_with("/d/")).collect();
        assert!(!outside.is_empty() && outside.iter().all(|url| page.is_match(url)), "{outside:?}");
    }
}

#[test]
fn a_link_reads_only_fields_that_its_table_keeps() {
    let field = Regex::new(r"__data\.fields\.(\w+)").unwrap();
    each_panel(|name, panel| {
        for link in overrides(panel, "links").into_iter().flat_map(|(_, links)| items(links)) {
            for found in field.captures_iter(text(&link["url"])) {
                assert!(kept(panel).contains(&&found[1]), "{name}: {}", &found[1]);
            }
        }
    });
}

#[test]
fn graphs_bound_their_points_and_no_series_of_a_subject_is_read_over_a_whole_range() {
    let range = Regex::new(r"(\w+)\{[^}]*}\)?\[").unwrap();
    each_panel(|name, panel| {
        if panel["targets"][0]["range"] == true {
            assert!(panel["maxDataPoints"].as_u64().is_some_and(|points| points <= 300), "{name}");
        }
        for found in queries(panel).flat_map(|query| range.captures_iter(query)) {
            let is_of_fleet = [
                "up",
                "process_",
                "stagewatch_build_info",
                "stagewatch_operation",
                "stagewatch_finished_",
                "stagewatch_incident",
            ];
            assert!(is_of_fleet.iter().any(|start| found[1].starts_with(start)), "{name}: {}", &found[1]);
        }
    });
}
