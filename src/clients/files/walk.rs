//! Finds the files under a path. Archives are streamed, never unpacked.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

use super::FileReaders;
use super::expansion::Expansion;

/// Of a longer log, the end is kept.
pub const MAX_LOG: usize = 16 << 20;
const MAX_FILE: u64 = 512 << 20;
/// Compression and archiving together, as in `logs.tar.gz` holding `a.log.gz`.
const MAX_NESTING: u8 = 4;
/// Enough to hold the magic number of a tar header.
const SNIFF: u64 = 512;

/// Magic numbers of what cannot be read here.
const OTHER_PACKINGS: &[(&[u8], &str)] =
    &[(b"PK\x03\x04", "zip"), (b"\xfd7zXZ", "xz"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"BZh", "bzip2")];

/// Takes the name of a file, and its text or why it cannot be had.
pub type Visitor<'a> = dyn FnMut(&str, Result<String, String>) + 'a;

pub fn visit(readers: FileReaders, path: &Path, visitor: &mut Visitor) -> Result<()> {
    if path == Path::new("-") {
        input(readers, "standard input", io::stdin().lock(), None, visitor);
    } else if let Some(why) = readers.iter().find_map(|reader| reader.refuses(&path.to_string_lossy())) {
        visitor(&path.to_string_lossy(), Err(format!("skipped unread, as {why}")));
    } else if path.is_dir() {
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
            match entry {
                Ok(entry)
                    if entry.file_type().is_file()
                        && is_worth_reading(readers, &inside(path, entry.path())) =>
                {
                    let name = entry.path().to_string_lossy();
                    match File::open(entry.path()) {
                        Ok(file) => opened(readers, &name, file, visitor),
                        Err(error) => visitor(&name, Err(error.to_string())),
                    }
                }
                Ok(_) => {}
                Err(error) => visitor(&path.to_string_lossy(), Err(error.to_string())),
            }
        }
    } else {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        opened(readers, &path.to_string_lossy(), file, visitor);
    }
    Ok(())
}

fn is_worth_reading(readers: FileReaders, path: &str) -> bool {
    if readers.iter().any(|reader| reader.refuses(path).is_some()) {
        return false;
    }
    let is_in_bundle = path.split('/').any(|part| part == super::gathered::FOLDER);
    is_in_bundle || !readers.iter().any(|reader| reader.passes_over(path))
}

/// From the named folder down, so that the folders above it do not pass for a tool's layout.
fn inside(folder: &Path, file: &Path) -> String {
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

fn opened(readers: FileReaders, name: &str, file: File, visitor: &mut Visitor) {
    let size = file.metadata().ok().map(|metadata| metadata.len());
    input(readers, name, BufReader::new(file), size, visitor);
}

pub fn input(readers: FileReaders, name: &str, reader: impl Read, size: Option<u64>, visitor: &mut Visitor) {
    let expansion = Expansion::default();
    Unpacker { readers, expansion: &expansion, visitor }.stream(name, &mut expansion.packed(reader), size, 0);
}

struct Unpacker<'a, 'v> {
    readers: FileReaders,
    expansion: &'a Expansion,
    visitor: &'a mut Visitor<'v>,
}

impl Unpacker<'_, '_> {
    fn stream(&mut self, name: &str, reader: &mut dyn Read, size: Option<u64>, depth: u8) {
        if let Err(error) = self.unwrap(name, reader, size, depth) {
            (self.visitor)(name, Err(format!("cannot be read to its end: {error}")));
        }
    }

    fn unwrap(&mut self, name: &str, reader: &mut dyn Read, size: Option<u64>, depth: u8) -> io::Result<()> {
        let mut start = Vec::new();
        reader.take(SNIFF).read_to_end(&mut start)?;
        let (is_gzip, is_tar) = (start.starts_with(&[0x1f, 0x8b]), start.get(257..262) == Some(b"ustar"));
        let other = OTHER_PACKINGS.iter().find(|(magic, _)| !is_tar && start.starts_with(magic));
        let mut reader = Cursor::new(start).chain(reader);
        let text = if let Some((_, packing)) = other {
            Err(format!("skipped, as it is packed with {packing}; unpack it, or use tar and gzip"))
        } else if (is_gzip || is_tar) && depth >= MAX_NESTING {
            Err(format!("skipped, as it is packed more than {MAX_NESTING} deep"))
        } else if is_gzip {
            let mut inner = self.expansion.unpacked(MultiGzDecoder::new(reader));
            return self.unwrap(name.trim_end_matches(".gz"), &mut inner, None, depth + 1);
        } else if is_tar {
            return self.entries(name, &mut reader, depth);
        } else if name.ends_with(".log") {
            text_of(&tail(reader)?)
        } else {
            whole(self.expansion.held(reader), size)?
        };
        (self.visitor)(name, text);
        Ok(())
    }

    fn entries(&mut self, name: &str, reader: &mut dyn Read, depth: u8) -> io::Result<()> {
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

/// A file whose `size` is known to be too large is refused unread.
fn whole(reader: impl Read, size: Option<u64>) -> io::Result<Result<String, String>> {
    let mut bytes = Vec::new();
    if size > Some(MAX_FILE) || reader.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE {
        return Ok(Err(format!(
            "skipped, as it is over {} MiB; save one kind or namespace to a file",
            MAX_FILE >> 20
        )));
    }
    Ok(text_of(&bytes))
}

fn text_of(bytes: &[u8]) -> Result<String, String> {
    crate::core::text::saved_text(bytes).map_err(|error| format!("skipped, as {error}"))
}
