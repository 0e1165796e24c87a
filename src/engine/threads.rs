//! A rayon pool whose threads start only once there is work for them.
//!
//! Starting and ending a thread takes longer than a thousand easy puzzles, and a machine may have hundreds.

use std::io;
use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crossbeam_channel::{Receiver, unbounded};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder, Yield};

use crate::error::Error;

#[derive(Default)]
pub struct Threads {
    count: OnceLock<usize>,
    begun: OnceLock<Begun>,
    has_had_work: AtomicBool,
}

/// A pool of which at least one thread runs.
struct Begun {
    rayon: ThreadPool,
    unstarted: Receiver<ThreadBuilder>,
}

fn start(thread: ThreadBuilder) -> io::Result<()> {
    std::thread::Builder::new().spawn(|| thread.run()).map(drop)
}

/// Once glibc has taken back a block this large, it keeps twice as much of what each thread frees. Until then it
/// would return a batch's lists to the system, and fault them in again for the next.
fn have_freed_memory_kept() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
}

impl Threads {
    /// One for each core that the process may use.
    pub fn for_each_core() -> Self {
        Self::default()
    }

    /// So many, of which the first `at_once` start now. Both must be one or more.
    pub fn counted(count: usize, at_once: usize) -> Result<Self, Error> {
        let threads = Self { count: count.into(), ..Self::default() };
        threads.begin(at_once)?;
        Ok(threads)
    }

    /// The cores are counted only when asked for, since that reads several files.
    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }

    fn begin(&self, at_once: usize) -> Result<&Begun, Error> {
        if let Some(begun) = self.begun.get() {
            return Ok(begun);
        }
        have_freed_memory_kept();
        let (count, (later, unstarted)) = (self.count(), unbounded());
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|thread| {
            if thread.index() < at_once {
                return start(thread);
            }
            _ = later.send(thread);
            Ok(())
        });
        let rayon = builder
            .build()
            .map_err(|cause| Error::Usage(format!("cannot start {count} threads: {cause}")))?;
        Ok(self.begun.get_or_init(|| Begun { rayon, unstarted }))
    }

    /// The pool, with all of its threads. If the system refuses a later one, the others do its work.
    pub fn all(&self) -> Result<&ThreadPool, Error> {
        let Begun { rayon, unstarted } = self.begin(1)?;
        unstarted.try_iter().for_each(|thread| _ = start(thread));
        Ok(rayon)
    }

    /// The pool, with a thread for one more piece of work. The second piece starts them all.
    pub fn for_a_piece(&self) -> Result<&ThreadPool, Error> {
        match self.has_had_work.swap(true, Relaxed) {
            true => self.all(),
            false => self.begin(1).map(|begun| &begun.rayon),
        }
    }

    /// The pool, if any of its threads has started.
    pub fn running(&self) -> Option<&ThreadPool> {
        self.begun.get().map(|begun| &begun.rayon)
    }

    /// On one of the threads, runs a piece that it has queued itself. Returns whether there was one.
    pub fn run_own_work(&self) -> bool {
        self.running().is_some_and(|rayon| rayon.yield_local() == Some(Yield::Executed))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn one_piece_starts_no_other_thread_and_a_second_starts_all() {
        let threads = Threads::counted(4, 1).unwrap();
        let unstarted = || threads.begun.get().unwrap().unstarted.len();
        let ((release, released), (report, reports)) = (mpsc::channel(), mpsc::channel());
        threads.for_a_piece().unwrap().spawn(move || report.send(released.recv()).unwrap());
        assert_eq!(unstarted(), 3);
        // The first piece keeps its thread until the second has run.
        threads.for_a_piece().unwrap().spawn(move || release.send(()).unwrap());
        assert_eq!((reports.recv(), unstarted()), (Ok(Ok(())), 0));
    }

    #[test]
    fn whoever_asks_for_the_pool_gets_every_thread() {
        let threads = Threads::counted(3, 1).unwrap();
        assert_eq!(threads.all().unwrap().broadcast(|it| it.index()), [0, 1, 2]);
    }
}
