//! Lets a kustomization elsewhere take in the rules and the dashboards, as it may name folders but not their files.

use anyhow::Result;
use serde_json::{Value, json};

/// The name has no extension, so that `kubectl apply -f FOLDER` and Grafana pass over it.
fn file(folder: &str, mut body: Value) -> Result<(String, String)> {
    body["apiVersion"] = "kustomize.config.k8s.io/v1beta1".into();
    body["kind"] = "Kustomization".into();
    Ok((format!("{folder}/Kustomization"), super::yaml(&body)?))
}

/// The AlertmanagerConfig is left out, because its receivers may be examples.
pub fn files(pack: &[(String, String)]) -> Result<[(String, String); 2]> {
    let config_map = |(path, _): &(String, String)| {
        let name = path.strip_prefix("dashboards/")?.strip_suffix(".json")?;
        Some(json!({"name": name, "files": [format!("{name}.json")]}))
    };
    let dashboards = json!({
        "configMapGenerator": pack.iter().filter_map(config_map).collect::<Vec<_>>(),
        "generatorOptions": {"disableNameSuffixHash": true, "labels": {"grafana_dashboard": "1"}},
    });
    let rules = json!({"resources": ["kubernetes/prometheusrule.yaml"]});
    Ok([file("alerts", rules)?, file("dashboards", dashboards)?])
}
