//! When work was done, on one clock for all threads.

use std::ops::Range;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct Timeline {
    start: Instant,
    slice: Duration,
    /// The puzzles of each slice up to the deadline.
    slices: Vec<f64>,
    /// All puzzles, also those past the deadline, and when the last was done.
    puzzles: usize,
    end: Instant,
}

impl Timeline {
    pub fn start(slice: Duration, slices: u32) -> Self {
        let start = Instant::now();
        Self { start, slice, slices: vec![0.0; slices as usize], puzzles: 0, end: start }
    }

    pub fn deadline(&self) -> Instant {
        self.start + self.slice * self.slices.len() as u32
    }

    /// Spreads `puzzles` evenly over `span`.
    pub fn add(&mut self, span: Range<Instant>, puzzles: usize) {
        let [from, to] =
            [span.start, span.end].map(|moment| (moment - self.start).div_duration_f64(self.slice));
        // A coarse clock may see no time pass.
        let to = to.max(from + 1e-6);
        let touched = self.slices.iter_mut().enumerate().take(to.ceil() as usize);
        for (index, slice) in touched.skip(from as usize) {
            let overlap = to.min(index as f64 + 1.0) - from.max(index as f64);
            *slice += puzzles as f64 * overlap / (to - from);
        }
        self.puzzles += puzzles;
        self.end = span.end;
    }

    /// Adds another thread's work.
    pub fn merge(&mut self, other: &Self) {
        self.slices.iter_mut().zip(&other.slices).for_each(|(ours, theirs)| *ours += theirs);
        self.puzzles += other.puzzles;
        self.end = self.end.max(other.end);
    }

    /// Puzzles a second in each slice.
    pub fn speeds(&self) -> Vec<f64> {
        self.slices.iter().map(|puzzles| puzzles / self.slice.as_secs_f64()).collect()
    }

    /// All the work over all the time. Where threads queue, a block's span is mostly waiting, and only
    /// this is true.
    pub fn whole_speed(&self) -> f64 {
        self.puzzles as f64 / (self.end - self.start).as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_shared_among_slices_and_divided_by_one_interval() {
        let mut one = Timeline::start(Duration::from_secs(2), 3);
        let (mut other, start) = (one.clone(), one.start);
        let at = |seconds| start + Duration::from_secs(seconds);
        one.add(at(0)..at(1), 10);
        one.add(at(1)..at(8), 70);
        other.add(at(3)..at(5), 200);
        other.add(at(5)..at(10), 20);
        one.merge(&other);
        assert_eq!(one.speeds(), [10.0, 60.0, 62.0]);
        assert_eq!(one.whole_speed(), 30.0);
    }
}
