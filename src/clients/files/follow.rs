//! Follows files as they appear and grow.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use walkdir::WalkDir;

use super::{FileReaders, SOURCE, load};
use crate::clients::{Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::{Fact, Key};

const POLL: Duration = Duration::from_secs(1);
/// The size and time of each file.
type Fingerprint = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// Paths that are read again together when one of their files changes.
#[derive(Default)]
pub struct Group {
    fingerprint: Fingerprint,
    keys: BTreeSet<Key>,
}

pub fn fingerprint(paths: &[PathBuf]) -> Fingerprint {
    let files =
        paths.iter().flat_map(|path| WalkDir::new(path).follow_links(true).sort_by_file_name()).flatten();
    let describe = |entry: walkdir::DirEntry| {
        let metadata = entry.metadata().ok().filter(|it| it.is_file())?;
        Some((entry.into_path(), metadata.len(), metadata.modified().ok()))
    };
    files.filter_map(describe).collect()
}

pub fn keys_of(updates: &[Update]) -> BTreeSet<Key> {
    let facts = updates
        .iter()
        .flat_map(|update| if let Update::Facts(facts) = update { facts.as_slice() } else { &[] });
    facts
        .filter_map(|fact| if let Fact::Object(object) = fact { Some(object.key.clone()) } else { None })
        .collect()
}

impl Group {
    /// What has changed, or nothing. `only_logs` leaves out Kubernetes objects, which an API has fresher.
    pub fn refresh(&mut self, readers: FileReaders, paths: &[PathBuf], only_logs: bool) -> Vec<Update> {
        let current = fingerprint(paths);
        if std::mem::replace(&mut self.fingerprint, current) == self.fingerprint {
            return Vec::new();
        }
        let present: Vec<_> = paths.iter().filter(|path| path.exists()).cloned().collect();
        let Ok(loader) = load(readers, &present, Timestamp::now()) else { return Vec::new() };
        loader.warnings.iter().for_each(|warning| tracing::debug!("{warning}"));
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
        updates.extend(
            earlier
                .into_iter()
                .filter(|key| !self.keys.contains(key) && !is_fresher_live(key))
                .map(Update::Gone),
        );
        updates
    }
}

/// Runs `look` off the engine's threads, for ever, and sends what it finds.
pub fn poll(sink: Sink, mut look: impl FnMut() -> Vec<Update> + Send + 'static) -> Task {
    Task::spawn(async move {
        while let Ok((updates, back)) = tokio::task::spawn_blocking(move || (look(), look)).await {
            look = back;
            for update in updates {
                sink.send(update).await;
            }
            tokio::time::sleep(POLL).await;
        }
    })
}

/// `keys` are what the paths held at the start, and `fingerprint` is from before they were read. A pipe cannot be
/// read again, so then nothing is followed.
pub fn saved(
    readers: FileReaders,
    paths: &[PathBuf],
    fingerprint: Fingerprint,
    keys: BTreeSet<Key>,
    sink: Sink,
) -> Option<Task> {
    let (paths, mut group) = (paths.to_vec(), Group { fingerprint, keys });
    let alive = || Update::Health { source: SOURCE.into(), part: "".into(), status: Status::Up };
    let can_read_again = paths.iter().all(|path| path.is_dir() || path.is_file());
    can_read_again.then(|| {
        poll(sink, move || group.refresh(readers, &paths, false).into_iter().chain([alive()]).collect())
    })
}
