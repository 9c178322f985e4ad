//! A cloud, or a proxy before it, that misbehaves.

use std::io;

use serde_json::json;

use crate::support::mock::{Reply, Request};
use crate::support::openstack::stand_in::{self, SIGN_IN, StandIn};
use crate::support::openstack::{SERVICES, all_but, assert_only_read, source, watching};
use crate::support::poll::{throughout, until};
use crate::support::stagewatch::Server;

fn error(server: &Server, service: &str) -> String {
    server.report().source(&source(service))["error"].to_string()
}

fn hang(_: &Request, reply: &mut Reply) -> io::Result<()> {
    loop {
        reply.pause()?;
    }
}

/// Waits until the service has been asked twice more, so that a whole round lies in between.
#[track_caller]
fn wait_for_a_round(cloud: &StandIn, prefix: &str) {
    let so_far = cloud.requests(prefix).len();
    until("another round", || cloud.requests(prefix).len(), |requests| *requests >= so_far + 2);
}

#[test]
fn a_revoked_token_is_replaced_once_and_no_source_goes_down() {
    let cloud = StandIn::start();
    let stagewatch = watching(&cloud.entry(), None, json!({}));
    let server = stagewatch.serve();
    assert_eq!(server.metrics().value("quota_headroom", &[("resource", "cores")]), Some(17.0));
    assert_eq!(cloud.requests(SIGN_IN).len(), 1);

    cloud.revoke_tokens();
    wait_for_a_round(&cloud, "/cinder");
    wait_for_a_round(&cloud, "/neutron");
    assert_only_read(&server.metrics(), &SERVICES);
    assert_eq!(cloud.requests(SIGN_IN).len(), 2);
    assert!(!server.log().contains("HTTP 401"), "{}", server.log());
}

#[test]
fn a_service_that_refuses_every_token_goes_down_alone() {
    let cloud = StandIn::start();
    cloud.replace("/cinder", |_: &Request, reply: &mut Reply| reply.json(401, &json!({})));
    let stagewatch = watching(&cloud.entry(), None, json!({"openstack": {"interval": "1h"}}));
    let server = stagewatch.serve();

    assert_only_read(&server.metrics(), &all_but("cinder"));
    assert!(error(&server, "cinder").contains("401"));
    assert_eq!((cloud.requests("/cinder").len(), cloud.requests(SIGN_IN).len()), (2, 2));
}

#[test]
fn a_service_that_asks_for_a_pause_is_left_alone_while_the_others_are_read() {
    let cloud = StandIn::start();
    cloud.replace("/cinder", |_: &Request, reply: &mut Reply| reply.head(429, &[("Retry-After", "600")]));
    let stagewatch = watching(&cloud.entry(), None, json!({}));
    let server = stagewatch.serve();

    wait_for_a_round(&cloud, "/neutron");
    assert_eq!(cloud.requests("/cinder").len(), 1);
    assert_only_read(&server.metrics(), &all_but("cinder"));
    assert!(error(&server, "cinder").contains("429"));
}

#[test]
fn a_service_is_read_again_after_its_pause() {
    let cloud = StandIn::start();
    cloud.replace("/cinder", |_: &Request, reply: &mut Reply| reply.head(429, &[("Retry-After", "1")]));
    let stagewatch = watching(&cloud.entry(), None, json!({}));
    let server = stagewatch.serve();
    server.wait_for_source(&source("cinder"), false);

    cloud.restore("/cinder");
    assert_only_read(&server.wait_for_source(&source("cinder"), true), &SERVICES);
}

#[test]
fn a_reply_that_cannot_be_parsed_leaves_the_series_absent() {
    let cloud = StandIn::start();
    let stagewatch = watching(&cloud.entry(), None, json!({}));
    let server = stagewatch.serve();
    let bodies = [
        "<html><body>Down for maintenance</body></html>",
        r#"{"quota_set": {"volumes": {"limit": 10, "in_"#,
        r#"{"quota_set": {"volumes": 10}, "quota": {"network": {"limit": "many"}}}"#,
        "[]",
        "",
    ];
    for body in bodies {
        for service in SERVICES {
            cloud.replace(&format!("/{service}"), move |_: &Request, reply: &mut Reply| {
                reply.head(200, &[])?;
                reply.send(body)
            });
        }
        SERVICES.iter().for_each(|service| drop(server.wait_for_source(&source(service), false)));
        assert_only_read(&server.metrics(), &[]);
        for service in SERVICES {
            assert!(error(&server, service).contains("cannot be parsed"), "{service}, for {body}");
            cloud.restore(&format!("/{service}"));
        }
        SERVICES.iter().for_each(|service| drop(server.wait_for_source(&source(service), true)));
    }
}

