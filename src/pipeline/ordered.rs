//! Runs pieces of work on the pool and hands their results back in order, within a memory budget.
//!
//! Results are heard of as they finish, not only when their turn comes. So while one piece is slow,
//! the other threads go on for as long as the results that wait behind it fit the budget.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, Sender, unbounded};

use super::source::TICK;
use super::stream::Blocks;
use crate::engine::Crew;
use crate::{Cancel, Error};

/// Long enough that lanes running dry at a piece's end cost about 1%, and short enough that the
/// threads finish together.
const PIECE_TIME: Duration = Duration::from_millis(8);

/// A result that may have to wait its turn.
pub trait Held: Send + 'static {
    fn bytes(&self) -> usize;
}

struct Finished<T> {
    number: u64,
    size: usize,
    time: Duration,
    result: std::thread::Result<Result<T, Error>>,
}

pub struct Ordered<T> {
    crew: Arc<Crew>,
    /// Raised on drop, to end the work whose results no one will read.
    abandon: Cancel,
    sender: Sender<Finished<T>>,
    receiver: Receiver<Finished<T>>,
    slots: VecDeque<Option<Result<T, Error>>>,
    popped: u64,
    running: usize,
    held_bytes: usize,
    size: usize,
    largest: usize,
}

impl<T: Held> Ordered<T> {
    /// Pieces start at size `first` and never pass `largest`, in whatever unit the caller cuts them.
    pub fn new(crew: Arc<Crew>, first: usize, largest: usize) -> Self {
        // No more results can be on their way than pieces are running.
        let (sender, receiver) = unbounded();
        let size = first.min(largest);
        Self {
            crew,
            abandon: Cancel::new(),
            sender,
            receiver,
            slots: VecDeque::new(),
            popped: 0,
            running: 0,
            held_bytes: 0,
            size,
            largest,
        }
    }

    /// The size that should take [`PIECE_TIME`], judging by the latest piece. A puzzle costs from tens
    /// of nanoseconds to seconds, so no fixed size would do.
    pub fn next_size(&self) -> usize {
        self.size
    }

    pub fn has_room(&self) -> bool {
        let threads = self.crew.threads();
        self.running < 2 * threads && self.held_bytes < (16 + 4 * threads) << 20
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn spawn(
        &mut self,
        size: usize,
        work: impl FnOnce(&Crew, &Cancel) -> Result<T, Error> + Send + 'static,
    ) {
        let number = self.popped + self.slots.len() as u64;
        self.slots.push_back(None);
        self.running += 1;
        let (crew, abandon, sender) =
            (self.crew.clone(), self.abandon.clone(), self.sender.clone());
        self.crew.pool().spawn(move || {
            let start = Instant::now();
            let result = catch_unwind(AssertUnwindSafe(|| work(&crew, &abandon)));
            // No one listens if the work was abandoned.
            _ = sender.send(Finished { number, size, time: start.elapsed(), result });
        });
    }

    /// The next result in order, if it is there.
    pub fn pop(&mut self) -> Option<Result<T, Error>> {
        let result = self.slots.front_mut()?.take()?;
        self.slots.pop_front();
        self.popped += 1;
        self.held_bytes -= result.as_ref().map_or(0, T::bytes);
        Some(result)
    }

    /// Takes in the results that have come, which makes room for more work.
    pub fn collect(&mut self) {
        while let Ok(Finished { number, size, time, result }) = self.receiver.try_recv() {
            let result = result.unwrap_or_else(|panic| resume_unwind(panic));
            self.running -= 1;
            self.held_bytes += result.as_ref().map_or(0, T::bytes);
            self.slots[(number - self.popped) as usize] = Some(result);
            // A GPU needs full batches, however long they take.
            let paced = match self.crew.gpu() {
                Some(_) => usize::MAX,
                None => (size as f64 * PIECE_TIME.div_duration_f64(time)) as usize,
            };
            self.size = paced.min(4 * self.size).clamp(1, self.largest);
        }
    }

    /// Waits a moment for a result, or for a block of input.
    pub fn wait(&self, blocks: Option<&Blocks>) {
        let mut select = Select::new();
        select.recv(&self.receiver);
        blocks.map(|blocks| select.recv(blocks));
        _ = select.ready_timeout(TICK);
    }
}

impl<T> Drop for Ordered<T> {
    fn drop(&mut self) {
        self.abandon.cancel();
    }
}
