//! Aligned exclusion. Two or three cells cannot take digits that would empty a cell which they all see,
//! so a mark is false if every way to fill the others with it would.
//!
//! ```text
//! 1* 234 .. | 12 13 14     With a 1 in the first cell, any digit of the second empties one on the right.
//! ```

use super::sheet::Sheet;
use crate::analysis::marks::{Cells, Marks, Nine, PEERS, each_cell};
use crate::analysis::rating::scale::{Difficulty, step};
use crate::analysis::rating::steps::Steps;
use crate::puzzle::set_bits;

pub const PAIR: Difficulty = step(62, "aligned pair exclusion");
pub const TRIPLE: Difficulty = step(75, "aligned triple exclusion");

fn has_two(cells: Cells) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

pub fn pairs(sheet: &Sheet, steps: &mut Steps) {
    let (blanks, pairs) = (sheet.marks.cells(), sheet.marks.by_count()[1]);
    for (digit, cells) in sheet.marks.0.into_iter().enumerate() {
        for cell in each_cell(cells).filter(|&cell| has_two(PEERS[cell] & pairs & cells)) {
            // What the mark leaves to any second cell.
            let mut left: Marks = sheet.marks;
            left.0[digit] &= !PEERS[cell];
            for seen in each_cell(PEERS[cell] & pairs & cells) {
                left.0[(sheet.digits[seen] ^ 1 << digit).trailing_zeros() as usize] &= !PEERS[seen];
            }
            if blanks & !left.cells() != 0 {
                steps.remove_one(PAIR, cell, digit);
            }
        }
    }
}

pub fn triples(sheet: &Sheet, steps: &mut Steps) {
    let (blanks, [_, pairs, triples]) = (sheet.marks.cells(), sheet.marks.by_count());
    let small = pairs | triples;
    // Two of the three must see each other, and one of those two be small.
    for first in each_cell(small) {
        for second in each_cell(PEERS[first] & blanks & !(small & ((1 << first) - 1))) {
            let (seen, mut once, mut twice) = (PEERS[first] & PEERS[second] & small, 0, 0);
            each_cell(seen)
                .for_each(|cell| (once, twice) = (once | PEERS[cell], twice | once & PEERS[cell]));
            for third in each_cell(twice & blanks & !(1 << first | 1 << second)) {
                exclude(sheet, [first, second, third], seen & PEERS[third], steps);
            }
        }
    }
}

fn exclude(sheet: &Sheet, cells: [usize; 3], seen: Cells, steps: &mut Steps) {
    let ([first, second, third], mut possible) = (cells.map(|cell| sheet.digits[cell]), [0; 3]);
    let sees_third = |cell: usize| if PEERS[cells[2]] >> cell & 1 == 1 { !0 } else { 0 };
    for a in set_bits(first).map(|digit| -> Nine { 1 << digit }) {
        for b in set_bits(second & !a).map(|digit| -> Nine { 1 << digit }) {
            let mut last = third & !(a & sees_third(cells[0]) | b & sees_third(cells[1]));
            for left in each_cell(seen).map(|cell| sheet.digits[cell] & !(a | b)) {
                last &= if left == 0 {
                    0
                } else if left.is_power_of_two() {
                    !left
                } else {
                    !0
                };
            }
            if last != 0 {
                possible = [possible[0] | a, possible[1] | b, possible[2] | last];
            }
        }
    }
    for (cell, possible) in cells.into_iter().zip(possible) {
        set_bits(sheet.digits[cell] & !possible)
            .for_each(|digit| steps.remove_one(TRIPLE, cell, digit));
    }
}

#[test]
fn a_pair_and_a_triple() {
    use crate::analysis::rating::tests::{board, found};

    let (rating, removes) =
        found(|it| pairs(&Sheet::of(board("234@r1c2 12@r1c4 13@r1c5 14@r1c6", "")), it));
    assert!(rating == 62 && removes.has(0, 0) && !removes.has(0, 1) && !removes.has(9, 0));
    let sheet =
        Sheet::of(board("23@r1c2 345@r1c3 123@r1c4 124@r1c5 125@r1c6 134@r1c7 135@r1c8", ""));
    assert!(found(|it| pairs(&sheet, it)).1.is_empty());
    assert!(matches!(found(|it| triples(&sheet, it)), (75, removes) if removes.has(0, 0)));
}
