//! Numbers the lines of chunks. That takes a pass over the text, which the job's thread has no time for.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

/// The lines of one chunk, counted by the first thread that asks.
type Count = Arc<LazyLock<u64, Box<dyn FnOnce() -> u64 + Send>>>;

pub struct Numbering {
    counted: u64,
    /// The chunks after those lines.
    pending: VecDeque<Count>,
}

impl Numbering {
    pub fn after(lines: u64) -> Self {
        Self { counted: lines, pending: VecDeque::new() }
    }

    /// Adds a chunk that has `count()` lines. Its worker calls the result for the lines before it.
    pub fn add<F: FnOnce() -> u64 + Send + 'static>(
        &mut self,
        count: F,
    ) -> impl FnOnce() -> u64 + use<F> {
        while let Some(&lines) = self.pending.front().and_then(|it| LazyLock::get(it)) {
            self.counted += lines;
            self.pending.pop_front();
        }
        let (counted, earlier) = (self.counted, self.pending.clone());
        let own: Count = Arc::new(LazyLock::new(Box::new(count)));
        self.pending.push_back(own.clone());
        move || {
            // Each counts its own chunk first, so that all are counted at once.
            LazyLock::force(&own);
            counted + earlier.iter().map(|lines| ***lines).sum::<u64>()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_may_be_numbered_in_any_order() {
        let mut numbering = Numbering::after(1000);
        let [first, second, third] = [1, 10, 100].map(|lines| numbering.add(move || lines));
        assert_eq!([second(), first()], [1001, 1000]);
        let fourth = numbering.add(|| 5);
        assert_eq!([fourth(), third()], [1111, 1011]);
    }
}
