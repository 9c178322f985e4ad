//! How far a Job has come, and when each stage began.

use std::time::Duration;

use jiff::Timestamp;

use super::POD_UNSCHEDULABLE;
use super::attempt::{Attempt, Try};
use crate::facts::caas::job::RUN;
use crate::platforms::{Assessment, Current, StageProgress};

/// How long the first reading of a log is waited for, before the pod's status alone decides.
const FIRST_READING: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Scheduled,
    Init,
    Ansible,
}

impl Stage {
    pub const ALL: [Stage; 3] = [Stage::Scheduled, Stage::Init, Stage::Ansible];

    pub const fn name(self) -> &'static str {
        match self {
            Stage::Scheduled => "job_scheduled",
            Stage::Init => "job_init",
            Stage::Ansible => "ansible",
        }
    }
}

/// When each stage began, and when the last one ended.
pub type Times = [Option<Timestamp>; 4];

pub enum Position {
    In(Stage),
    Done,
    Unknown,
}

pub fn place(position: Position, times: Times, out: &mut Assessment) {
    for stage in Stage::ALL {
        let complete = match position {
            Position::In(current) => Some(stage < current),
            Position::Done => Some(true),
            Position::Unknown => None,
        };
        let (started, finished) = (times[stage as usize], times[stage as usize + 1]);
        out.stages.push(StageProgress { name: stage.name(), complete, started, finished });
    }
    if let Position::In(stage) = position {
        out.current = Some(Current { stage: stage.name(), started: times[stage as usize], progressed: None });
    }
}

impl Attempt<'_> {
    /// `origin` is when the wait for its first pod began.
    pub fn times(&self, origin: Option<Timestamp>) -> Times {
        let ended = self.success().and_then(|condition| condition.since());
        let began = self.record().and_then(|run| run.began);
        let Some(Try { object, pod }) = self.newest else {
            let is_first_wait = self.job.attempts == 0 || !self.is_running();
            let refused = self.refusal().and_then(|note| note.first);
            return [if is_first_wait { origin } else { refused }, None, began, ended];
        };
        let scheduled =
            object.conditions.true_since("PodScheduled").or(object.created).filter(|_| pod.has_node);
        let run = self.newest.and_then(Try::run).and_then(|container| container.started);
        [if self.is_retry() { object.created } else { origin }, scheduled, began.or(run), ended]
    }

    /// `None` if that takes its pods, and those are not known.
    pub fn stage(&self, pods_known: bool) -> Option<Stage> {
        if self.success().is_some() {
            return Some(Stage::Ansible);
        }
        match self.newest {
            Some(newest) => Some(self.stage_of(newest)),
            None if self.failure().is_some() => Some(self.stage_of_the_gone()),
            None if self.job.attempts == 0 => Some(Stage::Scheduled),
            // Live, the pod is a moment behind its Job. In files, it was not saved.
            None if pods_known && (self.view.settings.live || self.job.active == 0) => Some(Stage::Scheduled),
            None => (self.job.ready > 0 && self.record().is_some()).then_some(Stage::Ansible),
        }
    }

    fn stage_of(&self, pod: Try) -> Stage {
        let Some(run) = pod.run() else {
            return if pod.pod.has_node { Stage::Init } else { Stage::Scheduled };
        };
        let is_young = || run.started.is_some_and(|at| !self.view.has_passed(at, FIRST_READING));
        let is_before_playbook = match self.log() {
            _ if self.record().is_some() || run.exit_code == Some(0) => false,
            Some(_) => true,
            None => self.is_log_awaited(pod, RUN) && is_young(),
        };
        if is_before_playbook { Stage::Init } else { Stage::Ansible }
    }

    /// Most of a Job's time goes on Ansible, so that is where it was unless something shows otherwise.
    fn stage_of_the_gone(&self) -> Stage {
        if self.record().is_some() {
            return Stage::Ansible;
        }
        if self.log().is_some() {
            return Stage::Init;
        }
        if let Some((stage, _)) = self.recalled() {
            return stage;
        }
        match self.traces().map(|(_, notes)| notes) {
            Some(notes) if notes.progressed.is_some() => Stage::Ansible,
            Some(notes) => match self.obstacle().map(|finding| finding.evidence.code) {
                Some(code) if code == POD_UNSCHEDULABLE => Stage::Scheduled,
                None if notes.succeeded.is_none() => Stage::Ansible,
                _ => Stage::Init,
            },
            None if self.refusal().is_some() => Stage::Scheduled,
            None => Stage::Ansible,
        }
    }
}
