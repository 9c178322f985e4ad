//! Bundles that a release wrote, which every later one must open. Never rewrite one: add another beside it.

use std::fs;
use std::process::Command;

use walkdir::WalkDir;

use super::archives::gzip;
use super::workspace::{Workspace, assert_has, assert_refused};
use crate::support::bundle::comparable;
use crate::support::paths::in_repository;
use crate::support::process::{Finished, run};
use crate::support::report::Report;

const BUNDLES: &str = "tests/fixtures/bundles";

/// As a user might keep it: under another name.
fn unpacked() -> Workspace {
    let (workspace, root) = (Workspace::new(), in_repository(BUNDLES).join("format-1-capi"));
    for file in WalkDir::new(&root).into_iter().flatten().filter(|it| it.path().is_file()) {
        let inside = file.path().strip_prefix(&root).unwrap();
        workspace.write(&format!("ticket/{}", inside.display()), fs::read(file.path()).unwrap());
    }
    workspace
}

fn explain(workspace: &Workspace, more: &[&str]) -> Finished {
    workspace.run(&[&["explain", "-o", "json", "--from"], more].concat())
}

#[test]
fn every_kept_bundle_gives_the_verdicts_that_it_was_gathered_with() {
    let folders: Vec<_> =
        fs::read_dir(in_repository(BUNDLES)).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(folders.len() >= 10);
    for folder in folders {
        let gathered = match folder.is_dir() {
            true => fs::read_to_string(folder.join("verdicts.json")).unwrap(),
            false => {
                run(Command::new("tar").arg("-xzOf").arg(&folder).arg("stagewatch-bundle/verdicts.json"))
            }
        };
        let finished = explain(&Workspace::new(), &[folder.to_str().unwrap()]);
        let (report, gathered) = (Report::parse(&finished.stdout), Report::parse(&gathered));
        assert_eq!(report.0["now"], gathered.0["now"]);
        assert_eq!(report.subjects().len(), gathered.subjects().len(), "{folder:?}");
        for name in gathered.subjects().iter().map(|subject| subject["name"].as_str().unwrap()) {
            assert_eq!(report.verdict(name), gathered.verdict(name), "{name} in {folder:?}");
        }
    }
}

#[test]
fn a_bundle_that_was_packed_again_in_another_order_is_the_same() {
    let (workspace, mut archive) = (unpacked(), tar::Builder::new(Vec::new()));
    let root = workspace.path("ticket");
    for file in WalkDir::new(&root).sort_by(|one, other| other.file_name().cmp(one.file_name())) {
        let path = file.unwrap().into_path();
        let name = format!("stagewatch-bundle/{}", path.strip_prefix(&root).unwrap().display());
        archive.append_path_with_name(&path, name).unwrap();
    }
    workspace.write("again.tgz", gzip(&archive.into_inner().unwrap()));
    let [folder, packed] =
        ["ticket", "again.tgz"].map(|path| Report::parse(&explain(&workspace, &[path]).stdout));
    assert_eq!(comparable(&packed.0), comparable(&folder.0));
    assert_refused(&explain(&workspace, &["ticket", "again.tgz"]), "give one at a time");
}

#[test]
fn a_configuration_beats_the_bundles_own_and_other_files_are_read_beside_it() {
    let workspace = unpacked();
    fs::remove_file(workspace.path("ticket/state.json")).unwrap();
    let own = explain(&workspace, &["ticket", "fleet"]);
    assert_has(&own.stderr, "brings causes of its own site");
    assert_eq!(Report::parse(&own.stdout).verdict("slow"), "stuck remaining_addons addon_stalled");
    assert_has(&own.stdout, "heath");
    let other = explain(&workspace.with_config("empty.yaml", ""), &["ticket"]);
    assert_eq!(Report::parse(&other.stdout).verdict("slow"), "progressing remaining_addons");
}

#[test]
fn serve_shows_a_bundle() {
    let server = unpacked().listen(&[
        "serve",
        "--from",
        in_repository(BUNDLES).join("format-1-capi").to_str().unwrap(),
    ]);
    let report = Report::parse(&server.get_when_ready("/api/v1/subjects"));
    assert_eq!(report.verdict("odd"), "stuck network full_moon");
}

#[test]
fn a_bundle_that_is_later_damaged_or_incomplete_is_refused() {
    let machines = "documents/kubernetes/biology_machines.cluster.x-k8s.io.json";
    for (file, old, new, why) in [
        ("bundle.json", "\"stagewatch_bundle\": 1", "\"stagewatch_bundle\": 2", "later format 2"),
        ("bundle.json", "\"time\": \"", "\"time\": \"x", "bundle.json: time"),
        ("bundle.json", machines, "documents/lost.json", "it lacks documents/lost.json"),
        (machines, "\"items\"", "", "is not what bundle.json says it is"),
        ("state.json", "\"version\": 1", "\"version\": 9", "state.json is of the later format 9"),
        ("config.json", "1s", "soon", "config.json: "),
    ] {
        let workspace = unpacked();
        workspace.replace(&format!("ticket/{file}"), old, new);
        assert_refused(&explain(&workspace, &["ticket"]), why);
    }
}
