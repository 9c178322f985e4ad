//! The journal's file: its bounds, its format, and what can be wrong with it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rusqlite::Connection;

use super::*;
use crate::core::settings::Span;

fn problem(story: &Story) -> String {
    story.recorder.history().summary().problem.clone().unwrap_or_default()
}

#[test]
fn a_file_that_is_no_sound_journal_is_left_as_it_is_and_the_counting_goes_on_in_memory() {
    fn with_sql(file: &PathBuf, sql: &str) {
        Connection::open(file).unwrap().execute_batch(sql).unwrap();
    }
    fn with_bytes(file: &PathBuf, change: fn(&mut Vec<u8>)) {
        let mut bytes = fs::read(file).unwrap();
        change(&mut bytes);
        fs::write(file, bytes).unwrap();
    }
    type Spoil = fn(&PathBuf);
    let spoilers: [(Spoil, &str); 6] = [
        (
            |file| fs::write(file, "not a database, and longer than the header of one".repeat(9)).unwrap(),
            "not a database",
        ),
        (|file| with_bytes(file, |bytes| bytes.truncate(3 * 4096)), "malformed"),
        (|file| with_bytes(file, |bytes| bytes[8 * 4096..].fill(0x55)), "damaged"),
        (|file| with_sql(file, "UPDATE subjects SET track = '{\"password\": 1}'"), "damaged"),
        (|file| with_sql(file, "PRAGMA user_version = 2"), "of the later format 2"),
        (
            |file| with_sql(file, "PRAGMA application_id = 0; PRAGMA user_version = 0"),
            "not a journal of stagewatch",
        ),
    ];
    for (spoil, reason) in spoilers {
        let mut story = Story::new();
        story.create("a", 1, 10);
        story.stop();
        spoil(&story.file());
        let before = fs::read(story.file()).unwrap();

        story.restart();
        story.tell(20, []);
        story.create("b", 21, 10);
        assert!(
            problem(&story).contains("state.json.history") && problem(&story).contains(reason),
            "{reason}: {}",
            problem(&story)
        );
        assert_eq!(
            (story.operations(), story.samples("journal_up")),
            (vec!["create succeeded 1".to_owned()], vec![])
        );
        story.stop();
        assert!(fs::read(story.file()).unwrap() == before, "{reason}");
    }
}

#[test]
fn a_second_process_keeps_out_of_a_journal_that_is_in_use() {
    let story = Story::new();
    let second = testing::open(Some(Location::File(story.file())), &story.settings);
    assert!(second.history().summary().problem.as_ref().unwrap().contains("locked by another stagewatch"));
    assert_eq!(story.samples("journal_up"), ["1"]);
    assert_eq!(fs::metadata(story.file()).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn entries_wait_while_the_journal_is_locked_and_none_is_lost() {
    let mut story = Story::new();
    let other = Connection::open(story.file()).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    story.create("a", 1, 10);
    assert!(problem(&story).contains("cannot be written: database is locked"), "{}", problem(&story));
    assert_eq!(story.operations(), ["create succeeded 1"]);

    drop(other);
    story.recorder.tick(minute(11));
    assert_eq!(problem(&story), "");
    story.restart();
    assert_eq!(story.timeline("a").last().unwrap(), "10:11 The create succeeded after 10m.");
}

#[test]
fn old_entries_go_but_neither_the_counters_nor_the_knowledge_of_who_was_counted() {
    let mut story = Story::with(config::History { retention: Span::minutes(100), ..Default::default() }, &[]);
    let kept = story.create("kept", 1, 10);
    let deleted = story.create("deleted", 20, 10);
    story.gone(40, &deleted);
    story.create("recent", 150, 10);
    story.restart();
    story.see(170, kept);

    assert_eq!(story.operations(), ["create succeeded 3", "deletion succeeded 1"]);
    let report = story.report(0, 170);
    assert_eq!(
        (report.operations.len(), report.operations[0].total, report.history_begins),
        (1, 1, Some(minute(50)))
    );
    assert!(story.recorder.history().read(|journal| journal.named("deleted")).unwrap().is_empty());
}

#[test]
fn the_oldest_entries_go_when_the_file_is_too_large() {
    let mut story = Story::with(config::History { max_size_mib: Some(1), ..Default::default() }, &[]);
    for round in 0..8 {
        let fleet: Vec<_> =
            (0..500).map(|number| Cluster::made(&format!("c{round}-{number}"), 10 * round + 1)).collect();
        story.tell(10 * round + 1, fleet.iter().map(Cluster::sighting));
        story.tell(10 * round + 2, fleet.into_iter().map(|cluster| (cluster.key, Sighting::Gone)));
    }
    let report = story.report(0, 99);
    assert!(
        (500..4000).contains(&report.operations[0].total) && report.history_begins > Some(minute(0)),
        "{report:?}"
    );
    assert_eq!(story.timeline("c7-499").last().unwrap(), "11:12 It is gone.");
    story.stop();
    let size = fs::metadata(story.file()).unwrap().len();
    assert!(size <= 1 << 20, "{size}");
}

#[test]
fn a_journal_of_format_1_opens_whole() {
    let mut story = Story::new();
    story.stop();
    fs::remove_file(story.file()).unwrap();
    Connection::open(story.file()).unwrap().execute_batch(include_str!("format-1.sql")).unwrap();
    story.restart();
    assert_eq!(story.timeline("gone")[2], "10:05 An incident began in network: quota_exceeded (blocked).");

    let stuck = story.see(30, Cluster::made("stuck", 20).at(NODES).stuck("image_not_found", 22));
    story.see(40, stuck.ready());
    assert_eq!(story.operations(), ["create abandoned 1", "create succeeded 2", "deletion succeeded 1"]);
    assert_eq!(
        story.samples("incident_lost_seconds_total"),
        ["cause=image_not_found 1080", "cause=quota_exceeded 60"]
    );
    assert_eq!(story.samples("operation_duration_seconds_sum"), ["operation=create 1800"]);
}
