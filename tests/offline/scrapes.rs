//! The metrics of saved files, as promtool and a scraper see them.

use flate2::read::GzDecoder;

use super::workspace::Workspace;
use crate::support::http::plain_client;
use crate::support::metrics::Metrics;
use crate::support::paths::fixture;
use crate::support::prometheus::assert_promtool_accepts;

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
