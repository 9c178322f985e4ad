//! Errors that are told from text alone: a pasted line, a table, or a log that no judgement reads.
//!
//! [`scan`] finds the errors of one file, and knows no platform. Each platform's [`TextStyle`] then says whose text it
//! is, and so which patterns apply. An error goes to the subject in trouble that it lies [`beside`], or else becomes one
//! of the report's [`findings`].

pub mod beside;
pub mod findings;
mod line;
mod meaning;
mod records;
mod scan;
mod style;

pub use scan::scan;
pub use style::TextStyle;

use std::ops::Range;
use std::time::Duration;

use crate::core::causes::{Catalogue, Code, UNKNOWN, Values};
use crate::core::facts::{Body, Key, Object, kinds};
use crate::core::report::NextStep;

/// An error that every install passes through is a fault once it has gone on for this long.
pub const LONGEST_ROUTINE: Duration = Duration::from_mins(20);

/// One error in a text. It is not yet redacted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextError {
    /// Counted from 1, from the start of the text that was read.
    pub line: usize,
    pub message: String,
    /// The cause that its place shows, such as a table's column. One that the message's own words show wins.
    pub code: Option<Code>,
    /// The platform whose tool printed it, where that is certain.
    pub platform: Option<&'static str>,
    /// For the placeholders of the cause's next steps.
    pub values: Values,
    pub weight: Weight,
    /// How long it has lasted, if a table says so.
    pub age: Option<Duration>,
}

/// How much an error in a table or a description says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// It tells of a failure in words of its own.
    #[default]
    Error,
    /// It says only that something is down, so any real error comes before it.
    State,
    /// It may follow from another fault, or be none. It is quoted last, and is given no cause.
    Symptom,
}

/// What the readers of tables and descriptions have made of a text. Lines are counted from 1.
#[derive(Debug, Default)]
pub struct Printout {
    /// Of errors that rank alike, the first is taken for the root.
    pub errors: Vec<TextError>,
    /// The lines that they have read, which are not searched for errors again.
    pub understood: Vec<Range<usize>>,
    /// The lines that are about one object, in order, and its names for the next steps.
    pub names: Vec<(Range<usize>, Values)>,
    /// What a person could run to show more.
    pub hint: Option<NextStep>,
}

/// How surely a line tells of an error, the surest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// The program ended with it.
    Fatal,
    /// It is marked as an error.
    Error,
    /// It has no such mark, but reads like an error.
    Worded,
    /// It counts only if its words are those of a known cause.
    #[default]
    Plain,
}

/// An error and its repeats.
#[derive(Clone, Debug, Default, PartialEq)]
struct Sighting {
    error: TextError,
    level: Level,
    /// It is from a table or a description, which shows one moment and has no order in time.
    is_in_table: bool,
    /// The ends of its first line as that was written, with the program's name and its fields.
    context: String,
    /// The name of the object that the last repeat was about, if the line has a field for that.
    about: String,
    count: usize,
    last_line: usize,
    /// The time of day of the first and the last repeat, in seconds.
    times: Option<(u32, u32)>,
}

/// A line that may say that the errors before it are over.
#[derive(Clone, Debug, PartialEq)]
struct Success {
    line: usize,
    about: String,
    message: String,
}

/// What is kept of a text file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    /// A judgement reads the file too, and knows better which of its errors still hold.
    pub is_judged: bool,
    /// What a person could run to show more.
    pub hint: Option<NextStep>,
    /// The file's name, and the start and end of its content, which show whose it is.
    sample: String,
    /// The numbers of its first and last line.
    lines: (usize, usize),
    sightings: Vec<Sighting>,
    successes: Vec<Success>,
}

impl Body for Text {}

impl Text {
    /// A text of up to this many lines is taken to be one that somebody picked out.
    const MAX_EXCERPT_LINES: usize = 200;

    pub fn is_excerpt(&self) -> bool {
        self.lines.1.saturating_sub(self.lines.0) < Self::MAX_EXCERPT_LINES
    }

    /// Whether it has a line that is marked as an error, or reads like one.
    pub fn has_errors(&self) -> bool {
        self.sightings.iter().any(|sighting| sighting.level < Level::Plain)
    }

    pub fn shows_known_cause(&self, catalogue: &Catalogue) -> bool {
        meaning::of_text(catalogue, "", self).iter().any(|error| error.code != UNKNOWN)
    }

    pub fn into_object(self, path: &str) -> Object {
        Object::outside(Key::new(kinds::TEXT, "", path), None, self)
    }
}
