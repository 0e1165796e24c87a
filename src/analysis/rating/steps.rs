//! Gathers the cheapest of the steps that one family of techniques finds.

use super::scale::{Difficulty, Rating, most_nodes, step};
use crate::analysis::marks::Marks;

/// Only the dearest step matters, so all up to the rating so far count as equally cheap. Those that tie
/// are taken together, which also makes the order of finding them of no account.
pub struct Steps {
    so_far: Rating,
    /// The first of the cheapest.
    pub cheapest: Difficulty,
    pub removes: Marks,
    pub places: Marks,
}

impl Steps {
    pub fn new(so_far: Rating) -> Self {
        Self {
            so_far,
            cheapest: step(Rating::MAX.0, ""),
            removes: Marks::NONE,
            places: Marks::NONE,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cheapest.technique.is_empty()
    }

    /// Whether some are found that leave the rating as it is.
    pub fn are_free(&self) -> bool {
        !self.is_empty() && self.cheapest.rating <= self.so_far
    }

    /// The dearest that would still be taken.
    pub fn bound(&self) -> Rating {
        self.cheapest.rating.max(self.so_far)
    }

    /// The longest proof of this kind that would still be taken.
    pub fn most_nodes(&self, kind: Difficulty) -> u32 {
        self.bound().0.checked_sub(kind.rating.0).map_or(0, most_nodes)
    }

    pub fn remove(&mut self, step: Difficulty, marks: Marks) {
        if !marks.is_empty() && self.takes(step) {
            self.removes |= marks;
        }
    }

    #[inline]
    pub fn remove_one(&mut self, step: Difficulty, cell: usize, digit: usize) {
        if self.takes(step) {
            self.removes.0[digit] |= 1 << cell;
        }
    }

    #[inline]
    pub fn place(&mut self, step: Difficulty, cell: usize, digit: usize) {
        if self.takes(step) {
            self.places.0[digit] |= 1 << cell;
        }
    }

    #[inline]
    fn takes(&mut self, step: Difficulty) -> bool {
        let (cost, bound) = (step.rating.max(self.so_far), self.bound());
        if cost < bound || cost == bound && self.is_empty() {
            (self.cheapest, self.removes, self.places) = (step, Marks::NONE, Marks::NONE);
        }
        cost <= bound
    }
}
