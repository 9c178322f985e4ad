//! The dashboards against Grafana's JSON Schemas.

use std::fs;
use std::path::Path;

use boon::{Compiler, Schemas};
use serde_json::{Value, json};

use super::dashboard::{committed, find, items, text};
use crate::support::upstream;

/// Gives the faults of a value, as one of the definitions in a file.
fn validator(folder: &Path, file: &str, definition: &str) -> impl Fn(&Value) -> Vec<String> + use<> {
    let path = folder.join(format!("{file}.json"));
    let mut schema: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    // Grafana takes any value in these two places, which the schema renders as "any object".
    for place in ["MatcherConfig/properties/options", "DynamicConfigValue/properties/value"] {
        schema.pointer_mut(&format!("/definitions/{place}")).into_iter().for_each(|it| *it = json!({}));
    }
    // The `type` that tells the members of a union apart is rendered as a default, so every member would match.
    for definition in schema["definitions"].as_object_mut().unwrap().values_mut() {
        if let Some(tag) = definition.pointer_mut("/properties/type").filter(|tag| tag["allOf"].is_array()) {
            *tag = json!({"const": tag["default"]});
        }
    }
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:grafana", schema).unwrap();
    let index = compiler.compile(&format!("urn:grafana#/definitions/{definition}"), &mut schemas).unwrap();
    move |value| schemas.validate(value, index).err().map(|error| format!("{error:#}")).into_iter().collect()
}

/// The panel's defaults, then what each override makes of them.
fn field_configs(panel: &Value) -> Vec<Value> {
    let defaults = &panel["fieldConfig"]["defaults"];
    let overridden = items(&panel["fieldConfig"]["overrides"]).iter().map(|rule| {
        let mut config = defaults.clone();
        for property in items(&rule["properties"]) {
            let place = text(&property["id"]).split('.').fold(&mut config, |config, key| &mut config[key]);
            *place = property["value"].clone();
        }
        config
    });
    overridden.chain([defaults.clone()]).collect()
}

fn faults(folder: &Path, dashboard: &Value) -> Vec<String> {
    let mut faults = validator(folder, "dashboard", "Dashboard")(dashboard);
    let (field, query) =
        (validator(folder, "dashboard", "FieldConfig"), validator(folder, "prometheus", "Dataquery"));
    for panel in items(&dashboard["panels"]) {
        let file = text(&panel["type"]).replace('-', "");
        faults.extend(validator(folder, &file, "Options")(&panel["options"]));
        faults.extend(items(&panel["targets"]).iter().flat_map(&query));
        let configs = field_configs(panel);
        faults.extend(configs.iter().flat_map(&field));
        let custom: Vec<_> = configs.iter().filter_map(|config| config.get("custom")).collect();
        if !custom.is_empty() {
            faults.extend(custom.into_iter().flat_map(validator(folder, &file, "FieldConfig")));
        }
    }
    faults
}

#[test]
fn dashboards_options_fields_and_queries_fit_upstreams_schemas() {
    let Some(folder) = upstream::find_or_skip("schemas/grafana") else { return };
    for dashboard in committed() {
        let faults = faults(&folder, &dashboard.0);
        assert!(faults.is_empty(), "{}: {}", dashboard.uid(), faults.join("\n"));
    }
}

#[test]
fn upstreams_schemas_catch_a_fault_at_any_depth() {
    let Some(folder) = upstream::find_or_skip("schemas/grafana") else { return };
    let mut dashboard = find(&committed(), "stagewatch-subject").0.clone();
    dashboard["panels"] = json!([dashboard["panels"][3]]);
    assert_eq!(faults(&folder, &dashboard), [""; 0]);
    for place in [
        "gridPos/w",
        "options/cellHeight",
        "targets/0/format",
        "fieldConfig/defaults/custom/align",
        "fieldConfig/overrides/0/properties/0/id",
        "fieldConfig/overrides/0/properties/0/value",
    ] {
        let mut broken = dashboard.clone();
        *broken.pointer_mut(&format!("/panels/0/{place}")).unwrap() = "wrong".into();
        assert!(!faults(&folder, &broken).is_empty(), "{place}");
    }
}
