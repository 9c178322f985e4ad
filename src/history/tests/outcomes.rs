//! The report, the objective and the estimate.

use super::*;
use crate::output::history::formats;

/// Twenty creates that take from 11 to 30 minutes, one that recovers, one that is abandoned, and one that is still stuck.
fn month() -> Story {
    let mut story = Story::new();
    for number in 1..=20 {
        story.create(&format!("fine-{number}"), 100 * number, 10 + number);
    }
    let in_project = |cluster: &mut Cluster| cluster.subject.project_name = "=cmd|'/c calc'!A1, <b>".into();
    let slow = story.see(3000, Cluster::made("slow", 3000).with(in_project));
    let slow = story.see(3001, slow.at(NODES).stuck("quota_exceeded", 3001));
    story.see(3121, slow.ready());
    let dropped = story.see(3200, Cluster::made("dropped", 3200).stuck("quota_exceeded", 3200));
    story.gone(3230, &dropped);
    story.see(3300, Cluster::made("wreck", 3300).stuck("image_not_found", 3300));
    story
}

#[test]
fn the_report_has_the_figures_of_its_period_in_every_format() {
    let report = month().report(-60, 3600);
    insta::assert_snapshot!("text", anstream::adapter::strip_str(&formats::text(&report)).to_string());
    insta::assert_snapshot!("markdown", formats::markdown(&report));
    insta::assert_snapshot!("csv", formats::csv(&report).unwrap());
}

#[test]
fn only_the_hours_within_the_period_are_lost_in_it() {
    let report = month().report(3540, 3600);
    assert!(report.operations.is_empty() && !report.is_empty());
    assert_eq!(
        Vec::from_iter(report.causes.iter().map(|row| (row.cause.as_str(), row.seconds_lost))),
        [("image_not_found", 3600)]
    );
    assert!(Story::new().report(0, 60).is_empty());
}

#[test]
fn text_that_a_spreadsheet_would_run_stays_text() {
    for start in ["=", "+", "-", "@", " ="] {
        let mut story = Story::new();
        story.see(
            2,
            Cluster::made("a", 1)
                .with(|cluster| cluster.subject.project_name = format!("{start}1").into())
                .ready(),
        );
        assert!(
            formats::csv(&story.report(0, 9)).unwrap().contains(&format!("projects,capi,'{start}1,create"))
        );
    }
}

fn with_objective(exclude_tenant_faults: bool) -> Story {
    let settings = json!({"objective": {"target": 0.95, "within": "30m", "exclude_tenant_faults": exclude_tenant_faults}});
    Story::with(serde_json::from_value(settings).unwrap(), &[])
}

fn objective(story: &mut Story, at: i64) -> (Vec<String>, bool) {
    story.recorder.tick(minute(at));
    (story.samples("objective_creates"), story.samples("objective_missed") == ["1"])
}

#[test]
fn the_objective_bears_a_few_misses_and_counts_a_create_that_never_ends() {
    let mut story = with_objective(false);
    for number in 0..6 {
        story.create(&format!("fine-{number}"), 50 * number + 1, 30);
    }
    story.create("late", 400, 31);
    let called_off = story.see(440, Cluster::made("called-off", 440));
    story.gone(445, &called_off);
    story.see(450, Cluster::made("stuck-1", 450).stuck("quota_exceeded", 450));
    assert_eq!(
        objective(&mut story, 470),
        (vec!["result=met 6".to_owned(), "result=missed 1".to_owned()], false)
    );
    assert_eq!(
        objective(&mut story, 481),
        (vec!["result=met 6".to_owned(), "result=missed 2".to_owned()], false)
    );

    story.see(500, Cluster::made("stuck-2", 500).stuck("quota_exceeded", 500));
    assert!(objective(&mut story, 531).1);
    assert_eq!(objective(&mut story, 501 + 7 * 24 * 60), (vec![], false));
}

#[test]
fn the_objective_can_leave_out_what_only_a_tenant_s_faults_held_up() {
    let mut story = with_objective(true);
    let [open, dropped, mixed] = ["open", "dropped", "mixed"]
        .map(|name| story.see(1, Cluster::made(name, 1).stuck("quota_exceeded", 1)));
    story.gone(5, &dropped);
    story.see(6, mixed.clone().stuck("no_valid_host", 6));
    story.tell(7, [open.sighting(), mixed.sighting()]);
    assert_eq!(objective(&mut story, 60).0, ["result=missed 1"]);
}

#[test]
fn a_subject_under_way_has_an_estimate_from_the_fifth_like_it() {
    let mut story = Story::new();
    let minutes_left = |story: &Story, cluster: &Cluster, at| {
        story
            .recorder
            .history()
            .summary()
            .usual_seconds_left(&cluster.subject, minute(at))
            .map(|seconds| seconds / 60)
    };
    for (number, minutes) in (1..).zip([9, 11, 11, 60]) {
        story.create(&format!("fine-{number}"), 100 * number, minutes);
    }
    let early = story.see(490, Cluster::made("early", 490));
    assert_eq!(minutes_left(&story, &early, 490), None);

    story.create("fifth", 500, 13);
    story.restart();
    let cluster = story.see(600, Cluster::made("next", 600));
    assert_eq!([600, 605].map(|at| minutes_left(&story, &cluster, at)), [Some(11), Some(10)]);
    let cluster = story.see(606, cluster.at(NODES));
    assert_eq!([610, 620].map(|at| minutes_left(&story, &cluster, at)), [Some(6), None]);
    let cluster = story.see(607, cluster.stuck("quota_exceeded", 607));
    assert_eq!(minutes_left(&story, &cluster, 607), None);
}
