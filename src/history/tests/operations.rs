use super::*;
use crate::core::judgement::Operation;

#[test]
fn a_life_from_create_to_deletion_is_told_in_order_and_outlives_the_subject() {
    let mut story = Story::new();
    let cluster = story.see(2, Cluster::made("a", 1));
    let cluster = story.see(5, cluster.at(NODES));
    let cluster = story.see(9, cluster.stuck("quota_exceeded", 7));
    let cluster = story.see(20, cluster.ready());
    let cluster = story.see(40, cluster.at(DELETION));
    story.gone(43, &cluster);
    story.restart();
    assert_eq!(
        story.timeline("a"),
        [
            "10:01 The create began.",
            "10:05 Stage network ended after 4m.",
            "10:07 An incident began in remaining_nodes: quota_exceeded (blocked).",
            "10:20 The incident ended after 13m: it recovered.",
            "10:20 Stage remaining_nodes ended after 15m.",
            "10:20 The create succeeded after 19m.",
            "10:40 The deletion began.",
            "10:43 The deletion succeeded after 3m.",
            "10:43 It is gone.",
        ]
    );
    assert_eq!(story.operations(), ["create succeeded 1", "deletion succeeded 1"]);
    assert_eq!(
        story.samples("operation_duration_seconds_sum"),
        ["operation=create 1140", "operation=deletion 180"]
    );
    assert_eq!(
        story.samples("finished_stage_duration_seconds_sum"),
        ["stage=deletion 180", "stage=network 240", "stage=remaining_nodes 900"]
    );
}

#[test]
fn a_fleet_that_was_there_at_the_first_start_is_not_counted_until_something_ends() {
    let failed = Cluster::made("wreck", -900).in_trouble(State::Failed, "server_error", -800);
    let fleet = [
        Cluster::made("old", -900).ready(),
        Cluster::made("ahead", 3).ready(),
        failed,
        Cluster::made("young", -5),
    ];
    let mut story = Story::with(config::History::default(), &fleet);
    story.tell(1, fleet.iter().map(Cluster::sighting));
    // It could not be judged at first.
    story.see(2, Cluster::made("late", -900).ready());
    assert_eq!(story.operations(), NOTHING);

    story.see(10, fleet[3].clone().ready());
    assert_eq!(story.operations(), ["create succeeded 1"]);
    assert_eq!(story.samples("operation_duration_seconds_sum"), ["operation=create 900"]);
}

#[test]
fn a_cluster_made_in_the_second_of_the_first_start_counts_with_or_without_a_restart() {
    for restarts in [false, true] {
        let mut story = Story::new();
        story.folder = tempfile::tempdir().unwrap();
        story.restart();
        let first_start = minute(0) + SignedDuration::from_millis(400);
        story.recorder.take(Sightings::new(), first_start, false);
        story.recorder.write(first_start);
        if restarts {
            story.restart();
        }
        story.see(5, Cluster::made("a", 0).ready());
        assert_eq!(story.operations(), ["create succeeded 1"], "restarts: {restarts}");
    }
}

#[test]
fn a_create_counts_once_through_a_restart_a_relist_and_a_flap() {
    let mut story = Story::new();
    let ready = story.create("a", 1, 10);
    let told = story.timeline("a");
    story.restart();
    story.see(12, ready.clone());
    story.tell(13, [(ready.key.clone(), Sighting::Blind)]);
    story.see(14, ready.clone());
    for at in [15, 60] {
        story.see(at, ready.clone().at(NODES).with(|cluster| cluster.subject.has_worked = false));
        story.see(at + 1, ready.clone().at(NODES).being(State::Degraded));
        story.see(at + 2, ready.clone());
    }
    assert_eq!(story.operations(), ["create succeeded 1"]);
    assert_eq!(story.timeline("a"), told);

    // A list that leaves it out is taken for its deletion, but its return is no create.
    story.gone(70, &ready);
    story.see(71, ready);
    assert_eq!(story.operations(), ["create succeeded 1", "deletion succeeded 1"]);
}

