//! Follows files as they appear and grow: those of `serve --from`, and an OpenShift install directory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use walkdir::WalkDir;

use super::{SOURCE, load, walk};
use crate::facts::{Fact, Key};
use crate::sources::kube::Secrets;
use crate::sources::{Sink, Status, Task, Update};

const INSTALL_SOURCE: &str = "install_dir";
const POLL: Duration = Duration::from_secs(1);
const INSTALL_FILES: [&str; 3] = [".openshift_install.log", ".masters.json", "metadata.json"];

/// The size and time of each file.
type Fingerprint = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// Paths that are read again together when one of their files changes.
#[derive(Default)]
struct Group {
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
    fn refresh(&mut self, paths: &[PathBuf], only_logs: bool) -> Vec<Update> {
        let current = fingerprint(paths);
        if std::mem::replace(&mut self.fingerprint, current) == self.fingerprint {
            return Vec::new();
        }
        let present: Vec<_> = paths.iter().filter(|path| path.exists()).cloned().collect();
        let Ok(loader) = load(&present, Timestamp::now()) else { return Vec::new() };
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
fn poll(sink: Sink, mut look: impl FnMut() -> Vec<Update> + Send + 'static) -> Task {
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
pub fn saved(paths: &[PathBuf], fingerprint: Fingerprint, keys: BTreeSet<Key>, sink: Sink) -> Option<Task> {
    let (paths, mut group) = (paths.to_vec(), Group { fingerprint, keys });
    let alive = || Update::Health { source: SOURCE.into(), part: "".into(), status: Status::Up };
    let can_read_again = paths.iter().all(|path| path.is_dir() || path.is_file());
    can_read_again
        .then(|| poll(sink, move || group.refresh(&paths, false).into_iter().chain([alive()]).collect()))
}

fn newest_bundle(folder: &Path) -> std::io::Result<Option<PathBuf>> {
    let is_bundle = |name: &str| name.starts_with("log-bundle-") && name.ends_with(".tar.gz");
    let entries =
        std::fs::read_dir(folder)?.flatten().filter(|entry| is_bundle(&entry.file_name().to_string_lossy()));
    Ok(entries.map(|entry| entry.path()).max())
}

/// The text of each file that is read in an install directory, by its path from there.
pub fn install_files(folder: &Path) -> Vec<(String, String)> {
    let (mut files, top) = (Vec::new(), folder.to_string_lossy());
    for path in INSTALL_FILES.iter().map(|name| folder.join(name)).chain(newest_bundle(folder).ok().flatten())
    {
        // An install makes these files one by one.
        let _ = walk::visit(&path, &mut |name, text| {
            let name = name.strip_prefix(&*top).unwrap_or(name).trim_start_matches('/');
            files.extend(text.ok().map(|text| (name.to_owned(), text)));
        });
    }
    files
}

/// Each file is a group of its own, so that a growing log does not unpack the bundle again.
pub async fn install_dir(folder: &Path, api: Secrets, sink: &Sink) -> Task {
    sink.health(INSTALL_SOURCE, "", Status::Loading).await;
    let (folder, mut groups) = (folder.to_owned(), BTreeMap::<&str, Group>::new());
    poll(sink.clone(), move || {
        let health = |status| Update::Health { source: INSTALL_SOURCE.into(), part: "".into(), status };
        let bundle = match newest_bundle(&folder) {
            Ok(bundle) => bundle,
            Err(error) => {
                return vec![health(Status::Down(format!(
                    "openshift.install_dir: cannot read {}: {error}",
                    folder.display()
                )))];
            }
        };
        let files =
            INSTALL_FILES.map(|name| (name, Some(folder.join(name)))).into_iter().chain([("bundle", bundle)]);
        let updates = files.flat_map(|(name, path)| {
            groups.entry(name).or_default().refresh(path.as_slice(), api.is_connected())
        });
        updates.chain([health(Status::Up)]).collect()
    })
}
