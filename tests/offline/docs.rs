//! The manual keeps up with the binary.

use std::fs;

use regex::Regex;

use super::workspace::{Workspace, assert_has};
use crate::support::paths::in_repository;

fn page(name: &str) -> String {
    fs::read_to_string(in_repository(name)).unwrap()
}

/// The binary answers an unknown key with the known ones, so it can be asked for them all.
fn keys_at(workspace: &Workspace, path: &[&str]) -> Vec<String> {
    let nest = |inner, key: &&str| format!("{{{key}: {inner}}}");
    workspace.write("probe.yaml", path.iter().rev().fold("{no_such_key: 1}".to_owned(), nest));
    let error = workspace.run(&["check-config", "probe.yaml"]).stderr;
    let Some((_, known)) = error.split_once("unknown key `no_such_key`") else { return vec![path.join(".")] };
    known.split('`').skip(1).step_by(2).flat_map(|key| keys_at(workspace, &[path, &[key]].concat())).collect()
}

#[test]
fn every_configuration_key_has_a_row() {
    let (keys, manual) = (keys_at(&Workspace::new(), &[]), page("docs/configuration.md"));
    assert!(keys.contains(&"kubernetes.workload.timeout".to_owned()), "{keys:?}");
    let absent: Vec<_> = keys.iter().filter(|key| !manual.contains(&format!("| `{key}` |"))).collect();
    assert!(absent.is_empty(), "docs/configuration.md lacks {absent:?}");
}

#[test]
fn every_placeholder_has_a_row() {
    let workspace = Workspace::new().with_variable("STAGEWATCH__CAUSES__EXTRA_FILES", "site.yaml");
    workspace.write("site.yaml", "causes: [{code: unknown, next_steps: [{say: '{no_such}'}]}]");
    let (error, manual) = (workspace.explain(&[]).stderr, page("docs/configuration.md"));
    let (_, known) = error.trim().split_once("these are: ").unwrap();
    let absent: Vec<_> =
        known.split(", ").filter(|name| !manual.contains(&format!("| `{{{name}}}` |"))).collect();
    assert!(absent.is_empty(), "docs/configuration.md lacks {absent:?}");
}

#[test]
fn the_examples_of_a_configuration_and_a_causes_file_are_valid() {
    let (workspace, manual) = (Workspace::new(), page("docs/configuration.md"));
    for example in Regex::new(r"(?s)```yaml\n# (\S+)\n(.*?)```").unwrap().captures_iter(&manual) {
        workspace.write(&example[1], &example[2]);
    }
    let finished = workspace.run(&["check-config", "stagewatch.yaml"]);
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
}

#[test]
fn the_sample_in_the_readme_is_what_explain_prints() {
    assert_has(&page("README.md"), Workspace::new().explain(&["heath"]).stdout.trim_end());
}