#[test]
fn what_ends_out_of_sight_is_counted_without_a_time() {
    let mut story = Story::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| story.see(1, Cluster::made(name, 1)));
    story.tell(2, [(a.key.clone(), Sighting::Blind)]);
    story.see(30, a.ready());
    story.restart();
    let made_meanwhile = Cluster::made("d", 40).ready();
    story.tell(90, [b.ready().sighting(), (c.key, Sighting::Gone), made_meanwhile.sighting()]);

    assert_eq!(story.operations(), ["create abandoned 1", "create succeeded 3", "deletion succeeded 1"]);
    assert_eq!(story.samples("operation_duration_seconds_count"), NOTHING);
    assert_eq!(story.samples("finished_stage_duration_seconds_count"), NOTHING);
    assert_eq!(
        story.timeline("b"),
        ["10:01 The create began.", "by 11:30 Stage network ended.", "by 11:30 The create succeeded."]
    );
}

#[test]
fn the_times_that_the_objects_state_count_even_if_nothing_watched() {
    let mut story = Story::new();
    story.restart();
    let timed = Cluster::made("a", 5).ready().with(|cluster| {
        for (stage, (started, finished)) in cluster.course.stages.iter_mut().zip([(5, 8), (8, 20)]) {
            (stage.started, stage.finished) = (Some(minute(started)), Some(minute(finished)));
        }
    });
    let ready = story.see(60, timed);
    assert_eq!(story.samples("operation_duration_seconds_sum"), ["operation=create 900"]);

    // They are not the times of a later operation.
    let larger = story.see(70, ready.clone().at(NODES).with(|cluster| cluster.course.size = Some(5)));
    story.see(72, ready.with(|cluster| cluster.course.size = larger.course.size));
    assert_eq!(
        story.samples("finished_stage_duration_seconds_sum"),
        ["stage=network 180", "stage=remaining_nodes 840"]
    );
}

#[test]
fn a_create_that_is_deleted_is_abandoned_and_one_that_fails_counts_once() {
    let mut story = Story::new();
    let stuck = story.see(5, Cluster::made("a", 1).stuck("quota_exceeded", 2));
    let deleting = story.see(31, stuck.at(DELETION));
    story.gone(33, &deleting);
    assert!(story.timeline("a").contains(&"10:31 The create was abandoned in network after 30m.".to_owned()));

    let failed = story.see(40, Cluster::made("b", 39).in_trouble(State::Failed, "server_error", 40));
    let failed = story.see(60, failed);
    story.see(70, failed.ready());
    assert_eq!(story.operations(), ["create abandoned 1", "create failed 1", "deletion succeeded 1"]);
    assert_eq!(story.samples("operation_duration_seconds_count"), ["operation=deletion 1"]);
}

#[test]
fn an_upgrade_that_rests_between_its_pools_is_one_and_a_later_one_is_another() {
    let mut story = Story::new();
    let ready = story.create("a", 1, 10);
    for (began, ended) in [(20, 30), (31, 40), (90, 100)] {
        story.see(began, ready.clone().at(UPGRADE));
        story.restart();
        story.see(ended, ready.clone());
    }
    assert_eq!(story.operations(), ["create succeeded 1", "upgrade succeeded 2"]);

    let failed = ready.at(UPGRADE).in_trouble(State::Failed, "server_error", 200);
    for at in [200, 300] {
        story.see(at, failed.clone());
    }
    assert_eq!(story.operations(), ["create succeeded 1", "upgrade failed 1", "upgrade succeeded 2"]);
}

#[test]
fn a_new_size_is_a_scale_and_a_loss_that_deserves_an_alert_is_a_repair() {
    let mut story = Story::new();
    let ready = story.create("a", 1, 10);
    let sized = |size| ready.clone().with(|cluster| cluster.course.size = Some(size));
    story.see(20, sized(5).at(NODES));
    story.see(24, sized(5));
    story.see(40, sized(50).at(NODES).stuck("quota_exceeded", 40));
    story.see(50, sized(5));
    story.see(75, sized(5).at(NODES).in_trouble(State::Degraded, "server_missing", 60));
    story.see(80, sized(5));
    assert_eq!(
        story.operations(),
        ["create succeeded 1", "repair succeeded 1", "scale abandoned 1", "scale succeeded 1"]
    );
    assert_eq!(
        story.samples("operation_duration_seconds_sum"),
        ["operation=create 600", "operation=repair 1200", "operation=scale 240"]
    );
}

