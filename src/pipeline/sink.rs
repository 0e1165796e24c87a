//! Where answers go, and how far they have got.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use same_file::Handle;

use super::input::Inspected;
use super::journal::{Mark, OTHER_INPUT, Signature, extended};
use super::partial::{self, Partial};
use super::stamp::is_regular;
use super::summary::Summary;
use crate::Error;
use crate::error::{printable, shown};

/// Where a job is asked to write.
pub enum Target<'a> {
    Writer(Box<dyn Write + 'a>),
    /// Standard output, by way of this writer.
    Stdout(Box<dyn Write + 'a>),
    File(&'a Path),
}

enum Outlet<'a> {
    Direct { name: String, writer: BufWriter<Box<dyn Write + 'a>> },
    Partial(Partial),
}

pub struct Sink<'a> {
    outlet: Outlet<'a>,
    /// How far the job has got. Whoever writes keeps the input's side of it.
    pub mark: Mark,
    /// The latest point that the job could go on from.
    committed: Mark,
    written: u64,
    resumed: u64,
}

impl<'a> Sink<'a> {
    pub fn open(
        target: Target<'a>,
        inputs: &[&Inspected],
        signature: &Signature,
        resume: bool,
    ) -> Result<Self, Error> {
        let (name, writer) = match target {
            Target::Writer(writer) => ("the output".into(), writer),
            Target::Stdout(writer) => {
                refuse_input(Handle::stdout().ok().filter(is_regular), "standard output", inputs)?;
                ("standard output".into(), writer)
            }
            Target::File(path) => {
                for path in partial::paths(path).iter().filter(|path| path.is_file()) {
                    refuse_input(Handle::from_path(path).ok(), &shown(path), inputs)?;
                }
                if !is_direct(path) {
                    let (partial, mark) = Partial::open(path, signature, resume)?;
                    let (written, resumed) = (mark.written, mark.tally.puzzles);
                    return Ok(Self {
                        outlet: Outlet::Partial(partial),
                        committed: mark.clone(),
                        mark,
                        written,
                        resumed,
                    });
                }
                let file =
                    OpenOptions::new().append(true).open(path).map_err(Error::writing(path))?;
                (shown(path), Box::new(file) as Box<dyn Write>)
            }
        };
        if resume {
            return Err(Error::Usage(format!(
                "only a run into a regular file can be resumed, and {name} is not one"
            )));
        }
        let outlet = Outlet::Direct { name, writer: BufWriter::new(writer) };
        Ok(Self {
            outlet,
            mark: Mark::default(),
            committed: Mark::default(),
            written: 0,
            resumed: 0,
        })
    }

    /// Whether [`Mark::checksum`] is worth its time.
    pub fn is_resumable(&self) -> bool {
        matches!(self.outlet, Outlet::Partial(_))
    }

    pub fn other_input(&self) -> Error {
        match &self.outlet {
            Outlet::Partial(partial) => partial.refusal(OTHER_INPUT),
            Outlet::Direct { .. } => unreachable!("only a partial file is resumed"),
        }
    }

    /// What the user should hear before the job starts.
    pub fn warning(&self) -> Option<String> {
        match &self.outlet {
            Outlet::Partial(partial) => partial.warning(),
            Outlet::Direct { .. } => None,
        }
    }

    pub fn write(&mut self, answers: &[u8], checksum: &crc32fast::Hasher) -> Result<(), Error> {
        self.mark.output_checksum = extended(self.mark.output_checksum, checksum);
        match &mut self.outlet {
            Outlet::Direct { name, writer } => writer.write_all(answers).map_err(failed(name))?,
            Outlet::Partial(partial) => partial.write(answers)?,
        }
        self.written += answers.len() as u64;
        Ok(())
    }

    /// Declares that what is written answers the input up to `self.mark`.
    pub fn commit(&mut self) -> Result<(), Error> {
        self.mark.written = self.written;
        self.committed.clone_from(&self.mark);
        match &mut self.outlet {
            Outlet::Direct { .. } => Ok(()),
            Outlet::Partial(partial) => partial.reach(&self.mark),
        }
    }

    /// Passes on what is buffered, since the reader may be waiting for it before it sends more.
    pub fn flush(&mut self) -> Result<(), Error> {
        match &mut self.outlet {
            Outlet::Direct { name, writer } => writer.flush().map_err(failed(name)),
            Outlet::Partial(_) => Ok(()),
        }
    }

    /// Ends the output as the job's `result` deserves.
    pub fn close(mut self, result: Result<(), Error>) -> Result<Summary, Error> {
        let result = result.and(self.flush());
        match (self.outlet, &result) {
            (Outlet::Partial(partial), Ok(())) => partial.finish()?,
            (Outlet::Partial(partial), Err(_)) => partial.abandon(&self.committed),
            (Outlet::Direct { .. }, _) => {}
        }
        result.map(|()| Summary { tally: self.mark.tally, resumed: self.resumed })
    }
}

fn failed(name: &str) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Write { name: name.into(), cause }
}

/// Devices, pipes and `/dev/stdout`, whatever that leads to, cannot be replaced by renaming.
fn is_direct(path: &Path) -> bool {
    let is_stdout = || {
        path.is_symlink()
            && Handle::from_path(path).ok().is_some_and(|file| Handle::stdout().ok() == Some(file))
    };
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() || is_stdout())
}

fn refuse_input(output: Option<Handle>, name: &str, inputs: &[&Inspected]) -> Result<(), Error> {
    match inputs.iter().find(|input| output.is_some() && input.handle() == output) {
        Some(input) => Err(Error::Usage(format!(
            "cannot write {name}: it is the same file as the input {}",
            printable(&input.name)
        ))),
        None => Ok(()),
    }
}
