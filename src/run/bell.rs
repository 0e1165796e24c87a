//! Lets the job's thread sleep until several pieces have ended. To wake costs it more than a piece does.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Thread};
use std::time::Duration;

pub struct Bell {
    sleeper: Thread,
    /// How many more ends it sleeps through. At other times this means nothing.
    awaited: AtomicUsize,
}

impl Bell {
    /// For the calling thread.
    pub fn new() -> Self {
        Self { sleeper: thread::current(), awaited: 0.into() }
    }

    /// Sleeps until so many `ends` have been noted or the time is up, unless there is news already.
    pub fn sleep(&self, ends: usize, time: Duration, has_news: impl FnOnce() -> bool) {
        // In this order, an end is either news or counted.
        self.awaited.store(ends, SeqCst);
        if !has_news() {
            thread::park_timeout(time);
        }
    }

    /// Follows the sending of a piece's result.
    pub fn note_end(&self) {
        if self.awaited.fetch_sub(1, SeqCst) == 1 {
            self.ring();
        }
    }

    pub fn ring(&self) {
        self.sleeper.unpark();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A lost ring would be a day's sleep.
    #[test]
    fn the_last_end_always_wakes_the_sleeper() {
        let (bell, (sender, receiver)) = (Bell::new(), crossbeam_channel::unbounded());
        for _ in 0..500 {
            let mut heard = Vec::new();
            thread::scope(|scope| {
                for piece in 0..3 {
                    let (bell, sender) = (&bell, &sender);
                    scope.spawn(move || sender.send(piece).map(|()| bell.note_end()));
                }
                while heard.len() < 3 {
                    let day = Duration::from_secs(86_400);
                    bell.sleep(3 - heard.len(), day, || !receiver.is_empty());
                    heard.extend(receiver.try_iter());
                }
            });
            heard.sort();
            assert_eq!(heard, [0, 1, 2]);
        }
    }
}
