//! Runs pieces of work on the pool and hands their results back in order, within a memory budget.
//!
//! Results are heard of as they finish, not only when their turn comes. So while one piece is slow,
//! the other threads go on for as long as the results that wait behind it fit the budget.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Select, unbounded};

use super::bell::Bell;
use super::turnstile::{Place, Turnstile};
use super::worker::{Message, Shared, Stage, Weight, Work, Worker};
use crate::cancel::Cancel;
use crate::engine::Pool;
use crate::error::Error;
use crate::read::{Blocks, TICK};

/// Long enough that lanes running dry at a piece's end cost about 1%, and short enough that the
/// threads finish together.
pub const PIECE_TIME: Duration = Duration::from_millis(8);

/// Into how many pieces the work is cut at the least, for each thread, so that all finish together.
pub const PIECES_PER_THREAD: usize = 8;

/// So few puzzles are solved sooner than another thread wakes.
pub const FEW: usize = 16;

/// A piece's result, which may have to wait its turn.
pub trait Product: Send + 'static {
    /// The memory that it holds meanwhile.
    fn bytes(&self) -> usize;

    /// How much work it stands for, in the unit of [`Ordered::next_size`]. `None` if there was more than
    /// one piece could do.
    fn size(&self) -> Option<usize>;
}

pub struct Ordered<T> {
    pool: Arc<Pool>,
    /// Raised on drop, to end the work whose results no one will read.
    abandon: Cancel,
    shared: Arc<Shared<T>>,
    receiver: Receiver<Message<T>>,
    /// Of every piece that is not yet popped, whether it waits, runs or has ended.
    results: BTreeMap<Place, Option<Result<T, Error>>>,
    waiting: BTreeMap<Place, Work<T>>,
    next_place: Place,
    /// It leaves out pieces that have made way. Until they end, those count as `held_bytes`.
    running: usize,
    /// The pieces that have made way and not yet ended.
    parked: usize,
    held_bytes: usize,
    size: usize,
    largest: usize,
}

impl<T: Product> Ordered<T> {
    /// Pieces start at size `first` and never pass `largest`, in whatever unit the caller cuts them.
    pub fn new(pool: Arc<Pool>, first: usize, largest: usize) -> Self {
        // No more than three messages can be on their way for each piece.
        let (sender, receiver) = unbounded();
        let (abandon, results, waiting, next_place, running, parked, held_bytes) =
            Default::default();
        Self {
            pool,
            abandon,
            shared: Arc::new(Shared { sender, bell: Bell::default(), turnstile: Turnstile::new() }),
            receiver,
            results,
            waiting,
            next_place,
            running,
            parked,
            held_bytes,
            size: first.min(largest),
            largest,
        }
    }

    /// Abandons every piece that is not yet popped.
    pub fn clear(&mut self) {
        *self = Self::new(self.pool.clone(), self.size, self.largest);
    }

    /// Has a worker drop what is slow to drop.
    pub fn discard(&self, litter: impl Send + 'static) {
        self.pool.discard(litter);
    }

    /// The size that should take [`PIECE_TIME`], judging by the latest piece. A puzzle costs from tens
    /// of nanoseconds to seconds, so no fixed size would do.
    pub fn next_size(&self) -> usize {
        self.size
    }

    /// Up to `stretch` times that size, while so much is `left` that the threads need not yet finish together.
    pub fn stretched_size(&self, stretch: u32, left: usize) -> usize {
        // A short run need not count the cores.
        if left <= self.largest {
            return self.size;
        }
        let stretched = self.largest.min(self.size * stretch as usize);
        (left / (PIECES_PER_THREAD * self.pool.threads())).clamp(self.size, stretched)
    }

    pub fn has_room(&self) -> bool {
        // The first test spares a short run from counting the cores.
        self.is_empty() || self.running < self.most_running() && self.is_within_budget()
    }

    fn is_within_budget(&self) -> bool {
        // A GPU's results are large, and behind one slow batch its other streams must go on.
        let mebibytes = if self.needs_full_pieces() { 208 } else { 16 + 4 * self.pool.threads() };
        self.held_bytes < mebibytes << 20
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
        self.results.len() <= 2 * self.pool.threads()
    }

    /// Adds a piece after all the others.
    pub fn spawn(
        &mut self,
        work: impl FnOnce(&Worker<T>) -> Result<Stage<T>, Error> + Send + 'static,
    ) {
        let place = self.take_place();
        self.worker(place).spawn(Box::new(work));
    }

    /// Whether a piece of [`FEW`] grids could be [run here](Self::run_here). Nothing can cancel it meanwhile,
    /// and the other engines may take seconds.
    pub fn may_run_here(&self) -> bool {
        self.is_empty() && self.pool.is_quick_on_the_cpu()
    }

    /// Adds a piece and does it on the calling thread, if that takes less time than to start or wake another.
    pub fn run_here(
        &mut self,
        work: impl FnOnce(&Worker<T>) -> Result<Stage<T>, Error> + Send + 'static,
    ) {
        let place = self.take_place();
        self.worker(place).run(Box::new(work));
        self.collect();
    }

    fn take_place(&mut self) -> Place {
        let place = self.next_place;
        self.next_place = place.next_spawned();
        place
    }

    fn worker(&mut self, place: Place) -> Worker<T> {
        self.results.insert(place, None);
        self.running += 1;
        Worker::new(self.pool.clone(), self.abandon.clone(), self.shared.clone(), place)
    }

    /// The next result in order, if it is there.
    pub fn pop(&mut self) -> Option<Result<T, Error>> {
        let result = self.results.first_entry().filter(|first| first.get().is_some())?.remove()?;
        self.held_bytes -= result.as_ref().map_or(0, T::bytes);
        Some(result)
    }

