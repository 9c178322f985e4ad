//! Where a deployment stands, once each of its stages has been checked.

use super::checks::StageCheck;
use super::cloud::Cloud;
use super::juju_failure::JujuFailure;
use super::problem::Problem;
use super::{clocks, command, impact, locks};
use crate::core::judgement::{Current, DELETION, Health, Operation, Progress, StageProgress};

pub enum Situation<'a> {
    TearingDown,
    /// `current` is the first stage that has a problem.
    Incomplete {
        current: &'a StageCheck,
        later: &'a [StageCheck],
    },
    /// No stage has a problem, but a command has failed, or a plan that belongs to no stage has been left locked.
    LeftUnfinished(Box<Problem>),
    /// The deployment is ready, or too little was read to tell.
    NoProblem,
}

impl<'a> Situation<'a> {
    pub fn of(cloud: &Cloud, checks: &'a [StageCheck]) -> Self {
        if cloud.is_being_torn_down() {
            Self::TearingDown
        } else if let Some(index) = checks.iter().position(StageCheck::has_problems) {
            Self::Incomplete { current: &checks[index], later: &checks[index + 1..] }
        } else {
            let is_complete = checks.iter().all(|check| check.complete() == Some(true));
            match command::unfinished(cloud, is_complete).or_else(|| locks::forgotten(cloud, None)) {
                Some(problem) => Self::LeftUnfinished(Box::new(problem)),
                None => Self::NoProblem,
            }
        }
    }
}

pub fn of(
    cloud: &Cloud,
    checks: &[StageCheck],
    situation: &Situation,
    juju_failure: Option<JujuFailure>,
) -> Progress {
    let mut stages: Vec<_> =
        checks.iter().map(|check| StageProgress::untimed(check.stage, check.complete())).collect();
    match situation {
        Situation::TearingDown => {
            stages.push(StageProgress::untimed(DELETION, Some(false)));
            let current = Some(Current::new(DELETION, None));
            Progress { stages, current, has_worked: cloud.is_deployed(), ..Progress::default() }
        }
        Situation::Incomplete { current, .. } => {
            let clocks::Clock { current, health, has_worked, undated } =
                clocks::of_stage(cloud, current, juju_failure);
            let loss =
                if health == Health::Intact { None } else { Some(impact::loss(cloud, checks, has_worked)) };
            Progress {
                stages,
                current: Some(current),
                health,
                has_worked,
                operation: if has_worked && health == Health::Intact { Some(Operation::Scale) } else { None },
                loss,
                undated,
                ..Progress::default()
            }
        }
        Situation::LeftUnfinished(problem) => {
            let health = Health::Degraded { since: problem.since() };
            Progress {
                stages,
                health,
                has_worked: true,
                undated: problem.since().is_none(),
                loss: Some(impact::nothing_lost()),
                ..Progress::default()
            }
        }
        Situation::NoProblem => Progress { stages, has_worked: cloud.is_deployed(), ..Progress::default() },
    }
}
