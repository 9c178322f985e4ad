//! Where things are: the repository, fixtures, locks, and the shared material beside the repository.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, thread};

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fixture(path: &str) -> String {
    let path = in_repository("tests/fixtures").join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The folder `../shared`. Without it the test should return: this says so, and fails in CI.
pub fn shared() -> Option<PathBuf> {
    let path = in_repository("../shared");
    if path.is_dir() {
        return Some(path);
    }
    let test = thread::current().name().unwrap_or("a test").to_owned();
    assert!(!env::var("CI").is_ok_and(|ci| ci == "true"), "{test} needs {}", path.display());
    // The harness captures `eprintln!`, which would make the skip look like a pass.
    let _ = writeln!(io::stderr(), "SKIPPED {test}: there is no {}", path.display());
    None
}

/// A lock that holds across threads and test binaries until the file is dropped, or `None` if it is taken.
pub fn try_lock(name: &str) -> Option<File> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("locks");
    fs::create_dir_all(&folder).unwrap();
    let file = File::create(folder.join(name)).unwrap();
    match file.try_lock() {
        Ok(()) => Some(file),
        Err(TryLockError::WouldBlock) => None,
        Err(TryLockError::Error(error)) => panic!("cannot lock {name}: {error}"),
    }
}

/// `PATH`, with the folder that `scripts/install-tools` fills in front.
pub fn with_tools() -> String {
    let cache =
        env::var("XDG_CACHE_HOME").unwrap_or_else(|_| format!("{}/.cache", env::var("HOME").unwrap()));
    format!("{cache}/stagewatch/tools/bin:{}", env::var("PATH").unwrap())
}
