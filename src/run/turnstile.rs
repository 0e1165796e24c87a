//! Lets pieces through one at a time and in order, with no thread waiting for a piece's turn.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A place in the order. The pieces that follow from one that was spawned come before the next, and a piece's
/// shares before its follower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    spawned: u64,
    follower: u64,
    share: u64,
}

impl Place {
    pub fn next_spawned(self) -> Self {
        Self { spawned: self.spawned + 1, ..Self::default() }
    }

    pub fn next_follower(self) -> Self {
        Self { follower: self.follower + 1, share: 0, ..self }
    }

    pub fn next_share(self) -> Self {
        Self { share: self.share + 1, ..self }
    }
}

pub struct Turnstile<P> {
    /// `None` once it is closed.
    line: Mutex<Option<Line<P>>>,
    /// Held during a step, so that closing can wait for its end.
    stepping: Mutex<()>,
}

struct Line<P> {
    turn: Place,
    parked: BTreeMap<Place, P>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<P> Turnstile<P> {
    pub fn new() -> Self {
        let line = Line { turn: Place::default(), parked: BTreeMap::new() };
        Self { line: Mutex::new(Some(line)), stepping: Mutex::default() }
    }

    /// Gives `piece` back if it is its turn. Otherwise it is parked, before any other thread can take it.
    pub fn arrive(&self, place: Place, mut piece: P, on_parking: impl FnOnce(&mut P)) -> Option<P> {
        let mut line = locked(&self.line);
        let Line { turn, parked } = line.as_mut()?;
        if place == *turn {
            return Some(piece);
        }
        on_parking(&mut piece);
        parked.insert(place, piece);
        None
    }

    /// Runs a step while no other does, unless the turnstile has closed.
    pub fn step<R>(&self, step: impl FnOnce() -> R) -> Option<R> {
        let _stepping = locked(&self.stepping);
        let is_open = locked(&self.line).is_some();
        is_open.then(step)
    }

    /// Passes the turn to `place`, and gives its piece if that is parked.
    pub fn pass_to(&self, place: Place) -> Option<P> {
        let mut line = locked(&self.line);
        let Line { turn, parked } = line.as_mut()?;
        *turn = place;
        parked.remove(&place)
    }

    /// Drops the parked pieces. Afterwards no step runs, so none can touch the totals of a later job.
    pub fn close(&self) {
        let line = locked(&self.line).take();
        drop((line, locked(&self.stepping)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_follower_comes_before_the_next_piece_whenever_they_arrive() {
        let (turnstile, first) = (Turnstile::new(), Place::default());
        let (follower, second) = (first.next_follower(), first.next_spawned());
        assert_eq!(turnstile.arrive(second, 2, |piece| *piece += 10), None);
        assert_eq!(turnstile.arrive(first, 0, |piece| *piece += 10), Some(0));
        assert_eq!(turnstile.pass_to(follower), None);
        assert_eq!(turnstile.arrive(follower, 1, |piece| *piece += 10), Some(1));
        assert_eq!(turnstile.pass_to(follower.next_spawned()), Some(12));
    }

    #[test]
    fn nothing_passes_once_it_is_closed() {
        let (turnstile, first) = (Turnstile::new(), Place::default());
        assert_eq!(turnstile.arrive(first.next_spawned(), 1, |_| {}), None);
        assert_eq!(turnstile.step(|| "ran"), Some("ran"));
        turnstile.close();
        assert_eq!(turnstile.arrive(first, 0, |_| {}), None);
        assert_eq!(turnstile.step(|| "ran"), None);
        assert_eq!(turnstile.pass_to(first.next_spawned()), None);
    }
}
