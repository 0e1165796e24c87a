//! `dedupe`: the first record of each class of equivalents, or else all the others.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::contract::{Needs, Operation};
use super::stint::Stint;
use super::tally::Tally;
use crate::analysis::{Key, KeySet, Room, canonical_forms};
use crate::engine::Search;
use crate::error::Error;
use crate::puzzle::Grid;
use crate::read::{Batch, Content, Outline};
use crate::write::{Answers, Chosen, Output};

/// What [`Job::dedupe`](crate::Job::dedupe) keeps, and afterwards its totals. Clones share the totals.
///
/// ```
/// use ninefold::{Duplicates, Input, Job};
///
/// let (duplicates, mut kept) = (Duplicates::new(), Vec::new());
/// let inputs = ["data/hard.txt", "data/easy.txt", "data/hard.txt"].map(Input::file);
/// Job::dedupe(&duplicates).against(Input::file("data/easy.txt")).run(inputs, &mut kept)?;
/// assert_eq!((kept.len() / 82, duplicates.repeats(), duplicates.found()), (500, 500, vec![2000]));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Duplicates {
    exact: bool,
    keep_seen: bool,
    memory_limit: Option<u64>,
    totals: Arc<Mutex<Totals>>,
}

#[derive(Debug, Default)]
struct Totals {
    new: u64,
    repeats: u64,
    found: Vec<u64>,
    unread: u64,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Duplicates {
    /// Keeps invalid records, and each puzzle that has no equivalent before it or in a file that the
    /// job is held [`against`](crate::Job::against).
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether two puzzles are the same only if their cells are.
    pub fn exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// Whether to keep just the records that would otherwise be left out.
    pub fn keep_seen(self, keep_seen: bool) -> Self {
        Self { keep_seen, ..self }
    }

    /// The job fails with [`Error::Memory`] before it remembers more than so many bytes. Otherwise it
    /// does so when the system refuses memory, though Linux may rather kill the process.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// The puzzles of the last job that were neither repeats nor found.
    pub fn unseen(&self) -> u64 {
        locked(&self.totals).new
    }

    /// Those that repeat an earlier one, and are in no file that the job was held against.
    pub fn repeats(&self) -> u64 {
        locked(&self.totals).repeats
    }

    /// How many were found in each of those files. One may be in several.
    pub fn found(&self) -> Vec<u64> {
        locked(&self.totals).found.clone()
    }

    /// The invalid records of those files, which match nothing.
    pub fn unread(&self) -> u64 {
        locked(&self.totals).unread
    }
}

struct Memory {
    /// The puzzles of each file that the input is held against.
    known: Vec<KeySet>,
    /// Those of the input so far that are in none of them.
    earlier: KeySet,
    room: Room,
}

impl Memory {
    /// Whether each of the input's next puzzles has been seen.
    fn meet(&mut self, keys: &[Key], totals: &mut Totals) -> Result<Vec<bool>, Error> {
        let mut is_seen = vec![false; keys.len()];
        for (known, found) in self.known.iter_mut().zip(&mut totals.found) {
            known.for_each(keys, |known, index| {
                let is_found = known.contains(keys[index]);
                (is_seen[index], *found) =
                    (is_seen[index] | is_found, *found + u64::from(is_found));
                Ok(())
            })?;
        }
        self.earlier.for_each(keys, |earlier, index| {
            if !is_seen[index] {
                is_seen[index] = !earlier.insert(keys[index], &mut self.room)?;
                *if is_seen[index] { &mut totals.repeats } else { &mut totals.new } += 1;
            }
            Ok(())
        })?;
        Ok(is_seen)
    }
}

#[derive(Clone)]
pub struct Dedupe {
    duplicates: Duplicates,
    memory: Arc<Mutex<Memory>>,
}

impl Dedupe {
    pub fn new(duplicates: &Duplicates) -> Self {
        *locked(&duplicates.totals) = Totals::default();
        let room = Room::new(duplicates.memory_limit.unwrap_or(u64::MAX));
        let memory = Memory { known: Vec::new(), earlier: KeySet::default(), room };
        Self { duplicates: duplicates.clone(), memory: Arc::new(Mutex::new(memory)) }
    }

    /// Starts on one more file to hold the input against.
    pub fn learn(&self) -> Learn {
        locked(&self.memory).known.push(KeySet::default());
        locked(&self.duplicates.totals).found.push(0);
        Learn(self.clone())
    }

    fn keys(&self, puzzles: &[Grid]) -> Vec<Key> {
        match self.duplicates.exact {
            true => puzzles.iter().map(Key::of).collect(),
            false => canonical_forms(puzzles).map(|form| Key::of(&form)).collect(),
        }
    }
}

impl Operation for Dedupe {
    fn command(&self) -> String {
        "dedupe".into()
    }

    fn needs(&self) -> Needs {
        let reason = "whether a record is kept depends on all those before it";
        Needs { takes_turns: true, ..Needs::remembering(reason) }
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Records)
    }

    fn prelude(&self) -> Option<Arc<dyn Operation>> {
        Some(Arc::new(self.learn()))
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        _: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let (Self { duplicates, memory }, keys) = (self.clone(), self.keys(&batch.records.puzzles));
        stint.answer_in_order(move |records| {
            let is_seen = locked(&memory).meet(&keys, &mut locked(&duplicates.totals))?;
            Ok(Answers::chosen(Chosen::all(records, |record, puzzle| match record.content {
                Content::Header { repeat } => !repeat,
                _ => puzzle.is_some_and(|index| is_seen[index]) == duplicates.keep_seen,
            })))
        });
        Ok(Answers::default())
    }
}

/// Remembers the puzzles of one file that the input is held against.
pub struct Learn(Dedupe);

impl Operation for Learn {
    fn command(&self) -> String {
        self.0.command()
    }

    fn needs(&self) -> Needs {
        self.0.needs()
    }

    fn output(&self, _: &[&Outline]) -> Result<Output, String> {
        Ok(Output::Nothing)
    }

    fn apply<'a>(
        &self,
        batch: &mut Batch<'_>,
        _: &'a mut Search<'_>,
        stint: &mut Stint<'_>,
    ) -> Result<Answers<'a>, Error> {
        let (memory, keys) = (self.0.memory.clone(), self.0.keys(&batch.records.puzzles));
        stint.answer_in_order(move |_| {
            let Memory { known, room, .. } = &mut *locked(&memory);
            let latest = known.last_mut().expect("each that learns has added a set");
            latest.for_each(&keys, |known, index| known.insert(keys[index], room).map(drop))?;
            Ok(Answers::default())
        });
        Ok(Answers::default())
    }

    fn finish(&self, tally: &Tally) {
        locked(&self.0.duplicates.totals).unread += tally.totals.invalid;
    }
}
