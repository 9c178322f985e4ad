//! Follows files as they appear and grow.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use walkdir::WalkDir;

use super::{FileReaders, Loader, load, source_is_up};
use crate::clients::{Sink, Task};
use crate::core::causes::redact;
use crate::core::engine::Update;
use crate::core::facts::{Fact, Key};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The path, size and modification time of each file.
type Fingerprint = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// Paths that are read again together when one of their files changes.
#[derive(Default)]
pub struct Group {
    fingerprint: Fingerprint,
    /// The objects that the files held when they were last read.
    keys: BTreeSet<Key>,
    /// What could not be read in them, until that has been passed on.
    skipped: Option<Vec<String>>,
}

pub fn fingerprint(paths: &[PathBuf]) -> Fingerprint {
    let mut files = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten() {
            if let Ok(metadata) = entry.metadata()
                && metadata.is_file()
            {
                files.push((entry.into_path(), metadata.len(), metadata.modified().ok()));
            }
        }
    }
    files
}

/// The keys of the objects among the updates.
pub fn keys_of(updates: &[Update]) -> BTreeSet<Key> {
    let mut keys = BTreeSet::new();
    for update in updates {
        let Update::Facts(facts) = update else { continue };
        for fact in facts {
            if let Fact::Object(object) = fact {
                keys.insert(object.key.clone());
            }
        }
    }
    keys
}

impl Group {
    /// Reads the paths again if a file has changed. `only_logs` leaves out Kubernetes objects, for when an API
    /// server has fresher copies.
    pub fn refresh(&mut self, readers: FileReaders, paths: &[PathBuf], only_logs: bool) -> Vec<Update> {
        let current = fingerprint(paths);
        if current == self.fingerprint {
            return Vec::new();
        }
        self.fingerprint = current;
        let present: Vec<_> = paths.iter().filter(|path| path.exists()).cloned().collect();
        let loader = load(readers, &present, Timestamp::now());
        let skipped =
            loader.as_ref().map_or_else(|error| vec![redact::clean(&format!("{error:#}"))], Loader::warnings);
        skipped.iter().for_each(|warning| tracing::debug!("{warning}"));
        self.skipped = Some(skipped);
        let Ok(loader) = loader else { return Vec::new() };
        let is_fresher_live = |key: &Key| only_logs && key.kind.resource().is_some();
        let mut updates = loader.into_updates();
        updates.retain_mut(|update| match update {
            Update::Facts(facts) => {
                facts.retain(|fact| !matches!(fact, Fact::Object(object) if is_fresher_live(&object.key)));
                true
            }
            Update::Health { .. } => false,
            _ => !only_logs,
        });
        let earlier = std::mem::replace(&mut self.keys, keys_of(&updates));
        let gone = earlier.into_iter().filter(|key| !self.keys.contains(key) && !is_fresher_live(key));
        updates.extend(gone.map(Update::Gone));
        updates
    }
}

/// Runs `scan` off the engine's threads, for ever, and sends what it finds.
pub fn poll(sink: Sink, mut scan: impl FnMut() -> Vec<Update> + Send + 'static) -> Task {
    Task::spawn(async move {
        loop {
            // The blocking task must own the closure, so it hands it back for the next round.
            let updates;
            (updates, scan) = match tokio::task::spawn_blocking(move || (scan(), scan)).await {
                Ok(outcome) => outcome,
                Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
                Err(_) => return,
            };
            for update in updates {
                sink.send(update).await;
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    })
}

/// Follows the paths of `serve --from`. `keys` are what they held at the start, and `fingerprint` is from before they
/// were read. If one is a pipe, which cannot be read again, nothing is followed.
pub fn saved(
    readers: FileReaders,
    paths: &[PathBuf],
    fingerprint: Fingerprint,
    keys: BTreeSet<Key>,
    sink: Sink,
) -> Option<Task> {
    let can_read_again = paths.iter().all(|path| path.is_dir() || path.is_file());
    if !can_read_again {
        return None;
    }
    let paths = paths.to_vec();
    let mut group = Group { fingerprint, keys, skipped: None };
    Some(poll(sink, move || {
        let mut updates = group.refresh(readers, &paths, false);
        updates.extend(group.skipped.take().map(|skipped| Update::SavedFiles { skipped }));
        updates.push(source_is_up());
        updates
    }))
}
