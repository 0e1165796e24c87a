//! Lets the job's thread sleep until several pieces have ended. To wake costs it more than a piece does.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

/// It belongs to no thread, since an iterator of results may move to another.
#[derive(Default)]
pub struct Bell {
    /// How many more ends the sleeper waits for.
    awaited: Mutex<usize>,
    rung: Condvar,
}

impl Bell {
    /// Sleeps until so many `ends` have been noted or the time is up, unless there is news already.
    pub fn sleep(&self, ends: usize, time: Duration, has_news: impl FnOnce() -> bool) {
        let mut awaited = self.awaited.lock().unwrap_or_else(PoisonError::into_inner);
        *awaited = if has_news() { 0 } else { ends };
        drop(self.rung.wait_timeout_while(awaited, time, |awaited| *awaited > 0));
    }

    /// Follows the sending of a piece's result, so that each is either news or counted.
    pub fn note_end(&self) {
        self.count_down(1);
    }

    pub fn ring(&self) {
        self.count_down(usize::MAX);
    }

    fn count_down(&self, ends: usize) {
        let mut awaited = self.awaited.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = (1..=ends).contains(&*awaited);
        *awaited = awaited.saturating_sub(ends);
        drop(awaited);
        if is_due {
            self.rung.notify_one();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    /// A lost ring would be a day's sleep.
    #[test]
    fn the_last_end_always_wakes_the_sleeper() {
        let (bell, (sender, receiver)) = (Bell::default(), crossbeam_channel::unbounded());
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
