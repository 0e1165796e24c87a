//! A cell that has one digit left, or a digit that has one place left in a unit.
//!
//! ```text
//! . . . | 1 . .
//! . . . | . . .  1 …     The other 1s leave the left box one place for its own:
//! * 2 3 | . . .          a hidden single.
//! ```

use crate::analysis::marks::{Cells, Marks, PEERS, UNITS, each_cell, units_of};
use crate::analysis::rating::scale::{Difficulty, Rating, step};
use crate::analysis::rating::steps::Steps;
use crate::puzzle::Grid;

pub const LAST_CELL: Difficulty = step(10, "full-house single");
pub const IN_BOX: Difficulty = step(12, "hidden single");
pub const IN_LINE: Difficulty = step(15, "hidden single");
pub const NAKED: Difficulty = step(23, "naked single");

/// Places singles up to `rating` until there are no more, and says whether there were any. Only a
/// cell's digit in the solution can be one, so no other is tried.
pub fn exhaust(marks: &mut Marks, solution: &Grid, rating: Rating) -> bool {
    let (at_first, mut blanks) = (marks.cells(), marks.cells());
    loop {
        let before = blanks;
        let naked = if rating >= NAKED.rating { marks.by_count()[0] } else { 0 };
        for cell in each_cell(blanks) {
            let (digit, others) = (usize::from(solution.0[cell] - 1), blanks & !(1 << cell));
            let [row, column, square] = units_of(cell).map(|unit| UNITS[unit] & others);
            let rivals: Cells = marks.0[digit];
            let in_lines = if rating >= IN_LINE.rating { rivals } else { others };
            let in_box = if rating >= IN_BOX.rating { rivals } else { others };
            let is_hidden =
                (square & in_box == 0) | (row & in_lines == 0) | (column & in_lines == 0);
            if is_hidden | (naked >> cell & 1 == 1) {
                (marks.0[digit], blanks) = (rivals & !PEERS[cell], others);
            }
        }
        if blanks == before || blanks == 0 {
            marks.0.iter_mut().for_each(|cells| *cells &= blanks);
            return blanks != at_first;
        }
    }
}

pub fn naked(marks: &Marks, steps: &mut Steps) {
    let lone = marks.by_count()[0];
    for (digit, cells) in marks.0.into_iter().enumerate() {
        each_cell(cells & lone).for_each(|cell| steps.place(NAKED, cell, digit));
    }
}

#[test]
fn each_kind_waits_for_its_rating() {
    use crate::analysis::rating::tests::{board, found, written};

    let solution = Grid([1; 81]);
    for (marks, kind) in
        [("1@r12c123 1@r3c23", IN_BOX), ("1@r3c23456789", IN_LINE), ("23456789@r3c1", NAKED)]
    {
        let before = board("", marks);
        assert!(!exhaust(&mut before.clone(), &solution, Rating(kind.rating.0 - 1)));
        let mut after = before;
        assert!(exhaust(&mut after, &solution, kind.rating) && after.cells() >> 18 & 1 == 0);
    }
    assert_eq!(found(|steps| naked(&board("4@r5c5", ""), steps)), (23, written("4@r5c5")));
}
