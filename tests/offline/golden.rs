//! The whole output for the fleet. `UPDATE_GOLDEN=1 cargo test` rewrites the files, to be reviewed as a diff.

use std::{env, fs};

use flate2::read::GzDecoder;

use crate::support::http::plain_client;
use crate::support::metrics::Metrics;
use crate::support::paths::{fixture, in_repository};
use crate::support::prometheus::assert_promtool_accepts;
use crate::workspace::Workspace;

#[track_caller]
fn assert_golden(form: &str, name: &str) {
    // A release should not change the files.
    let version = format!("version=\"{}\"", env!("CARGO_PKG_VERSION"));
    let output = Workspace::new().output(form).replace(&version, "version=\"VERSION\"");
    let path = in_repository("tests/fixtures/golden").join(name);
    if env::var("UPDATE_GOLDEN").is_ok_and(|value| value == "1") {
        fs::write(&path, &output).unwrap();
    }
    let golden = fs::read_to_string(&path).unwrap();
    let advice = "if that is intended, run UPDATE_GOLDEN=1 cargo test";
    for (index, (given, expected)) in output.lines().zip(golden.lines()).enumerate() {
        assert_eq!(given, expected, "line {} of {name} differs; {advice}", index + 1);
    }
    assert!(output == golden, "the end of {name} differs; {advice}");
}

#[test]
fn the_text_is_as_recorded() {
    assert_golden("text", "fleet.txt");
}

#[test]
fn the_json_is_as_recorded() {
    assert_golden("json", "fleet.json");
}

#[test]
fn the_metrics_are_as_recorded() {
    assert_golden("prometheus", "fleet.prom");
}

#[test]
fn promtool_accepts_the_metrics() {
    assert_promtool_accepts(&Workspace::new().output("prometheus"));
}

#[test]
fn serve_publishes_the_verdicts_of_saved_files() {
    let workspace = Workspace::new();
    let metrics = Metrics::parse(workspace.listen(&["serve", "--from", "fleet"]).get_when_ready("/metrics"));
    assert_eq!(metrics.verdict("heath"), "stuck network quota_exceeded");
    assert_eq!(metrics.verdict("aurora"), "ready");
    assert_eq!(metrics.source_up("files"), Some(true));
    assert_promtool_accepts(&metrics.text);
}

#[test]
fn a_scrape_of_many_pieces_is_whole_with_and_without_gzip() {
    let workspace = Workspace::new();
    let copy = |number| fixture("fleet/team-a.yaml").replace("team-a", &format!("copy-{number}"));
    workspace.write("many.yaml", (0..40).map(copy).collect::<Vec<_>>().join("\n---\n"));
    let server = workspace.listen(&["serve", "--from", "many.yaml"]);
    let plain = server.get_when_ready("/metrics");
    assert!(plain.len() > 300_000, "{} bytes", plain.len());
    assert_promtool_accepts(&plain);

    let request = plain_client().get(format!("{}/metrics", server.url)).header("Accept-Encoding", "gzip");
    let unpacked = std::io::read_to_string(GzDecoder::new(request.send().unwrap())).unwrap();
    let of_one = Metrics::parse(workspace.explain_from("fleet/team-a.yaml", &["-o", "prometheus"]).stdout);
    for metrics in [plain, unpacked].map(Metrics::parse) {
        for name in ["subject_state", "condition"] {
            assert_eq!(metrics.select(name, &[]).len(), 40 * of_one.select(name, &[]).len());
        }
    }
}
