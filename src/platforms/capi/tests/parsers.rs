//! The controllers' logs, and an object that is malformed.

use crate::core::facts::logs::LogParser;
use crate::core::facts::{Key, Occurrence};
use crate::platforms::capi::controllers::CAPO;
use crate::platforms::capi::kinds;

const OBJECT: &str = r#"controllerKind="OpenStackServer" OpenStackServer="x/y" namespace="ns" name="cp-1""#;

fn read(log: &str, now: &str) -> Vec<Occurrence> {
    crate::platforms::built_in();
    let (mut parser, mut out) = (LogParser::new(Some(CAPO)), Vec::new());
    log.lines().for_each(|line| parser.line(line, now.parse().unwrap(), &mut out));
    out
}

#[test]
fn fields_inside_the_error_do_not_name_the_object() {
    let log = format!(r#"E0816 09:55:53.4 1 c.go:3] "Reconciler error" err="bad name=\"other\"" {OBJECT}"#);
    let [occurrence] = &read(&log, "2026-08-16T10:00:00Z")[..] else { panic!("one occurrence") };
    assert_eq!(occurrence.about, Key::new(kinds::OPENSTACK_SERVER, "ns", "cp-1"));
    assert_eq!(occurrence.text, r#"bad name="other""#);
}

#[test]
fn an_error_of_several_lines_is_one_occurrence_even_behind_timestamps() {
    let lines = ["E0816 09:55:53.4 1 c.go:3] \"Reconciler error\" err=<", "\tgot 409", "\tOverQuota"];
    let log = lines
        .iter()
        .chain([&format!(" > {OBJECT}").as_str()])
        .fold(String::new(), |log, line| log + "2026-08-16T07:55:53Z " + line + "\n");
    let [occurrence] = &read(&log, "2026-08-16T10:00:00Z")[..] else { panic!("one occurrence") };
    assert_eq!(occurrence.text, "got 409\nOverQuota\n");
    assert_eq!(occurrence.last, "2026-08-16T07:55:53Z".parse().ok());
}

#[test]
fn a_line_from_december_read_in_january_is_of_last_year() {
    let log = format!(r#"E1231 23:59:00.0 1 c.go:3] "Reconciler error" err="x" {OBJECT}"#);
    assert_eq!(read(&log, "2027-01-01T00:10:00Z")[0].last, "2026-12-31T23:59:00Z".parse().ok());
}

#[test]
fn json_lines_give_the_same_occurrence() {
    let log = r#"{"ts":1786874153000.5,"msg":"Reconciler error","controllerKind":"OpenStackServer","namespace":"ns","name":"cp-1","err":"x"}"#;
    let text = format!(r#"E0816 09:55:53.000000 1 c.go:3] "Reconciler error" err="x" {OBJECT}"#);
    let found = read(log, "2026-08-16T10:00:00Z");
    assert_eq!(found.len(), 1);
    assert_eq!(found, read(&text, "2026-08-16T10:00:00Z"));
}

#[test]
fn a_missing_kind_is_about_the_controller() {
    let log = r#"E0816 09:55:53.4 1 k.go:7] "if kind is a CRD" err="no matches for kind \"Image\"""#;
    assert_eq!(read(log, "2026-08-16T10:00:00Z")[0].about, CAPO.key());
}

#[test]
fn a_malformed_field_is_named_and_its_value_is_not_quoted() {
    let json = br#"{"metadata": {"name": "a"}, "spec": {"replicas": "hunter2"}}"#;
    assert_eq!(kinds::MACHINE_DEPLOYMENT.parse(json).unwrap_err(), "spec.replicas: expected u32");
}