#[test]
fn a_web_page_in_the_place_of_keystone_is_reported() {
    for status in [200, 404, 502] {
        let cloud = StandIn::start();
        cloud.replace("/keystone", move |_: &Request, reply: &mut Reply| {
            reply.head(status, &[("Content-Type", "text/html")])?;
            reply.send("<html><body>Welcome</body></html>")
        });
        let explained = watching(&cloud.entry(), None, json!({})).explain(&[]);
        assert_eq!(explained.code, Some(2), "{explained:#?}");
        assert!(
            explained.stderr.contains("sign-in") && !explained.stderr.contains("<html>"),
            "{explained:#?}"
        );
    }
}

#[test]
fn a_service_that_hangs_times_out_alone() {
    let cloud = StandIn::start();
    let stagewatch = watching(&cloud.entry(), None, json!({"openstack": {"timeout": "5s"}}));
    let server = stagewatch.serve();
    cloud.replace("/cinder", hang);
    // This one is never silent, but never ends.
    cloud.replace("/neutron", |_: &Request, reply: &mut Reply| {
        reply.head(200, &[])?;
        loop {
            reply.send(" ")?;
            reply.pause()?;
        }
    });

    for service in ["cinder", "neutron"] {
        server.wait_for_source(&source(service), false);
        assert!(error(&server, service).contains("did not answer in time"), "{}", error(&server, service));
    }
    assert_only_read(&server.metrics(), &["nova", "octavia", "magnum"]);
    assert_eq!(server.stop().code, Some(0));
}

#[test]
fn a_service_that_is_found_late_is_not_up_before_it_has_answered() {
    let cloud = StandIn::start();
    cloud.replace("/keystone", |_: &Request, reply: &mut Reply| reply.head(502, &[]));
    cloud.replace("/cinder", hang);
    let stagewatch = watching(&cloud.entry(), None, json!({}));
    let server = stagewatch.serve();

    cloud.restore("/keystone");
    let metrics = server.wait_for_source(&source("neutron"), true);
    assert_ne!(metrics.source_up(&source("cinder")), Some(true));
}

#[test]
fn a_redirect_is_not_followed() {
    let (cloud, elsewhere) = (StandIn::start(), StandIn::start());
    let target = elsewhere.mock.url();
    let redirect = move |_: &Request, reply: &mut Reply| reply.head(307, &[("Location", &target)]);
    cloud.replace("/cinder", redirect.clone());
    let stagewatch = watching(&cloud.entry(), None, json!({}));
    assert_only_read(&stagewatch.serve().metrics(), &all_but("cinder"));

    cloud.replace(SIGN_IN, redirect);
    assert!(stagewatch.explain(&[]).stderr.contains("307"));
    assert_eq!(elsewhere.mock.connections(), 0);
}

#[test]
fn a_service_that_is_not_in_the_catalog_is_no_source() {
    let cloud = StandIn::start();
    let mut token = stand_in::token(&cloud.mock.url());
    token["token"]["catalog"].as_array_mut().unwrap().retain(|entry| entry["name"] != "octavia");
    // The stand-in takes any token of this form.
    cloud.replace(SIGN_IN, move |_: &Request, reply: &mut Reply| {
        reply.head(201, &[("X-Subject-Token", "token-0")])?;
        reply.send(&token.to_string())
    });
    let stagewatch = watching(&cloud.entry(), None, json!({}));
    let server = stagewatch.serve();

    throughout(1, || {
        let metrics = server.metrics();
        assert_only_read(&metrics, &all_but("octavia"));
        assert_eq!(metrics.source_up(&source("octavia")), None);
    });
}
