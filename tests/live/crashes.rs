//! The state file under `kill -9`, and on a path that cannot be written.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::capi::Cluster;
use crate::support::lab::Lab;
use crate::support::poll::{DEADLINE, throughout, until};
use crate::support::stagewatch::Stagewatch;

const STUCK: &str = "stuck network quota_exceeded";

#[test]
fn a_kill_at_any_moment_leaves_a_state_file_that_loads() {
    let (lab, mut random) = (Lab::with_cluster_api(), fastrand::Rng::with_seed(19473));
    let stagewatch =
        Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "0s", "state_file": "state.json"}));
    let (state, draft) = (stagewatch.path("state.json"), stagewatch.path("state.json.new"));
    let modified = |path| fs::metadata(path).and_then(|it| it.modified()).ok();
    Cluster::new("team-a", "first").over_network_quota().apply(&lab.api);
    stagewatch.serve().stop();

    for round in 0..8 {
        // A new incident, so that there is something to save.
        Cluster::new("team-a", &format!("c{round}")).over_network_quota().apply(&lab.api);
        let (before, began) = ([modified(&state), modified(&draft)], Instant::now());
        let server = stagewatch.start();
        if round % 4 == 0 {
            sleep(Duration::from_millis(random.u64(..2500)));
        } else {
            // A save is too short to be hit by chance.
            while [modified(&state), modified(&draft)] == before {
                assert!(began.elapsed() < DEADLINE, "nothing was saved:\n{}", server.log());
                sleep(Duration::from_micros(random.u64(..200)));
            }
        }
        let log = server.log();
        drop(server);
        assert!(!log.contains("state file"), "{log}");
        let saved: Value = serde_json::from_slice(&fs::read(&state).unwrap()).unwrap();
        assert!(saved["subjects"].to_string().contains("first"), "{saved}");
    }
    lab.kill_api_server();
    assert_eq!(stagewatch.serve().metrics().verdict("first"), STUCK);
}

#[test]
fn a_path_that_cannot_be_written_is_one_warning() {
    let lab = Lab::with_cluster_api();
    Cluster::new("team-a", "demo").over_network_quota().apply(&lab.api);
    // File modes do not stop root, and nobody can make a file here.
    let config = json!({"definite_after": "0s", "state_file": "/proc/self/state.json"});
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config);
    let server = stagewatch.serve();
    until("a warning", || server.log(), |log| log.contains("/proc/self/state.json cannot be written"));
    throughout(3, || assert_eq!(server.metrics().verdict("demo"), STUCK));
    let stopped = server.stop();
    assert_eq!((stopped.code, stopped.stderr.matches("cannot be written").count()), (Some(0), 1));
}
