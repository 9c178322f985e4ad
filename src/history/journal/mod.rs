//! The journal in SQLite: opening, writing and bounding it. `docs/history.md` describes the format.

mod read;

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, params};
use serde::{Deserialize, Serialize};

use super::entry::{Ending, Outcome};
use super::totals::Totals;
use super::tracker::Changes;
use crate::core::judgement::Operation;
pub use read::Reader;

const VERSION: i64 = 1;
/// "swjl". It tells a journal from another program's database.
const APPLICATION_ID: i64 = 0x7377_6a6c;
/// The file holds tenants' errors.
const OWNER_ONLY: u32 = 0o600;
/// A write that fails is tried again, so it need not wait long for a lock.
const WRITER_PATIENCE: Duration = Duration::from_millis(500);
const READER_PATIENCE: Duration = Duration::from_secs(2);
const CACHE_KIB: i64 = 128;

const SCHEMA: &str = "
    CREATE TABLE head (id INTEGER PRIMARY KEY CHECK (id = 0), json TEXT NOT NULL);
    CREATE TABLE subjects (id INTEGER PRIMARY KEY, about TEXT NOT NULL, track TEXT);
    CREATE INDEX present_subjects ON subjects (id) WHERE track IS NOT NULL;
    CREATE TABLE names (name TEXT NOT NULL, subject INTEGER NOT NULL, PRIMARY KEY (name, subject)) WITHOUT ROWID;
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY, subject INTEGER NOT NULL, event TEXT NOT NULL, recorded INTEGER NOT NULL, at INTEGER,
        seconds INTEGER, operation TEXT, outcome TEXT, ending TEXT, stage TEXT NOT NULL, cause TEXT NOT NULL,
        owner TEXT NOT NULL, impact TEXT NOT NULL, message TEXT NOT NULL, causes TEXT
    );
    CREATE INDEX entries_by_subject ON entries (subject);
    CREATE INDEX entries_by_event ON entries (event, recorded);
";

/// What the journal holds about itself.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Head {
    /// From when the journal is whole: its first start, or the end of what its bounds have cut.
    pub begins: Option<Timestamp>,
    /// When stagewatch was last known to run.
    pub watched_until: Option<Timestamp>,
    pub next_subject: i64,
    pub totals: Totals,
}

#[derive(Clone)]
pub enum Location {
    File(PathBuf),
    /// The URI of a database that the connections of this process share.
    Memory(String),
}

impl Location {
    pub fn beside(state_file: &Path) -> Self {
        // SQLite would take a relative path that begins with `file:` for a URI.
        Self::File(Path::new(".").join(state_file.with_added_extension("history")).components().collect())
    }

    pub fn in_memory() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self::Memory(format!("file:/journal-{}?vfs=memdb", MADE.fetch_add(1, Ordering::Relaxed)))
    }

    /// False only for a file that is known not to be there.
    pub fn may_exist(&self) -> bool {
        !matches!(self, Self::File(path) if matches!(path.try_exists(), Ok(false)))
    }

    /// As messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => format!("journal {}", path.display()),
            Self::Memory(_) => "the journal in memory".to_owned(),
        }
    }

    fn connect(&self, flags: OpenFlags, patience: Duration) -> Result<Connection> {
        let connection = match self {
            Self::File(path) => Connection::open_with_flags(path, flags),
            Self::Memory(uri) => Connection::open_with_flags(uri, flags | OpenFlags::SQLITE_OPEN_URI),
        }?;
        connection.busy_timeout(patience)?;
        connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
        Ok(connection)
    }
}

fn pragma(connection: &Connection, name: &str) -> Result<i64> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

/// Whether the database is empty. An error if it is anything but that or a journal of this format.
fn is_blank(connection: &Connection) -> Result<bool> {
    let tables: i64 = connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    match (pragma(connection, "application_id")?, pragma(connection, "user_version")?) {
        (0, 0) if tables == 0 => Ok(true),
        (APPLICATION_ID, VERSION) => Ok(false),
        (_, version) if version > VERSION => bail!("it is of the later format {version}"),
        _ => bail!("it is not a journal of stagewatch"),
    }
}

/// The one writer of a journal.
pub struct Journal {
    pub location: Location,
    connection: Connection,
    /// Two writers would count everything twice, and SQLite would let them.
    _lock: Option<File>,
}

impl Journal {
    /// Opens a journal, or makes one. A file that is no sound journal of this format is only read.
    pub fn open(location: Location) -> Result<Self> {
        let mut lock = None;
        if let Location::File(path) = &location {
            lock = Some(claim(path)?);
            Reader::open(&location)?.check()?;
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let connection = location.connect(flags, WRITER_PATIENCE)?;
        if is_blank(&connection)? {
            connection.execute_batch(&format!(
                "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;
                 BEGIN; {SCHEMA} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT;"
            ))?;
        }
        // The pod's root is read-only, so there may be no folder for temporary files.
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 64; PRAGMA journal_size_limit = 262144;
             PRAGMA temp_store = MEMORY;",
        )?;
        Ok(Self { location, connection, _lock: lock })
    }

