//! A recording on disk: a signature, a version, and blocks that each carry checksums.
//!
//! A block is its length, the CRC-32 of those four bytes, the CRC-32 of its frames, and its frames.
//! The length has a checksum of its own so that damage is never taken for a cut.

use std::io::{self, Read, Write};

use crc32fast::hash;

use super::Reader;

pub const EXTENSION: &str = "fsmrec";
/// Version 2 only adds kinds of frame and of note, so one reader serves for both.
pub const VERSION: u32 = 2;
/// No game writes a larger file.
pub const MOST_BYTES: u64 = 1 << 30;
pub const MOST_BLOCK_BYTES: usize = 64 << 20;

const SIGNATURE: &[u8; 8] = b"FSMREC\r\n";
const HEAD_BYTES: usize = 12;

pub fn write_head(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&[&SIGNATURE[..], &VERSION.to_le_bytes()].concat())
}

/// Gives the number of bytes written.
pub fn write_block(out: &mut impl Write, frames: &[u8]) -> io::Result<usize> {
    let length = (frames.len() as u32).to_le_bytes();
    let head = [
        length,
        hash(&length).to_le_bytes(),
        hash(frames).to_le_bytes(),
    ];
    out.write_all(head.as_flattened())?;
    out.write_all(frames)?;
    Ok(HEAD_BYTES + frames.len())
}

/// How a recording ends.
#[derive(Debug, PartialEq, Eq)]
pub enum End {
    Whole,
    /// In the middle of a block, as when the game was killed.
    Cut,
}

/// Gives each whole block to `take`, which says whether its frames made sense.
pub fn read(mut from: impl Read, mut take: impl FnMut(&[u8]) -> bool) -> io::Result<End> {
    let mut bytes = Vec::new();
    let mut fill = |bytes: &mut Vec<u8>, length: usize| {
        bytes.clear();
        from.by_ref().take(length as u64).read_to_end(bytes)
    };

    fill(&mut bytes, HEAD_BYTES)?;
    if !bytes
        .iter()
        .zip(SIGNATURE)
        .all(|(got, wanted)| got == wanted)
    {
        return Err(io::Error::other("it is not a recording"));
    }
    let Some(version) = bytes
        .get(SIGNATURE.len()..)
        .and_then(|rest| Reader(rest).u32())
    else {
        return Ok(End::Cut);
    };
    if !(1..=VERSION).contains(&version) {
        return Err(io::Error::other(format!(
            "it is in version {version} of the format, and this fsm-inspect reads up to version {VERSION}"
        )));
    }

    let mut offset = HEAD_BYTES;
    while fill(&mut bytes, HEAD_BYTES)? > 0 {
        let damaged = || io::Error::other(format!("it is damaged in the block at byte {offset}"));
        let mut head = Reader(&bytes);
        let (Some(length), Some(length_sum), Some(sum)) = (head.u32(), head.u32(), head.u32())
        else {
            return Ok(End::Cut);
        };
        if hash(&length.to_le_bytes()) != length_sum || length as usize > MOST_BLOCK_BYTES {
            return Err(damaged());
        }
        if fill(&mut bytes, length as usize)? < length as usize {
            return Ok(End::Cut);
        }
        if hash(&bytes) != sum || !take(&bytes) {
            return Err(damaged());
        }
        offset += HEAD_BYTES + bytes.len();
    }
    Ok(End::Whole)
}
