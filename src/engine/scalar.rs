//! The depth-first search that `mrv` and `backtrack` share. They differ in which blank comes next.

use super::free_digits::{Digits, FreeDigits};
use super::request::{Request, Starts, Stopped};
use crate::puzzle::{CELLS, Candidates};

/// Digits placed between two reports to the watcher.
const STEPS_PER_REPORT: u32 = 1 << 14;

pub trait CellOrder {
    /// The index in `blanks`, which is not empty, of the cell to fill next.
    fn next(blanks: &[u8], candidates: impl Fn(usize) -> Digits) -> usize;
}

/// Reading order. With digits tried from 1 up, the first solution is the lexicographically smallest.
pub struct Backtrack;

impl CellOrder for Backtrack {
    fn next(_: &[u8], _: impl Fn(usize) -> Digits) -> usize {
        0
    }
}

/// Minimum remaining values: the blank with the fewest candidates.
pub struct Mrv;

impl CellOrder for Mrv {
    fn next(blanks: &[u8], candidates: impl Fn(usize) -> Digits) -> usize {
        let (mut best, mut fewest) = (0, u8::MAX);
        for (index, &cell) in blanks.iter().enumerate() {
            let size = candidates(cell.into()).size();
            if size <= 1 {
                return index;
            }
            if size < fewest {
                (best, fewest) = (index, size);
            }
        }
        best
    }
}

/// `MARKED` says whether `marks` rule out more than the givens do.
struct DepthFirst<'a, 'b, const MARKED: bool> {
    request: &'a mut Request<'b>,
    /// The puzzle that is being searched.
    index: usize,
    marks: Candidates,
    steps: u32,
    unreported_solutions: u64,
}

pub fn search<Order: CellOrder>(request: &mut Request<'_>) -> Result<(), Stopped> {
    match request.puzzles {
        Starts::Givens(_) => DepthFirst::<false>::search::<Order>(request),
        Starts::Marks(_) => DepthFirst::<true>::search::<Order>(request),
    }
}

impl<'a, 'b, const MARKED: bool> DepthFirst<'a, 'b, MARKED> {
    fn search<Order: CellOrder>(request: &'a mut Request<'b>) -> Result<(), Stopped> {
        let (puzzles, marks) = (request.puzzles, Candidates([0; CELLS]));
        let mut search = Self { request, index: 0, marks, steps: 0, unreported_solutions: 0 };
        for index in 0..puzzles.len() {
            (search.index, search.marks) = (index, puzzles.candidates(index));
            search.request.findings[index].clear();
            let state = FreeDigits::new(&search.marks.givens());
            let Some(mut state) = state.filter(|_| !search.marks.0.contains(&0)) else { continue };
            let (mut blanks, mut count) = ([0; CELLS], 0);
            for cell in state.blanks() {
                blanks[count] = cell as u8;
                count += 1;
            }
            search.fill::<Order>(&mut state, &mut blanks[..count])?;
        }
        search.report()
    }

    #[inline]
    fn candidates(&self, state: &FreeDigits, cell: usize) -> Digits {
        let free = state.candidates(cell);
        if MARKED { free.among(self.marks.0[cell]) } else { free }
    }

    fn fill<Order: CellOrder>(
        &mut self,
        state: &mut FreeDigits,
        blanks: &mut [u8],
    ) -> Result<(), Stopped> {
        self.steps += 1;
        if self.steps == STEPS_PER_REPORT {
            self.report()?;
        }
        if blanks.is_empty() {
            let finding = &mut self.request.findings[self.index];
            finding.solution = *state.grid();
            finding.solutions += 1;
            self.unreported_solutions += 1;
            self.request
                .sink
                .iter_mut()
                .for_each(|sink| (sink.solutions)(self.index, &[*state.grid()]));
            return Ok(());
        }
        blanks.swap(0, Order::next(blanks, |cell| self.candidates(state, cell)));
        let cell = usize::from(blanks[0]);
        let mut candidates = self.candidates(state, cell);
        self.request.findings[self.index].guesses += u64::from(candidates.size() > 1);
        while let Some(digit) = candidates.next() {
            state.place(cell, digit);
            self.fill::<Order>(state, &mut blanks[1..])?;
            state.clear(cell);
            if self.request.findings[self.index].solutions == self.request.goal.limit {
                self.leave_rest(state, cell, candidates);
                break;
            }
        }
        Ok(())
    }

    fn leave_rest(&mut self, state: &FreeDigits, cell: usize, untried: Digits) {
        if let Some(rest) = self.request.rest_of(self.index).filter(|_| untried.size() > 0) {
            let placed = Candidates::of(state.grid()).with(cell, untried.mask());
            rest.push(Candidates(std::array::from_fn(|cell| placed.0[cell] & self.marks.0[cell])));
        }
    }

    fn report(&mut self) -> Result<(), Stopped> {
        self.steps = 0;
        (self.request.watch)(std::mem::take(&mut self.unreported_solutions))
    }
}
