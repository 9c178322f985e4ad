//! Pasted tables, which have no times.

use serde_json::json;

use super::{cause, degraded, progressing, stuck, verdict};
use crate::core::report::Subject;
use crate::core::settings::Mode;
use crate::platforms::sunbeam::codes::{HOOK_FAILED, MEMBER_OFFLINE};
use crate::platforms::sunbeam::stages::{CLUSTER, CONTROL_PLANE};
use crate::platforms::testing::{self, time};

fn explain(paste: &str) -> Subject {
    let mut engine = testing::engine(json!({}), Mode::SavedFiles);
    let updates = testing::read_files(&[("paste.txt", paste)], time(0));
    testing::judge(&mut engine, updates, time(0)).remove(0)
}

#[test]
fn with_no_clock_a_fault_makes_a_stage_overdue_and_waiting_does_not() {
    let table = |row: &str| format!("Unit Workload Agent Address Ports Message\n{row}\n");
    let waiting = explain(&table("keystone/0* waiting idle 192.0.2.7 installing agent"));
    assert_eq!(verdict(&waiting), progressing(CONTROL_PLANE));

    let failed = explain(&table(r#"keystone/0* error idle 192.0.2.7 5000/tcp hook failed: "start""#));
    assert_eq!(verdict(&failed), stuck(CONTROL_PLANE, HOOK_FAILED));
    assert_eq!(cause(&failed).message, r#"error: hook failed: "start""#);
    assert_eq!(failed.stuck_since, None);
}

#[test]
fn a_members_status_is_understood_although_a_narrow_terminal_cut_it_short() {
    let subject = explain(
        "┃ Node  ┃ Cluster ┃ Machine ┃ Compute ┃\n\
         │ node1 │ ONLINE  │ running │ active  │\n\
         │ node2 │ UNREAC… │ running │ active  │\n",
    );
    assert_eq!(verdict(&subject), degraded(CLUSTER, MEMBER_OFFLINE));
    assert_eq!(cause(&subject).object, "Member/node2");
}
