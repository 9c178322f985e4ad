//! Bounds what a compressed input may unpack to, by how much of it has been read.

use std::cell::Cell;
use std::io::{Error, Read, Result};

/// Any input may unpack to this many bytes, whatever its size.
const ALLOWANCE: u64 = 64 << 20;
/// The limit on bytes held in memory, for each byte of input. Saved objects shrink about thirty times.
const MAX_HELD_RATIO: u64 = 300;
/// The limit on all unpacked bytes, skipped ones too, for each byte of input. One layer of gzip cannot
/// reach it, so only nested ones do.
const MAX_RATIO: u64 = 1100;

/// The bytes of one input: as read, as unpacked, and as held in memory.
#[derive(Default)]
pub struct Expansion {
    packed: Cell<u64>,
    unpacked: Cell<u64>,
    held: Cell<u64>,
}

/// A reader that counts its bytes, and fails once they pass its limit.
pub struct Counted<'a, R> {
    reader: R,
    count: &'a Cell<u64>,
    /// The count of packed bytes, and the greatest ratio of `count` to it.
    limit: Option<(&'a Cell<u64>, u64)>,
}

impl Expansion {
    pub fn packed<R>(&self, reader: R) -> Counted<'_, R> {
        Counted { reader, count: &self.packed, limit: None }
    }

    pub fn unpacked<R>(&self, reader: R) -> Counted<'_, R> {
        Counted { reader, count: &self.unpacked, limit: Some((&self.packed, MAX_RATIO)) }
    }

    pub fn held<R>(&self, reader: R) -> Counted<'_, R> {
        Counted { reader, count: &self.held, limit: Some((&self.packed, MAX_HELD_RATIO)) }
    }

    /// Whether a limit has been passed, so that nothing more of the input can be read.
    pub fn is_exceeded(&self) -> bool {
        exceeds(self.held.get(), &self.packed, MAX_HELD_RATIO)
            || exceeds(self.unpacked.get(), &self.packed, MAX_RATIO)
    }
}

fn exceeds(count: u64, packed: &Cell<u64>, ratio: u64) -> bool {
    count > ALLOWANCE.max(packed.get().saturating_mul(ratio))
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        // A small step, or one call could go far past the limit.
        let step = buffer.len().min(64 << 10);
        let length = self.reader.read(&mut buffer[..step])?;
        self.count.set(self.count.get() + length as u64);
        match self.limit {
            Some((packed, ratio)) if exceeds(self.count.get(), packed, ratio) => Err(Error::other(format!(
                "it unpacks to over {} MiB and over {ratio} times its size; if that is right, unpack it first",
                ALLOWANCE >> 20
            ))),
            _ => Ok(length),
        }
    }
}
