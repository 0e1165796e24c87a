//! A rayon pool whose threads start only once there is work for more than one.
//!
//! Starting and ending a thread takes longer than a thousand easy puzzles, and a machine may have hundreds.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crossbeam_channel::{Receiver, unbounded};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder, Yield};

pub struct Threads {
    rayon: ThreadPool,
    unstarted: Receiver<ThreadBuilder>,
    has_had_work: AtomicBool,
}

fn start(thread: ThreadBuilder) -> io::Result<()> {
    std::thread::Builder::new().spawn(|| thread.run()).map(drop)
}

impl Threads {
    /// Starts the first `at_once` of `count` threads, which must be one or more.
    pub fn new(count: usize, at_once: usize) -> Result<Self, ThreadPoolBuildError> {
        let (later, unstarted) = unbounded();
        let rayon = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|thread| {
            if thread.index() < at_once {
                return start(thread);
            }
            _ = later.send(thread);
            Ok(())
        });
        Ok(Self { rayon: rayon.build()?, unstarted, has_had_work: false.into() })
    }

    /// The pool, with all of its threads. If the system refuses one, the others do its work.
    pub fn all(&self) -> &ThreadPool {
        self.unstarted.try_iter().for_each(|thread| _ = start(thread));
        &self.rayon
    }

    /// Queues a piece of work. The second starts all the threads.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.rayon.spawn_fifo(work);
        if self.has_had_work.swap(true, Relaxed) {
            self.all();
        }
    }

    /// On one of the threads, runs a piece that it has queued itself. Returns whether there was one.
    pub fn run_own_work(&self) -> bool {
        self.rayon.yield_local() == Some(Yield::Executed)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn one_piece_starts_no_thread_and_a_second_starts_all() {
        let threads = Threads::new(4, 1).unwrap();
        let ((release, released), (report, reports)) = (mpsc::channel(), mpsc::channel());
        threads.spawn(move || report.send(released.recv()).unwrap());
        assert_eq!(threads.unstarted.len(), 3);
        // The first piece keeps its thread until the second has run.
        threads.spawn(move || release.send(()).unwrap());
        assert_eq!((reports.recv(), threads.unstarted.len()), (Ok(Ok(())), 0));
    }

    #[test]
    fn whoever_asks_for_the_pool_gets_every_thread() {
        assert_eq!(Threads::new(3, 1).unwrap().all().broadcast(|it| it.index()), [0, 1, 2]);
    }
}
