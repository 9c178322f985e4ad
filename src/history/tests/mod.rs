//! Each test tells a recorder a story, a sighting at a time, and reads what the journal and the scrape make of it.

mod incidents;
mod journal;
mod operations;
mod outcomes;

use std::path::PathBuf;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::report::{self, Budgets};
use super::{Location, Recorder, past, testing};
use crate::config;
use crate::core::engine::{Course, Sighting, Sightings};
use crate::core::facts::Key;
use crate::core::judgement::{Current, DELETION, Stage, StageProgress, UPGRADE};
use crate::core::report::{Identity, Published, State, Subject};
use crate::output::history::timeline;
use crate::platforms::capi::kinds::CLUSTER;

const NETWORK: Stage = Stage::new("network");
const NODES: Stage = Stage::new("remaining_nodes");

/// So many minutes after the start of a story.
fn minute(minutes: i64) -> Timestamp {
    "2026-03-02T10:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_mins(minutes)
}

/// A subject with two stages, as the engine would judge it.
#[derive(Clone)]
struct Cluster {
    key: Key,
    subject: Subject,
    course: Course,
}

impl Cluster {
    fn made(name: &str, at: i64) -> Self {
        let identity = Identity {
            platform: "capi".into(),
            namespace: "lab".into(),
            name: name.into(),
            ..Identity::default()
        };
        let course = Course {
            uid: format!("{name}-{at}").into(),
            created: Some(minute(at)),
            size: Some(3),
            ..Course::default()
        };
        Self {
            key: Key::new(CLUSTER, "lab", name),
            subject: Subject { identity, ..Subject::default() },
            course,
        }
        .at(NETWORK)
    }

    fn at(mut self, stage: Stage) -> Self {
        let done = if stage == NETWORK {
            0
        } else if stage == NODES {
            1
        } else {
            2
        };
        if stage != DELETION {
            self.course.stages = (0..)
                .zip([NETWORK, NODES])
                .map(|(index, stage)| StageProgress::untimed(stage, Some(index < done)))
                .collect();
        }
        if [UPGRADE, DELETION].contains(&stage) {
            self.course.stages.push(StageProgress::untimed(stage, Some(false)));
        }
        (self.subject.stage, self.course.current) =
            (Some(stage.name().into()), Some(Current::new(stage, None)));
        self.being(if stage == DELETION { State::Deleting } else { State::Progressing })
    }

    fn ready(self) -> Self {
        let mut this = self.at(UPGRADE);
        this.course.stages.pop();
        (this.subject.stage, this.course.current) = (None, None);
        (this.subject.has_worked, this.course.is_in_use) = (true, true);
        this.being(State::Ready)
    }

    fn being(mut self, state: State) -> Self {
        (self.subject.state, self.subject.cause, self.subject.alerting) = (state, None, false);
        self
    }

    /// In trouble that deserves an alert, with evidence since this minute.
    fn in_trouble(mut self, state: State, code: &str, since: i64) -> Self {
        let cause = json!({
            "code": code, "meaning": "", "basis": if code == "unknown" { "inferred" } else { "matched" }, "definite": true,
            "impact": if state == State::Degraded { "outage" } else { "blocked" },
            "owner": if code == "quota_exceeded" { "tenant" } else { "operator" },
            "scope": "", "object": "", "detail": "", "message": format!("the words of {code}"), "since": minute(since),
            "chain": [], "next_steps": [], "steps": [], "values": {},
        });
        self.subject = Subject {
            state,
            alerting: true,
            stuck_since: Some(minute(since)),
            cause: serde_json::from_value(cause).unwrap(),
            ..self.subject
        };
        self
    }

    fn stuck(self, code: &str, since: i64) -> Self {
        self.in_trouble(State::Stuck, code, since)
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    fn sighting(&self) -> (Key, Sighting) {
        let published = Published::new(self.subject.clone(), &Default::default());
        (self.key.clone(), Sighting::Judged(Arc::new(published), self.course.clone().into()))
    }
}

struct Story {
    recorder: Recorder,
    settings: config::History,
    folder: tempfile::TempDir,
}

impl Story {
    /// The journal's first start is at minute 0, with no subject.
    fn new() -> Self {
        Self::with(config::History::default(), &[])
    }

    fn with(settings: config::History, fleet: &[Cluster]) -> Self {
        let mut story =
            Self { recorder: testing::recorder(), settings, folder: tempfile::tempdir().unwrap() };
        story.restart();
        story.tell(0, fleet.iter().map(Cluster::sighting));
        story
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("state.json.history")
    }

    fn stop(&mut self) {
        self.recorder = testing::recorder();
    }

    fn restart(&mut self) {
        self.stop();
        self.recorder =
            testing::open(Some(Location::beside(&self.folder.path().join("state.json"))), &self.settings);
    }

    fn tell(&mut self, at: i64, sightings: impl IntoIterator<Item = (Key, Sighting)>) {
        self.recorder.take(Sightings::from_iter(sightings), minute(at), false);
        self.recorder.write(minute(at));
    }

    fn see(&mut self, at: i64, cluster: Cluster) -> Cluster {
        self.tell(at, [cluster.sighting()]);
        cluster
    }

    fn gone(&mut self, at: i64, cluster: &Cluster) {
        self.tell(at, [(cluster.key.clone(), Sighting::Gone)]);
    }

    /// A cluster that is made at this minute, and is ready so many minutes later.
    fn create(&mut self, name: &str, at: i64, minutes: i64) -> Cluster {
        let cluster = self.see(at, Cluster::made(name, at));
        let cluster = self.see(at + 1, cluster.at(NODES));
        self.see(at + minutes, cluster.ready())
    }

    /// The lines of the latest subject of this name, each with its hour and minute.
    fn timeline(&self, name: &str) -> Vec<String> {
        let timelines =
            self.recorder.history().read(|journal| past::timelines(journal, name, |_| true)).unwrap();
        let short = |line: timeline::Line| {
            format!("{} {}", line.time.replace("2026-03-02 ", "").strip_suffix(":00").unwrap(), line.text)
        };
        timeline::lines(&timelines[0]).into_iter().map(short).collect()
    }

    /// The samples of a metric that are not 0, without the name and the platform.
    fn samples(&self, name: &str) -> Vec<String> {
        let scrape = self.recorder.history().summary().scrape.replace('"', "");
        let of_metric =
            scrape.lines().filter_map(|line| line.strip_prefix("stagewatch_")?.strip_prefix(name));
        let nonzero = of_metric.filter(|rest| rest.starts_with(['{', ' ']) && !rest.ends_with(" 0"));
        nonzero
            .map(|rest| {
                rest.replace("platform=capi", "").replace(['{', '}'], "").trim_matches([',', ' ']).to_owned()
            })
            .collect()
    }

    fn operations(&self) -> Vec<String> {
        self.samples("operations_total")
            .iter()
            .map(|sample| sample.replace("operation=", "").replace(",outcome=", " "))
            .collect()
    }

    fn report(&self, since: i64, now: i64) -> report::Report {
        let budgets = Budgets::from([(("capi".into(), "remaining_nodes".into()), 1800)]);
        self.recorder
            .history()
            .read(|journal| report::of(journal, &budgets, minute(since), minute(now)))
            .unwrap()
    }
}

const NOTHING: [&str; 0] = [];
