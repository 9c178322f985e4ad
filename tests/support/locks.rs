//! File locks, which hold across both threads and processes: nextest runs each test in a process of its own.

use std::fs::{self, File, TryLockError};
use std::path::Path;

/// The file to lock. A lock on it holds until the file is dropped.
pub fn lock_file(name: &str) -> File {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("locks");
    fs::create_dir_all(&folder).unwrap();
    File::create(folder.join(name)).unwrap()
}

/// The locked file, or `None` if another test has the lock.
pub fn try_lock(name: &str) -> Option<File> {
    let file = lock_file(name);
    match file.try_lock() {
        Ok(()) => Some(file),
        Err(TryLockError::WouldBlock) => None,
        Err(TryLockError::Error(error)) => panic!("cannot lock {name}: {error}"),
    }
}
