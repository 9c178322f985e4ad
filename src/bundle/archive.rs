//! Packs a bundle's files with tar and gzip.

use std::collections::BTreeMap;
use std::io::{BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use tempfile::NamedTempFile;

use crate::clients::files::gathered::FOLDER;

pub enum Destination {
    StandardOutput,
    /// Only its owner can read the draft, which takes the path's place once it is whole.
    File {
        draft: NamedTempFile,
        path: PathBuf,
    },
}

impl Destination {
    /// Before anything is gathered, so that a mistake costs no wait.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            ensure!(
                !std::io::stdout().is_terminal(),
                "a bundle is not for a terminal; redirect it to a file"
            );
            return Ok(Self::StandardOutput);
        }
        let (shown, mut start) = (path.display(), Vec::new());
        if let Ok(found) = std::fs::metadata(path) {
            ensure!(found.is_file(), "{shown} is not a file; name one, such as bundle.tar.gz");
            let read = std::fs::File::open(path).and_then(|file| file.take(2).read_to_end(&mut start));
            ensure!(
                read.is_ok() && (start.is_empty() || start == [0x1f, 0x8b]),
                "{shown} exists and is not a gzip archive, so it is left as it is; choose another name"
            );
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = NamedTempFile::new_in(folder).map_err(|error| std::io::Error::from(error.kind()));
        Ok(Self::File {
            draft: draft.with_context(|| format!("cannot write {shown}"))?,
            path: path.to_owned(),
        })
    }

    pub fn write(self, files: &BTreeMap<String, String>, time: Timestamp) -> Result<()> {
        match self {
            Self::StandardOutput => {
                pack(std::io::stdout().lock(), files, time).context("cannot write the bundle")
            }
            Self::File { draft, path } => pack(draft.as_file(), files, time)
                .and_then(|()| Ok(draft.persist(&path).map(drop)?))
                .with_context(|| format!("cannot write {}", path.display())),
        }
    }
}

/// The documents come last, so that an archive which is cut short lacks one that its index names.
fn pack(out: impl Write, files: &BTreeMap<String, String>, time: Timestamp) -> std::io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(BufWriter::new(out), Compression::default()));
    let (documents, others): (Vec<_>, Vec<_>) = files.iter().partition(|(name, _)| name.contains('/'));
    for (name, text) in others.into_iter().chain(documents) {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o600);
        header.set_mtime(time.as_second().try_into().unwrap_or(0));
        archive.append_data(&mut header, format!("{FOLDER}/{name}"), text.as_bytes())?;
    }
    archive.into_inner()?.finish()?.flush()
}
