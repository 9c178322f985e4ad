//! Finds the files under a path. Archives are streamed, never unpacked.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

use super::FileReaders;
use super::expansion::Expansion;
use super::gathered;
use crate::core::text::saved_text;

/// The most bytes that are read of a log. Of a longer one, the end is kept.
pub const MAX_LOG: usize = 16 << 20;
const MAX_FILE: u64 = 512 << 20;
/// The most layers of compression and archiving together, as in `logs.tar.gz` holding `a.log.gz`.
const MAX_NESTING: u8 = 4;
/// Enough to hold the magic number of a tar header.
const HEADER_BYTES: u64 = 512;

/// The magic number and name of each archive format that is recognised but not read.
const UNSUPPORTED_FORMATS: &[(&[u8], &str)] =
    &[(b"PK\x03\x04", "zip"), (b"\xfd7zXZ", "xz"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"BZh", "bzip2")];

/// Takes the name of a file, and its text or why it cannot be had.
pub type Visitor<'a> = dyn FnMut(&str, Result<String, String>) + 'a;

/// Calls the visitor for each file in a file, folder or archive. The path `-` is standard input.
pub fn visit(readers: FileReaders, path: &Path, visitor: &mut Visitor) -> Result<()> {
    let name = path.to_string_lossy();
    if path == Path::new("-") {
        input(readers, "standard input", io::stdin().lock(), None, visitor);
    } else if let Some(reason) = readers.iter().find_map(|reader| reader.refuses(&name)) {
        visitor(&name, Err(format!("skipped unread, as {reason}")));
    } else if path.is_dir() {
        visit_folder(readers, path, visitor);
    } else {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        visit_file(readers, &name, file, visitor);
    }
    Ok(())
}

fn visit_folder(readers: FileReaders, folder: &Path, visitor: &mut Visitor) {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                visitor(&folder.to_string_lossy(), Err(error.to_string()));
                continue;
            }
        };
        if entry.file_type().is_file() && is_worth_reading(readers, &path_from(folder, entry.path())) {
            let name = entry.path().to_string_lossy();
            match File::open(entry.path()) {
                Ok(file) => visit_file(readers, &name, file, visitor),
                Err(error) => visitor(&name, Err(error.to_string())),
            }
        }
    }
}

fn is_worth_reading(readers: FileReaders, path: &str) -> bool {
    if readers.iter().any(|reader| reader.refuses(path).is_some()) {
        return false;
    }
    let is_in_bundle = path.split('/').any(|part| part == gathered::FOLDER);
    is_in_bundle || !readers.iter().any(|reader| reader.passes_over(path))
}

/// A file's path from the named folder down, so that the folders above do not pass for a tool's layout.
fn path_from(folder: &Path, file: &Path) -> String {
    file.strip_prefix(folder.parent().unwrap_or(folder)).unwrap_or(file).to_string_lossy().into_owned()
}

/// The end of a log, behind the log's byte order mark if it has one.
fn tail(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while (&mut reader).take(MAX_LOG as u64).read_to_end(&mut bytes)? > 0 {
        let mark = encoding_rs::Encoding::for_bom(&bytes).map_or(0, |(_, length)| length);
        // An even number of bytes, which keeps UTF-16 in step.
        let excess = bytes.len().saturating_sub(MAX_LOG) & !1;
        bytes.drain(mark..mark + excess);
    }
    Ok(bytes)
}

fn visit_file(readers: FileReaders, name: &str, file: File, visitor: &mut Visitor) {
    let size = file.metadata().ok().map(|metadata| metadata.len());
    input(readers, name, BufReader::new(file), size, visitor);
}

/// Calls the visitor for a stream, or for each file in it if it is an archive.
pub fn input(readers: FileReaders, name: &str, reader: impl Read, size: Option<u64>, visitor: &mut Visitor) {
    let expansion = Expansion::default();
    let mut unpacker = Unpacker { readers, expansion: &expansion, visitor };
    unpacker.stream(name, &mut expansion.packed(reader), size, 0);
}

struct Unpacker<'a, 'v> {
    readers: FileReaders,
    expansion: &'a Expansion,
    visitor: &'a mut Visitor<'v>,
}

impl Unpacker<'_, '_> {
    fn stream(&mut self, name: &str, reader: &mut dyn Read, size: Option<u64>, depth: u8) {
        if let Err(error) = self.unpack(name, reader, size, depth) {
            (self.visitor)(name, Err(format!("cannot be read to its end: {error}")));
        }
    }

    /// Tells the format by the first bytes, and takes off one layer of gzip or tar.
    fn unpack(&mut self, name: &str, reader: &mut dyn Read, size: Option<u64>, depth: u8) -> io::Result<()> {
        let mut start = Vec::new();
        reader.take(HEADER_BYTES).read_to_end(&mut start)?;
        let is_gzip = start.starts_with(&[0x1f, 0x8b]);
        let is_tar = start.get(257..262) == Some(b"ustar");
        let unsupported = UNSUPPORTED_FORMATS.iter().find(|(magic, _)| !is_tar && start.starts_with(magic));
        let mut reader = Cursor::new(start).chain(reader);
        let text = if let Some((_, format)) = unsupported {
            Err(format!("skipped, as it is packed with {format}; unpack it, or use tar and gzip"))
        } else if (is_gzip || is_tar) && depth >= MAX_NESTING {
            Err(format!("skipped, as it is packed more than {MAX_NESTING} deep"))
        } else if is_gzip {
            let mut inner = self.expansion.unpacked(MultiGzDecoder::new(reader));
            return self.unpack(name.trim_end_matches(".gz"), &mut inner, None, depth + 1);
        } else if is_tar {
            return self.tar_entries(name, &mut reader, depth);
        } else if name.ends_with(".log") {
            text_of(&tail(reader)?)
        } else {
            read_whole(self.expansion.held(reader), size)?
        };
        (self.visitor)(name, text);
        Ok(())
    }

    fn tar_entries(&mut self, name: &str, reader: &mut dyn Read, depth: u8) -> io::Result<()> {
        for entry in tar::Archive::new(reader).entries()? {
            let mut entry = entry?;
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            if entry.header().entry_type().is_file() && is_worth_reading(self.readers, &path) {
                let size = entry.size();
                self.stream(&format!("{name}/{path}"), &mut entry, Some(size), depth + 1);
            }
            if self.expansion.is_exceeded() {
                return Err(io::Error::other("the rest of it is skipped"));
            }
        }
        Ok(())
    }
}

/// The text of a file, or why it is skipped. One whose `size` is known to be too large is refused unread.
fn read_whole(reader: impl Read, size: Option<u64>) -> io::Result<Result<String, String>> {
    let too_large =
        || format!("skipped, as it is over {} MiB; save one kind or namespace to a file", MAX_FILE >> 20);
    if size.is_some_and(|size| size > MAX_FILE) {
        return Ok(Err(too_large()));
    }
    let mut bytes = Vec::new();
    reader.take(MAX_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE {
        return Ok(Err(too_large()));
    }
    Ok(text_of(&bytes))
}

fn text_of(bytes: &[u8]) -> Result<String, String> {
    saved_text(bytes).map_err(|error| format!("skipped, as {error}"))
}
