//! An output file in the making: `FILE.partial`, renamed to `FILE` after the last answer.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::journal::{self, Mark, Signature};
use super::permissions::{inherit, options_replacing};
use crate::Error;
use crate::error::{printable, shown};

const MOST_LINKS: usize = 40;
const MARK_EVERY: Duration = Duration::from_secs(1);

/// An output is forced to disk if it came more slowly than this many bytes a second, and took over
/// a second. That then costs a few percent; at full speed it would take longer than the solving.
const SYNC_BELOW: f64 = 5e6;

/// The files that making `output` involves: itself, the partial file, its journal and the next one.
pub fn paths(output: &Path) -> [PathBuf; 4] {
    // Renaming must replace the file that a link points to, and not the link.
    let targets = std::iter::successors(Some(output.to_owned()), |link| {
        Some(link.parent()?.join(link.read_link().ok()?))
    });
    let output = targets.take(MOST_LINKS).last().unwrap_or_default();
    [
        output.clone(),
        output.with_added_extension("partial"),
        output.with_added_extension("partial.resume"),
        output.with_added_extension("partial.resume.new"),
    ]
}

/// Where the answers for `output` lie until they are complete.
pub fn partial_file(output: &Path) -> PathBuf {
    let [_, partial, ..] = paths(output);
    partial
}

pub struct Partial {
    output: PathBuf,
    path: PathBuf,
    journal_path: PathBuf,
    next_journal_path: PathBuf,
    file: File,
    /// Opened at the first write. Until then a resumed job may still be refused, so nothing is touched.
    journal: Option<File>,
    /// What the journal will start with.
    preface: Vec<u8>,
    start: u64,
    opened: Instant,
    marked: Instant,
}

impl Partial {
    /// Also says where to go on from.
    pub fn open(output: &Path, signature: &Signature, resume: bool) -> Result<(Self, Mark), Error> {
        if output.file_name().is_none()
            || output.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Err(Error::writing(output)(io::ErrorKind::IsADirectory.into()));
        }
        let [output, path, journal_path, next_journal_path] = paths(output);
        let earlier = fs::metadata(&output).ok();
        let file = options_replacing(earlier.as_ref()).create(true).truncate(false).open(&path);
        let file = file.map_err(Error::writing(&path))?;
        // Where the file system has no locks, go on without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::Usage(format!("{} is being written by another run", shown(&path))));
        }
        let length = file.metadata().map_err(Error::writing(&path))?.len();
        let preface = journal::line(signature);
        let mut partial = Self {
            output,
            path,
            journal_path,
            next_journal_path,
            file,
            journal: None,
            preface,
            start: 0,
            opened: Instant::now(),
            marked: Instant::now(),
        };
        if length == 0 {
            return Ok((partial, Mark::default()));
        }
        if !resume {
            let path = shown(&partial.path);
            return Err(Error::Usage(format!(
                "{path} holds the answers of an unfinished run; add --resume to go on, or delete it to start afresh"
            )));
        }
        let journal = fs::read(&partial.journal_path);
        let journal = journal.map_err(|cause| {
            partial.refusal(&format!("cannot read {}: {cause}", partial.journal_path.display()))
        })?;
        let answers = BufReader::with_capacity(1 << 18, &partial.file);
        let mark = signature.resume(&journal, answers).map_err(|cause| partial.refusal(&cause))?;
        partial.preface.extend(journal::line(&mark));
        partial.start = mark.written;
        Ok((partial, mark))
    }

    pub fn refusal(&self, cause: &str) -> Error {
        Error::Usage(format!(
            "cannot resume {}: {}; delete it to start afresh",
            shown(&self.path),
            printable(cause)
        ))
    }

    pub fn warning(&self) -> Option<String> {
        let is_read_only = fs::metadata(&self.output).ok()?.permissions().readonly();
        is_read_only.then(|| format!("{} is read-only, and will be replaced", shown(&self.output)))
    }

    /// Drops whatever lies beyond the mark that the job goes on from.
    fn begin(&mut self) -> Result<(), Error> {
        if self.journal.is_none() {
            self.journal = Some(self.new_journal().map_err(Error::writing(&self.journal_path))?);
            let mut prepare = || {
                #[cfg(unix)]
                if self.output.exists() {
                    // One left by an earlier run may be more open than the file that it replaces.
                    _ = self
                        .file
                        .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
                }
                self.file.set_len(self.start)?;
                self.file.seek(SeekFrom::Start(self.start))
            };
            prepare().map_err(Error::writing(&self.path))?;
        }
        Ok(())
    }

    /// Takes the earlier journal's place in one step, so that there is never a moment with none.
    fn new_journal(&self) -> io::Result<File> {
        _ = fs::remove_file(&self.next_journal_path);
        let mut journal = File::create_new(&self.next_journal_path)?;
        journal.write_all(&self.preface)?;
        if self.start > 0 {
            journal.sync_data()?;
        }
        fs::rename(&self.next_journal_path, &self.journal_path)?;
        Ok(journal)
    }

    /// Whether the partial file's name still leads to the file that is being written.
    fn is_in_place(&self) -> bool {
        let ours = self.file.try_clone().and_then(Handle::from_file).ok();
        ours.is_some() && ours == Handle::from_path(&self.path).ok()
    }

    pub fn write(&mut self, answers: &[u8]) -> Result<(), Error> {
        self.begin()?;
        self.file.write_all(answers).map_err(Error::writing(&self.path))
    }

    /// Notes, now and then, that the output has reached `mark`.
    pub fn reach(&mut self, mark: &Mark) -> Result<(), Error> {
        if self.marked.elapsed() < MARK_EVERY {
            return Ok(());
        }
        self.marked = Instant::now();
        self.note(mark).map_err(Error::writing(&self.journal_path))
    }

    fn note(&mut self, mark: &Mark) -> io::Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.write_all(&journal::line(mark)))
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.begin()?;
        let length = self.file.stream_position().map_err(Error::writing(&self.path))?;
        if self.opened.elapsed().as_secs_f64()
            > ((length - self.start) as f64 / SYNC_BELOW).max(1.0)
        {
            self.file.sync_data().map_err(Error::writing(&self.path))?;
        }
        if !self.is_in_place() || self.file.metadata().is_ok_and(|now| now.len() != length) {
            let cause =
                io::Error::other("another program replaced, changed or removed it during the run");
            return Err(Error::writing(&self.path)(cause));
        }
        if let Ok(earlier) = fs::metadata(&self.output) {
            inherit(&self.file, &earlier);
        }
        fs::rename(&self.path, &self.output).map_err(Error::writing(&self.output))?;
        fs::remove_file(&self.journal_path).map_err(Error::writing(&self.journal_path))
    }

    /// Leaves whole answers only, up to `mark`, or no files if there are none. Failures are passed
    /// over: the error that brought us here is the one to report, and an earlier mark still holds.
    pub fn abandon(mut self, mark: &Mark) {
        if !self.is_in_place() {
            return;
        }
        if self.journal.is_some() {
            _ = self.file.set_len(mark.written);
            _ = self.note(mark);
        }
        if self.file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            _ = fs::remove_file(&self.path);
            _ = fs::remove_file(&self.journal_path);
        }
    }
}
