//! An output file in the making: `FILE.partial`, renamed to `FILE` after the last answer.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::journal::{self, Mark, Signature};
use super::permissions::{inherit, make_private, options_replacing};
use super::room::{claim_room, gains_from_claims};
use crate::error::{Error, printable, shown};

const MOST_LINKS: usize = 40;
const MARK_EVERY: Duration = Duration::from_secs(1);
/// An output is forced to disk if it came more slowly than this many bytes a second, and took over
/// a second. That then costs a few percent; at full speed it would take longer than the solving.
const SYNC_BELOW: f64 = 5e6;

/// The files that making an output involves.
pub struct PartialPaths {
    output: PathBuf,
    pub answers: PathBuf,
    journal: PathBuf,
    next_journal: PathBuf,
}

impl PartialPaths {
    pub fn of(output: &Path) -> Self {
        // Renaming must replace the file that a link points to, and not the link.
        let targets = std::iter::successors(Some(output.to_owned()), |link| {
            Some(link.parent()?.join(link.read_link().ok()?))
        });
        let output = targets.take(MOST_LINKS).last().unwrap_or_default();
        let [answers, journal, next_journal] = ["partial", "partial.resume", "partial.resume.new"]
            .map(|it| output.with_added_extension(it));
        Self { output, answers, journal, next_journal }
    }

    pub fn all(&self) -> [&Path; 4] {
        [&self.output, &self.answers, &self.journal, &self.next_journal]
    }
}

pub struct Partial {
    paths: PartialPaths,
    file: File,
    claims_room: bool,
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
        let paths = PartialPaths::of(output);
        let (earlier, name) = (fs::metadata(&paths.output).ok(), shown(&paths.answers));
        let file =
            options_replacing(earlier.as_ref()).create(true).truncate(false).open(&paths.answers);
        let file = file.map_err(Error::writing(&paths.answers))?;
        // Where the file system has no locks, go on without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::Usage(format!("{name} is being written by another run")));
        }
        let length = file.metadata().map_err(Error::writing(&paths.answers))?.len();
        let (preface, now) = (journal::line(signature), Instant::now());
        // Before a file replaces another, ext4 writes it out against a power cut, but not if its room was claimed.
        let claims_room = earlier.is_none() && gains_from_claims(&file);
        let mut partial = Self {
            paths,
            file,
            claims_room,
            journal: None,
            preface,
            start: 0,
            opened: now,
            marked: now,
        };
        if length == 0 || fs::read(&partial.paths.journal).is_ok_and(|it| it == journal::SCRAP) {
            return Ok((partial, Mark::default()));
        }
        if !resume {
            return Err(Error::Usage(format!(
                "{name} holds the answers of an unfinished run; add --resume to go on, or delete it to start afresh"
            )));
        }
        let journal = fs::read(&partial.paths.journal).map_err(|cause| {
            partial.refusal(&format!("cannot read {}: {cause}", partial.paths.journal.display()))
        })?;
        let answers = BufReader::with_capacity(1 << 18, &partial.file);
        let mark = signature.resume(&journal, answers).map_err(|cause| partial.refusal(&cause))?;
        partial.preface.extend(journal::line(&mark));
        partial.start = mark.written;
        Ok((partial, mark))
    }

    /// Declares that the file is of no use until it is whole, so that a later run may replace it.
    pub fn forgo_resuming(&mut self) {
        self.preface = journal::SCRAP.into();
    }

    pub fn name(&self) -> String {
        shown(&self.paths.answers)
    }

    pub fn refusal(&self, cause: &str) -> Error {
        Error::Usage(format!(
            "cannot resume {}: {}; delete it to start afresh",
            self.name(),
            printable(cause)
        ))
    }

    pub fn warning(&self) -> Option<String> {
        let is_read_only = fs::metadata(&self.paths.output).ok()?.permissions().readonly();
        is_read_only
            .then(|| format!("{} is read-only, and will be replaced", shown(&self.paths.output)))
    }

    /// As [`Write::write`].
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (claims_room, file) = (self.claims_room, self.file()?);
        if claims_room {
            claim_room(file, bytes.len());
        }
        file.write(bytes)
    }

    /// The file, less whatever lies beyond the mark that the job goes on from.
    fn file(&mut self) -> io::Result<&mut File> {
        if self.journal.is_none() {
            self.journal = Some(self.new_journal()?);
            if self.paths.output.exists() {
                // One left by an earlier run may be more open than the file that it replaces.
                make_private(&self.file);
            }
            // Once a file has been cut to nothing, ext4 writes all of it out when it is closed.
            if self.file.metadata()?.len() != self.start {
                self.file.set_len(self.start)?;
            }
            self.file.seek(SeekFrom::Start(self.start))?;
        }
        Ok(&mut self.file)
    }

    /// Takes the earlier journal's place in one step, so that there is never a moment with none.
    fn new_journal(&self) -> io::Result<File> {
        _ = fs::remove_file(&self.paths.next_journal);
        let mut journal = File::create_new(&self.paths.next_journal)?;
        journal.write_all(&self.preface)?;
        if self.start > 0 {
            journal.sync_data()?;
        }
        fs::rename(&self.paths.next_journal, &self.paths.journal)?;
        Ok(journal)
    }

    /// Whether the partial file's name still leads to the file that is being written.
    fn is_in_place(&self) -> bool {
        let ours = self.file.try_clone().and_then(Handle::from_file).ok();
        ours.is_some() && ours == Handle::from_path(&self.paths.answers).ok()
    }

    /// Notes, now and then, that the output has reached `mark`.
    pub fn reach(&mut self, mark: &Mark) -> Result<(), Error> {
        if self.marked.elapsed() < MARK_EVERY {
            return Ok(());
        }
        self.marked = Instant::now();
        self.note(mark).map_err(Error::writing(&self.paths.journal))
    }

    fn note(&mut self, mark: &Mark) -> io::Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.write_all(&journal::line(mark)))
    }

    /// Gives the output its name. `header` replaces its first bytes.
    pub fn finish(mut self, header: &[u8]) -> Result<(), Error> {
        self.complete(header).map_err(Error::writing(&self.paths.answers))?;
        if let Ok(earlier) = fs::metadata(&self.paths.output) {
            inherit(&self.file, &earlier);
        }
        fs::rename(&self.paths.answers, &self.paths.output)
            .map_err(Error::writing(&self.paths.output))?;
        fs::remove_file(&self.paths.journal).map_err(Error::writing(&self.paths.journal))
    }

    fn complete(&mut self, header: &[u8]) -> io::Result<()> {
        let length = self.file()?.stream_position()?;
        self.file.rewind()?;
        self.file.write_all(header)?;
        if self.opened.elapsed().as_secs_f64()
            > ((length - self.start) as f64 / SYNC_BELOW).max(1.0)
        {
            self.file.sync_data()?;
        }
        if !self.is_in_place() || self.file.metadata()?.len() != length {
            return Err(io::Error::other(
                "another program replaced, changed or removed it during the run",
            ));
        }
        Ok(())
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
            _ = fs::remove_file(&self.paths.answers);
            _ = fs::remove_file(&self.paths.journal);
        }
    }
}
