use super::*;

#[test]
fn an_incident_says_how_it_ended() {
    type End = fn(Cluster) -> (Key, Sighting);
    let endings: [(End, &str); 7] = [
        (|cluster| cluster.at(NODES).sighting(), "10:30 The incident ended after 28m: it recovered."),
        (|cluster| cluster.at(DELETION).sighting(), "10:30 The incident ended after 28m: it was deleted."),
        (
            |cluster| cluster.at(DELETION).stuck("deletion_blocked", 0).sighting(),
            "10:30 The incident ended after 28m: it was deleted.",
        ),
        (|cluster| (cluster.key, Sighting::Gone), "10:30 The incident ended after 28m: it was deleted."),
        (
            |cluster| cluster.being(State::Paused).sighting(),
            "10:30 The incident ended after 28m: it was paused.",
        ),
        (
            |cluster| {
                cluster
                    .with(|cluster| (cluster.subject.ignored, cluster.subject.alerting) = (true, false))
                    .sighting()
            },
            "10:30 The incident ended after 28m: it is ignored.",
        ),
        (
            |cluster| (cluster.key, Sighting::Withdrawn),
            "by 10:30 The incident ended: it is no longer watched.",
        ),
    ];
    for (end, expected) in endings {
        let mut story = Story::new();
        let stuck = story.see(5, Cluster::made("a", 1).stuck("quota_exceeded", 2));
        story.tell(30, [end(stuck)]);
        assert!(story.timeline("a").contains(&expected.to_owned()), "{expected}: {:#?}", story.timeline("a"));
        assert_eq!(story.samples("incidents_total"), ["cause=quota_exceeded 1"]);
    }
}

#[test]
fn blindness_and_a_restart_end_no_incident_and_a_stuck_deletion_recovers_by_going() {
    let mut story = Story::new();
    let stuck = story.see(50, Cluster::made("a", -900).ready().at(DELETION).stuck("deletion_blocked", 20));
    story.see(51, stuck.clone().being(State::Unknown));
    story.restart();
    story.see(55, stuck.clone());
    assert_eq!(story.samples("incidents_total"), NOTHING);
    story.gone(60, &stuck);
    assert!(story.timeline("a").contains(&"11:00 The incident ended after 40m: it recovered.".to_owned()));
    assert_eq!(story.samples("incidents_total"), ["cause=deletion_blocked 1"]);
}

#[test]
fn an_incident_with_several_causes_counts_under_the_longest_known_one_and_shares_out_its_time() {
    let mut story = Story::new();
    let mut cluster = story.see(1, Cluster::made("a", 1));
    for (at, cause) in
        [(20, "unknown"), (100, "quota_exceeded"), (110, "image_not_found"), (115, "quota_exceeded")]
    {
        cluster = story.see(at, cluster.stuck(cause, at));
    }
    story.see(120, cluster.ready());
    assert_eq!(story.samples("incidents_total"), ["cause=quota_exceeded 1"]);
    assert_eq!(story.samples("incident_duration_seconds_sum"), ["6000"]);
    assert_eq!(
        story.samples("incident_lost_seconds_total"),
        ["cause=image_not_found 300", "cause=quota_exceeded 900", "cause=unknown 4800"]
    );
    assert_eq!(story.timeline("a").iter().filter(|line| line.contains("is now")).count(), 2);
}

#[test]
fn a_second_incident_on_old_evidence_does_not_count_the_first_one_s_time_again() {
    let mut story = Story::new();
    let stuck = story.see(5, Cluster::made("a", 1).stuck("quota_exceeded", 2));
    for (at, cluster) in [(10, stuck.clone().at(NETWORK)), (15, stuck.clone()), (20, stuck.ready())] {
        story.see(at, cluster);
    }
    assert_eq!(story.samples("incident_duration_seconds_sum"), ["1080"]);
}
