//! Where a job's bytes go: to a writer, or to a partial file.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use same_file::Handle;

use super::resume::{Mark, Partial, PartialPaths, Signature};
use crate::error::{Error, printable, shown};
use crate::read::{Inspected, is_regular, is_windows_pipe};

/// Where a job is asked to write.
pub enum Target<'a> {
    Writer(Box<dyn Write + 'a>),
    /// Standard output, by way of this writer.
    Stdout(Box<dyn Write + 'a>),
    File(&'a Path),
}

pub enum Outlet<'a> {
    Direct { name: String, writer: BufWriter<Box<dyn Write + 'a>>, is_terminal: bool },
    Partial(Partial),
}

impl<'a> Outlet<'a> {
    /// Also says where to go on from.
    pub fn open(
        target: Target<'a>,
        inputs: &[&Inspected],
        signature: &Signature,
        resume: bool,
    ) -> Result<(Self, Mark), Error> {
        let is_terminal = matches!(target, Target::Stdout(_)) && io::stdout().is_terminal();
        let (name, writer) = match target {
            Target::Writer(writer) => ("the output".into(), writer),
            Target::Stdout(writer) => {
                refuse_input(Handle::stdout().ok().filter(is_regular), "standard output", inputs)?;
                ("standard output".into(), writer)
            }
            Target::File(path) => {
                for path in PartialPaths::of(path).all().into_iter().filter(|path| path.is_file()) {
                    refuse_input(Handle::from_path(path).ok(), &shown(path), inputs)?;
                }
                if !is_direct(path) {
                    return Partial::open(path, signature, resume)
                        .map(|(it, mark)| (Self::Partial(it), mark));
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
        Ok((Self::Direct { name, writer: BufWriter::new(writer), is_terminal }, Mark::default()))
    }

    pub fn nowhere() -> Self {
        let writer = BufWriter::new(Box::new(io::sink()) as Box<dyn Write>);
        Self::Direct { name: "nothing".into(), writer, is_terminal: false }
    }

    pub fn failure(&self, cause: io::Error) -> Error {
        let name = match self {
            Self::Direct { name, .. } => name.clone(),
            Self::Partial(partial) => partial.name(),
        };
        Error::Write { name, cause }
    }
}

impl Write for Outlet<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Direct { writer, .. } => writer.write(bytes),
            Self::Partial(partial) => partial.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Direct { writer, .. } => writer.flush(),
            Self::Partial(_) => Ok(()),
        }
    }
}

/// Devices, pipes and `/dev/stdout`, whatever that leads to, cannot be replaced by renaming.
fn is_direct(path: &Path) -> bool {
    let is_stdout = || {
        path.is_symlink()
            && Handle::from_path(path).ok().is_some_and(|file| Handle::stdout().ok() == Some(file))
    };
    is_windows_pipe(path)
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() || is_stdout())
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
