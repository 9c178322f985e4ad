//! Dashboards as JSON, committed or freshly generated.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::paths::in_repository;
use crate::support::process::run;
use crate::support::stagewatch::Stagewatch;

pub struct Dashboard(pub Value);

/// The items of a list that may be absent.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

fn read(folder: &Path) -> Vec<Dashboard> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let all: Vec<_> =
        paths.map(|path| Dashboard(serde_json::from_slice(&fs::read(path).unwrap()).unwrap())).collect();
    assert!(!all.is_empty(), "no dashboards in {}", folder.display());
    all
}

pub fn committed() -> Vec<Dashboard> {
    read(&in_repository("dashboards"))
}

/// What `generate` writes with this `alerts` section.
pub fn generated(alerts: Value) -> Vec<Dashboard> {
    let stagewatch = Stagewatch::without_credentials(serde_json::json!({"alerts": alerts}));
    run(stagewatch.command("generate").args(["--out", "pack"]));
    read(&stagewatch.path("pack/dashboards"))
}

#[track_caller]
pub fn find<'a>(all: &'a [Dashboard], uid: &str) -> &'a Dashboard {
    all.iter()
        .find(|dashboard| dashboard.uid() == uid)
        .unwrap_or_else(|| panic!("there is no dashboard {uid}"))
}

/// Runs `check` on every committed panel, with words that name the panel.
pub fn each_panel(mut check: impl FnMut(&str, &Value)) {
    for dashboard in committed() {
        for panel in dashboard.panels() {
            check(&format!("{} {}", dashboard.uid(), panel["title"]), panel);
        }
    }
}

/// The values that a panel's overrides give to the property `id`, each with the name of its field.
pub fn overrides<'a>(panel: &'a Value, id: &str) -> Vec<(&'a str, &'a Value)> {
    let of_rule = |rule: &'a Value| {
        let properties = items(&rule["properties"]).iter().filter(|property| property["id"] == id);
        properties.map(|property| (text(&rule["matcher"]["options"]), &property["value"]))
    };
    items(&panel["fieldConfig"]["overrides"]).iter().flat_map(of_rule).collect()
}

/// Each field that a table shows, with its heading.
pub fn headings(panel: &Value) -> Vec<(&str, &str)> {
    let renames = items(&panel["transformations"])
        .iter()
        .filter_map(|step| step["options"]["renameByName"].as_object());
    renames.flatten().map(|(field, title)| (field.as_str(), text(title))).collect()
}

pub fn queries(panel: &Value) -> impl Iterator<Item = &str> {
    items(&panel["targets"]).iter().map(|target| text(&target["expr"]))
}

/// The selector and the label of a variable's `label_values`.
#[track_caller]
pub fn label_values(variable: &Value) -> (&str, &str) {
    let query = text(&variable["query"]);
    let arguments = query.strip_prefix("label_values(").and_then(|rest| rest.strip_suffix(')'));
    arguments.and_then(|it| it.rsplit_once(", ")).unwrap_or_else(|| panic!("{query} is not label_values"))
}

impl Dashboard {
    pub fn uid(&self) -> &str {
        text(&self.0["uid"])
    }

    pub fn panels(&self) -> &[Value] {
        items(&self.0["panels"])
    }

    #[track_caller]
    pub fn panel(&self, title: &str) -> &Value {
        self.panels()
            .iter()
            .find(|panel| panel["title"] == title)
            .unwrap_or_else(|| panic!("no panel {title}"))
    }

    pub fn variables(&self) -> &[Value] {
        items(&self.0["templating"]["list"])
    }

    pub fn query_variables(&self) -> impl Iterator<Item = &Value> {
        self.variables().iter().filter(|variable| variable["type"] == "query")
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables().iter().any(|variable| variable["name"] == name)
    }

    /// The PromQL of its panels and its variables.
    pub fn queries(&self) -> impl Iterator<Item = &str> {
        self.panels().iter().flat_map(queries).chain(self.query_variables().map(|it| label_values(it).0))
    }
}
