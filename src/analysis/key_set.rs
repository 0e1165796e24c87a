//! Remembers many millions of grids, each as a hash of 128 bits, in about 25 bytes.

use std::hint::black_box;
use std::num::NonZero;

use twox_hash::XxHash3_128;

use crate::error::Error;
use crate::prefetch::prefetch;
use crate::puzzle::Grid;

/// Each table grows alone, so little memory is ever held twice.
const TABLES: usize = 256;
/// What must still be free after a table has grown. The rest of the job cannot fail gracefully.
const HEADROOM: usize = 48 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(NonZero<u128>);

impl Key {
    pub fn of(grid: &Grid) -> Self {
        Self(NonZero::new(XxHash3_128::oneshot(&grid.0)).unwrap_or(NonZero::<u128>::MIN))
    }

    fn table(self) -> usize {
        self.0.get() as usize % TABLES
    }
}

/// The memory that some sets may take between them.
pub struct Room {
    limit: u64,
    used: u64,
}

impl Room {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: 0 }
    }

    /// `length` empty slots, in place of `earlier` ones.
    fn slots(&mut self, length: usize, earlier: usize) -> Result<Vec<Option<Key>>, Error> {
        let (mut slots, mut spare) = (Vec::new(), Vec::<u8>::new());
        let used = self.used + ((length - earlier) * size_of::<Key>()) as u64;
        let headroom = if used > 1 << 20 { HEADROOM } else { 0 };
        if used > self.limit
            || slots.try_reserve_exact(length).is_err()
            || black_box(&mut spare).try_reserve_exact(headroom).is_err()
        {
            return Err(Error::Memory(format!(
                "out of memory, with {} MiB of puzzles remembered; \
                 the manual's \"Across machines\" has a way for larger sets",
                self.used >> 20
            )));
        }
        self.used = used;
        slots.resize(length, None);
        Ok(slots)
    }
}

/// Open addressing. Keys lie nearly in order, so that growing is one pass over both tables.
#[derive(Clone, Default)]
struct Table {
    slots: Vec<Option<Key>>,
    keys: usize,
}

impl Table {
    fn home(&self, key: Key) -> usize {
        (((key.0.get() >> 64) * self.slots.len() as u128) >> 64) as usize
    }

    /// Where `key` is, or else where it would go. The table must have a free slot.
    #[inline]
    fn find(&self, key: Key) -> usize {
        let mut slot = self.home(key);
        while self.slots[slot].is_some_and(|other| other != key) {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[cold]
    fn grow(&mut self, least: usize, room: &mut Room) -> Result<(), Error> {
        let larger = room.slots(least.max(self.slots.len() * 3 / 2), self.slots.len())?;
        for key in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
            let slot = self.find(key);
            self.slots[slot] = Some(key);
        }
        Ok(())
    }
}

pub struct KeySet(Vec<Table>);

impl Default for KeySet {
    fn default() -> Self {
        Self(vec![Table::default(); TABLES])
    }
}

impl KeySet {
    /// Each key in turn, while the slots of those after it are on their way from memory.
    pub fn for_each(
        &mut self,
        keys: &[Key],
        mut each: impl FnMut(&mut Self, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        (0..keys.len()).try_for_each(|index| {
            if let Some(&later) = keys.get(index + 12) {
                let table = &self.0[later.table()];
                let home = table.slots.as_ptr().wrapping_add(table.home(later));
                [0, 4].into_iter().for_each(|slots| prefetch(home.wrapping_add(slots).cast()));
            }
            each(self, index)
        })
    }

    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        let table = &self.0[key.table()];
        table.keys > 0 && table.slots[table.find(key)].is_some()
    }

    /// Says whether it is new.
    #[inline]
    pub fn insert(&mut self, key: Key, room: &mut Room) -> Result<bool, Error> {
        let table = &mut self.0[key.table()];
        if 5 * table.keys >= 4 * table.slots.len() {
            // They start at different sizes, so that they are not all at their emptiest together.
            table.grow(32 + key.table() / 16, room)?;
        }
        let slot = table.find(key);
        let is_new = table.slots[slot].replace(key).is_none();
        table.keys += usize::from(is_new);
        Ok(is_new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u32) -> Key {
        Key::of(&Grid(std::array::from_fn(|cell| (number >> cell.min(31) & 1) as u8)))
    }

    #[test]
    fn it_keeps_every_key_as_it_grows() {
        let (mut set, room) = (KeySet::default(), &mut Room::new(u64::MAX));
        for number in 0..200_000 {
            assert!(!set.contains(key(number)) && set.insert(key(number), room).unwrap());
            assert!(!set.insert(key(number / 2), room).unwrap());
        }
        assert!((0..200_000).all(|number| set.contains(key(number))));
    }

    #[test]
    fn it_stops_at_its_limit() {
        let (mut set, room) = (KeySet::default(), &mut Room::new(1_000_000));
        let kept = (0..).take_while(|&number| set.insert(key(number), room).is_ok()).count();
        assert!((30_000..50_000).contains(&kept), "{kept}");
    }
}