    /// Takes in the results that have come, and starts the followers that there is then room for.
    pub fn collect(&mut self) {
        while let Ok(message) = self.receiver.try_recv() {
            self.hear(message);
        }
        // Those next in turn start whatever is held, since all that is held waits for them.
        while let Some(&place) = self.waiting.keys().next()
            && (self.has_room()
                || self.results.keys().take(self.pool.threads()).any(|&it| it == place))
            && let Some(work) = self.waiting.remove(&place)
        {
            self.worker(place).spawn(work);
        }
    }

    fn hear(&mut self, message: Message<T>) {
        match message {
            Message::Follower(place, work) => {
                self.results.insert(place, None);
                self.waiting.insert(place, work);
            }
            Message::Parked(Weight { bytes, size }, time) => {
                self.running -= 1;
                self.parked += 1;
                self.held_bytes += bytes;
                self.pace(size, time);
            }
            Message::Ended { place, time, parked_bytes, outcome } => {
                let result = outcome.unwrap_or_else(|panic| resume_unwind(panic));
                if let Some(bytes) = parked_bytes {
                    self.parked -= 1;
                    self.held_bytes -= bytes;
                } else {
                    self.running -= 1;
                    result.iter().for_each(|product| self.pace(product.size(), time));
                }
                self.held_bytes += result.as_ref().map_or(0, T::bytes);
                self.results.insert(place, Some(result));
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
        // A step that waits on a worker may be all that keeps its own pieces from running.
        if self.pool.run_own_work() {
            return;
        }
        let Some(blocks) = blocks else {
            let has_news = || !self.receiver.is_empty();
            return self.shared.bell.sleep(self.ends_to_await(), TICK, has_news);
        };
        let mut select = Select::new();
        select.recv(&self.receiver);
        select.recv(blocks);
        _ = select.ready_timeout(TICK);
    }

    /// There is no hurry while pieces are queued for the threads, or fill the budget as they await their step.
    fn ends_to_await(&self) -> usize {
        let queued = self.running.saturating_sub(self.pool.threads());
        let is_step_behind = self.waiting.is_empty() && !self.is_within_budget();
        queued.max(if is_step_behind { self.parked / 2 } else { 0 }).max(1)
    }
}

impl<T> Drop for Ordered<T> {
    fn drop(&mut self) {
        self.abandon.cancel();
        self.shared.turnstile.close();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::run::worker::{Halfway, Step};
    use crate::testing::pool;

    const MEBIBYTE: usize = 1 << 20;

    /// It claims to hold a mebibyte.
    struct Numbered(usize);

    impl Product for Numbered {
        fn bytes(&self) -> usize {
            MEBIBYTE
        }
        fn size(&self) -> Option<usize> {
            Some(1)
        }
    }

    fn halfway(step: impl FnOnce() -> usize + Send + 'static) -> Stage<Numbered> {
        let step: Step<Numbered> = Box::new(|_| {
            let number = step();
            Ok(Box::new(move |_| Ok(Stage::Done(Numbered(number)))))
        });
        let weight = Some(Weight { bytes: MEBIBYTE, size: Some(1) });
        Stage::Halfway(Halfway { step, weight, is_last: false })
    }

    fn all_results(ordered: &mut Ordered<Numbered>) -> Vec<usize> {
        let mut results = Vec::new();
        while !ordered.is_empty() {
            ordered.collect();
            match ordered.pop() {
                Some(result) => results.push(result.unwrap().0),
                None => ordered.wait(None),
            }
        }
        results
    }

    #[test]
    fn work_goes_on_behind_a_slow_piece() {
        for has_steps in [false, true] {
            let mut ordered = Ordered::new(pool(2).into(), 1, 1);
            let ((release, released), (note_step, steps)) = (mpsc::channel(), mpsc::channel());
            let stage = |number| {
                let note_step = note_step.clone();
                move || match has_steps {
                    true => halfway(move || note_step.send(number).map(|()| number).unwrap()),
                    false => Stage::Done(Numbered(number)),
                }
            };
            let first = stage(0);
            ordered.spawn(move |_| Ok(released.recv().map(|()| first()).unwrap()));
            // Far more pieces than there are threads, and then the budget is spent.
            let mut spawned = 1;
            for _ in 0..2000 {
                ordered.collect();
                if ordered.has_room() {
                    let next = stage(spawned);
                    ordered.spawn(move |_| Ok(next()));
                    spawned += 1;
                } else if spawned < 25 {
                    ordered.wait(None);
                }
            }
            assert!((25..31).contains(&spawned), "{spawned}");
            assert!(ordered.pop().is_none() && steps.try_recv().is_err());
            release.send(()).unwrap();
            assert_eq!(all_results(&mut ordered), Vec::from_iter(0..spawned));
            assert!(steps.try_iter().eq(0..if has_steps { spawned } else { 0 }));
            assert_eq!((ordered.running, ordered.parked, ordered.held_bytes), (0, 0, 0));
        }
    }

    #[test]
    fn pieces_stretch_only_while_the_end_is_far_off() {
        let ordered = Ordered::<Numbered>::new(pool(2).into(), 1000, 5000);
        let size = |(stretch, left)| ordered.stretched_size(stretch, left);
        let cases = [(4, 900_000), (9, 900_000), (1, 900_000), (4, 32_000), (4, 12_000), (4, 500)];
        assert_eq!(cases.map(size), [4000, 5000, 1000, 2000, 1000, 1000]);
    }

    #[test]
    #[should_panic(expected = "as the test intends")]
    fn a_panic_in_a_step_reaches_the_caller() {
        let mut ordered = Ordered::new(pool(2).into(), 1, 1);
        ordered.spawn(|_| Ok(halfway(|| panic!("as the test intends"))));
        all_results(&mut ordered);
    }
}
