//! A real Ironic behind Keystone, and a stand-in for a standalone one.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::objects::NO_DISK;
use crate::support::mock::{Mock, Reply, Request};
use crate::support::openstack::{Cloud, write_clouds};
use crate::support::stagewatch::Stagewatch;
use crate::support::tls::LOOPBACK;

const VERSION: &str = "x-openstack-ironic-api-version";
const FAILED: &str = "failed provisioning root_device_not_found";

fn reading(ironic: Value) -> Stagewatch {
    Stagewatch::without_credentials(json!({"kubernetes": {"enabled": false}, "ironic": ironic}))
}

#[test]
fn a_real_ironic_is_read_over_several_pages_and_a_last_error_becomes_the_cause() {
    let cloud = Cloud::start(&["ironic"]);
    let create = |_| cloud.admin.post("ironic/v1/nodes", json!({"driver": "fake-hardware"}))["uuid"].take();
    let last = [(); 4].map(create)[3].as_str().unwrap().to_owned();
    let stagewatch = reading(json!({"cloud": "lab", "page_size": 2, "interval": "1s"}));
    write_clouds(&stagewatch, "clouds.yaml", json!({"lab": cloud.entry("admin")}));
    let server = stagewatch.serve();
    assert_eq!(server.wait_for_source("ironic", true).select("host_info", &[]).len(), 5);
    assert!(cloud.log("ironic").contains("marker="));

    let failure = format!("name = 'last', provision_state = 'deploy failed', last_error = '{NO_DISK}'");
    cloud.sql("ironic", &format!("update nodes set {failure} where uuid = '{last}'"));
    server.wait_for_verdict("last", FAILED);
    assert_eq!(stagewatch.gather().report.verdict("last"), FAILED);
}

/// It knows the API up to 1.38, which has no `fault`.
fn old_ironic(request: &Request, reply: &mut Reply) -> std::io::Result<()> {
    let login = format!("Basic {}", BASE64_STANDARD.encode("ironic:the\u{a0}right one"));
    if request.headers.get("authorization") != Some(&login) {
        return reply.head(401, &[]);
    }
    if request.headers[VERSION] != "1.38" || request.query["fields"].contains("fault") {
        return reply.head(406, &[("X-OpenStack-Ironic-API-Maximum-Version", "1.38")]);
    }
    let node = json!({"uuid": "1", "name": "a", "provision_state": "deploy failed", "last_error": NO_DISK});
    reply.json(200, &json!({"nodes": [node]}))
}

fn standalone(mock: &Mock, interval: &str) -> Stagewatch {
    let stagewatch = reading(json!({
        "url": mock.url(), "ca_file": "ca.pem", "username": "ironic", "password_file": "password", "interval": interval,
    }));
    fs::write(stagewatch.path("ca.pem"), &LOOPBACK.certificate).unwrap();
    fs::write(stagewatch.path("password"), "the\u{a0}right one\r\n").unwrap();
    stagewatch
}

#[test]
fn an_older_ironic_is_read_with_http_basic_and_its_verdicts_stand_while_it_refuses_the_login() {
    let mock = Mock::start(old_ironic);
    let stagewatch = standalone(&mock, "1s");
    let server = stagewatch.serve();
    server.wait_for_verdict("a", FAILED);

    fs::write(stagewatch.path("password"), "mistyped").unwrap();
    assert_eq!(server.wait_for_source("ironic", false).verdict("a"), FAILED);
    let said = server.report().source("ironic").to_string();
    assert!(said.contains("ironic.password_file") && !said.contains("mistyped"), "{said}");
}

#[test]
fn a_list_that_ignores_its_marker_takes_the_source_down() {
    let mock = Mock::start(|_: &Request, reply: &mut Reply| {
        reply.json(200, &json!({"nodes": [{"uuid": "1"}], "next": "/v1/nodes?marker=1"}))
    });
    assert_eq!(standalone(&mock, "1h").serve().metrics().source_up("ironic"), Some(false));
    assert_eq!(mock.requests().len(), 2);
}
