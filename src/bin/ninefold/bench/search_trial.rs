//! Times the search alone, from memory to memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{RecvTimeoutError, unbounded};

use super::blocks::Block;
use super::suite::Workload;
use super::timeline::Timeline;
use ninefold::internals::{Finding, Pool};
use ninefold::{Cancel, Error};

/// A run that is this late is given up. Under `mrv`, one puzzle may take that long.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct SearchTrial<'a> {
    workload: &'a Workload,
    pool: Arc<Pool>,
    blocks: Vec<Block>,
    next_block: AtomicUsize,
}

impl<'a> SearchTrial<'a> {
    pub fn new(workload: &'a Workload, pool: Arc<Pool>, block_size: usize) -> Self {
        Self { workload, pool, blocks: Block::deal(workload, block_size), next_block: 0.into() }
    }

    pub fn rewind(&self) {
        self.next_block.store(0, Relaxed);
    }

    /// Keeps every thread searching for `slices` times `slice`. `waiting` is called ten times a second,
    /// and its error ends the run. `None` if the run is given up.
    pub fn run(
        &self,
        slice: Duration,
        slices: u32,
        waiting: &dyn Fn() -> Result<()>,
    ) -> Result<Option<Timeline>> {
        let (threads, stop) = (self.pool.threads(), &Cancel::new());
        let (sender, receiver) = unbounded();
        let (blank, unfinished) = (&Timeline::start(slice, slices), &AtomicUsize::new(threads));
        self.pool.rayon()?.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, _| {
                _ = sender.send(self.search_on_this_thread(blank.clone(), unfinished, stop));
            });
            let mut total = blank.clone();
            let mut gather = || loop {
                match receiver.recv_timeout(Duration::from_millis(100)) {
                    Ok(timeline) => total.merge(&timeline?),
                    Err(RecvTimeoutError::Disconnected) => return Ok(true),
                    Err(_) if Instant::now() > blank.deadline() + PATIENCE => return Ok(false),
                    Err(_) => waiting()?,
                }
            };
            let is_whole: Result<bool> = gather();
            stop.cancel();
            Ok(is_whole?.then_some(total))
        })
    }

    /// Goes on until every thread is past the deadline, lest the last one have the machine to itself.
    fn search_on_this_thread(
        &self,
        mut timeline: Timeline,
        unfinished: &AtomicUsize,
        stop: &Cancel,
    ) -> Result<Timeline> {
        let mut findings = vec![Finding::NOTHING; self.blocks[0].puzzles.len()];
        let (mut before, mut is_finished) = (Instant::now(), false);
        while !stop.is_cancelled() {
            let block = &self.blocks[self.next_block.fetch_add(1, Relaxed) % self.blocks.len()];
            self.pool.search(&block.puzzles, self.workload.goal(), &mut findings, stop)?;
            block.check_total(&findings)?;
            let now = Instant::now();
            timeline.add(before..now, findings.len());
            before = now;
            if !is_finished && now >= timeline.deadline() {
                is_finished = true;
                unfinished.fetch_sub(1, Relaxed);
            }
            if unfinished.load(Relaxed) == 0 {
                self.workload.check(&block.places, &findings)?;
                return Ok(timeline);
            }
        }
        Err(Error::Cancelled.into())
    }
}
