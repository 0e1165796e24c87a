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
    /// The place of its last follower, or else its own.
    last: Cell<Place>,
    /// Spent on its work so far, apart from the step, which may wait for input.
    time: Duration,
    parked_bytes: Option<usize>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(pool: Arc<Pool>, cancel: Cancel, shared: Arc<Shared<T>>, place: Place) -> Self {
        let last = Cell::new(place);
        Self { pool, cancel, shared, place, last, time: Duration::ZERO, parked_bytes: None }
    }

    /// Adds a piece after this one, before any step. It may start before this one ends. If several are added,
    /// they come in that order, and must have neither steps nor followers.
    pub fn follow_with(
        &self,
        work: impl FnOnce(&Self) -> Result<Stage<T>, Error> + Send + 'static,
    ) {
        self.last.set(self.last.get().next_follower());
        self.send(Message::Follower(self.last.get(), Box::new(work)));
        self.shared.bell.ring();
    }

    /// The place of the piece after this one.
    fn next(&self) -> Place {
        let has_followers = self.last.get() != self.place;
        if has_followers { self.place.next_follower() } else { self.place.next_spawned() }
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
