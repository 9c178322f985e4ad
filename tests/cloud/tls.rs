//! Which certificates are trusted. The real services here speak plain HTTP, so this is the stand-in's.

use std::fs;

use serde_json::{Value, json};

use crate::support::openstack::stand_in::{PASSWORD, StandIn};
use crate::support::openstack::{SERVICES, assert_only_read, watching};
use crate::support::tls::{Identity, LOOPBACK};

fn without_authority(cloud: &StandIn) -> Value {
    let mut entry = cloud.entry();
    entry.as_object_mut().unwrap().remove("cacert");
    entry
}

#[test]
fn an_untrusted_certificate_is_reported_and_gets_no_password() {
    let cloud = StandIn::start();
    let explained = watching(&without_authority(&cloud), None, json!({})).explain(&[]);

    assert_eq!(explained.code, Some(2), "{explained:#?}");
    for hint in ["is not trusted", "cacert", &cloud.mock.url()] {
        assert!(explained.stderr.contains(hint), "no {hint:?} in {explained:#?}");
    }
    assert!(!explained.stderr.contains(PASSWORD));
    assert_eq!(cloud.mock.requests().len(), 0);
}

#[test]
fn a_private_authority_is_found_in_a_bundle() {
    let cloud = StandIn::start();
    let mut entry = cloud.entry();
    entry["cacert"] = "~/bundle.pem".into();
    let stagewatch = watching(&entry, None, json!({}));
    let explained = stagewatch.explain(&[]);
    assert!(explained.stderr.contains("bundle.pem cannot be read"), "{explained:#?}");

    fs::write(stagewatch.path("bundle.pem"), Identity::generate().certificate + &LOOPBACK.certificate)
        .unwrap();
    assert_only_read(&stagewatch.serve().metrics(), &SERVICES);
}

#[test]
fn verify_false_accepts_any_certificate() {
    let cloud = StandIn::start();
    let mut entry = without_authority(&cloud);
    entry["verify"] = false.into();
    assert_only_read(&watching(&entry, None, json!({})).serve().metrics(), &SERVICES);
}
