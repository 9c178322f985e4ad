//! How far a Job has come, and when each stage began.

use std::time::Duration;

use jiff::Timestamp;

use super::attempt::{Attempt, Try};
use crate::core::judgement::{Current, Draft, Stage, StageProgress};
use crate::platforms::caas::codes::POD_UNSCHEDULABLE;
use crate::platforms::caas::facts::job::RUN;

/// How long the first reading of a log is waited for, before the pod's status alone decides.
const FIRST_READING: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobStage {
    Scheduled,
    Init,
    Ansible,
}

impl JobStage {
    pub const ALL: [JobStage; 3] = [JobStage::Scheduled, JobStage::Init, JobStage::Ansible];

    pub const fn name(self) -> Stage {
        Stage::new(match self {
            JobStage::Scheduled => "job_scheduled",
            JobStage::Init => "job_init",
            JobStage::Ansible => "ansible",
        })
    }
}

/// When each stage began, and when the last one ended.
pub type Times = [Option<Timestamp>; 4];

pub enum Position {
    In(JobStage),
    Done,
    Unknown,
}

pub fn place(position: Position, times: Times, out: &mut Draft) {
    for stage in JobStage::ALL {
        let complete = match position {
            Position::In(current) => Some(stage < current),
            Position::Done => Some(true),
            Position::Unknown => None,
        };
        let (started, finished) = (times[stage as usize], times[stage as usize + 1]);
        out.stages.push(StageProgress { stage: stage.name(), complete, started, finished });
    }
    if let Position::In(stage) = position {
        out.current = Some(Current {
            stage: stage.name(),
            started: times[stage as usize],
            progressed: None,
            after_last_stage: false,
            overdue: false,
        });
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
    pub fn stage(&self, pods_known: bool) -> Option<JobStage> {
        if self.success().is_some() {
            return Some(JobStage::Ansible);
        }
        match self.newest {
            Some(newest) => Some(self.stage_of(newest)),
            None if self.failure().is_some() => Some(self.stage_of_the_gone()),
            None if self.job.attempts == 0 => Some(JobStage::Scheduled),
            // Live, the pod is a moment behind its Job. In files, it was not saved.
            None if pods_known && (self.view.settings.is_live() || self.job.active == 0) => {
                Some(JobStage::Scheduled)
            }
            None => (self.job.ready > 0 && self.record().is_some()).then_some(JobStage::Ansible),
        }
    }

    fn stage_of(&self, pod: Try) -> JobStage {
        let Some(run) = pod.run() else {
            return if pod.pod.has_node { JobStage::Init } else { JobStage::Scheduled };
        };
        let is_young = || run.started.is_some_and(|at| !self.view.has_passed(at, FIRST_READING));
        let is_before_playbook = match self.log() {
            _ if self.record().is_some() || run.exit_code == Some(0) => false,
            Some(_) => true,
            None => self.is_log_awaited(pod, RUN) && is_young(),
        };
        if is_before_playbook { JobStage::Init } else { JobStage::Ansible }
    }

    /// Most of a Job's time goes on Ansible, so that is where it was unless something shows otherwise.
    fn stage_of_the_gone(&self) -> JobStage {
        if self.record().is_some() {
            return JobStage::Ansible;
        }
        if self.log().is_some() {
            return JobStage::Init;
        }
        if let Some((stage, _)) = self.recalled() {
            return stage;
        }
        match self.traces().map(|(_, notes)| notes) {
            Some(notes) if notes.progressed.is_some() => JobStage::Ansible,
            Some(notes) => match self.obstacle().map(|finding| finding.evidence.code) {
                Some(code) if code == POD_UNSCHEDULABLE => JobStage::Scheduled,
                None if notes.succeeded.is_none() => JobStage::Ansible,
                _ => JobStage::Init,
            },
            None if self.refusal().is_some() => JobStage::Scheduled,
            None => JobStage::Ansible,
        }
    }
}
