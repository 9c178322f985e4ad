//! Archives, compressed files and standard input give the result of the plain files.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::workspace::{FILES, LOG, NOW, Workspace, assert_has};
use crate::support::paths::fixture;
use crate::support::process::Process;
use crate::support::report::Report;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(workspace: &Workspace) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for name in FILES {
        archive.append_path_with_name(workspace.path(name), name).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn an_archive_is_read_whatever_its_name_and_even_with_a_compressed_log_in_it() {
    let workspace = Workspace::new();
    workspace.write("plain.tar", tar(&workspace));
    workspace.write(LOG, gzip(fixture(LOG).as_bytes()));
    workspace.write("bundle", gzip(&tar(&workspace)));
    for path in ["plain.tar", "bundle", "fleet"] {
        assert_eq!(workspace.assert_same_as_clean(path), "", "{path}");
    }
}

#[test]
fn an_archive_that_is_cut_short_is_named_and_its_whole_files_are_read() {
    let workspace = Workspace::new();
    let whole = tar(&workspace);
    workspace.write("cut.tar", &whole[..whole.len() - 2048]);
    let finished = workspace.explain_from("cut.tar", &["-o", "json"]);
    assert_has(&finished.stderr, "cut.tar/fleet/team-c.json");
    assert_eq!(Report::parse(&finished.stdout).verdict("moss"), "stuck first_control_plane image_not_found");
}

#[test]
fn packing_without_end_is_named_and_skipped() {
    let workspace = Workspace::new();
    workspace.write("fleet/onion", (0..10).fold(Vec::new(), |inner, _| gzip(&inner)));
    assert_has(&workspace.assert_same_as_clean("fleet"), "fleet/onion: skipped, as it is packed more than");
}

#[test]
fn standard_input_is_read_beside_files() {
    let workspace = Workspace::new();
    std::fs::remove_file(workspace.path("fleet/team-a.yaml")).unwrap();
    let mut command = workspace.command(&["explain", "--now", NOW, "--from", "fleet", "-"]);
    let finished = Process::spawn_with_input(&mut command, &fixture("fleet/team-a.yaml")).wait();
    assert_eq!(finished.stdout, Workspace::new().output("text"));
}
