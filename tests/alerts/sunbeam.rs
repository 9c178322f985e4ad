//! An exporter on each of three Sunbeam nodes, which see different parts of one fault.

use serde_json::json;

use super::pack::Pack;
use super::story::{Story, Subject};

fn seeing(stage: &str, cause: &str, scope: &str) -> Subject {
    Subject {
        platform: "sunbeam".into(),
        stage: stage.into(),
        scope: scope.into(),
        state: "degraded",
        ..Subject::new("wren", cause)
    }
}

/// `also` is in the scrape of every node.
fn three_nodes(minutes: f64, views: [&Subject; 3], also: &str) -> Story {
    let add = |story: Story, (node, view): (&str, &Subject)| {
        story.replica(node, 0.0..=minutes, |minute| Some(view.failing(minute) + also))
    };
    ["node1", "node2", "node3"].into_iter().zip(views).fold(Story::lasting(minutes), add)
}

#[test]
fn the_deepest_cause_that_any_node_sees_is_the_one_alert() {
    let whole = |stage, cause| seeing(stage, cause, "subject/sunbeam/wren");
    let of_node = |stage, cause| seeing(stage, cause, "node/wren/node2");
    let pack = Pack::shipped().keeping_annotations(&[]);
    for (deepest, from_afar) in [
        (of_node("hypervisor", "service_failed"), of_node("hypervisor", "service_failed")),
        (of_node("cluster", "service_failed"), of_node("cluster", "member_offline")),
        (whole("storage", "ceph_unhealthy"), whole("control_plane", "unit_blocked")),
        (whole("kubernetes", "kubernetes_not_ready"), whole("cluster", "controller_down")),
        (whole("control_plane", "image_pull_failed"), whole("control_plane", "unit_waiting")),
        (whole("control_plane", "hook_failed"), whole("cluster", "juju_session_expired")),
    ] {
        three_nodes(3.0, [&from_afar, &deepest, &from_afar], "")
            .firing(1.0..=3.0, &["SubjectDegraded wren"])
            .saying(3.0, "SubjectDegraded", [(deepest.labels("critical", "operator"), json!({}))])
            .check(&pack);
    }
}

#[test]
fn an_expired_login_is_one_warning_and_not_also_a_source_that_is_down() {
    let expired = seeing("cluster", "juju_session_expired", "subject/sunbeam/wren");
    three_nodes(14.0, [&expired; 3], "source_up{source=\"sunbeam/juju\"} 0\n")
        .firing(1.0..=14.0, &["ProvisioningJujuSessionExpired wren"])
        .check(&Pack::shipped());
}
