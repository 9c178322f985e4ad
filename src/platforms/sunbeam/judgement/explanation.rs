//! Sorts the problems of a deployment into candidates for the cause, and symptoms.

use super::PLATFORM;
use super::checks::StageCheck;
use super::problem::Problem;
use super::progress::Situation;
use crate::core::judgement::Finding;
use crate::core::report::Observation;

/// The most problems that are grouped into symptoms, which takes quadratic time.
const MAX_SYMPTOMS: usize = 500;

/// The candidates for the cause. The engine takes the first of those that rank alike, so they keep the order of the
/// stage's problems, in which what others depend on comes first.
pub fn findings(situation: &Situation) -> Vec<Finding> {
    match situation {
        Situation::Incomplete { current, .. } => stage_findings(current),
        Situation::ForgottenLock(lock) => vec![lock.finding.clone()],
        Situation::TearingDown | Situation::NoProblem => Vec::new(),
    }
}

/// The engine lists a finding as a symptom until it is the cause, unless it is routine. All but those about the likely
/// root are made routine, because [`symptoms`] lists them with their number.
fn stage_findings(current: &StageCheck) -> Vec<Finding> {
    let root = likely_root(current);
    let to_finding = |problem: &Problem| {
        let finding = problem.finding.clone();
        if root == Some(problem.object()) { finding } else { finding.routine() }
    };
    current.problems.iter().map(to_finding).collect()
}

/// The object of the stage's deepest problem.
fn likely_root(check: &StageCheck) -> Option<&str> {
    check.problems.iter().min_by_key(|problem| PLATFORM.rank(&problem.finding)).map(Problem::object)
}

/// The problems that follow from the likely root: the rest of its stage's, and those of later stages.
pub fn symptoms(situation: &Situation) -> Vec<Observation> {
    let Situation::Incomplete { current, later } = situation else { return Vec::new() };
    let root = likely_root(current);
    let in_current_stage = current.problems.iter().filter(|problem| root != Some(problem.object()));
    let in_later_stages = later.iter().flat_map(|check| &check.problems);
    let problems = in_current_stage.chain(in_later_stages).filter(|problem| !problem.is_absence);
    group_by_message(problems.take(MAX_SYMPTOMS))
}

/// One symptom for each message, which names the first object that has it and counts the others.
fn group_by_message<'a>(problems: impl Iterator<Item = &'a Problem>) -> Vec<Observation> {
    let mut groups: Vec<(&Problem, usize)> = Vec::new();
    for problem in problems {
        match groups.iter_mut().find(|(first, _)| first.message() == problem.message()) {
            Some((_, others)) => *others += 1,
            None => groups.push((problem, 0)),
        }
    }
    let to_symptom = |(first, others): (&Problem, usize)| {
        let object = match others {
            0 => first.object().to_owned(),
            _ => format!("{} and {others} more", first.object()),
        };
        Observation { object, message: first.message().to_owned() }
    };
    groups.into_iter().map(to_symptom).collect()
}
