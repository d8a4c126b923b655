//! Recordings, read back.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::format::file::{self, EXTENSION, End, MOST_BYTES};
use crate::format::frame::Frame;
use crate::live::threads::Threads;
use crate::runs::{self, Provenance};
use crate::server::Server;
use crate::store::Store;
use crate::store::history::{History, Record};
use crate::{Coverage, export};

/// What one or more processes recorded.
pub struct Recording {
    store: Store,
    /// By the number of the process.
    files: Vec<PathBuf>,
}

impl Recording {
    /// Reads one recording, or those of the last run in a folder. One that was cut off is read up to the cut.
    ///
    /// # Errors
    /// If there is none, or one is damaged, too large or of a newer version. The message names it.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let naming = |path: &Path, error: io::Error| {
            io::Error::new(
                error.kind(),
                format!("can't read {}: {error}", path.display()),
            )
        };
        let mut files = files(path).map_err(|error| naming(path, error))?;
        let provenances = files
            .iter()
            .map(|file| provenance(file).map_err(|error| naming(file, error)));
        let provenances = provenances.collect::<io::Result<Vec<_>>>()?;
        let mut are_current = runs::are_current(&provenances).into_iter();
        files.retain(|_| are_current.next() == Some(true));

        let mut store = Store::default();
        store.dropped.old_recordings = (provenances.len() - files.len()) as u64;
        for file in &files {
            read(file, &mut store).map_err(|error| naming(file, error))?;
        }
        Ok(Self { store, files })
    }

    /// The rows and states that were reached.
    #[must_use]
    pub fn coverage(&self) -> Coverage<'_> {
        Coverage(&self.store)
    }

    /// The page as one HTML file that needs no server.
    ///
    /// # Errors
    /// If the system gives no random numbers.
    pub fn to_html(&self) -> io::Result<String> {
        export::html(&self.store, &self.files)
    }

    /// Serves the page until the process ends, on this port of the loopback interface or on any
    /// free one for 0. Gives the address to open.
    ///
    /// # Errors
    /// If the port is taken.
    pub fn serve(self, port: u16) -> io::Result<String> {
        let server = Server::of_recording(self.store, self.files, port)?;
        Ok(server.spawn(&Threads::default())?.to_string())
    }
}

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == EXTENSION)
    });
    files.sort();
    if files.is_empty() {
        let message = format!(
            "it holds no .{EXTENSION} file. Was the game built with `--features fsm-runtime/inspect`?"
        );
        return Err(io::Error::new(io::ErrorKind::NotFound, message));
    }
    Ok(files)
}

fn open(path: &Path) -> io::Result<impl Read> {
    // Before opening it: a pipe would never answer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > MOST_BYTES {
        let (size, most) = (metadata.len() >> 20, MOST_BYTES >> 20);
        return Err(io::Error::other(format!(
            "it is {size} MiB, and no recording is over {most} MiB"
        )));
    }
    Ok(BufReader::new(File::open(path)?))
}

fn provenance(path: &Path) -> io::Result<Option<Provenance>> {
    const ENOUGH_BYTES: u64 = 64 << 10;
    let mut provenance = None;
    file::read(open(path)?.take(ENOUGH_BYTES), |mut frames| {
        if let Some(Frame::Provenance(json)) = Frame::take(&mut frames) {
            provenance = miniserde::json::from_str(json).ok();
        }
        true
    })?;
    Ok(provenance)
}

fn read(path: &Path, store: &mut Store) -> io::Result<()> {
    let mut process = store.add_process();
    let end = file::read(open(path)?, |frames| {
        store.take_frames(&mut process, frames)
    })?;
    store.dropped.cut_recordings += u64::from(end == End::Cut || process.owes_its_end);
    Ok(())
}

/// Reads a recording again, for what the store had no room to keep of some instances. Each comes
/// with the last call that the store checked.
pub fn histories(path: &Path, instances: &[(u32, u32)]) -> io::Result<Vec<History>> {
    let mut histories: Vec<_> = instances.iter().map(|_| History::default()).collect();
    file::read(open(path)?, |mut frames| {
        while let Some(frame) = Frame::take(&mut frames) {
            let Frame::Call(header, notes) = frame else {
                continue;
            };
            let is_wanted =
                |&(instance, last): &(u32, u32)| instance == header.instance && header.call <= last;
            if let Some(at) = instances.iter().position(is_wanted) {
                histories[at].add(Record {
                    header,
                    notes: notes.into(),
                });
                histories[at].trim_open();
            }
        }
        true
    })?;
    Ok(histories)
}
