//! The report for a person, worst first. The text always holds colour codes, which the output stream strips unless
//! it is a terminal.

mod findings;
pub mod incidents;
pub mod timelines;

use std::fmt::{Result, Write};

use anstyle::{AnsiColor, Style};
use jiff::Timestamp;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::{short_duration, wording};
use crate::core::causes::redact;
use crate::core::report::{
    Diagnosis, Excerpt, NextStep, Observation, QuotaLine, Report, Stage, State, Subject, seconds_between,
};

const WIDTH: usize = 100;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const COMMAND: Style = AnsiColor::Cyan.on_default();

fn colour(state: State) -> Style {
    match state {
        State::Degraded | State::Failed | State::Stuck => AnsiColor::Red.on_default().bold(),
        State::Progressing | State::Deleting => AnsiColor::Blue.on_default(),
        State::Ready => AnsiColor::Green.on_default(),
        State::Paused | State::Unknown => AnsiColor::Yellow.on_default(),
    }
}

pub fn render(report: &Report, now: Timestamp) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = write_report(&mut out, report, now);
    out
}

fn write_report(out: &mut String, report: &Report, now: Timestamp) -> Result {
    let subjects = report.worst_first();
    for subject in &subjects {
        write_headline(out, subject, now)?;
        let is_troubled = !subject.ignored && (subject.is_in_trouble() || subject.state == State::Unknown);
        if is_troubled || subjects.len() == 1 {
            write_details(out, subject, now)?;
        } else if !subject.ignored {
            for error in as_lines(&subject.other_errors) {
                write_wrapped(out, "  Error seen on ", &error)?;
            }
        }
    }
    findings::write(out, &report.findings.list)?;
    match subjects.len() {
        0 if !report.findings.list.is_empty() => Ok(()),
        0 => writeln!(out, "Nothing is being provisioned here."),
        1 => Ok(()),
        total => {
            writeln!(
                out,
                "\n{total} subjects: {}. Give a name to see one in full.",
                count_by_state(&subjects)
            )
        }
    }
}

/// How many subjects are in each state, such as `2 stuck, 5 ready`.
fn count_by_state(subjects: &[&Subject]) -> String {
    let mut counts = Vec::new();
    for state in State::ALL {
        let count = subjects.iter().filter(|subject| subject.state == state).count();
        if count > 0 {
            counts.push(format!("{count} {}", state.as_str()));
        }
    }
    counts.join(", ")
}

fn write_headline(out: &mut String, subject: &Subject, now: Timestamp) -> Result {
    let identity = &subject.identity;
    let style = colour(subject.state);
    let state = subject.state.as_str().to_uppercase();
    write!(out, "{style}{state:<11}{style:#} {} {BOLD}{}{BOLD:#}", identity.platform, identity.title())?;
    if let Some(stage) = wording::stage_name(subject) {
        write!(out, " in {stage}")?;
    }
    let stage_started = subject.current_stage().and_then(|stage| stage.started);
    if let Some(since) = subject.stuck_since.or(stage_started) {
        write!(out, " for {}", short_duration(seconds_between(since, now)))?;
    } else if subject.state.is_alarming() {
        write!(out, " for an unknown time")?;
    }
    if subject.ignored {
        write!(out, " (ignored)")?;
    }
    writeln!(out)
}

fn write_details(out: &mut String, subject: &Subject, now: Timestamp) -> Result {
    for stage in wording::stages(subject) {
        write_stage(out, subject, stage, now)?;
    }
    if let Some(cause) = &subject.cause {
        write_impact(out, cause)?;
    }
    if !subject.activity.is_empty() {
        writeln!(out)?;
        write_wrapped(out, "  ", &format!("Now in {}.", subject.activity))?;
    }
    if let Some(cause) = &subject.cause {
        write_root_cause(out, cause)?;
        let located = |excerpt: &Excerpt| format!("{}:{}: {}", excerpt.file, excerpt.line, excerpt.message);
        write_list(
            out,
            "Errors in the files beside it",
            &Vec::from_iter(cause.excerpts.iter().map(located)),
        )?;
    }
    write_quotas(out, subject)?;
    write_list(out, wording::errors_heading(subject), &as_lines(&subject.other_errors))?;
    write_list(out, wording::symptoms_heading(subject), &as_lines(&subject.symptoms))?;
    if let Some(cause) = &subject.cause {
        write_next_steps(out, cause)?;
    }
    write_list(out, "Evidence that was not available", &subject.missing_evidence)?;
    write_list(out, "Warnings", &wording::warnings(subject))?;
    writeln!(out)
}

fn write_stage(out: &mut String, subject: &Subject, stage: &Stage, now: Timestamp) -> Result {
    let is_current = subject.stage.as_ref() == Some(&stage.name);
    let (mark, style) = if is_current {
        let mark = if subject.state.is_alarming() { '✗' } else { '▸' };
        (mark, colour(subject.state))
    } else {
        match stage.complete {
            Some(true) => ('✓', colour(State::Ready)),
            Some(false) => ('·', DIM),
            None => ('?', colour(State::Unknown)),
        }
    };
    let time = match subject.seconds_in(stage, now).map(short_duration) {
        Some(spent) if is_current => {
            format!("{spent} of a budget of {}", short_duration(stage.budget_seconds as i64))
        }
        Some(spent) => spent,
        None => String::new(),
    };
    let columns = format!("{:<20} {time}", stage.name);
    writeln!(out, "  {style}{mark}{style:#} {}", columns.trim_end())
}

fn write_impact(out: &mut String, cause: &Diagnosis) -> Result {
    writeln!(out, "\n  {BOLD}Impact: {}{BOLD:#}", cause.impact.as_str())?;
    write_wrapped(out, "    ", &wording::loss(cause))
}

