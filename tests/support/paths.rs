//! Where things are: the repository, its fixtures and the installed tools.

use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fixture(path: &str) -> String {
    let path = in_repository("tests/fixtures").join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// `PATH`, with the folder that `scripts/install-tools` fills in front.
pub fn with_tools() -> String {
    let cache =
        env::var("XDG_CACHE_HOME").unwrap_or_else(|_| format!("{}/.cache", env::var("HOME").unwrap()));
    format!("{cache}/stagewatch/tools/bin:{}", env::var("PATH").unwrap())
}
