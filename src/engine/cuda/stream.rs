//! One CUDA stream, with pinned and device memory for one batch.

use std::sync::Arc;

use cudarc::driver::sys::CUevent_flags::CU_EVENT_BLOCKING_SYNC;
use cudarc::driver::{
    CudaContext, CudaEvent, CudaFunction, CudaModule, CudaSlice, CudaStream, DriverError,
    LaunchConfig, PinnedHostSlice, PushKernelArg,
};

use crate::engine::request::{Finding, Goal};
use crate::puzzle::{CELLS, Grid};

// These four are as in `search.cu`.
const BOARD_WORDS: usize = 28;
const DEPTH: usize = 32;
const BLOCK: usize = 128;
const UNFINISHED: u32 = u32::MAX;

/// A thread takes a new puzzle as it ends one, so with several each a warp's threads end together.
const PUZZLES_PER_THREAD: usize = 8;

pub const DEVICE_BYTES_PER_PUZZLE: usize =
    CELLS + 4 + 4 * BOARD_WORDS * (1 + DEPTH / PUZZLES_PER_THREAD);

pub struct Stream {
    stream: Arc<CudaStream>,
    /// A thread sleeps on this. Waiting for the stream itself would spin.
    done: CudaEvent,
    kernels: [CudaFunction; 3],
    /// Puzzles go out and solutions come back in the same bytes.
    host_grids: PinnedHostSlice<u8>,
    host_results: PinnedHostSlice<u32>,
    grids: CudaSlice<u8>,
    /// Guesses above solutions, sixteen bits each.
    results: CudaSlice<u32>,
    boards: CudaSlice<u32>,
    stacks: CudaSlice<u32>,
    next_puzzle: CudaSlice<u32>,
}

fn launch_config(threads: usize) -> LaunchConfig {
    LaunchConfig {
        grid_dim: (threads.div_ceil(BLOCK) as u32, 1, 1),
        block_dim: (BLOCK as u32, 1, 1),
        shared_mem_bytes: 0,
    }
}

impl Stream {
    pub fn new(
        context: &Arc<CudaContext>,
        module: &Arc<CudaModule>,
        capacity: usize,
    ) -> Result<Self, DriverError> {
        let stream = context.new_stream()?;
        let threads = capacity.div_ceil(PUZZLES_PER_THREAD).next_multiple_of(BLOCK);
        // SAFETY: both are zeroed before anything reads them. The flags are 0 because the default is
        // write-combined memory, which the CPU reads slowly.
        let (host_grids, host_results) = unsafe {
            let mut grids = context.alloc_pinned_with_flags::<u8>(capacity * CELLS, 0)?;
            let mut results = context.alloc_pinned_with_flags::<u32>(capacity, 0)?;
            grids.as_mut_ptr()?.write_bytes(0, grids.len());
            results.as_mut_ptr()?.write_bytes(0, results.len());
            (grids, results)
        };
        Ok(Self {
            done: context.new_event(Some(CU_EVENT_BLOCKING_SYNC))?,
            kernels: [
                module.load_function("unpack")?,
                module.load_function("search")?,
                module.load_function("pack")?,
            ],
            host_grids,
            host_results,
            grids: stream.alloc_zeros(capacity * CELLS)?,
            results: stream.alloc_zeros(capacity)?,
            boards: stream.alloc_zeros(capacity * BOARD_WORDS)?,
            stacks: stream.alloc_zeros(threads * DEPTH * BOARD_WORDS)?,
            next_puzzle: stream.alloc_zeros(1)?,
            stream,
        })
    }

    /// Calls `hand_back` with the index of each puzzle that passed the budget.
    pub fn search(
        &mut self,
        puzzles: &[Grid],
        goal: Goal,
        findings: &mut [Finding],
        mut hand_back: impl FnMut(usize),
    ) -> Result<(), DriverError> {
        let (count, bytes) = (puzzles.len(), puzzles.len() * CELLS);
        let host_grids = &mut self.host_grids.as_mut_slice()?[..bytes];
        let host_results = &mut self.host_results.as_mut_slice()?[..count];
        host_grids
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(puzzles)
            .for_each(|(cells, puzzle)| *cells = puzzle.0);

        let (stream, [unpack, search, pack]) = (&self.stream, &self.kernels);
        let (length, limit) = (count as u32, u32::try_from(goal.limit).unwrap_or(u32::MAX));
        let mut enqueue = || {
            stream.memcpy_htod(&*host_grids, &mut self.grids)?;
            stream.memset_zeros(&mut self.next_puzzle)?;
            // SAFETY: the arguments are those of the kernels in `search.cu`. `count` is within the
            // capacity, or slicing would have failed above, and each search thread has a stack.
            unsafe {
                stream
                    .launch_builder(unpack)
                    .arg(&self.grids)
                    .arg(&mut self.boards)
                    .arg(&length)
                    .launch(launch_config(count))?;
                let mut call = stream.launch_builder(search);
                call.arg(&mut self.boards).arg(&mut self.results).arg(&length).arg(&limit);
                call.arg(&mut self.next_puzzle)
                    .arg(&mut self.stacks)
                    .launch(launch_config(count.div_ceil(PUZZLES_PER_THREAD)))?;
                if goal.keep_solution {
                    stream
                        .launch_builder(pack)
                        .arg(&self.boards)
                        .arg(&mut self.grids)
                        .arg(&length)
                        .launch(launch_config(bytes))?;
                    stream.memcpy_dtoh(&self.grids.slice(..bytes), &mut *host_grids)?;
                }
            }
            stream.memcpy_dtoh(&self.results.slice(..count), &mut *host_results)?;
            self.done.record(stream)
        };
        // Also after an error, no copy may still be using the host's memory.
        enqueue()
            .and_then(|()| self.done.synchronize())
            .inspect_err(|_| _ = stream.synchronize())?;

        let returned = host_results.iter().zip(host_grids.as_chunks().0);
        for (index, (finding, (&result, &cells))) in findings.iter_mut().zip(returned).enumerate() {
            *finding = Finding {
                solutions: (result & 0xffff).into(),
                guesses: (result >> 16).into(),
                solution: Grid(cells),
            };
            if result == UNFINISHED {
                finding.clear();
                hand_back(index);
            }
        }
        Ok(())
    }
}
