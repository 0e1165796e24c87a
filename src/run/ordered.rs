//! Runs pieces of work on the pool and hands their results back in order, within a memory budget.
//!
//! Results are heard of as they finish, not only when their turn comes. So while one piece is slow,
//! the other threads go on for as long as the results that wait behind it fit the budget.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, Sender, unbounded};

use super::bell::Bell;
use crate::cancel::Cancel;
use crate::engine::Pool;
use crate::error::Error;
use crate::read::{Blocks, Idle, TICK};

/// Long enough that lanes running dry at a piece's end cost about 1%, and short enough that the
/// threads finish together.
const PIECE_TIME: Duration = Duration::from_millis(8);

/// A piece's result, which may have to wait its turn.
pub trait Product: Send + 'static {
    /// The memory that it holds meanwhile.
    fn bytes(&self) -> usize;

    /// How much work it stands for, in the unit of [`Ordered::next_size`]. `None` if there was more than
    /// one piece could do.
    fn size(&self) -> Option<usize>;
}

/// How far a piece's work has got.
pub enum Stage<T> {
    Done(T),
    Halfway(Halfway<T>),
}

/// A piece with a step that must follow the same step of all the pieces before it.
pub struct Halfway<T> {
    /// It runs on the calling thread, and gives the rest of the work.
    pub step: Step<T>,
    /// As for a [`Product`].
    pub bytes: usize,
    pub size: Option<usize>,
    /// Whether the pieces after it do not count, so that their steps must not run.
    pub is_last: bool,
}

pub type Work<T> = Box<dyn FnOnce(&Worker<T>) -> Result<Stage<T>, Error> + Send>;
pub type Step<T> = Box<dyn FnOnce(Idle<'_>) -> Result<Work<T>, Error> + Send>;

/// A place in the order. The pieces that follow from one that was spawned come before the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    spawned: u64,
    follower: u64,
}

const AFTER_ALL: Place = Place { spawned: u64::MAX, follower: 0 };

enum Message<T> {
    Follower(Place, Work<T>),
    Ended(Place, Duration, std::thread::Result<Result<Stage<T>, Error>>),
}

/// What a piece has to work with.
pub struct Worker<T> {
    pub pool: Arc<Pool>,
    /// Raised when no one will read the result.
    pub cancel: Cancel,
    place: Place,
    sender: Sender<Message<T>>,
    bell: Arc<Bell>,
}

impl<T> Worker<T> {
    /// Adds a piece right after this one, at most once. It may start before this one ends.
    pub fn follow_with(
        &self,
        work: impl FnOnce(&Self) -> Result<Stage<T>, Error> + Send + 'static,
    ) {
        let place = Place { follower: self.place.follower + 1, ..self.place };
        // No one listens if the work was abandoned.
        _ = self.sender.send(Message::Follower(place, Box::new(work)));
        self.bell.ring();
    }

    fn run(self, work: Work<T>) {
        let start = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(|| work(&self)));
        _ = self.sender.send(Message::Ended(self.place, start.elapsed(), result));
        self.bell.note_end();
    }
}

pub struct Ordered<T> {
    pool: Arc<Pool>,
    /// Raised on drop, to end the work whose results no one will read.
    abandon: Cancel,
    sender: Sender<Message<T>>,
    receiver: Receiver<Message<T>>,
    bell: Arc<Bell>,
    /// Of every piece that is not yet popped, whether it waits, runs or has ended.
    results: BTreeMap<Place, Option<Result<T, Error>>>,
    waiting: BTreeMap<Place, Work<T>>,
    halfway: BTreeMap<Place, Halfway<T>>,
    /// The last piece whose step has run.
    stepped: Place,
    spawned: u64,
    running: usize,
    held_bytes: usize,
    size: usize,
    largest: usize,
}

impl<T: Product> Ordered<T> {
    /// Pieces start at size `first` and never pass `largest`, in whatever unit the caller cuts them.
    pub fn new(pool: Arc<Pool>, first: usize, largest: usize) -> Self {
        // No more than two messages can be on their way for each piece that is running.
        let (sender, receiver) = unbounded();
        let (abandon, results, waiting, spawned, running, held_bytes) = Default::default();
        let size = first.min(largest);
        Self {
            pool,
            abandon,
            sender,
            receiver,
            bell: Arc::default(),
            results,
            waiting,
            halfway: BTreeMap::new(),
            stepped: Place::default(),
            spawned,
            running,
            held_bytes,
            size,
            largest,
        }
    }

    /// Abandons every piece that is not yet popped.
    pub fn clear(&mut self) {
        *self = Self::new(self.pool.clone(), self.size, self.largest);
    }

    /// Has a worker drop what is slow to drop.
    pub fn discard(&self, litter: impl Send + 'static) {
        self.pool.rayon().spawn(move || drop(litter));
    }

    /// The size that should take [`PIECE_TIME`], judging by the latest piece. A puzzle costs from tens
    /// of nanoseconds to seconds, so no fixed size would do.
    pub fn next_size(&self) -> usize {
        self.size
    }

    pub fn has_room(&self) -> bool {
        let threads = self.pool.threads();
        // A GPU's results are large, and behind one slow batch its other streams must go on.
        let mebibytes = 16 + threads * if self.needs_full_pieces() { 24 } else { 4 };
        self.running < self.most_running() && self.held_bytes < mebibytes << 20
    }

