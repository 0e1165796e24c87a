//! Two to four cells of a unit that hold as many digits between them.
//!
//! ```text
//! 12 12 -- | -- -- -- | -- -- --     Two cells have only 1 and 2, so no other has those: a naked pair.
//!
//! 12 12 // | // // // | // // //     Only two cells have 1 and 2, so they have no others: a hidden pair.
//! ```
//!
//! A hidden set is direct if it leaves another digit one place in the unit.

use super::sheet::{Pattern, Sheet, locked_sets};
use crate::analysis::marks::{ALL_NINE, Marks, UNITS, cells_at, size};
use crate::analysis::rating::scale::Difficulty;
use crate::analysis::rating::steps::Steps;
use crate::puzzle::{CELLS_OF, set_bits};

/// In a unit with few blanks, each set leaves a smaller one of the other kind, which does its work.
pub fn naked(sheet: &Sheet, count: usize, found: &mut dyn FnMut(Pattern)) {
    for unit in (0..27).filter(|&unit| sheet.blanks_in(unit) >= 2 * count) {
        locked_sets(&sheet.digits_in(unit), count, |places, digits| {
            if set_bits(digits).any(|digit| sheet.places[unit][digit] & !places != 0) {
                let cells = cells_at(unit, places);
                let removes = sheet.marks & Marks::of(digits, UNITS[unit] & !cells);
                found(Pattern { removes, premise: Marks::of(!digits, cells) });
            }
        });
    }
}

pub fn hidden(sheet: &Sheet, count: usize, found: &mut dyn FnMut(Pattern)) {
    for unit in (0..27).filter(|&unit| sheet.blanks_in(unit) > 2 * count) {
        locked_sets(&sheet.places[unit], count, |digits, places| {
            if set_bits(ALL_NINE & !digits).any(|digit| sheet.places[unit][digit] & places != 0) {
                let cells = cells_at(unit, places);
                let removes = sheet.marks & Marks::of(!digits, cells);
                found(Pattern { removes, premise: Marks::of(digits, UNITS[unit] & !cells) });
            }
        });
    }
}

pub fn direct(sheet: &Sheet, count: usize, step: Difficulty, steps: &mut Steps) {
    for unit in (0..27).filter(|&unit| sheet.blanks_in(unit) > count) {
        locked_sets(&sheet.places[unit], count, |_, taken| {
            for (digit, places) in sheet.places[unit].into_iter().enumerate() {
                if size(places & !taken) == 1 {
                    let place = (places & !taken).trailing_zeros() as usize;
                    steps.place(step, CELLS_OF[unit][place].into(), digit);
                }
            }
        });
    }
}

#[test]
fn naked_hidden_and_direct() {
    use crate::analysis::rating::scale::step;
    use crate::analysis::rating::tests::{board, found, removed, written};

    let sheet = |only, absent| Sheet::of(board(only, absent));
    assert_eq!(removed(|it| naked(&sheet("12@r1c15", ""), 2, it)), written("12@r1c2346789"));
    let triple = sheet("12@r1c1 23@r4c1 13@r7c1", "");
    assert_eq!(removed(|it| naked(&triple, 3, it)), written("123@r235689c1"));
    assert_eq!(removed(|it| naked(&triple, 2, it)), Marks::NONE);
    assert_eq!(removed(|it| hidden(&sheet("", "12@r1c2346789"), 2, it)), written("3456789@r1c15"));
    let nearly_single = sheet("", "12@r1c2346789 3@r1c234678");
    assert_eq!(
        found(|it| direct(&nearly_single, 2, step(20, "pair"), it)),
        (20, written("3@r1c9"))
    );
}
