//! The manual keeps up with the binary.

use std::fs;
use std::path::PathBuf;

use regex::Regex;
use walkdir::WalkDir;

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
fn the_sample_in_the_readme_is_what_explain_prints() {
    assert_has(&page("README.md"), Workspace::new().explain(&["heath"]).stdout.trim_end());
}

/// Each page's path and text.
fn manual() -> Vec<(PathBuf, String)> {
    let in_docs = WalkDir::new(in_repository("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let at_top = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "SECURITY.md"].map(in_repository);
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    in_docs
        .chain(at_top)
        .filter(is_page)
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn every_link_within_the_manual_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#|]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches(['#', ' '])
            .chars()
            .filter(|char| char.is_alphanumeric() || " -_".contains(*char));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut dead = Vec::new();
    for (path, text) in manual() {
        for found in link.captures_iter(&text) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            let has_heading = |wanted: regex::Match| {
                let page = fs::read_to_string(&target).unwrap_or_default();
                page.lines().any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            };
            if !target.exists() || !found.get(2).is_none_or(has_heading) {
                dead.push(format!("{}: {}", path.display(), &found[0]));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn the_configuration_that_each_page_shows_is_valid() {
    let example = Regex::new(r"(?sm)^( *)```yaml\n *# (\S+)\n(.*?)^ *```").unwrap();
    let mut checked = 0;
    for (path, text) in manual() {
        let workspace = Workspace::new();
        for found in example.captures_iter(&text) {
            workspace.write(
                &found[2],
                found[3].lines().map(|line| format!("{}\n", &line[found[1].len()..])).collect::<String>(),
            );
        }
        if workspace.path("stagewatch.yaml").exists() {
            let finished = workspace.run(&["check-config", "stagewatch.yaml"]);
            assert_eq!(finished.code, Some(0), "{}: {}", path.display(), finished.stderr);
            checked += 1;
        }
    }
    assert!(checked >= 12, "{checked}");
}
