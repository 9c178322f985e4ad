//! The plain manifests are the chart's.

use std::fs;

use super::helm::{Tools, documents};
use crate::support::paths::in_repository;
use crate::support::process::run;

#[test]
fn the_plain_manifests_are_what_the_chart_renders() {
    let tools = Tools::new();
    run(tools.command(in_repository("scripts/render-manifests").to_str().unwrap()).arg(tools.home()));
    for name in ["base/stagewatch.yaml", "monitoring/servicemonitor.yaml"] {
        let [rendered, committed] = [tools.home().to_owned(), in_repository("deploy/kubernetes")]
            .map(|folder| documents(&fs::read_to_string(folder.join(name)).unwrap()));
        assert!(rendered == committed, "{name} has drifted; run scripts/render-manifests");
    }
}
