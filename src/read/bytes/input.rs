//! Where puzzles come from, and what can be known of that before reading it.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;

use same_file::Handle;

use super::source::{Plain, Source};
use super::stamp::{END, Stamp, is_regular, is_windows_pipe};
use super::unpack::{Packed, is_plain, unpack, utf8_bom_length};
use crate::error::Error;

/// A source of puzzles. Its content decides how it is unpacked and read, as `docs/input.md` describes.
pub struct Input {
    name: String,
    origin: Origin,
    member: Option<String>,
}

enum Origin {
    Path(PathBuf),
    Stdin,
    Reader(Box<dyn Read + Send>),
    /// So many records of [`Numbers`](crate::read::Numbers).
    Numbers(u64),
}

impl Input {
    /// A file, which is mapped into memory if it can be, or a named pipe.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(path.to_string_lossy().into_owned(), Origin::Path(path))
    }

    /// Standard input, which messages call `<stdin>`.
    pub fn stdin() -> Self {
        Self::new("<stdin>".into(), Origin::Stdin)
    }

    /// Any reader, which messages call `name`. It is read on a thread that may outlive the job.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self::new(name.into(), Origin::Reader(Box::new(reader)))
    }

    /// Which file to read if this is a zip or tar archive of several, or which array of a `.npz` file.
    ///
    /// ```
    /// let input = ninefold::Input::file("sudoku.zip").member("test.csv");
    /// ```
    #[must_use]
    pub fn member(self, name: impl Into<String>) -> Self {
        Self { member: Some(name.into()), ..self }
    }

    fn new(name: String, origin: Origin) -> Self {
        Self { name, origin, member: None }
    }

    pub(crate) fn numbers(count: u64) -> Self {
        Self::new("<generated>".into(), Origin::Numbers(count))
    }

    /// Fails at once for an input that is missing, unreadable or a directory.
    pub(crate) fn inspect(self) -> Result<Inspected, Error> {
        let mut input = Inspected {
            name: self.name,
            origin: self.origin,
            member: self.member,
            stamp: None,
            is_file: false,
            plain: None,
            fingerprint: None,
        };
        input.look().map_err(Error::reading(&input.name))?;
        Ok(input)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}

/// An input that is known to be there. It stays closed until its turn, as there may be thousands.
pub struct Inspected {
    pub name: String,
    origin: Origin,
    pub member: Option<String>,
    stamp: Option<Stamp>,
    /// Whether reading to its end cannot keep us waiting.
    pub is_file: bool,
    pub plain: Option<Plain>,
    /// A file's length and a checksum of its two ends.
    pub fingerprint: Option<(u64, u32)>,
}

impl Inspected {
    fn look(&mut self) -> io::Result<()> {
        let Origin::Path(path) = &self.origin else {
            self.stamp = self.handle().as_ref().map(Stamp::of).transpose()?;
            self.is_file = self.stamp.is_some();
            return Ok(());
        };
        if is_windows_pipe(path) {
            return Ok(());
        }
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        self.is_file = metadata.is_file();
        if self.is_file {
            let (handle, mut head) = (Handle::from_path(path)?, Vec::new());
            handle.as_file().take(END).read_to_end(&mut head)?;
            let stamp = self.stamp.insert(Stamp::of(&handle)?.with_ends(&handle)?);
            let bom = utf8_bom_length(&head);
            // Some files, as under /proc, claim to be empty and are not.
            if is_plain(&head) && stamp.length >= head.len() as u64 {
                self.plain = Some(Plain { path: path.clone(), bom, length: stamp.length - bom });
            }
            self.fingerprint = stamp.ends.map(|ends| (stamp.length, ends));
        }
        Ok(())
    }

    /// The regular file behind the input, if there is one.
    pub fn handle(&self) -> Option<Handle> {
        match &self.origin {
            Origin::Path(path) if self.is_file => Handle::from_path(path).ok(),
            Origin::Stdin => Handle::stdin().ok().filter(is_regular),
            _ => None,
        }
    }

    pub fn is_numbers(&self) -> bool {
        matches!(self.origin, Origin::Numbers(_))
    }

    /// Whether it can be opened more than once.
    pub fn is_named_file(&self) -> bool {
        self.is_file && matches!(self.origin, Origin::Path(_))
    }

    /// How many bytes it will give, if that is known beforehand.
    pub fn length(&self) -> Option<u64> {
        match self.origin {
            Origin::Numbers(count) => Some(count),
            _ => Some(self.plain.as_ref()?.length),
        }
    }

    /// Opens all of it.
    pub fn open(&mut self, mmap: bool) -> Result<Source, Error> {
        self.check_unchanged()?;
        if let Some(plain) = &self.plain {
            return self.open_part(plain, 0..plain.length, mmap);
        }
        let origin = match &mut self.origin {
            Origin::Path(path) => Origin::Path(path.clone()),
            Origin::Stdin => Origin::Stdin,
            Origin::Reader(reader) => {
                Origin::Reader(std::mem::replace(reader, Box::new(io::empty())))
            }
            Origin::Numbers(count) => Origin::Numbers(*count),
        };
        let (member, is_file) = (self.member.clone(), self.is_file);
        // Opening a named pipe waits for its writer, so that too is left to the reading thread.
        Ok(Source::streamed(&self.name, move |out| {
            let mut unpack = |packed: Packed<'_>| unpack(packed, member.as_deref(), 0, out);
            match origin {
                Origin::Path(path) if is_file => unpack(Packed::File(&File::open(path)?)),
                Origin::Path(path) => unpack(Packed::Stream(&mut File::open(path)?)),
                Origin::Stdin => unpack(Packed::Stream(&mut io::stdin())),
                Origin::Reader(mut reader) => unpack(Packed::Stream(&mut reader)),
                Origin::Numbers(count) => out.pour(io::repeat(0).take(count)),
            }
        }))
    }

    pub fn open_part(&self, plain: &Plain, part: Range<u64>, mmap: bool) -> Result<Source, Error> {
        Source::plain(&self.name, plain, part, mmap).map_err(Error::reading(&self.name))
    }

    /// Refuses a file that is not what it was, as its answers would look right.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        let checked = self.stamp.zip(self.handle()).map(|(stamp, handle)| stamp.check(&handle));
        checked.unwrap_or(Ok(())).map_err(Error::reading(&self.name))
    }
}
