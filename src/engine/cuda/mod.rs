//! The search on an NVIDIA GPU, one puzzle a thread. `search.cu` is its device side.
//!
//! Each worker thread sends its batch down a stream of its own and sleeps. While it does, the others
//! parse, copy and print, and that is how all of those overlap.

mod stream;

use std::sync::Arc;

use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{CudaContext, CudaModule, DriverError};
use cudarc::nvrtc::Ptx;

use super::request::{Finding, Goal};
use crate::error::Error;
use crate::puzzle::Grid;
use crate::stash::Stash;
use stream::{DEVICE_BYTES_PER_PUZZLE, Stream};

const PTX: &str = include_str!("search.ptx");
/// The puzzles in all streams' batches together. They keep host memory to about 1 GiB.
const MOST_PUZZLES: usize = 1 << 20;
const LARGEST_BATCH: usize = 1 << 17;
const SMALLEST_BATCH: usize = 1 << 10;

pub struct Gpu {
    context: Arc<CudaContext>,
    module: Arc<CudaModule>,
    batch_size: usize,
    streams: Stash<Stream>,
}

impl Gpu {
    /// Enough streams to fill the largest cards, although each spends much of its time on the host.
    pub const MOST_THREADS: usize = 16;

    /// Opens the first card.
    pub fn open(streams: usize) -> Result<Self, Error> {
        // SAFETY: this only tries to load the driver's library. Any other call would panic without it.
        if !unsafe { sys::is_culib_present() } {
            return Err(Error::Backend(
                "the cuda back end needs an NVIDIA driver, and none is installed".into(),
            ));
        }
        let context = CudaContext::new(0).map_err(|error| match error.0 {
            CUresult::CUDA_ERROR_NO_DEVICE => {
                Error::Backend("the NVIDIA driver is installed, but it finds no card".into())
            }
            _ => failure(error),
        })?;
        let module = context.load_module(Ptx::from_src(PTX)).map_err(failure)?;
        let (free, _) = context.mem_get_info().map_err(failure)?;
        let batch_size = fitting_batch(free, streams);
        if batch_size < SMALLEST_BATCH {
            return Err(Error::Backend(format!(
                "the card has too little free memory ({} MiB)",
                free >> 20
            )));
        }
        Ok(Self { context, module, batch_size, streams: Stash::default() })
    }

    pub fn name(&self) -> String {
        self.context.name().unwrap_or_else(|_| "unknown card".into())
    }

    pub fn batch_size(&self) -> usize {
        self.batch_size
    }

    /// Returns the indices of the puzzles that passed the card's budget, whose findings are empty.
    pub fn search(
        &self,
        puzzles: &[Grid],
        goal: Goal,
        findings: &mut [Finding],
    ) -> Result<Vec<usize>, Error> {
        let new = || Stream::new(&self.context, &self.module, self.batch_size);
        let mut stream = self.streams.take().map_or_else(new, Ok).map_err(failure)?;
        let mut unfinished = Vec::new();
        let batches = puzzles.chunks(self.batch_size).zip(findings.chunks_mut(self.batch_size));
        for (number, (puzzles, findings)) in batches.enumerate() {
            let hand_back = |index| unfinished.push(number * self.batch_size + index);
            stream.search(puzzles, goal, findings, hand_back).map_err(failure)?;
        }
        self.streams.put(stream);
        Ok(unfinished)
    }
}

/// The batches leave half of the card's free memory to others.
fn fitting_batch(free_bytes: usize, streams: usize) -> usize {
    let puzzles = MOST_PUZZLES.min(free_bytes / 2 / DEVICE_BYTES_PER_PUZZLE);
    LARGEST_BATCH.min(puzzles / streams)
}

fn failure(error: DriverError) -> Error {
    let meaning = error.error_string().map(|text| text.to_string_lossy()).unwrap_or_default();
    Error::Backend(format!("the GPU failed: {meaning} ({:?})", error.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn more_streams_get_smaller_batches_and_so_do_small_cards() {
        let cases = [(80 << 30, 1), (80 << 30, 8), (80 << 30, 16), (512 << 20, 16)];
        let batches = cases.map(|(free_bytes, streams)| super::fitting_batch(free_bytes, streams));
        assert_eq!(batches, [131_072, 131_072, 65_536, 26_011]);
    }

    #[test]
    fn the_ptx_is_built_from_todays_source() {
        let checksum = crc32fast::hash(include_str!("search.cu").replace('\r', "").as_bytes());
        let expected =
            format!("// Built by scripts/build-ptx from search.cu with CRC-32 {checksum:08x}.");
        assert_eq!(super::PTX.lines().next(), Some(&*expected), "run scripts/build-ptx");
    }
}
