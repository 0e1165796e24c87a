//! The pool's side of an [`Ordered`](super::ordered::Ordered): it runs a piece, and reports how that ended.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::bell::Bell;
use super::turnstile::{Place, Turnstile};
use crate::cancel::Cancel;
use crate::engine::Pool;
use crate::error::Error;
use crate::read::Idle;

/// How far a piece's work has got. Either all pieces of a job stop halfway, once, or none does.
pub enum Stage<T> {
    Done(T),
    Halfway(Halfway<T>),
}

/// A piece with a step that must follow the same step of all the pieces before it.
pub struct Halfway<T> {
    /// It gives the rest of the work.
    pub step: Step<T>,
    /// With one, the piece makes way for others while it is parked. That pays if some take far longer
    /// than others to get halfway.
    pub weight: Option<Weight>,
    /// Whether the pieces after it do not count, so that their steps must not run.
    pub is_last: bool,
}

/// What a [`Product`](super::ordered::Product) tells of itself.
#[derive(Clone, Copy)]
pub struct Weight {
    pub bytes: usize,
    pub size: Option<usize>,
}

pub type Work<T> = Box<dyn FnOnce(&Worker<T>) -> Result<Stage<T>, Error> + Send>;
pub type Step<T> = Box<dyn FnOnce(Idle<'_>) -> Result<Work<T>, Error> + Send>;

/// A result, an error or a panic.
type Outcome<T> = std::thread::Result<Result<T, Error>>;

pub enum Message<T> {
    Follower(Place, Work<T>),
    /// A piece makes way while it waits for its turn.
    Parked(Weight, Duration),
    Ended {
        place: Place,
        time: Duration,
        parked_bytes: Option<usize>,
        outcome: Outcome<T>,
    },
}

/// What the workers share with the thread that gives them pieces.
pub struct Shared<T> {
    pub sender: Sender<Message<T>>,
    pub bell: Bell,
    pub turnstile: Turnstile<(Worker<T>, Halfway<T>)>,
}

/// What a piece has to work with.
pub struct Worker<T> {
    pub pool: Arc<Pool>,
    /// Raised when no one will read the result.
    pub cancel: Cancel,
    shared: Arc<Shared<T>>,
    place: Place,
    has_follower: Cell<bool>,
    /// The place of its last share, or else its own.
    last_share: Cell<Place>,
    /// Spent on its work so far, apart from the step, which may wait for input.
    time: Duration,
    parked_bytes: Option<usize>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(pool: Arc<Pool>, cancel: Cancel, shared: Arc<Shared<T>>, place: Place) -> Self {
        let (has_follower, time, parked_bytes) = Default::default();
        Self {
            pool,
            cancel,
            shared,
            place,
            has_follower,
            last_share: place.into(),
            time,
            parked_bytes,
        }
    }

    /// Adds the one piece that follows this one, before any step. It may start before this one ends.
    pub fn follow_with(
        &self,
        work: impl FnOnce(&Self) -> Result<Stage<T>, Error> + Send + 'static,
    ) {
        self.has_follower.set(true);
        self.add(self.place.next_follower(), Box::new(work));
    }

    /// Leaves some of its work to a new piece, which has no step and adds no others. Shares come in the
    /// order given.
    pub fn share(&self, work: impl FnOnce(&Self) -> Result<Stage<T>, Error> + Send + 'static) {
        self.last_share.set(self.last_share.get().next_share());
        self.add(self.last_share.get(), Box::new(work));
    }

    fn add(&self, place: Place, work: Work<T>) {
        self.send(Message::Follower(place, work));
        self.shared.bell.ring();
    }

    /// The place of the piece whose step is next.
    fn next(&self) -> Place {
        if self.has_follower.get() { self.place.next_follower() } else { self.place.next_spawned() }
    }

    /// Runs `step` while no other does, and not at all once the work is abandoned.
    pub fn alone<R>(&self, step: impl FnOnce() -> Result<R, Error>) -> Result<R, Error> {
        self.shared.turnstile.step(step).unwrap_or(Err(Error::Cancelled))
    }

    pub fn spawn(self, work: Work<T>) {
        match self.pool.clone().for_a_piece() {
            Ok(rayon) => rayon.spawn_fifo(move || self.run(work)),
            Err(error) => self.end(Ok(Err(error))),
        }
    }

    pub fn run(mut self, work: Work<T>) {
        let start = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&self)));
        self.time += start.elapsed();
        match outcome {
            Ok(Ok(Stage::Halfway(piece))) => self.take_turns(piece),
            Ok(Ok(Stage::Done(product))) => self.end(Ok(Ok(product))),
            Ok(Err(error)) => self.end(Ok(Err(error))),
            Err(panic) => self.end(Err(panic)),
        }
    }

    /// Runs the piece's step if it is its turn, and then those of the pieces that are parked behind it.
    fn take_turns(self, piece: Halfway<T>) {
        let shared = self.shared.clone();
        let mut due = shared.turnstile.arrive(self.place, (self, piece), |(worker, piece)| {
            if let Some(weight) = piece.weight {
                worker.parked_bytes = Some(weight.bytes);
                worker.send(Message::Parked(weight, worker.time));
                shared.bell.note_end();
            }
        });
        while let Some((worker, Halfway { step, is_last, .. })) = due.take() {
            let step = || catch_unwind(AssertUnwindSafe(|| step(&mut || worker.cancel.check())));
            let rest = match shared.turnstile.step(step) {
                Some(Ok(Ok(rest))) => rest,
                Some(Ok(Err(error))) => return worker.end(Ok(Err(error))),
                Some(Err(panic)) => return worker.end(Err(panic)),
                None => return,
            };
            if !is_last {
                due = shared.turnstile.pass_to(worker.next());
            }
            if due.is_some() { worker.spawn(rest) } else { worker.run(rest) }
        }
    }

    fn end(self, outcome: Outcome<T>) {
        let Self { place, time, parked_bytes, .. } = self;
        self.send(Message::Ended { place, time, parked_bytes, outcome });
        self.shared.bell.note_end();
    }

    fn send(&self, message: Message<T>) {
        // No one listens if the work was abandoned.
        _ = self.shared.sender.send(message);
    }
}
