//! Every solution of each puzzle, in a fixed order, with the lanes full even for a single puzzle.
//!
//! A search stops after a few solutions, and leaves its stack as new puzzles. So a list is a row of
//! parts, and each round searches the first of them that are open:
//!
//! ```text
//! [ open                                    ]
//! [ found ][ open        ][ open            ]
//! [ found ][ found       ][ found ][ open   ]
//! ```
//!
//! What becomes of a part depends on that part alone, so the order does not depend on the rounds.

use std::collections::VecDeque;

use super::lister::{Lister, Next};
use crate::engine::{Goal, Search, Sink};
use crate::error::Error;
use crate::puzzle::{Candidates, Grid};

const SOLUTIONS_PER_PART: u64 = 96;
/// More keep the lanes fuller, but what they find waits in memory for its turn.
const PARTS_PER_ROUND: usize = 192;

enum Part {
    Open(Candidates),
    Found(Vec<Grid>),
}

struct List {
    /// The last one first.
    parts: Vec<Part>,
    /// How many more solutions it may give.
    room: u64,
    is_cut: bool,
}

impl List {
    /// Adds its first open parts to `round`, but not many more than its room calls for. Returns where
    /// the parts that it has looked at begin.
    fn choose(&self, round: &mut Vec<Candidates>) -> usize {
        let (mut first, mut expected) = (self.parts.len(), 0);
        while first > 0 && expected <= self.room && round.len() < PARTS_PER_ROUND {
            first -= 1;
            match &self.parts[first] {
                Part::Found(grids) => expected += grids.len() as u64,
                Part::Open(marks) => {
                    round.push(*marks);
                    expected += SOLUTIONS_PER_PART / 2;
                }
            }
        }
        first
    }
}

pub struct Solutions {
    lists: VecDeque<List>,
    goal: Goal,
}

impl Solutions {
    pub fn new(puzzles: Vec<Candidates>, limit: u64) -> Self {
        let list = |marks| List { parts: vec![Part::Open(marks)], room: limit, is_cut: false };
        // One solution past the limit tells that the list is cut.
        let goal = Goal::count(SOLUTIONS_PER_PART.min(limit.saturating_add(1)));
        Self { lists: puzzles.into_iter().map(list).collect(), goal }
    }

    fn search_a_round(&mut self, search: &mut Search<'_>) -> Result<(), Error> {
        let mut round = Vec::with_capacity(PARTS_PER_ROUND);
        let firsts = self
            .lists
            .iter()
            .map_while(|list| (round.len() < PARTS_PER_ROUND).then(|| list.choose(&mut round)));
        let firsts = Vec::from_iter(firsts);
        let (mut found, mut rests) = (vec![Vec::new(); round.len()], vec![Vec::new(); round.len()]);
        let solutions = &mut |part: usize, grids: &[Grid]| {
            let found: &mut Vec<Grid> = &mut found[part];
            // Most parts have very few solutions, or all that they may.
            if found.len() + grids.len() > found.capacity() {
                found.reserve_exact(if found.is_empty() {
                    8
                } else {
                    SOLUTIONS_PER_PART as usize - found.len()
                });
            }
            grids.iter().for_each(|grid| found.push(*grid));
        };
        search.run_marks(&round, self.goal, Some(Sink { solutions, rests: Some(&mut rests) }))?;

        let mut results = found.into_iter().zip(rests).rev();
        for (list, first) in self.lists.iter_mut().zip(firsts).rev() {
            for part in list.parts.split_off(first) {
                let Part::Open(_) = part else {
                    list.parts.push(part);
                    continue;
                };
                let (grids, rest) = results.next().expect("each open part was searched");
                list.parts.extend(rest.into_iter().rev().map(Part::Open));
                list.parts.extend((!grids.is_empty()).then_some(Part::Found(grids)));
            }
        }
        Ok(())
    }
}

impl Lister for Solutions {
    fn next(&mut self, search: &mut Search<'_>) -> Result<Next, Error> {
        if let Some(Part::Open(_)) = self.lists[0].parts.last() {
            return self.search_a_round(search).map(|()| Next::Grids(Vec::new()));
        }
        let list = &mut self.lists[0];
        let Some(Part::Found(mut grids)) = list.parts.pop() else {
            return Ok(Next::End { is_cut: self.lists.pop_front().is_some_and(|it| it.is_cut) });
        };
        if grids.len() as u64 > list.room {
            grids.truncate(list.room as usize);
            (list.parts, list.is_cut) = (Vec::new(), true);
        }
        list.room -= grids.len() as u64;
        Ok(Next::Grids(grids))
    }
}
