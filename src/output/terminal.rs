//! The report for a person, worst first. It always holds colour codes; the stream drops them off a terminal.

use std::fmt::{Result, Write};

use anstyle::{AnsiColor, Style};
use jiff::Timestamp;

use super::span;
use crate::report::{Diagnosis, Report, Stage, State, Subject, seconds_between};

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
    let _ = write_report(&mut out, report, now);
    out
}

fn write_report(out: &mut String, report: &Report, now: Timestamp) -> Result {
    let subjects = report.worst_first();
    for subject in &subjects {
        headline(out, subject, now)?;
        let troubled = !subject.ignored && (subject.state.is_alarming() || subject.state == State::Unknown);
        if troubled || subjects.len() == 1 {
            details(out, subject, now)?;
        }
    }
    let count =
        |state: State| (subjects.iter().filter(|subject| subject.state == state).count(), state.as_str());
    let counts: Vec<_> =
        State::ALL.map(count).iter().filter(|it| it.0 > 0).map(|(n, state)| format!("{n} {state}")).collect();
    match subjects.len() {
        0 => writeln!(out, "Nothing is being provisioned here."),
        1 => Ok(()),
        total => writeln!(out, "\n{total} subjects: {}. Give a name to see one in full.", counts.join(", ")),
    }
}

fn headline(out: &mut String, subject: &Subject, now: Timestamp) -> Result {
    let (style, identity) = (colour(subject.state), &subject.identity);
    let state = subject.state.as_str().to_uppercase();
    write!(out, "{style}{state:<11}{style:#} {} {BOLD}{}{BOLD:#}", identity.platform, identity.title())?;
    if let Some(stage) = &subject.stage {
        write!(out, " in {stage}")?;
    }
    if let Some(since) = subject.stuck_since.or(subject.current_stage().and_then(|stage| stage.started)) {
        write!(out, " for {}", span(seconds_between(since, now)))?;
    } else if subject.state.is_alarming() {
        write!(out, " for an unknown time")?;
    }
    writeln!(out, "{}", if subject.ignored { " (ignored)" } else { "" })
}

fn details(out: &mut String, subject: &Subject, now: Timestamp) -> Result {
    for stage in &subject.stages {
        stage_line(out, subject, stage, now)?;
    }
    if !subject.activity.is_empty() {
        writeln!(out)?;
        wrapped(out, "  ", &format!("Now in {}.", subject.activity))?;
    }
    if let Some(cause) = &subject.cause {
        root_cause(out, cause)?;
    }
    quotas(out, subject)?;
    if !subject.symptoms.is_empty() {
        let explained = subject.cause.as_ref().is_some_and(|cause| cause.code != crate::causes::UNKNOWN);
        let heading = if explained { "Symptoms to ignore" } else { "Seen so far" };
        writeln!(out, "\n  {BOLD}{heading}{BOLD:#}")?;
        for symptom in &subject.symptoms {
            wrapped(out, "    - ", &format!("{}: {}", symptom.object, symptom.message))?;
        }
    }
    if let Some(cause) = &subject.cause {
        writeln!(out, "\n  {BOLD}Next steps{BOLD:#} (for the {})", cause.owner.as_str())?;
        for (index, step) in cause.steps.iter().enumerate() {
            wrapped(out, &format!("    {}. ", index + 1), &step.text)?;
            if let Some(command) = &step.command {
                writeln!(out, "         {COMMAND}{command}{COMMAND:#}")?;
            }
        }
    }
    for (heading, lines) in
        [("Evidence that was not available", &subject.missing_evidence), ("Warnings", &subject.warnings)]
    {
        if !lines.is_empty() {
            writeln!(out, "\n  {BOLD}{heading}{BOLD:#}")?;
            lines.iter().try_for_each(|line| wrapped(out, "    - ", line))?;
        }
    }
    writeln!(out)
}

/// Unlimited quotas do not matter.
fn quotas(out: &mut String, subject: &Subject) -> Result {
    let mut limited = subject.quotas.iter().filter_map(|line| Some((line, line.limit?))).peekable();
    if limited.peek().is_some() {
        let purpose =
            if subject.state == State::Ready { ", for the extra Machine of an upgrade" } else { "" };
        writeln!(out, "\n  {BOLD}Quotas{BOLD:#} of the project {}{purpose}", subject.identity.project_id)?;
    }
    for (line, limit) in limited {
        let name = crate::causes::redact::printable(&format!("{} {}", line.service.name(), line.resource));
        write!(out, "    {name:<28} {:>20}", format!("{} of {limit} used", line.used))?;
        line.needed.iter().try_for_each(|needed| write!(out, ", needs {needed} more"))?;
        let short = colour(State::Stuck);
        match line.shortfall {
            0 => writeln!(out)?,
            shortfall => writeln!(out, ": {short}{shortfall} short{short:#}")?,
        }
    }
    Ok(())
}

fn stage_line(out: &mut String, subject: &Subject, stage: &Stage, now: Timestamp) -> Result {
    let current = subject.stage.as_ref() == Some(&stage.name);
    let (mark, style) = match stage.complete {
        _ if current => (if subject.state.is_alarming() { '✗' } else { '▸' }, colour(subject.state)),
        Some(true) => ('✓', colour(State::Ready)),
        Some(false) => ('·', DIM),
        None => ('?', colour(State::Unknown)),
    };
    let time = match subject.seconds_in(stage, now).map(span) {
        Some(time) if current => format!("{time} of a budget of {}", span(stage.budget_seconds as i64)),
        other => other.unwrap_or_default(),
    };
    writeln!(out, "  {style}{mark}{style:#} {}", format!("{:<20} {time}", stage.name).trim_end())
}

fn root_cause(out: &mut String, cause: &Diagnosis) -> Result {
    let detail = if cause.detail.is_empty() { String::new() } else { format!(" ({})", cause.detail) };
    writeln!(out, "\n  {BOLD}Root cause: {}{BOLD:#}{detail}", cause.code)?;
    wrapped(out, "    ", &cause.meaning)?;
    let mut indent = String::from("    ");
    for link in &cause.chain {
        writeln!(out, "{indent}{DIM}{}{DIM:#}", format!("{}  {}", link.object, link.message).trim_end())?;
        indent = " ".repeat(indent.chars().count()) + "└ ";
    }
    writeln!(out, "{indent}{}", cause.object)?;
    wrapped(out, &" ".repeat(indent.chars().count() + 2), &cause.message)
}

/// Later lines are indented as far as `lead` is long.
fn wrapped(out: &mut String, lead: &str, text: &str) -> Result {
    let mut line = lead.to_owned();
    let indent = lead.chars().count();
    for word in text.split(' ') {
        let length = line.chars().count();
        if length > indent && length + word.chars().count() > WIDTH {
            writeln!(out, "{}", line.trim_end())?;
            line = " ".repeat(indent);
        }
        line.extend([word, " "]);
    }
    writeln!(out, "{}", line.trim_end())
}
