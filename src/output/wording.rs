//! What the terminal and the web pages say alike about a subject.

use crate::core::causes::UNKNOWN;
use crate::core::judgement::{Basis, Impact};
use crate::core::report::{Diagnosis, QuotaLine, Stage, State, Subject};

/// Whether the subject is shown by what it has lost, and not as an install that is half done.
pub fn is_working_and_in_trouble(subject: &Subject) -> bool {
    subject.has_worked && subject.state.is_alarming()
}

/// A degraded subject is in no operation. Its stage says only which step of an install would bring back what it has lost.
pub fn stage_name(subject: &Subject) -> Option<&str> {
    if subject.state == State::Degraded { None } else { subject.stage.as_deref() }
}

/// All stages, but of a working subject in trouble only the one that is held up.
pub fn stages(subject: &Subject) -> impl Iterator<Item = &Stage> {
    let is_shown = move |stage: &&Stage| {
        !is_working_and_in_trouble(subject) || stage_name(subject) == Some(stage.name.as_str())
    };
    subject.stages.iter().filter(is_shown)
}

/// A sentence on what is lost.
pub fn loss(cause: &Diagnosis) -> String {
    if !cause.lost.is_empty() {
        return format!("Lost: {}.", cause.lost.trim_end_matches('.'));
    }
    let sentence = match cause.impact {
        Impact::Outage => "It has lost its API, its quorum or all its capacity.",
        Impact::Reduced => "It has lost a part of what worked.",
        Impact::Blocked => "Nothing is lost, but the work cannot go on.",
    };
    sentence.to_owned()
}

/// Completes "This rests on ...". `None` for `unknown`, whose meaning says as much.
pub fn basis(cause: &Diagnosis) -> Option<&'static str> {
    if cause.code == UNKNOWN {
        return None;
    }
    Some(match cause.basis {
        Basis::Matched => "an error that stagewatch knows",
        Basis::Unrecognised => "a real error, in words that stagewatch does not know",
        Basis::State => "the state that was reported",
        Basis::Inferred => "a guess from what has not happened",
    })
}

/// Whether the error itself is all that the cause has to say, and so comes first.
pub fn leads_with_error(cause: &Diagnosis) -> bool {
    cause.code == UNKNOWN && cause.basis.is_error() && !cause.message.is_empty()
}

pub fn symptoms_heading(subject: &Subject) -> &'static str {
    match &subject.cause {
        Some(cause) if cause.explains_symptoms() && cause.impact == Impact::Outage => "What follows from it",
        Some(cause) if cause.explains_symptoms() => "Symptoms to ignore",
        _ => "Seen so far",
    }
}

/// The subject's own warnings, after what its state does not show.
pub fn warnings(subject: &Subject) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(trouble) = subject.pause.as_ref().and_then(|pause| pause.trouble.as_ref()) {
        warnings.push(format!(
            "it is paused, and in trouble: {}. {} {}",
            trouble.code,
            loss(trouble),
            trouble.message
        ));
    }
    if let Some(expiry) = subject.certificates_expiring {
        warnings.push(format!("its first certificates expire at {expiry:.0}"));
    }
    for line in &subject.last_known_shortfalls {
        warnings.push(format!(
            "its {} quotas cannot be read now; when they last could, it was {}",
            line.service,
            lack(line)
        ));
    }
    warnings.extend_from_slice(&subject.warnings);
    warnings
}

fn lack(line: &QuotaLine) -> String {
    format!("{} short of {}", line.shortfall, line.resource)
}

/// Why a subject that is in no trouble still needs attention, as a sentence.
pub fn risk(subject: &Subject) -> Option<String> {
    if subject.ignored || subject.state.is_alarming() {
        return None;
    }
    if let Some(pause) = &subject.pause {
        return match &pause.trouble {
            Some(trouble) => Some(format!("It is paused, and in trouble: {}.", trouble.code)),
            None => pause.too_long.then(|| "It has been paused for too long.".to_owned()),
        };
    }
    let lacks = |lines: &[QuotaLine]| {
        Vec::from_iter(lines.iter().filter(|line| line.shortfall > 0).map(lack)).join(", ")
    };
    match (lacks(&subject.quotas), lacks(&subject.last_known_shortfalls)) {
        _ if subject.state == State::Ready => subject
            .certificates_expiring
            .map(|expiry| format!("Its first certificates expire at {expiry:.0}.")),
        (now, _) if !now.is_empty() => Some(format!("It will not fit in its quota: {now}.")),
        (_, earlier) if !earlier.is_empty() => {
            Some(format!("It was {earlier} when its quota could last be read."))
        }
        _ => None,
    }
}

/// Such as `2 used`, or `2 used and 1 reserved`. `taken` counts both.
pub fn usage(taken: i64, reserved: i64) -> String {
    match reserved {
        0 => format!("{taken} used"),
        _ => format!("{} used and {reserved} reserved", taken.saturating_sub(reserved)),
    }
}

pub fn errors_heading(subject: &Subject) -> &'static str {
    if subject.cause.is_some() { "Other errors" } else { "Errors seen" }
}