fn write_root_cause(out: &mut String, cause: &Diagnosis) -> Result {
    write!(out, "\n  {BOLD}Root cause: {}{BOLD:#}", cause.code)?;
    if !cause.detail.is_empty() {
        write!(out, " ({})", cause.detail)?;
    }
    writeln!(out)?;
    if wording::leads_with_error(cause) {
        write_wrapped(out, "    ", &cause.message)?;
        writeln!(out)?;
        write_wrapped(out, "    ", &cause.meaning)?;
        write_chain(out, cause, "")
    } else {
        write_wrapped(out, "    ", &cause.meaning)?;
        if let Some(basis) = wording::basis(cause) {
            write_wrapped(out, "    ", &format!("This rests on {basis}."))?;
        }
        write_chain(out, cause, &cause.message)
    }
}

/// Draws the chain of objects as a tree, from the subject down to the object that has the evidence, and `message` below.
fn write_chain(out: &mut String, cause: &Diagnosis, message: &str) -> Result {
    let mut prefix = String::from("    ");
    for link in &cause.chain {
        let text = format!("{}  {}", link.object, link.message);
        writeln!(out, "{prefix}{DIM}{}{DIM:#}", text.trim_end())?;
        prefix = spaces_as_wide_as(&prefix) + "└ ";
    }
    writeln!(out, "{prefix}{}", cause.object)?;
    if message.is_empty() {
        return Ok(());
    }
    write_wrapped(out, &(spaces_as_wide_as(&prefix) + "  "), message)
}

/// Unlimited quotas are left out, as they cannot hold a subject up.
fn write_quotas(out: &mut String, subject: &Subject) -> Result {
    let limited: Vec<_> = subject.quotas.iter().filter_map(|quota| Some((quota, quota.limit?))).collect();
    if limited.is_empty() {
        return Ok(());
    }
    let purpose = if subject.state == State::Ready { ", for the extra Machine of an upgrade" } else { "" };
    writeln!(out, "\n  {BOLD}Quotas{BOLD:#} of the project {}{purpose}", subject.identity.project_id)?;
    for (quota, limit) in limited {
        write_quota(out, quota, limit)?;
    }
    Ok(())
}

fn write_quota(out: &mut String, quota: &QuotaLine, limit: i64) -> Result {
    let name = redact::printable(&format!("{} {}", quota.service, quota.resource));
    let usage = match quota.reserved {
        0 => format!("{} of {limit} used", quota.used),
        reserved => format!("{} of {limit}", wording::usage(quota.used, reserved)),
    };
    write!(out, "    {name:<28} {usage:>20}")?;
    if let Some(needed) = quota.needed {
        write!(out, ", needs {needed} more")?;
    }
    if quota.shortfall != 0 {
        let style = colour(State::Stuck);
        write!(out, ": {style}{} short{style:#}", quota.shortfall)?;
    }
    writeln!(out)
}

fn as_lines(observations: &[Observation]) -> Vec<String> {
    observations
        .iter()
        .map(|observation| format!("{}: {}", observation.object, observation.message))
        .collect()
}

fn write_next_steps(out: &mut String, cause: &Diagnosis) -> Result {
    writeln!(out, "\n  {BOLD}Next steps{BOLD:#} (for the {})", cause.owner.as_str())?;
    if cause.tenant_steps.is_empty() {
        return write_steps(out, &cause.steps);
    }
    write_steps(out, &cause.tenant_steps)?;
    let others: Vec<_> =
        cause.steps.iter().filter(|step| !cause.tenant_steps.contains(step)).cloned().collect();
    if !others.is_empty() {
        writeln!(out, "\n  {BOLD}With access to the management cluster{BOLD:#}")?;
    }
    write_steps(out, &others)
}

fn write_steps(out: &mut String, steps: &[NextStep]) -> Result {
    for (index, step) in steps.iter().enumerate() {
        write_wrapped(out, &format!("    {}. ", index + 1), &step.text)?;
        // A command is not wrapped, so that it can be copied.
        if let Some(command) = &step.command {
            writeln!(out, "         {COMMAND}{command}{COMMAND:#}")?;
        }
    }
    Ok(())
}

/// Writes a heading and its items, or nothing if there are no items.
fn write_list(out: &mut String, heading: &str, items: &[String]) -> Result {
    if items.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n  {BOLD}{heading}{BOLD:#}")?;
    for item in items {
        write_wrapped(out, "    - ", item)?;
    }
    Ok(())
}

/// Writes `prefix` and `text`, with later lines indented to where the text began. Lines break only at spaces, so that
/// a name, an id or a URL stays whole.
fn write_wrapped(out: &mut String, prefix: &str, text: &str) -> Result {
    let indent = spaces_as_wide_as(prefix);
    let options = Options::new(WIDTH)
        .initial_indent(prefix)
        .subsequent_indent(&indent)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    writeln!(out, "{}", textwrap::fill(text.trim_end(), options))
}

fn spaces_as_wide_as(text: &str) -> String {
    " ".repeat(text.chars().count())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str) -> String {
        let mut out = String::new();
        write_wrapped(&mut out, "  - ", text).unwrap();
        out
    }

    #[test]
    fn a_line_is_filled_to_its_last_column_and_the_next_is_indented() {
        let full = format!("{} cut…", "a".repeat(WIDTH - 9));
        assert_eq!(wrapped(&format!("{full} next")), format!("  - {full}\n    next\n"));
    }

    #[test]
    fn a_word_that_is_longer_than_a_line_stays_whole() {
        let name = "long-name/".repeat(15);
        assert_eq!(wrapped(&format!("see {name} first")), format!("  - see\n    {name}\n    first\n"));
    }
}
