//! The file that a process records in.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{native, say};
use crate::format::file::{self, EXTENSION, MOST_BLOCK_BYTES, MOST_BYTES};
use crate::format::frame::Frame;
use crate::runs::Provenance;

pub struct Recorder {
    pub path: PathBuf,
    /// `None` once it is full or has failed.
    file: Option<File>,
    bytes: u64,
}

impl Recorder {
    /// Never overwrites: process ids come round again.
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let program = std::env::current_exe().unwrap_or_default();
        let program = program
            .file_stem()
            .unwrap_or("game".as_ref())
            .to_string_lossy();
        let mut attempt = 0_u32;
        loop {
            attempt += 1;
            let name = format!("{program}-{}-{attempt}.{EXTENSION}", std::process::id());
            let path = folder.join(name);
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => {
                    let mut file = created?;
                    file::write_head(&mut file)?;
                    let provenance =
                        miniserde::json::to_string(&Provenance::own(native::library()));
                    file::write_block(&mut file, &Frame::Provenance(&provenance).to_bytes())?;
                    return Ok(Self {
                        path,
                        file: Some(file),
                        bytes: 0,
                    });
                }
            }
        }
    }

    /// After a quarter of its room is gone, the rest is spent on the calls that matter.
    pub fn wants_every_call(&self) -> bool {
        self.file.is_some() && self.bytes < MOST_BYTES / 4
    }

    pub fn write(&mut self, frames: &[u8]) {
        if let Err(error) = self.try_write(frames) {
            self.file = None;
            say(format_args!(
                "stopped recording in {}: {error}",
                self.path.display()
            ));
        }
    }

    fn try_write(&mut self, frames: &[u8]) -> io::Result<()> {
        let Some(out) = &mut self.file else {
            return Ok(());
        };
        if frames.len() > MOST_BLOCK_BYTES || self.bytes + MOST_BLOCK_BYTES as u64 * 2 > MOST_BYTES
        {
            file::write_block(out, &Frame::Full.to_bytes())?;
            return Err(io::Error::other(
                "the file is as large as a recording may be",
            ));
        }
        self.bytes += file::write_block(out, frames)? as u64;
        Ok(())
    }
}
