//! Follows the directory in which `openshift-install` works.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::clients::files::follow::{Group, poll};
use crate::clients::files::{FileReaders, walk};
use crate::clients::kube::Connection;
use crate::clients::{Sink, Task};
use crate::core::engine::{Status, Update};

pub const SOURCE: &str = "install_dir";
const INSTALL_FILES: [&str; 3] = [".openshift_install.log", ".masters.json", "metadata.json"];

fn newest_bundle(folder: &Path) -> std::io::Result<Option<PathBuf>> {
    let is_bundle = |name: &str| name.starts_with("log-bundle-") && name.ends_with(".tar.gz");
    let entries =
        std::fs::read_dir(folder)?.flatten().filter(|entry| is_bundle(&entry.file_name().to_string_lossy()));
    Ok(entries.map(|entry| entry.path()).max())
}

/// The text of each file that is read in an install directory, by its path from there.
pub fn files(folder: &Path, readers: FileReaders) -> Vec<(String, String)> {
    let (mut files, top) = (Vec::new(), folder.to_string_lossy());
    for path in INSTALL_FILES.iter().map(|name| folder.join(name)).chain(newest_bundle(folder).ok().flatten())
    {
        // An install makes these files one by one.
        let _ = walk::visit(readers, &path, &mut |name, text| {
            let name = name.strip_prefix(&*top).unwrap_or(name).trim_start_matches('/');
            files.extend(text.ok().map(|text| (name.to_owned(), text)));
        });
    }
    files
}

/// Each file is a group of its own, so that a growing log does not unpack the bundle again.
pub async fn start(folder: &Path, readers: FileReaders, api: Connection, sink: &Sink) -> Task {
    sink.health(SOURCE, "", Status::Loading).await;
    let (folder, mut groups) = (folder.to_owned(), BTreeMap::<&str, Group>::new());
    poll(sink.clone(), move || {
        let health = |status| Update::Health { source: SOURCE.into(), part: "".into(), status };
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
            groups.entry(name).or_default().refresh(readers, path.as_slice(), api.is_connected())
        });
        updates.chain([health(Status::Up)]).collect()
    })
}
