//! Things too costly to make for each use, kept for whichever thread needs one next.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Stash<T>(Mutex<Vec<T>>);

impl<T> Stash<T> {
    pub fn take(&self) -> Option<T> {
        self.items().pop()
    }

    pub fn put(&self, item: T) {
        self.items().push(item);
    }

    fn items(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Stash<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
