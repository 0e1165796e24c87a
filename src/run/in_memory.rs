//! Runs an operation over grids in memory, through the same ordered pool as a file.

use std::iter::Peekable;
use std::sync::Arc;

use super::collect::Collect;
use super::ordered::{FEW, Ordered, Product};
use super::plan::Buffers;
use super::worker::{Halfway, Stage, Step, Weight, Worker};
use crate::cancel::Cancel;
use crate::engine::{Pool, Search};
use crate::error::Error;
use crate::operation::{Bookmark, Cursor, Ending, Operation, Stint, Tally};
use crate::puzzle::{Candidates, Grid};
use crate::read::grid_value::GridValue;
use crate::read::{Batch, Numbers, Origin, Records, Role};

struct Plan<T> {
    operation: Box<dyn Operation>,
    collect: Box<Collect<T>>,
    origin: Origin,
    buffers: Arc<Buffers>,
}

#[derive(Default)]
struct Grids {
    /// The index of the first among all.
    first: u64,
    puzzles: Vec<Grid>,
    marks: Vec<(usize, Candidates)>,
    answers: Vec<Grid>,
}

struct Collected<T> {
    values: Vec<T>,
    /// `None` after a pause.
    tally: Option<Tally>,
    size: Option<usize>,
}

impl<T: Send + 'static> Product for Collected<T> {
    fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    fn size(&self) -> Option<usize> {
        self.size
    }
}

impl Grids {
    #[inline]
    fn push(&mut self, puzzle: GridValue) {
        self.puzzles.push(match puzzle {
            GridValue::Givens(grid) => grid,
            GridValue::Marks(marks) => {
                self.marks.push((self.puzzles.len(), *marks));
                marks.givens()
            }
        });
    }

    fn batch<'a>(&'a self, origin: &'a Origin, records: &'a mut Records) -> Batch<'a> {
        Batch { origin, text: &[], lines_before: self.first, records, paired: None }
    }
}

fn work<T: Send + 'static>(
    plan: Arc<Plan<T>>,
    grids: Arc<Grids>,
    (from, bookmark): (Cursor, Bookmark),
    worker: &Worker<Collected<T>>,
) -> Result<Stage<Collected<T>>, Error> {
    let mut records = plan.buffers.batches.take().unwrap_or_default();
    let mut findings = plan.buffers.findings.take().unwrap_or_default();
    records.clear();
    Numbers::fill(&mut records, grids.puzzles.iter().copied());
    records.marks.clone_from(&grids.marks);
    let hand_over = |cursor, bookmark| {
        let (plan, grids) = (plan.clone(), grids.clone());
        worker.follow_with(move |worker| work(plan, grids, (cursor, bookmark), worker));
    };
    let mut stint = Stint::new(from, bookmark, &hand_over);
    let paired = Vec::from_iter(grids.answers.iter().map(Ok));
    let batch = &mut Batch { paired: Some(&paired), ..grids.batch(&plan.origin, &mut records) };
    let search = &mut Search::new(&worker.pool, &worker.cancel, &mut findings);
    let answers = plan.operation.apply(batch, search, &mut stint)?;
    stint.count_records(batch);
    let size = stint.is_whole_batch().then_some(grids.puzzles.len());
    let tally = matches!(stint.ending, Ending::Finished(_)).then_some(stint.tally);
    let Some(step) = stint.in_order else {
        let values = (plan.collect)(batch, &answers);
        plan.buffers.batches.put(records);
        plan.buffers.findings.put(findings);
        return Ok(Stage::Done(Collected { values, tally, size }));
    };
    plan.buffers.findings.put(findings);
    let weight = Some(Weight { bytes: 3 * size_of_val(&grids.puzzles[..]), size });
    let step: Step<Collected<T>> = Box::new(move |_| {
        let answers = step(&records)?;
        Ok(Box::new(move |_| {
            let values = (plan.collect)(&grids.batch(&plan.origin, &mut records), &answers);
            plan.buffers.batches.put(records);
            Ok(Stage::Done(Collected { values, tally, size }))
        }))
    });
    Ok(Stage::Halfway(Halfway { step, weight, is_last: false }))
}

/// The values for `items`, in order. Each item is a puzzle, with an answer if the operation grades.
pub struct InMemory<I: Iterator, T> {
    items: Peekable<I>,
    taken: u64,
    plan: Arc<Plan<T>>,
    /// `None` after the end or an error.
    ordered: Option<Ordered<Collected<T>>>,
    ready: std::vec::IntoIter<T>,
    tally: Tally,
    cancel: Cancel,
}

impl<I: Iterator<Item = (GridValue, Grid)>, T: Send + 'static> InMemory<I, T> {
    pub fn new(
        operation: Box<dyn Operation>,
        collect: Box<Collect<T>>,
        items: I,
        pool: &Arc<Pool>,
        buffers: &Arc<Buffers>,
        cancel: &Cancel,
    ) -> Self {
        let needs = operation.needs();
        let largest = needs.most_puzzles.unwrap_or(usize::MAX).min(pool.batch_size());
        let origin = Origin {
            name: String::new(),
            number: 0,
            is_last: true,
            layout: Arc::new(Numbers::new()),
        };
        Self {
            items: items.peekable(),
            taken: 0,
            plan: Arc::new(Plan { operation, collect, origin, buffers: buffers.clone() }),
            ordered: Some(Ordered::new(
                pool.clone(),
                if needs.is_slow { 1 } else { largest.div_ceil(64) },
                largest,
            )),
            ready: Default::default(),
            tally: Tally::default(),
            cancel: cancel.clone(),
        }
    }

    /// Makes the next batch's values ready. Returns false if there are no more.
    fn refill(&mut self, ordered: &mut Ordered<Collected<T>>) -> Result<bool, Error> {
        let needs = self.plan.operation.needs();
        loop {
            self.cancel.check()?;
            ordered.collect();
            while ordered.has_room() && self.items.peek().is_some() {
                let mut grids = Grids { first: self.taken, ..Grids::default() };
                grids.puzzles.reserve(ordered.next_size());
                for (puzzle, answer) in self.items.by_ref().take(ordered.next_size()) {
                    grids.push(puzzle);
                    grids.answers.extend((needs.role == Role::Graded).then_some(answer));
                }
                self.taken += grids.puzzles.len() as u64;
                let is_brief =
                    self.taken <= FEW as u64 && needs.is_brief() && grids.marks.is_empty();
                let (plan, grids) = (self.plan.clone(), Arc::new(grids));
                let piece = move |worker: &Worker<_>| work(plan, grids, Default::default(), worker);
                if is_brief && ordered.may_run_here() && self.items.peek().is_none() {
                    ordered.run_here(piece)
                } else {
                    ordered.spawn(piece)
                }
            }
            if let Some(collected) = ordered.pop().transpose()? {
                self.tally += collected.tally.unwrap_or_default();
                self.ready = collected.values.into_iter();
                return Ok(true);
            } else if ordered.is_empty() {
                self.plan.operation.finish(&self.tally);
                return Ok(false);
            }
            ordered.wait(None);
        }
    }
}

impl<I: Iterator<Item = (GridValue, Grid)>, T: Send + 'static> Iterator for InMemory<I, T> {
    type Item = Result<T, Error>;

    #[inline]
    fn next(&mut self) -> Option<Result<T, Error>> {
        loop {
            if let Some(value) = self.ready.next() {
                return Some(Ok(value));
            }
            let mut ordered = self.ordered.take()?;
            match self.refill(&mut ordered) {
                Ok(true) => self.ordered = Some(ordered),
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
