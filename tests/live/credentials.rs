//! When there is no way in to the API server, `explain` says so in a line and `serve` stays up.

use serde_json::json;

use crate::support::kubeconfig::{Kubeconfig, MOCK_TOKEN};
use crate::support::mock::{Mock, Reply, Request};
use crate::support::poll::{throughout, until};
use crate::support::ports::ClosedPort;
use crate::support::stagewatch::Stagewatch;

#[test]
fn missing_credentials_are_reported() {
    assert_reported(&Stagewatch::without_credentials(json!({})), "KUBECONFIG");
}

#[test]
fn a_wrong_context_is_reported_by_name_and_no_other_is_used() {
    let other = refusing_server();
    let config = json!({"kubernetes": {"context": "prodution"}});
    assert_reported(&Stagewatch::new(&Kubeconfig::for_mock(&other.url()), config), "prodution");
    assert_eq!(other.connections(), 0);
}

#[test]
fn an_unreachable_server_is_reported_by_address() {
    let port = ClosedPort::bind();
    let kubeconfig = Kubeconfig::for_mock(&format!("https://{}", port.address()));
    assert_reported(&Stagewatch::new(&kubeconfig, json!({})), &port.address().to_string());
}

#[test]
fn a_refused_token_is_reported_and_tried_again() {
    let api_server = refusing_server();
    let stagewatch = Stagewatch::new(&Kubeconfig::for_mock(&api_server.url()), json!({}));
    assert_reported(&stagewatch, "credentials");

    let _server = stagewatch.serve();
    let so_far = api_server.requests().len();
    until("another attempt", || api_server.requests().len(), |requests| *requests > so_far);
}

fn refusing_server() -> Mock {
    Mock::start(|_: &Request, reply: &mut Reply| {
        let status = json!({
            "apiVersion": "v1", "kind": "Status", "status": "Failure",
            "code": 401, "reason": "Unauthorized", "message": "Unauthorized",
        });
        reply.json(401, &status)
    })
}

#[track_caller]
fn assert_reported(stagewatch: &Stagewatch, hint: &str) {
    let explained = stagewatch.explain(&[]);
    assert_eq!((explained.code, explained.stdout.as_str()), (Some(2), ""), "{explained:#?}");
    assert_eq!(explained.stderr.lines().count(), 1, "{explained:#?}");
    assert!(explained.stderr.contains(hint), "no {hint:?} in {explained:#?}");

    let server = stagewatch.serve();
    throughout(1, || {
        let metrics = server.metrics();
        assert_eq!(metrics.source_up("kubernetes"), Some(false));
        assert_eq!(metrics.value("source_last_success_timestamp_seconds", &[("source", "kubernetes")]), None);
        assert_eq!(server.status("/healthz"), 200);
    });
    let report = server.report();
    let source = report.source("kubernetes");
    assert_eq!(source["up"], false);
    assert!(source["error"].to_string().contains(hint), "no {hint:?} in {source:#}");

    let stopped = server.stop();
    assert_eq!(stopped.code, Some(0));
    assert!(stopped.stderr.contains(hint), "no {hint:?} in {stopped:#?}");
    assert!(!format!("{explained:?} {report:?} {stopped:?}").contains(MOCK_TOKEN));
}
