//! Writes a job's rows in their frame, and keeps the mark of how far they have got.

use std::io::{self, Write};

use crc32fast::Hasher;

use super::outlet::Outlet;
use super::resume::{Mark, OTHER_INPUT, extended};
use super::summary::Summary;
use crate::error::Error;
use crate::write::{Compression, Extent, Frame};

pub struct Writer<'a> {
    outlet: Outlet<'a>,
    frame: Frame,
    compression: Option<Compression>,
    /// How far the job has got. Whoever writes keeps the input's side of it.
    pub mark: Mark,
    /// The latest point that the job could go on from.
    committed: Mark,
    resumed: u64,
    can_resume: bool,
}

impl<'a> Writer<'a> {
    pub fn new(outlet: Outlet<'a>, mark: Mark, compression: Option<Compression>) -> Self {
        let (committed, resumed) = (mark.clone(), mark.tally.totals.puzzles);
        Self {
            outlet,
            frame: Frame::default(),
            compression,
            mark,
            committed,
            resumed,
            can_resume: true,
        }
    }

    /// Declares that the output is of no use until it is whole.
    pub fn forgo_resuming(&mut self) {
        self.can_resume = false;
        if let Outlet::Partial(partial) = &mut self.outlet {
            partial.forgo_resuming();
        }
    }

    /// Takes the frame that the rows will go in. Nothing is written until the first of them, or the end.
    pub fn start(&mut self, frame: io::Result<Frame>, resume: bool) -> Result<(), Error> {
        self.frame = frame.map_err(|cause| self.outlet.failure(cause))?;
        if self.frame.container.is_some() {
            self.forgo_resuming();
        }
        let refusal = match &self.frame {
            Frame { container: Some(_), .. } if resume => {
                "Parquet and .npz end with an index of all their rows, so they cannot be resumed; write CSV, and convert that"
            }
            Frame { container: Some(_), .. } | Frame { final_header: Some(_), .. }
                if self.compression.is_some() =>
            {
                "only text is compressed by the output's name, and this format is not text"
            }
            Frame { container: Some(_), .. }
                if matches!(self.outlet, Outlet::Direct { is_terminal: true, .. }) =>
            {
                "this format is not for a terminal: give -o FILE"
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(refusal.into()))
    }

    pub fn can_seek(&self) -> bool {
        matches!(self.outlet, Outlet::Partial(_))
    }

    /// Whether checksums are worth their time.
    pub fn is_resumable(&self) -> bool {
        self.can_seek() && self.can_resume
    }

    /// Takes some of what follows the last input's last record.
    pub fn write_ending(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if self.frame.keeps_ending { self.write_plain(bytes) } else { Ok(()) }
    }

    /// What the user should hear before the job starts.
    pub fn warning(&self) -> Option<String> {
        match &self.outlet {
            Outlet::Partial(partial) => partial.warning(),
            Outlet::Direct { .. } => None,
        }
    }

    pub fn other_input(&self) -> Error {
        match &self.outlet {
            Outlet::Partial(partial) => partial.refusal(OTHER_INPUT),
            Outlet::Direct { .. } => unreachable!("only a partial file is resumed"),
        }
    }

    /// Writes what an encoder has made of some `batches`, which is compressed already if it is to be.
    pub fn write_rows(
        &mut self,
        bytes: &mut Vec<u8>,
        checksum: &Hasher,
        batches: &[Extent],
    ) -> Result<(), Error> {
        self.write_header()?;
        let rows: u64 = batches.iter().map(|batch| batch.rows).sum();
        if rows > 0 && self.mark.rows > 0 {
            self.write_plain(&self.frame.joint.clone())?;
        }
        self.mark.rows += rows;
        match &mut self.frame.container {
            Some(container) => container
                .add(bytes, batches, &mut self.outlet)
                .map_err(|it| self.outlet.failure(it)),
            None => self.write(bytes, checksum),
        }
    }

    fn write_header(&mut self) -> Result<(), Error> {
        let header = std::mem::take(&mut self.frame.header);
        if self.mark.written == 0 { self.write_plain(&header) } else { Ok(()) }
    }

    /// Writes bytes that are no rows.
    fn write_plain(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if bytes.is_empty() { Ok(()) } else { self.compress_and_write(bytes) }
    }

    fn compress_and_write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let (mut packed, mut checksum) = (Vec::new(), Hasher::new());
        if let Some(compression) = self.compression {
            compression.pack(bytes, &mut packed).map_err(|cause| self.outlet.failure(cause))?;
        }
        let bytes = if self.compression.is_some() { &packed } else { bytes };
        checksum.update(bytes);
        self.write(bytes, &checksum)
    }

    fn write(&mut self, bytes: &[u8], checksum: &Hasher) -> Result<(), Error> {
        self.outlet.write_all(bytes).map_err(|cause| self.outlet.failure(cause))?;
        self.mark.written += bytes.len() as u64;
        self.mark.output_checksum = extended(self.mark.output_checksum, checksum);
        Ok(())
    }

    /// Declares that what is written answers the input up to `self.mark`.
    pub fn commit(&mut self) -> Result<(), Error> {
        match &mut self.outlet {
            Outlet::Partial(partial) if self.can_resume => {
                self.committed.clone_from(&self.mark);
                partial.reach(&self.mark)
            }
            _ => Ok(()),
        }
    }

    /// Passes on what is buffered, since the reader may be waiting for it before it sends more.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.outlet.flush().map_err(|cause| self.outlet.failure(cause))
    }

    fn end_frame(&mut self) -> Result<(), Error> {
        self.write_header()?;
        match &mut self.frame.container {
            Some(container) => {
                container.finish(&mut self.outlet).map_err(|it| self.outlet.failure(it))
            }
            // An empty file is no archive.
            None if self.mark.written == 0 => self.compress_and_write(&[]),
            None => Ok(()),
        }
    }

    /// Ends the output as the job's `result` deserves.
    pub fn close(mut self, result: Result<(), Error>) -> Result<Summary, Error> {
        let result = result.and_then(|()| self.end_frame()).and(self.flush());
        let header = self.frame.final_header.map(|header| header(self.mark.rows));
        match (self.outlet, &result) {
            (Outlet::Partial(partial), Ok(())) => partial.finish(&header.unwrap_or_default())?,
            (Outlet::Partial(partial), Err(_)) => partial.abandon(&self.committed),
            (Outlet::Direct { .. }, _) => {}
        }
        result.map(|()| Summary { totals: self.mark.tally.totals, resumed: self.resumed })
    }
}
