//! Memory across a restart.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::blindness::{cover, forbidden};
use super::scene::*;
use crate::core::engine::state_file::StateFile;
use crate::core::facts::store::Coverage;
use crate::platforms::capi::kinds;

/// Written by `stuck_on_quota`. Never regenerate it: every later release must open it as it is.
const FORMAT_1: &str = include_str!("state_file_format_1.json");

fn stuck_on_quota() -> Scene {
    let mut scene = Scene::with_network();
    scene.add_health_check();
    scene.refuse(FIRST, QUOTA, 3);
    assert_eq!(scene.verdict(5), "stuck first_control_plane quota_exceeded");
    scene
}

fn save(scene: &Scene, path: &Path) {
    StateFile::open(path, &crate::platforms::built_in().registry, time(0))
        .unwrap()
        .0
        .write(&scene.engine.saved())
        .unwrap();
}

fn restart(scene: &mut Scene, path: &Path) {
    scene.restart(json!({}));
    scene.engine.restore(StateFile::open(path, &crate::platforms::built_in().registry, time(0)).unwrap().1);
}

#[test]
fn a_cause_whose_evidence_went_during_a_restart_is_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("not/there/yet.json");
    let mut scene = stuck_on_quota();
    save(&scene, &path);
    scene.remove_machine(FIRST);
    restart(&mut scene, &path);
    assert_eq!(scene.verdict(12), "stuck first_control_plane quota_exceeded");
    scene.restart(json!({}));
    assert_eq!(scene.verdict(12), "progressing first_control_plane");
}

#[test]
fn an_incident_stands_after_a_restart_that_cannot_read_its_objects() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.json");
    let mut scene = stuck_on_quota();
    save(&scene, &path);
    restart(&mut scene, &path);
    cover(&mut scene, kinds::CLUSTER, forbidden());
    scene.engine.judge(time(6));
    assert_eq!(words(&published(&scene.engine).unwrap()), "stuck first_control_plane quota_exceeded");

    cover(&mut scene, kinds::CLUSTER, Coverage::Complete);
    scene.engine.judge(time(7));
    assert_eq!(published(&scene.engine), None);
    assert!(scene.engine.remembers_nothing());
}

#[test]
fn a_kind_that_cannot_be_read_keeps_a_restored_incident_open_only_if_it_could_be_read_before() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.json");
    let outcomes = [
        (Coverage::Complete, "stuck first_control_plane quota_exceeded"),
        (forbidden(), "progressing first_control_plane"),
    ];
    for (before, verdict) in outcomes {
        let mut scene = stuck_on_quota();
        cover(&mut scene, kinds::HELM_RELEASE, before);
        scene.judge(6);
        save(&scene, &path);
        scene.replace_machine(FIRST, "demo-control-plane-m4n6q", 7);
        scene.boot("demo-control-plane-m4n6q");
        restart(&mut scene, &path);
        cover(&mut scene, kinds::HELM_RELEASE, forbidden());
        assert_eq!(scene.verdict(8), verdict);
    }
}

#[test]
fn a_file_of_format_1_gives_its_incident_and_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.json");
    fs::write(&path, FORMAT_1).unwrap();
    let mut scene = Scene::with_network();
    restart(&mut scene, &path);
    assert_eq!(words(&published(&scene.engine).unwrap()), "stuck first_control_plane quota_exceeded");
    assert_eq!(scene.subject(12).cause.unwrap().since, Some(time(3)));
}

#[test]
fn a_damaged_file_is_set_aside_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.json");
    let half = &FORMAT_1[..FORMAT_1.len() / 2];
    fs::write(&path, half).unwrap();
    save(&stuck_on_quota(), &path);
    let aside = format!("state.json.unreadable-{}", time(0).as_millisecond());
    assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), half);
    assert!(fs::read_to_string(&path).unwrap().contains("quota_exceeded"));
}

#[test]
fn a_file_of_a_later_format_is_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.json");
    let later = r#"{"version": 2, "subjects": {}}"#;
    fs::write(&path, later).unwrap();
    assert!(StateFile::open(&path, &crate::platforms::built_in().registry, time(0)).is_none());
    assert_eq!(fs::read_to_string(&path).unwrap(), later);
}
