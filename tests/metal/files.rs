//! Folders and archives for the binary to read.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::process::Finished;
use crate::support::report::Report;
use crate::support::stagewatch::Stagewatch;

pub type Files = Vec<(String, Vec<u8>)>;

pub fn offline() -> Stagewatch {
    Stagewatch::without_credentials(json!({}))
}

pub fn file(name: impl ToString, content: impl ToString) -> (String, Vec<u8>) {
    (name.to_string(), content.to_string().into_bytes())
}

pub fn write(folder: &Path, files: &[(String, Vec<u8>)]) {
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn header(size: usize) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_size(size as u64);
    header
}

pub fn tar(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        archive.append_data(&mut header(content.len()), name, content.as_slice()).unwrap();
    }
    archive.into_inner().unwrap()
}

#[track_caller]
pub fn explain(stagewatch: &Stagewatch, arguments: &[&str]) -> (Report, Finished) {
    let finished = stagewatch.explain(&[&["--output", "json"], arguments].concat());
    assert!(!finished.stdout.is_empty(), "{finished:#?}");
    (Report::parse(&finished.stdout), finished)
}
