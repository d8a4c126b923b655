//! Recordings, read back.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use crate::format::file::{self, EXTENSION, End, MOST_BYTES};
use crate::server::Server;
use crate::store::Store;
use crate::{Coverage, export};

/// What one or more processes recorded.
pub struct Recording(Store);

impl Recording {
    /// Reads one recording, or all those in a folder. One that was cut off is read up to the cut.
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
        let mut store = Store::default();
        for file in files(path).map_err(|error| naming(path, error))? {
            read(&file, &mut store).map_err(|error| naming(&file, error))?;
        }
        Ok(Self(store))
    }

    /// The rows and states that were reached.
    #[must_use]
    pub fn coverage(&self) -> Coverage<'_> {
        Coverage(&self.0)
    }

    /// The page as one HTML file that needs no server.
    ///
    /// # Errors
    /// If the system gives no random numbers.
    pub fn to_html(&self) -> io::Result<String> {
        export::html(&self.0)
    }

    /// Serves the page until the process ends, on this port of the loopback interface or on any
    /// free one for 0. Gives the address to open.
    ///
    /// # Errors
    /// If the port is taken.
    pub fn serve(self, port: u16) -> io::Result<String> {
        Server::of_recording(self.0, port)?.spawn()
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

fn read(path: &Path, store: &mut Store) -> io::Result<()> {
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
    let mut process = store.add_process();
    let end = file::read(BufReader::new(File::open(path)?), |frames| {
        store.take_frames(&mut process, frames)
    })?;
    store.dropped.cut_recordings += u64::from(end == End::Cut);
    Ok(())
}
