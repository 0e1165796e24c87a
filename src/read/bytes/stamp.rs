//! Tells whether a file is still what it was when the job began.

use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read, Seek, SeekFrom};
use std::time::SystemTime;

use same_file::Handle;

/// How much of each end of a file its checksum covers.
pub const END: u64 = 1 << 16;

/// What a regular file was like at one moment. It keeps no file open, as there may be thousands.
#[derive(Clone, Copy)]
pub struct Stamp {
    identity: u64,
    modified: Option<SystemTime>,
    pub length: u64,
    /// The CRC-32 of the file's two ends, if it could be read without moving another reader's place.
    pub ends: Option<u32>,
}

impl Stamp {
    pub fn of(handle: &Handle) -> io::Result<Self> {
        let metadata = handle.as_file().metadata()?;
        let identity = BuildHasherDefault::<DefaultHasher>::default().hash_one(handle);
        Ok(Self {
            identity,
            modified: metadata.modified().ok(),
            length: metadata.len(),
            ends: None,
        })
    }

    pub fn with_ends(self, handle: &Handle) -> io::Result<Self> {
        Ok(Self { ends: Some(checksum_ends(handle.as_file(), self.length)?), ..self })
    }

    /// Fails unless `handle` is the same file with the same bytes. More may have been added to it.
    pub fn check(&self, handle: &Handle) -> io::Result<()> {
        let now = Self::of(handle)?;
        let change = if self.length == 0 {
            // Some files, as under /proc, claim to be empty and are made anew for each reader.
            return Ok(());
        } else if now.identity != self.identity {
            "it was replaced after the run began"
        } else if now.length < self.length {
            "it was cut short while being read"
        } else if now.length == self.length && now.modified != self.modified
            || self.ends.is_some() && self.with_ends(handle)?.ends != self.ends
        {
            "it was changed after the run began"
        } else {
            return Ok(());
        };
        Err(io::Error::other(change))
    }
}

fn checksum_ends(mut file: &File, length: u64) -> io::Result<u32> {
    let mut ends = Vec::with_capacity(2 * length.min(END) as usize);
    for start in [0, length.saturating_sub(END)] {
        file.seek(SeekFrom::Start(start))?;
        file.take(length.min(END)).read_to_end(&mut ends)?;
    }
    Ok(crc32fast::hash(&ends))
}

#[cfg(not(windows))]
pub fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

/// On Windows, `Metadata::is_file` is true of a pipe.
#[cfg(windows)]
pub fn is_regular(handle: &Handle) -> bool {
    winapi_util::file::typ(handle.as_file()).is_ok_and(|kind| kind.is_disk())
}

/// Whether `path` is a named pipe that `Metadata::is_file` would miss. Even to look at one uses it up.
pub fn is_windows_pipe(path: &std::path::Path) -> bool {
    cfg!(windows) && path.to_string_lossy().to_lowercase().starts_with(r"\\.\pipe\")
}
