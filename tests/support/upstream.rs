//! Upstream's CRDs and schemas. They have licences of their own, so they are kept outside the repository.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, thread};

use super::paths::in_repository;

fn root() -> PathBuf {
    in_repository(&env::var("UPSTREAM_FILES").unwrap_or_else(|_| "../shared".to_owned()))
}

/// A folder of upstream's files, such as `crds`, for a test that can do without it.
pub fn find(folder: &str) -> Option<PathBuf> {
    let path = root().join(folder);
    if path.is_dir() { Some(path) } else { None }
}

/// A folder of upstream's files, for a test that must return without it. Says so if the test is skipped.
pub fn find_or_skip(folder: &str) -> Option<PathBuf> {
    let test = thread::current().name().unwrap().to_owned();
    // .config/nextest.toml selects by this word the tests whose output is shown although they pass.
    assert!(test.contains("upstream"), "a test that can be skipped needs `upstream` in its name");
    let found = find(folder);
    if found.is_none() {
        // `cargo test` captures `eprintln!`, which would make the skip look like a pass.
        let _ = writeln!(io::stderr(), "SKIPPED {test}: there is no {}", root().join(folder).display());
    }
    found
}
