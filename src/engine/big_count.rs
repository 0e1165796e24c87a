//! One count, shared among whichever threads are idle.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, RwLock};

use rayon::ThreadPool;

use super::free_digits::FreeDigits;
use super::request::{Finding, Goal, Starts};
use super::shared_searchers::SharedSearchers;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::puzzle::Grid;

/// No one knows beforehand which parts of a search are large. So there are many more shares than
/// threads, and each is made of parts from all over the search.
const SHARES_PER_THREAD: usize = 64;
const PARTS_PER_SHARE: usize = 8;

struct BigCount {
    searchers: Arc<SharedSearchers>,
    cancel: Cancel,
    limit: u64,
    parts: Vec<Grid>,
    shares: usize,
    next_share: AtomicUsize,
    total: AtomicU64,
    /// Read-locked by each thread while it counts.
    counting: RwLock<()>,
}

/// The calling thread counts, and then waits only for shares that others have begun. Waiting inside
/// rayon would have it take on other work meanwhile, which may be a count that never ends.
pub fn count(
    puzzle: &Grid,
    limit: u64,
    searchers: &Arc<SharedSearchers>,
    pool: &ThreadPool,
    cancel: &Cancel,
) -> Result<u64, Error> {
    let shares = SHARES_PER_THREAD * pool.current_num_threads();
    let count = Arc::new(BigCount {
        searchers: searchers.clone(),
        cancel: cancel.clone(),
        limit,
        parts: divide(puzzle, PARTS_PER_SHARE * shares),
        shares,
        next_share: AtomicUsize::new(0),
        total: AtomicU64::new(0),
        counting: RwLock::new(()),
    });
    for helper in std::iter::repeat_n(count.clone(), pool.current_num_threads() - 1) {
        pool.spawn(move || helper.take_shares());
    }
    count.take_shares();
    drop(count.counting.write());

    let total = count.total.load(Relaxed);
    searchers.solutions.fetch_sub(total.saturating_sub(limit), Relaxed);
    if cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(total.min(limit)) }
}

impl BigCount {
    fn take_shares(&self) {
        let _counting = self.counting.read();
        let stop = |found| {
            self.total.fetch_add(found, Relaxed) + found >= self.limit || self.cancel.is_cancelled()
        };
        while let share = self.next_share.fetch_add(1, Relaxed)
            && share < self.shares
        {
            let parts: Vec<Grid> =
                self.parts.iter().copied().skip(share).step_by(self.shares).collect();
            let mut findings = vec![Finding::NOTHING; parts.len()];
            if self
                .searchers
                .search(Starts::Givens(&parts), Goal::count(self.limit), &mut findings, None, stop)
                .is_err()
            {
                return;
            }
        }
    }
}

/// About `wanted` puzzles that have between them each solution of `puzzle` once.
fn divide(puzzle: &Grid, wanted: usize) -> Vec<Grid> {
    let mut open = VecDeque::from_iter(FreeDigits::new(puzzle));
    let mut full = Vec::new();
    while open.len() + full.len() < wanted
        && let Some(state) = open.pop_front()
    {
        match state.blanks().min_by_key(|&cell| state.candidates(cell).size()) {
            None => full.push(state),
            Some(cell) => open.extend(state.candidates(cell).map(|digit| {
                let mut part = state;
                part.place(cell, digit);
                part
            })),
        }
    }
    open.iter().chain(&full).map(|state| *state.grid()).collect()
}
