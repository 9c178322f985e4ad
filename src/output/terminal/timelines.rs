//! What has happened to a subject, after its verdict.

use std::fmt::{Result, Write};

use super::{BOLD, DIM, colour, write_wrapped};
use crate::core::report::State;
use crate::history::past::Timeline;
use crate::output::history::timeline::{self, Line, Tone};

pub fn render(timelines: &[Timeline]) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = timelines.iter().try_for_each(|timeline| write_timeline(&mut out, timeline));
    out
}

fn write_timeline(out: &mut String, life: &Timeline) -> Result {
    let identity = &life.about.identity;
    if life.gone {
        writeln!(out, "{DIM}{:<11}{DIM:#} {} {BOLD}{}{BOLD:#}", "GONE", identity.platform, identity.title())?;
    }
    if let Some(seconds) = life.usual_seconds_left {
        writeln!(out, "  {}\n", timeline::estimate(seconds))?;
    }
    if life.entries.is_empty() {
        return Ok(());
    }
    writeln!(out, "  {BOLD}Timeline of {}, in UTC{BOLD:#}", identity.title())?;
    for Line { time, text, error, tone } in timeline::lines(life) {
        let style = match tone {
            Tone::Done => colour(State::Ready),
            Tone::Failed => colour(State::Failed),
            Tone::Quiet => anstyle::Style::new(),
        };
        writeln!(out, "  {DIM}{time:>22}{DIM:#}  {style}{text}{style:#}")?;
        if !error.is_empty() {
            write_wrapped(out, &" ".repeat(28), error)?;
        }
    }
    writeln!(out)
}