    /// It includes pieces that are queued. Those keep the threads busy while the calling one writes, and let
    /// it wake less often.
    pub fn most_running(&self) -> usize {
        let threads = self.pool.threads();
        let fewest_queued = if threads == 1 || self.needs_full_pieces() { 1 } else { 4 };
        threads + threads.max(fewest_queued)
    }

    /// A GPU needs full batches, however long they take.
    pub fn needs_full_pieces(&self) -> bool {
        self.pool.gpu().is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    /// Whether so few pieces are unpopped that the threads could soon be without one.
    pub fn is_short(&self) -> bool {
        self.results.len() <= self.pool.threads()
    }

    /// Adds a piece after all the others.
    pub fn spawn(
        &mut self,
        work: impl FnOnce(&Worker<T>) -> Result<Stage<T>, Error> + Send + 'static,
    ) {
        let place = self.next_place();
        self.start(place, Box::new(work));
    }

    /// The same, but on the calling thread: for a piece that takes less time than waking another.
    pub fn run_here(
        &mut self,
        work: impl FnOnce(&Worker<T>) -> Result<Stage<T>, Error> + Send + 'static,
    ) {
        let place = self.next_place();
        self.worker(place).run(Box::new(work));
    }

    fn next_place(&mut self) -> Place {
        self.spawned += 1;
        Place { spawned: self.spawned, follower: 0 }
    }

    fn worker(&mut self, place: Place) -> Worker<T> {
        self.results.insert(place, None);
        self.running += 1;
        Worker {
            pool: self.pool.clone(),
            cancel: self.abandon.clone(),
            place,
            sender: self.sender.clone(),
            bell: self.bell.clone(),
        }
    }

    fn start(&mut self, place: Place, work: Work<T>) {
        let worker = self.worker(place);
        self.pool.rayon().spawn(move || worker.run(work));
    }

    /// The next result in order, if it is there.
    pub fn pop(&mut self) -> Option<Result<T, Error>> {
        let result = self.results.first_entry().filter(|first| first.get().is_some())?.remove()?;
        self.held_bytes -= result.as_ref().map_or(0, T::bytes);
        Some(result)
    }

    /// Takes in the results that have come, and starts the followers that there is then room for.
    pub fn collect(&mut self, idle: Idle<'_>) {
        while let Ok(message) = self.receiver.try_recv() {
            self.hear(message);
        }
        self.run_steps(idle);
        // Those next in turn start whatever is held, since all that is held waits for them.
        while let Some(&place) = self.waiting.keys().next()
            && (self.has_room()
                || self.results.keys().take(self.pool.threads()).any(|&it| it == place))
            && let Some(work) = self.waiting.remove(&place)
        {
            self.start(place, work);
        }
    }

    fn hear(&mut self, message: Message<T>) {
        match message {
            Message::Follower(place, work) => {
                self.results.insert(place, None);
                self.waiting.insert(place, work);
            }
            Message::Ended(place, time, result) => {
                let result = result.unwrap_or_else(|panic| resume_unwind(panic));
                self.running -= 1;
                self.take_in(place, time, result);
            }
        }
    }

    fn take_in(&mut self, place: Place, time: Duration, result: Result<Stage<T>, Error>) {
        match result {
            Ok(Stage::Halfway(piece)) => {
                self.held_bytes += piece.bytes;
                self.pace(piece.size, time);
                self.halfway.insert(place, piece);
            }
            Ok(Stage::Done(product)) => {
                self.held_bytes += product.bytes();
                if place > self.stepped {
                    self.pace(product.size(), time);
                }
                self.results.insert(place, Some(Ok(product)));
            }
            Err(error) => _ = self.results.insert(place, Some(Err(error))),
        }
    }

    fn run_steps(&mut self, idle: Idle<'_>) {
        while let Some((&place, _)) = self.results.range((Excluded(self.stepped), Unbounded)).next()
            && let Some(piece) = self.halfway.remove(&place)
        {
            self.held_bytes -= piece.bytes;
            let rest = (piece.step)(idle);
            self.stepped = if piece.is_last || rest.is_err() { AFTER_ALL } else { place };
            match rest {
                Ok(work) => self.start(place, work),
                Err(error) => _ = self.results.insert(place, Some(Err(error))),
            }
        }
    }

    fn pace(&mut self, size: Option<usize>, time: Duration) {
        let paced = match size {
            None => self.size / 2,
            Some(_) if self.needs_full_pieces() => usize::MAX,
            Some(size) => (size as f64 * PIECE_TIME.div_duration_f64(time)) as usize,
        };
        self.size = paced.min(4 * self.size).clamp(1, self.largest);
    }

    /// Waits a moment for results to collect, or for a block of input.
    pub fn wait(&self, blocks: Option<&Blocks>) {
        let Some(blocks) = blocks else {
            // There is no hurry while pieces are queued for the threads.
            let queued = self.running.saturating_sub(self.pool.threads());
            return self.bell.sleep(queued.max(1), TICK, || !self.receiver.is_empty());
        };
        let mut select = Select::new();
        select.recv(&self.receiver);
        select.recv(blocks);
        _ = select.ready_timeout(TICK);
    }
}

impl<T> Drop for Ordered<T> {
    fn drop(&mut self) {
        self.abandon.cancel();
    }
}