#[test]
fn a_deploy_on_a_spare_succeeds_only_if_the_spare_is_then_in_use() {
    let spare = Cluster::made("a", -900).ready().with(|cluster| cluster.course.is_in_use = false);
    let deploying =
        spare.clone().at(NODES).with(|cluster| cluster.course.operation = Some(Operation::Create));
    let mut story = Story::with(config::History::default(), std::slice::from_ref(&spare));
    for (at, cluster) in [(10, deploying.clone()), (20, spare.clone()), (40, deploying), (55, spare.ready())]
    {
        story.see(at, cluster);
    }
    assert_eq!(story.operations(), ["create abandoned 1", "create succeeded 1"]);
}

#[test]
fn a_cluster_that_is_moved_is_neither_deleted_nor_created_and_a_pause_is_no_time_to_ready() {
    let mut story = Story::new();
    let leaving = story.create("a", 1, 10).being(State::Paused);
    let leaving = story.see(20, leaving);
    story.gone(21, &leaving);
    let arriving = story.see(30, Cluster::made("b", 30).being(State::Paused));
    let arriving = story.see(31, arriving.at(NETWORK));
    story.see(32, arriving.ready());
    assert_eq!(story.operations(), ["create succeeded 1"]);

    let held = story.see(40, Cluster::made("c", 40));
    let held = story.see(41, held.being(State::Paused));
    story.see(500, held.ready());
    assert_eq!(story.operations(), ["create succeeded 2"]);
    assert_eq!(story.samples("operation_duration_seconds_sum"), ["operation=create 600"]);
}

#[test]
fn a_new_object_under_an_old_name_is_another_subject_and_a_new_top_object_is_not() {
    let mut story = Story::new();
    story.create("a", 1, 10);
    story.create("a", 20, 10);
    assert_eq!(story.operations(), ["create succeeded 2", "deletion succeeded 1"]);
    assert_eq!(story.timeline("a")[0], "10:20 The create began.");

    let record = story.see(40, Cluster::made("b", 40).with(|cluster| cluster.key.name = "record".into()));
    let cluster = Cluster::made("b", 41).at(NODES);
    story.tell(41, [(record.key, Sighting::Withdrawn), cluster.sighting()]);
    story.see(50, cluster.ready());
    assert_eq!(story.timeline("b").last().unwrap(), "10:50 The create succeeded after 10m.");
    assert_eq!(story.operations(), ["create succeeded 3", "deletion succeeded 1"]);
}

#[test]
fn no_order_of_sightings_and_restarts_counts_a_create_twice_or_parts_the_counters_from_the_journal() {
    for seed in 0..20 {
        let (mut story, mut random) = (Story::new(), fastrand::Rng::with_seed(seed));
        let mut cluster = story.see(1, Cluster::made("a", 1));
        for at in 2..40 {
            cluster = match random.u8(..9) {
                0 => cluster.ready(),
                1..=3 => cluster.at(random.choice([NETWORK, NODES, UPGRADE]).unwrap()),
                4 => cluster.stuck("quota_exceeded", at),
                5 => cluster.in_trouble(
                    random.choice([State::Failed, State::Degraded]).unwrap(),
                    "server_error",
                    at,
                ),
                6 | 7 => cluster.being(random.choice([State::Paused, State::Unknown]).unwrap()),
                _ => {
                    story.restart();
                    cluster
                }
            };
            cluster = story.see(at, cluster);
        }
        let cluster = story.see(40, cluster.at(DELETION));
        story.gone(41, &cluster);
        let in_report = story.report(0, 41).operations;
        let counted: usize = story
            .operations()
            .iter()
            .map(|line| line.rsplit(' ').next().unwrap().parse::<usize>().unwrap())
            .sum();
        assert_eq!(in_report.iter().map(|row| row.total).sum::<usize>(), counted, "seed {seed}");
        assert_eq!((in_report[0].operation, in_report[0].total), (Operation::Create, 1), "seed {seed}");
    }
}