    /// Writes all or nothing.
    pub fn write(&mut self, changes: &Changes, head: &Head) -> Result<()> {
        let transaction = self.connection.transaction()?;
        {
            let mut subjects = transaction.prepare("INSERT OR REPLACE INTO subjects VALUES (?, ?, ?)")?;
            let mut names = transaction.prepare("INSERT OR IGNORE INTO names VALUES (?, ?)")?;
            for (id, (track, is_gone)) in &changes.subjects {
                let stored_track = if *is_gone { None } else { Some(serde_json::to_string(track)?) };
                subjects.execute(params![id, serde_json::to_string(&track.about)?, stored_track])?;
                let identity = &track.about.identity;
                for name in [&identity.name, &identity.id, &identity.resource_name] {
                    if !name.is_empty() {
                        names.execute(params![name.as_str(), id])?;
                    }
                }
            }
            let mut entries = transaction
                .prepare("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
            for (subject, entry) in &changes.entries {
                let causes =
                    if entry.causes.is_empty() { None } else { Some(serde_json::to_string(&entry.causes)?) };
                entries.execute(params![
                    subject,
                    entry.event.as_str(),
                    entry.recorded.as_second(),
                    entry.at.map(Timestamp::as_second),
                    entry.seconds,
                    entry.operation.map(Operation::as_str),
                    entry.outcome.map(Outcome::as_str),
                    entry.ending.map(Ending::as_str),
                    entry.stage.as_str(),
                    entry.cause.as_str(),
                    entry.owner.as_str(),
                    entry.impact.as_str(),
                    entry.message,
                    causes,
                ])?;
            }
        }
        transaction.execute("INSERT OR REPLACE INTO head VALUES (0, ?)", [serde_json::to_string(head)?])?;
        Ok(transaction.commit()?)
    }

    /// Drops the entries from before `oldest`, and then the oldest tenth for as long as the journal is too large.
    /// Returns the time up to which it has dropped any.
    pub fn bound(&mut self, oldest: Timestamp, max_bytes: i64) -> Result<Option<Timestamp>> {
        // Entries are in the order of their recording, so this reads only those that go.
        let before_first_kept = "SELECT coalesce((SELECT id - 1 FROM entries WHERE recorded >= ?1 ORDER BY id LIMIT 1), \
            (SELECT max(id) FROM entries), 0)";
        let last_too_old =
            self.connection.query_row(before_first_kept, [oldest.as_second()], |row| row.get(0))?;
        let mut cut = self.drop_entries(last_too_old)?;
        while self.size()? > max_bytes {
            let tenth = "SELECT coalesce(min(id) + (max(id) - min(id)) / 10, 0) FROM entries";
            match self.drop_entries(self.connection.query_row(tenth, [], |row| row.get(0))?)? {
                Some(until) => cut = Some(until),
                None => break,
            }
        }
        Ok(cut)
    }

    fn size(&self) -> Result<i64> {
        Ok(pragma(&self.connection, "page_count")? * pragma(&self.connection, "page_size")?)
    }

    /// Drops the entries up to this id, and the subjects that are gone and have none left. Returns when the last of
    /// them was recorded.
    fn drop_entries(&mut self, last_id: i64) -> Result<Option<Timestamp>> {
        let newest = "SELECT max(recorded) FROM entries WHERE id <= ?";
        let Some(until) = self.connection.query_row(newest, [last_id], |row| row.get::<_, Option<i64>>(0))?
        else {
            return Ok(None);
        };
        let transaction = self.connection.transaction()?;
        transaction.execute("DELETE FROM entries WHERE id <= ?", [last_id])?;
        transaction.execute_batch(
            "DELETE FROM subjects WHERE track IS NULL AND NOT EXISTS (SELECT 1 FROM entries WHERE subject = subjects.id);
             DELETE FROM names WHERE NOT EXISTS (SELECT 1 FROM subjects WHERE id = names.subject);",
        )?;
        // It frees one page for each row that is read.
        transaction.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
        transaction.commit()?;
        Ok(Some(Timestamp::from_second(until)?))
    }
}

/// Makes the file if there is none, and takes the lock beside it.
fn claim(path: &Path) -> Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).context("its folder cannot be made")?;
    }
    let open = |path: &Path| File::options().append(true).create(true).mode(OWNER_ONLY).open(path);
    let lock = open(&path.with_added_extension("lock"))?;
    let locking = lock.try_lock();
    ensure!(!matches!(locking, Err(TryLockError::WouldBlock)), "it is locked by another stagewatch");
    locking?;
    open(path)?;
    Ok(lock)
}
