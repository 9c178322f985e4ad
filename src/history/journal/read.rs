//! Reads a journal, beside its writer or without one.

use std::collections::HashMap;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, Params, Row, params};
use serde::de::DeserializeOwned;

use super::{Head, Location, READER_PATIENCE, is_blank};
use crate::history::entry::{About, Entry, Event};
use crate::history::tracker::Track;

const COLUMNS: &str = "subject, event, recorded, at, seconds, operation, outcome, ending, stage, cause, owner, impact, message, causes, id";

/// It sees the journal as it was at its first read.
pub struct Reader {
    connection: Connection,
    pub is_blank: bool,
}

/// An entry as it is stored.
pub struct Stored {
    pub id: i64,
    pub subject: i64,
    pub entry: Entry,
}

fn text<'a>(row: &'a Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str_or_null()?.unwrap_or_default())
}

fn word<T: FromStr<Err = strum::ParseError>>(row: &Row, column: usize) -> Result<Option<T>> {
    match text(row, column)? {
        "" => Ok(None),
        word => Ok(Some(word.parse()?)),
    }
}

/// Serde's own error could quote the text.
fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    serde_json::from_str(text(row, column)?).ok().context("it is damaged")
}

fn stored(row: &Row) -> Result<Stored> {
    let entry = Entry {
        event: text(row, 1)?.parse()?,
        recorded: Timestamp::from_second(row.get(2)?)?,
        at: row.get::<_, Option<i64>>(3)?.map(Timestamp::from_second).transpose()?,
        seconds: row.get(4)?,
        operation: word(row, 5)?,
        outcome: word(row, 6)?,
        ending: word(row, 7)?,
        stage: text(row, 8)?.into(),
        cause: text(row, 9)?.into(),
        owner: text(row, 10)?.into(),
        impact: text(row, 11)?.into(),
        message: text(row, 12)?.into(),
        causes: if text(row, 13)?.is_empty() { Default::default() } else { json(row, 13)? },
    };
    Ok(Stored { id: row.get(14)?, subject: row.get(0)?, entry })
}

impl Reader {
    pub fn open(location: &Location) -> Result<Self> {
        let connection = location.connect(OpenFlags::SQLITE_OPEN_READ_ONLY, READER_PATIENCE)?;
        connection.execute_batch("PRAGMA temp_store = MEMORY; BEGIN")?;
        Ok(Self { is_blank: is_blank(&connection)?, connection })
    }

    /// Reads every page, and all that a writer starts from.
    pub(super) fn check(&self) -> Result<()> {
        let finding: String = self.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        ensure!(finding == "ok", "it is damaged");
        self.head().and(self.tracks().map(drop))
    }

    fn each(
        &self,
        query: &str,
        parameters: impl Params,
        mut take: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        if self.is_blank {
            return Ok(());
        }
        let mut statement = self.connection.prepare(query)?;
        let mut rows = statement.query(parameters)?;
        while let Some(row) = rows.next()? {
            take(row)?;
        }
        Ok(())
    }

    fn all<T>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.each(query, parameters, |row| read(row).map(|item| all.push(item)))?;
        Ok(all)
    }

    pub fn head(&self) -> Result<Head> {
        Ok(self.all("SELECT json FROM head", [], |row| json(row, 0))?.pop().unwrap_or_default())
    }

    /// The subjects that are still there.
    pub fn tracks(&self) -> Result<Vec<Track>> {
        self.all("SELECT track FROM subjects WHERE track IS NOT NULL", [], |row| json(row, 0))
    }

    /// Those of them that have an incident.
    pub fn tracks_in_trouble(&self) -> Result<Vec<Track>> {
        let query = "SELECT track FROM subjects WHERE track IS NOT NULL AND track ->> 'incident' IS NOT NULL";
        self.all(query, [], |row| json(row, 0))
    }

    /// The subjects with this name, id or resource name, the oldest first, and the track of each that is still there.
    pub fn named(&self, name: &str) -> Result<Vec<(i64, About, Option<Track>)>> {
        let query =
            "SELECT id, about, track FROM names JOIN subjects ON id = subject WHERE name = ? ORDER BY id";
        self.all(query, [name], |row| {
            let track = if text(row, 2)?.is_empty() { None } else { Some(json(row, 2)?) };
            Ok((row.get(0)?, json(row, 1)?, track))
        })
    }

    /// A subject's newest entries, the oldest first.
    pub fn entries_of(&self, subject: i64, most: u32) -> Result<Vec<Entry>> {
        let query = format!("SELECT {COLUMNS} FROM entries WHERE subject = ? ORDER BY id DESC LIMIT ?");
        let mut entries = self.all(&query, params![subject, most], |row| Ok(stored(row)?.entry))?;
        entries.reverse();
        Ok(entries)
    }

    /// The newest entries that were recorded since this time and have an id under `before`, the newest first.
    pub fn newest(&self, since: Timestamp, before: i64, most: u32) -> Result<Vec<(About, Stored)>> {
        let query = format!(
            "SELECT {COLUMNS}, (SELECT about FROM subjects WHERE subjects.id = subject) FROM entries \
             WHERE id < ? AND recorded >= ? ORDER BY id DESC LIMIT ?"
        );
        self.all(&query, params![before, since.as_second(), most], |row| Ok((json(row, 15)?, stored(row)?)))
    }

    /// Calls `take` with each entry of one event that was recorded since this time, and with its subject.
    pub fn each_event(
        &self,
        event: Event,
        since: Timestamp,
        mut take: impl FnMut(&About, Entry),
    ) -> Result<()> {
        /// A subject's entries lie close together, so a few subjects at a time spare most of the parsing.
        const CACHED_SUBJECTS: usize = 256;
        let mut subjects = HashMap::<i64, About>::new();
        let query = format!("SELECT {COLUMNS} FROM entries WHERE event = ? AND recorded >= ?");
        let mut about = None;
        self.each(&query, params![event.as_str(), since.as_second()], |row| {
            let Stored { subject, entry, .. } = stored(row)?;
            if !subjects.contains_key(&subject) {
                if subjects.len() == CACHED_SUBJECTS {
                    subjects.clear();
                }
                let statement = match &mut about {
                    Some(statement) => statement,
                    None => about.insert(self.connection.prepare("SELECT about FROM subjects WHERE id = ?")?),
                };
                let mut rows = statement.query([subject])?;
                subjects.insert(subject, json(rows.next()?.context("it is damaged")?, 0)?);
            }
            take(&subjects[&subject], entry);
            Ok(())
        })
    }
}
