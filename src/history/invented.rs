//! An invented past, for the demo and the benchmark. Its subjects are modelled on those of a report, and their
//! sightings go through the real tracker.

use std::sync::Arc;

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

use super::Recorder;
use crate::core::alerts::Policy;
use crate::core::engine::{Course, Sighting, Sightings};
use crate::core::facts::{Key, Str};
use crate::core::judgement::{Current, DELETION, Platform, StageProgress};
use crate::core::registry::Registry;
use crate::core::report::{Diagnosis, Published, Report, State, Subject};

const SECONDS_IN_DAY: i64 = 86_400;
const NAMES: [&str; 12] = [
    "analysis",
    "batch",
    "ci",
    "course",
    "etl",
    "imaging",
    "notebooks",
    "pipeline",
    "render",
    "sandbox",
    "staging",
    "training",
];
/// One create in this many hits a fault.
const FAULT_ODDS: u32 = 8;

/// A platform that has subjects with a project, and what goes wrong with them.
struct Model<'a> {
    platform: &'static Platform,
    key: &'a Key,
    subject: &'a Subject,
    faults: Vec<(&'a Str, &'a Diagnosis)>,
}

/// Records so many creates a day, each with its deletion, over the days before `now`.
pub fn record(
    recorder: &mut Recorder,
    report: &Report,
    registry: &Registry,
    (days, per_day): (u32, u32),
    now: Timestamp,
) {
    let models = models(report, registry);
    if models.is_empty() {
        return;
    }
    let mut random = Rng::with_seed(19473);
    let first_day = now - SignedDuration::from_secs(i64::from(days) * SECONDS_IN_DAY);
    recorder.take(Sightings::new(), first_day, false);
    for day in 0..days {
        let mut sightings = Vec::new();
        for number in 0..per_day {
            // A life takes under twelve hours, and so ends on its own day.
            let offset = i64::from(day) * SECONDS_IN_DAY + random.i64(0..SECONDS_IN_DAY / 2);
            let model = &models[random.usize(..models.len())];
            let name = format!("{}-{}", NAMES[random.usize(..NAMES.len())], day * per_day + number + 1);
            Life::new(model, &name, first_day + SignedDuration::from_secs(offset), &mut sightings)
                .live(&mut random);
        }
        sightings.sort_by_key(|(at, ..)| *at);
        for (at, key, sighting) in sightings {
            recorder.take(Sightings::from([(key, sighting)]), at, false);
        }
        recorder.write(now);
    }
}

fn models<'a>(report: &'a Report, registry: &Registry) -> Vec<Model<'a>> {
    let subjects = || report.subjects.iter().map(|(key, published)| (key, &published.subject));
    let model = |(key, subject): (&'a Key, &'a Subject)| {
        let platform = registry.platform(&subject.identity.platform)?;
        let is_alike = |other: &&Subject| other.identity.platform == platform.name && !other.has_worked;
        let fault = |other: &'a Subject| other.stage.as_ref().zip(other.cause.as_ref());
        let faults = subjects().map(|(_, other)| other).filter(is_alike).filter_map(fault).collect();
        Some(Model { platform, key, subject, faults })
    };
    subjects()
        .filter(|(_, subject)| !subject.project().is_empty() && !subject.has_worked)
        .filter_map(model)
        .collect()
}

/// One invented subject, from its creation to its deletion.
struct Life<'a> {
    model: &'a Model<'a>,
    key: Key,
    subject: Subject,
    course: Course,
    now: Timestamp,
    sightings: &'a mut Vec<(Timestamp, Key, Sighting)>,
}

impl<'a> Life<'a> {
    fn new(
        model: &'a Model,
        name: &str,
        now: Timestamp,
        sightings: &'a mut Vec<(Timestamp, Key, Sighting)>,
    ) -> Self {
        let mut identity = model.subject.identity.clone();
        (identity.name, identity.resource_name, identity.id) = (name.into(), name.into(), Str::default());
        let is_of_install = |name: &str| model.subject.stages.iter().any(|stage| stage.name == name);
        let stages = model
            .platform
            .stages
            .iter()
            .filter(|(stage, _)| *stage != DELETION && is_of_install(stage.name()));
        let stages = stages.map(|(stage, _)| StageProgress::untimed(*stage, Some(false))).collect();
        Self {
            model,
            key: Key::new(model.key.kind, &identity.namespace, name),
            subject: Subject {
                identity,
                project_name: model.subject.project_name.clone(),
                ..Subject::default()
            },
            course: Course { uid: name.into(), created: Some(now), stages, ..Course::default() },
            now,
            sightings,
        }
    }

    fn live(mut self, random: &mut Rng) {
        let faults = &self.model.faults;
        let fault = if random.u32(..FAULT_ODDS) == 0 { random.choice(faults).copied() } else { None };
        for index in 0..self.course.stages.len() {
            self.run_stage(
                Current::new(self.course.stages[index].stage, Some(self.now)),
                State::Progressing,
                random,
            );
            if let Some((_, diagnosis)) =
                fault.filter(|(stage, _)| self.subject.stage.as_ref() == Some(stage))
            {
                self.subject.cause = Some(Diagnosis { since: Some(self.now), ..diagnosis.clone() });
                self.stay(State::Stuck, random.i64(600..4 * 3600));
                self.subject.cause = None;
                if random.u32(..3) == 0 {
                    return self.delete(random);
                }
            }
            self.course.stages[index].complete = Some(true);
        }
        (self.subject.stage, self.subject.has_worked, self.course.current) = (None, true, None);
        self.stay(State::Ready, random.i64(1800..4 * 3600));
        self.delete(random);
    }

    fn delete(mut self, random: &mut Rng) {
        self.course.stages.push(StageProgress::untimed(DELETION, Some(false)));
        self.run_stage(Current::new(DELETION, Some(self.now)), State::Deleting, random);
        self.sightings.push((self.now, self.key, Sighting::Gone));
    }

    /// A stage takes from a tenth to a half of its budget, and seldom the half.
    fn run_stage(&mut self, current: Current, state: State, random: &mut Rng) {
        (self.subject.stage, self.course.current) = (Some(current.stage.name().into()), Some(current));
        let budget = self.model.platform.default_budget(current.stage).unwrap_or_default();
        self.stay(state, (budget.as_secs_f64() * (0.1 + 0.4 * random.f64().powi(3))) as i64);
    }

    fn stay(&mut self, state: State, seconds: i64) {
        let subject = Subject { state, alerting: state.is_alarming(), ..self.subject.clone() };
        let published = Arc::new(Published::new(subject, &Policy::default()));
        self.sightings.push((
            self.now,
            self.key.clone(),
            Sighting::Judged(published, self.course.clone().into()),
        ));
        self.now += SignedDuration::from_secs(seconds);
    }
}
